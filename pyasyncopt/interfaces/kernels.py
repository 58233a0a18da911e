"""Kernels: how they are launched, where a thread is, and what orders threads."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import ClassVar, Final, NamedTuple, final

from pyasyncopt.interfaces.terms import Number
from pyasyncopt.ir.attributes import ArrayAttr, IntegerAttr
from pyasyncopt.ir.families import DialectAttr
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType

SUBGROUP_SIZE: Final = 32
_WORKGROUP_SPACE: Final = 3  # as NVVM and ROCDL number it


class Coordinate(Enum):
    """The first four, for x, y and z each, are the first arguments of a launch's own body."""

    BLOCK_ID = "block id"
    THREAD_ID = "thread id"
    GRID_SIZE = "grid size"
    BLOCK_SIZE = "block size"
    GLOBAL_ID = "global id"
    LANE_ID = "lane id"
    SUBGROUP_ID = "subgroup id"


@final
@dataclass(frozen=True)
class Launch:
    """Runs a kernel in each thread of a grid of blocks, whose `sizes` are x, y and z of the one and then the other.

    The kernel is the symbol in the property `kernel`, which is given the operand group `arguments`, or else the op's
    own region. The operand group `stream`, if it is not empty, orders the launch in ways that the IR does not show.
    """

    sizes: Callable[[Operation], Sequence[Value]]
    kernel: str = ""
    arguments: str = ""
    stream: str = ""
    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class Kernel:
    """Its region runs in a thread. Of its arguments, those that are `shared` are one buffer for each block.

    A function that `is_entry` can be launched. `promised` gives the size that it says a launch has, if it does.
    """

    shared: Callable[[Operation], Sequence[Value]]
    private: Callable[[Operation], Sequence[Value]]
    is_entry: Callable[[Operation], bool] = lambda op: False
    promised: Callable[[Operation, Coordinate], Sequence[int] | None] = lambda op, size: None
    aspect: ClassVar[str] = "meaning"


class Position(NamedTuple):
    """An id is less than its `bound`, and a size no greater."""

    coordinate: Coordinate
    axis: int = 0
    bound: int | None = None


@final
@dataclass(frozen=True)
class Locates:
    """The op's result tells a thread where it is."""

    of: Callable[[Operation], Position]
    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class Collective:
    """Threads run the op together: all of a block, or the first `lanes` of a subgroup.

    It is a fault for only some to reach one that `is_uniform`. One that `is_barrier` orders their accesses. What the
    op itself touches, it touches once for all of them, and one that `is_reduction` gives them all the same.

    One that `broadcasts` gives them the first operand of the lane that its other operands name. One that `swaps` gives
    each that of the lane whose id differs from its own in those bits.
    """

    lanes: Callable[[Operation], Number] | None = None
    is_uniform: Callable[[Operation], bool] = lambda op: True
    is_barrier: bool = False
    is_reduction: bool = False
    broadcasts: Callable[[Operation], bool] = lambda op: False
    swaps: Callable[[Operation], Number | None] = lambda op: None
    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class StartsCopy:
    """The op's accesses go on until the thread has put it in a group and waited for that."""

    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class CommitsCopies:
    """Makes a group of all the copies that the thread has started since its last one."""

    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class AwaitsCopies:
    """Waits for all of the thread's groups but for the latest `pending`."""

    pending: Callable[[Operation], int]
    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class MemorySpace:
    """An attribute that says where a memref is."""

    is_workgroup: Callable[[DialectAttr], bool]
    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class MapsToBlocks:
    """An attribute that makes each iteration of a parallel loop a block of threads."""

    aspect: ClassVar[str] = "meaning"


def is_mapped_to_blocks(loop: Operation) -> bool:
    arrays = [array for array in loop.attribute_view.values() if isinstance(array, ArrayAttr)]
    mappings = [each for array in arrays for each in array.values]
    return any(isinstance(each, DialectAttr) and each.definition.interface(MapsToBlocks) for each in mappings)


def is_workgroup_memory(type: Type) -> bool:
    space = type.memory_space if isinstance(type, MemRefType) else None
    if isinstance(space, DialectAttr):
        stated = space.definition.interface(MemorySpace)
        return stated is not None and stated.is_workgroup(space)
    return isinstance(space, IntegerAttr) and space.value == _WORKGROUP_SPACE
