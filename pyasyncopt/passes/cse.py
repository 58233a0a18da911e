"""`-cse`: replaces an op with an equal one that dominates it, and erases unused ops on the way.

Ops without effects always qualify. One that only reads does so within its block, up to the next op that may write.
"""

from __future__ import annotations

from typing import final

from pyasyncopt.ir.declarations import READ, WRITE
from pyasyncopt.ir.dominance import DominatorTree, has_ordered_ops
from pyasyncopt.ir.effects import effect_kinds, is_dead
from pyasyncopt.ir.locations import UNKNOWN
from pyasyncopt.ir.operation import Block, Operation, Region
from pyasyncopt.ir.pulse import PULSE
from pyasyncopt.ir.traits import FOREIGN, ISOLATED, RECURSIVE_EFFECTS, TERMINATOR
from pyasyncopt.passes.context import PassContext
from pyasyncopt.rewrite.equivalence import Key, op_key


def run(op: Operation, context: PassContext) -> None:
    # Erased last, as in mlir-opt: until then they count as users, and as part of the ops around them.
    redundant: dict[Operation, bool] = {}  # whether each was dead, rather than merged
    for region in op.regions:
        _Scope(redundant).simplify_region(region)
    for found in redundant:
        found.erase()
    dead = sum(redundant.values())
    context.count("num-cse'd", "Number of operations CSE'd", len(redundant) - dead)
    context.count("num-dce'd", "Number of operations DCE'd", dead)
    context.changed = len(redundant) > 0  # as in mlir-opt, which verifies only after it erased something


@final
class _Scope:
    """What is available inside one isolated op."""

    def __init__(self, redundant: dict[Operation, bool]) -> None:
        self._redundant = redundant
        self._available: dict[Key, Operation] = {}  # oldest first, so that leaving a block drops from the end

    def simplify_region(self, region: Region) -> None:
        if region.is_empty:
            return
        size = len(self._available)
        if region.has_one_block:
            self._simplify_block(region.entry, has_ordered_ops(region))
        else:
            self._simplify_dominator_tree(region)
        self._truncate(size)

    def _simplify_dominator_tree(self, region: Region) -> None:
        children = DominatorTree(region).children
        pending = [(region.entry, len(self._available))]
        while pending:
            block, size = pending.pop()
            self._truncate(size)
            self._simplify_block(block, True)
            pending += [(child, len(self._available)) for child in reversed(children[block])]

    def _truncate(self, size: int) -> None:
        while len(self._available) > size:
            self._available.popitem()

    def _simplify_block(self, block: Block, is_ordered: bool) -> None:
        reads: dict[Key, Operation] = {}
        op = block.first
        while op is not None:
            PULSE.beat()
            if op.regions:
                scope = _Scope(self._redundant) if op.has(ISOLATED | FOREIGN) else self
                for region in op.regions:
                    scope.simplify_region(region)
            kinds = effect_kinds(op)
            if is_dead(op):
                self._redundant[op] = True
            elif kinds == 0:
                self._merge(op, self._available, is_ordered)
            elif kinds == READ and not op.has(RECURSIVE_EFFECTS):
                self._merge(op, reads, is_ordered)
            if kinds & WRITE:
                reads.clear()
            op = op.next

    def _merge(self, op: Operation, known: dict[Key, Operation], is_ordered: bool) -> None:
        if op.has(TERMINATOR):
            return
        for region in op.regions:
            if region.first is not region.last:
                return
        existing = known.setdefault(op_key(op), op)
        if existing is op:
            return
        for result in op.results:
            if is_ordered:
                result.replace_uses(existing.results[result.index])
                continue
            # A user that came first is already known by its operands, which must then stay as they are.
            for use in result.uses():
                if op_key(use.owner) not in self._available:
                    use.owner.set_operand(use.index, existing.results[result.index])
        if not op.is_used:
            self._redundant[op] = False
        if existing.location is UNKNOWN:
            existing.location = op.location
