"""`vector` ops as ops of `llvm`, in three steps.

1. `loops` prints vectors and makes strided transfers one element at a time.
2. `rows`, `products` and `masks` leave only ops that LLVM has, mostly on one-dimensional vectors.
3. `PATTERNS` turns those into ops of `llvm`, where a vector of more dimensions is an array of rows.
"""

from typing import Final

from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects import vector
from pyasyncopt.dialects.llvm.lowering import TO_LLVM
from pyasyncopt.dialects.vector.lowering.accesses import ACCESSES
from pyasyncopt.dialects.vector.lowering.masks import transfer_row_in_bounds
from pyasyncopt.dialects.vector.lowering.printing import PRINTING
from pyasyncopt.dialects.vector.lowering.reductions import REDUCTIONS
from pyasyncopt.dialects.vector.lowering.rows import join_element_rows
from pyasyncopt.dialects.vector.lowering.values import VALUES
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.rewrite.greedy import Pattern

PATTERNS: Final = Patterns(PRINTING, VALUES, REDUCTIONS, ACCESSES)
TO_LLVM.include(PATTERNS)

# As much of step 2 as `-gpu-to-llvm` takes.
AROUND_KERNELS: Final[dict[OpDef, list[Pattern]]] = {
    vector.FROM_ELEMENTS: [join_element_rows],
    vector.TRANSFER_READ: [transfer_row_in_bounds],
    vector.TRANSFER_WRITE: [transfer_row_in_bounds],
}
