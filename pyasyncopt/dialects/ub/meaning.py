"""No run gets past `ub.unreachable`."""

from pyasyncopt.dialects.ub import UNREACHABLE
from pyasyncopt.interfaces.control import Asserts
from pyasyncopt.interfaces.memory import TOUCHES_NOTHING

UNREACHABLE.implements(Asserts(), TOUCHES_NOTHING)
