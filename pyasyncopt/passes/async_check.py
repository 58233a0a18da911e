"""`-async-check`: reports the races, uses after free, deadlocks and wrong reference counts that need no run to see."""

from __future__ import annotations

from pyasyncopt.analysis.hazards import find_hazards
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext


def run(op: Operation, context: PassContext) -> None:
    context.changed = False
    diagnostics = [diagnostic for hazard in find_hazards(op) for diagnostic in hazard.error.diagnostics]
    if diagnostics:
        raise DiagnosticError(diagnostics)
