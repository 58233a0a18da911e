"""The machine: it runs one strand at a time, and decides which task is next."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable
from itertools import count
from typing import TYPE_CHECKING, Any, Final, TypeVar, final

from pyasyncopt.hazards.reports import HOST, Actor, describe_actor, on_line
from pyasyncopt.ir.diagnostics import DiagnosticError, error_at
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.symbols import SymbolTables
from pyasyncopt.ir.traits import CALL
from pyasyncopt.numerics.integers import UndefinedResult
from pyasyncopt.runtime.code import Code, Fault, Registers, Routine
from pyasyncopt.runtime.findings import Findings
from pyasyncopt.runtime.generation import LocatedFault, generate
from pyasyncopt.runtime.limits import MOST_DEPTH, MOST_STRANDS
from pyasyncopt.runtime.options import RunOptions
from pyasyncopt.runtime.parties import NO_NUMBER, Access, Lane
from pyasyncopt.runtime.strands import BLOCKED, FINISHED, RUNNABLE, SPINNING, Strand, Task, as_task

if TYPE_CHECKING:
    from random import Random

    from pyasyncopt.runtime.awaitables import Awaitable
    from pyasyncopt.runtime.history import History
    from pyasyncopt.runtime.memory import Buffer
    from pyasyncopt.runtime.trace import Trace

T = TypeVar("T")

HOT = 100  # the runs of a piece of code after which it is worth turning into Python

# Long enough that most tasks print in one piece; finite, so that one that loops for ever lets the others run.
_TURN: Final = 100_000
_LONGEST_RANDOM_TURN_BITS: Final = 10
_MOST_NESTED_BODIES: Final = 200


@final
class Machine:
    """The state of one run. Without `random`, a new task runs before its starter goes on, as if it were called."""

    current: Strand

    def __init__(self, entry: Operation, options: RunOptions, write: Callable[[str], None], findings: Findings) -> None:
        self.entry = entry
        self.options = options
        self.write = write
        self.findings = findings
        self.checks = frozenset(options.checks)
        self.random: Random | None = None
        self.trace: Trace | None = None
        self.steps = 0
        self.numbers = count()  # the places in clocks, which tasks, lanes and blocks share
        self.symbols = SymbolTables()
        self.addresses: dict[Buffer, int] = {}
        self.allocated_elements = 0
        self.inlined_ops = 0
        self.unfreed: dict[Buffer, None] = {}  # where leaks are checked
        self.counted: dict[Awaitable, None] | None = None  # those with references left, where counts are enforced
        self.unfinished: dict[Task, None] = {}
        self.histories: dict[Buffer, History] = {}
        self.transfers = 0  # that are in flight
        # While only one task can run, and it is after all others, its accesses need no record.
        self.is_concurrent = False
        self.is_watching = False  # whether the current strand's accesses need more than their bounds checked
        self._unawaited: list[tuple[int, int]] = []  # the number and last time of finished tasks
        self._remembered: dict[Hashable, Any] = {}
        self._ready: deque[Task] = deque()
        self._is_turn_over = False
        self._nested_bodies = 0
        self._orders = count()

    def remembered(self, key: Hashable, make: Callable[[], T]) -> T:
        """What the run has one of for each key, such as a function's routine or a global's buffer."""
        if key not in self._remembered:
            self._remembered[key] = make()
        found: T = self._remembered[key]
        return found

    @property
    def root(self) -> Operation:
        return self.entry.parent_op or self.entry

    def rank_of(self, op: Operation) -> int:
        """Its place in the text."""
        root = self.root
        return self.remembered(root.walk, lambda: {each: at for at, each in enumerate(root.walk())}).get(op, 0)

    # Tasks

    def start_host(self, code: Code, registers: Registers) -> Task:
        self.current = host = Task(Actor(HOST, self.entry, None, next(self._orders)), code, registers, 0, ())
        self.unfinished[host] = None
        self._ready.append(host)
        return host

    def start(
        self, starter: Strand, kind: str, op: Operation, code: Code, registers: Registers, blocks: bool = False
    ) -> Task:
        """Starts a task after all that `starter` has done. If it `blocks` the starter, the two never overlap."""
        if starter.depth >= MOST_DEPTH:
            raise Fault(f"runaway recursion: tasks and calls are nested more than {MOST_DEPTH} deep")
        if len(self.unfinished) >= MOST_STRANDS:
            raise Fault(f"too many tasks: the limit is {MOST_STRANDS} unfinished at once")
        frame = starter.caller
        if frame is not None and frame.op is op:  # a coroutine, which is known by its call
            frame = frame.caller
        actor = Actor(kind, op, starter.actor, next(self._orders), None if frame is None else frame.op)
        lanes = starter.lanes and tuple([lane for lane in starter.lanes if not lane.team.is_over])
        task = Task(actor, code, registers, starter.depth + 1, lanes)
        task.clock = as_task(starter).publish()
        task.elapsed = starter.elapsed
        self.unfinished[task] = None
        self._is_turn_over = True
        if not blocks:
            self.is_concurrent = self.is_watching = True
        self._ready.appendleft(task)
        if self.trace is not None:
            self.trace.link(starter, starter.elapsed, task)
        return task

    def wake(self, task: Task) -> None:
        task.state = RUNNABLE
        self._ready.append(task)

    def finish(self, strand: Strand) -> None:
        if strand.queue is not None:
            strand.queue.wait(0, is_last=True)
        strand.state = FINISHED
        strand.registers = []
        if isinstance(strand, Task):
            del self.unfinished[strand]
            if strand.number != NO_NUMBER and self.is_concurrent:
                self._unawaited.append((strand.number, strand.time - strand.is_published))

    def settle(self) -> None:
        """Forgets all accesses if the only task that is left has come after them."""
        if self.is_concurrent and len(self.unfinished) == 1 and not self.transfers:
            clock, unawaited = next(iter(self.unfinished)).clock, self._unawaited
            while unawaited and unawaited[-1][1] <= clock.time_of(unawaited[-1][0]):
                unawaited.pop()
            if not unawaited:
                self.histories.clear()
                self.is_concurrent = False
                self.become(self.current)

    def become(self, strand: Strand, lanes: tuple[Lane, ...] | None = None) -> None:
        """Makes `strand` the current one, and perhaps gives it other `lanes`."""
        self.current = strand
        if lanes is not None:
            strand.lanes = lanes
        self.is_watching = self.is_concurrent or bool(strand.lanes or self.checks)

    def access(self, op: Operation, verb: str, rank: int = 0) -> Access:
        """A new record of what the current task does."""
        task = self.current.task
        if task.number == NO_NUMBER:
            task.number = next(self.numbers)
        task.is_published = False
        return Access(task, task.actor, op, verb, rank)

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
            self.become(task)
            self.settle()
            self.take_turn(task)
            if task.state in (RUNNABLE, SPINNING):
                task.state = RUNNABLE
                ready.insert(1 if self._is_turn_over else len(ready), task)

    def pass_time(self, strand: Strand, steps: int) -> None:
        strand.elapsed += steps
        if self.trace is not None and steps and isinstance(strand, Task):
            self.trace.ran(strand, strand.elapsed - steps)

    def can_afford(self, steps: int) -> bool:
        return self.options.max_steps is None or self.steps + steps <= self.options.max_steps

    def spend(self, steps: int) -> None:
        """Counts the work of an op that does that of many."""
        if not self.can_afford(steps):
            raise Fault(f"the run is longer than -max-steps={self.options.max_steps} allows")
        self.steps += steps
        self.pass_time(self.current, steps)

    def in_some_order(self, items: list[T]) -> list[T]:
        if self.random is not None:
            self.random.shuffle(items)
        return items

    def take_turn(self, strand: Strand) -> None:
        """Runs `strand` until it blocks, spins, finishes, starts a task or has had its share."""
        self.become(strand)
        left = _TURN if self.random is None else 1 << self.random.randrange(_LONGEST_RANDOM_TURN_BITS)
        while left > 0 and strand.state == RUNNABLE and not self._is_turn_over:
            left -= self._advance(strand, left)

    def call_now(self, op: Operation, routine: Routine, arguments: list[Any], result_count: int) -> list[Any]:
        """Runs a routine to its end, from inside a step of the current strand."""
        if self._nested_bodies >= _MOST_NESTED_BODIES:
            raise Fault(f"runaway recursion: the bodies of ops are nested more than {_MOST_NESTED_BODIES} deep")
        strand, results = self.current, [None] * result_count
        code, registers, depth = strand.code, strand.registers, strand.depth
        strand.registers = results
        strand.call(op, routine, arguments, list(range(result_count)))
        self._nested_bodies += 1
        while strand.depth > depth:
            self._advance(strand, _TURN)
            if strand.state == BLOCKED:
                raise Fault(f"cannot run '{op.name}': its body has to wait for others")
            strand.state = RUNNABLE
        self._nested_bodies -= 1
        strand.code, strand.registers = code, registers
        return results

    def _advance(self, strand: Strand, allowance: int) -> int:
        """Runs to the next action and does it, unless `allowance` is spent first. Gives the cost."""
        if self.options.max_steps is not None:
            allowance = min(allowance, max(self.options.max_steps - self.steps, 0) + 1)
        code, spent, is_due = self._run_to_action(strand.code, strand.registers, allowance)
        strand.code = code.next if is_due else code
        try:
            self.spend(spent)
            if is_due:
                assert code.action is not None
                code.action(strand, strand.registers)
        except (Fault, UndefinedResult) as fault:
            raise self.located(code.exit_op, str(fault), code.call) from None
        return spent

    def _run_to_action(self, code: Code, registers: Registers, allowance: int) -> tuple[Code, int, bool]:
        """The inner loop. Gives the code that it got to, the cost, and whether that code's action is due."""
        spent = 0
        while spent < allowance:
            if code.generated is not None:
                try:
                    code, cost, is_due = code.generated(registers, allowance - spent)
                except LocatedFault as fault:
                    raise self.located(fault.step.op, str(fault), fault.step.call) from None
                spent += cost
                if is_due:
                    return code, spent, True
                continue
            code.runs += 1
            if code.runs == HOT and (code.action is None or len(code.steps) > 1):
                code.generated = generate(code, self)
                continue
            spent += code.cost
            try:
                for closure in code.closures:
                    closure(registers)
            except (Fault, UndefinedResult) as fault:
                step = code.steps[code.closures.index(closure)]
                raise self.located(step.op, str(fault), step.call) from None
            if code.action is not None:
                return code, spent, True
            code = code.next if code.selector is None else code.cases.get(registers[code.selector], code.next)
        return code, spent, False

    def located(self, op: Operation, message: str, call: Operation | None = None) -> DiagnosticError:
        strand = self.current
        context: list[str] = []
        if strand.actor.kind != HOST:
            context.append(f"in {describe_actor(strand.actor, strand.ids)}")
        call = strand.caller.op if call is None and strand.caller is not None else call
        if call is not None and call is not strand.actor.op and call.has(CALL) and on_line(call):
            context.append(f"in the call{on_line(call)}")
        return error_at(op.location, f"{message} ({', '.join(context)})" if context else message)
