"""Whether a value plainly may be poison, for rewrites that would make a branch depend on it sooner."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import arith, index, ub
from pyasyncopt.dialects.arith.attributes import DIALECT, OVERFLOW
from pyasyncopt.dialects.arith.constraints import element_width
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.traits import ISOLATED, NO_EFFECTS

_MOST_VALUES_SEARCHED: Final = 64
_SHIFTS: Final = (arith.SHLI, arith.SHRSI, arith.SHRUI, index.SHL, index.SHRS, index.SHRU)


def comes_from_poison(value: Value) -> bool:
    """Follows the ops behind `value`. What comes from an argument, a call or memory is taken to be defined."""
    values = [value]
    position = 0
    while position < min(len(values), _MOST_VALUES_SEARCHED):
        value = values[position]
        position += 1
        if value.op is not None and _may_make_poison(value.op):
            return True
        values += [source for source in _sources(value) if source not in values[:_MOST_VALUES_SEARCHED]]
    return False


def _sources(value: Value) -> list[Value]:
    """The operands of a pure op; or what may be handed to `value` by a branch, a loop or a region."""
    op, block = value.op, value.block
    if op is not None and not op.regions:
        return op.operands if op.has(NO_EFFECTS) else []
    if op is None and block is not None and block is not block.region.first:
        givers = list(block.incoming)
    else:
        owner = op if block is None else block.parent_op
        if owner is None or owner.has(ISOLATED):
            return []
        givers = [owner, *[each.last for region in owner.regions for each in region.blocks if each.last is not None]]
    return [operand for giver in givers for operand in giver.operands if operand.type is value.type]


def _may_make_poison(op: Operation) -> bool:
    definition, attributes = op.definition, op.attribute_view
    if definition in _SHIFTS:
        amount = op.operands[1].constant_int
        if amount is None or not 0 <= amount < element_width(op.result.type):
            return True
    if definition.dialect is not DIALECT:
        return definition is ub.POISON
    if "isExact" in attributes or ("overflowFlags" in attributes and OVERFLOW.bits(attributes["overflowFlags"])):
        return True
    return definition is arith.FPTOSI or definition is arith.FPTOUI
