"""Strands, which run ops in program order: the host, tasks, GPU ops and the threads of a kernel.

Also the accesses that they make, and which of these happen before which.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, final

from pyasyncopt.hazards import reports
from pyasyncopt.hazards.clocks import ZERO, Clock
from pyasyncopt.hazards.reports import Actor, Triple
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.runtime.code import Code, Fault, Registers, Routine
from pyasyncopt.runtime.limits import MOST_DEPTH

if TYPE_CHECKING:
    from pyasyncopt.runtime.awaitables import Awaitable
    from pyasyncopt.runtime.device import Meeting, Workgroup

RUNNABLE: Final = 0
BLOCKED: Final = 1
FINISHED: Final = 2

_NO_NUMBER: Final = -1


@final
class Frame:
    """A caller that waits, at `op`, for a function to put its results in the registers `results`."""

    __slots__ = ("caller", "code", "op", "registers", "results")

    def __init__(self, strand: Strand, op: Operation, results: list[int]) -> None:
        self.op = op
        self.results = results
        self.code = strand.code
        self.registers = strand.registers
        self.caller: Frame | None = strand.caller


class Strand:
    """`time` goes up whenever others learn of what the strand has done, which separates its accesses into epochs."""

    __slots__ = ("actor", "caller", "code", "depth", "elapsed", "registers", "state", "time")

    def __init__(self, actor: Actor, code: Code, registers: Registers, depth: int) -> None:
        self.actor = actor
        self.code = code
        self.registers = registers
        self.caller: Frame | None = None
        self.depth = depth
        self.state = RUNNABLE
        self.time = 1
        self.elapsed = 0  # steps since the run began, had every strand a processor of its own

    @property
    def ids(self) -> tuple[Triple, Triple] | None:
        """In a kernel, the block's id and the thread's."""
        return None

    def follows(self, access: Access) -> bool:
        """Whether `access` happens before what this strand does now."""
        raise NotImplementedError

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
        self.registers = registers = frame.registers
        for index, result in enumerate(frame.results):
            registers[result] = values[index]


@final
class Task(Strand):
    """A strand that the scheduler runs: the host, a task or a GPU op."""

    __slots__ = ("clock", "is_published", "number", "waiting")

    def __init__(self, actor: Actor, code: Code, registers: Registers, depth: int) -> None:
        super().__init__(actor, code, registers, depth)
        self.clock = ZERO
        self.number = _NO_NUMBER  # its place in clocks, which it needs only once it has made an access
        self.is_published = True
        self.waiting: tuple[Awaitable, Operation, Value | None] | None = None

    def follows(self, access: Access) -> bool:
        if access.task is self or access.task_time <= self.clock.time_of(access.task.number):
            access.follower = self
            return True
        return False

    def publish(self) -> Clock:
        """A clock that is after all that this task has done so far, and before all that it does next."""
        if not self.is_published:
            self.clock = self.clock.with_time(self.number, self.time)
            self.time += 1
            self.is_published = True
        return self.clock


@final
class Thread(Strand):
    """One thread of a kernel. Its `time` counts the barriers that it has passed.

    Threads have no clocks: within a launch only barriers order them, and to all others they are the launch's `task`.
    """

    __slots__ = ("id", "meeting", "rank", "task", "workgroup")

    def __init__(self, workgroup: Workgroup, rank: int, id: Triple, code: Code, registers: Registers) -> None:
        self.task: Task = workgroup.launch.task
        super().__init__(self.task.actor, code, registers, self.task.depth)
        self.workgroup = workgroup
        self.rank = rank  # in its workgroup
        self.id = id
        self.meeting: Meeting | None = None

    @property
    def ids(self) -> tuple[Triple, Triple]:
        return self.workgroup.id, self.id

    def follows(self, access: Access) -> bool:
        other = access.strand
        if access.task is not self.task:
            return access.follower is self.task or self.task.follows(access)
        return other is self or (
            access.time < self.time and isinstance(other, Thread) and other.workgroup is self.workgroup
        )


@final
class Access:
    """All that `op` does to memory in one epoch of `strand`.

    `follower` is the last strand found to come after it, which spares asking again for each element.
    """

    __slots__ = ("follower", "op", "strand", "task", "task_time", "time", "verb")

    def __init__(self, strand: Strand, task: Task, op: Operation, verb: str) -> None:
        self.strand = strand
        self.time = strand.time
        self.task = task
        self.task_time = task.time
        self.op = op
        self.verb = verb
        self.follower = strand

    def described(self) -> reports.Access:
        return reports.Access(self.strand.actor, self.verb, self.op, self.strand.ids)
