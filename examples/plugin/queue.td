// A dialect for -import-dialect to read: copies on a queue, ordered by tokens.

include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Queue_Dialect : Dialect {
  let name = "queue";
  let cppNamespace = "::queue";
}

def Queue_Token : TypeDef<Queue_Dialect, "Token"> {
  let mnemonic = "token";
}

def Queue_Priority : I32Enum<"Priority", "priority", [I32EnumCase<"Low", 0, "low">, I32EnumCase<"High", 1, "high">]> {
  let cppNamespace = "::queue";
}

def Queue_PriorityAttr : EnumAttr<Queue_Dialect, Queue_Priority, "priority"> {
  let assemblyFormat = "`<` $value `>`";
}

def Queue_CopyOp : Op<Queue_Dialect, "copy", [AttrSizedOperandSegments]> {
  let summary = "A sentence that stays out of the plugin";
  let arguments = (ins Variadic<Queue_Token>:$after,
                       Arg<AnyMemRef, "", [MemRead]>:$source,
                       Arg<AnyMemRef, "", [MemWrite]>:$target,
                       Variadic<Index>:$offsets,
                       DenseI64ArrayAttr:$static_offsets,
                       DefaultValuedAttr<Queue_PriorityAttr, "Priority::Low">:$priority);
  let results = (outs Optional<Queue_Token>:$done);
  let assemblyFormat = [{
    custom<AsyncDependencies>(type($done), $after)
    $source `to` $target `` custom<DynamicIndexList>($offsets, $static_offsets)
    (`priority` $priority^)? attr-dict `:` type($source) `,` type($target)
  }];
}

def Queue_WaitOp : Op<Queue_Dialect, "wait"> {
  let arguments = (ins Variadic<Queue_Token>:$after);
  let results = (outs Optional<Queue_Token>:$done);
  let assemblyFormat = "custom<AsyncDependencies>(type($done), $after) attr-dict";
}

def Queue_DepthOp : Op<Queue_Dialect, "depth", [Pure]> {
  let results = (outs Type<CPred<"::queue::isCounter($_self)">, "counter">:$count);
  let hasCustomAssemblyFormat = 1;
}
