"""Whether a value plainly may be poison, for rewrites that would make a branch depend on it sooner."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import arith, ub
from pyasyncopt.dialects.arith.attributes import DIALECT, OVERFLOW
from pyasyncopt.dialects.arith.constraints import element_width
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.traits import NO_EFFECTS

_MOST_OPS_SEARCHED: Final = 32
_SHIFTS: Final = (arith.SHLI, arith.SHRSI, arith.SHRUI)


def comes_from_poison(value: Value) -> bool:
    """Follows the pure ops behind `value`. What comes from elsewhere, such as an argument, is taken to be defined."""
    ops = [] if value.op is None else [value.op]
    position = 0
    while position < min(len(ops), _MOST_OPS_SEARCHED):
        op = ops[position]
        position += 1
        if _may_make_poison(op):
            return True
        if op.has(NO_EFFECTS):
            ops += [operand.op for operand in op.operands if operand.op is not None]
    return False


def _may_make_poison(op: Operation) -> bool:
    definition, attributes = op.definition, op.attribute_view
    if definition.dialect is not DIALECT:
        return definition is ub.POISON
    if "isExact" in attributes or ("overflowFlags" in attributes and OVERFLOW.bits(attributes["overflowFlags"])):
        return True
    if definition in _SHIFTS:
        amount = op.operands[1].constant_int
        return amount is None or not 0 <= amount < element_width(op.result.type)
    return definition is arith.FPTOSI or definition is arith.FPTOUI
