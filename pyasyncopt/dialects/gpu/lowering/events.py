"""Destroys each event once, after its last use.

The runtime does not count references, so each value owns its event. Waiting for it borrows it. Any other use, such as
an operand of a branch, a loop or a call, hands an event over: its own if that is the last use, and otherwise a copy.
"""

from __future__ import annotations

from typing import Final

from pyasyncopt.analysis.liveness import Liveness
from pyasyncopt.conversion.casts import CAST
from pyasyncopt.dialects import arith, async_, cf
from pyasyncopt.dialects.gpu.lowering.library import called, copy_event, invoke
from pyasyncopt.ir.branches import is_branch, set_successor_operands, successor_operands
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.operation import Block, Operation, Region, Use, Value
from pyasyncopt.ir.traits import TERMINATOR

_BORROWERS: Final = ("StreamWaitEvent", "EventSynchronize", "EventRecord")


def manage_events(events: list[Value]) -> None:
    events = [_owned(event) for event in events]
    captures: set[Operation] = set()
    for event in events:  # which grows by the events that tasks are given
        taken = _give_to_tasks(event)
        captures.update(taken)
        events += [capture.result for capture in taken]
    by_region: dict[Region, list[Value]] = {}
    for event in events:
        assert event.defining_block is not None
        by_region.setdefault(event.defining_block.region, []).append(event)
    for region, own in by_region.items():
        _manage_region(region, own, captures)
    for event in events:
        if event.op is not None and event.op.definition is arith.SELECT:
            _destroy_unchosen(event.op)
    for capture in captures:
        capture.replace_with(capture.operands.copy())


def _destroy_unchosen(select: Operation) -> None:
    condition, first, second = select.operands
    builder = Builder.behind(select)
    invoke(builder, "EventDestroy", [builder.create(arith.SELECT, [condition, second, first]).result])


def _behind(value: Value) -> Builder:
    assert value.defining_block is not None
    return Builder.at_start(value.defining_block, value.location) if value.op is None else Builder.behind(value.op)


def _owned(event: Value) -> Value:
    """`event`, or a copy for its users where others may read the same one."""
    holder = _async_value_of(event)
    if holder is None or _has_one_reader(holder):
        return event
    uses, copy = event.uses(), copy_event(_behind(event), event)
    for use in uses:
        use.owner.set_operand(use.index, copy)
    return copy


def _async_value_of(payload: Value) -> Value | None:
    if payload.op is not None:
        return payload.op.operands[0] if payload.op.definition in (async_.AWAIT, async_.RUNTIME_LOAD) else None
    task = None if payload.block is None else payload.block.parent_op
    return task.group("bodyOperands")[payload.index] if task is not None and task.definition is async_.EXECUTE else None


def _has_one_reader(value: Value) -> bool:
    task = value.defined_by(async_.EXECUTE)
    return task is not None and value.has_one_use and value.users()[0].parent is task.parent


def _give_to_tasks(event: Value) -> list[Operation]:
    """A task may outlive the event's owner, so it gets its own, through a cast that stands for an argument."""
    assert event.defining_block is not None
    region = event.defining_block.region
    tasks: dict[Operation, list[Use]] = {}
    for use in event.uses():
        task, op = None, use.owner
        while op.block.parent is not region and op.parent_op is not None:
            op = op.parent_op
            task = op if op.definition is async_.EXECUTE else task
        if task is not None:
            tasks.setdefault(task, []).append(use)
    captures: list[Operation] = []
    for task, uses in tasks.items():
        captures.append(Builder.at_start(task.body, task.location).create(CAST, [event], [event.type]))
        for use in uses:
            use.owner.set_operand(use.index, captures[-1].result)
    return captures


def _split_edge(branch: Operation, index: int) -> Block:
    """A new block between `branch` and a successor. The operands are handed on from there."""
    target, between = branch.successors[index], Block()
    if not is_branch(branch):
        raise branch.error("is a branch that is not known here, so the GPU events that end at it cannot be destroyed")
    branch.block.region.insert(between, target)
    Builder.at_end(between, branch.location).create(cf.BR, [successor_operands(branch, index)], successors=[target])
    set_successor_operands(branch, index, [])
    branch.set_successor(index, between)
    return between


def _manage_region(region: Region, events: list[Value], captures: set[Operation]) -> None:
    # Only the edge that is taken may hand an event over.
    for branch in dict.fromkeys([user for event in events for user in event.users() if len(user.successors) > 1]):
        for index, target in enumerate(branch.successors):
            if target.arguments:
                _split_edge(branch, index)
    liveness = Liveness(region, events)
    dying = [
        (block.terminator, index, liveness.members(liveness.live_out(block) & ~liveness.live_in(target)))
        for block in region.blocks
        for index, target in enumerate(block.successors)
    ]
    for event in events:
        _manage(event, liveness, captures)
    for branch, index, dead in dying:
        if dead:
            target = branch.successors[index]
            builder = Builder.at_start(
                target if len(target.incoming) == 1 else _split_edge(branch, index), branch.location
            )
            for event in dead:
                invoke(builder, "EventDestroy", [event])


def _manage(event: Value, liveness: Liveness, captures: set[Operation]) -> None:
    home, last_users = event.defining_block, liveness.last_users[event]
    assert home is not None
    # The ops after which it is dead, with the uses that they hold.
    ends: dict[Operation, list[Use]] = {
        last: [] for block, last in last_users.items() if not liveness.live_out(block) & liveness.set_of(event)
    }
    handed: dict[Use, Operation] = {}  # and the op that a copy would go ahead of
    for use in event.uses():
        op = use.owner.parent_op if use.owner in captures else use.owner
        assert op is not None
        if called(op) not in _BORROWERS:
            handed[use] = op
        while op.block.parent is not home.parent and op.parent_op is not None:
            op = op.parent_op
        ends.get(op, []).append(use)
    for last, uses in ends.items():
        if all(handed.get(use) is last for use in uses):
            del handed[uses[-1]]
        elif not last.has(TERMINATOR):
            invoke(Builder.behind(last), "EventDestroy", [event])
    if not last_users:
        invoke(_behind(event), "EventDestroy", [event])
    for use, op in handed.items():
        use.owner.set_operand(use.index, copy_event(Builder.ahead_of(op), event))
