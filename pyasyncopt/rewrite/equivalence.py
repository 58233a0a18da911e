"""Hashable keys that are equal exactly where ops compute the same thing in the same way. Locations do not count."""

from __future__ import annotations

from pyasyncopt.ir.operation import Block, Operation, Value
from pyasyncopt.ir.traits import COMMUTATIVE

Key = tuple[object, ...]


def op_key(op: Operation) -> Key:
    """The operands of a commutative `op` may come in any order; those of the ops inside it may not."""
    parts: list[object] = []
    add_signature(op, parts)
    operands = op.operands
    if op.definition.traits & COMMUTATIVE and not (len(operands) == 2 and id(operands[0]) <= id(operands[1])):
        operands = operands[::-1] if len(operands) == 2 else sorted(operands, key=id)
    parts.extend(operands)
    for successor in op.successors:
        parts.append(successor)
    if op.regions:
        _add_regions(op, parts)
    return tuple(parts)


def add_signature(op: Operation, parts: list[object]) -> None:
    """Adds all that there is to `op` apart from its operands, successors and regions."""
    parts.append(op.definition)
    parts.append(op.foreign_properties)
    attributes = op.attribute_view
    if attributes:
        for name in sorted(attributes) if len(attributes) > 1 else attributes:
            parts.append(name)
            parts.append(attributes[name])
    parts.append(op.result_count)
    for index in range(op.result_count):
        parts.append(op.result_at(index).type)


def _add_regions(root: Operation, parts: list[object]) -> None:
    """What is defined inside `root` is known by its number, and what comes from outside by itself."""
    numbers: dict[Value | Block, int] = {}
    ops = root.walk()
    for op in ops:
        add_signature(op, parts)
        _number(op.results, numbers)
        for region in op.regions:
            shape: list[object] = []
            for block in region.blocks:
                numbers[block] = len(numbers)
                _number(block.arguments, numbers)
                shape.append((len(block.ops), tuple(block.argument_types)))
            parts.append(tuple(shape))
    for op in ops[1:]:
        parts.append(len(op.operands))
        parts += [numbers.get(operand, operand) for operand in op.operands]
        parts.append(tuple([numbers.get(successor, successor) for successor in op.successors]))


def _number(values: list[Value], numbers: dict[Value | Block, int]) -> None:
    for value in values:
        numbers[value] = len(numbers)
