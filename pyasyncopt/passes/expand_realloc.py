"""`-expand-realloc`: each `memref.realloc` becomes an allocation and a copy, for the case that the buffer grows."""

from __future__ import annotations

from pyasyncopt.conversion.driver import convert
from pyasyncopt.conversion.target import Target
from pyasyncopt.dialects import memref
from pyasyncopt.dialects.memref.expansion import EXPANSIONS
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext


def run(op: Operation, context: PassContext) -> None:
    target = Target(legal=["arith", "memref", "scf"], illegal=[memref.REALLOC])
    context.changed = convert(op, target, EXPANSIONS, options=context.options)
