"""`-async-simplify-deps`: removes the dependencies and blocking waits that others imply."""

from __future__ import annotations

from pyasyncopt.analysis.dependencies import find_redundancies
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext


def run(op: Operation, context: PassContext) -> None:
    operands, waits = find_redundancies(op)
    context.changed = bool(operands or waits)
    for user, indices in operands.items():
        group = user.definition.operands[0].name
        user.set_group(group, [value for index, value in enumerate(user.group(group)) if index not in indices])
    for wait, payloads in waits.items():
        if payloads:
            wait.result.replace_uses(payloads[0])
        wait.erase()
