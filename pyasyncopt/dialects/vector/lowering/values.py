"""The ops on rows that LLVM has too, and those that only take an array of rows apart or put one together."""

from __future__ import annotations

from itertools import product
from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects import llvm, vector
from pyasyncopt.dialects.llvm import types
from pyasyncopt.dialects.llvm.lowering import building
from pyasyncopt.dialects.llvm.lowering.elementwise import has_foreign_floats
from pyasyncopt.dialects.vector.dialect import is_scalable, part_type, shape_of, vector_type
from pyasyncopt.dialects.vector.lowering.masks import lanes_below
from pyasyncopt.dialects.vector.lowering.unrolling import positions
from pyasyncopt.ir.attributes import DYNAMIC, i32_array
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import VectorType
from pyasyncopt.ir.types import I32, I64

VALUES: Final = Patterns()


def _shuffle(converter: Converter, first: Value, second: Value, picks: list[int]) -> Value:
    type = vector_type(first)
    result = VectorType.get([len(picks)], type.element, list(type.scalable))
    return converter.emit(llvm.SHUFFLEVECTOR, [first, second], result, {"mask": i32_array(picks)})


def _lane(converter: Converter, index: int | Value) -> Value:
    return building.integer(converter, I64, index) if isinstance(index, int) else index


def _element(converter: Converter, row: Value, index: int | Value) -> Value:
    return converter.emit(llvm.EXTRACTELEMENT, [row, _lane(converter, index)], vector_type(row).element)


def _with_element(converter: Converter, row: Value, element: Value, index: int | Value) -> Value:
    return converter.emit(llvm.INSERTELEMENT, [row, element, _lane(converter, index)], row.type)


def _split_position(
    op: Operation, operands: list[Value], whole: Value, part: Value
) -> tuple[list[int], int | Value | None] | None:
    """The indices into the array of rows, and the one into a row if it selects an element."""
    type, position = vector_type(whole), op.integers("static_position")
    outer = position[: max(type.rank - 1, 0)]
    if min(outer, default=0) < 0 or part.type is not part_type(type, len(position)):
        return None
    if len(position) < type.rank:
        return outer, None
    return outer, 0 if not position else operands[-1] if position[-1] == DYNAMIC else position[-1]


@VALUES.converts(vector.EXTRACT)
def _extract(op: Operation, operands: list[Value], converter: Converter) -> bool:
    split = _split_position(op, operands, op.operands[0], op.result)
    if split is None:
        return False
    outer, lane = split
    inner = building.extract(converter, operands[0], outer) if outer else operands[0]
    return converter.replace_by(op, inner if lane is None else _element(converter, inner, lane))


@VALUES.converts(vector.INSERT)
def _insert(op: Operation, operands: list[Value], converter: Converter) -> bool:
    split = _split_position(op, operands, op.operands[1], op.operands[0])
    if split is None:
        return False
    (outer, lane), (part, whole) = split, operands[:2]
    if lane is not None:
        part = _with_element(converter, building.extract(converter, whole, outer) if outer else whole, part, lane)
    return converter.replace_by(op, building.insert(converter, whole, part, outer) if outer else part)


@VALUES.converts(vector.BROADCAST)
def _broadcast_scalar(op: Operation, operands: list[Value], converter: Converter) -> bool:
    type, lowered = vector_type(op.result), converter.types.convert(op.result.type)
    if lowered is None or isinstance(op.operands[0].type, VectorType):
        return False
    whole = building.poison(converter, lowered) if type.rank > 1 else None
    empty = building.poison(
        converter, VectorType.get(list(type.shape[-1:] or [1]), operands[0].type, list(type.scalable[-1:]))
    )
    row = _with_element(converter, empty, operands[0], building.integer(converter, I32, 0))
    if type.rank and (type.shape[-1] > 1 or type.scalable[-1]):
        row = _shuffle(converter, row, empty if whole is None else row, [0] * type.shape[-1])
    if whole is None:
        return converter.replace_by(op, row)
    for position in positions(op, type.shape[:-1]):
        whole = building.insert(converter, whole, row, list(position))
    return converter.replace_by(op, whole)


@VALUES.converts(vector.FROM_ELEMENTS)
def _from_elements(op: Operation, operands: list[Value], converter: Converter) -> bool:
    if len(shape_of(op.result.type)) > 1:
        return False
    row = building.poison(converter, building.lowered_type(converter, op.result.type))
    for index, element in enumerate(operands):
        row = _with_element(converter, row, element, index)
    return converter.replace_by(op, row)


@VALUES.converts(vector.TO_ELEMENTS)
def _to_elements(op: Operation, operands: list[Value], converter: Converter) -> bool:
    if not isinstance(operands[0].type, VectorType):
        return False
    for result in op.results:
        if result.is_used:
            converter.replace_uses(result, _element(converter, operands[0], result.index))
    return converter.erase(op)


@VALUES.converts(vector.SHUFFLE)
def _shuffle_rows(op: Operation, operands: list[Value], converter: Converter) -> bool:
    """LLVM's shuffle takes two rows of one length. Others are taken apart."""
    (first, second), picks = operands, op.integers("mask")
    if not isinstance(first.type, VectorType):
        return False
    if first.type is second.type:
        return converter.replace_by(op, _shuffle(converter, first, second, picks))
    row, length = building.poison(converter, building.lowered_type(converter, op.result.type)), first.type.shape[0]
    index = building.index_type(converter)
    for lane, pick in enumerate(picks):
        if pick >= 0:
            source, at = (first, pick) if pick < length else (second, pick - length)
            element = _element(converter, source, building.index(converter, index, at))
            row = _with_element(converter, row, element, building.index(converter, index, lane))
    return converter.replace_by(op, row)


@VALUES.converts(vector.INTERLEAVE)
def _interleave(op: Operation, operands: list[Value], converter: Converter) -> bool:
    type = operands[0].type
    if not isinstance(type, VectorType):
        return False
    if is_scalable(type):
        return converter.replace_by(
            op, converter.emit(llvm.INTERLEAVE2, operands, building.lowered_type(converter, op.result.type))
        )
    picks = [lane + half * type.shape[0] for lane, half in product(range(type.shape[0]), (0, 1))]
    return converter.replace_by(op, _shuffle(converter, operands[0], operands[1], picks))


@VALUES.converts(vector.DEINTERLEAVE)
def _deinterleave(op: Operation, operands: list[Value], converter: Converter) -> bool:
    type = operands[0].type
    if not isinstance(type, VectorType):
        return False
    if is_scalable(type):
        halves = types.struct([building.lowered_type(converter, op.results[0].type)] * 2)
        pair = converter.emit(llvm.DEINTERLEAVE2, operands, halves)
        return converter.replace(op, [building.extract(converter, pair, [half]) for half in (0, 1)])
    unused = building.poison(converter, type)
    return converter.replace(
        op, [_shuffle(converter, operands[0], unused, list(range(half, type.shape[0], 2))) for half in (0, 1)]
    )


_COUNTERPARTS: Final = {
    vector.BITCAST: llvm.BITCAST,
    vector.FMA: llvm.FMULADD,
    vector.SCALABLE_EXTRACT: llvm.VECTOR_EXTRACT,
    vector.SCALABLE_INSERT: llvm.VECTOR_INSERT,
    vector.STEP: llvm.STEPVECTOR,
    vector.VSCALE: llvm.VSCALE,
}


@VALUES.converts(*_COUNTERPARTS)
def _counterpart(op: Operation, operands: list[Value], converter: Converter) -> bool:
    type = converter.types.convert(op.result.type)
    if type is None or types.ARRAY.matches(type) or (op.definition is vector.FMA and has_foreign_floats(op)):
        return False
    ordered = operands[::-1] if op.definition is vector.SCALABLE_INSERT else operands
    return converter.replace_by(
        op, converter.emit(_COUNTERPARTS[op.definition], ordered, type, op.attribute_view.copy())
    )


@VALUES.converts(vector.CREATE_MASK)
def _scalable_mask(op: Operation, operands: list[Value], converter: Converter) -> bool:
    type = vector_type(op.result)
    if type.rank != 1 or not is_scalable(type):
        return False
    index = I32 if converter.flag("force-32bit-vector-indices") else I64
    steps = converter.emit(llvm.STEPVECTOR, [], type.with_element(index))
    return converter.replace_by(op, lanes_below(converter, steps, op.operands[0]))
