"""The order of a region's blocks, and the loops among them."""

from __future__ import annotations

from typing import Final, TypeAlias, final

from pyasyncopt.ir.dominance import DominatorTree, post_order
from pyasyncopt.ir.operation import Block, Region

_MOST_NESTING: Final = 32

# Blocks in order, with a list in place of each loop. A loop's header comes first in it.
Nest: TypeAlias = "list[Block | Nest]"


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

    def nest(self) -> Nest | None:
        """None if the loops are not plain to see."""
        nest: Nest = []
        open_loops = [(nest, len(self.blocks))]  # each with the rank of its last block
        for rank, block in enumerate(self.blocks):
            while open_loops[-1][1] < rank:
                open_loops.pop()
            if any(self.ranks.get(source, -1) >= rank for source in block.predecessors):
                last = max([self.ranks[member] for member in self.loop(block)])
                if not self.is_reducible or last > open_loops[-1][1] or len(open_loops) > _MOST_NESTING:
                    return None
                loop: Nest = []
                open_loops[-1][0].append(loop)
                open_loops.append((loop, last))
            open_loops[-1][0].append(block)
        return nest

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


def blocks_in(part: Block | Nest) -> list[Block]:
    return [part] if isinstance(part, Block) else [block for inner in part for block in blocks_in(inner)]
