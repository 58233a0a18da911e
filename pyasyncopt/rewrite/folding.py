"""Folds one op: by its own folder, and then by its traits."""

from __future__ import annotations

from typing import Final

from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.traits import COMMUTATIVE, CONSTANT, IDEMPOTENT, INVOLUTION

_FOLDING_TRAITS: Final = COMMUTATIVE | IDEMPOTENT | INVOLUTION


def fold(op: Operation) -> list[Value | Attribute] | None:
    """What replaces each result of `op`. An empty list if it changed in place, and None if it did not fold."""
    definition = op.definition
    if definition.dialect is not None:
        definition.dialect.load_rewrites()
    folder = definition.fold
    if definition.traits & CONSTANT or (folder is None and not definition.traits & _FOLDING_TRAITS):
        return None
    constants = [operand.constant for operand in op.operands]
    folded = None if folder is None else folder(op, constants)
    if isinstance(folded, Value) and folded.op is op:
        return None  # only where a value may feed itself: a graph region or unreachable code
    if isinstance(folded, (Value, Attribute)):
        return [folded]
    if isinstance(folded, list):
        return folded
    by_traits = _fold_traits(op, constants)
    return [] if by_traits is None and folded is op else by_traits


def _fold_traits(op: Operation, constants: list[Attribute | None]) -> list[Value | Attribute] | None:
    traits = op.definition.traits
    if traits & COMMUTATIVE and _move_constants_last(op, constants):
        return []
    if not traits & (IDEMPOTENT | INVOLUTION):
        return None
    first = op.operands[0]
    if first.op is op:
        return None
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
        constant = None if make_constant is None else make_constant(replacement, op.results[index].type, op.location)
        if constant is None:
            return None
        values.append(constant.result)
    return values
