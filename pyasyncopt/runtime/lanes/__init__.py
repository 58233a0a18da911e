"""Runs the threads of a launch, or the iterations of a parallel loop, together: one array element for each lane.

It is speculation, and never reports anything. At a fault, a possible race or an op that has no form for lanes, all is
undone and the plain path takes over, so that what a user sees does not depend on the path.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from pyasyncopt.ir.interned import Type
from pyasyncopt.runtime.code import Code, Registers
from pyasyncopt.runtime.lanes.views import Unfit, spread_view
from pyasyncopt.runtime.values import Array

if TYPE_CHECKING:
    from pyasyncopt.runtime.device import Launch
    from pyasyncopt.runtime.machine import Machine

__all__ = ["FEWEST", "Unfit", "Work", "run_together", "spread_view"]

FEWEST = 32  # lanes that are worth it


class Work(NamedTuple):
    """`units`, each an iteration or else a block of the `launch`, that run from `entry` until they return.

    `start` puts the indices of the iterations with some numbers in the registers. `fold` gives the results so far
    combined with arrays of what lanes returned, which has the cost `fold_cost` for each.
    """

    entry: Code
    types: list[Type]
    registers: Registers
    units: int
    start: Callable[[Array, Registers], None] | None
    launch: Launch | None
    fold: Callable[[list[Any], list[Array]], list[Any]] | None = None
    fold_cost: int = 0


def run_together(machine: Machine, work: Work, results: list[Any]) -> tuple[int, list[Any], int]:
    """Gives how many of the first units it has done, the `results` after those, and the time that they took."""
    from pyasyncopt.runtime.lanes.attempts import speculate

    return speculate(machine, work, results)
