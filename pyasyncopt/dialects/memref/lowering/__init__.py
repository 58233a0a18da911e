"""`memref` ops as ops of `llvm`, on the descriptors that stand for memrefs."""

from typing import Final

from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects.llvm.lowering import TO_LLVM
from pyasyncopt.dialects.memref.lowering.accesses import ACCESSES
from pyasyncopt.dialects.memref.lowering.allocation import ALLOCATIONS, STRIDED_ALLOCATIONS
from pyasyncopt.dialects.memref.lowering.queries import QUERIES
from pyasyncopt.dialects.memref.lowering.views import VIEWS

PATTERNS: Final = Patterns(ACCESSES, ALLOCATIONS, QUERIES, VIEWS)
TO_LLVM.include(PATTERNS)
TO_LLVM.include(STRIDED_ALLOCATIONS)
