"""`vector` ops as ops of `llvm`, in three steps.

1. `loops` prints vectors and makes strided transfers one element at a time.
2. `rows`, `products` and `masks` leave only ops that LLVM has, mostly on one-dimensional vectors.
3. `PATTERNS` turns those into ops of `llvm`, where a vector of more dimensions is an array of rows.
"""

from typing import Final

from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects.llvm.lowering import TO_LLVM
from pyasyncopt.dialects.vector.lowering.accesses import ACCESSES
from pyasyncopt.dialects.vector.lowering.printing import PRINTING
from pyasyncopt.dialects.vector.lowering.reductions import REDUCTIONS
from pyasyncopt.dialects.vector.lowering.values import VALUES

PATTERNS: Final = Patterns(PRINTING, VALUES, REDUCTIONS, ACCESSES)
TO_LLVM.include(PATTERNS)
