"""Where branches go, and what an assertion asks."""

from __future__ import annotations

from pyasyncopt.dialects.cf.ops import ASSERT, BR, COND_BR, DIALECT, SWITCH
from pyasyncopt.dialects.common.branching import CHOOSES, JUMPS, SWITCHES
from pyasyncopt.interfaces.control import Asserts
from pyasyncopt.interfaces.inlining import Movable

DIALECT.implements(Movable())
ASSERT.implements(Asserts("arg"))
BR.implements(JUMPS)
COND_BR.implements(CHOOSES)
SWITCH.implements(SWITCHES)
