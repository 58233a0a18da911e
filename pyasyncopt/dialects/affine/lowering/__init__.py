"""How `affine` ops become ops of `arith`, `memref`, `scf` and `vector`."""

from typing import Final

from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects.affine.lowering.accesses import ACCESSES
from pyasyncopt.dialects.affine.lowering.control import CONTROL
from pyasyncopt.dialects.affine.lowering.expressions import EXPRESSIONS
from pyasyncopt.dialects.affine.lowering.linearization import LINEARIZATION

TO_STANDARD: Final = Patterns(ACCESSES, CONTROL, EXPRESSIONS, LINEARIZATION)
