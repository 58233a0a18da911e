"""Reductions and products. Floats are combined in the order of LLVM's default lowering, and so round as there."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pyasyncopt.dialects import vector
from pyasyncopt.dialects.vector.contraction import iteration_mask_type, operand_loops, sums_first
from pyasyncopt.dialects.vector.execution.masking import maskable
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import element_type
from pyasyncopt.ir.types import FloatType
from pyasyncopt.runtime.arithmetic import combiner, conversion, identity_of, method
from pyasyncopt.runtime.code import Function
from pyasyncopt.runtime.elementwise import Elementwise
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.registry import computes, elementwise
from pyasyncopt.runtime.values import Array, as_value, fixed_shape, to_array


def _kind(op: Operation) -> str:
    return vector.KIND.keyword(op.attributes["kind"])


def reducer(op: Operation, axes: Sequence[int]) -> Callable[[Any, Array, Array | None], Array]:
    """Combines a start, or else the identity, with the lanes along `axes` that a mask leaves."""
    element = element_type(op.result.type)
    combine, identity = combiner(_kind(op), element), to_array(element, identity_of(_kind(op), element))
    # Unlike 0.0, this leaves a sum of -0.0 as it is.
    skipped = -identity if isinstance(element, FloatType) and _kind(op) == "add" else identity

    def reduce(start: Any, values: Array, outer_mask: Array | None) -> Array:
        if outer_mask is not None:
            values = np.where(outer_mask, values, skipped)
        values = np.moveaxis(values, axes, range(len(axes)))
        return combine.reduce(identity if start is None else start, values.reshape(-1, *values.shape[len(axes) :]))

    return reduce


@elementwise(vector.FMA)
def _fma(op: Operation) -> Elementwise:
    return method(op.result.type, "multiply_add")


def reduced_axes(op: Operation) -> list[int]:
    axes = range(len(fixed_shape(op.operands[0].type)))
    return [axis for axis in axes if op.definition is vector.REDUCTION or axis in op.integers("reduction_dims")]


@maskable(vector.REDUCTION, vector.MULTI_REDUCTION, pure=True)
def _reduction(op: Operation, machine: Machine) -> Function:
    reduce, type = reducer(op, reduced_axes(op)), op.result.type
    return lambda source, acc=None, outer_mask=None: as_value(type, reduce(acc, source, outer_mask))


@computes(vector.SCAN, pure=True)
def _scan(op: Operation, machine: Machine) -> Function:
    combine, axis = combiner(_kind(op), op.operands[0].type), op.integer("reduction_dim")
    is_inclusive = op.integer("inclusive") != 0

    def scan(source: Array, initial: Array) -> tuple[Array, Array]:
        moved = np.moveaxis(source, axis, 0)
        rows = [moved[index, ...] for index in range(len(moved))]
        totals, rest = ([rows[0]], rows[1:]) if is_inclusive else ([initial], rows[:-1])
        for row in rest:
            totals.append(combine(totals[-1], row))
        return np.stack(totals, axis), totals[-1]

    return scan


def outer_multiplier(op: Operation) -> Function:
    """Takes the factors as a column and a row."""
    element = element_type(op.result.type)
    multiply, combine = method(element, "multiply"), combiner(_kind(op), element)
    fused = method(element, "multiply_add") if isinstance(element, FloatType) and _kind(op) == "add" else None

    def outerproduct(column: Array, row: Any, acc: Array | None, outer_mask: Array | None) -> Any:
        if acc is None:
            return multiply(column, row)
        result = combine(multiply(column, row), acc) if fused is None else fused(column, row, acc)
        return result if outer_mask is None else np.where(outer_mask, result, acc)

    return outerproduct


@maskable(vector.OUTERPRODUCT, pure=True)
def _outerproduct(op: Operation, machine: Machine) -> Function:
    multiply, is_matrix = outer_multiplier(op), len(fixed_shape(op.result.type)) == 2
    return lambda lhs, rhs, acc=None, outer_mask=None: multiply(
        lhs[:, None] if is_matrix else lhs, rhs, acc, outer_mask
    )


def contractor(op: Operation, loops: Sequence[list[int]], count: int) -> Callable[..., Array]:
    """`loops` has for each operand the loop of each of its axes, of `count` in all."""
    element, (lhs_loops, rhs_loops, result_loops) = element_type(op.result.type), loops
    summed = [loop for loop in range(count) if loop not in result_loops]
    to_result = [sorted(result_loops).index(loop) for loop in result_loops]
    widen, multiply = conversion(op.operands[0].type, element), method(element, "multiply")
    reduce, add, adds_last = reducer(op, summed), method(element, "add"), sums_first(op)

    def spread(factor: Array, own: list[int]) -> Any:
        """With an axis for each loop."""
        shape = [factor.shape[own.index(loop)] if loop in own else 1 for loop in range(count)]
        return widen(factor.transpose(np.argsort(own)).reshape(shape))

    def contract(lhs: Array, rhs: Array, acc: Any, outer_mask: Array | None) -> Array:
        products, start = multiply(spread(lhs, lhs_loops), spread(rhs, rhs_loops)), to_array(element, acc)
        if adds_last and outer_mask is None:
            total: Array = add(reduce(None, products, None).transpose(to_result), start)
            return total
        return reduce(start.transpose(np.argsort(to_result)), products, outer_mask).transpose(to_result)

    return contract


@maskable(vector.CONTRACT, pure=True)
def _contract(op: Operation, machine: Machine) -> Function:
    contract, type = contractor(op, operand_loops(op), len(fixed_shape(iteration_mask_type(op)))), op.result.type
    return lambda lhs, rhs, acc, outer_mask=None: as_value(type, contract(lhs, rhs, acc, outer_mask))
