"""Vectors, and structs and arrays, which are tuples. A position past a vector's end gives poison, which is zero."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

import numpy as np

from pyasyncopt.dialects import llvm
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.runtime.arithmetic import combiner, method
from pyasyncopt.runtime.code import Fault, Function
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.registry import computes
from pyasyncopt.runtime.values import Array, as_value, check_size, fixed_shape, scalar_of, to_array, to_scalar, zero_of

_KINDS: Final = {
    "smax": "maxsi",
    "smin": "minsi",
    "umax": "maxui",
    "umin": "minui",
    "fadd": "addf",
    "fmul": "mulf",
    "fmax": "maxnumf",
    "fmin": "minnumf",
    "fmaximum": "maximumf",
    "fminimum": "minimumf",
}
_REDUCTIONS: Final = {definition: _KINDS.get(kind, kind) for kind, definition in llvm.VECTOR_REDUCE.items()}


def _parts(aggregate: Any) -> tuple[Any, ...]:
    if not isinstance(aggregate, tuple):
        raise Fault("cannot run with a struct or an array that no 'llvm.insertvalue' has built")
    return aggregate


@computes(llvm.EXTRACTVALUE, pure=True)
def _extract_value(op: Operation, machine: Machine) -> Function:
    position = op.integers("position")

    def extract(part: Any) -> Any:
        for index in position:
            part = _parts(part)[index]
        return part

    return extract


def _replaced(aggregate: Any, value: Any, position: Sequence[int]) -> Any:
    if not position:
        return value
    parts, index = _parts(aggregate), position[0]
    return (*parts[:index], _replaced(parts[index], value, position[1:]), *parts[index + 1 :])


@computes(llvm.INSERTVALUE, pure=True)
def _insert_value(op: Operation, machine: Machine) -> Function:
    position = op.integers("position")
    return lambda aggregate, value: _replaced(aggregate, value, position)


@computes(llvm.EXTRACTELEMENT, pure=True)
def _extract_element(op: Operation, machine: Machine) -> Function:
    type = op.result.type
    return lambda vector, at: to_scalar(type, vector[at]) if 0 <= at < len(vector) else zero_of(type)


@computes(llvm.INSERTELEMENT, pure=True)
def _insert_element(op: Operation, machine: Machine) -> Function:
    element = op.value("value").type
    return lambda vector, value, at: np.where(np.arange(len(vector)) == at, to_array(element, value), vector)


@computes(llvm.SHUFFLEVECTOR, pure=True)
def _shuffle(op: Operation, machine: Machine) -> Function:
    count, element = 2 * fixed_shape(op.operands[0].type)[0], scalar_of(op.result.type)
    chosen = [index if 0 <= index < count else count for index in op.integers("mask")]
    poison = to_array(element, [zero_of(element)])
    return lambda first, second: np.concatenate([first, second, poison])[chosen]


@computes(*_REDUCTIONS, pure=True)
def _reduce(op: Operation, machine: Machine) -> Function:
    """Only a float sum or product has a start."""
    combine, type = combiner(_REDUCTIONS[op.definition], op.result.type), op.result.type
    return lambda *operands: as_value(type, combine.reduce(operands[0] if operands[1:] else None, operands[-1]))


def _columns(op: Operation, type: Type, rows: str, columns: str) -> tuple[int, int]:
    """The shape of a flat matrix as a list of its columns."""
    shape = op.integer(columns), op.integer(rows)
    if min(shape) < 1 or fixed_shape(type) != (shape[0] * shape[1],):
        raise Fault(f"cannot run '{op.name}': '{type}' does not have {rows} times {columns} elements")
    return shape


@computes(llvm.DIALECT.ops["llvm.intr.matrix.transpose"], pure=True)
def _transpose(op: Operation, machine: Machine) -> Function:
    shape, _ = [_columns(op, type, "rows", "columns") for type in (op.operands[0].type, op.result.type)]
    return lambda matrix: matrix.reshape(shape).T.ravel()


@computes(llvm.DIALECT.ops["llvm.intr.matrix.multiply"], pure=True)
def _multiply(op: Operation, machine: Machine) -> Function:
    left = _columns(op, op.value("lhs").type, "lhs_rows", "lhs_columns")
    right = _columns(op, op.value("rhs").type, "lhs_columns", "rhs_columns")
    check_size([left[0], *_columns(op, op.result.type, "lhs_rows", "rhs_columns")])
    add, multiply = method(op.result.type, "add"), method(op.result.type, "multiply")

    def product(lhs: Array, rhs: Array) -> Array:
        return add.reduce(None, multiply(lhs.reshape(left)[:, None], rhs.reshape(right).T[..., None])).ravel()

    return product
