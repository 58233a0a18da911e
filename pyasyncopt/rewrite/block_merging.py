"""Aggressive region simplification: merges blocks that do the same, and drops arguments that never vary."""

from __future__ import annotations

from pyasyncopt.ir.branches import change_successor_operands, edges_to, is_branch, successor_operands
from pyasyncopt.ir.operation import Block, Operation, Region, Value
from pyasyncopt.rewrite.dead_code import erase_block_arguments
from pyasyncopt.rewrite.equivalence import Key, add_signature


def merge_identical_blocks(region: Region) -> bool:
    """Blocks may differ in the values that they use from outside; those become arguments of the one that stays."""
    clusters: dict[Key, list[Block]] = {}
    for block in region.blocks[1:]:
        if _is_self_contained(block):
            clusters.setdefault(_block_key(block), []).append(block)
    merged = False
    for blocks in clusters.values():
        # An earlier merge may have given one of them more to pass to its successors.
        if len(blocks) > 1 and len({_block_key(block) for block in blocks}) == 1:
            merged |= _merge(blocks)
    return merged


def _is_self_contained(block: Block) -> bool:
    """It holds no other block, and no other block uses its values."""
    values = block.arguments.copy()
    for op in block.ops:
        if any(not region.is_empty for region in op.regions):
            return False
        values += op.results
    return all(user.parent is block for value in values for user in value.users())


def _block_key(block: Block) -> Key:
    """A value from outside counts only by its type."""
    numbers = {argument: argument.index for argument in block.arguments}
    parts: list[object] = [tuple(block.argument_types), tuple(block.successors)]
    for op in block.ops:
        add_signature(op, parts)
        parts.append(tuple([numbers.get(operand, operand.type) for operand in op.operands]))
        for result in op.results:
            numbers[result] = len(numbers)
    return tuple(parts)


def _merge(blocks: list[Block]) -> bool:
    leader = blocks[0]
    differences = _differences(blocks)
    if differences and not all(_has_only_plain_branches(block) for block in blocks):
        return False
    for values, uses in differences.items():
        argument = leader.add_argument(values[0].type, values[0].location)
        for op, index in uses:
            op.set_operand(index, argument)
    changes: dict[Operation, dict[int, list[Value]]] = {}
    for position, edges in enumerate(edges_to(blocks).values()):
        passed = [values[position] for values in differences]
        for branch, index in edges:
            changes.setdefault(branch, {})[index] = successor_operands(branch, index) + passed
    for branch, lists in changes.items():
        change_successor_operands(branch, lists)
    _redirect(blocks[1:], leader)
    return True


def _redirect(blocks: list[Block], leader: Block) -> None:
    """Erases the `blocks`, whose branches go to `leader` instead."""
    indices: dict[tuple[Operation, Block], list[int]] = {}
    for branch in dict.fromkeys([branch for block in blocks for branch in block.incoming]):
        for index in range(len(branch.successors) - 1, -1, -1):
            indices.setdefault((branch, branch.successors[index]), []).append(index)
    for block in blocks:
        while block.incoming:
            branch = block.incoming[-1]
            branch.set_successor(indices[branch, block].pop(), leader)
        block.erase()


def _differences(blocks: list[Block]) -> dict[tuple[Value, ...], list[tuple[Operation, int]]]:
    """Where the first block has an operand that the others do not share, by the value that each block has there."""
    found: dict[tuple[Value, ...], list[tuple[Operation, int]]] = {}
    bodies = [block.ops for block in blocks]
    for position, op in enumerate(bodies[0]):
        for index, operand in enumerate(op.operands):
            values = tuple([body[position].operands[index] for body in bodies])
            if operand.defining_block is not blocks[0] and len(set(values)) > 1:
                found.setdefault(values, []).append((op, index))
    return found


def _has_only_plain_branches(block: Block) -> bool:
    return all(is_branch(branch) for branch in block.incoming)


def drop_redundant_arguments(region: Region) -> bool:
    """An argument that gets the same value along every edge is that value."""
    joins = [block for block in region.blocks if block.arguments and block.incoming and _has_only_plain_branches(block)]
    dropped: list[Value] = []
    for block, branches in edges_to(joins).items():
        edges = [successor_operands(branch, index) for branch, index in branches]
        for argument in block.arguments:
            common = edges[0][argument.index]
            if all(operands[argument.index] is common for operands in edges):
                argument.replace_uses(common)
                dropped.append(argument)
    erase_block_arguments(dropped)
    return len(dropped) > 0
