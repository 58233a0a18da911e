"""`-async-simplify-deps`: removes the dependencies and blocking waits that others imply."""

from __future__ import annotations

from pyasyncopt.analysis.dependencies import find_redundancies
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext


def run(op: Operation, context: PassContext) -> None:
    found = find_redundancies(op)
    context.changed = bool(found.operands or found.waits)
    found.remove()
