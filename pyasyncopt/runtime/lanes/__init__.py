"""Runs the threads of a launch, or the iterations of a parallel loop, together: one array element for each lane.

It is speculation, and never reports anything. At a fault, a possible race or an op that has no form for lanes, it is
undone and the plain path takes over, so that what a user sees does not depend on the path.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pyasyncopt.ir.interned import Type
from pyasyncopt.runtime.code import Code, Registers
from pyasyncopt.runtime.lanes.views import Unfit, spread_view, uniform
from pyasyncopt.runtime.values import Array

if TYPE_CHECKING:
    from pyasyncopt.runtime.device import Launch
    from pyasyncopt.runtime.machine import Machine
    from pyasyncopt.runtime.parties import Lane, Team

__all__ = ["FEWEST", "WIDTH", "Outcome", "Unfit", "Work", "collected", "run_together", "spread_view", "uniform"]

FEWEST = 32  # lanes that are worth it
WIDTH = 1 << 15  # lanes in a batch: enough to hide Python's cost, few enough to stay in the processor's cache


class Work(NamedTuple):
    """`units`, each an iteration or else a block of the `launch`, that run from `entry` until they return.

    `start` puts the indices of the iterations with some numbers in the registers. `fold` gives the results so far
    combined with arrays of what lanes returned, which has the cost `fold_cost` for each. Those before the `first` have
    run. The iterations of what `is_nest` may be ordered, so they run all or not at all; its outer loops take
    `other_steps`. Any other has a `team`, and `lane_of` makes the member of that with a number.
    """

    entry: Code
    types: list[Type]
    registers: Registers
    units: int
    start: Callable[[Array, Registers], None] | None
    launch: Launch | None = None
    fold: Callable[[list[Any], list[Array]], list[Any]] | None = None
    fold_cost: int = 0
    first: int = 0
    is_nest: bool = False
    other_steps: int = 0
    team: Team | None = None
    lane_of: Callable[[int], Lane] | None = None


class Outcome(NamedTuple):
    """The units before `done` have run, and left the `results`.

    Where there are `warnings`, those are all that is wrong. The plain path is to go on until it has found them, and
    lanes can then run the rest.
    """

    done: int
    results: list[Any]
    time: int = 0
    warnings: Collection[Hashable] = ()


def run_together(machine: Machine, work: Work, results: list[Any]) -> Outcome:
    from pyasyncopt.runtime.lanes.attempts import speculate

    return speculate(machine, work, results)


def collected(machine: Machine, work: Work) -> list[Array] | None:
    """What the lanes of a nest return, with an entry for each, if they can run."""
    outcome = run_together(machine, work._replace(fold=lambda earlier, returned: [*earlier, returned]), [])
    machine.pass_time(machine.current, outcome.time)
    return [np.concatenate(parts) for parts in zip(*outcome.results, strict=True)] if outcome.done else None
