"""`-convert-vector-to-scf`: leaves only prints of scalars, and transfers of one contiguous row of a memref."""

from __future__ import annotations

from pyasyncopt.dialects.vector.lowering.loops import TO_LOOPS
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext
from pyasyncopt.rewrite.greedy import GreedyConfig, rewrite_greedily


def run(op: Operation, context: PassContext) -> None:
    rewrite_greedily(op, GreedyConfig(top_down=False, region_simplify="aggressive", patterns=TO_LOOPS))
