"""`-convert-vector-to-llvm`: turns `vector` ops into ops of `llvm`."""

from __future__ import annotations

from pyasyncopt.conversion.target import Target
from pyasyncopt.dialects.llvm.lowering import LLVM_LEVEL, convert_to_llvm
from pyasyncopt.dialects.vector.lowering import PATTERNS
from pyasyncopt.dialects.vector.lowering.masks import mask_patterns
from pyasyncopt.dialects.vector.lowering.products import PRODUCTS
from pyasyncopt.dialects.vector.lowering.rows import TO_ROWS
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext
from pyasyncopt.rewrite.greedy import GreedyConfig, rewrite_greedily


def run(op: Operation, context: PassContext) -> None:
    patterns = {**TO_ROWS, **PRODUCTS, **mask_patterns(context.flag("force-32bit-vector-indices"))}
    rewrite_greedily(op, GreedyConfig(top_down=False, region_simplify="aggressive", patterns=patterns))
    convert_to_llvm(op, PATTERNS, context.options, Target(legal=[*LLVM_LEVEL, "arith", "memref"]))
