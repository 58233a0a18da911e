"""`-convert-arith-to-llvm`: turns `arith` ops into ops of `llvm`."""

from __future__ import annotations

from pyasyncopt.dialects.arith.lowering import PATTERNS
from pyasyncopt.dialects.llvm.lowering import convert_to_llvm
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext


def run(op: Operation, context: PassContext) -> None:
    context.changed = convert_to_llvm(op, PATTERNS, context.options, done_with=context.done_with)
