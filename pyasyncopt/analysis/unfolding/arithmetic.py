"""Follows integers through `arith`, `index` and `affine`, with the arithmetic that folding and running use."""

from __future__ import annotations

from importlib import import_module
from typing import Final

from pyasyncopt.analysis.unfolding.scalars import Scalar, add, bounds, unknown
from pyasyncopt.analysis.unfolding.walker import Walker, handles
from pyasyncopt.dialects.arith.semantics import ScalarFunction
from pyasyncopt.dialects.common.mixed_indices import mixed_values
from pyasyncopt.ir.affine_expr import ADD, CONSTANT, DIM, MUL, SYMBOL, AffineExpr
from pyasyncopt.ir.attributes import AffineMapAttr, IntegerAttr
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.types import INDEX, IntegerType
from pyasyncopt.numerics.integers import UndefinedResult

_SUMS: Final = {"arith.addi": 1, "index.add": 1, "arith.subi": -1, "index.sub": -1}
_PRODUCTS: Final = ("arith.muli", "index.mul")
_COMPARISONS: Final = ("arith.cmpi", "index.cmp")


@handles("arith.constant", "index.constant", "index.bool.constant")
def _constant(walker: Walker, op: Operation) -> None:
    value = op.attributes["value"]
    walker.bind(op.results, [value.value if isinstance(value, IntegerAttr) else None])


@handles("arith.select")
def _select(walker: Walker, op: Operation) -> None:
    condition, *choices = walker.get_all(op.operands)
    walker.bind(op.results, [choices[not condition] if isinstance(condition, int) else walker.trace.one_of(choices)])


@handles("arith", "index")
def _compute(walker: Walker, op: Operation) -> None:
    values = [*op.operands, *op.results]
    if len(op.results) == 1 and all(value.type is INDEX or isinstance(value.type, IntegerType) for value in values):
        walker.bind(op.results, [_result(walker, op, walker.scalars(op.operands))])
    else:
        walker.skip(op)


def _result(walker: Walker, op: Operation, operands: list[Scalar]) -> Scalar | None:
    name = op.name
    if all(isinstance(operand, int) for operand in operands):
        return _evaluate(op, operands)
    if op.result.type is INDEX and name in _SUMS:
        return add(operands[0], operands[1], _SUMS[name])
    if op.result.type is INDEX and name in _PRODUCTS:
        return walker.algebra.multiply(operands[0], operands[1])
    if name in _COMPARISONS:
        one, other = bounds(operands[0]), bounds(operands[1])
        if one and other and min(one[0], other[0]) >= 0 and (one[1] < other[0] or other[1] < one[0]):
            return _evaluate(op, [one[0], other[0]])  # Any two values of ranges that lie apart compare alike.
    return walker.algebra.apply((name, op.result.type, *op.attributes.values()), operands)


def _evaluate(op: Operation, operands: list[Scalar]) -> int | None:
    semantics = import_module(f"pyasyncopt.dialects.{op.name.partition('.')[0]}.semantics")
    function: ScalarFunction | None = semantics.scalar_function(op)
    try:
        result = None if function is None else function(*operands)
    except UndefinedResult:
        return None
    return int(result) if isinstance(result, int) else None


def apply_map(walker: Walker, op: Operation, name: str, operands: list[Value]) -> list[Scalar]:
    """The results of the affine map that is the attribute `name`."""
    map, inputs = op.attribute(name, AffineMapAttr).value, walker.scalars(operands)
    return [_apply(walker, result, inputs, map.dim_count) for result in map.results]


def _apply(walker: Walker, expression: AffineExpr, inputs: list[Scalar], dim_count: int) -> Scalar:
    numbers = [input for input in inputs if isinstance(input, int)]
    if len(numbers) == len(inputs):
        try:
            return expression.evaluate(numbers, numbers[dim_count:])
        except ZeroDivisionError:
            return unknown()
    total: Scalar = 0
    pending = [(expression, 1)]
    while pending:
        part, factor = pending.pop()
        if part.kind == ADD:
            pending += [(part.lhs, factor), (part.rhs, factor)]
        elif part.kind == MUL and part.rhs.kind == CONSTANT:
            pending.append((part.lhs, factor * part.rhs.value))
        elif part.kind in (DIM, SYMBOL):
            total = add(total, inputs[part.value + (dim_count if part.kind == SYMBOL else 0)], factor)
        else:
            term = part.value if part.kind == CONSTANT else walker.algebra.apply((part, dim_count), inputs)
            total = add(total, term, factor)
    return total


def extreme(walker: Walker, candidates: list[Scalar], is_greatest: bool) -> Scalar:
    numbers = [candidate for candidate in candidates if isinstance(candidate, int)]
    if numbers and len(numbers) == len(candidates):
        return max(numbers) if is_greatest else min(numbers)
    return candidates[0] if len(candidates) == 1 else walker.algebra.apply(("extreme", is_greatest), candidates)


@handles("affine.apply", "affine.min", "affine.max")
def _affine_apply(walker: Walker, op: Operation) -> None:
    walker.bind(op.results, [extreme(walker, apply_map(walker, op, "map", op.operands), op.name == "affine.max")])


def mixed(walker: Walker, op: Operation, group: str, static: str) -> list[Scalar]:
    """A list that is partly an attribute and partly operands."""
    return [entry if isinstance(entry, int) else walker.scalar(entry) for entry in mixed_values(op, group, static)]
