"""Folds one op: by its own folder, and then by its traits."""

from __future__ import annotations

from typing import Final, cast

from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.traits import COMMUTATIVE, CONSTANT, IDEMPOTENT, INVOLUTION

Constants = list[Attribute | None]  # what a folder is told of each operand
Folded = Operation | Value | Attribute | None  # the op itself, if it changed in place

_FOLDING_TRAITS: Final = COMMUTATIVE | IDEMPOTENT | INVOLUTION


def can_fold(definition: OpDef) -> bool:
    """Whether any op of this kind may fold."""
    if definition.dialect is not None:
        definition.dialect.load_rewrites()
    return not definition.traits & CONSTANT and (
        definition.fold is not None or definition.traits & _FOLDING_TRAITS != 0
    )


def fold(op: Operation) -> list[Value | Attribute] | None:
    """What replaces each result of `op`. An empty list if it changed in place, and None if it did not fold."""
    if not can_fold(op.definition):
        return None
    folder = op.definition.fold
    constants = [operand.constant for operand in op.operands]
    folded = None if folder is None else folder(op, constants)
    replacements: list[Value | Attribute] | None
    if folded is None or folded is op:
        replacements = _fold_traits(op, constants)
        if replacements is None:
            return None if folded is None else []
    else:
        replacements = folded if isinstance(folded, list) else [cast("Value | Attribute", folded)]
    for replacement in replacements:
        if isinstance(replacement, Value) and replacement.op is op:
            return None  # in a graph region a value may feed itself, but it cannot replace itself
    return replacements


def _fold_traits(op: Operation, constants: list[Attribute | None]) -> list[Value | Attribute] | None:
    traits = op.definition.traits
    if traits & COMMUTATIVE and _move_constants_last(op, constants):
        return []
    if not traits & (IDEMPOTENT | INVOLUTION):
        return None
    first = op.operands[0]
    if len(op.operands) > 1:
        return [first] if first is op.operands[1] else None
    inner = first.defined_by(op.definition)
    if inner is None:
        return None
    return [first] if traits & IDEMPOTENT else [inner.operands[0]]


def _move_constants_last(op: Operation, constants: list[Attribute | None]) -> bool:
    for index in range(1, len(constants)):
        if constants[index] is None and constants[index - 1] is not None:
            variable = [operand for position, operand in enumerate(op.operands) if constants[position] is None]
            known = [operand for position, operand in enumerate(op.operands) if constants[position] is not None]
            op.set_operands(variable + known)
            return True
    return False


def materialize(op: Operation, folded: list[Value | Attribute]) -> list[Value] | None:
    """A value for each result, with a detached constant op for each attribute. None if the dialect has no such op."""
    dialect = op.definition.dialect
    make_constant = None if dialect is None else dialect.materialize_constant
    values: list[Value] = []
    for index, replacement in enumerate(folded):
        if isinstance(replacement, Value):
            values.append(replacement)
            continue
        constant = None if make_constant is None else make_constant(replacement, op.result_at(index).type, op.location)
        if constant is None:
            return None
        values.append(constant.result)
    return values
