"""`-convert-async-to-llvm`: turns coroutines into LLVM's, and the runtime's ops into calls of its library."""

from __future__ import annotations

from pyasyncopt.dialects.async_.lowering import lower_runtime_ops
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext


def run(op: Operation, context: PassContext) -> None:
    lower_runtime_ops(op, is_whole_program=False)
