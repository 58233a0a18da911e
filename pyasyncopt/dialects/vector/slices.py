"""Ops on a box of a vector's elements."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyasyncopt.dialects.vector.dialect import DIALECT, RANKED_VECTOR, keeps_element, vector_type, with_sizes
from pyasyncopt.ir.attributes import ArrayAttr, IntegerAttr
from pyasyncopt.ir.constraints import I64_ATTR, array_attr_of
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import all_types_match
from pyasyncopt.ir.shaped import VectorType
from pyasyncopt.ir.traits import PURE
from pyasyncopt.ir.types import I64

_NUMBERS: Final = array_attr_of(I64_ATTR, "64-bit integer array attribute")

EXTRACT_STRIDED_SLICE: Final = DIALECT.op(
    "extract_strided_slice",
    summary="A box of a vector's elements.",
    operands={"source": RANKED_VECTOR},
    results={"result": RANKED_VECTOR},
    properties={"offsets": _NUMBERS, "sizes": _NUMBERS, "strides": _NUMBERS},
    traits=PURE,
    rules=[keeps_element("operand")],
    syntax="$source attr-dict `:` type($source) `to` type(results)",
)

INSERT_STRIDED_SLICE: Final = DIALECT.op(
    "insert_strided_slice",
    summary="A vector with a box of its elements replaced.",
    operands={"valueToStore": RANKED_VECTOR, "dest": RANKED_VECTOR},
    results={"result": RANKED_VECTOR},
    properties={"offsets": _NUMBERS, "strides": _NUMBERS},
    traits=PURE,
    rules=[keeps_element("operand #0"), all_types_match("dest", "result")],
    syntax="$valueToStore `,` $dest attr-dict `:` type($valueToStore) `into` type($dest)",
)


def numbers(op: Operation, name: str) -> list[int]:
    """The offsets, sizes or strides."""
    return [entry.value for entry in op.attribute(name, ArrayAttr).values if isinstance(entry, IntegerAttr)]


def numbers_attr(values: Sequence[int]) -> ArrayAttr:
    return ArrayAttr.get([IntegerAttr.get(I64, value) for value in values])


def box_of(op: Operation) -> tuple[list[int], list[int]]:
    """The offsets and the sizes, one for each dimension of the larger vector."""
    offsets = numbers(op, "offsets")
    if op.definition is EXTRACT_STRIDED_SLICE:
        sizes = list(vector_type(op.result).shape)
        return offsets + [0] * (len(sizes) - len(offsets)), sizes
    shape = vector_type(op.operands[0]).shape
    return offsets, [1] * (len(offsets) - len(shape)) + list(shape)


def _verify_confined(op: Operation, noun: str, values: Sequence[int], shape: Sequence[int], least: int) -> None:
    """Offsets count from 0 and sizes from 1, so each has as many choices as its dimension has elements."""
    for axis, (value, size) in enumerate(zip(values, shape, strict=False)):
        if not least <= value < size + least:
            raise op.error(f"expected {noun} dimension {axis} to be confined to [{least}, {size + least})")


def _verify_box(op: Operation, sizes_noun: str, sizes: Sequence[int], shape: Sequence[int]) -> None:
    if any(stride != 1 for stride in numbers(op, "strides")):
        raise op.error("expected strides to be confined to [1, 2)")
    for axis, (offset, size) in enumerate(zip(numbers(op, "offsets"), sizes, strict=True)):
        if offset + size > shape[axis]:
            raise op.error(
                f"expected sum(offsets, {sizes_noun}) dimension {axis} to be confined to [1, {shape[axis] + 1})"
            )


def _verify_whole_if_scalable(op: Operation, type: VectorType, axis: int, size: int, whole: int) -> None:
    if type.scalable[axis] and size != whole:
        raise op.error(
            f"expected size at idx={axis} to match the corresponding base size from the input vector "
            f"({size} vs {whole})"
        )


@EXTRACT_STRIDED_SLICE.verifier
def verify_extract_slice(op: Operation) -> None:
    source = vector_type(op.operands[0])
    offsets, sizes = numbers(op, "offsets"), numbers(op, "sizes")
    if not len(offsets) == len(sizes) == len(numbers(op, "strides")):
        raise op.error("expected offsets, sizes and strides attributes of same size")
    if len(offsets) > source.rank:
        raise op.error("expected offsets attribute of rank no greater than vector rank")
    _verify_confined(op, "offsets", offsets, source.shape, 0)
    _verify_confined(op, "sizes", sizes, source.shape, 1)
    _verify_box(op, "sizes", sizes, source.shape)
    wanted = with_sizes(source, [*sizes, *source.shape[len(sizes) :]])
    if op.result.type is not wanted:
        raise op.error(f"expected result type to be '{wanted}'")
    for axis, size in enumerate(sizes):
        _verify_whole_if_scalable(op, source, axis, size, source.shape[axis])


@INSERT_STRIDED_SLICE.verifier
def verify_insert_slice(op: Operation) -> None:
    part, dest = vector_type(op.operands[0]), vector_type(op.operands[1])
    offsets = numbers(op, "offsets")
    if len(offsets) != dest.rank:
        raise op.error("expected offsets of same size as destination vector rank")
    if len(numbers(op, "strides")) != part.rank:
        raise op.error("expected strides of same size as source vector rank")
    if part.rank > dest.rank:
        raise op.error("expected source rank to be no greater than destination rank")
    leading = dest.rank - part.rank
    _verify_confined(op, "offsets", offsets, dest.shape, 0)
    _verify_box(op, "source vector shape", [0] * leading + list(part.shape), dest.shape)
    for axis, size in enumerate(part.shape):
        if part.scalable[axis] != dest.scalable[leading + axis]:
            raise op.error(f"mismatching scalable flags (at source vector idx={axis})")
        _verify_whole_if_scalable(op, part, axis, size, dest.shape[leading + axis])
