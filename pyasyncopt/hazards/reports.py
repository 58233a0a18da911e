"""The wording of hazards: data races, uses after free, deadlocks and wrong reference counts.

Running a program and checking it statically describe what they found with the plain classes here, and so say it alike.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, final

from pyasyncopt.interfaces.memory import releases_of
from pyasyncopt.interfaces.order import Asynchronous, awaitable
from pyasyncopt.ir.diagnostics import WARNING, Diagnostic, DiagnosticError, error_at
from pyasyncopt.ir.locations import SourceOffset
from pyasyncopt.ir.operation import Operation, Value

# The kinds of actor
HOST: Final = "host"
TASK: Final = "task"
DEVICE: Final = "device"

# The kinds of access, as verbs
READS: Final = "reads"
WRITES: Final = "writes"
UPDATES: Final = "atomically updates"
FREES: Final = "frees"
ALLOCATES: Final = "allocates"

_MOST_WAITS_SHOWN: Final = 8

Triple = tuple[int, int, int]


@final
class Actor:
    """The host, a task, or one GPU op. `op` started it; for the host, it is the function that runs.

    `order` ranks actors by when they were started. `call` called the function that holds `op`, if that is known.
    """

    __slots__ = ("call", "kind", "op", "order", "starter")

    def __init__(
        self, kind: str, op: Operation, starter: Actor | None = None, order: int = 0, call: Operation | None = None
    ) -> None:
        self.kind = kind
        self.op = op
        self.starter = starter
        self.order = order
        self.call = call

    @property
    def token(self) -> Value | None:
        """What to wait for to come after this actor. The host has none, nor has a GPU op that blocks its starter."""
        return next((result for result in self.op.results if awaitable(result.type)), None)

    def __str__(self) -> str:
        if self.kind == HOST:
            return "the host"
        is_named = self.kind == DEVICE or (
            not self.op.regions and self.op.definition.interface(Asynchronous) is not None
        )
        noun = self.op.name if is_named else "task"
        token = self.token
        if token is not None and token.name:
            return f"{noun} {token.name}"
        kernel = self.op.attributes.get("kernel") if self.kind == DEVICE else None
        return f"the {noun if kernel is None else f'launch of {kernel}'}{on_line(self.op)}"


@final
class Access:
    """What `op` does to memory. In a kernel, `thread` is the block's id and the thread's, where they are known.

    `iteration` is set where the two accesses in a report are of one parallel loop: the loop, and its indices if they
    are known. One that `is_in_flight` belongs to a transfer that nothing has waited for.
    """

    def __init__(
        self,
        actor: Actor,
        verb: str,
        op: Operation,
        thread: tuple[Triple, Triple] | None = None,
        iteration: tuple[Operation, tuple[int, ...]] | None = None,
        is_in_flight: bool = False,
    ) -> None:
        self.iteration = iteration
        self.is_in_flight = is_in_flight
        self.actor = actor
        self.verb = verb
        self.op = op
        self.thread = thread

    @property
    def subject(self) -> str:
        if self.is_in_flight:
            return f"the {self.op.name}{on_line(self.op)}"
        if self.iteration is not None:
            loop, indices = self.iteration
            return f"{_describe_iteration(indices)} of the {loop.name}{on_line(loop)}"
        return describe_actor(self.actor, self.thread)


@final
class Wait:
    """`actor` is stuck at `op`, waiting for what it calls `awaited`. `reason` says why that never becomes ready."""

    def __init__(self, actor: Actor, op: Operation, awaited: str, reason: str) -> None:
        self.actor = actor
        self.op = op
        self.awaited = awaited
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.actor} waits for {self.awaited}, but {self.reason}"


def on_line(op: Operation) -> str:
    location = op.location
    return f" on line {location.resolved().line}" if isinstance(location, SourceOffset) else ""


def name_of(value: Value) -> str:
    """The name in the source. A value that a pass made has none, and is described instead."""
    if value.name:
        return value.name
    return f"the {value.type}" + ("" if value.op is None else on_line(value.op))


def describe_actor(actor: Actor, thread: tuple[Triple, Triple] | None = None) -> str:
    return str(actor) if thread is None else f"{_describe_thread(thread)} in {actor}"


def _describe_thread(thread: tuple[Triple, Triple]) -> str:
    block_id, thread_id = [ids if ids[1] or ids[2] else ids[0] for ids in thread]
    return f"thread {thread_id} of block {block_id}"


def _describe_iteration(indices: tuple[int, ...]) -> str:
    return f"iteration {indices[0] if len(indices) == 1 else indices}" if indices else "an iteration"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


# Memory. `target` names a buffer or one of its elements: "%a" or "%a[2, 0]".


def data_race(target: str, access: Access, other: Access) -> DiagnosticError:
    """`access` and `other` conflict, and nothing orders them."""
    rival = _subject_beside(other, access)
    message = f"data race on {target}: {access.subject} {access.verb} it and {rival} {other.verb} it, in no fixed order"
    note = f"{rival} {other.verb} {target} here; {ordering_hint(other, access)}"
    return error_at(access.op.location, message).note(other.op.location, note)


def same_value_stores(target: str, access: Access, other: Access) -> Diagnostic:
    """Two threads or iterations store the same bits, so that either order leaves the same."""
    rival = _subject_beside(other, access)
    message = f"unordered stores to {target}: {access.subject} and {rival} write the same value, in no fixed order"
    warning = DiagnosticError([Diagnostic(WARNING, access.op.location, message)])
    if other.op is not access.op:
        warning.note(other.op.location, f"{rival} writes {target} here")
    return warning.diagnostics[0]


def use_before_allocation(target: str, access: Access, allocation: Access) -> DiagnosticError:
    """Nothing orders `access` after the asynchronous `allocation`."""
    use = f"{access.subject} {access.verb} it"
    message = f"use before allocation of {target}: {use}, and does not wait for {allocation.subject}"
    note = f"{allocation.subject} allocates {target} here; {_dependency_hint(allocation.actor, access.actor)}"
    return error_at(access.op.location, message).note(allocation.op.location, note)


def use_after_free(target: str, access: Access, free: Access, is_ordered: bool = True) -> DiagnosticError:
    """`access`, which may be a second free, comes after `free`; unless `is_ordered`, only in some schedules."""
    freer = _subject_beside(free, access)
    again = " again" if access.verb == FREES else ""
    message = f"use after free of {target}: {access.subject} {access.verb} it{again} after {freer} has freed it"
    note = f"{freer} {_how_freed(free)}"
    if not is_ordered and access.verb != FREES:
        note += f"; {_dependency_hint(access.actor, free.actor)}"
    return error_at(access.op.location, message).note(free.op.location, note)


def early_free(target: str, free: Access, access: Access) -> DiagnosticError:
    """Nothing orders `free` after `access`."""
    user = _subject_beside(access, free)
    message = f"use after free of {target}: {free.subject} {_how_freed(free)}, while {user} may still be using it"
    hint = ordering_hint(access, free) if access.actor is free.actor else _dependency_hint(access.actor, free.actor)
    return error_at(free.op.location, message).note(access.op.location, f"{user} {access.verb} {target} here; {hint}")


def _how_freed(free: Access) -> str:
    return "frees it here" if releases_of(free.op) else "frees it here, at the end of its scope"


def _subject_beside(access: Access, other: Access) -> str:
    """Tells `access` from `other`, which the reader has already met."""
    if access.is_in_flight:
        return access.subject
    if access.iteration is not None:
        return _describe_iteration(access.iteration[1]) if access.iteration[1] else "another iteration"
    if access.actor is other.actor and access.thread is not None:
        return _describe_thread(access.thread)
    if access.actor is not other.actor and access.actor.op is other.actor.op:
        origin = _distinct_origin(access.actor, other.actor)
        return access.subject + origin if origin else f"another instance of {access.subject}"
    return access.subject


def _distinct_origin(actor: Actor, twin: Actor) -> str:
    """One op started both. They can be told apart if its function was called from two places."""
    line, other = [on_line(each.call) if each.call is not None else "" for each in (actor, twin)]
    return f" from the call{line}" if line and other and line != other else ""


def ordering_hint(one: Access, other: Access) -> str:
    """Says what would order two accesses, keeping the order in which their actors were started."""
    if one.is_in_flight:
        return "it goes on until a wait covers it"
    if one.iteration is not None:
        return "nothing orders the iterations of a parallel loop: use atomics, a reduction, or a sequential loop"
    if one.actor is other.actor:
        if one.thread is not None and other.thread is not None and one.thread[0] != other.thread[0]:
            return "nothing orders the blocks of one launch: use atomics, or two launches"
        return "a gpu.barrier between the two would order them"
    first, second = sorted([_responsible(one.actor), _responsible(other.actor)], key=lambda actor: actor.order)
    # An actor's access is unordered with what it started only if it comes after the start.
    return _dependency_hint(second, first) if first in _lineage(second) else _dependency_hint(first, second)


def _dependency_hint(first: Actor, second: Actor) -> str:
    """Says how to put `second` after `first`."""
    first, second = _responsible(first), _responsible(second)
    if first.kind == HOST or first in _lineage(second):
        return f"starting {second} only after this would order the two"
    if first.op is second.op and second not in _lineage(first):
        if earlier := _distinct_origin(first, second):
            return f"making {second}{_distinct_origin(second, first)} wait for the one{earlier} would order the two"
        return f"making each instance of {_token_name(first)} wait for the one before would order the two"
    steps: list[str] = []
    around_second = _lineage(second)
    while first.starter is not None and first.starter not in around_second:
        if len(steps) < 2:  # The token is out of reach, until the actors around it wait for it.
            steps.append(_wait_for(first, first.starter))
        first = first.starter
    takes_dependencies = second.op.definition.interface(Asynchronous) is not None
    if takes_dependencies and first.kind == second.kind and first.order < second.order:
        # In a loop, the op that came first may stand later in the text.
        earlier = "the previous " if first.op.parent is second.op.parent and second.op.is_before(first.op) else ""
        steps.append(f"adding {earlier}{_token_name(first)} to the dependencies of {_token_name(second)}")
    elif second.kind == DEVICE:
        steps.append(f"{_wait_for(first, None)} before {second}")
    else:
        steps.append(f"{_wait_for(first, second)} first")
    return f"{' and '.join(steps)} would order the two"


def _wait_for(actor: Actor, waiter: Actor | None) -> str:
    if waiter is not None and waiter.op is actor.op:
        return f"awaiting the inner instance of {_token_name(actor)} in the outer one"
    place = "" if waiter is None else " on the host" if waiter.kind == HOST else f" in {waiter}"
    stated = None if actor.token is None else awaitable(actor.token.type)
    action = f"a {stated.awaited_by} for" if stated and stated.awaited_by else "awaiting"
    return f"{action} {_token_name(actor)}{place}"


def _token_name(actor: Actor) -> str:
    token = actor.token
    return token.name if token is not None and token.name else str(actor)


def _responsible(actor: Actor) -> Actor:
    """A blocking GPU op is ordered by ordering its starter."""
    return actor.starter if actor.kind == DEVICE and actor.token is None and actor.starter is not None else actor


def _lineage(actor: Actor) -> set[Actor]:
    """`actor`, its starter, and so on up to the host."""
    lineage = {actor}
    while actor.starter is not None:
        actor = actor.starter
        lineage.add(actor)
    return lineage


def invalid_view(op: Operation, reason: str) -> DiagnosticError:
    return error_at(op.location, f"invalid view: {reason}")


# Kernels


def divergent_barrier(op: Operation, present: str, absent: str, instead: Operation | None) -> DiagnosticError:
    """The thread that is `absent` waits at another op `instead`, if it has not ended."""
    elsewhere = "has ended without it" if instead is None else f"waits at the {instead.name}{on_line(instead)}"
    elsewhere = "reaches it through another call" if instead is op else elsewhere
    return error_at(op.location, f"divergent barrier: {present} reaches this {op.name}, but {absent} {elsewhere}")


def wrong_launch_size(
    launch: Operation, kernel: Operation, size: str, actual: Sequence[object], promised: Sequence[int]
) -> DiagnosticError:
    given, known = ["x".join(map(str, sizes)) for sizes in (actual, promised)]
    error = error_at(launch.location, f"launch bounds: the {size} is {given}, but the kernel is made for {known}")
    return error.note(kernel.location, "the kernel says so here")


def bound_exceeded(op: Operation, launch: Operation, bound: int, reached: int) -> DiagnosticError:
    error = error_at(op.location, f"launch bounds: this {op.name} has the upper_bound {bound}, but reaches {reached}")
    return error.note(launch.location, "the launch is here")


# Waiting

NO_TRANSFER: Final = "none is started with that element of it"


def deadlock(waits: list[Wait]) -> DiagnosticError:
    """The error is at the first of `waits`; the others are notes."""
    hidden = len(waits) - _MOST_WAITS_SHOWN
    error = error_at(waits[0].op.location, f"deadlock: {waits[0]}" + (f" ({len(waits)} are stuck)" * (hidden > 0)))
    for wait in waits[1:_MOST_WAITS_SHOWN]:
        error.note(wait.op.location, str(wait))
    return error


def wrong_group_size(members: int, size: int) -> str:
    """The reason that a group never becomes ready."""
    if size < 0:
        return f"the group has the negative size {size}"
    if members > size:
        return f"the group has {counted(members, 'member')}, more than its size of {size}"
    return f"the group has {members} of {counted(size, 'member')}"


def never_set(name: str) -> str:
    """The reason that a token or value made by `async.runtime.create` never becomes ready."""
    return f"nothing sets {name} available"


# Reference counts. `value` is the result that made the token, value or group.


def leak(value: Value, references: int, is_set: bool = True) -> DiagnosticError:
    message = f"reference count of {name_of(value)} ends at {references}: it is leaked"
    return error_at(value.location, message + ("" if is_set else ", and never set available, so the runtime holds it"))


def over_release(value: Value, drop: Operation, dropped: int, held: int, last: Operation | None) -> DiagnosticError:
    """`last` dropped the last reference, if none is `held`."""
    message = f"reference count of {name_of(value)} falls below zero: over-release of {dropped}, with {held} held"
    error = error_at(drop.location, message)
    return error if last is None else error.note(last.location, "the last reference is dropped here")


def use_after_release(value: Value, use: Operation, last: Operation, is_certain: bool = True) -> DiagnosticError:
    """`last` drops the last reference before `use`; unless `is_certain`, only in some schedules."""
    state = "is zero" if is_certain else "may be zero"
    note = "the last reference is dropped here" + ("" if is_certain else ", and no drop is ordered after the use")
    message = f"reference count of {name_of(value)} {state} at this {use.name}: use after release"
    return error_at(use.location, message).note(last.location, note)
