// One of each thing that bytecode encodes. The .mlirbc files beside this were made from it, and must stay readable.
#file = #llvm.di_file<"a.c" in "/src">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = #file, isOptimized = true, emissionKind = Full>
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#pointer = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #int, sizeInBits = 64, dwarfAddressSpace = 3>
#routine = #llvm.di_subprogram<compileUnit = #unit, name = "step", line = 4, type = #llvm.di_subroutine_type<types = #int, #pointer>>
module attributes {
  x.numbers = [true, -3 : i4, 200 : ui8, -5 : si16, -1 : i64, 7 : index, -18446744073709551617 : i80, 0.5 : f8E5M2, 1.5 : bf16, -2.0 : f80],
  x.names = ["text\00\FF", "typed" : i8, @a, @a::@b::@c, unit, {inner = distinct[1]<1 : i8>}, distinct[1]<1 : i8>],
  x.arrays = [array<i1: true, false>, array<i16: -1, 2>, array<f64: 0.25>, array<i8>],
  x.elements = [dense<true> : tensor<20xi1>, dense<[true, false, true]> : vector<3xi1>, dense<[(1.0, 2.0)]> : tensor<1xcomplex<f32>>,
                dense<["a", "b"]> : tensor<2x!x.text>, sparse<[[0, 1], [1, 0]], [3, 4]> : tensor<2x2xi32>, dense_resource<weights> : tensor<2xi16>],
  x.types = [none, tuple<f16, f32, f128>, (i1) -> (), vector<2x[4]xf32>, tensor<?x3xi8, "coded">, tensor<*xf64>, memref<*xi8, 3>,
             memref<?xi8, strided<[2], offset: ?>, 1>, memref<2xi8, affine_map<(d0) -> (d0 + 1)>>],
  x.debug = [#routine, #llvm.di_expression<[DW_OP_LLVM_convert(16, DW_ATE_signed), DW_OP_lit3]>]
} {
  func.func @flow(%n: index loc("n"), %c: i1 loc(unknown)) -> index {
    %buffer = memref.alloc(%n) {alignment = 64 : i64, x.tag} : memref<?xf32> loc("f.py":1:2 to 3:4)
    %token = async.execute {
      memref.dealloc %buffer : memref<?xf32> loc(callsite("callee"("f.py":5:6) at "f.py":7:8 to :9))
      async.yield loc(fused<"why">["f.py":1:1, "g"])
    } loc(fused["a", "b"])
    cf.br ^late loc("jump")
  ^early:
    %sum = arith.addi %joined, %n overflow<nsw> : index loc("sum")
    return %sum : index loc("exit")
  ^late:
    %joined = affine.linearize_index disjoint [%n, %n] by (4, 8) : index loc("joined")
    "x.region"(%n) <{kept = 1 : i8}> ({}, {
    ^entry(%argument: i8 loc("argument")):
      %twice = llvm.add %argument, %argument overflow<nuw> : i8 loc("twice")
      "x.use"(%twice, %n) : (i8, index) -> () loc("use")
    }) : (index) -> () loc("region")
    cf.cond_br %c, ^early, ^late loc("choice")
  } loc("flow")
} loc("top")

{-#
  dialect_resources: {builtin: {weights: "0x1000000001000200"}},
  external_resources: {tool: {flag: true, text: "words", blob: "0x04000000AB"}}
#-}
