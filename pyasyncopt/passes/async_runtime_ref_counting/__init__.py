"""`-async-runtime-ref-counting`: adds and drops references to tokens, values and groups, by liveness.

The ownership rule: on every path, each SSA name holds one reference from its definition until it is no longer live.

- A name is born with its reference: from the caller, the callee, the runtime, or the branch or region op that passes
  the object on. Only a second name for what something else holds (`arith.select`, a loaded payload) adds its own.
- A use that passes the object on under a new name takes a reference with it. A terminator hands over the dying name's
  own; for any other such use one is added first.
- A name that dies in a block drops its reference after its last use there, and one that dies on an edge drops it on
  that edge. A use inside a region counts as a use by the op around it, so a region only borrows names from outside.
- A suspended coroutine keeps what it holds: nothing dies on the edges of `async.coro.suspend`.
"""

from __future__ import annotations

from pyasyncopt.analysis.liveness import Liveness
from pyasyncopt.dialects import async_
from pyasyncopt.ir.branches import is_branch
from pyasyncopt.ir.operation import Operation, Region, Value
from pyasyncopt.passes.async_runtime_ref_counting.edges import count_on_edges, unknown_flow
from pyasyncopt.passes.context import PassContext
from pyasyncopt.passes.references import (
    consumes,
    count_op,
    insert_after_definition,
    is_exit,
    is_second_name,
    scopes,
)


def run(op: Operation, context: PassContext) -> None:
    for scope in scopes(op):
        scope.require_lowered()
        _count(scope.values)
        if not scope.inner:
            context.done_with(scope.root)


def _count(values: list[Value]) -> None:
    by_region: dict[Region, list[Value]] = {}
    for value in values:
        assert value.defining_block is not None
        region = value.defining_block.region
        by_region.setdefault(region, []).append(value)
        _add_for_consumers(value, region)
    for region, defined in by_region.items():
        liveness = Liveness(region, defined)
        for value in defined:
            _drop_in_blocks(value, liveness)
        count_on_edges(region, defined, liveness)
    for value in values:
        if is_second_name(value):
            # Last, so that it lands ahead of the drops that follow the same op.
            insert_after_definition(value, async_.RUNTIME_ADD_REF)


def _add_for_consumers(value: Value, region: Region) -> None:
    handed_to: set[Operation] = set()
    for use in value.uses():
        user = use.owner
        if user.successors and not is_branch(user):
            raise unknown_flow(user)
        if not consumes(use):
            continue
        if user.block.parent is region and is_exit(user) and user not in handed_to:
            handed_to.add(user)
        else:
            user.block.insert(count_op(async_.RUNTIME_ADD_REF, value), user)


def _drop_in_blocks(value: Value, liveness: Liveness) -> None:
    home, last_users, itself = value.defining_block, liveness.last_users[value], liveness.set_of(value)
    assert home is not None
    if home not in last_users and not (itself and itself & liveness.live_out(home)):
        insert_after_definition(value, async_.RUNTIME_DROP_REF)
    for block, last in last_users.items():
        if last.successors or (itself and itself & liveness.live_out(block)):
            continue
        if not is_exit(last):
            block.insert(count_op(async_.RUNTIME_DROP_REF, value), last.next)
        elif last.regions and any(value in region.captured_values() for region in last.regions):
            raise last.error("cannot have its references counted: its regions hold the last use of a token or value")
