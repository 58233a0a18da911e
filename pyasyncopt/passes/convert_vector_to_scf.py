"""`-convert-vector-to-scf`: leaves only prints of scalars, and transfers of one contiguous row of a memref."""

from __future__ import annotations

from pyasyncopt.dialects.vector.lowering.loops import TO_LOOPS
from pyasyncopt.dialects.vector.lowering.unrolling import unroll
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext


def run(op: Operation, context: PassContext) -> None:
    unroll(op, TO_LOOPS)
