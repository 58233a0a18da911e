"""Affine expressions and maps: simplifying never changes a value."""

import operator

from hypothesis import given, settings
from hypothesis import strategies as st

from pyasyncopt.ir.affine import AffineMap, IntegerSet
from pyasyncopt.ir.affine_expr import CEIL_DIV, AffineExpr

D0, D1, S0 = AffineExpr.dim(0), AffineExpr.dim(1), AffineExpr.symbol(0)
constant = AffineExpr.constant

BY_CONSTANT = [
    (operator.mul, operator.mul),
    (operator.mod, operator.mod),
    (operator.floordiv, operator.floordiv),
    (lambda lhs, rhs: AffineExpr.binary(CEIL_DIV, lhs, rhs), lambda lhs, rhs: -(-lhs // rhs)),
]


def evaluated_expression(draw, inputs, depth):
    """An expression, and its value worked out without simplifying."""
    choice = draw(st.integers(0, 4 if depth else 1))
    if choice == 0:
        return draw(st.sampled_from(list(zip([D0, D1, S0], inputs, strict=True))))
    if choice == 1:
        value = draw(st.integers(-8, 8))
        return constant(value), value
    lhs, left = evaluated_expression(draw, inputs, depth - 1)
    if choice == 2:
        rhs, right = evaluated_expression(draw, inputs, depth - 1)
        return (lhs + rhs, left + right) if draw(st.booleans()) else (lhs - rhs, left - right)
    build, compute = draw(st.sampled_from(BY_CONSTANT))
    right = draw(st.sampled_from([1, 2, 3, 4, 8]))
    return build(lhs, constant(right)), compute(left, right)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.data(), st.tuples(*[st.integers(-50, 50)] * 3))
def test_simplifying_keeps_the_value(data, inputs):
    expr, value = evaluated_expression(data.draw, inputs, 4)
    assert AffineMap.get(2, 1, (expr,)).evaluate(list(inputs)) == [value]


def test_equal_expressions_are_one_object():
    assert constant(1) + D0 + S0 is S0 + D0 + constant(1)
    assert D0 - D0 // constant(4) * constant(4) is D0 % constant(4)


def test_overflowing_constants_stay_unfolded():
    assert str(constant(2**63 - 1) + constant(1)) == "9223372036854775807 + 1"


def test_printing_with_names():
    assert (D0 - S0.scaled(2)).text(["%i"], ["symbol(%n)"]) == "%i - symbol(%n) * 2"


def test_composing_appends_the_inner_symbols():
    outer, inner = AffineMap.get(1, 1, (D0 + S0,)), AffineMap.get(2, 1, (D1 * S0,))
    assert str(outer.compose(inner)) == "(d0, d1)[s0, s1] -> (d1 * s1 + s0)"


def test_set_membership():
    even_below = IntegerSet.get(1, 1, (D0 % constant(2), S0 - D0), (True, False))
    assert [value for value in range(8) if even_below.contains([value, 5])] == [0, 2, 4]
