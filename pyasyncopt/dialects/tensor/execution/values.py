"""The ops that make a tensor, read it, or give it another shape."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod
from typing import Any

import numpy as np

from pyasyncopt.dialects import tensor
from pyasyncopt.dialects.common.extents import shaped_type
from pyasyncopt.dialects.common.reassociation import groups_of
from pyasyncopt.interfaces.terms import filled_in
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.types import bit_width
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.bodies import Body
from pyasyncopt.runtime.code import Fault, Function
from pyasyncopt.runtime.elementwise import Elementwise
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.registry import computes, prepares
from pyasyncopt.runtime.tensors import (
    at,
    checked_indices,
    element_at,
    repeated,
    sizes_of,
    with_known_sizes,
)
from pyasyncopt.runtime.values import (
    Array,
    check_size,
    dtype_of,
    from_bits,
    is_number,
    new_array,
    spell_sizes,
    to_array,
    to_bits,
    to_scalars,
    zero_of,
)

# Making tensors


@computes(tensor.EMPTY, pure=True)
def _empty(op: Operation, machine: Machine) -> Function:
    type = shaped_type(op.result)
    return lambda *sizes: repeated(type.element, zero_of(type.element), filled_in(type.shape, sizes))


@computes(tensor.SPLAT, pure=True)
def _splat(op: Operation, machine: Machine) -> Function:
    type = shaped_type(op.result)
    return lambda value, *sizes: repeated(type.element, value, filled_in(type.shape, sizes))


@computes(tensor.FROM_ELEMENTS, pure=True)
def _from_elements(op: Operation, machine: Machine) -> Function:
    type = shaped_type(op.result)

    def from_elements(*values: Any) -> Array:
        array = new_array(type.element, [len(values)])
        for position, value in enumerate(values):
            array[position, ...] = to_array(type.element, value)
        return array.reshape((*type.shape, *array.shape[1:]))

    return from_elements


def _filler(op: Operation, machine: Machine) -> Callable[[Any, Array, Array | None], None]:
    """Has the op's body compute the elements of an array where a mask is set, or else all, in row-major order."""
    body, type = Body(machine, op.regions[0]), shaped_type(op.result)
    element = type.element

    def fill(scope: Any, array: Array, mask: Array | None) -> None:
        if mask is None and is_number(element):
            machine.spend(array.size * body.cost)
            array[...] = body.on_arrays(scope, *np.indices(array.shape, sparse=True))[0]
            return
        mask = np.ones(sizes_of(array, type), bool) if mask is None else mask
        machine.spend(int(mask.sum()) * body.cost)
        points = np.argwhere(mask)
        if is_number(element) and mask.ndim:
            array[mask] = body.on_arrays(scope, *points.T)[0]
            return
        for point in points.tolist():
            array[at(point)] = to_array(element, body.call(scope, *point)[0])

    return fill


@computes(tensor.GENERATE)
def _generate(op: Operation, machine: Machine) -> Function:
    type, fill = shaped_type(op.result), _filler(op, machine)

    def generate(*operands: Any) -> Array:
        sizes = filled_in(type.shape, operands)
        array = new_array(type.element, sizes)
        fill(operands[-1], array, None)
        return array

    return generate


@computes(tensor.PAD)
def _pad(op: Operation, machine: Machine) -> Function:
    type, fill = shaped_type(op.result), _filler(op, machine)
    static = op.integers("static_low") + op.integers("static_high")

    def pad(source: Array, *operands: Any) -> Array:
        margins = filled_in(static, operands)
        low, high = margins[: type.rank], margins[type.rank :]
        sizes = [before + size + after for before, size, after in zip(low, source.shape, high, strict=False)]
        array, mask = new_array(type.element, sizes), np.ones(sizes, bool)
        # A negative margin drops elements.
        inside = [
            slice(max(before, 0), max(size - max(after, 0), 0))
            for before, size, after in zip(low, sizes, high, strict=True)
        ]
        kept = [
            slice(max(-before, 0), max(size + min(after, 0), 0))
            for before, size, after in zip(low, source.shape, high, strict=False)
        ]
        array[at(inside)], mask[at(inside)] = source[at(kept)], False
        fill(operands[-1], array, mask)
        return with_known_sizes(array, type)

    return pad


@computes(tensor.CONCAT, pure=True)
def _concat(op: Operation, machine: Machine) -> Function:
    axis, type = op.integer("dim"), shaped_type(op.result)

    def concat(*parts: Array) -> Array:
        if len({part.shape[:axis] + part.shape[axis + 1 :] for part in parts}) > 1:
            sizes = ", ".join([spell_sizes(sizes_of(part, type)) for part in parts])
            raise Fault(f"cannot concatenate tensors of the sizes {sizes} along dimension {axis}")
        check_size([sum([part.size for part in parts])])
        return with_known_sizes(np.concatenate(parts, axis), type)

    return concat


# Elements and sizes


@prepares(tensor.EXTRACT)
def _extract(assembler: Assembler, op: Operation) -> None:
    name, type = op.value("tensor"), op.result.type
    assembler.evaluate(
        lambda array, *indices: element_at(array, checked_indices(array, indices, name), type),
        pure=True,
        array=lambda array, *indices: array[checked_indices(array, indices, name)],
    )


@computes(tensor.DIM, pure=True)
def _dim(op: Operation, machine: Machine) -> Function:
    type = shaped_type(op.value("source"))

    def dim(array: Array, axis: int) -> int:
        sizes = sizes_of(array, type)
        if not 0 <= axis < len(sizes):
            raise Fault(f"out-of-bounds access: a tensor of rank {len(sizes)} has no dimension {axis}")
        return sizes[axis]

    return dim


@computes(tensor.RANK, pure=True)
def _rank(op: Operation, machine: Machine) -> Function:
    type = shaped_type(op.value("tensor"))
    return lambda array: len(sizes_of(array, type))


# Casts and reshapes


@computes(tensor.CAST, pure=True)
def _cast(op: Operation, machine: Machine) -> Function:
    type = shaped_type(op.result)
    return lambda array: with_known_sizes(array, type)


@computes(tensor.BITCAST, pure=True)
def _bitcast(op: Operation, machine: Machine) -> Function:
    source, type = shaped_type(op.value("source")).element, shaped_type(op.result)
    cast = Elementwise([source], [type.element], lambda value: from_bits(type.element, to_bits(source, value)))
    dtype = dtype_of(type)
    if not (dtype.hasobject or dtype_of(source).hasobject) and bit_width(source) == 8 * dtype.itemsize:
        cast.array = lambda array: array.view(dtype)
    return lambda array: with_known_sizes(cast.on_arrays(array), type)


def _reshaper(op: Operation) -> Callable[[Array, Sequence[int]], Array]:
    type = shaped_type(op.result)

    def reshaped(array: Array, sizes: Sequence[int]) -> Array:
        old = sizes_of(array, type)
        check_size(sizes)
        if prod(sizes) != prod(old):
            raise Fault(f"cannot reshape a tensor of size {spell_sizes(old)} to size {spell_sizes(sizes)}")
        return with_known_sizes(array.reshape((*sizes, *array.shape[len(old) :])), type)

    return reshaped


@computes(tensor.RESHAPE, pure=True)
def _reshape(op: Operation, machine: Machine) -> Function:
    reshaped, type = _reshaper(op), op.value("shape").type
    return lambda array, shape: reshaped(array, to_scalars(type, shape))


@computes(tensor.EXPAND_SHAPE, pure=True)
def _expand_shape(op: Operation, machine: Machine) -> Function:
    reshaped, static = _reshaper(op), op.integers("static_output_shape")
    return lambda array, *sizes: reshaped(array, filled_in(static, sizes))


@computes(tensor.COLLAPSE_SHAPE, pure=True)
def _collapse_shape(op: Operation, machine: Machine) -> Function:
    reshaped, groups = _reshaper(op), groups_of(op)
    return lambda array: reshaped(array, [prod([array.shape[dim] for dim in group]) for group in groups])
