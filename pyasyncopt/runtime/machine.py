"""The machine: it runs one strand at a time, and decides which task is next."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from itertools import count
from typing import TYPE_CHECKING, Final, TypeVar, final

from pyasyncopt.hazards.reports import HOST, Actor, describe_actor, on_line
from pyasyncopt.ir.diagnostics import DiagnosticError, error_at
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.symbols import SymbolTables
from pyasyncopt.numerics.integers import UndefinedResult
from pyasyncopt.runtime.code import Code, Fault, Registers, Routine
from pyasyncopt.runtime.limits import MOST_DEPTH, MOST_STRANDS
from pyasyncopt.runtime.strands import FINISHED, RUNNABLE, Access, Strand, Task, Thread

if TYPE_CHECKING:
    from random import Random

    from pyasyncopt.runtime.awaitables import Awaitable
    from pyasyncopt.runtime.memory import Buffer, View
    from pyasyncopt.runtime.trace import Trace

T = TypeVar("T")

# Long enough that most tasks print in one piece; finite, so that one that spins on an atomic lets the others run.
_TURN: Final = 100_000
_LONGEST_RANDOM_TURN_BITS: Final = 10


@final
class Machine:
    """The state of one run. Without `random`, a new task runs before its starter goes on, as if it were called."""

    current: Strand

    def __init__(
        self, write: Callable[[str], None], random: Random | None, max_steps: int | None, trace: Trace | None
    ) -> None:
        self.write = write
        self.random = random
        self.trace = trace
        self.steps = 0
        self.symbols = SymbolTables()
        self.routines: dict[Operation, Routine] = {}
        self.globals: dict[Operation, View] = {}
        self.addresses: dict[Buffer, int] = {}
        self.allocated_elements = 0
        self.counted: dict[Awaitable, None] | None = None  # those with references left, where counts are enforced
        self.unfinished: dict[Task, None] = {}
        # All that the host does before it starts anything happens before everything else, so it needs no record.
        self.is_concurrent = False
        self._max_steps = max_steps
        self._ready: deque[Task] = deque()
        self._is_turn_over = False
        self._orders = count()
        self._numbers = count()

    # Tasks

    def start_host(self, function: Operation, code: Code, registers: Registers) -> Task:
        host = Task(Actor(HOST, function, None, next(self._orders)), code, registers, 0)
        self.unfinished[host] = None
        self._ready.append(host)
        return host

    def start(self, starter: Strand, kind: str, op: Operation, code: Code, registers: Registers) -> Task:
        """Starts a task after all that `starter` has done."""
        if starter.depth >= MOST_DEPTH:
            raise Fault(f"runaway recursion: tasks and calls are nested more than {MOST_DEPTH} deep")
        if len(self.unfinished) >= MOST_STRANDS:
            raise Fault(f"too many tasks: the limit is {MOST_STRANDS} unfinished at once")
        frame = starter.caller
        if frame is not None and frame.op is op:  # a coroutine, which is known by its call
            frame = frame.caller
        actor = Actor(kind, op, starter.actor, next(self._orders), None if frame is None else frame.op)
        task = Task(actor, code, registers, starter.depth + 1)
        task.clock = as_task(starter).publish()
        task.elapsed = starter.elapsed
        self.unfinished[task] = None
        self.is_concurrent = self._is_turn_over = True
        self._ready.appendleft(task)
        if self.trace is not None:
            self.trace.link(starter, starter.elapsed, task)
        return task

    def wake(self, task: Task) -> None:
        task.state = RUNNABLE
        self._ready.append(task)

    def finish(self, strand: Strand) -> None:
        strand.state = FINISHED
        strand.registers = []
        if isinstance(strand, Task):
            del self.unfinished[strand]

    def access(self, op: Operation, verb: str) -> Access:
        """A new record of what the current strand does."""
        strand = self.current
        task = strand.task if isinstance(strand, Thread) else as_task(strand)
        if task.number < 0:
            task.number = next(self._numbers)
        task.is_published = False
        return Access(strand, task, op, verb)

    # Scheduling

    def run(self) -> None:
        """Runs until every task has finished or is blocked."""
        ready = self._ready
        while ready:
            if self.random is not None:
                chosen = self.random.randrange(len(ready))
                ready[0], ready[chosen] = ready[chosen], ready[0]
            task = ready.popleft()
            self._is_turn_over = False
            self.take_turn(task)
            if task.state == RUNNABLE:
                ready.insert(1 if self._is_turn_over else len(ready), task)

    def pass_time(self, strand: Strand, steps: int) -> None:
        strand.elapsed += steps
        if self.trace is not None and steps and isinstance(strand, Task):
            self.trace.ran(strand, strand.elapsed - steps)

    def in_some_order(self, items: list[T]) -> list[T]:
        if self.random is not None:
            self.random.shuffle(items)
        return items

    def take_turn(self, strand: Strand) -> None:
        """Runs `strand` until it blocks, finishes, starts a task or has had its share."""
        self.current = strand
        left = _TURN if self.random is None else 1 << self.random.randrange(_LONGEST_RANDOM_TURN_BITS)
        if self._max_steps is not None:
            left = min(left, max(self._max_steps - self.steps, 0) + 1)
        while left > 0 and strand.state == RUNNABLE and not self._is_turn_over:
            code, spent = self._run_to_action(strand, left)
            self.steps += spent
            self.pass_time(strand, spent)
            if self._max_steps is not None and self.steps > self._max_steps:
                raise self._located(code.exit_op, f"the run is longer than -max-steps={self._max_steps} allows")
            left -= spent
            if left <= 0 and strand.code is code:
                return
            try:
                code.action(strand, strand.registers)
            except Fault as fault:
                raise self._located(code.exit_op, str(fault)) from None

    def _run_to_action(self, strand: Strand, allowance: int) -> tuple[Code, int]:
        """The inner loop. Gives the code whose action is due, or that is next if `allowance` is spent, and the cost."""
        code, registers, spent = strand.code, strand.registers, 0
        while spent < allowance:
            spent += code.cost
            try:
                for step in code.steps:
                    step(registers)
            except (Fault, UndefinedResult) as fault:
                raise self._located(code.step_ops[code.steps.index(step)], str(fault)) from None
            branch = code.branch
            if branch is None:
                strand.code = code.next
                return code, spent
            code = branch(registers)
        strand.code = code
        return code, spent

    def _located(self, op: Operation, message: str) -> DiagnosticError:
        strand = self.current
        context: list[str] = []
        if strand.actor.kind != HOST:
            context.append(f"in {describe_actor(strand.actor, strand.ids)}")
        if strand.caller is not None and strand.caller.op is not strand.actor.op and on_line(strand.caller.op):
            context.append(f"in the call{on_line(strand.caller.op)}")
        return error_at(op.location, f"{message} ({', '.join(context)})" if context else message)


def as_task(strand: Strand) -> Task:
    if not isinstance(strand, Task):
        raise Fault("a kernel cannot start or wait for asynchronous work")
    return strand
