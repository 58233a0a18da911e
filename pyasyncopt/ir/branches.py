"""The operands that a branch hands to each of its successors."""

from __future__ import annotations

from typing import Final

from pyasyncopt.ir.attributes import DenseArrayAttr, i32_array
from pyasyncopt.ir.declarations import NESTED_VARIADIC, Group
from pyasyncopt.ir.definition import SEGMENT_SIZES
from pyasyncopt.ir.operation import Block, Operation, Region, Value
from pyasyncopt.ir.traits import GRAPH_REGIONS, SEGMENTED, SINGLE_BLOCK

_FEW_SUCCESSORS: Final = 16


def is_branch(op: Operation) -> bool:
    """Whether it is known what `op` hands to its successors. It is not for a foreign op."""
    return len(op.definition.forwarded) > 0


def allows_branches(region: Region) -> bool:
    """Whether `region` may have several blocks."""
    op = region.parent
    if op is None or op.has(SINGLE_BLOCK | GRAPH_REGIONS) or op.definition.implicit_terminator:
        return False
    declared = op.definition.region_groups
    return not declared or declared[min(op.regions.index(region), len(declared) - 1)].most != 1


def _forwarded_group(op: Operation, index: int) -> tuple[Group, int]:
    """The group that successor `index` is given, and which of its lists if it is nested."""
    groups = op.definition.forwarded
    position = min(index, len(groups) - 1)
    return groups[position], index - position


def successor_bounds(op: Operation, index: int) -> tuple[int, int]:
    """Where the operands for successor `index` start and end."""
    group, position = _forwarded_group(op, index)
    start, end = op.bounds(group)
    if group.arity != NESTED_VARIADIC:
        return start, end
    starts = op.attribute(group.sizes_property, DenseArrayAttr).running_totals()
    last = len(starts) - 1  # the verifier also asks about successors that have no list
    return start + starts[min(position, last)], start + starts[min(position + 1, last)]


def successor_operands(op: Operation, index: int) -> list[Value]:
    start, end = successor_bounds(op, index)
    return op.operands[start:end]


def set_successor_operands(op: Operation, index: int, values: list[Value]) -> None:
    group, position = _forwarded_group(op, index)
    start, end = successor_bounds(op, index)
    group_size = len(op.values_of(group)) + len(values) - (end - start)
    op.replace_operands(start, end, values)
    if op.has(SEGMENTED):
        op.set_size(SEGMENT_SIZES, group.position, group_size)
    if group.arity == NESTED_VARIADIC:
        op.set_size(group.sizes_property, position, len(values))


def change_successor_operands(op: Operation, changes: dict[int, list[Value]]) -> None:
    """For several successors. One by one, those of a wide switch would take quadratic time."""
    nested = op.definition.forwarded[-1]
    first = len(op.definition.forwarded) - 1
    is_wide = nested.arity == NESTED_VARIADIC and len(changes) > _FEW_SUCCESSORS
    for index, values in changes.items():
        if index < first or not is_wide:
            set_successor_operands(op, index, values)
    if is_wide:
        indices = range(first, len(op.successors))
        lists = [changes[index] if index in changes else successor_operands(op, index) for index in indices]
        op.set_group(nested.name, [value for values in lists for value in values])
        op.attributes[nested.sizes_property] = i32_array([len(values) for values in lists])


def edges_to(blocks: list[Block]) -> dict[Block, list[tuple[Operation, int]]]:
    """The branches to each block whose operands are understood, with its index among their successors."""
    edges: dict[Block, list[tuple[Operation, int]]] = {block: [] for block in blocks}
    for branch in dict.fromkeys([branch for block in blocks for branch in block.incoming]):
        if is_branch(branch):
            for index, successor in enumerate(branch.successors):
                if successor in edges:
                    edges[successor].append((branch, index))
    return edges


def verify_successor_operands(op: Operation) -> None:
    for index, successor in enumerate(op.successors):
        start, end = successor_bounds(op, index)
        if end - start != len(successor.arguments):
            raise op.plain_error(
                f"branch has {end - start} operands for successor #{index}, "
                f"but target block has {len(successor.arguments)}"
            )
        for argument in successor.arguments:
            if op.operands[start + argument.index].type is not argument.type:
                raise op.plain_error(f"type mismatch for bb argument #{argument.index} of successor #{index}")
