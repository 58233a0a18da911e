"""Follows tokens, values and groups: making, setting and awaiting them, and counting their references."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from pyasyncopt.analysis.unfolding.scalars import assuming, is_free, restrict
from pyasyncopt.analysis.unfolding.trace import MEMBERS, SETTING, Awaitable, Known, Touch, Waiting
from pyasyncopt.analysis.unfolding.walker import Frame, Walker, handles
from pyasyncopt.hazards.reports import READS, TASK, WRITES, Actor, name_of
from pyasyncopt.ir.operation import Operation, Value


@contextmanager
def started(walker: Walker, kind: str, op: Operation, frame: Frame, inputs: list[Value]) -> Iterator[list[Awaitable]]:
    """Inside, the walker is a new actor that `op` starts and that has waited for its `inputs`."""
    starter, outer, path = walker.actor, walker.frame, walker.path([])
    walker.frame = frame
    _become(walker, kind, op)
    if not inputs:
        walker.step()
    yield [wait_for(walker, op, input) for input in inputs]
    walker.actor, walker.frame = starter, outer
    walker.resume(path)
    walker.step()


def _become(walker: Walker, kind: str, op: Operation) -> None:
    walker.actor = Actor(kind, op, walker.actor, len(walker.trace.graph.events))


def create(walker: Walker, op: Operation, kind: str, origin: Value) -> Awaitable:
    """The creator holds one reference, and the runtime another on a token or value until it is set."""
    awaitable = walker.trace.awaitable(kind, origin)
    awaitable.guard, awaitable.is_counted = walker.guard, walker.program.counts_references
    change_count(walker, op, awaitable, 1 if kind == MEMBERS else 2)
    return awaitable


def change_count(walker: Walker, op: Operation, awaitable: Awaitable, change: int) -> None:
    if awaitable.is_counted:
        walker.step()
        awaitable.changes.append((walker.here(op), change))


def use(walker: Walker, op: Operation, awaitable: Awaitable) -> None:
    change_count(walker, op, awaitable, 0)


def wait_for(walker: Walker, op: Operation, operand: Value) -> Awaitable:
    awaited = walker.awaitable(operand)
    walker.step(awaited.ready)
    walker.trace.waits.append(Waiting(walker.here(op), awaited, operand))
    return awaited


def signal(walker: Walker, op: Operation, awaitable: Awaitable) -> None:
    """Whoever waits for `awaitable` comes after this."""
    awaitable.signals.append(walker.here(op))
    awaitable.ready.causes.append(walker.publish())


def give_payload(walker: Walker, value: Awaitable, payload: Known) -> None:
    if value.has_escaped or value.was_read_early or value.payload is not None:
        walker.trace.escape(value.payload)
        walker.trace.escape(payload)
        value.payload, value.was_read_early = None, True
    else:
        value.payload = payload


def payload_of(value: Awaitable) -> Known:
    value.was_read_early |= value.payload is None
    return value.payload


def has_failed(awaited: Awaitable) -> bool | None:
    """Whether it is in the error state once it is ready, if that is known."""
    if awaited.kind != MEMBERS:
        return awaited.has_failed
    is_full = not awaited.has_escaped and len(awaited.members) == awaited.size
    return awaited.has_failed if is_full else None


def pass_on_failure(walker: Walker, awaited: Awaitable) -> None:
    failed = has_failed(awaited)
    walker.frame.may_fail |= failed is None
    if failed and walker.is_live:
        walker.fail()


@handles("async.await", "async.await_all")
def _await(walker: Walker, op: Operation) -> None:
    frame = walker.frame
    if frame.is_async_function and frame.detached is None and frame.call is not None:
        frame.detached = walker.path([])
        _become(walker, TASK, frame.call)
    use(walker, op, walker.awaitable(op.operands[0]))
    awaited = wait_for(walker, op, op.operands[0])
    pass_on_failure(walker, awaited)
    walker.bind(op.results, [payload_of(awaited) for _ in op.results])


@handles("async.runtime.await")
def _runtime_await(walker: Walker, op: Operation) -> None:
    use(walker, op, walker.awaitable(op.operands[0]))
    wait_for(walker, op, op.operands[0])


@handles("cf.assert")
def _assert(walker: Walker, op: Operation) -> None:
    """An assertion that may hold is taken to hold."""
    condition = walker.scalar(op.operands[0])
    if assuming(walker.guard, condition) is None:
        walker.fail()
    elif not isinstance(condition, int):
        walker.frame.may_fail = True
        if is_free(condition):  # It may rule out any branch that was taken on the way here.
            restrict(walker.passed_facts)
            walker.passed_facts.clear()


@handles("async.create_group", "async.runtime.create_group")
def _create_group(walker: Walker, op: Operation) -> None:
    group = create(walker, op, MEMBERS, op.result)
    group.size, group.has_failed = walker.scalar(op.operands[0]), False
    walker.bind(op.results, [group])


@handles("async.add_to_group", "async.runtime.add_to_group")
def _add_to_group(walker: Walker, op: Operation) -> None:
    member, group = walker.awaitable(op.operands[0]), walker.awaitable(op.operands[1])
    use(walker, op, member)
    use(walker, op, group)
    signal(walker, op, group)
    group.ready.causes.append(member.ready)
    group.members.append(member)
    if group.kind == MEMBERS and not group.has_failed and member.has_failed is not False:
        group.has_failed = None if walker.guard else member.has_failed
    walker.bind(op.results)


@handles("async.runtime.create")
def _create(walker: Walker, op: Operation) -> None:
    walker.bind(op.results, [create(walker, op, SETTING, op.result)])


@handles("async.runtime.set_available", "async.runtime.set_error")
def _set(walker: Walker, op: Operation) -> None:
    token, is_error = walker.awaitable(op.operands[0]), op.name.endswith("error")
    if token.kind != SETTING:
        walker.trace.escape(token)
        return walker.skip(op)
    # A token is set once. So if this is not certain to be reached, another op may yet give it the other state.
    is_certain = not token.signals and not token.has_escaped and walker.guard == token.guard
    token.has_failed = is_error if is_certain else None
    use(walker, op, token)
    signal(walker, op, token)
    return change_count(walker, op, token, -1)


@handles("async.runtime.is_error")
def _is_error(walker: Walker, op: Operation) -> None:
    awaitable = walker.awaitable(op.operands[0])
    use(walker, op, awaitable)
    failed = has_failed(awaitable)
    # Asked too early, even a token that is going to fail says no.
    walker.bind(op.results, [0 if failed is False else -1 if failed and _follows_wait(walker, awaitable) else None])


def _follows_wait(walker: Walker, awaitable: Awaitable) -> bool:
    last = walker.trace.waits[-1] if walker.trace.waits else None
    if last is None or last.awaited is not awaitable:
        return False
    return last.place.actor is walker.actor and last.place.guard <= walker.guard


@handles("async.runtime.store")
def _store(walker: Walker, op: Operation) -> None:
    value = walker.awaitable(op.operands[1])
    use(walker, op, value)
    _touch_storage(walker, op, value, WRITES)
    payload = walker.get(op.operands[0])
    if isinstance(payload, Awaitable):
        payload.times_stored += 1
    give_payload(walker, value, payload)


@handles("async.runtime.load")
def _load(walker: Walker, op: Operation) -> None:
    value = walker.awaitable(op.operands[0])
    use(walker, op, value)
    _touch_storage(walker, op, value, READS)
    walker.bind(op.results, [payload_of(value)])


def _touch_storage(walker: Walker, op: Operation, value: Awaitable, verb: str) -> None:
    value.storage = value.storage or walker.trace.buffer(name_of(value.origin), [], True)
    value.storage.touches.append(Touch(walker.here(op), verb, None))


@handles("async.runtime.add_ref", "async.runtime.drop_ref")
def _count(walker: Walker, op: Operation) -> None:
    count = op.integer("count")
    change_count(walker, op, walker.awaitable(op.operands[0]), count if op.name.endswith("add_ref") else -count)
