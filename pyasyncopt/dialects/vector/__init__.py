"""The `vector` dialect: values of several elements, and their ways to and from memory."""

from pyasyncopt.dialects.vector.accesses import (
    COMPRESSSTORE,
    EXPANDLOAD,
    GATHER,
    LOAD,
    MASKEDLOAD,
    MASKEDSTORE,
    SCATTER,
    STORE,
    TYPE_CAST,
)
from pyasyncopt.dialects.vector.arithmetic import FMA, MULTI_REDUCTION, OUTERPRODUCT, REDUCTION, SCAN
from pyasyncopt.dialects.vector.contraction import CONTRACT, ITERATOR_TYPE
from pyasyncopt.dialects.vector.dialect import DIALECT, KIND
from pyasyncopt.dialects.vector.elements import (
    EXTRACT,
    FROM_ELEMENTS,
    INSERT,
    SCALABLE_EXTRACT,
    SCALABLE_INSERT,
    STEP,
    TO_ELEMENTS,
    VSCALE,
)
from pyasyncopt.dialects.vector.masks import CONSTANT_MASK, CREATE_MASK, MASK, YIELD
from pyasyncopt.dialects.vector.output import PRINT, PUNCTUATION
from pyasyncopt.dialects.vector.shapes import (
    BITCAST,
    BROADCAST,
    DEINTERLEAVE,
    INTERLEAVE,
    SHAPE_CAST,
    SHUFFLE,
    TRANSPOSE,
)
from pyasyncopt.dialects.vector.slices import EXTRACT_STRIDED_SLICE, INSERT_STRIDED_SLICE
from pyasyncopt.dialects.vector.transfers import TRANSFER_READ, TRANSFER_WRITE

__all__ = [
    "BITCAST",
    "BROADCAST",
    "COMPRESSSTORE",
    "CONSTANT_MASK",
    "CONTRACT",
    "CREATE_MASK",
    "DEINTERLEAVE",
    "DIALECT",
    "EXPANDLOAD",
    "EXTRACT",
    "EXTRACT_STRIDED_SLICE",
    "FMA",
    "FROM_ELEMENTS",
    "GATHER",
    "INSERT",
    "INSERT_STRIDED_SLICE",
    "INTERLEAVE",
    "ITERATOR_TYPE",
    "KIND",
    "LOAD",
    "MASK",
    "MASKEDLOAD",
    "MASKEDSTORE",
    "MULTI_REDUCTION",
    "OUTERPRODUCT",
    "PRINT",
    "PUNCTUATION",
    "REDUCTION",
    "SCALABLE_EXTRACT",
    "SCALABLE_INSERT",
    "SCAN",
    "SCATTER",
    "SHAPE_CAST",
    "SHUFFLE",
    "STEP",
    "STORE",
    "TO_ELEMENTS",
    "TRANSFER_READ",
    "TRANSFER_WRITE",
    "TRANSPOSE",
    "TYPE_CAST",
    "VSCALE",
    "YIELD",
]
