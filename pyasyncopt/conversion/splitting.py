"""Cuts a block in two, for a pattern that turns its op into branches."""

from __future__ import annotations

from pyasyncopt.ir.operation import Block, Operation


def cut_before(op: Operation) -> tuple[Block, Block]:
    """The block of what precedes `op`, with the arguments and predecessors, and the block of `op` and the rest.

    Only the shorter part moves, so cutting at each op of a long block takes linear time. Either block may be new.
    """
    block = op.block
    earlier, later = op.previous, op.next
    while earlier is not None and later is not None:
        earlier, later = earlier.previous, later.next
    if later is None:
        return block, block.split_before(op)
    head = Block()
    block.region.insert(head, block)
    while block.first is not None and block.first is not op:
        moved = block.first
        moved.detach()
        head.append(moved)
    head.arguments, block.arguments = block.arguments, []
    for argument in head.arguments:
        argument.block = head
    head.incoming, block.incoming = block.incoming, []
    for branch in head.incoming:
        branch.successors[branch.successors.index(block)] = head
    return head, block
