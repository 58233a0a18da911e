"""The order of a region's blocks, and the loops among them."""

from __future__ import annotations

from typing import final

from pyasyncopt.ir.dominance import DominatorTree, post_order
from pyasyncopt.ir.operation import Block, Region


@final
class BlockLayout:
    """`blocks` are those that can be reached. Only a loop's back edge goes to a lower rank.

    All of a loop comes before what follows it, so that the ways out of it meet there and that code is followed once.
    """

    def __init__(self, region: Region) -> None:
        self._order(post_order(region.entry)[::-1])
        self.branches = [block.terminator for block in self.blocks if block.successors]
        tree = DominatorTree(region)
        self.is_reducible = all(
            self.ranks[target] > self.ranks[branch.block] or tree.dominates(target, branch.block)
            for branch in self.branches
            for target in branch.successors
        )
        if self.is_reducible:
            self._order(post_order(region.entry, self._exits_then_successors)[::-1])

    def _order(self, blocks: list[Block]) -> None:
        self.blocks = blocks
        self.ranks = {block: rank for rank, block in enumerate(blocks)}

    def _exits_then_successors(self, block: Block) -> list[Block]:
        return [target for _, target in exits_of(self.loop(block))] + block.successors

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


def exits_of(loop: dict[Block, None]) -> list[tuple[Block, Block]]:
    return [(block, target) for block in loop for target in block.successors if target not in loop]
