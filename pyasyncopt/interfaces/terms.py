"""Index arithmetic over an op's operands, stated once for every engine.

A `Number` is an `int`, a `Value`, or a `Term` made of those. Each engine gives `evaluate` its own kind of number:
integers, arrays of lanes, generated source, or symbolic sums.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import reduce
from typing import Final, Protocol, TypeAlias, TypeVar, final

from pyasyncopt.ir import affine_expr
from pyasyncopt.ir.affine import AffineMap
from pyasyncopt.ir.affine_expr import AffineExpr
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.operation import Value
from pyasyncopt.ir.shaped import ShapedType

N = TypeVar("N")


class Operator(Enum):
    """Division rounds down and a remainder has its divisor's sign, as in Python. A comparison gives 0 or 1."""

    ADD = "+"
    MULTIPLY = "*"
    FLOOR_DIVIDE = "//"
    MODULO = "%"
    MINIMUM = "min"
    MAXIMUM = "max"
    IS_LESS = "<"
    IS_EQUAL = "=="


class Term:
    """Python's `+ - * // %` build larger ones, and work out what is constant."""

    def __add__(self, other: Number) -> Number:
        return add(self, other)

    __radd__ = __add__

    def __sub__(self, other: Number) -> Number:
        return subtract(self, other)

    def __rsub__(self, other: Number) -> Number:
        return subtract(other, self)

    def __mul__(self, other: Number) -> Number:
        return multiply(self, other)

    __rmul__ = __mul__

    def __floordiv__(self, other: Number) -> Number:
        return floor_divide(self, other)

    def __mod__(self, other: Number) -> Number:
        return modulo(self, other)


Number: TypeAlias = int | Value | Term


@final
@dataclass(frozen=True, eq=False)
class Binary(Term):
    operator: Operator
    lhs: Number
    rhs: Number


@final
@dataclass(frozen=True)
class Size(Term):
    """Of a memref or a tensor. `size` gives a constant where the type has one."""

    shaped: Value
    axis: int


@final
@dataclass(frozen=True)
class Stride(Term):
    """Strides and offsets count elements of the memref's own type."""

    memref: Value
    axis: int


@final
@dataclass(frozen=True)
class Offset(Term):
    memref: Value


class Numbers(Protocol[N]):
    """An engine's kind of number."""

    def constant(self, number: int) -> N: ...
    def value(self, value: Value) -> N: ...
    def size(self, shaped: Value, axis: int) -> N: ...
    def stride(self, memref: Value, axis: int) -> N: ...
    def offset(self, memref: Value) -> N: ...
    def binary(self, operator: Operator, lhs: N, rhs: N) -> N: ...


def evaluate(number: Number, numbers: Numbers[N]) -> N:
    if isinstance(number, Value):
        return numbers.value(number)
    if isinstance(number, int):
        return numbers.constant(number)
    if isinstance(number, Binary):
        return numbers.binary(number.operator, evaluate(number.lhs, numbers), evaluate(number.rhs, numbers))
    if isinstance(number, Size):
        return numbers.size(number.shaped, number.axis)
    if isinstance(number, Stride):
        return numbers.stride(number.memref, number.axis)
    assert isinstance(number, Offset)
    return numbers.offset(number.memref)


# Arithmetic


def add(lhs: Number, rhs: Number) -> Number:
    if isinstance(lhs, int) and isinstance(rhs, int):
        return lhs + rhs
    return rhs if lhs == 0 else lhs if rhs == 0 else Binary(Operator.ADD, lhs, rhs)


def multiply(lhs: Number, rhs: Number) -> Number:
    if isinstance(lhs, int) and isinstance(rhs, int):
        return lhs * rhs
    if 0 in (lhs, rhs):
        return 0
    return rhs if lhs == 1 else lhs if rhs == 1 else Binary(Operator.MULTIPLY, lhs, rhs)


def subtract(lhs: Number, rhs: Number) -> Number:
    return add(lhs, multiply(rhs, -1))


def floor_divide(lhs: Number, rhs: Number) -> Number:
    if isinstance(lhs, int) and isinstance(rhs, int) and rhs:
        return lhs // rhs
    return lhs if rhs == 1 else Binary(Operator.FLOOR_DIVIDE, lhs, rhs)


def ceil_divide(lhs: Number, rhs: Number) -> Number:
    return multiply(floor_divide(multiply(lhs, -1), rhs), -1)


def modulo(lhs: Number, rhs: Number) -> Number:
    if isinstance(lhs, int) and isinstance(rhs, int) and rhs:
        return lhs % rhs
    return Binary(Operator.MODULO, lhs, rhs)


def is_less(lhs: Number, rhs: Number) -> Number:
    return int(lhs < rhs) if isinstance(lhs, int) and isinstance(rhs, int) else Binary(Operator.IS_LESS, lhs, rhs)


def is_equal(lhs: Number, rhs: Number) -> Number:
    return int(lhs == rhs) if isinstance(lhs, int) and isinstance(rhs, int) else Binary(Operator.IS_EQUAL, lhs, rhs)


def total(numbers: Iterable[Number]) -> Number:
    return reduce(add, [0, *numbers])


def product(numbers: Iterable[Number]) -> Number:
    return reduce(multiply, [1, *numbers])


def minimum(numbers: Sequence[Number]) -> Number:
    return _extreme(Operator.MINIMUM, numbers)


def maximum(numbers: Sequence[Number]) -> Number:
    return _extreme(Operator.MAXIMUM, numbers)


def _extreme(operator: Operator, numbers: Sequence[Number]) -> Number:
    """Of none it is undefined, as a division by zero is."""
    if len(numbers) < 2:
        return numbers[0] if numbers else floor_divide(0, 0)
    half = len(numbers) // 2
    lhs, rhs = _extreme(operator, numbers[:half]), _extreme(operator, numbers[half:])
    if isinstance(lhs, int) and isinstance(rhs, int):
        return min(lhs, rhs) if operator is Operator.MINIMUM else max(lhs, rhs)
    return Binary(operator, lhs, rhs)


# Shapes and maps


def size(shaped: Value, axis: int) -> Number:
    extent = _shape(shaped)[axis]
    return Size(shaped, axis) if extent == DYNAMIC else extent


def sizes(shaped: Value) -> list[Number]:
    return [size(shaped, axis) for axis in range(len(_shape(shaped)))]


def strides(memref: Value) -> list[Number]:
    return [Stride(memref, axis) for axis in range(len(_shape(memref)))]


def _shape(shaped: Value) -> tuple[int, ...]:
    assert isinstance(shaped.type, ShapedType)
    return shaped.type.shape


def row_major(extents: Sequence[Number], innermost: Number = 1) -> list[Number]:
    """The strides of a dense array."""
    reversed_strides = [innermost]
    for extent in reversed(extents[1:]):
        reversed_strides.append(multiply(reversed_strides[-1], extent))
    return reversed_strides[::-1] if extents else []


def filled_in(static: Iterable[int], dynamic: Iterable[N]) -> list[int | N]:
    """`static`, with the next of `dynamic` for each dynamic entry."""
    rest = iter(dynamic)
    return [next(rest) if entry == DYNAMIC else entry for entry in static]


_AFFINE_OPERATORS: Final = {
    affine_expr.ADD: add,
    affine_expr.MUL: multiply,
    affine_expr.MOD: modulo,
    affine_expr.FLOOR_DIV: floor_divide,
    affine_expr.CEIL_DIV: ceil_divide,
}


def of_expression(expression: AffineExpr, inputs: Sequence[Number], dim_count: int) -> Number:
    if expression.kind == affine_expr.CONSTANT:
        return expression.value
    if not expression.operands:
        return inputs[expression.value + (dim_count if expression.kind == affine_expr.SYMBOL else 0)]
    lhs, rhs = expression.operands
    operator = _AFFINE_OPERATORS[expression.kind]
    return operator(of_expression(lhs, inputs, dim_count), of_expression(rhs, inputs, dim_count))


def of_map(map: AffineMap, inputs: Sequence[Number]) -> list[Number]:
    return [of_expression(result, inputs, map.dim_count) for result in map.results]
