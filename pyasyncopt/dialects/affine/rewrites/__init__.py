"""The folds and canonicalization patterns of `affine`."""

from pyasyncopt.dialects.affine.dialect import DIALECT
from pyasyncopt.dialects.affine.rewrites import control, linearization, map_ops
from pyasyncopt.dialects.arith.constants import materialize

__all__ = ["control", "linearization", "map_ops"]

DIALECT.materialize_constant = materialize
