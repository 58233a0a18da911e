"""The `affine` dialect: loops, conditionals and memory accesses whose indices are affine functions."""

from pyasyncopt.dialects.affine.accesses import LOAD, PREFETCH, STORE, VECTOR_LOAD, VECTOR_STORE
from pyasyncopt.dialects.affine.arithmetic import APPLY, DELINEARIZE_INDEX, LINEARIZE_INDEX, MAX, MIN
from pyasyncopt.dialects.affine.control import FOR, IF, YIELD
from pyasyncopt.dialects.affine.dma import DMA_START, DMA_WAIT
from pyasyncopt.dialects.affine.parallel import PARALLEL
from pyasyncopt.dialects.affine.scopes import pins_origins

for _kind in (LOAD, VECTOR_LOAD, PREFETCH, DMA_START, DMA_WAIT, IF, PARALLEL):
    _kind.implements(pins_origins(lambda op: op.operands))
for _kind in (STORE, VECTOR_STORE):
    _kind.implements(pins_origins(lambda op: op.group("indices")))
FOR.implements(pins_origins(lambda op: op.group("lowerBoundOperands") + op.group("upperBoundOperands")))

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
