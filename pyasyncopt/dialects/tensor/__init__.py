"""The `tensor` dialect: arrays that are values, so that an op that changes one gives a new one."""

from pyasyncopt.dialects.tensor.assembly import CONCAT, GATHER, PAD, SCATTER
from pyasyncopt.dialects.tensor.elements import DIM, EMPTY, EXTRACT, FROM_ELEMENTS, GENERATE, INSERT, RANK, SPLAT, YIELD
from pyasyncopt.dialects.tensor.reshapes import BITCAST, CAST, COLLAPSE_SHAPE, EXPAND_SHAPE, RESHAPE
from pyasyncopt.dialects.tensor.slices import EXTRACT_SLICE, INSERT_SLICE, PARALLEL_INSERT_SLICE

__all__ = [
    "BITCAST",
    "CAST",
    "COLLAPSE_SHAPE",
    "CONCAT",
    "DIM",
    "EMPTY",
    "EXPAND_SHAPE",
    "EXTRACT",
    "EXTRACT_SLICE",
    "FROM_ELEMENTS",
    "GATHER",
    "GENERATE",
    "INSERT",
    "INSERT_SLICE",
    "PAD",
    "PARALLEL_INSERT_SLICE",
    "RANK",
    "RESHAPE",
    "SCATTER",
    "SPLAT",
    "YIELD",
]
