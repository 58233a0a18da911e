"""Simplifies maps with what the bounds and steps of `affine.for` tell about their operands."""

from __future__ import annotations

import math
from typing import Final

from pyasyncopt.dialects.affine.control import FOR
from pyasyncopt.dialects.affine.dialect import map_of
from pyasyncopt.dialects.affine.rewrites.bound_maps import BoundMap
from pyasyncopt.dialects.affine.rewrites.flattening import ONE, ZERO, linear_terms
from pyasyncopt.dialects.affine.scopes import loop_of
from pyasyncopt.ir.affine_expr import ADD, CEIL_DIV, CONSTANT, DIM, FLOOR_DIV, MOD, AffineExpr
from pyasyncopt.ir.operation import Operation

_SMALL: Final = 16

# The least and the greatest value, where they are known.
Range = tuple[int | None, int | None]


def constant_bounds(loop: Operation) -> tuple[int | None, int | None]:
    return map_of(loop, "lowerBoundMap").single_constant, map_of(loop, "upperBoundMap").single_constant


def _loop(bound: BoundMap, expr: AffineExpr) -> Operation | None:
    """The loop whose induction variable `expr` is."""
    loop = loop_of(bound.value_of(expr)) if expr.kind >= DIM else None
    return loop if loop is not None and loop.definition is FOR and loop.integer("step") > 0 else None


def _variable_range(bound: BoundMap, variable: AffineExpr) -> Range:
    loop = _loop(bound, variable)
    if loop is None:
        return None, None
    lower, upper = constant_bounds(loop)
    if upper is None:
        return lower, None
    return lower, upper - 1 - (0 if lower is None or upper <= lower else (upper - lower - 1) % loop.integer("step"))


def _range(bound: BoundMap, expr: AffineExpr) -> Range:
    if expr.kind not in (MOD, FLOOR_DIV, CEIL_DIV):
        return _linear_range(bound, expr)
    divisor = expr.rhs.value
    if expr.rhs.kind != CONSTANT or divisor < 1:
        return None, None
    least, most = _range(bound, expr.lhs)
    if expr.kind != MOD:
        bias = divisor - 1 if expr.kind == CEIL_DIV else 0
        return None if least is None else (least + bias) // divisor, None if most is None else (most + bias) // divisor
    if least is not None and most is not None and least // divisor == most // divisor:
        return least % divisor, most % divisor
    return 0, divisor - 1


def _linear_range(bound: BoundMap, expr: AffineExpr) -> Range:
    # Flattening at each of many nested divisions would take quadratic time, and seldom cancels them.
    terms = None if expr.has_division and expr.size > _SMALL else linear_terms(expr)
    if terms is None:
        return None, None
    least: int | None = 0
    most: int | None = 0
    for term, coefficient in terms.items():
        if coefficient:
            ends = (1, 1) if term is ONE else _variable_range(bound, term)
            low, high = ends if coefficient > 0 else ends[::-1]
            least = None if least is None or low is None else least + coefficient * low
            most = None if most is None or high is None else most + coefficient * high
    return least, most


def _known_divisor(bound: BoundMap, expr: AffineExpr) -> int:
    loop = _loop(bound, expr) if expr.kind == DIM else None
    if loop is None:
        return expr.known_divisor
    return math.gcd(loop.integer("step"), *[start.known_divisor for start in map_of(loop, "lowerBoundMap").results])


def _is_below(bound: BoundMap, expr: AffineExpr, limit: int) -> bool:
    """Whether `expr` is a constant or an induction variable in `range(limit)`."""
    loop = _loop(bound, expr) if expr.kind == DIM else None
    if loop is None:
        return expr.kind == CONSTANT and 0 <= expr.value < limit
    lower, upper = constant_bounds(loop)
    return lower is not None and upper is not None and lower >= 0 and upper <= limit


def simplify_divisions(bound: BoundMap, expr: AffineExpr) -> AffineExpr:
    if not expr.has_division:
        return expr
    expr = AffineExpr.binary(expr.kind, simplify_divisions(bound, expr.lhs), simplify_divisions(bound, expr.rhs))
    if expr.kind not in (MOD, FLOOR_DIV, CEIL_DIV) or expr.rhs.kind != CONSTANT or expr.rhs.value < 1:
        return expr
    return _by_range(bound, expr) or _by_divisibility(bound, expr)


def _by_range(bound: BoundMap, division: AffineExpr) -> AffineExpr | None:
    least, most = _range(bound, division.lhs if division.kind == MOD else division)
    if least is None or most is None:
        return None
    if division.kind == MOD:
        return division.lhs if 0 <= least < division.rhs.value and most < division.rhs.value else None
    return AffineExpr.constant(least) if least == most else None


def _by_divisibility(bound: BoundMap, division: AffineExpr) -> AffineExpr:
    kind, dividend, divisor = division.kind, division.lhs, division.rhs.value
    if dividend.kind == ADD:
        for multiple, rest in (dividend.operands, dividend.operands[::-1]):
            stride = _known_divisor(bound, multiple)
            if stride > 0 and _is_below(bound, rest, stride):
                if kind == FLOOR_DIV and divisor % stride == 0:
                    return multiple // division.rhs
                return rest % division.rhs if kind == MOD and stride % divisor == 0 else division
    if kind == MOD:
        return ZERO if _known_divisor(bound, dividend) % divisor == 0 else division
    return ZERO if kind == FLOOR_DIV and _is_below(bound, dividend, divisor) else division


def drop_losing_results(bound: BoundMap, wants_greatest: bool) -> None:
    """For a map that stands for its greatest or its least result. Of equal constants the first stays."""
    if not bound.operands:
        return
    ranges = [_range(bound, result) for result in bound.results]
    results = [
        result if least is None or least != most else AffineExpr.constant(least)
        for result, (least, most) in zip(bound.results, ranges, strict=True)
    ]
    if not wants_greatest:
        ranges = [(None if most is None else -most, None if least is None else -least) for least, most in ranges]
    floors = [(least, least != most, -at) for at, (least, most) in enumerate(ranges) if least is not None]
    if floors:
        floor, _, winner = max(floors)
        results = [results[at] for at, (_, most) in enumerate(ranges) if at == -winner or most is None or most > floor]
    bound.results = results
