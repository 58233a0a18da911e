"""`-convert-vector-to-llvm`: turns `vector` ops into ops of `llvm`."""

from __future__ import annotations

from pyasyncopt.conversion.target import Target
from pyasyncopt.dialects.llvm.lowering import LLVM_LEVEL, convert_to_llvm
from pyasyncopt.dialects.vector.lowering import PATTERNS
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext
from pyasyncopt.rewrite.greedy import GreedyConfig, rewrite_greedily


def run(op: Operation, context: PassContext) -> None:
    rewrite_greedily(op, GreedyConfig(top_down=False, region_simplify="aggressive", patterns={}))
    convert_to_llvm(op, PATTERNS, context.options, Target(legal=[*LLVM_LEVEL, "arith", "memref"]))
