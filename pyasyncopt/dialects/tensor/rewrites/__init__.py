"""The folds and canonicalization patterns of `tensor`."""

from pyasyncopt.dialects.arith.constants import materialize
from pyasyncopt.dialects.tensor.dialect import DIALECT
from pyasyncopt.dialects.tensor.rewrites import casts, elements, padding, reshapes, sizes, slices  # noqa: F401

DIALECT.materialize_constant = materialize
