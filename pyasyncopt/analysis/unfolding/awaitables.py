"""Follows tokens, values and groups: making, setting and awaiting them, and counting their references."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from pyasyncopt.analysis.unfolding.scalars import assuming, is_free, restrict
from pyasyncopt.analysis.unfolding.trace import MEMBERS, SETTING, Awaitable, Known, Touch, Waiting
from pyasyncopt.analysis.unfolding.values import Frame
from pyasyncopt.analysis.unfolding.walker import Walker
from pyasyncopt.hazards.reports import TASK, WRITES, Actor, name_of
from pyasyncopt.interfaces.control import Asserts
from pyasyncopt.interfaces.order import Waits
from pyasyncopt.interfaces.signals import CountsReferences, CreatesGroup, Fulfils, JoinsGroup, StoresPayload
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
    walker.trace.is_concurrent = True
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


def follow_wait(walker: Walker, op: Operation, waits: Waits) -> None:
    frame = walker.frame
    if waits.passes_errors and frame.is_async_function and frame.detached is None:
        frame.detached = walker.path([])
        _become(walker, TASK, frame.calls[-1])
    payloads = []
    for operand in op.group(waits.on):
        use(walker, op, walker.awaitable(operand))
        awaited = wait_for(walker, op, operand)
        if waits.passes_errors:
            pass_on_failure(walker, awaited)
        payloads += [payload_of(awaited)] if op.results else []
    walker.bind(op.results, payloads)


def follow_assertion(walker: Walker, op: Operation, asserts: Asserts) -> None:
    """An assertion that may hold is taken to hold."""
    condition = walker.value(op.value(asserts.condition)) if asserts.condition else 0
    if assuming(walker.guard, condition) is None:
        walker.fail()
    elif not isinstance(condition, int):
        walker.frame.may_fail = True
        walker.wishes.asserted(condition)
        if is_free(condition):  # It may rule out any branch that was taken on the way here.
            restrict(walker.passed_facts)
            walker.passed_facts.clear()


def create_group(walker: Walker, op: Operation, creates: CreatesGroup) -> None:
    group = create(walker, op, MEMBERS, op.result)
    group.size, group.has_failed = walker.value(op.value(creates.size)), False
    walker.bind(op.results, [group])


def join_group(walker: Walker, op: Operation, joins: JoinsGroup) -> None:
    member, group = walker.awaitable(op.value(joins.member)), walker.awaitable(op.value(joins.group))
    use(walker, op, member)
    use(walker, op, group)
    signal(walker, op, group)
    group.ready.causes.append(member.ready)
    group.members.append(member)
    if group.kind == MEMBERS and not group.has_failed and member.has_failed is not False:
        group.has_failed = None if walker.guard else member.has_failed
    walker.bind(op.results)


def promise(walker: Walker, op: Operation) -> None:
    walker.bind(op.results, [create(walker, op, SETTING, op.result)])


def fulfil(walker: Walker, op: Operation, fulfils: Fulfils) -> None:
    token = walker.awaitable(op.value(fulfils.promise))
    if token.kind != SETTING:
        walker.trace.escape(token)
        return walker.skip(op)
    # A token is set once. So if this is not certain to be reached, another op may yet give it the other state.
    is_certain = not token.signals and not token.has_escaped and walker.guard == token.guard
    token.has_failed = fulfils.is_error if is_certain else None
    use(walker, op, token)
    signal(walker, op, token)
    return change_count(walker, op, token, -1)


def store_payload(walker: Walker, op: Operation, stores: StoresPayload) -> None:
    value = walker.awaitable(op.value(stores.into))
    touch_storage(walker, op, value, WRITES)
    payload = walker.get(op.value(stores.payload))
    if isinstance(payload, Awaitable):
        payload.times_stored += 1
    give_payload(walker, value, payload)


def touch_storage(walker: Walker, op: Operation, value: Awaitable, verb: str) -> None:
    use(walker, op, value)
    value.storage = value.storage or walker.trace.buffer(name_of(value.origin), [], True)
    value.storage.touches.append(Touch(walker.here(op), verb, None))


def count_references(walker: Walker, op: Operation, counts: CountsReferences) -> None:
    change_count(walker, op, walker.awaitable(op.value(counts.counted)), counts.sign * op.integer(counts.count))
