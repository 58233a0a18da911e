"""The `linalg` dialect: loops over whole tensors or memrefs, as single ops."""

from pyasyncopt.dialects.linalg.aggregates import SOFTMAX
from pyasyncopt.dialects.linalg.generic import GENERIC
from pyasyncopt.dialects.linalg.mapped import BATCH_MATMUL, BATCH_REDUCE_MATMUL, CONTRACT, ELEMENTWISE, MATMUL
from pyasyncopt.dialects.linalg.named import COPY, FILL
from pyasyncopt.dialects.linalg.packing import PACK, UNPACK
from pyasyncopt.dialects.linalg.primitives import BROADCAST, MAP, REDUCE, TRANSPOSE
from pyasyncopt.dialects.linalg.structured import INDEX, YIELD

__all__ = [
    "BATCH_MATMUL",
    "BATCH_REDUCE_MATMUL",
    "BROADCAST",
    "CONTRACT",
    "COPY",
    "ELEMENTWISE",
    "FILL",
    "GENERIC",
    "INDEX",
    "MAP",
    "MATMUL",
    "PACK",
    "REDUCE",
    "SOFTMAX",
    "TRANSPOSE",
    "UNPACK",
    "YIELD",
]
