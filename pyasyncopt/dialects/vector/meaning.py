"""The `vector` ops may be inlined."""

from pyasyncopt.dialects.vector import DIALECT
from pyasyncopt.interfaces.inlining import Movable

DIALECT.implements(Movable())
