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

    def reduce(start: Any, values: Array, lanes: Array | None) -> Array:
        if lanes is not None:
            values = np.where(lanes, values, skipped)
        values = np.moveaxis(values, axes, range(len(axes)))
        return combine.reduce(identity if start is None else start, values.reshape(-1, *values.shape[len(axes) :]))

    return reduce


@elementwise(vector.FMA)
def _fma(op: Operation) -> Elementwise:
    return method(op.result.type, "multiply_add")


@maskable(vector.REDUCTION, vector.MULTI_REDUCTION, pure=True)
def _reduction(op: Operation, machine: Machine) -> Function:
    axes, type = list(range(len(fixed_shape(op.operands[0].type)))), op.result.type
    if op.definition is vector.MULTI_REDUCTION:
        axes = [axis for axis in axes if axis in op.integers("reduction_dims")]
    reduce = reducer(op, axes)
    return lambda source, acc=None, lanes=None: as_value(type, reduce(acc, source, lanes))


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


@maskable(vector.OUTERPRODUCT, pure=True)
def _outerproduct(op: Operation, machine: Machine) -> Function:
    element, is_matrix = element_type(op.result.type), len(fixed_shape(op.result.type)) == 2
    multiply, combine = method(element, "multiply"), combiner(_kind(op), element)
    fused = method(element, "multiply_add") if isinstance(element, FloatType) and _kind(op) == "add" else None

    def outerproduct(lhs: Array, rhs: Any, acc: Array | None = None, lanes: Array | None = None) -> Any:
        column = lhs[:, None] if is_matrix else lhs
        if acc is None:
            return multiply(column, rhs)
        result = combine(multiply(column, rhs), acc) if fused is None else fused(column, rhs, acc)
        return result if lanes is None else np.where(lanes, result, acc)

    return outerproduct


@maskable(vector.CONTRACT, pure=True)
def _contract(op: Operation, machine: Machine) -> Function:
    type, element = op.result.type, element_type(op.result.type)
    space = fixed_shape(iteration_mask_type(op))
    *factor_loops, result_loops = operand_loops(op)
    summed = [loop for loop in range(len(space)) if loop not in result_loops]
    kept = [loop for loop in range(len(space)) if loop not in summed]
    to_result = [kept.index(loop) for loop in result_loops]
    widen, multiply = conversion(op.operands[0].type, element), method(element, "multiply")
    reduce, add, adds_last = reducer(op, summed), method(element, "add"), sums_first(op)

    def spread(factor: Array, loops: list[int]) -> Any:
        """With an axis for each loop."""
        ordered = factor.transpose(np.argsort(loops))
        return widen(ordered.reshape([size if loop in loops else 1 for loop, size in enumerate(space)]))

    def contract(lhs: Array, rhs: Array, acc: Any, lanes: Array | None = None) -> Any:
        products = multiply(spread(lhs, factor_loops[0]), spread(rhs, factor_loops[1]))
        if adds_last and lanes is None:
            return add(reduce(None, products, None).transpose(to_result), acc)
        start = to_array(element, acc).transpose(np.argsort(to_result))
        return as_value(type, reduce(start, products, lanes).transpose(to_result))

    return contract
