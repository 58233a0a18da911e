"""Ops that repeat, reorder or regroup a vector's elements."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.vector.dialect import (
    DIALECT,
    FIXED_VECTOR,
    POISON_INDEX,
    RANKED_VECTOR,
    keeps_element,
    spell_size,
    vector_type,
    with_axes,
    with_sizes,
)
from pyasyncopt.ir.attributes import DenseArrayAttr
from pyasyncopt.ir.constraints import ANY_TYPE, ANY_VECTOR, I64_ARRAY_ATTR
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import all_types_match, holds, type_follows, verify_result_types
from pyasyncopt.ir.shaped import VectorType
from pyasyncopt.ir.traits import PURE
from pyasyncopt.ir.types import bit_width
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.printer import Printer
from pyasyncopt.syntax.state import OpState

BROADCAST: Final = DIALECT.op(
    "broadcast",
    summary="Repeats a scalar or vector along new leading dimensions, and along those of size 1.",
    operands={"source": ANY_TYPE},
    results={"vector": ANY_VECTOR},
    traits=PURE,
    rules=[keeps_element("source operand")],
    syntax="$source attr-dict `:` type($source) `to` type($vector)",
)


def broadcast_complaint(source: Type, result: VectorType) -> str:
    """Why `source` cannot be broadcast to `result`, or nothing."""
    if source is result.element:
        return ""
    if not isinstance(source, VectorType):
        return "source type is not a vector"
    if source.rank > result.rank:
        return "source rank higher than destination rank"
    for axis, size in enumerate(source.shape):
        other = axis + result.rank - source.rank
        is_same = size == result.shape[other] and source.scalable[axis] == result.scalable[other]
        if not is_same and (size != 1 or source.scalable[axis]):
            return f"dimension mismatch ({spell_size(source, axis)} vs. {spell_size(result, other)})"
    return ""


@BROADCAST.verifier
def verify_broadcast(op: Operation) -> None:
    complaint = broadcast_complaint(op.operands[0].type, vector_type(op.result))
    if complaint:
        raise op.error(complaint)


SHAPE_CAST: Final = DIALECT.op(
    "shape_cast",
    summary="The same elements in the same order, in another shape.",
    operands={"source": ANY_VECTOR},
    results={"result": ANY_VECTOR},
    traits=PURE,
    syntax="$source attr-dict `:` type($source) `to` type($result)",
)


@SHAPE_CAST.verifier
def verify_shape_cast(op: Operation) -> None:
    source, result = vector_type(op.operands[0]), vector_type(op.result)
    if source.element is not result.element:
        raise op.error("has different source and result element types")
    for noun, before, after in (
        ("elements", source.element_count, result.element_count),
        ("scalable dims", sum(source.scalable), sum(result.scalable)),
    ):
        if before != after:
            raise op.error(f"has different number of {noun} at source ({before}) and result ({after})")


BITCAST: Final = DIALECT.op(
    "bitcast",
    summary="Reads the bits of each innermost row as elements of another type.",
    operands={"source": ANY_VECTOR},
    results={"result": ANY_VECTOR},
    traits=PURE,
    rules=[
        holds(
            "all of {source, result} have same rank",
            lambda op: vector_type(op.operands[0]).rank == vector_type(op.result).rank,
        )
    ],
    syntax="$source attr-dict `:` type($source) `to` type($result)",
)


def row_width(type: VectorType) -> int:
    """The bits in one innermost row."""
    return bit_width(type.element) * (type.shape[-1] if type.rank else 1)


@BITCAST.verifier
def verify_bitcast(op: Operation) -> None:
    source, result = vector_type(op.operands[0]), vector_type(op.result)
    for axis in range(source.rank - 1):
        if source.shape[axis] != result.shape[axis]:
            raise op.error(f"dimension size mismatch at: {axis}")
    if row_width(source) != row_width(result):
        what = "minor 1-D vectors" if source.rank else "0-D vector element types"
        raise op.error(f"source/result bitwidth of the {what} must be equal")


TRANSPOSE: Final = DIALECT.op(
    "transpose",
    summary="Permutes the dimensions of a vector.",
    operands={"vector": ANY_VECTOR},
    results={"result": ANY_VECTOR},
    properties={"permutation": I64_ARRAY_ATTR},
    traits=PURE,
    rules=[keeps_element("operand")],
    syntax="$vector `,` $permutation attr-dict `:` type($vector) `to` type($result)",
)


@TRANSPOSE.result_inference
def infer_transpose(operands: list[Type], attributes: dict[str, Attribute]) -> list[Type]:
    source, permutation = operands[0], attributes["permutation"]
    assert isinstance(source, VectorType) and isinstance(permutation, DenseArrayAttr)
    return [with_axes(source, permutation.values)]


@TRANSPOSE.verifier
def verify_transpose(op: Operation) -> None:
    source, result = vector_type(op.operands[0]), vector_type(op.result)
    permutation = op.integers("permutation")
    if source.rank != result.rank:
        raise op.error(f"vector result rank mismatch: {result.rank}")
    if len(permutation) != result.rank:
        raise op.error(f"transposition length mismatch: {len(permutation)}")
    seen: set[int] = set()
    for size, axis in zip(result.shape, permutation, strict=True):
        if not 0 <= axis < source.rank:
            raise op.error(f"transposition index out of range: {axis}")
        if axis in seen:
            raise op.error(f"duplicate position index: {axis}")
        seen.add(axis)
        if size != source.shape[axis]:
            raise op.error(f"dimension size mismatch at: {axis}")


SHUFFLE: Final = DIALECT.op(
    "shuffle",
    summary="Picks along the outer dimension of two vectors laid end to end.",
    operands={"v1": FIXED_VECTOR, "v2": FIXED_VECTOR},
    results={"vector": RANKED_VECTOR},
    properties={"mask": I64_ARRAY_ATTR},
    traits=PURE,
    rules=[keeps_element("first operand v1"), keeps_element("second operand v2", 1)],
)


# shuffle ::= ssa-use,* `[` integer,* `]` attribute-dict? `:` type,*
@SHUFFLE.parser
def parse_shuffle(parser: Parser, state: OpState) -> None:
    start = parser.start
    operands = parser.operands()
    state.attributes["mask"] = parser.constrained_attribute("mask", I64_ARRAY_ATTR)
    parser.optional_attribute_dict(state)
    types = parser.colon_types()
    state.operands = parser.resolve_each(operands, types, start)
    state.result_types = infer_shuffle(types, state.attributes)


@SHUFFLE.printer
def print_shuffle(printer: Printer, op: Operation) -> None:
    printer.write(" ")
    printer.values(op.operands)
    printer.write(" ")
    printer.constrained_attribute(op.attributes["mask"], I64_ARRAY_ATTR)
    printer.optional_attribute_dict(op, ["mask"])
    printer.write(" : ")
    printer.types(op.operand_types)


@SHUFFLE.result_inference
def infer_shuffle(operands: list[Type], attributes: dict[str, Attribute]) -> list[Type]:
    first, mask = operands[0], attributes["mask"]
    if not isinstance(first, VectorType) or not isinstance(mask, DenseArrayAttr):
        return [first]  # for the verifier to refuse
    return [VectorType.get([len(mask.values), *first.shape[1:]], first.element)]


def outer_size(type: VectorType) -> int:
    return type.shape[0] if type.rank else 1


@SHUFFLE.verifier
def verify_shuffle(op: Operation) -> None:
    first, second, result = vector_type(op.operands[0]), vector_type(op.operands[1]), vector_type(op.result)
    mask = op.integers("mask")
    if first.rank != second.rank or result.rank != max(first.rank, 1):
        raise op.error("rank mismatch")
    if not first.shape[1:] == second.shape[1:] == result.shape[1:]:
        raise op.error("dimension mismatch")
    if not mask:
        raise op.error("invalid mask length")
    if len(mask) != result.shape[0]:
        raise op.error("mask length mismatch")
    for position, index in enumerate(mask):
        if not POISON_INDEX <= index < outer_size(first) + outer_size(second):
            raise op.error(f"mask index #{position + 1} out of range")
    verify_result_types(op, infer_shuffle(op.operand_types, op.attributes))


def doubled(type: Type) -> Type:
    assert isinstance(type, VectorType)
    return with_sizes(type, [*type.shape[:-1], type.shape[-1] * 2]) if type.rank else VectorType.get([2], type.element)


def _halved(type: Type) -> Type:
    assert isinstance(type, VectorType)
    return with_sizes(type, [*type.shape[:-1], max(type.shape[-1] // 2, 1)])


INTERLEAVE: Final = DIALECT.op(
    "interleave",
    summary="Alternates the elements of two vectors along the innermost dimension.",
    operands={"lhs": ANY_VECTOR, "rhs": ANY_VECTOR},
    results={"result": RANKED_VECTOR},
    traits=PURE,
    rules=[
        all_types_match("lhs", "rhs"),
        type_follows("type of 'result' is double the width of the inputs", "lhs", "result", doubled),
    ],
    syntax="$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)",
)

DEINTERLEAVE: Final = DIALECT.op(
    "deinterleave",
    summary="The even and the odd elements along the innermost dimension.",
    operands={"source": RANKED_VECTOR},
    results={"res1": RANKED_VECTOR, "res2": RANKED_VECTOR},
    traits=PURE,
    rules=[
        holds(
            "the trailing dimension of the source vector has an even number of elements",
            lambda op: vector_type(op.operands[0]).shape[-1] % 2 == 0,
        ),
        type_follows(
            "the trailing dimension of the results is half the width of source trailing dimension",
            "source",
            "res1",
            _halved,
        ),
        all_types_match("res1", "res2"),
    ],
    syntax="$source attr-dict `:` type($source) `->` type($res1)",
)
DEINTERLEAVE.result_names(lambda op: ["res1", "res2"])
