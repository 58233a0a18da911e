"""What unfolding a function finds: its events, and what happens at them to buffers and to tokens.

The edges of this graph are all the order that there may be, and whatever is recorded does happen when its guard holds.
So what looks like a fault here is one.
"""

from __future__ import annotations

from typing import Final, NamedTuple, final

from pyasyncopt.analysis.token_graph import Event, TokenGraph
from pyasyncopt.analysis.unfolding.scalars import ALWAYS, Fact, Guard, Scalar
from pyasyncopt.hazards.reports import Access, Actor, Triple
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.operation import Operation, Value


class Phase(NamedTuple):
    """A thread has passed `barriers` since its start or, in a later `epoch`, since code where they were not counted."""

    epoch: int = 0
    barriers: int = 0

    def following(self) -> Phase:
        return Phase(self.epoch, self.barriers + 1)


LOST: Final = Phase(-1)  # of a thread in such code


class Iteration(NamedTuple):
    """Of one run of a parallel `loop`, which began at the event `start`. The `indices` are left out if unknown."""

    loop: Operation
    start: Event
    indices: tuple[int, ...]


class Place(NamedTuple):
    """One execution of `op`. In a kernel it is that of a `thread`, in one of its phases."""

    op: Operation
    actor: Actor
    event: Event
    guard: Guard
    thread: tuple[Triple, Triple] | None
    phase: Phase
    iterations: tuple[Iteration, ...] = ()
    is_in_flight: bool = False  # It is a transfer, which goes on beside whoever started it.


class Hazard(NamedTuple):
    """One of each `subject` is enough for a function. A warning is in an `error` too."""

    error: DiagnosticError
    places: list[Place]
    subject: object = None


class Cells(NamedTuple):
    """`start` plus, for each step and count in `axes`, any multiple of the step that is less than count times it."""

    start: Scalar
    axes: list[tuple[int, int]]


class Test(NamedTuple):
    """A store depends on the `fact`, which compares what the `loads` gave: one of them, from the store's own cells."""

    fact: Fact
    loads: list[Operation]


class Touch(NamedTuple):
    """An access to some `cells` of a buffer or, without any, to all. Writes of equal `bits` store the same."""

    place: Place
    verb: str
    cells: Cells | None
    bits: int | None = None
    test: Test | None = None

    def described(self, beside: Touch | None = None) -> Access:
        place, others = self.place, beside.place.iterations if beside else ()
        pairs = zip(place.iterations, others, strict=False)
        apart = [(own.loop, own.indices) for own, other in pairs if own.start is other.start and own is not other]
        return Access(place.actor, self.verb, place.op, place.thread, apart[0] if apart else None, place.is_in_flight)


@final
class Buffer:
    """Memory that is known to be the same. Two buffers may still overlap, if they come from outside.

    Cells are numbered in row-major order of `shape`; if it `is_dense`, that is also how they lie in memory.
    """

    __slots__ = ("allocation", "contents", "frees", "is_dense", "is_own", "name", "shape", "touches")

    def __init__(self, name: str, shape: list[Scalar], is_dense: bool) -> None:
        self.name = name
        self.shape = shape
        self.is_dense = is_dense
        self.is_own = False  # It was allocated within sight, and so is no other buffer.
        self.allocation: Touch | None = None  # if that is asynchronous
        self.contents: DenseElementsAttr | None = None  # of a constant table
        self.touches: list[Touch] = []
        self.frees: list[Touch] = []


class View(NamedTuple):
    """A memref. Its elements are `width` cells of the buffer each, and are counted from the cell `base`.

    `sizes` is None if its rank is unknown.
    """

    buffer: Buffer
    offset: Scalar
    sizes: list[Scalar] | None
    strides: list[Scalar]
    is_whole: bool
    width: int = 1
    base: Scalar = 0


class Mask(NamedTuple):
    """A vector that is true in the lanes whose indices are all below the `bounds`."""

    bounds: list[Scalar]


# What makes an awaitable ready
WORK: Final = "work"  # the end of a task or GPU op
SETTING: Final = "setting"  # `async.runtime.set_available` or `set_error`
MEMBERS: Final = "members"
OUTSIDE: Final = "outside"  # something that is not known


@final
class Awaitable:
    """A token, value or group, which `origin` made."""

    __slots__ = (
        "changes",
        "guard",
        "has_escaped",
        "has_failed",
        "is_counted",
        "kind",
        "members",
        "origin",
        "payload",
        "ready",
        "signals",
        "size",
        "storage",
        "times_stored",
        "was_read_early",
    )

    def __init__(self, kind: str, origin: Value, ready: Event) -> None:
        self.kind = kind
        self.origin = origin
        self.ready = ready
        self.guard = ALWAYS  # under which it is made
        self.size: Scalar = 0
        self.members: list[Awaitable] = []
        self.signals: list[Place] = []  # where it is set, or given a member
        self.payload: Known = None
        self.storage: Buffer | None = None  # the cell that `async.runtime.store` and `load` race on
        self.times_stored = 0  # in async values, each of which holds a reference for ever
        self.was_read_early = False  # Its payload was asked for before it had one.
        self.has_failed: bool | None = None
        self.has_escaped = False  # Code that was not followed may do anything with it.
        self.is_counted = False  # `changes` has all that happens to its references.
        self.changes: list[tuple[Place, int]] = []  # the first makes it; a use changes the count by 0


# What is known of a value: None is nothing, and an operation is the function that the value refers to.
Known = Scalar | View | Mask | Awaitable | Operation | None


class Waiting(NamedTuple):
    """At `place`, whose event comes after the wait, the `awaited` goes by the name of `operand`."""

    place: Place
    awaited: Awaitable
    operand: Value


@final
class Trace:
    """Code that was not followed is the outside. It may order any of the `releases` before any of the `acquires`."""

    def __init__(self) -> None:
        self.graph = TokenGraph()
        self.buffers: list[Buffer] = []
        self.awaitables: list[Awaitable] = []
        self.waits: list[Waiting] = []
        self.merges: set[Event] = set()  # Only one of their causes happens.
        self.releases: set[Event] = set()
        self.acquires: set[Event] = set()
        self.faults: list[Hazard] = []  # those that need no order to see
        self.blind_spots: dict[Operation, str] = {}  # where sight was lost, and why
        self.is_concurrent = False
        self.is_misused = False  # The numbers that were tried for the parameters are not ones that it is meant for.
        self.most_rounds: int | None = None  # of the loops that start or wait for work
        self.is_cut_short = False  # A path ends the whole run, and so need not fill groups or drop references.

    def awaitable(self, kind: str, origin: Value, ready: Event | None = None) -> Awaitable:
        awaitable = Awaitable(kind, origin, ready or self.graph.add([]))
        self.awaitables.append(awaitable)
        if kind == OUTSIDE:
            self.escape(awaitable)
        return awaitable

    def buffer(self, name: str, shape: list[Scalar], is_dense: bool) -> Buffer:
        self.buffers.append(Buffer(name, shape, is_dense))
        return self.buffers[-1]

    def merge(self, events: list[Event]) -> Event:
        distinct = list(dict.fromkeys(events))
        if len(distinct) == 1:
            return distinct[0]
        merged = self.graph.add(distinct)
        self.merges.add(merged)
        return merged

    def escape(self, known: Known) -> None:
        while isinstance(known, Awaitable) and not known.has_escaped:
            known.has_escaped, known.is_counted = True, False
            self.releases.add(known.ready)
            if known.kind != WORK:
                self.acquires.add(known.ready)
            known = known.payload

    def one_of(self, choices: list[Known]) -> Known:
        """What is known of a value that is any of the `choices`."""
        first = choices[0]
        if all(choice == first for choice in choices):
            return first
        tokens = [choice for choice in choices if isinstance(choice, Awaitable) and choice.kind == WORK]
        if len(tokens) < len(choices):
            for choice in choices:
                self.escape(choice)
            return None
        for token in tokens:
            token.is_counted = False
            self.escape(token.payload)
        merged = self.awaitable(WORK, tokens[0].origin, self.merge([token.ready for token in tokens]))
        if all(token.has_failed == tokens[0].has_failed for token in tokens):
            merged.has_failed = tokens[0].has_failed
        return merged
