"""What bytecode stores in a form of its own."""

from pyasyncopt.bytecode.fields import BOOLEAN, NativeProperties
from pyasyncopt.dialects.affine.arithmetic import LINEARIZE_INDEX
from pyasyncopt.ir.attributes import FALSE, UNIT

LINEARIZE_INDEX.implements(
    NativeProperties(disjoint=BOOLEAN.mapped(lambda is_set: UNIT if is_set else FALSE, lambda flag: flag is not FALSE))
)
