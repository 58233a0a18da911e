"""`-convert-to-llvm`: applies every dialect's lowering to `llvm` at once, those of plugins too."""

from __future__ import annotations

from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects.llvm.lowering import TO_LLVM, convert_to_llvm
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext


def run(op: Operation, context: PassContext) -> None:
    chosen = [name for name in context.text("filter-dialects").split(",") if name]

    def is_chosen(definition: OpDef) -> bool:
        return not chosen or definition.name.partition(".")[0] in chosen

    context.changed = convert_to_llvm(op, Patterns(TO_LLVM, only=is_chosen), {})
