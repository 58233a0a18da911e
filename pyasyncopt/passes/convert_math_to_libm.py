"""`-convert-math-to-libm`: turns `math` ops into calls of the C library."""

from __future__ import annotations

from pyasyncopt.conversion.driver import convert
from pyasyncopt.conversion.target import Target
from pyasyncopt.dialects import memref
from pyasyncopt.dialects.math.lowering.library import TO_LIBRARY
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext


def run(op: Operation, context: PassContext) -> None:
    target = Target(legal=["arith", "builtin", "func", "vector"], legal_if={"math": _may_not_call})
    context.changed = convert(op, target, TO_LIBRARY)


def _may_not_call(op: Operation) -> bool:
    """An atomic update may hold no side effects, so its ops are left until it has become a loop."""
    outer = op.parent_op
    while outer is not None and outer.definition is not memref.GENERIC_ATOMIC_RMW:
        outer = outer.parent_op
    return outer is not None
