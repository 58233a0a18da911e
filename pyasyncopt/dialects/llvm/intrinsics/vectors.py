"""The intrinsics on vectors: reductions, masked accesses, matrices, and the predicated forms of other ops."""

from __future__ import annotations

from typing import Final, cast

from pyasyncopt.dialects.common.functions import ARGUMENT_PROPERTIES
from pyasyncopt.dialects.llvm import types
from pyasyncopt.dialects.llvm.enums import FAST
from pyasyncopt.dialects.llvm.intrinsics.table import CALL_LIKE, FUNCTIONAL, I1_ATTR, intrinsic
from pyasyncopt.ir.constraints import I32_ATTR, I64_ATTR, UNIT_ATTR
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import SAME_OPERANDS_AND_RESULT_ELEMENT_TYPE, all_types_match, holds
from pyasyncopt.ir.shaped import VectorType
from pyasyncopt.ir.traits import PURE

_INTEGER_REDUCTIONS: Final = "add mul and or xor smax smin umax umin"


def _reduction(kind: str, operands: str, syntax: str = "") -> OpDef:
    return intrinsic(
        f"vector.reduce.{kind}",
        f"Reduces a vector with `{kind}`",
        f"{operands} -> any",
        syntax,
        properties=FAST if kind.startswith("f") else None,
        traits=PURE,
        rules=[SAME_OPERANDS_AND_RESULT_ELEMENT_TYPE],
    )


VECTOR_REDUCE: Final = {
    **{kind: _reduction(kind, "in:<int>") for kind in _INTEGER_REDUCTIONS.split()},
    **{kind: _reduction(kind, "in:<real>", CALL_LIKE) for kind in ("fmax", "fmin", "fmaximum", "fminimum")},
    **{kind: _reduction(kind, "start_value:real input:<real>") for kind in ("fadd", "fmul")},
}
VP_REDUCE: Final = {
    kind: intrinsic(
        f"vp.reduce.{kind}",
        f"Reduces the selected elements by `{kind}`",
        f"start_value:{element} val:<{element}> mask:mask evl:i32 -> any",
        traits=PURE,
    )
    for kinds, element in ((_INTEGER_REDUCTIONS, "int"), ("fadd fmul fmax fmin", "real"))
    for kind in kinds.split()
}

_ALIGNED: Final = {"alignment": I32_ATTR}
MASKED_LOAD: Final = intrinsic(
    "masked.load",
    "Reads the elements that a mask selects",
    "data:ptr mask:mask pass_thru:vector? -> vector",
    FUNCTIONAL,
    properties={**_ALIGNED, "nontemporal": UNIT_ATTR},
)
MASKED_STORE: Final = intrinsic(
    "masked.store",
    "Writes the elements that a mask selects",
    "value:vector data:ptr mask:mask",
    "$value `,` $data `,` $mask attr-dict `:` type($value) `,` type($mask) `into` qualified(type($data))",
    properties=_ALIGNED,
)
MASKED_GATHER: Final = intrinsic(
    "masked.gather",
    "Reads through the pointers that a mask selects",
    "ptrs:<ptr> mask:mask pass_thru:vector* -> vector",
    FUNCTIONAL,
    properties=_ALIGNED,
)
MASKED_SCATTER: Final = intrinsic(
    "masked.scatter",
    "Writes through the pointers that a mask selects",
    "value:vector ptrs:<ptr> mask:mask",
    "$value `,` $ptrs `,` $mask attr-dict `:` type($value) `,` type($mask) `into` type($ptrs)",
    properties=_ALIGNED,
)
MASKED_EXPANDLOAD: Final = intrinsic(
    "masked.expandload",
    "Reads consecutive elements into the places that a mask selects",
    "ptr:ptr mask:mask passthru:vector -> any",
    properties=ARGUMENT_PROPERTIES,
)
MASKED_COMPRESSSTORE: Final = intrinsic(
    "masked.compressstore",
    "Writes the elements that a mask selects, one after another",
    "value:vector ptr:ptr mask:mask",
    properties=ARGUMENT_PROPERTIES,
)


def _verify_pointers(op: Operation, data: Type, number: int) -> None:
    pointers = cast(VectorType, op.value("ptrs").type)
    expected = cast(VectorType, data).with_element(pointers.element)
    if pointers is not expected:
        raise op.error(f"expected operand #{number} type to be '{expected}'")


MASKED_GATHER.verifier(lambda op: _verify_pointers(op, op.result.type, 1))
MASKED_SCATTER.verifier(lambda op: _verify_pointers(op, op.operands[0].type, 2))

ACTIVE_LANE_MASK: Final = intrinsic(
    "get.active.lane.mask",
    "The mask of the lanes whose index is below a bound",
    "base:int n:int -> any",
    "$base `,` $n attr-dict `:` type($base) `,` type($n) `to` type($res)",
    traits=PURE,
)
VSCALE: Final = intrinsic("vscale", "The factor of scalable vectors", "-> any")
STEPVECTOR: Final = intrinsic(
    "stepvector", "The vector 0, 1, 2, ...", "-> <int>", "attr-dict `:` type($res)", traits=PURE
)


def _fits(part: Type, whole: Type) -> bool:
    return types.is_scalable(whole) or not types.is_scalable(part)


_NOT_TOO_BIG: Final = holds(
    "vectors are not bigger than 2^17 bits.",
    lambda op: all(types.size_in_bits(type) <= 1 << 17 for type in op.operand_types + op.result_types),
)
VECTOR_INSERT: Final = intrinsic(
    "vector.insert",
    "A vector with a run of its elements replaced",
    "dstvec:vector srcvec:vector -> vector",
    "$srcvec `,` $dstvec `[` $pos `]` attr-dict `:` type($srcvec) `into` type($res)",
    properties={"pos": I64_ATTR},
    traits=PURE,
    rules=[
        all_types_match("dstvec", "res"),
        _NOT_TOO_BIG,
        holds(
            "it is not inserting scalable into fixed-length vectors.",
            lambda op: _fits(op.operands[1].type, op.result.type),
        ),
    ],
)
VECTOR_EXTRACT: Final = intrinsic(
    "vector.extract",
    "A run of a vector's elements",
    "srcvec:vector -> vector",
    "$srcvec `[` $pos `]` attr-dict `:` type($res) `from` type($srcvec)",
    properties={"pos": I64_ATTR},
    traits=PURE,
    rules=[
        _NOT_TOO_BIG,
        holds(
            "it is not extracting scalable from fixed-length vectors.",
            lambda op: _fits(op.result.type, op.operands[0].type),
        ),
    ],
)


def _is_twice_as_long(op: Operation) -> bool:
    half = cast(VectorType, op.operands[0].type)
    return op.result.type is VectorType.get([2 * half.shape[0]], half.element, list(half.scalable))


INTERLEAVE2: Final = intrinsic(
    "vector.interleave2",
    "Takes elements from two vectors in turn",
    "vec1:vector vec2:vector -> any",
    traits=PURE,
    rules=[all_types_match("vec1", "vec2"), holds("result has twice as many elements as 'vec1'", _is_twice_as_long)],
)
DEINTERLEAVE2: Final = intrinsic(
    "vector.deinterleave2", "A vector's even and odd elements", "vec:vector -> any", traits=PURE
)

_SHAPE: Final = {"rows": I32_ATTR, "columns": I32_ATTR}
_STRIDED: Final = "$data `,` `<` `stride` `=` $stride `>` attr-dict `:`"
_STRIDE_TYPES: Final = "qualified(type($data)) `stride` type($stride)"
intrinsic(
    "matrix.column.major.load",
    "Reads a matrix, column by column",
    "data:ptr stride:int -> vector",
    f"{_STRIDED} type($res) `from` {_STRIDE_TYPES}",
    properties={"isVolatile": I1_ATTR, **_SHAPE},
)
intrinsic(
    "matrix.column.major.store",
    "Writes a matrix, column by column",
    "matrix:vector data:ptr stride:int",
    f"$matrix `,` {_STRIDED} type($matrix) `to` {_STRIDE_TYPES}",
    properties={"isVolatile": I1_ATTR, **_SHAPE},
)
intrinsic(
    "matrix.multiply",
    "Multiplies matrices that are held in vectors",
    "lhs:vector rhs:vector -> vector",
    "$lhs `,` $rhs attr-dict `:` `(` type($lhs) `,` type($rhs) `)` `->` type($res)",
    properties=dict.fromkeys(["lhs_rows", "lhs_columns", "rhs_columns"], I32_ATTR),
)
intrinsic(
    "matrix.transpose",
    "Transposes a matrix that is held in a vector",
    "matrix:vector -> vector",
    "$matrix attr-dict `:` type($matrix) `into` type($res)",
    properties=_SHAPE,
)

# The operands of the predicated ops, before their mask and length.
_PREDICATED: Final = {
    "lhs:<int> rhs:<int>": f"{_INTEGER_REDUCTIONS} sub sdiv udiv srem urem ashr lshr shl",
    "lhs:<real> rhs:<real>": "fadd fsub fmul fdiv frem",
    "op:<real>": "fneg",
    "op1:<real> op2:<real> op3:<real>": "fmuladd fma",
    "start_value:int val:<int>": " ".join([f"reduce.{kind}" for kind in _INTEGER_REDUCTIONS.split()]),
    "start_value:real val:<real>": "reduce.fadd reduce.fmul reduce.fmax reduce.fmin",
    "src:<int>": "trunc zext sext uitofp sitofp inttoptr",
    "src:<real>": "fptrunc fpext fptoui fptosi",
    "src:<ptr>": "ptrtoint",
}


def _define_predicated() -> None:
    lanes, where = "mask:mask evl:i32", "on the lanes that a mask and a length select"
    for operands, names in _PREDICATED.items():
        for name in names.split():
            intrinsic(f"vp.{name}", f"`{name}` {where}", f"{operands} {lanes} -> any", traits=PURE)
    choice = "cond:mask true_val:vector false_val:vector evl:i32 -> any"
    intrinsic("vp.select", "Chooses lane by lane, up to a length", choice, traits=PURE)
    intrinsic("vp.merge", "Chooses lane by lane, and past a length takes the second vector", choice, traits=PURE)
    for prefix, stride in (("vp", ""), ("experimental.vp.strided", "stride:int")):
        intrinsic(f"{prefix}.load", f"Reads {where}", f"ptr:ptr {stride} {lanes} -> any")
        intrinsic(f"{prefix}.store", f"Writes {where}", f"val:vector ptr:ptr {stride} {lanes}")


_define_predicated()
