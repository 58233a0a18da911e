"""The folds and canonicalization patterns of `linalg`."""

from pyasyncopt.dialects.arith.constants import materialize
from pyasyncopt.dialects.linalg.dialect import DIALECT
from pyasyncopt.dialects.linalg.rewrites import fills, packing, structured  # noqa: F401

DIALECT.materialize_constant = materialize
