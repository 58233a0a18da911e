"""The order of a region's blocks, and the loops among them."""

from __future__ import annotations

from typing import final

from pyasyncopt.ir.dominance import DominatorTree, post_order
from pyasyncopt.ir.operation import Block, Region


@final
class BlockLayout:
    """`blocks` are those that can be reached, in reverse post-order: only a loop's back edge goes to a lower rank."""

    def __init__(self, region: Region) -> None:
        self.blocks = post_order(region.entry)[::-1]
        self.ranks = {block: rank for rank, block in enumerate(self.blocks)}
        self.branches = [block.terminator for block in self.blocks if block.successors]
        tree = DominatorTree(region)
        self.is_reducible = all(
            self.ranks[target] > self.ranks[branch.block] or tree.dominates(target, branch.block)
            for branch in self.branches
            for target in branch.successors
        )

    def loop(self, header: Block) -> dict[Block, None]:
        """The blocks of the loop that starts at `header`, in a reducible region."""
        loop = {header: None}
        pending = [latch for latch in header.predecessors if self.ranks.get(latch, -1) >= self.ranks[header]]
        while pending:
            block = pending.pop()
            if block not in loop and block in self.ranks:
                loop[block] = None
                pending += block.predecessors
        return loop
