"""What the static analyses know of the `index` ops."""

from pyasyncopt.dialects import index
from pyasyncopt.dialects.common import formulas
from pyasyncopt.dialects.index.semantics import scalar_function
from pyasyncopt.interfaces import terms
from pyasyncopt.interfaces.integers import Compares

formulas.state_arithmetic(
    index.DIALECT.ops.values(),
    scalar_function,
    signed={
        index.ADD: terms.add,
        index.SUB: terms.subtract,
        index.MUL: terms.multiply,
        index.FLOORDIVS: terms.floor_divide,
        index.CEILDIVS: terms.ceil_divide,
        index.MINS: formulas.least,
        index.MAXS: formulas.greatest,
        index.AND: formulas.low_bits,
        index.SHL: formulas.shifted_left,
        index.SHRS: formulas.shifted_right,
        index.CASTS: formulas.same,
    },
    natural={index.DIVS: terms.floor_divide, index.REMS: terms.modulo},
    unsigned={
        index.DIVU: terms.floor_divide,
        index.REMU: terms.modulo,
        index.CEILDIVU: terms.ceil_divide,
        index.MINU: formulas.least,
        index.MAXU: formulas.greatest,
        index.SHRU: formulas.shifted_right,
        index.CASTU: formulas.same,
    },
)
index.CMP.implements(Compares())
