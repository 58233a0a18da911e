"""The ops that take parts out of a tensor, or put them in."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod
from typing import Any

import numpy as np

from pyasyncopt.dialects import tensor
from pyasyncopt.dialects.common.extents import shaped_type
from pyasyncopt.dialects.common.slices import static_lists
from pyasyncopt.dialects.tensor.slices import dropped_dims
from pyasyncopt.interfaces.terms import filled_in
from pyasyncopt.ir.operation import Operation
from pyasyncopt.runtime.code import Fault, Function
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.registry import computes, prepares
from pyasyncopt.runtime.tensors import (
    at,
    checked_indices,
    expect_sizes,
)
from pyasyncopt.runtime.updates import Copies, Updates, prepare_update
from pyasyncopt.runtime.values import (
    Array,
    check_size,
    to_array,
)


def _slicer(op: Operation) -> Callable[[Array, Sequence[int]], Array]:
    """Gives the view of an array that the op's lists stand for, given their dynamic entries."""
    lists, dropped = static_lists(op), dropped_dims(op)
    static, rank = [entry for entries in lists for entry in entries], len(lists[0])

    def sliced(array: Array, operands: Sequence[int]) -> Array:
        numbers, key = filled_in(static, operands), list[int | slice]()
        for dim in range(rank):
            offset, size, stride = numbers[dim::rank]
            last, extent = offset + (size - 1) * stride, array.shape[dim]
            if size < 0 or (size > 1 and not stride):
                raise Fault(f"a slice cannot have the size {size} and the stride {stride}")
            if size and not (0 <= offset < extent and 0 <= last < extent):
                raise Fault(
                    f"out-of-bounds access: the slice runs from {offset} to {last} along dimension {dim}, "
                    f"whose size is {extent}"
                )
            if dim in dropped or not size:
                key.append(offset if size else slice(0))
            else:
                end = last + (-1 if stride < 0 else 1)
                key.append(slice(offset, None if end < 0 else end, stride or 1))
        return np.asarray(array[at(key)])

    return sliced


@computes(tensor.EXTRACT_SLICE, pure=True)
def _extract_slice(op: Operation, machine: Machine) -> Function:
    sliced = _slicer(op)
    return lambda array, *operands: sliced(array, operands).copy()  # The source may change later.


def _insert(op: Operation) -> Function:
    name, type = op.value("dest"), op.value("scalar").type

    def insert(value: Any, dest: Array, *indices: int) -> Array:
        dest[at(checked_indices(dest, indices, name))] = to_array(type, value)
        return dest

    return insert


def _insert_slice(op: Operation) -> Function:
    sliced = _slicer(op)

    def insert_slice(source: Array, dest: Array, *operands: int) -> Array:
        place = sliced(dest, operands)
        expect_sizes(source.shape, place.shape, "the inserted tensor")
        place[...] = source
        return dest

    return insert_slice


prepares(tensor.INSERT)(lambda assembler, op: prepare_update(assembler, op, _insert(op)))
prepares(tensor.INSERT_SLICE)(lambda assembler, op: prepare_update(assembler, op, _insert_slice(op)))
tensor.INSERT.implements(Updates())
tensor.INSERT_SLICE.implements(Updates())
for _definition in (tensor.EMPTY, tensor.SPLAT, tensor.EXTRACT_SLICE):
    _definition.implements(Copies())
# The loop gives it a copy of its own to write to.
computes(tensor.PARALLEL_INSERT_SLICE)(lambda op, machine: _insert_slice(op))


def _coordinates(op: Operation, name: str, whole: str) -> Callable[[Array, Array], tuple[Array, Any]]:
    """Gives a view of the whole tensor with the indexed dimensions first, and the index of those."""
    dims = op.integers(name)

    def locate(array: Array, indices: Array) -> tuple[Array, Any]:
        moved = np.moveaxis(array, dims, range(len(dims)))
        columns = [indices[..., position].astype(np.int64) for position in range(len(dims))]
        return moved, at(checked_indices(moved, columns, op.value(whole)))

    return locate


@computes(tensor.GATHER, pure=True)
def _gather(op: Operation, machine: Machine) -> Function:
    locate, dims = _coordinates(op, "gather_dims", "source"), op.integers("gather_dims")
    source, leading = shaped_type(op.value("source")), shaped_type(op.value("indices")).rank - 1
    units = [leading + dim for dim in dims] if shaped_type(op.result).rank == leading + source.rank else []

    def gather(array: Array, indices: Array) -> Array:
        moved, key = locate(array, indices)
        check_size((*indices.shape[:-1], *moved.shape[len(dims) :]))
        return np.expand_dims(moved[key], tuple(units))

    return gather


@computes(tensor.SCATTER, pure=True)
def _scatter(op: Operation, machine: Machine) -> Function:
    locate, count = _coordinates(op, "scatter_dims", "dest"), len(op.integers("scatter_dims"))

    def scatter(source: Array, dest: Array, indices: Array) -> Array:
        result = dest.copy()
        moved, key = locate(result, indices)
        wanted = (*indices.shape[:-1], *moved.shape[count:])
        source = source.reshape(wanted) if source.size == prod(wanted) else source
        expect_sizes(source.shape, wanted, "the scattered tensor")
        moved[key] = source
        return result

    return scatter
