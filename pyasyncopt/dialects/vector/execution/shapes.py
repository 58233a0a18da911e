"""The ops that only move elements about, and those that make masks and indices."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pyasyncopt.dialects import vector
from pyasyncopt.dialects.vector.slices import box_of
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.runtime.arithmetic import reinterpretation
from pyasyncopt.runtime.code import Function
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.registry import computes
from pyasyncopt.runtime.values import (
    Array,
    as_value,
    fixed_shape,
    is_array,
    to_array,
    to_scalars,
    zero_of,
)


def _locator(op: Operation, type: Type) -> Callable[[Sequence[int]], tuple[Any, ...] | None]:
    """From the dynamic part of a position to the whole, or to None if it is outside, which makes the result poison."""
    static, shape = op.integers("static_position"), fixed_shape(type)

    def locate(dynamic: Sequence[int]) -> tuple[Any, ...] | None:
        rest = iter(dynamic)
        position = [next(rest) if index == DYNAMIC else index for index in static]
        return (
            (*position, ...) if all(0 <= index < size for index, size in zip(position, shape, strict=False)) else None
        )

    if DYNAMIC in static:
        return locate
    position = locate(())
    return lambda dynamic: position


@computes(vector.EXTRACT, pure=True)
def _extract(op: Operation, machine: Machine) -> Function:
    locate, type = _locator(op, op.operands[0].type), op.result.type
    shape = fixed_shape(type) if is_array(type) else ()

    def extract(source: Array, *dynamic: int) -> Any:
        position = locate(dynamic)
        return zero_of(type) if position is None else as_value(type, source[position].reshape(shape))

    return extract


@computes(vector.INSERT, pure=True)
def _insert(op: Operation, machine: Machine) -> Function:
    type = op.result.type
    locate = _locator(op, type)

    def insert(part: Any, dest: Array, *dynamic: int) -> Any:
        position = locate(dynamic)
        return zero_of(type) if position is None else _replaced(dest, position, to_array(type, part))

    return insert


def _replaced(dest: Array, box: tuple[Any, ...], part: Array) -> Array:
    result = dest.copy()
    result[box] = part
    return result


@computes(vector.EXTRACT_STRIDED_SLICE, pure=True)
def _extract_slice(op: Operation, machine: Machine) -> Function:
    box = _box(op)
    return lambda source: source[box]


@computes(vector.INSERT_STRIDED_SLICE, pure=True)
def _insert_slice(op: Operation, machine: Machine) -> Function:
    box = _box(op)
    return lambda part, dest: _replaced(dest, box, part)


def _box(op: Operation) -> tuple[slice, ...]:
    return tuple([slice(offset, offset + size) for offset, size in zip(*box_of(op), strict=True)])


@computes(vector.FROM_ELEMENTS, pure=True)
def _from_elements(op: Operation, machine: Machine) -> Function:
    type, shape = op.result.type, fixed_shape(op.result.type)
    return lambda *elements: to_array(type, list(elements)).reshape(shape)


@computes(vector.TO_ELEMENTS, pure=True)
def _to_elements(op: Operation, machine: Machine) -> Function:
    type, which = op.operands[0].type, 0 if len(op.results) == 1 else slice(None)
    return lambda source: to_scalars(type, source)[which]


@computes(vector.BROADCAST, pure=True)
def _broadcast(op: Operation, machine: Machine) -> Function:
    type, shape = op.result.type, fixed_shape(op.result.type)
    return lambda source: np.broadcast_to(to_array(type, source), shape)


@computes(vector.SHAPE_CAST, pure=True)
def _shape_cast(op: Operation, machine: Machine) -> Function:
    shape = fixed_shape(op.result.type)
    return lambda source: source.reshape(shape)


@computes(vector.TRANSPOSE, pure=True)
def _transpose(op: Operation, machine: Machine) -> Function:
    permutation = op.integers("permutation")
    return lambda source: source.transpose(permutation)


@computes(vector.SHUFFLE, pure=True)
def _shuffle(op: Operation, machine: Machine) -> Function:
    fixed_shape(op.result.type)
    picks = [max(index, 0) for index in op.integers("mask")]  # poison may be anything
    return lambda first, second: np.concatenate([np.atleast_1d(first), np.atleast_1d(second)])[picks]


@computes(vector.INTERLEAVE, pure=True)
def _interleave(op: Operation, machine: Machine) -> Function:
    shape = fixed_shape(op.result.type)
    return lambda lhs, rhs: np.stack([lhs, rhs], axis=-1).reshape(shape)


@computes(vector.DEINTERLEAVE, pure=True)
def _deinterleave(op: Operation, machine: Machine) -> Function:
    return lambda source: (source[..., 0::2], source[..., 1::2])


@computes(vector.BITCAST, pure=True)
def _bitcast(op: Operation, machine: Machine) -> Function:
    return reinterpretation(op.operands[0].type, op.result.type)


@computes(vector.STEP, pure=True)
def _step(op: Operation, machine: Machine) -> Function:
    steps = np.arange(*fixed_shape(op.result.type), dtype=np.int64)
    return lambda: steps


@computes(vector.CREATE_MASK, vector.CONSTANT_MASK, pure=True)
def _make_mask(op: Operation, machine: Machine) -> Function:
    shape = fixed_shape(op.result.type)
    constants = op.integers("mask_dim_sizes") if op.definition is vector.CONSTANT_MASK else []

    def make(*bounds: int) -> Array:
        mask = np.zeros(shape or 1, bool)
        mask[tuple([slice(max(bound, 0)) for bound in bounds or constants])] = True
        return mask.reshape(shape)

    return make
