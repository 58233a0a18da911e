"""Rewrites that replace an op with the one region that it is known to run."""

from __future__ import annotations

from pyasyncopt.dialects import cf
from pyasyncopt.dialects.scf.iteration import trip_count
from pyasyncopt.dialects.scf.ops import EXECUTE_REGION, YIELD
from pyasyncopt.ir.attributes import FALSE, TRUE
from pyasyncopt.ir.operation import Block, Operation, Value
from pyasyncopt.ir.traits import FUNCTION
from pyasyncopt.rewrite.rewriter import Rewriter


def replace_with_block(op: Operation, rewriter: Rewriter, block: Block, arguments: list[Value] | None = None) -> None:
    terminator = block.terminator
    rewriter.inline_block_before(block, op, arguments)
    rewriter.replace(op, terminator.operands)
    rewriter.erase(terminator)


def inline_single_block(op: Operation, rewriter: Rewriter) -> bool:
    """A `scf.execute_region` of one block is its ops. A terminator of another dialect is taken for a yield."""
    if "no_inline" in op.attribute_view or not op.regions[0].has_one_block:
        return False
    if op.body.terminator.operand_types != op.result_types or op.body.terminator.results:
        return False
    replace_with_block(op, rewriter, op.body)
    return True


def inline_blocks(op: Operation, rewriter: Rewriter) -> bool:
    """The blocks of a `scf.execute_region` join the region around it, where that may have many."""
    parent = op.parent_op
    if "no_inline" in op.attribute_view or parent is None:
        return False
    if not parent.has(FUNCTION) and parent.definition is not EXECUTE_REGION:
        return False
    head = op.block
    tail = rewriter.split_block(head, op)
    rewriter.move_to_end(head)
    cf.branch(rewriter, op.body)
    for block in op.regions[0].blocks:
        terminator = block.terminator
        if terminator.definition is YIELD:
            rewriter.stand_at(terminator)
            cf.branch(rewriter, tail, terminator.operands)
            rewriter.erase(terminator)
    tail.region.take_blocks(op.regions[0], tail)
    rewriter.replace(op, [tail.add_argument(result.type, op.location) for result in op.results])
    return True


def inline_known_branch(op: Operation, rewriter: Rewriter) -> bool:
    """For a `scf.if` on a constant."""
    condition = op.operands[0].constant
    if condition is not TRUE and condition is not FALSE:
        return False
    taken = op.regions[0 if condition is TRUE else 1].first
    if taken is None:
        rewriter.erase(op)
    else:
        replace_with_block(op, rewriter, taken)
    return True


def inline_known_case(op: Operation, rewriter: Rewriter) -> bool:
    """For a `scf.index_switch` on a constant."""
    chosen = op.operands[0].constant_int
    if chosen is None:
        return False
    cases = op.integers("cases")
    replace_with_block(op, rewriter, op.regions[cases.index(chosen) + 1 if chosen in cases else 0].entry)
    return True


def remove_trivial_loop(op: Operation, rewriter: Rewriter) -> bool:
    """For a `scf.for` that runs at most once, or that runs and only yields values from outside."""
    operands = op.operands
    count = trip_count(operands[0], operands[1], operands[2], "unsignedCmp" not in op.attribute_view)
    if count is None:
        return False
    body = op.body
    if count == 0:
        rewriter.replace(op, operands[3:])
    elif count == 1:
        replace_with_block(op, rewriter, body, [operands[0], *operands[3:]])
    elif body.first is body.last and all(value.block is not body for value in body.terminator.operands):
        rewriter.replace(op, body.terminator.operands)
    else:
        return False
    return True
