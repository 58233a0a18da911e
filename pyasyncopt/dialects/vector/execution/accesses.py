"""Runs the accesses that `meaning` states, on memrefs and on tensors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, cast, final

import numpy as np

from pyasyncopt.dialects import vector
from pyasyncopt.dialects.memref.layout import ranked_type
from pyasyncopt.dialects.vector.execution.masking import in_vector_order, maskable
from pyasyncopt.dialects.vector.meaning import box_access, scattered_access, transfer_access
from pyasyncopt.dialects.vector.transfers import base_type, mask_axes, permutation_map
from pyasyncopt.interfaces.memory import Access
from pyasyncopt.ir.declarations import READ
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import VectorType, is_memref
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import Fault, Function
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.registry import computes, prepare_computed, prepares
from pyasyncopt.runtime.sites import READS, WRITES, Site
from pyasyncopt.runtime.updates import Copies, Updates, prepare_update
from pyasyncopt.runtime.values import Array, check_size, element_shape, fixed_shape, new_array, spell_sizes, to_array

Operands = Sequence[Any]


@final
class Footprint:
    """One op's `Access`, which each call fills in with the values of the op's operands.

    Where it `runs_on`, the last index may pass the end of its dimension into the next row, as an address does.
    """

    def __init__(self, op: Operation, machine: Machine, access: Access, runs_on: bool) -> None:
        position = op.operands.index
        self.element = base_type(op).element
        self.runs_on = runs_on
        self.base = position(access.memref)
        self.corner = [position(cast("Value", index)) for index in access.at or ()]
        self.offsets = None if access.offsets is None else position(access.offsets)
        self.masks = [position(mask) for mask in op.group("mask")] if "mask" in op.definition.groups else []
        self.shape = tuple([cast("int", span.length) for span in access.spans])
        check_size(self.shape)
        grid = np.indices(self.shape, sparse=True)
        self.steps = {axis: steps for span, steps in zip(access.spans, grid, strict=True) for axis, _ in span.moves}
        self.clipped = [axis for span in access.spans if span.is_clipped for axis, _ in span.moves]
        verb = READS if access.kind == READ else WRITES
        self.site = Site(machine, op, verb, access.memref) if is_memref(access.memref.type) else None
        is_plain = self.site is not None and not self.masks and self.offsets is None
        self._is_row = is_plain and len(self.shape) == 1 and list(self.steps) == [len(self.corner) - 1]

    def _row(self, operands: Operands, mask: Any) -> slice | None:
        """The cells of the most common access: elements side by side, all of them inside the memref."""
        view = operands[self.base]
        if not self._is_row or mask is not None or not view.is_inside or view.strides[-1] != 1:
            return None
        start = view.offset
        for position, size, stride in zip(self.corner, view.sizes, view.strides, strict=True):
            index = operands[position]
            if not 0 <= index < size:
                return None
            start += index * stride
        return slice(start, start + self.shape[0]) if index + self.shape[0] <= size else None

    def locate(self, operands: Operands, mask: Any) -> tuple[list[Any], Any]:
        """An index or an array of them for each dimension of the base, and the lanes that are touched."""
        base = operands[self.base]
        indices = [operands[position] for position in self.corner]
        for axis, steps in self.steps.items():
            indices[axis] = steps + indices[axis]
        if self.offsets is not None and indices:
            indices[-1] = operands[self.offsets].astype(np.int64) + indices[-1]
        masks = [operands[position] for position in self.masks]
        for axis in self.clipped:
            inside = indices[axis] < (base.shape if self.site is None else base.sizes)[axis]
            if not inside.all():
                masks.append(inside)
        for other in masks:
            mask = other if mask is None else mask & other
        return indices, mask

    def read(self, operands: Operands, other: Any = None, outer_mask: Any = None) -> Array:
        base = operands[self.base]
        if self.site is not None and (row := self._row(operands, outer_mask)) is not None:
            return self.site.read_cells(base.buffer, row)
        indices, mask = self.locate(operands, outer_mask)
        if self.site is not None:
            block = self.site.gather(base, indices, mask, other, self.runs_on)
            return np.broadcast_to(block, (*self.shape, *element_shape(self.element)))
        cells, mask = self._tensor_cells(base, indices, mask)
        block = new_array(self.element, self.shape)
        if other is not None:
            block[...] = to_array(self.element, other)
        block[mask] = base.reshape(-1, *base.shape[len(indices) :])[cells]
        return block

    def write(self, operands: Operands, block: Array, outer_mask: Any = None) -> Array | None:
        """A tensor is changed in place, and given."""
        base = operands[self.base]
        if self.site is not None and (row := self._row(operands, outer_mask)) is not None:
            self.site.write_cells(base.buffer, row, block)
            return None
        indices, mask = self.locate(operands, outer_mask)
        if self.site is not None:
            if self.shape and not self.steps and self.offsets is None:
                mask = np.ones(self.shape, bool) if mask is None else mask  # so that the lanes have their shape
            self.site.scatter(base, indices, block, mask, self.runs_on)
            return None
        cells, mask = self._tensor_cells(base, indices, mask)
        tensor: Array = base
        tensor.reshape(-1, *base.shape[len(indices) :])[cells] = block[mask]
        return tensor

    def with_own_base(self, operands: Operands) -> Operands:
        """With a copy of a tensor, to `write` to."""
        if self.site is not None:
            return operands
        return [each.copy() if position == self.base else each for position, each in enumerate(operands)]

    def _tensor_cells(self, tensor: Array, indices: list[Any], mask: Any) -> tuple[Array, Array]:
        mask = np.broadcast_to(True if mask is None else mask, self.shape)
        sizes, cells = tensor.shape[: len(indices)], np.zeros(np.count_nonzero(mask), np.int64)
        outside = np.zeros(cells.shape, bool)
        for axis, size in enumerate(sizes):
            index = np.broadcast_to(indices[axis], self.shape)[mask]
            cells = cells * size + index
            if self.runs_on and axis == len(sizes) - 1:
                index, size = cells, int(np.prod(sizes))
            outside |= (index < 0) | (index >= size)
        if outside.any():
            first = [int(np.broadcast_to(index, self.shape)[mask][outside.argmax()]) for index in indices]
            raise Fault(f"out-of-bounds access: element {first} of a tensor of size {spell_sizes(sizes)}")
        return cells, mask


def footprint_of(op: Operation, machine: Machine) -> Footprint:
    if op.definition in (vector.TRANSFER_READ, vector.TRANSFER_WRITE):
        return Footprint(op, machine, transfer_access(op), runs_on=False)
    is_scattered = op.definition in (vector.GATHER, vector.SCATTER)
    return Footprint(op, machine, scattered_access(op) if is_scattered else box_access(op), runs_on=True)


@maskable(vector.LOAD, vector.MASKEDLOAD, vector.GATHER)
def _load(op: Operation, machine: Machine) -> Function:
    fixed_shape(op.result.type)
    block, passes_through = footprint_of(op, machine), op.definition is not vector.LOAD
    return lambda *operands, outer_mask=None: block.read(operands, operands[-1] if passes_through else None, outer_mask)


@computes(vector.STORE, vector.MASKEDSTORE, vector.SCATTER)
def _store(op: Operation, machine: Machine) -> Function:
    fixed_shape(op.value("valueToStore").type)
    block, stored = footprint_of(op, machine), 0 if op.definition is vector.STORE else -1
    return lambda *operands: block.write(block.with_own_base(operands), operands[stored])


def _consecutive(corner: Operands, mask: Array) -> list[Any]:
    """The indices at which the lanes that are set lie side by side."""
    ranks = np.cumsum(mask).reshape(mask.shape) - 1
    return [*corner[:-1], corner[-1] + ranks] if corner else []


def _check_mask(op: Operation, moved: Value) -> None:
    if fixed_shape(moved.type) != fixed_shape(op.value("mask").type):
        raise Fault(f"cannot run '{op.name}' with a mask of another shape than its vector")


@computes(vector.EXPANDLOAD)
def _expand(op: Operation, machine: Machine) -> Function:
    _check_mask(op, op.result)
    site = Site(machine, op, READS, op.operands[0])
    return lambda view, *rest: site.gather(view, _consecutive(rest[:-2], rest[-2]), rest[-2], rest[-1], flat=True)


@computes(vector.COMPRESSSTORE)
def _compress(op: Operation, machine: Machine) -> Function:
    _check_mask(op, op.operands[-1])
    site = Site(machine, op, WRITES, op.operands[0])
    return lambda view, *rest: site.scatter(view, _consecutive(rest[:-2], rest[-2]), rest[-1], rest[-2], flat=True)


def _transferred_shape(op: Operation, moved: Value) -> tuple[int, ...]:
    assert isinstance(moved.type, VectorType)
    element, shape = base_type(op).element, fixed_shape(moved.type)
    inner = shape[len(permutation_map(op).results) :]
    if element is not moved.type.element and element is not VectorType.get(list(inner), moved.type.element):
        raise Fault(f"cannot run a transfer between '{moved.type}' and elements of type '{element}'")
    return shape


@maskable(vector.TRANSFER_READ)
def _read(op: Operation, machine: Machine) -> Function:
    shape, arrange = _transferred_shape(op, op.result), in_vector_order(op)
    block, padding = footprint_of(op, machine), 1 + len(op.group("indices"))
    return lambda *operands, outer_mask=None: np.broadcast_to(
        arrange(block.read(operands, operands[padding], outer_mask)), shape
    )


def _writer(op: Operation, block: Footprint) -> Function:
    rank, axes = len(_transferred_shape(op, op.operands[0])), mask_axes(permutation_map(op))
    order = [*axes, *range(len(axes), rank)]
    return lambda *operands, outer_mask=None: block.write(
        operands, operands[0].transpose(order) if axes else operands[0][None], outer_mask
    )


@maskable(vector.TRANSFER_WRITE)
def _write(op: Operation, machine: Machine) -> Function:
    block = footprint_of(op, machine)
    write = _writer(op, block)
    return lambda *operands, outer_mask=None: write(*block.with_own_base(operands), outer_mask=outer_mask)


@prepares(vector.TRANSFER_WRITE)
def _prepare_write(assembler: Assembler, op: Operation) -> None:
    if op.results:
        prepare_update(assembler, op, _writer(op, footprint_of(op, assembler.machine)))
    else:
        prepare_computed(assembler, op, _write(op, assembler.machine))


vector.TRANSFER_READ.implements(Copies())
vector.TRANSFER_WRITE.implements(Updates())


@computes(vector.TYPE_CAST)
def _type_cast(op: Operation, machine: Machine) -> Function:
    type = ranked_type(op.result)
    return lambda view: view.retyped(type.element, type.shape)
