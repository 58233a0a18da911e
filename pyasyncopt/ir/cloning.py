"""Deep copies of ops and regions."""

from __future__ import annotations

from pyasyncopt.ir.operation import NO_BLOCKS, NO_REGIONS, Block, Operation, Region, Value


def clone_op(op: Operation, mapping: dict[Value, Value]) -> Operation:
    """A detached copy that uses `mapping[value]` for each mapped value. The new values are added to `mapping`."""
    if op.regions:
        op.walk()  # refuses IR that is nested too deep
    pairs: list[tuple[Operation, Operation]] = []
    copy = _copy_op(op, mapping, {}, pairs)
    _connect(pairs, mapping)
    return copy


def clone_region(source: Region, target: Region, mapping: dict[Value, Value], before: Block | None = None) -> None:
    """Copies the blocks of `source` into `target`. A block argument that is already mapped is left out."""
    pairs: list[tuple[Operation, Operation]] = []
    _copy_blocks(source, target, before, mapping, pairs)
    _connect(pairs, mapping)


def _connect(pairs: list[tuple[Operation, Operation]], mapping: dict[Value, Value]) -> None:
    # Operands come last, because a use may stand before its definition.
    for original, copy in pairs:
        copy.set_operands([mapping.get(operand, operand) for operand in original.operands])


def _copy_op(
    op: Operation, mapping: dict[Value, Value], blocks: dict[Block, Block], pairs: list[tuple[Operation, Operation]]
) -> Operation:
    regions = [Region() for _ in op.regions] or NO_REGIONS
    successors = [blocks.get(successor, successor) for successor in op.successors] or NO_BLOCKS
    copy = Operation(op.definition, op.location, [], op.result_types, op.attribute_view.copy(), regions, successors)
    copy.foreign_properties = op.foreign_properties
    pairs.append((op, copy))
    for result in op.results:
        mapping[result] = copy.results[result.index]
        mapping[result].name = result.name
    for index, region in enumerate(op.regions):
        for block in region.blocks:
            for argument in block.arguments:
                mapping.pop(argument, None)  # left by an earlier copy
        _copy_blocks(region, regions[index], None, mapping, pairs)
    return copy


def _copy_blocks(
    source: Region,
    target: Region,
    before: Block | None,
    mapping: dict[Value, Value],
    pairs: list[tuple[Operation, Operation]],
) -> None:
    blocks = {block: Block() for block in source.blocks}
    for block, copy in blocks.items():
        target.insert(copy, before)
        for argument in block.arguments:
            if argument not in mapping:
                mapping[argument] = copy.add_argument(argument.type, argument.location)
                mapping[argument].name = argument.name
    for block, copy in blocks.items():
        for op in block.ops:
            copy.append(_copy_op(op, mapping, blocks, pairs))
