"""Branches and assertions may be inlined."""

from pyasyncopt.dialects.cf.ops import DIALECT
from pyasyncopt.interfaces.inlining import Movable

DIALECT.implements(Movable())
