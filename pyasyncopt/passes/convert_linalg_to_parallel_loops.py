"""`-convert-linalg-to-parallel-loops`: as `-convert-linalg-to-loops`, with `scf.parallel` for all but reductions."""

from __future__ import annotations

from pyasyncopt.dialects.linalg.lowering import TO_PARALLEL_LOOPS
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext
from pyasyncopt.rewrite.greedy import GreedyConfig, rewrite_greedily


def run(op: Operation, context: PassContext) -> None:
    rewrite_greedily(op, GreedyConfig(top_down=False, region_simplify="aggressive", patterns=TO_PARALLEL_LOOPS))
