"""`-convert-ub-to-llvm`: turns `ub` ops into ops of `llvm`."""

from __future__ import annotations

from pyasyncopt.dialects.llvm.lowering import convert_to_llvm
from pyasyncopt.dialects.ub.lowering import PATTERNS
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext


def run(op: Operation, context: PassContext) -> None:
    context.changed = convert_to_llvm(op, PATTERNS, context.options)
