"""What the static analyses know of `arith`'s integers."""

from pyasyncopt.dialects import arith
from pyasyncopt.dialects.arith.semantics import scalar_function
from pyasyncopt.dialects.common import formulas
from pyasyncopt.interfaces import terms
from pyasyncopt.interfaces.integers import Compares

formulas.state_arithmetic(
    arith.DIALECT.ops.values(),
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
        **dict.fromkeys([arith.INDEX_CAST, arith.EXTSI, arith.TRUNCI], formulas.same),
    },
    natural={
        **dict.fromkeys([arith.DIVSI, arith.DIVUI], terms.floor_divide),
        **dict.fromkeys([arith.REMSI, arith.REMUI], terms.modulo),
        arith.CEILDIVUI: terms.ceil_divide,
        arith.MINUI: formulas.least,
        arith.MAXUI: formulas.greatest,
        arith.SHRUI: formulas.shifted_right,
        **dict.fromkeys([arith.INDEX_CASTUI, arith.EXTUI], formulas.same),
    },
)
arith.CMPI.implements(Compares())
