"""`vector` ops as ops of `llvm`."""

from typing import Final

from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects.llvm.lowering import TO_LLVM
from pyasyncopt.dialects.vector.lowering.printing import PRINTING

PATTERNS: Final = Patterns(PRINTING)
TO_LLVM.include(PATTERNS)
