"""What the `nvvm` ops that `gpu` also has mean. The others may touch and order anything."""

from __future__ import annotations

from pyasyncopt.dialects import nvvm
from pyasyncopt.interfaces.inlining import Movable
from pyasyncopt.interfaces.kernels import Collective, Coordinate, Locates, MemorySpace, Position
from pyasyncopt.interfaces.memory import TOUCHES_NOTHING

_SPACES = nvvm.ENUMS["memory_space"]

nvvm.DIALECT.implements(Movable())
nvvm.BARRIER0.implements(Collective(is_barrier=True), TOUCHES_NOTHING)
_SPACES.family.implements(MemorySpace(lambda space: space is _SPACES.get("shared")))


def _reads(register: str, position: Position) -> None:
    nvvm.DIALECT.ops[f"nvvm.read.ptx.sreg.{register}"].implements(Locates(lambda op: position))


for _axis, _name in enumerate("xyz"):
    _reads(f"tid.{_name}", Position(Coordinate.THREAD_ID, _axis))
    _reads(f"ntid.{_name}", Position(Coordinate.BLOCK_SIZE, _axis))
    _reads(f"ctaid.{_name}", Position(Coordinate.BLOCK_ID, _axis))
    _reads(f"nctaid.{_name}", Position(Coordinate.GRID_SIZE, _axis))
_reads("laneid", Position(Coordinate.LANE_ID))
