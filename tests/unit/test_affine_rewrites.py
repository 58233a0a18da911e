"""Simplifying an affine expression keeps its value."""

from hypothesis import given, settings
from hypothesis import strategies as st

from pyasyncopt.dialects.affine.rewrites.flattening import simplified
from pyasyncopt.ir.affine_expr import ADD, CEIL_DIV, FLOOR_DIV, MOD, MUL, AffineExpr

factors = st.integers(1, 8).map(AffineExpr.constant) | st.integers(0, 1).map(AffineExpr.symbol)
leaves = factors | st.integers(0, 1).map(AffineExpr.dim) | st.integers(-8, 0).map(AffineExpr.constant)
expressions = st.recursive(
    leaves,
    lambda inner: (
        st.builds(AffineExpr.binary, st.just(ADD), inner, inner)
        | st.builds(AffineExpr.binary, st.sampled_from([MUL, MOD, FLOOR_DIV, CEIL_DIV]), inner, factors)
        | inner.map(lambda expr: -expr)
    ),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    expressions,
    st.lists(st.integers(-50, 50), min_size=2, max_size=2),
    st.lists(st.integers(1, 9), min_size=2, max_size=2),
)
def test_simplifying_keeps_the_value(expr, dims, symbols):
    assert simplified(expr).evaluate(dims, symbols) == expr.evaluate(dims, symbols)
