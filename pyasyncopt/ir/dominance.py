"""Which blocks and values dominate which."""

from __future__ import annotations

from collections.abc import Callable
from typing import final

from pyasyncopt.ir.operation import Block, Operation, Region, Value
from pyasyncopt.ir.traits import FOREIGN, GRAPH_REGIONS


def _successors(block: Block) -> list[Block]:
    return block.successors


def post_order(entry: Block, successors: Callable[[Block], list[Block]] = _successors) -> list[Block]:
    """The blocks that `entry` reaches, each after its `successors`, back edges aside."""
    order: list[Block] = []
    seen = {entry}
    stack = [(entry, successors(entry), 0)]
    while stack:
        block, targets, index = stack.pop()
        if index == len(targets):
            order.append(block)
            continue
        stack.append((block, targets, index + 1))
        successor = targets[index]
        if successor not in seen:
            seen.add(successor)
            stack.append((successor, successors(successor), 0))
    return order


def has_ordered_ops(region: Region) -> bool:
    """Whether a definition must come before its uses in `region`."""
    owner = region.parent
    return not region.has_one_block or owner is None or not owner.has(GRAPH_REGIONS | FOREIGN)


@final
class DominatorTree:
    """Of the reachable blocks of one region. `children` lists each block's in reverse post-order."""

    def __init__(self, region: Region) -> None:
        order = post_order(region.entry)[::-1]
        parents = _immediate_dominators(order)
        self.children: dict[Block, list[Block]] = {block: [] for block in order}
        self.parent = {order[index]: order[parents[index]] for index in range(1, len(order))}
        for block, parent in self.parent.items():
            self.children[parent].append(block)
        # Numbered in pre-order, a block's subtree is one interval.
        self._size = dict.fromkeys(order, 1)
        for block in order[:0:-1]:
            self._size[self.parent[block]] += self._size[block]
        self._start = {order[0]: 0}
        for block in order:
            start = self._start[block] + 1
            for child in self.children[block]:
                self._start[child] = start
                start += self._size[child]

    def is_reachable(self, block: Block) -> bool:
        return block in self._start

    def dominates(self, first: Block, second: Block) -> bool:
        """Everything dominates an unreachable block."""
        if second not in self._start:
            return True
        return first in self._start and 0 <= self._start[second] - self._start[first] < self._size[first]


def _immediate_dominators(order: list[Block]) -> list[int]:
    """Cooper, Harvey and Kennedy's iteration, over positions in reverse post-order."""
    position = {block: index for index, block in enumerate(order)}
    # Latest first: each step up the tree then serves all the predecessors that follow.
    predecessors = [
        sorted([position[other] for other in block.predecessors if other in position], reverse=True) for block in order
    ]
    parents = [0] + [-1] * (len(order) - 1)
    changed = True
    while changed:
        changed = False
        for index in range(1, len(order)):
            common = -1
            for other in predecessors[index]:
                if parents[other] < 0:
                    continue
                while common >= 0 and other != common:
                    if other > common:
                        other = parents[other]
                    else:
                        common = parents[common]
                common = other
            if parents[index] != common:
                parents[index] = common
                changed = True
    return parents


@final
class Dominance:
    """Answers for any region, building its tree when first asked. Stale once the branches change."""

    def __init__(self) -> None:
        self._trees: dict[Region, DominatorTree] = {}

    def tree(self, region: Region) -> DominatorTree:
        tree = self._trees.get(region)
        if tree is None:
            tree = self._trees[region] = DominatorTree(region)
        return tree

    def is_reachable(self, block: Block) -> bool:
        return block.is_entry or self.tree(block.region).is_reachable(block)

    def is_available(self, value: Value, user: Operation) -> bool:
        """Whether `user` may have `value` as an operand."""
        home = value.defining_block
        if home is None:
            return False
        ancestor: Operation | None = user
        while ancestor is not None and (ancestor.parent is None or ancestor.parent.parent is not home.parent):
            ancestor = ancestor.parent_op
        if ancestor is None:
            return False
        if ancestor.parent is not home:
            return self.tree(home.region).dominates(home, ancestor.block)
        return value.op is None or not has_ordered_ops(home.region) or value.op.is_before(ancestor)
