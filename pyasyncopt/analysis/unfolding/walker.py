"""The state of an unfolding, and the steps that the handlers of ops are made of."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import ClassVar, Final, final

from pyasyncopt.analysis.program import Effect, Program, is_opaque
from pyasyncopt.analysis.token_graph import Event
from pyasyncopt.analysis.unfolding.scalars import (
    ALWAYS,
    Fact,
    Guard,
    Scalar,
    either,
    is_chosen,
    is_free,
    parameters_of,
    restrict,
)
from pyasyncopt.analysis.unfolding.threads import Thread
from pyasyncopt.analysis.unfolding.trace import LOST, Buffer, Hazard, Iteration, Known, Phase, Place, Touch, View
from pyasyncopt.analysis.unfolding.values import Path, Values
from pyasyncopt.analysis.unfolding.witnesses import Trial
from pyasyncopt.hazards.reports import FREES, HOST, Actor, Triple
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.operation import Block, Operation, Value
from pyasyncopt.ir.traits import CALL, TERMINATOR

_MOST_DEPTH: Final = 64  # of regions and calls together

Handler = Callable[["Walker", Operation], None]


@final
@dataclass(frozen=True)
class Unfolds:
    """How to `follow` an op of which the general interfaces say too little."""

    follow: Handler
    aspect: ClassVar[str] = "unfolding"


@final
class Transfers:
    """Those that have been started, by the events at which they end."""

    def __init__(self) -> None:
        self.tags: dict[Buffer, dict[object, Event]] = {}  # for all so far on each element
        self.unmatched: list[tuple[Buffer, object, Place, Value]] = []  # waits that came before any on their tag
        self.unseen: list[Event] = []  # by code that was skipped
        self.may_be_hidden = False  # Such code may have started some.
        self.open: list[Event] = []  # the thread's copies that are in no group yet
        self.groups: list[Event] = []


@final
class Walker(Values):
    """Follows a function as a run would, with unknowns. A task is followed to its end where it is started."""

    def __init__(
        self, program: Program, function: Operation, fuel: int, trial: Trial, handler_of: Callable[[OpDef], Handler]
    ) -> None:
        super().__init__(trial)
        self.program = program
        self.fuel = fuel  # ops and events left, before no more is unrolled or called
        self.entered: set[Operation] = set()  # the functions that were followed from a call
        self.recursions = 0
        self.launches: Counter[Operation] = Counter()
        self.globals: dict[object, View] = {}
        self.actor = Actor(HOST, function)
        self.event = self.trace.graph.add([])
        self.guard = ALWAYS
        self.passed_facts: set[Fact] = set()  # of the branches that have ended since the last assertion
        self.loaded: dict[Scalar, tuple[Buffer, Touch]] = {}  # where threads and iterations got each from
        self.compared: dict[Scalar, list[Scalar]] = {}  # the operands of their conditions on those
        self.is_live = True
        self.enqueued: list[Event] = []  # the ends of asynchronous GPU ops
        self.transfers = Transfers()
        self.thread: Thread | None = None
        self.thread_name: tuple[Triple, Triple] | None = None
        self.iterations: tuple[Iteration, ...] = ()
        self.phase = Phase()
        self.depth = 0
        self._epochs: dict[object, Phase] = {}
        self.is_taking_together = False
        self._handler_of = handler_of
        self._handlers: dict[OpDef, Handler] = {}

    # Events

    def here(self, op: Operation) -> Place:
        return Place(op, self.actor, self.event, self.guard, self.thread_name, self.phase, self.iterations)

    def step(self, *causes: Event) -> None:
        """What follows comes after the `causes`, and is no longer part of the event so far."""
        self.fuel -= 1
        self.event = self.trace.graph.add([self.event, *causes])

    def publish(self) -> Event:
        """An event that is after all that was done so far, and after nothing that follows."""
        published = self.event
        self.step()
        return published

    def free(self, buffer: Buffer, op: Operation) -> None:
        if self.thread is None:
            self.step()
            buffer.frees.append(Touch(self.here(op), FREES, None))
            self.step()

    def report(self, op: Operation, error: DiagnosticError) -> None:
        """A fault of `op` alone. If numbers are being tried, they are the likelier fault."""
        self.trace.is_misused = True
        if is_chosen(self.guard):
            self.trace.faults.append(Hazard(error, [self.here(op)], op))

    def lose_sight(self, op: Operation, reason: str) -> None:
        if not self.is_taking_together:
            self.trace.blind_spots.setdefault(op, reason)

    def lose_sight_of_sizes(self, op: Operation, sizes: list[Scalar]) -> None:
        if not all(map(is_free, sizes)):
            self.lose_sight(op, "its sizes depend on data, so only its first thread or element is followed")
        elif not all(isinstance(size, int) for size in sizes):
            self.lose_sight(op, "its sizes are tried with a few numbers only")

    @contextmanager
    def taking_together(self) -> Iterator[None]:
        """Many threads or iterations are followed as one. What that hides has been said of their launch or loop."""
        was, self.is_taking_together = self.is_taking_together, True
        yield
        self.is_taking_together = was

    def lose_count(self) -> None:
        """The thread may pass any barriers from here on, so nothing more that it does races with the other threads."""
        if self.thread is not None and self.phase != LOST:
            self.thread.group.barrier(self.phase).causes.append(self.publish())
            self.thread.is_sure, self.phase = False, LOST

    def _regain_count(self, op: Operation, before: Phase) -> None:
        """All the threads of a block pass as many barriers in `op`, so they come out of it in one phase."""
        if before != LOST and self.program.only_meets(op):
            self.phase = self._epochs.setdefault((op, self.frame.calls, before), Phase(len(self._epochs) + 1))

    def meet_outside(self, effect: Effect = Effect.UNKNOWN) -> None:
        """Code that is not followed runs here."""
        transfers = self.transfers
        transfers.may_be_hidden = True
        if self.thread is not None:
            return self.lose_count()
        self.trace.releases.add(self.publish())
        if effect >= Effect.WAITS:
            self.trace.acquires.add(self.event)
            self.trace.releases.update(transfers.unseen)
            transfers.unseen.clear()
        if effect is Effect.UNKNOWN:
            self.trace.releases.update(self.enqueued)
            self.enqueued.clear()
        self.frame.may_fail = True
        return None

    # Paths

    def path(self, values: list[Known]) -> Path:
        return Path(self.event, self.guard, self.phase, values)

    def resume(self, path: Path, guard: Guard | None = None) -> None:
        self.event, self.phase, self.is_live = path.event, path.phase, True
        self.guard = path.guard if guard is None else guard

    def merge(self, paths: list[Path]) -> list[Known]:
        """Goes on where the `paths` meet, and gives what is known of their values."""
        if len(paths) <= 1:
            self.is_live = False
            for path in paths:
                self.resume(path)
            return paths[0].values if paths else []
        events = []
        is_in_step = all(path.phase == paths[0].phase for path in paths)
        for path in paths:
            self.resume(path)
            if not is_in_step:
                self.lose_count()
            events.append(self.event)
        self.event = self.trace.merge(events)
        self.guard = either([path.guard for path in paths])
        self.passed_facts.update(*[path.guard - self.guard for path in paths])
        count = max(len(path.values) for path in paths)
        columns = [[path.values[at] if at < len(path.values) else None for path in paths] for at in range(count)]
        return [self.trace.one_of(column) for column in columns]

    def fail(self) -> None:
        """Ends this path with an error."""
        if self.frame.is_task:
            self.frame.failures.append(self.path([]))
        else:
            self.trace.is_cut_short = True
        self.trace.is_misused, self.is_live = True, False

    # Ops

    @property
    def can_descend(self) -> bool:
        return self.depth < _MOST_DEPTH

    def run_block(self, block: Block) -> None:
        """Follows the ops before the terminator, for as long as the path is live."""
        self.depth += 1
        op, handlers = block.first, self._handlers
        while op is not None and self.is_live and not op.has(TERMINATOR) and not op.successors:
            self.fuel -= 1
            definition, phase = op.definition, self.phase
            if op.regions and not self.can_descend:
                self.lose_sight(op, "it is nested too deep")
                self.skip(op)
            else:
                (handlers.get(definition) or handlers.setdefault(definition, self._handler_of(definition)))(self, op)
            if self.phase is LOST:
                self._regain_count(op, phase)
            op = op.next
        self.depth -= 1

    def skip(self, op: Operation) -> None:
        """Allows for all that `op` might do, without following it."""
        effect = self.program.effect(op)
        if effect is Effect.UNKNOWN and (op.has(CALL) or is_opaque(op)):
            self.lose_sight(op, f"it is not known what '{op.name}' touches or waits for")
            if not op.results:  # It may be `abort`.
                restrict(self.guard)
                self.wishes.barred |= parameters_of(*[condition for condition, _ in self.guard])
        self.skip_all(self.program.inputs(op), effect)
        self.bind(op.results)

    def skip_all(self, inputs: list[Value], effect: Effect) -> None:
        self.fuel -= len(inputs)
        for value in inputs:
            self.trace.escape(self.frame.values.get(value))
        if effect is not Effect.NONE:
            self.meet_outside(effect)
