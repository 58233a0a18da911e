"""Tokens, values and groups: what tasks wait for, and the references that are counted on them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, final

from pyasyncopt.hazards import reports
from pyasyncopt.hazards.clocks import ZERO, Clock, join
from pyasyncopt.hazards.reports import READS, Wait, name_of, on_line
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.parties import Access
from pyasyncopt.runtime.strands import BLOCKED, Strand, Task, as_task

if TYPE_CHECKING:
    from pyasyncopt.runtime.memory import Buffer

Cause = tuple[Operation, str]  # of an error state: the op, and what to say after its name


def describe_error(cause: Cause) -> str:
    op, reason = cause
    return f"in the error state, from the {op.name}{on_line(op)}{reason}"


class Awaitable:
    """`origin` is the result that made it. `clock` is after everything that a waiter comes after."""

    __slots__ = ("clock", "elapsed", "error", "is_ready", "machine", "origin", "references", "setter", "waiters")

    def __init__(self, machine: Machine, origin: Value | None, references: int) -> None:
        self.machine = machine
        self.origin = origin
        self.is_ready = False
        self.error: Cause | None = None
        self.clock = ZERO
        self.elapsed = 0
        self.setter: Strand | None = None  # the strand that made it ready or, until then, the one that is to
        self.waiters: list[Task] = []
        self.references: References | None = None
        if references and origin is not None and machine.counted is not None:
            self.references = References(self, origin, references)

    def use(self, op: Operation) -> None:
        if self.references is not None:
            self.references.use(op)

    def wait(self, strand: Strand, op: Operation, name: Value | None) -> None:
        """Holds `strand` until this is ready. `name` is what `op` calls it."""
        task = as_task(strand)
        if self.is_ready:
            self._release(task)
            self.machine.settle()
        else:
            task.state = BLOCKED
            task.waiting = (self, op, name)
            self.waiters.append(task)

    def why_not_ready(self) -> str:
        raise NotImplementedError

    def blocker(self) -> Strand | None:
        """The strand that would have to go on for this to become ready, if one is known."""
        raise NotImplementedError

    def _include(self, clock: Clock, elapsed: int, setter: Strand | None) -> None:
        self.clock = join(self.clock, clock)
        if elapsed >= self.elapsed:
            self.elapsed, self.setter = elapsed, setter

    def _become_ready(self) -> None:
        self.is_ready = True
        for task in self.waiters:
            task.waiting = None
            self._release(task)
            self.machine.wake(task)
        self.waiters.clear()

    def _release(self, task: Task) -> None:
        task.clock = join(task.clock, self.clock)
        task.elapsed = max(task.elapsed, self.elapsed)
        if self.machine.trace is not None and self.setter is not None:
            self.machine.trace.link(self.setter, self.elapsed, task)


class Token(Awaitable):
    """A token, or an async value with its `payload`. The runtime holds a reference until it is set."""

    __slots__ = ("groups", "payload", "storage")

    def __init__(self, machine: Machine, origin: Value | None, is_counted: bool = True) -> None:
        super().__init__(machine, origin, 2 if is_counted else 0)
        self.payload: Any = None
        self.storage: Buffer | None = None  # the cell that `async.runtime.store` and `load` race on
        self.groups: list[Group] = []

    def set(self, strand: Strand, op: Operation, error: Cause | None = None) -> None:
        self.use(op)
        if self.is_ready:
            raise Fault(f"{self.name} is set a second time")
        self.error = error
        self._include(as_task(strand).publish(), strand.elapsed, strand)
        self._become_ready()
        for group in self.groups:
            group.count_ready(self)
        self.groups.clear()
        if self.references is not None:
            self.references.drop(op, 1)

    def why_not_ready(self) -> str:
        if self.setter is not None:
            return f"{self.setter.actor} never finishes"
        return reports.never_set(self.name)

    def blocker(self) -> Strand | None:
        return self.setter

    @property
    def name(self) -> str:
        return "it" if self.origin is None else name_of(self.origin)


@final
class Group(Awaitable):
    """Ready once it has `size` members, and all are ready."""

    __slots__ = ("first_wait", "members", "pending", "size")

    def __init__(self, machine: Machine, origin: Value, size: int) -> None:
        super().__init__(machine, origin, 1)
        self.size = size
        self.members = 0
        self.pending: dict[Token, int] = {}  # how often each is in it
        self.first_wait: Wait | None = None
        self.is_ready = size == 0

    def add(self, strand: Strand, member: Token) -> int:
        """Gives the member's rank."""
        self.members += 1
        self._check_size()
        self._include(as_task(strand).publish(), strand.elapsed, strand)
        self.pending[member] = self.pending.get(member, 0) + 1
        if member.is_ready:
            self.count_ready(member)
        elif self.pending[member] == 1:
            member.groups.append(self)
        return self.members - 1

    def count_ready(self, member: Token) -> None:
        del self.pending[member]
        self._include(member.clock, member.elapsed, member.setter)
        self.error = self.error or member.error
        if not self.pending and self.members == self.size:
            self._become_ready()

    def wait(self, strand: Strand, op: Operation, name: Value | None) -> None:
        if self.first_wait is None and name is not None:
            self.first_wait = Wait(strand.actor, op, name_of(name), "")
        self._check_size()
        super().wait(strand, op, name)

    def _check_size(self) -> None:
        """With too many members, a wait returns early or never, depending on the schedule."""
        if self.members > self.size and self.first_wait is not None:
            self.first_wait.reason = self.why_not_ready()
            raise reports.deadlock([self.first_wait])

    def why_not_ready(self) -> str:
        if self.members != self.size:
            return reports.wrong_group_size(self.members, self.size)
        return f"it has a member that is not ready: {next(iter(self.pending)).why_not_ready()}"

    def blocker(self) -> Strand | None:
        return next((member.setter for member in self.pending), None)


@final
class References:
    """The count on one awaitable. Whatever the schedule, each use has to happen before some drop."""

    __slots__ = ("_awaitable", "_drops", "_last_drop", "_uses", "count", "origin", "stored")

    def __init__(self, awaitable: Awaitable, origin: Value, count: int) -> None:
        self.origin = origin
        self.count = count
        self.stored = 0  # those that async values hold for ever: the runtime has no destructor for a payload
        self._awaitable = awaitable
        self._uses: list[Access] = []
        self._drops = ZERO
        self._last_drop: Operation | None = None
        self._counted()[awaitable] = None

    def use(self, op: Operation) -> None:
        if self._last_drop is not None:
            raise reports.use_after_release(self.origin, op, self._last_drop)
        access = self._awaitable.machine.access(op, READS)
        if self._uses and self._uses[-1].party is access.party:
            self._uses.pop()
        self._uses.append(access)

    def add(self, op: Operation, count: int) -> None:
        self.use(op)
        self.count += count

    def drop(self, op: Operation, count: int) -> None:
        if count > self.count:
            raise reports.over_release(self.origin, op, count, self.count, self._last_drop)
        self.count -= count
        self._drops = join(self._drops, as_task(self._awaitable.machine.current).publish())
        if self.count:
            return
        for use in self._uses:
            if use.time > self._drops.time_of(use.party.number):
                raise reports.use_after_release(self.origin, use.op, op, is_certain=False)
        self._uses.clear()
        self._last_drop = op
        del self._counted()[self._awaitable]

    def _counted(self) -> dict[Awaitable, None]:
        counted = self._awaitable.machine.counted
        assert counted is not None
        return counted
