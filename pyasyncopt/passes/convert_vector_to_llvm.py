"""`-convert-vector-to-llvm`: turns `vector` ops into ops of `llvm`."""

from __future__ import annotations

from pyasyncopt.conversion.target import Target
from pyasyncopt.dialects.llvm.lowering import LLVM_LEVEL, convert_to_llvm
from pyasyncopt.dialects.vector.lowering import PATTERNS
from pyasyncopt.dialects.vector.lowering.masks import mask_patterns
from pyasyncopt.dialects.vector.lowering.products import PRODUCTS
from pyasyncopt.dialects.vector.lowering.rows import TO_ROWS
from pyasyncopt.dialects.vector.lowering.unrolling import unroll
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext


def run(op: Operation, context: PassContext) -> None:
    patterns = {**TO_ROWS, **PRODUCTS, **mask_patterns(context.flag("force-32bit-vector-indices"))}
    unroll(op, patterns)
    convert_to_llvm(op, PATTERNS, context.options, Target(legal=[*LLVM_LEVEL, "arith", "memref"]))
