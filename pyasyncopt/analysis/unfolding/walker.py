"""The state of an unfolding, and the steps that the handlers of ops are made of."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final, NamedTuple, final

from pyasyncopt.analysis.token_graph import Event
from pyasyncopt.analysis.unfolding.program import Effect, Program, is_awaitable
from pyasyncopt.analysis.unfolding.scalars import (
    ALWAYS,
    Algebra,
    Fact,
    Guard,
    Linear,
    Scalar,
    either,
    restrict,
    unknown,
)
from pyasyncopt.analysis.unfolding.trace import LOST, OUTSIDE, WORK, Awaitable, Buffer, Known, Place, Touch, Trace, View
from pyasyncopt.hazards.reports import FREES, HOST, Actor, Triple, name_of
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.operation import Block, Operation, Value
from pyasyncopt.ir.shaped import MemRefType, is_memref
from pyasyncopt.ir.traits import CALL, FOREIGN, TERMINATOR

_MOST_DEPTH: Final = 64  # of regions and calls together

Handler = Callable[["Walker", Operation], None]
_handlers: Final[dict[str, Handler]] = {}


def handles(*names: str) -> Callable[[Handler], Handler]:
    """A name is that of an op, or of a dialect, for those of its ops that have no handler of their own."""

    def register(handler: Handler) -> Handler:
        _handlers.update(dict.fromkeys(names, handler))
        return handler

    return register


class Path(NamedTuple):
    """One way of getting somewhere, and the values that it brings."""

    event: Event
    guard: Guard
    phase: int
    values: list[Known]


@final
class Frame:
    """One run of a function, task or kernel."""

    def __init__(self, values: dict[Value, Known], is_task: bool = False) -> None:
        self.values = values
        self.stack: list[Buffer] = []
        self.is_task = is_task  # A failure sets its error state, rather than ending the run.
        self.failures: list[Path] = []
        self.may_fail = False
        self.call: Operation | None = None
        self.is_async_function = False
        self.detached: Path | None = None  # where an async function first waited, and its caller went on
        self.is_resumed = False  # It is the part of a coroutine after the first suspension.


@final
class Walker:
    """Follows a function as a run would, with unknowns. A task is followed to its end where it is started."""

    def __init__(self, program: Program, function: Operation, fuel: int) -> None:
        self.program = program
        self.trace = Trace()
        self.algebra = Algebra()
        self.fuel = fuel  # ops and events left, before no more is unrolled or called
        self.globals: dict[object, View] = {}
        self.frame = Frame({})
        self.actor = Actor(HOST, function)
        self.event = self.trace.graph.add([])
        self.guard = ALWAYS
        self.passed_facts: set[Fact] = set()  # of the branches that have ended since the last assertion
        self.is_live = True
        self.enqueued: list[Event] = []  # the ends of asynchronous GPU ops
        self.ids: dict[str, list[Scalar]] = {}  # in a kernel, what `gpu.thread_id` and its kin give
        self.shared: dict[object, View] = {}  # in a kernel, the memory of the block
        self.thread: tuple[Triple, Triple] | None = None
        self.phase = 0
        self.depth = 0

    # Values

    def get(self, value: Value) -> Known:
        known = self.frame.values.get(value)
        if known is None:
            known = self.frame.values[value] = self.invent(value)
        return known

    def get_all(self, values: list[Value]) -> list[Known]:
        return [self.get(value) for value in values]

    def scalar(self, value: Value) -> Scalar:
        known = self.get(value)
        return known if isinstance(known, (int, Linear)) else unknown()

    def scalars(self, values: list[Value]) -> list[Scalar]:
        return [self.scalar(value) for value in values]

    def view(self, value: Value) -> View:
        known = self.get(value)
        return known if isinstance(known, View) else self.new_view(value)

    def awaitable(self, value: Value) -> Awaitable:
        known = self.get(value)
        return known if isinstance(known, Awaitable) else self.trace.awaitable(OUTSIDE, value)

    def bind(self, values: list[Value], knowns: Sequence[Known] = ()) -> None:
        """Of the values beyond the `knowns`, nothing is known."""
        for index, value in enumerate(values):
            self.frame.values[value] = knowns[index] if index < len(knowns) else None

    def invent(self, value: Value, is_free: bool = False) -> Known:
        """A stand-in for a value that is only known to equal itself. It `is_free` if it is an argument."""
        if is_memref(value.type):
            return self.new_view(value, is_free=is_free)
        if is_free and str(value.type) == "!gpu.async.token":  # Its work was enqueued before the call.
            return self.trace.awaitable(WORK, value)
        return self.trace.awaitable(OUTSIDE, value) if is_awaitable(value.type) else unknown(is_free)

    def new_view(self, value: Value, dynamic: Sequence[Scalar] = (), is_free: bool = False, name: str = "") -> View:
        """All of a new buffer, whose first `dynamic` sizes are known."""
        type, name = value.type, name or name_of(value)
        if not isinstance(type, MemRefType):
            return View(self.trace.buffer(name, [], False), 0, None, [], 1, True)
        given = iter(dynamic)
        sizes = [next(given, unknown(is_free)) if size == DYNAMIC else size for size in type.shape]
        return View(self.trace.buffer(name, sizes, type.layout is None), 0, sizes, self.row_major(sizes), 1, True)

    def row_major(self, sizes: list[Scalar], innermost: Scalar = 1) -> list[Scalar]:
        strides = [innermost]
        for size in sizes[:0:-1]:
            strides.append(self.algebra.multiply(strides[-1], size))
        return strides[::-1] if sizes else []

    # Events

    def here(self, op: Operation) -> Place:
        return Place(op, self.actor, self.event, self.guard, self.thread, self.phase)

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
        if not self.ids:
            self.step()
            buffer.frees.append(Touch(self.here(op), FREES, None))
            self.step()

    def meet_outside(self, effect: Effect = Effect.UNKNOWN) -> None:
        """Code that is not followed runs here."""
        if self.ids:
            self.phase = LOST
            return
        self.trace.releases.add(self.publish())
        if effect >= Effect.WAITS:
            self.trace.acquires.add(self.event)
        if effect is Effect.UNKNOWN:
            self.trace.releases.update(self.enqueued)
            self.enqueued.clear()
        self.frame.may_fail = True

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
        self.is_live = True
        self.event = self.trace.merge([path.event for path in paths])
        self.guard = either([path.guard for path in paths])
        self.passed_facts.update(*[path.guard - self.guard for path in paths])
        self.phase = paths[0].phase if all(path.phase == paths[0].phase for path in paths) else LOST
        count = max(len(path.values) for path in paths)
        columns = [[path.values[at] if at < len(path.values) else None for path in paths] for at in range(count)]
        return [self.trace.one_of(column) for column in columns]

    def fail(self) -> None:
        """Ends this path with an error."""
        if self.frame.is_task:
            self.frame.failures.append(self.path([]))
        else:
            self.trace.is_cut_short = True
        self.is_live = False

    # Ops

    @property
    def can_descend(self) -> bool:
        return self.depth < _MOST_DEPTH

    def run_block(self, block: Block) -> None:
        """Follows the ops before the terminator, for as long as the path is live."""
        self.depth += 1
        op = block.first
        while op is not None and self.is_live and not op.has(TERMINATOR) and not op.successors:
            self.fuel -= 1
            name = op.definition.name
            handler = _handlers.get(name) or _handlers.get(name.partition(".")[0])
            if handler is None or (op.regions and not self.can_descend):
                self.skip(op)
            else:
                handler(self, op)
            op = op.next
        self.depth -= 1

    def skip(self, op: Operation) -> None:
        """Allows for all that `op` might do, without following it."""
        effect = self.program.effect(op)
        may_be_abort = effect is Effect.UNKNOWN and op.has(CALL | FOREIGN) and not op.results
        if may_be_abort:
            restrict(self.guard)
        self.skip_all(self.program.inputs(op), effect)
        self.bind(op.results)

    def skip_all(self, inputs: list[Value], effect: Effect) -> None:
        self.fuel -= len(inputs)
        for value in inputs:
            self.trace.escape(self.frame.values.get(value))
        if effect is not Effect.NONE:
            self.meet_outside(effect)
