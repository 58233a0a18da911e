"""Prints a vector in loops, and leaves only transfers of one contiguous row."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyasyncopt.dialects import affine, arith, memref, vector
from pyasyncopt.dialects.affine.rewrites.bound_maps import BoundMap
from pyasyncopt.dialects.arith import building as scalars
from pyasyncopt.dialects.memref.layout import strides_and_offset
from pyasyncopt.dialects.scf.builders import for_loop, if_then
from pyasyncopt.dialects.vector import building
from pyasyncopt.dialects.vector.dialect import is_scalable, part_type, vector_type, with_axes
from pyasyncopt.dialects.vector.lowering.masks import MASKED_TRANSFERS, is_one_row, repeat_one_element
from pyasyncopt.dialects.vector.lowering.unrolling import Position, of_rows, part, positions, shifted
from pyasyncopt.dialects.vector.masks import masking_op
from pyasyncopt.dialects.vector.transfers import (
    base_axes,
    base_type,
    in_bounds,
    in_bounds_attr,
    is_contiguous_row,
    mask_axes,
    minor_identity,
    permutation_map,
    transferred,
)
from pyasyncopt.ir.affine import AffineMap
from pyasyncopt.ir.affine_expr import AffineExpr
from pyasyncopt.ir.attributes import AffineMapAttr
from pyasyncopt.ir.builder import Builder, Operands
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType, VectorType
from pyasyncopt.ir.types import INDEX, IntegerType, is_unsigned
from pyasyncopt.rewrite.greedy import Pattern
from pyasyncopt.rewrite.rewriter import Rewriter

Lane = tuple[int | Value, ...]  # a position whose last index may be a loop's variable

_SUM: Final = AffineMap.get(2, 0, (AffineExpr.dim(0) + AffineExpr.dim(1),))


def _lanes(builder: Builder, type: VectorType, axis: int) -> tuple[Value, Value, Value]:
    """The bounds and the step of a loop along `axis`."""
    first, end, step = [arith.constant_index(builder, each) for each in (0, type.shape[axis] if type.rank else 1, 1)]
    if type.rank and type.scalable[axis]:
        end = scalars.binary(builder, arith.MULI, end, builder.create(vector.VSCALE).result)
    return first, end, step


def _mark(builder: Builder, keyword: str, *printed: Value) -> None:
    builder.create(vector.PRINT, printed, [], {"punctuation": vector.PUNCTUATION.get(keyword)})


def _in_whole_bytes(builder: Builder, value: Value) -> Value:
    """LLVM's back ends pick the elements of other widths badly."""
    type = vector_type(value)
    if not isinstance(type.element, IntegerType) or type.element.width in (8, 16, 32, 64) or type.element.width > 64:
        return value
    width = max(8, 1 << (type.element.width - 1).bit_length())
    signless = builder.create(vector.BITCAST, [value], [type.with_element(IntegerType.get(type.element.width))]).result
    extension = arith.EXTUI if type.element.width == 1 or is_unsigned(type.element) else arith.EXTSI
    wide = scalars.cast(builder, extension, signless, IntegerType.get(width))
    return builder.create(
        vector.BITCAST, [wide], [type.with_element(IntegerType.get(width, type.element.signedness))]
    ).result


def print_in_loops(op: Operation, rewriter: Rewriter) -> bool:
    type = op.operands[0].type if op.operands else None
    if not isinstance(type, VectorType) or (type.rank > 1 and is_scalable(type)):
        return False
    value = _in_whole_bytes(rewriter, op.operands[0])
    if type.rank > 1:
        value = building.shape_cast(rewriter, value, VectorType.get([type.element_count], vector_type(value).element))
    indices: list[Value] = []
    for axis in range(max(type.rank, 1)):
        first, end, one = _lanes(rewriter, type, axis)
        last = scalars.binary(rewriter, arith.SUBI, end, one)
        _mark(rewriter, "open")
        body = for_loop(rewriter, first, end, one).body
        _mark(rewriter, "close")
        indices.append(body.arguments[0])
        rewriter.move_to_start(body)
        separator = if_then(rewriter, arith.compare(rewriter, "ult", indices[-1], last))
        rewriter.move_to_start(separator.body)
        _mark(rewriter, "comma")
        rewriter.move_to_start(body)
    flat, stride = indices[-1], 1
    for axis in range(type.rank - 2, -1, -1):
        stride *= type.shape[axis + 1]
        flat = shifted(
            rewriter, flat, scalars.binary(rewriter, arith.MULI, indices[axis], arith.constant_index(rewriter, stride))
        )
    _mark(rewriter, "no_punctuation", building.extract(rewriter, value, [flat] if type.rank else []))
    rewriter.move_before(op)
    _mark(rewriter, vector.PUNCTUATION.keyword(op.attributes["punctuation"]))
    rewriter.erase(op)
    return True


class _Transfer:
    """Takes one transfer apart. Its block is laid out as the memref is, like its mask."""

    def __init__(self, op: Operation, rewriter: Rewriter) -> None:
        map, inside = permutation_map(op), in_bounds(op)
        self.op = op
        self.rewriter = rewriter
        self.base = op.value("base")
        self.mask = op.optional("mask")
        self.order = mask_axes(map)
        self.axes = [base_axes(map)[axis] or 0 for axis in self.order]
        self.inside = [inside[axis] for axis in self.order]
        self.type = vector_type(transferred(op))
        self.inner = list(range(len(map.results), self.type.rank))  # the dimensions of an element that is a vector
        self.block = with_axes(self.type, self.order + self.inner)

    def indices(self, position: Lane) -> list[Value]:
        indices = self.op.group("indices").copy()
        for axis, distance in zip(self.axes, position, strict=False):
            indices[axis] = self.index(axis, distance)
        return indices

    def index(self, axis: int, distance: int | Value) -> Value:
        first = self.op.group("indices")[axis]
        if isinstance(distance, int):
            return shifted(self.rewriter, first, distance)
        bound = BoundMap(_SUM, [first, distance])
        bound.compose()
        return self.rewriter.create(
            affine.APPLY, [bound.operands], [INDEX], {"map": AffineMapAttr.get(bound.map)}
        ).result

    def guarded(
        self, position: Lane, access: Callable[[list[Value]], list[Value]], otherwise: list[Value]
    ) -> list[Value]:
        """Makes the `access` at `position` if that is within bounds and, where it is of one element, not masked."""
        rewriter, indices, conditions = self.rewriter, self.indices(position), []
        for axis, distance, is_inside in zip(self.axes, position, self.inside, strict=False):
            if not is_inside:
                size = rewriter.create(memref.DIM, [self.base, arith.constant_index(rewriter, axis)]).result
                conditions.append(arith.compare(rewriter, "sgt", size, self.index(axis, distance)))
        if self.mask is not None and len(position) == len(self.axes):
            conditions.append(building.extract(rewriter, self.mask, position or [0]))
        if not conditions:
            return access(indices)
        while len(conditions) > 1:
            conditions[:2] = [scalars.binary(rewriter, arith.ANDI, conditions[0], conditions[1])]
        choice = if_then(rewriter, conditions[0], [value.type for value in otherwise], with_else=True)
        if otherwise:
            choice.regions[1].entry.terminator.set_operands(otherwise)
        rewriter.move_to_start(choice.body)
        choice.body.terminator.set_operands(access(indices))
        rewriter.move_after(choice)
        return choice.results

    def has_contiguous_rows(self) -> bool:
        type = self.base.type
        assert isinstance(type, MemRefType)
        return self.axes[-1] == type.rank - 1 and is_contiguous_row(type)

    def row_properties(self) -> dict[str, Attribute]:
        map = minor_identity(base_type(self.op).rank, 1)
        return {"permutation_map": AffineMapAttr.get(map), "in_bounds": in_bounds_attr(self.inside[-1:])}

    def row_mask(self, position: Position) -> Value | None:
        return None if self.mask is None else part(self.rewriter, self.mask, position)

    def lanes(self) -> tuple[Value, Value, Value]:
        return _lanes(self.rewriter, self.block, self.block.rank - 1)

    def load(self, position: Lane, into: Value, at: Lane) -> Value:
        """The vector `into`, with the element at `position` of the block in its place `at`."""

        def access(indices: list[Value]) -> list[Value]:
            element = self.rewriter.create(memref.LOAD, [self.base, indices], [base_type(self.op).element]).result
            return [building.insert(self.rewriter, element, into, at)]

        return self.guarded(position, access, [into])[0]

    def store(self, position: Lane, source: Value, at: Lane) -> None:
        def access(indices: list[Value]) -> list[Value]:
            self.rewriter.create(memref.STORE, [building.extract(self.rewriter, source, at), self.base, indices])
            return []

        self.guarded(position, access, [])

    def read_row(self, position: Position) -> Value:
        rewriter, padding = self.rewriter, self.op.value("padding")
        lanes = None if self.has_contiguous_rows() else self.lanes()
        padded = building.broadcast(rewriter, padding, part_type(self.block, len(position)))
        if lanes is None:

            def access(indices: list[Value]) -> list[Value]:
                operands: Operands = [self.base, indices, padding, self.row_mask(position)]
                return rewriter.create(vector.TRANSFER_READ, operands, [padded.type], self.row_properties()).results

            return self.guarded(position, access, [padded])[0]
        loop = for_loop(rewriter, *lanes, [padded])
        rewriter.move_to_start(loop.body)
        lane, row = loop.body.arguments
        loop.body.terminator.set_operands([self.load((*position, lane), row, (lane,))])
        rewriter.move_after(loop)
        return loop.result

    def write_row(self, row: Value, position: Position) -> None:
        rewriter = self.rewriter
        if self.has_contiguous_rows():

            def access(indices: list[Value]) -> list[Value]:
                operands: Operands = [row, self.base, indices, self.row_mask(position)]
                return rewriter.create(vector.TRANSFER_WRITE, operands, [], self.row_properties()).results

            self.guarded(position, access, [])
            return
        loop = for_loop(rewriter, *self.lanes())
        rewriter.move_to_start(loop.body)
        lane = loop.body.arguments[0]
        self.store((*position, lane), row, (lane,))
        rewriter.move_after(loop)

    def read(self) -> Value:
        rewriter = self.rewriter
        if self.inner or not self.axes:
            block = building.broadcast(rewriter, self.op.value("padding"), self.block)
            for position in positions(self.op, self.block.shape[: len(self.axes)]):
                block = self.load(position, block, position)
        else:
            block = of_rows(rewriter, self.op, self.block, self.read_row)
        order = (
            [axis for axis in range(self.type.rank) if axis not in self.order + self.inner] + self.order + self.inner
        )
        repeated = building.broadcast(rewriter, block, with_axes(self.type, order))
        return building.transpose(rewriter, repeated, [order.index(axis) for axis in range(self.type.rank)])

    def write(self) -> None:
        rewriter = self.rewriter
        block = building.transpose(rewriter, self.op.operands[0], self.order + self.inner)
        if self.inner or not self.axes:
            for position in positions(self.op, self.block.shape[: len(self.axes)]):
                self.store(position, block, position)
        else:
            for position in positions(self.op, self.block.shape[:-1]):
                self.write_row(part(rewriter, block, position), position)


def split_transfer(op: Operation, rewriter: Rewriter) -> bool:
    base = op.value("base").type
    if not isinstance(base, MemRefType) or strides_and_offset(base) is None or masking_op(op):
        return False
    transfer = _Transfer(op, rewriter)
    if any(transfer.block.scalable[:-1]) or part_type(transfer.block, len(transfer.axes)) is not base.element:
        return False
    if is_one_row(op):
        return False
    if op.results:
        rewriter.replace(op, [transfer.read()])
    else:
        transfer.write()
        rewriter.erase(op)
    return True


TO_LOOPS: Final[dict[OpDef, list[Pattern]]] = {
    **MASKED_TRANSFERS,
    vector.PRINT: [print_in_loops],
    vector.TRANSFER_READ: [repeat_one_element, split_transfer],
    vector.TRANSFER_WRITE: [split_transfer],
}
