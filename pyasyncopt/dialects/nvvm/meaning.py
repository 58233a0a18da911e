"""What the `nvvm` ops that `gpu` also has mean. The others may touch and order anything."""

from __future__ import annotations

from pyasyncopt.dialects import nvvm
from pyasyncopt.interfaces.inlining import Movable
from pyasyncopt.interfaces.kernels import Collective, MemorySpace
from pyasyncopt.interfaces.memory import TOUCHES_NOTHING

_SPACES = nvvm.ENUMS["memory_space"]

nvvm.DIALECT.implements(Movable())
nvvm.BARRIER0.implements(Collective(is_barrier=True), TOUCHES_NOTHING)
_SPACES.family.implements(MemorySpace(lambda space: space is _SPACES.get("shared")))
