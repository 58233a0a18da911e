"""Removes what cannot run and what nothing needs: unreachable blocks, and dead ops and block arguments."""

from __future__ import annotations

from typing import final

from pyasyncopt.ir.branches import change_successor_operands, edges_to, is_branch, successor_bounds, successor_operands
from pyasyncopt.ir.declarations import WRITE
from pyasyncopt.ir.dominance import has_ordered_ops, post_order
from pyasyncopt.ir.effects import effect_kinds, would_be_dead
from pyasyncopt.ir.operation import Block, Operation, Region, Value
from pyasyncopt.ir.traits import RECURSIVE_EFFECTS, TERMINATOR
from pyasyncopt.rewrite.rewriter import Rewriter


def branching_regions(root: Region) -> list[Region]:
    """`root` and the regions inside it, as far as they have several blocks. Inner ones come first."""
    found: list[Region] = []
    _collect_branching(root, found)
    return found


def _collect_branching(region: Region, found: list[Region]) -> None:
    block = region.first
    while block is not None:
        op = block.first
        while op is not None:
            for inner in op.regions:
                _collect_branching(inner, found)
            op = op.next
        block = block.next
    if region.first is not region.last:
        found.append(region)


def erase_unreachable_blocks(root: Region, rewriter: Rewriter) -> bool:
    erased = False
    for region in branching_regions(root):
        reachable = set(post_order(region.entry))
        for block in region.blocks:
            if block not in reachable:
                rewriter.erase_block(block)
                erased = True
    return erased


def is_plainly_live(region: Region) -> bool:
    """A quick test that there is nothing to erase: without branches or cycles, dead code ends in an unused op."""
    block = region.first
    if block is None:
        return True
    if block is not region.last:
        return False
    is_ordered = has_ordered_ops(region)
    op = block.first
    while op is not None:
        if (not is_ordered or not op.is_used) and would_be_dead(op):
            return False
        for inner in op.regions:
            if not is_plainly_live(inner):
                return False
        op = op.next
    return True


def erase_dead_code(root: Region) -> bool:
    """Everything is dead until proved live, so values that only feed each other go too. Says whether an op went."""
    liveness = _Liveness(root)
    for op in liveness.removable:
        if op in liveness.dead_ops:
            op.erase()
    dead = liveness.dead_arguments
    erase_block_arguments([argument for block in liveness.joins for argument in block.arguments if argument in dead])
    return len(liveness.dead_ops) > 0


def erase_block_arguments(arguments: list[Value]) -> None:
    """Along with the operands that branches pass for them."""
    erased: dict[Block, set[int]] = {}
    for argument in arguments:
        assert argument.block is not None
        erased.setdefault(argument.block, set()).add(argument.index)
    changes: dict[Operation, dict[int, list[Value]]] = {}
    for block, edges in edges_to(list(erased)).items():
        for branch, index in edges:
            operands = successor_operands(branch, index)
            kept = [operand for position, operand in enumerate(operands) if position not in erased[block]]
            changes.setdefault(branch, {})[index] = kept
        block.erase_arguments(erased[block])
    for branch, lists in changes.items():
        change_successor_operands(branch, lists)


@final
class DeadOpTest:
    """`is_dead` for a caller that asks about an op again after each change inside it.

    It remembers the write that kept an op alive, and so spares a long body from being searched each time.
    """

    def __init__(self) -> None:
        self._witnesses: dict[Operation, Operation] = {}

    def is_dead(self, op: Operation) -> bool:
        if op.is_used:
            return False
        if op.regions and op.has(RECURSIVE_EFFECTS):
            witness = self._witnesses.get(op)
            if witness is None or not op.contains(witness):
                witness = _writer_in(op)
            if witness is not None:
                self._witnesses[op] = witness
                return False
        return would_be_dead(op)


def _writer_in(op: Operation) -> Operation | None:
    for region in op.regions:
        for block in region.blocks:
            inner = block.last
            while inner is not None:
                if inner.has(RECURSIVE_EFFECTS):
                    found = _writer_in(inner)
                    if found is not None:
                        return found
                elif effect_kinds(inner) & WRITE and not would_be_dead(inner):
                    return inner
                inner = inner.previous
    return None


@final
class _Liveness:
    """An operand that a branch passes on is needed only if the argument that receives it is."""

    def __init__(self, root: Region) -> None:
        self.removable: list[Operation] = []
        self.joins: list[Block] = []  # the blocks with arguments that could go
        self.dead_ops: set[Operation] = set()
        self.dead_arguments: set[Value] = set()
        self._passed: dict[Value, list[Value]] = {}  # the operands that each block argument receives
        self._needed: list[Value] = []
        self._scan(root)
        while self._needed:
            self._revive(self._needed.pop())

    def _scan(self, region: Region) -> None:
        block = region.first
        while block is not None:
            if block.arguments and not block.is_entry:
                self.joins.append(block)
                self.dead_arguments.update(block.arguments)
            op = block.first
            while op is not None:
                self._scan_op(op)
                op = op.next
            block = block.next

    def _scan_op(self, op: Operation) -> None:
        for region in op.regions:
            self._scan(region)
        if op.successors and op.has(TERMINATOR):
            self._scan_branch(op)
        elif would_be_dead(op):
            self.removable.append(op)
            self.dead_ops.add(op)
        else:
            self._need_operands(op)

    def _scan_branch(self, op: Operation) -> None:
        forwarded: set[int] = set()
        for index, successor in enumerate(op.successors):
            if not successor.arguments or not is_branch(op):
                self._needed += successor.arguments
                continue
            start, end = successor_bounds(op, index)
            forwarded.update(range(start, end))
            for argument in successor.arguments:
                self._passed.setdefault(argument, []).append(op.operands[start + argument.index])
        self._needed += [operand for index, operand in enumerate(op.operands) if index not in forwarded]

    def _need_operands(self, op: Operation) -> None:
        for operand in op.operands:
            self._needed.append(operand)

    def _revive(self, value: Value) -> None:
        op = value.op
        if op is None:
            if value in self.dead_arguments:
                self.dead_arguments.remove(value)
                self._needed += self._passed.get(value, [])
        elif op in self.dead_ops:
            self.dead_ops.remove(op)
            self._need_operands(op)
