"""The ops that are no nest of loops. Each computes what mlir-opt's decomposition of it does, in the same order."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any, Final

import numpy as np

from pyasyncopt.dialects import math
from pyasyncopt.dialects.common.extents import shaped_type
from pyasyncopt.dialects.linalg import aggregates
from pyasyncopt.dialects.linalg.packing import PACK, UNPACK, outer_order, packed_shape, plain_and_packed
from pyasyncopt.dialects.math.execution import function_of
from pyasyncopt.interfaces.terms import filled_in
from pyasyncopt.ir.builder import make_op
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import is_memref
from pyasyncopt.ir.types import F32, FloatType
from pyasyncopt.runtime.arithmetic import conversion, method
from pyasyncopt.runtime.code import Fault, Function
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.registry import computes
from pyasyncopt.runtime.sites import READS, WRITES, Site
from pyasyncopt.runtime.tensors import at, checked_indices, expect_sizes, sizes_of
from pyasyncopt.runtime.values import Array, new_array, to_array

# Packing


def _tiled(op: Operation, packed: Array, plain: Sequence[int], dynamic: Sequence[int]) -> tuple[Array, list[int]]:
    """A view of `packed` in which each tile's axis follows that of its dimension, and the padded plain shape."""
    if len({type.element for type in plain_and_packed(op)}) > 1:
        raise Fault(f"cannot run '{op.name}' between two element types")
    tiles, dims = filled_in(op.integers("static_inner_tiles"), dynamic), op.integers("inner_dims_pos")
    if any(tile <= 0 for tile in tiles):
        raise Fault(f"a tile cannot have the size {min(tiles)}")
    expect_sizes(sizes_of(packed, plain_and_packed(op)[1]), packed_shape(op, plain, tiles), "the packed tensor")
    order, rank = outer_order(op), len(plain)
    groups = [[order.index(dim), *([rank + dims.index(dim)] if dim in dims else [])] for dim in range(rank)]
    axes = [axis for group in groups for axis in group]
    padded = [prod([packed.shape[axis] for axis in group]) for group in groups]
    return packed.transpose(*axes, *range(len(axes), packed.ndim)), padded


@computes(PACK, pure=True)
def _pack(op: Operation, machine: Machine) -> Function:
    (plain, packed), paddings = plain_and_packed(op), len(op.group("padding_value"))

    def pack(source: Array, dest: Array, *operands: Any) -> Array:
        sizes, result = sizes_of(source, plain), new_array(plain.element, sizes_of(dest, packed))
        tiled, shape = _tiled(op, result, sizes, operands[paddings:])
        if not paddings and tuple(shape) != sizes:
            raise Fault("a tile is not full, and there is no padding_value")
        padded = new_array(plain.element, shape)
        if paddings:
            padded[...] = to_array(plain.element, operands[0])
        padded[at(map(slice, sizes))] = source
        tiled[...] = padded.reshape(tiled.shape)
        return result

    return pack


@computes(UNPACK, pure=True)
def _unpack(op: Operation, machine: Machine) -> Function:
    plain = plain_and_packed(op)[0]

    def unpack(source: Array, dest: Array, *tiles: int) -> Array:
        sizes = sizes_of(dest, plain)
        tiled, shape = _tiled(op, source, sizes, tiles)
        return np.asarray(tiled.reshape((*shape, *dest.shape[len(sizes) :]))[at(map(slice, sizes))])

    return unpack


# Softmax


def _float_element(op: Operation) -> FloatType:
    type = shaped_type(op.operands[0]).element
    if not isinstance(type, FloatType):
        raise Fault(f"cannot run '{op.name}' on elements of type '{type}'")
    return type


@computes(aggregates.SOFTMAX)
def _softmax(op: Operation, machine: Machine) -> Function:
    type, axis, (input, output) = _float_element(op), op.integer("dimension"), op.operands
    reading, writing = Site(machine, op, READS, input), Site(machine, op, WRITES, output)
    exponential = function_of(make_op(math.EXP, op.location, [Value(type, None, 0)]))
    greatest, subtract, add, divide = [method(type, name) for name in ("maximum_number", "subtract", "add", "divide")]

    def softmax(source: Any, dest: Any) -> Array | None:
        array = reading.read(source) if is_memref(input.type) else source
        expect_sizes(dest.sizes if is_memref(output.type) else dest.shape, array.shape, "the output")
        machine.spend(array.size)
        if array.size:
            rows = np.moveaxis(array, axis, 0)
            powers = exponential.on_arrays(subtract.on_arrays(rows, greatest.reduce(None, rows)))
            array = np.moveaxis(divide.on_arrays(powers, add.reduce(0.0, powers)), 0, axis)
        if is_memref(output.type):
            writing.write(dest, array)
        return array if op.results else None

    return softmax


# Winograd's convolution. For each size of tile and of filter there is a divisor and the rows of a matrix.

_FILTER_MATRICES: Final = {
    (2, 3): (2, "-2 0 0; 1 -1 1; 1 1 1; 0 0 2"),
    (4, 3): (12, "12 0 0; -4 4 -4; -4 -4 -4; 1 -2 4; 1 2 4; 0 0 12"),
    (2, 5): (60, "60 0 0 0 0; 10 -10 10 -10 10; -10 -10 -10 -10 -10; -16 8 -4 2 -1; 1 2 4 8 16; 0 0 0 0 60"),
}
_INPUT_MATRICES: Final = {
    (2, 3): (1, "-1 0 1 0; 0 -1 1 0; 0 1 1 0; 0 -1 0 1"),
    (4, 3): (16, "4 0 -5 0 1 0; 0 4 -4 -1 1 0; 0 -4 -4 1 1 0; 0 4 -2 -4 2 0; 0 -4 -2 4 2 0; 0 4 0 -5 0 1"),
    (2, 5): (16, "2 3 -4 -3 2 0; 0 2 1 -5 2 0; 0 -2 -5 -1 2 0; 0 4 -2 -4 2 0; 0 -2 -4 2 4 0; 0 2 3 -4 -3 2"),
}
_OUTPUT_MATRICES: Final = {
    (2, 3): (1, "1 1 1 0; 0 -1 1 1"),
    (4, 3): (8, "1 2 2 1 1 0; 0 -2 2 -2 2 0; 0 2 2 4 4 0; 0 -2 2 -8 8 4"),
    (2, 5): (2, "1 2 2 4 2 0; 0 -2 2 -2 4 1"),
}
_OUTPUT_SCALES: Final = {(2, 3): 1, (4, 3): 32, (2, 5): 16}


class _Transform:
    """Multiplies along the first two axes of an array by one matrix. An axis of size 1 is left alone."""

    def __init__(self, op: Operation, matrices: dict[tuple[int, int], tuple[int, str]]) -> None:
        type, (divisor, rows) = _float_element(op), matrices[aggregates.tile_and_filter(op)]
        numbers = np.array([row.split() for row in rows.split(";")], np.float32) / np.float32(divisor)
        self._matrix = conversion(F32, type).on_arrays(numbers)
        self.multiply, self.add = method(type, "multiply"), method(type, "add")

    def __call__(self, array: Array, start: Array | None = None) -> Array:
        """The last product is added to `start`."""
        axes = [axis for axis in (0, 1) if array.shape[axis] != 1]
        for axis in axes:
            expect_sizes([array.shape[axis]], self._matrix.shape[1:], "a side of a tile")
            columns = self._matrix.T.reshape(*self._matrix.T.shape, *[1] * (array.ndim - 1))
            terms = self.multiply.on_arrays(columns, np.moveaxis(array, axis, 0)[:, None])
            first = np.moveaxis(start, axis, 0) if start is not None and axis == axes[-1] else 0.0
            array = np.moveaxis(self.add.reduce(first, terms), 0, axis)
        return array


@computes(aggregates.WINOGRAD_FILTER_TRANSFORM, pure=True)
def _transform_filter(op: Operation, machine: Machine) -> Function:
    transform = _Transform(op, _FILTER_MATRICES)

    def transform_filter(filter: Array, output: Array) -> Array:
        result = transform(filter.transpose(1, 2, 3, 0))
        expect_sizes(output.shape, result.shape, "the output")
        return result

    return transform_filter


@computes(aggregates.WINOGRAD_INPUT_TRANSFORM, pure=True)
def _transform_input(op: Operation, machine: Machine) -> Function:
    transform, tile = _Transform(op, _INPUT_MATRICES), aggregates.tile_and_filter(op)[0]

    def transform_input(image: Array, output: Array) -> Array:
        places = np.ix_(*map(np.arange, output.shape[:4]))  # within a tile, and of the tile
        indices = [places[axis] + places[axis + 2] * (1 if output.shape[axis] == 1 else tile) for axis in (0, 1)]
        planes = image.transpose(1, 2, 0, 3)
        result = transform(planes[checked_indices(planes, indices, op.value("input"))])
        expect_sizes(output.shape, result.shape, "the output")
        return result

    return transform_input


@computes(aggregates.WINOGRAD_OUTPUT_TRANSFORM, pure=True)
def _transform_output(op: Operation, machine: Machine) -> Function:
    transform, tiling = _Transform(op, _OUTPUT_MATRICES), aggregates.tile_and_filter(op)

    def transform_output(value: Array, output: Array) -> Array:
        height, width = [1 if side == 1 else tiling[0] for side in value.shape[:2]]
        rows, columns, batch, filters = value.shape[2:]
        expect_sizes(output.shape, (batch, rows * height, columns * width, filters), "the output")
        old = output.reshape(batch, rows, height, columns, width, filters).transpose(2, 4, 1, 3, 0, 5)
        scale = _OUTPUT_SCALES[tiling] ** ((height > 1) + (width > 1))
        if scale == 1:
            new = transform(value, old)
        else:
            new = transform.add.on_arrays(old, transform.multiply.on_arrays(float(scale), transform(value)))
        return new.transpose(4, 2, 0, 3, 1, 5).reshape(output.shape)

    return transform_output
