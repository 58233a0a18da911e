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

from typing import final

from pyasyncopt.analysis.liveness import LiveRange
from pyasyncopt.dialects import async_, cf
from pyasyncopt.ir.branches import is_branch, set_successor_operands, successor_operands
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.operation import Block, Operation, Value
from pyasyncopt.passes.context import PassContext
from pyasyncopt.passes.references import (
    consumes,
    count_op,
    counted_values,
    insert_after_definition,
    is_exit,
    is_second_name,
    require_lowered,
)


def run(op: Operation, context: PassContext) -> None:
    ops = op.walk(post_order=True)
    require_lowered(ops)
    # All is planned before anything changes, because new blocks and uses would blur the liveness.
    plans = [_Plan(value) for value in counted_values(ops)]
    edges = _Edges()
    for plan in plans:
        plan.apply(edges)
    for plan in plans:
        if is_second_name(plan.value):
            # Last, so that it lands ahead of the drops that follow the same op.
            insert_after_definition(plan.value, async_.RUNTIME_ADD_REF)


@final
class _Plan:
    """Where one name adds and drops. An op or edge is listed once for each reference."""

    def __init__(self, value: Value) -> None:
        self.value = value
        self.is_unused = not value.is_used
        self.adds_before: list[Operation] = []
        self.drops_after: list[Operation] = []
        self.drops_on_edges: list[tuple[Operation, int]] = []
        if self.is_unused:
            return
        live = LiveRange(value)
        for use in value.uses():
            user = use.owner
            if user.successors and not is_branch(user):
                raise user.error("cannot have its references counted: what it passes to its successors is not known")
            if consumes(use):
                self.adds_before.append(user)
        for block, last in live.last_users.items():
            if block not in live.live_out:
                self._die_at(last, live)
        for block in live.live_out:
            self._leave_by(block.terminator, live)

    def _die_at(self, last: Operation, live: LiveRange) -> None:
        if last.successors:
            self._leave_by(last, live)
        elif not is_exit(last):
            self.drops_after.append(last)
        elif last.regions and any(self.value in region.captured_values() for region in last.regions):
            raise last.error("cannot have its references counted: its regions hold the last use of a token or value")
        else:
            self.adds_before.remove(last)

    def _leave_by(self, branch: Operation, live: LiveRange) -> None:
        """Holds as many references as the hungriest edge needs, and drops the surplus on the others."""
        if branch.definition is async_.CORO_SUSPEND:
            return
        passes_operands = self.value in branch.operands
        needs = [
            int(successor in live.live_in)
            + (successor_operands(branch, index).count(self.value) if passes_operands else 0)
            for index, successor in enumerate(branch.successors)
        ]
        held = max(needs)
        self.adds_before += [branch] * (held - 1)
        for index, needed in enumerate(needs):
            if needed < held and _first_alike_edge(branch, index) == index:
                self.drops_on_edges += [(branch, index)] * (held - needed)

    def apply(self, edges: _Edges) -> None:
        value = self.value
        if self.is_unused:
            insert_after_definition(value, async_.RUNTIME_DROP_REF)
        for op in self.drops_after:
            op.block.insert(count_op(async_.RUNTIME_DROP_REF, value), op.next)
        for op in self.adds_before:
            op.block.insert(count_op(async_.RUNTIME_ADD_REF, value), op)
        for branch, index in self.drops_on_edges:
            block = edges.block_on(branch, index, value)
            block.insert(count_op(async_.RUNTIME_DROP_REF, value), block.first)


def _first_alike_edge(branch: Operation, index: int) -> int:
    """Edges of one branch to a block without arguments count as one."""
    successor = branch.successors[index]
    return index if successor.arguments else branch.successors.index(successor)


@final
class _Edges:
    def __init__(self) -> None:
        self._blocks: dict[tuple[Operation, int], Block] = {}

    def block_on(self, branch: Operation, index: int, value: Value) -> Block:
        """A block that runs on this edge and no other: the successor, or a new one on the way to it."""
        block = self._blocks.get((branch, index))
        if block is None:
            successor = branch.successors[index]
            alike = [
                other
                for other, target in enumerate(branch.successors)
                if other == index or (target is successor and not successor.arguments)
            ]
            block = successor if len(successor.incoming) == len(alike) else _split_edge(branch, alike, value)
            self._blocks[branch, index] = block
        return block


def _split_edge(branch: Operation, indices: list[int], value: Value) -> Block:
    successor, block = branch.successors[indices[0]], Block()
    successor.region.insert(block, successor)
    operands: list[Value] = []
    if successor.arguments:
        if not is_branch(branch):
            raise branch.error("cannot have its references counted: what it passes to its successors is not known")
        operands = successor_operands(branch, indices[0])
        set_successor_operands(branch, indices[0], [])
    cf.branch(Builder.at_end(block, value.location), successor, operands)
    for index in indices:
        branch.set_successor(index, block)
    return block
