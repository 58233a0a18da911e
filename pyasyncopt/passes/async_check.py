"""`-async-check`: reports the races, deadlocks and other faults that need no run to see."""

from __future__ import annotations

from pyasyncopt.analysis.hazards import find_hazards
from pyasyncopt.ir.diagnostics import ERROR, REMARK, Diagnostic, DiagnosticError
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext


def run(op: Operation, context: PassContext) -> None:
    context.changed = False
    hazards, blind_spots = find_hazards(op)
    for inner in op.walk() if context.flag("explain") else ():
        if inner in blind_spots:
            context.emit(Diagnostic(REMARK, inner.location, f"the check loses sight here: {blind_spots[inner]}"))
    diagnostics = [diagnostic for hazard in hazards for diagnostic in hazard.error.diagnostics]
    for diagnostic in diagnostics:
        if diagnostic.severity != ERROR:
            context.emit(diagnostic)
    if errors := [diagnostic for diagnostic in diagnostics if diagnostic.severity == ERROR]:
        raise DiagnosticError(errors)
