"""What the static analyses know of `arith`'s integers."""

from pyasyncopt.dialects import arith
from pyasyncopt.dialects.arith.attributes import DIALECT
from pyasyncopt.dialects.arith.semantics import scalar_function
from pyasyncopt.dialects.common import formulas
from pyasyncopt.interfaces import terms
from pyasyncopt.interfaces.integers import Compares

formulas.state_arithmetic(
    DIALECT.ops.values(),
    scalar_function,
    signed={
        arith.ADDI: terms.add,
        arith.SUBI: terms.subtract,
        arith.MULI: terms.multiply,
        arith.FLOORDIVSI: terms.floor_divide,
        arith.CEILDIVSI: terms.ceil_divide,
        arith.MINSI: formulas.least,
        arith.MAXSI: formulas.greatest,
        arith.ANDI: formulas.low_bits,
        arith.SHLI: formulas.shifted_left,
        arith.SHRSI: formulas.shifted_right,
        arith.INDEX_CAST: formulas.same,
        arith.EXTSI: formulas.same,
        arith.TRUNCI: formulas.same,
    },
    natural={arith.DIVSI: terms.floor_divide, arith.REMSI: terms.modulo},
    unsigned={
        arith.DIVUI: terms.floor_divide,
        arith.REMUI: terms.modulo,
        arith.CEILDIVUI: terms.ceil_divide,
        arith.MINUI: formulas.least,
        arith.MAXUI: formulas.greatest,
        arith.SHRUI: formulas.shifted_right,
        arith.INDEX_CASTUI: formulas.same,
        arith.EXTUI: formulas.same,
    },
)
arith.CMPI.implements(Compares())
