"""`-finalize-memref-to-llvm`: turns `memref` ops, apart from subviews and regroupings, into ops of `llvm`."""

from __future__ import annotations

from pyasyncopt.dialects.llvm.lowering import convert_to_llvm
from pyasyncopt.dialects.memref.lowering import PATTERNS
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext


def run(op: Operation, context: PassContext) -> None:
    context.changed = convert_to_llvm(op, PATTERNS, context.options, done_with=context.done_with)
