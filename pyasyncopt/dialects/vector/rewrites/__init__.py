"""The folds and canonicalization patterns of `vector`."""

from pyasyncopt.dialects.arith.constants import materialize
from pyasyncopt.dialects.vector.dialect import DIALECT
from pyasyncopt.dialects.vector.rewrites import (
    accesses,
    arithmetic,
    extraction,
    insertion,
    masks,
    shapes,
    slices,
    transfers,
)

__all__ = ["accesses", "arithmetic", "extraction", "insertion", "masks", "shapes", "slices", "transfers"]

DIALECT.materialize_constant = materialize
