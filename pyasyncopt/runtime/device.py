"""The simulated GPU. It runs a kernel as lanes if it can, and else thread by thread, one block after the other.

Where a thread spins or takes long, later blocks and other tasks get their turns, since it may be waiting for them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from math import prod
from typing import Any, Final, final

from pyasyncopt.hazards.reports import Triple
from pyasyncopt.interfaces.kernels import SUBGROUP_SIZE
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.runtime import lanes
from pyasyncopt.runtime.allocation import allocate, free
from pyasyncopt.runtime.code import Fault, Routine
from pyasyncopt.runtime.limits import MOST_STRANDS
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.meetings import conclude_meetings
from pyasyncopt.runtime.memory import WORKGROUP, View
from pyasyncopt.runtime.parties import Block, Lane, Team
from pyasyncopt.runtime.races import acquirers
from pyasyncopt.runtime.strands import FINISHED, RUNNABLE, SPINNING, Thread, as_task
from pyasyncopt.runtime.values import spell_sizes

_SHORT_TURNS: Final = 16  # that a block takes on average, in a random schedule, before others get theirs
_MOST_EXACT_THREADS: Final = 1 << 13  # in a launch that gives up lanes for the sake of exact releases


def id_of(rank: Any, sizes: Triple) -> Triple:
    return rank % sizes[0], rank // sizes[0] % sizes[1], rank // (sizes[0] * sizes[1])


@final
class Launch:
    """One run of the kernel `op`, which is all that the current task does. It takes as long as its slowest thread."""

    def __init__(
        self,
        machine: Machine,
        grid: Triple,
        block: Triple,
        cluster: Triple,
        shared_bytes: int,
        op: Operation,
        kernel: Routine,
        arguments: list[Any],
    ) -> None:
        if min(*grid, *block, shared_bytes) < 0 or min(cluster) < 1:
            sizes = f"{spell_sizes(grid)} blocks of {spell_sizes(block)} threads"
            raise Fault(f"cannot launch {sizes}: a size is not positive")
        if prod(block) > MOST_STRANDS:
            raise Fault(f"a block of {spell_sizes(block)} threads is past the limit of {MOST_STRANDS}")
        self.machine = machine
        self.task = as_task(machine.current)
        self.team = Team(self.task.actor.op, machine.numbers)
        self.clock_before = self.task.clock
        self.grid = grid
        self.block = block
        self.cluster = cluster
        self.shared_bytes = shared_bytes
        self.threads = prod(block)
        self.subgroups = -(-self.threads // SUBGROUP_SIZE)
        self.op = op
        self.kernel = kernel
        self.template = kernel.registers(arguments)
        self.longest = 0
        self._waiting: Iterator[int] | None = None
        self._resident: list[Workgroup] = []

    @cached_property
    def needs_exact_releases(self) -> bool:
        """Whether other code may wait for one of its threads. The atomics of lanes release for all of them at once."""
        if not self.machine.is_concurrent or prod(self.grid) * self.threads > _MOST_EXACT_THREADS:
            return False
        return not all(map(self.op.contains, acquirers(self.machine)))

    def _lane(self, number: int) -> Lane:
        block, thread = divmod(number, self.threads)
        return Lane(self.team, Block(), (id_of(block, self.grid), id_of(thread, self.block)))

    def run(self) -> bool:
        """Says whether it is done, or else wants another turn."""
        machine, admitted = self.machine, 1
        if self._waiting is None:
            self._waiting = self._blocks()
        elif any(workgroup.has_spun for workgroup in self._resident):
            admitted = len(self._resident)
        while True:
            room = max(MOST_STRANDS // max(self.threads, 1) - len(self._resident), 0)
            self._resident += [Workgroup(self, rank) for rank in islice(self._waiting, min(admitted, room))]
            if not self._resident:
                self.team.end()
                machine.pass_time(self.task, self.longest)
                return True
            self._resident = [workgroup for workgroup in self._resident if not workgroup.run()]
            machine.become(self.task)
            if self._resident:
                return False
            admitted = 1

    def _blocks(self) -> Iterator[int]:
        """Runs what it can as lanes, and gives the rest. Any two may come in either order."""
        machine, count, done = self.machine, prod(self.grid) if self.threads else 0, 0
        while (count - done) * self.threads >= lanes.FEWEST:
            work = lanes.Work(self.kernel.entry, self.kernel.types, self.template, count, None, self)
            work = work._replace(first=done, team=self.team, lane_of=self._lane)
            done, _, time, warnings = lanes.run_together(machine, work, [])
            self.longest = max(self.longest, time)
            while done < count and not machine.findings.has_all(warnings):
                yield done
                done += 1
            if not warnings:
                break
        left, random = count - done, machine.random
        start, step = (random.randrange(left), random.choice([1, -1])) if random and left else (0, 1)
        yield from (done + (start + step * index) % left for index in range(left))


@final
class Workgroup:
    __slots__ = ("_memory", "_threads", "block", "has_spun", "id", "launch")

    def __init__(self, launch: Launch, rank: int) -> None:
        self.launch = launch
        self.id = id_of(rank, launch.grid)
        self.block = Block()
        self.has_spun = False
        self._memory: dict[object, View] = {}
        self._threads = [
            Thread(self, rank, id_of(rank, launch.block), launch.kernel.entry, launch.template.copy())
            for rank in range(launch.threads)
        ]

    def shared(self, key: object, origin: Value | str, type: Type, sizes: Sequence[int] = ()) -> View:
        """The memory that all the threads of this block know by `key`."""
        view = self._memory.get(key)
        if view is None:
            view = self._memory[key] = allocate(self.launch.machine, origin, type, WORKGROUP, sizes)
        return view

    def run(self) -> bool:
        """Says whether it is done. If not, some thread has spun or has used up its turn."""
        machine, threads = self.launch.machine, self._threads
        runnable = [thread for thread in threads if thread.state == RUNNABLE]
        while runnable:
            for thread in machine.in_some_order(runnable):
                machine.take_turn(thread)
            busy = [thread for thread in runnable if thread.state in (RUNNABLE, SPINNING)]
            self.has_spun = any(thread.state == SPINNING for thread in busy)
            for thread in busy:
                thread.state = RUNNABLE
            runnable = conclude_meetings(machine, threads, can_others_come=bool(busy))
            if busy and (self.has_spun or machine.random is None or not machine.random.randrange(_SHORT_TURNS)):
                return False
            runnable += busy
        assert all(thread.state == FINISHED for thread in threads)
        self._end()
        return True

    def _end(self) -> None:
        launch = self.launch
        launch.longest = max(launch.longest, max(thread.elapsed for thread in self._threads) - launch.task.elapsed)
        launch.machine.become(launch.task)
        for view in self._memory.values():
            launch.team.histories.pop(view.buffer, None)
            free(launch.machine, view.buffer, launch.task.actor.op)
        self._memory.clear()
        self._threads.clear()
