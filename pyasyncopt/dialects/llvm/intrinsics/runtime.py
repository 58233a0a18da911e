"""The intrinsics for blocks of memory, the stack, coroutines, traps, and hints to the optimizer."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.common.functions import ARGUMENT_PROPERTIES
from pyasyncopt.dialects.llvm.calls import BUNDLE_OPERANDS, BUNDLES, verify_bundles
from pyasyncopt.dialects.llvm.dialect import DIALECT
from pyasyncopt.dialects.llvm.intrinsics.table import FUNCTIONAL, I1_ATTR, intrinsic
from pyasyncopt.dialects.llvm.metadata import ALIAS_SCOPE, ALIASING
from pyasyncopt.dialects.llvm.records import INTEGER
from pyasyncopt.ir.attributes import FloatAttr
from pyasyncopt.ir.constraints import I1_TYPE, I32_ATTR, I64_ATTR, AttrConstraint, attr_of_family, integer_attr
from pyasyncopt.ir.declarations import READ, WRITE, Effect
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.rules import SAME_OPERANDS_AND_RESULT_TYPE, all_types_match
from pyasyncopt.ir.traits import PURE
from pyasyncopt.ir.types import F64, I8

_ONE_TYPE: Final = [SAME_OPERANDS_AND_RESULT_TYPE]


def _fill(name: str, summary: str, source: str) -> OpDef:
    """An `.inline` one has a constant length."""
    is_inline = name.endswith(".inline")
    return intrinsic(
        name,
        summary + (", with no call" if is_inline else ""),
        f"dst:ptr {source}" if is_inline else f"dst:ptr {source} len:int",
        properties={
            "isVolatile": I1_ATTR,
            **ALIASING,
            **ARGUMENT_PROPERTIES,
            **({"len": INTEGER} if is_inline else {}),
        },
        effects=[Effect(WRITE, "dst"), Effect(READ, "src")] if source == "src:ptr" else [Effect(WRITE, "dst")],
    )


MEMCPY: Final = _fill("memcpy", "Copies bytes", "src:ptr")
MEMMOVE: Final = _fill("memmove", "Copies bytes that may overlap", "src:ptr")
MEMSET: Final = _fill("memset", "Fills bytes", "val:i8")
_fill("memcpy.inline", "Copies bytes", "src:ptr")
_fill("memset.inline", "Fills bytes", "val:i8")
PREFETCH: Final = intrinsic(
    "prefetch", "Asks for memory to be cached", "addr:ptr", properties=dict.fromkeys(["rw", "hint", "cache"], I32_ATTR)
)


def _on_pointer(name: str, summary: str, operand: str = "ptr") -> OpDef:
    return intrinsic(name, summary, f"{operand}:ptr", f"${operand} attr-dict `:` qualified(type(${operand}))")


STACKSAVE: Final = intrinsic("stacksave", "The top of the stack", "-> any", "attr-dict `:` qualified(type($res))")
STACKRESTORE: Final = _on_pointer("stackrestore", "Frees the stack down to a saved top")
LIFETIME_START: Final = _on_pointer("lifetime.start", "Says that stack memory is in use from here")
LIFETIME_END: Final = _on_pointer("lifetime.end", "Says that stack memory is no longer in use")
VASTART: Final = _on_pointer("vastart", "Starts on a variadic function's arguments", "arg_list")
_on_pointer("vaend", "Finishes with a variadic function's arguments", "arg_list")
intrinsic(
    "vacopy",
    "Copies a place among variadic arguments",
    "dest_list:ptr src_list:ptr",
    "$src_list `to` $dest_list attr-dict `:` type(operands)",
)
intrinsic("eh.typeid.for", "The number that a landing pad gives a type", "type_info:ptr -> any", FUNCTIONAL)
intrinsic("threadlocal.address", "The address of this thread's copy of a global", "global:ptr -> any", traits=PURE)
intrinsic(
    "ptrmask",
    "Clears bits of a pointer",
    "ptr:ptrs mask:bits -> ptrs",
    "$ptr `,` $mask attr-dict `:` functional-type(operands, results)",
    traits=PURE,
    rules=[all_types_match("ptr", "res")],
)


def _coroutine(name: str, summary: str, signature: str, types: str = "functional-type(operands, results)") -> OpDef:
    operands = ["$" + word.partition(":")[0] for word in signature.split() if ":" in word]
    return intrinsic(f"coro.{name}", summary, signature, f"{' `,` '.join(operands)} attr-dict `:` {types}")


CORO_ID: Final = _coroutine("id", "Identifies a coroutine", "align:i32 promise:ptr coroaddr:ptr fnaddrs:ptr -> any")
CORO_BEGIN: Final = _coroutine("begin", "Sets up a coroutine's frame", "token:token mem:ptr -> any")
CORO_SIZE: Final = _coroutine("size", "The size of a coroutine's frame", "-> any", "type($res)")
CORO_ALIGN: Final = _coroutine("align", "The alignment of a coroutine's frame", "-> any", "type($res)")
CORO_SAVE: Final = _coroutine("save", "Readies a coroutine to be resumed", "handle:ptr -> any")
CORO_SUSPEND: Final = _coroutine("suspend", "Suspends a coroutine", "save:token final:i1 -> any", "type($res)")
CORO_END: Final = _coroutine("end", "Leaves a coroutine", "handle:ptr unwind:i1 retvals:token -> any")
CORO_FREE: Final = _coroutine("free", "The memory of a coroutine's frame, to be freed", "id:token handle:ptr -> any")
CORO_RESUME: Final = _on_pointer("coro.resume", "Resumes a coroutine", "handle")
_coroutine("promise", "A coroutine's promise from its handle, or the reverse", "handle:ptr align:i32 from:i1 -> ptr")

TRAP: Final = intrinsic("trap", "Stops the program", "", "attr-dict")
intrinsic("debugtrap", "Stops in the debugger", "", "attr-dict")
intrinsic(
    "ubsantrap", "Stops at undefined behaviour", "", "prop-dict attr-dict", properties={"failureKind": integer_attr(I8)}
)

ASSUME: Final = DIALECT.op(
    "intr.assume",
    summary="Promises that a condition holds",
    operands={"cond": I1_TYPE, "op_bundle_operands": BUNDLE_OPERANDS},
    properties=BUNDLES,
    syntax="$cond `` custom<Bundles>($op_bundle_operands, type($op_bundle_operands), $op_bundle_tags) ` ` "
    "`:` type($cond) attr-dict",
)
ASSUME.verifier(verify_bundles)
intrinsic(
    "expect",
    "A value, with the one that it most likely is",
    "val:int expected:int -> any",
    "$val `,` $expected attr-dict `:` type($val)",
    traits=PURE,
    rules=_ONE_TYPE,
)
_F64_ATTR: Final = AttrConstraint(
    "64-bit float attribute",
    lambda found: isinstance(found, FloatAttr),
    lambda found: found.value_type() is F64,
    value_type=F64,
)
intrinsic(
    "expect.with.probability",
    "A value, with how likely it is to be another",
    "val:int expected:int -> any",
    "$val `,` $expected `,` $prob attr-dict `:` type($val)",
    properties={"prob": _F64_ATTR},
    traits=PURE,
    rules=[all_types_match("val", "expected", "res")],
)
intrinsic("is.constant", "Whether the optimizer knows a value", "val:any -> i1", traits=PURE)
intrinsic(
    "ssa.copy",
    "A value under a new name",
    "operand:foreign -> any",
    "$operand attr-dict `:` type($operand)",
    traits=PURE,
    rules=_ONE_TYPE,
)
intrinsic(
    "experimental.noalias.scope.decl",
    "Says where an alias scope begins",
    "",
    "$scope attr-dict",
    properties={"scope": attr_of_family(ALIAS_SCOPE, "LLVM dialect alias scope")},
)

_ON_POINTER: Final = "$ptr attr-dict `:` qualified(type($ptr))"
_SIZE: Final = {"size": I64_ATTR}
intrinsic("invariant.start", "Freezes memory", "ptr:ptr -> ptr0", f"$size `,` {_ON_POINTER}", properties=_SIZE)
intrinsic(
    "invariant.end", "Thaws memory", "start:ptr0 ptr:ptr", f"$start `,` $size `,` {_ON_POINTER}", properties=_SIZE
)
intrinsic(
    "launder.invariant.group", "A pointer in a new invariant group", "ptr:ptr -> ptr", _ON_POINTER, rules=_ONE_TYPE
)
intrinsic("strip.invariant.group", "A pointer in no invariant group", "ptr:ptr -> ptr", _ON_POINTER, rules=_ONE_TYPE)

_NOTE: Final = "annotation:ptr fileName:ptr line:i32"
_SAME_STRINGS: Final = all_types_match("annotation", "fileName", "attr")
intrinsic("var.annotation", "Attaches a note to a variable", f"val:ptr {_NOTE} attr:ptr", rules=[_SAME_STRINGS])
intrinsic(
    "ptr.annotation",
    "Attaches a note to a pointer",
    f"ptr:ptr {_NOTE} attr:ptr -> ptr",
    rules=[all_types_match("res", "ptr"), _SAME_STRINGS],
)
intrinsic(
    "annotation",
    "Attaches a note to an integer",
    f"integer:int {_NOTE} -> int",
    rules=[all_types_match("res", "integer"), all_types_match("annotation", "fileName")],
)
