"""The folds and canonicalization patterns of `affine`."""

from pyasyncopt.dialects.affine.dialect import DIALECT
from pyasyncopt.dialects.arith.constants import materialize

DIALECT.materialize_constant = materialize
