"""The `memref` dialect: buffers, views of them, and access to their elements."""

from pyasyncopt.dialects.memref.accesses import COPY, LOAD, PREFETCH, STORE
from pyasyncopt.dialects.memref.allocation import ALLOC, ALLOCA, ALLOCA_SCOPE, ALLOCA_SCOPE_RETURN, DEALLOC, REALLOC
from pyasyncopt.dialects.memref.atomics import ATOMIC_RMW, ATOMIC_RMW_KIND, ATOMIC_YIELD, GENERIC_ATOMIC_RMW
from pyasyncopt.dialects.memref.casts import ASSUME_ALIGNMENT, CAST, DISTINCT_OBJECTS, MEMORY_SPACE_CAST
from pyasyncopt.dialects.memref.dma import DMA_START, DMA_WAIT
from pyasyncopt.dialects.memref.globals_ import GET_GLOBAL, GLOBAL
from pyasyncopt.dialects.memref.queries import DIM, EXTRACT_ALIGNED_POINTER_AS_INDEX, EXTRACT_STRIDED_METADATA, RANK
from pyasyncopt.dialects.memref.reshapes import COLLAPSE_SHAPE, EXPAND_SHAPE, RESHAPE
from pyasyncopt.dialects.memref.views import REINTERPRET_CAST, SUBVIEW, TRANSPOSE, VIEW

__all__ = [
    "ALLOC",
    "ALLOCA",
    "ALLOCA_SCOPE",
    "ALLOCA_SCOPE_RETURN",
    "ASSUME_ALIGNMENT",
    "ATOMIC_RMW",
    "ATOMIC_RMW_KIND",
    "ATOMIC_YIELD",
    "CAST",
    "COLLAPSE_SHAPE",
    "COPY",
    "DEALLOC",
    "DIM",
    "DISTINCT_OBJECTS",
    "DMA_START",
    "DMA_WAIT",
    "EXPAND_SHAPE",
    "EXTRACT_ALIGNED_POINTER_AS_INDEX",
    "EXTRACT_STRIDED_METADATA",
    "GENERIC_ATOMIC_RMW",
    "GET_GLOBAL",
    "GLOBAL",
    "LOAD",
    "MEMORY_SPACE_CAST",
    "PREFETCH",
    "RANK",
    "REALLOC",
    "REINTERPRET_CAST",
    "RESHAPE",
    "STORE",
    "SUBVIEW",
    "TRANSPOSE",
    "VIEW",
]
