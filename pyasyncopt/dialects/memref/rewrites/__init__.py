"""The folds and canonicalization patterns of `memref`."""

from pyasyncopt.dialects.arith.constants import materialize
from pyasyncopt.dialects.memref.dialect import DIALECT
from pyasyncopt.dialects.memref.rewrites import accesses, allocation, metadata, reshapes, views

__all__ = ["accesses", "allocation", "metadata", "reshapes", "views"]

DIALECT.materialize_constant = materialize
