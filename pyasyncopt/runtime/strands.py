"""Strands, which run ops in program order: the host, tasks, GPU ops and the threads of a kernel."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, final

from pyasyncopt.hazards.clocks import ZERO, Clock, join
from pyasyncopt.hazards.reports import Actor, Triple
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.runtime.code import Code, Fault, Registers, Routine
from pyasyncopt.runtime.limits import MOST_DEPTH
from pyasyncopt.runtime.parties import NO_NUMBER, Access, Lane, Party, is_known

if TYPE_CHECKING:
    from pyasyncopt.runtime.awaitables import Awaitable
    from pyasyncopt.runtime.device import Workgroup
    from pyasyncopt.runtime.meetings import Meeting
    from pyasyncopt.runtime.transfers import Queue

RUNNABLE: Final = 0
SPINNING: Final = 1  # runnable, once the others have had a turn
BLOCKED: Final = 2
FINISHED: Final = 3


@final
class Frame:
    """A caller that waits, at `op`, for a function to put its results in the registers `results`."""

    __slots__ = ("caller", "code", "lanes", "op", "registers", "results")

    def __init__(self, strand: Strand, op: Operation, results: list[int]) -> None:
        self.op = op
        self.results = results
        self.code = strand.code
        self.registers = strand.registers
        self.lanes = strand.lanes
        self.caller: Frame | None = strand.caller


class Strand:
    """Its accesses count as those of its `task` and of each of its `lanes`, of which the innermost is first."""

    task: Task
    queue: Queue | None = None  # of its asynchronous copies
    polled: dict[object, object] | None = None  # what each of its atomic ops found the last time, and where

    def __init__(self, actor: Actor, code: Code, registers: Registers, depth: int, lanes: tuple[Lane, ...]) -> None:
        self.actor = actor
        self.code = code
        self.registers = registers
        self.lanes = lanes
        self.caller: Frame | None = None
        self.depth = depth
        self.state = RUNNABLE
        self.elapsed = 0  # steps since the run began, had every strand a processor of its own

    @property
    def ids(self) -> tuple[Triple, Triple] | None:
        """In a kernel, the block's id and the thread's."""
        return None

    def call(self, op: Operation, routine: Routine, arguments: list[Any], results: list[int]) -> None:
        self.depth += 1
        if self.depth > MOST_DEPTH:
            raise Fault(f"runaway recursion: calls are nested more than {MOST_DEPTH} deep")
        self.caller = Frame(self, op, results)
        self.code = routine.entry
        self.registers = routine.registers(arguments)

    def return_to(self, frame: Frame, values: list[Any]) -> None:
        self.depth -= 1
        self.caller = frame.caller
        self.code = frame.code
        self.lanes = frame.lanes
        self.registers = registers = frame.registers
        for index, result in enumerate(frame.results):
            registers[result] = values[index]


@final
class Task(Strand, Party):
    """A strand that the scheduler runs: the host, a task or a GPU op."""

    def __init__(self, actor: Actor, code: Code, registers: Registers, depth: int, lanes: tuple[Lane, ...]) -> None:
        super().__init__(actor, code, registers, depth, lanes)
        self.time = 1
        self.clock = ZERO
        self.number = NO_NUMBER
        self.is_published = True
        self.waiting: tuple[Awaitable, Operation, Value | None] | None = None

    @property
    def task(self) -> Task:  # type: ignore[override]
        return self

    def follows(self, access: Access) -> bool:
        other = access.party
        if other is self or (other.number != NO_NUMBER and access.time <= self.clock.time_of(other.number)):
            access.follower = self
            return True
        return access.of_thread is not None and is_known(access.of_thread, self.clock)

    def publish(self) -> Clock:
        if not self.is_published:
            self.clock = self.clock.with_time(self.number, self.time)
            self.time += 1
            self.is_published = True
        return self.clock

    def learn(self, clock: Clock) -> None:
        self.clock = join(self.clock, clock)


@final
class Thread(Strand):
    """One thread of a kernel. Within the launch it is a `lane`; to all others it is the launch's `task`."""

    def __init__(self, workgroup: Workgroup, rank: int, id: Triple, code: Code, registers: Registers) -> None:
        self.launch = launch = workgroup.launch
        self.task = task = launch.task
        self.lane = Lane(launch.team, workgroup.block, (workgroup.id, id))
        super().__init__(task.actor, code, registers, task.depth, (self.lane, *task.lanes))
        self.elapsed = task.elapsed
        self.workgroup = workgroup
        self.rank = rank  # in its workgroup
        self.id = id
        self.block_id = workgroup.id
        self.meeting: Meeting | None = None

    @property
    def ids(self) -> tuple[Triple, Triple]:
        return self.block_id, self.id


def as_task(strand: Strand) -> Task:
    if not isinstance(strand, Task):
        raise Fault("a kernel cannot start or wait for asynchronous work")
    return strand


def as_thread(strand: Strand) -> Thread:
    if not isinstance(strand, Thread):
        raise Fault("this op can only run in a kernel")
    return strand
