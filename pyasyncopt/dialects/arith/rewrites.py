"""Loads the dialect's folds and patterns."""

from pyasyncopt.dialects.arith import (  # noqa: F401 - importing them attaches them to their ops
    cast_rewrites,
    comparison_rewrites,
    float_rewrites,
    integer_folds,
    integer_patterns,
    select_rewrites,
)
