"""`-convert-math-to-libm`: turns `math` ops into calls of the C library."""

from __future__ import annotations

from pyasyncopt.conversion.driver import convert
from pyasyncopt.conversion.target import Target
from pyasyncopt.dialects.math.lowering.library import TO_LIBRARY
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext


def run(op: Operation, context: PassContext) -> None:
    context.changed = convert(op, Target(legal=["arith", "builtin", "func", "vector"], illegal=["math"]), TO_LIBRARY)
