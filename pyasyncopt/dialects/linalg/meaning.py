"""The `linalg` ops may be inlined."""

from pyasyncopt.dialects.linalg import DIALECT
from pyasyncopt.interfaces.inlining import Movable

DIALECT.implements(Movable())
