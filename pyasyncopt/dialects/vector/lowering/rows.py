"""Ops that move elements about, or access memory, as ops on single rows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final

from pyasyncopt.dialects import arith, ub, vector
from pyasyncopt.dialects.vector import building
from pyasyncopt.dialects.vector.dialect import is_scalable, part_type, shape_of, vector_type
from pyasyncopt.dialects.vector.elements import position_of
from pyasyncopt.dialects.vector.lowering.unrolling import (
    Position,
    becomes_rows,
    has_rows,
    of_rows,
    part,
    positions,
    shifted,
)
from pyasyncopt.dialects.vector.masks import masking_op
from pyasyncopt.dialects.vector.rewrites.matching import MOST_LISTED, delinearized, linearized
from pyasyncopt.dialects.vector.slices import box_of
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import ShapedType, VectorType
from pyasyncopt.rewrite.greedy import Pattern
from pyasyncopt.rewrite.rewriter import Rewriter

# Gives the vector that the element at a position of the result comes from, and its position there.
Origin = Callable[[Sequence[int]], tuple[Value, Sequence[int]]]


def _rearranged(op: Operation, rewriter: Rewriter, origin: Origin) -> bool:
    """Each row is a row of a source, a shuffle of one or two, or else a list of elements."""
    type = vector_type(op.result)
    if any(map(is_scalable, [type, *op.operand_types])) or type.element_count > MOST_LISTED:
        return False
    row_type = part_type(type, type.rank - 1) if type.rank else type
    extracted: dict[tuple[Value, Position], Value] = {}

    def source_row(source: Value, position: Position) -> Value:
        if (source, position) not in extracted:
            extracted[source, position] = part(rewriter, source, position)
        return extracted[source, position]

    def row_at(position: Position) -> Value:
        origins = [origin((*position, lane)) for lane in range(type.shape[-1])] if type.rank else [origin(())]
        lanes = [(source_row(source, tuple(at[:-1])), list(at[-1:])) for source, at in origins]
        rows = list(dict.fromkeys([row for row, _ in lanes]))
        if not type.rank or len(rows) > 2 or rows[0].type is not rows[-1].type or not lanes[0][1]:
            elements = [building.extract(rewriter, row, at) for row, at in lanes]
            return rewriter.create(vector.FROM_ELEMENTS, [elements], [row_type]).result
        length = shape_of(rows[0].type)[0]
        return building.shuffle(rewriter, rows[0], rows[-1], [rows.index(row) * length + at[0] for row, at in lanes])

    return becomes_rows(rewriter, op, row_at)


def broadcast_rows(op: Operation, rewriter: Rewriter) -> bool:
    source, type = op.operands[0], vector_type(op.result)
    if not isinstance(source.type, VectorType) or any(type.scalable[:-1]):
        return False
    shape, row_type = source.type.shape, part_type(type, type.rank - 1)

    def row_at(position: Position) -> Value:
        own = position[type.rank - len(shape) :]
        row = part(rewriter, source, tuple([index % size for index, size in zip(own, shape, strict=False)]))
        if row.type is row_type:
            return row
        return building.broadcast(rewriter, building.extract(rewriter, row, [0] if shape else []), row_type)

    return becomes_rows(rewriter, op, row_at)


def cast_rows(op: Operation, rewriter: Rewriter) -> bool:
    source, shape = op.operands[0], shape_of(op.result.type)
    if not shape or not shape_of(source.type):
        whole = rewriter.create(ub.POISON, [], op.result_types).result
        element = building.extract(rewriter, source, [0] * len(shape_of(source.type)))
        rewriter.replace(op, [building.insert(rewriter, element, whole, [0] * len(shape))])
        return True
    return _rearranged(op, rewriter, lambda at: (source, delinearized(linearized(at, shape), shape_of(source.type))))


def transpose_rows(op: Operation, rewriter: Rewriter) -> bool:
    permutation = op.integers("permutation")
    inverse = [permutation.index(axis) for axis in range(len(permutation))]
    return _rearranged(op, rewriter, lambda at: (op.operands[0], [at[axis] for axis in inverse]))


def extract_slice_rows(op: Operation, rewriter: Rewriter) -> bool:
    offsets = box_of(op)[0]
    return _rearranged(op, rewriter, lambda at: (op.operands[0], [a + b for a, b in zip(at, offsets, strict=True)]))


def insert_slice_rows(op: Operation, rewriter: Rewriter) -> bool:
    (source, whole), (offsets, sizes), type = op.operands, box_of(op), vector_type(op.result)
    if any(type.scalable[:-1]):
        return False
    start, count, length = offsets[-1], sizes[-1], type.shape[-1]
    for position in positions(op, sizes[:-1]):
        target = tuple([index + offset for index, offset in zip(position, offsets, strict=False)])
        row = part(rewriter, source, position[type.rank - vector_type(source).rank :])
        if count != length:
            widened = building.shuffle(rewriter, row, row, [*range(count), *[0] * (length - count)])
            picks = [lane - start if 0 <= lane - start < count else length + lane for lane in range(length)]
            row = building.shuffle(rewriter, widened, part(rewriter, whole, target), picks)
        whole = building.insert(rewriter, row, whole, target)
    rewriter.replace(op, [whole])
    return True


def shuffle_rows(op: Operation, rewriter: Rewriter) -> bool:
    (first, second), mask = op.operands, op.integers("mask")
    count, *inner = shape_of(first.type) or (1,)
    if not inner:
        return False

    def origin(at: Sequence[int]) -> tuple[Value, Sequence[int]]:
        index = max(mask[at[0]], 0)
        return (first, [index, *at[1:]]) if index < count else (second, [index - count, *at[1:]])

    return _rearranged(op, rewriter, origin)


def repeat_for_rows(op: Operation, rewriter: Rewriter) -> bool:
    """For an op whose vectors differ only in their last dimension, and which takes each row alone."""
    type = vector_type(op.results[0])
    if not has_rows(type) or masking_op(op):
        return False
    rows: dict[Position, list[Value]] = {}
    for at in positions(op, type.shape[:-1]):
        operands = [part(rewriter, value, at) if isinstance(value.type, VectorType) else value for value in op.operands]
        types = [part_type(type, len(at))] * op.result_count
        rows[at] = rewriter.create(op.definition, operands, types, op.attributes).results
    columns = [{at: results[index] for at, results in rows.items()} for index in range(op.result_count)]
    rewriter.replace(op, [of_rows(rewriter, op, type, column.__getitem__) for column in columns])
    return True


def join_element_rows(op: Operation, rewriter: Rewriter) -> bool:
    type = vector_type(op.result)
    if type.rank < 2:
        return False
    whole, inner = rewriter.create(ub.POISON, [], [type]).result, part_type(type, 1)
    length = len(op.operands) // type.shape[0]
    for index in range(type.shape[0]):
        elements = op.operands[index * length : (index + 1) * length]
        whole = building.insert(
            rewriter, rewriter.create(vector.FROM_ELEMENTS, [elements], [inner]).result, whole, [index]
        )
    rewriter.replace(op, [whole])
    return True


def split_element_rows(op: Operation, rewriter: Rewriter) -> bool:
    source, type = op.operands[0], vector_type(op.operands[0])
    if not has_rows(type):
        return False
    rows = [rewriter.create(vector.TO_ELEMENTS, [part(rewriter, source, at)]) for at in positions(op, type.shape[:-1])]
    rewriter.replace(op, [element for row in rows for element in row.results])
    return True


def choose_outer_index(op: Operation, rewriter: Rewriter) -> bool:
    """LLVM indexes an array by constants only, so each possible index is tried."""
    is_insertion, position = op.definition is vector.INSERT, position_of(op)
    whole = op.operands[is_insertion]
    type = vector_type(whole)
    axis = next((axis for axis, index in enumerate(position[: type.rank - 1]) if isinstance(index, Value)), None)
    if axis is None or type.scalable[axis]:
        return False
    chosen: list[Value] = []
    index = position[axis]
    assert isinstance(index, Value)
    for (candidate,) in positions(op, type.shape[axis : axis + 1]):
        position[axis] = candidate
        if is_insertion:
            option = building.insert(rewriter, op.operands[0], whole, position)
        else:
            option = building.extract(rewriter, whole, position)
        if chosen:
            is_it = arith.compare(rewriter, "eq", index, arith.constant_index(rewriter, candidate))
            option = rewriter.create(arith.SELECT, [is_it, option, chosen[-1]], [option.type]).result
        chosen.append(option)
    rewriter.replace(op, chosen[-1:])
    return True


def access_rows(op: Operation, rewriter: Rewriter) -> bool:
    """The rows of a load or store are those of the memref. Those of a scatter all start from one place."""
    type, base = vector_type(op.results[0] if op.results else op.value("valueToStore")), op.value("base").type
    is_scattered = op.definition is vector.SCATTER
    if not has_rows(type) or not isinstance(base, ShapedType) or base.element is type:
        return False
    if (is_scattered and op.results) or (not is_scattered and base.rank < type.rank):
        return False
    first = op.bounds(op.definition.groups["base"])[1] + base.rank - type.rank

    def access(position: Position) -> Operation:
        operands = [
            part(rewriter, value, position) if isinstance(value.type, VectorType) else value for value in op.operands
        ]
        for axis, distance in enumerate(() if is_scattered else position, first):
            operands[axis] = shifted(rewriter, operands[axis], distance)
        return rewriter.create(op.definition, operands, [part_type(type, len(position))] * op.result_count)

    if op.results:
        return becomes_rows(rewriter, op, lambda position: access(position).result)
    for position in positions(op, type.shape[:-1]):
        access(position)
    rewriter.erase(op)
    return True


def _for(pattern: Pattern, *definitions: OpDef) -> dict[OpDef, list[Pattern]]:
    return {definition: [pattern] for definition in definitions}


TO_ROWS: Final = {
    **_for(broadcast_rows, vector.BROADCAST),
    **_for(cast_rows, vector.SHAPE_CAST),
    **_for(transpose_rows, vector.TRANSPOSE),
    **_for(extract_slice_rows, vector.EXTRACT_STRIDED_SLICE),
    **_for(insert_slice_rows, vector.INSERT_STRIDED_SLICE),
    **_for(shuffle_rows, vector.SHUFFLE),
    **_for(repeat_for_rows, vector.BITCAST, vector.INTERLEAVE, vector.DEINTERLEAVE, vector.FMA, vector.GATHER),
    **_for(join_element_rows, vector.FROM_ELEMENTS),
    **_for(split_element_rows, vector.TO_ELEMENTS),
    **_for(choose_outer_index, vector.EXTRACT, vector.INSERT),
    **_for(access_rows, vector.LOAD, vector.STORE, vector.MASKEDLOAD, vector.MASKEDSTORE, vector.SCATTER),
}
