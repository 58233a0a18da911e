"""The `affine` dialect: loops, conditionals and memory accesses whose indices are affine functions."""

from pyasyncopt.dialects.affine.accesses import LOAD, PREFETCH, STORE, VECTOR_LOAD, VECTOR_STORE
from pyasyncopt.dialects.affine.arithmetic import APPLY, DELINEARIZE_INDEX, LINEARIZE_INDEX, MAX, MIN
from pyasyncopt.dialects.affine.control import FOR, IF, YIELD
from pyasyncopt.dialects.affine.dma import DMA_START, DMA_WAIT
from pyasyncopt.dialects.affine.parallel import PARALLEL

__all__ = [
    "APPLY",
    "DELINEARIZE_INDEX",
    "DMA_START",
    "DMA_WAIT",
    "FOR",
    "IF",
    "LINEARIZE_INDEX",
    "LOAD",
    "MAX",
    "MIN",
    "PARALLEL",
    "PREFETCH",
    "STORE",
    "VECTOR_LOAD",
    "VECTOR_STORE",
    "YIELD",
]
