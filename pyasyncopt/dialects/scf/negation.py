"""Conditions that are the negation of another."""

from __future__ import annotations

from pyasyncopt.dialects import arith
from pyasyncopt.ir.attributes import TRUE
from pyasyncopt.ir.operation import Operation, Value


def negated(condition: Value) -> Value | None:
    """`%c`, for the result of `arith.xori %c, %true`."""
    xor = condition.defined_by(arith.XORI)
    return xor.operands[0] if xor is not None and xor.operands[1].constant is TRUE else None


def swap_negated_branches(op: Operation) -> bool:
    """Turns `if not c then a else b` into `if c then b else a`."""
    condition = negated(op.operands[0])
    if condition is None or op.regions[1].is_empty:
        return False
    op.set_operand(0, condition)
    op.regions.reverse()
    return True
