"""`-lower-affine`: leaves no `affine` op, but ops of `arith`, `memref`, `scf` and `vector`."""

from __future__ import annotations

from pyasyncopt.conversion.driver import convert
from pyasyncopt.conversion.target import Target
from pyasyncopt.dialects.affine.lowering import TO_STANDARD
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext


def run(op: Operation, context: PassContext) -> None:
    target = Target(legal=["arith", "memref", "scf", "vector"])
    context.changed = convert(op, target, TO_STANDARD)
