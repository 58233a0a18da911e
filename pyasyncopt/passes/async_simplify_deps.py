"""`-async-simplify-deps`: removes the dependencies and blocking waits that others imply."""

from __future__ import annotations

from pyasyncopt.analysis.dependencies import find_redundancies
from pyasyncopt.interfaces.order import Asynchronous
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext


def run(op: Operation, context: PassContext) -> None:
    operands, waits = find_redundancies(op)
    context.changed = bool(operands or waits)
    for user, indices in operands.items():
        work = user.definition.interface(Asynchronous)
        assert work is not None
        user.set_group(work.after, [value for at, value in enumerate(work.dependencies(user)) if at not in indices])
    for wait, payloads in waits.items():
        if payloads:
            wait.result.replace_uses(payloads[0])
        wait.erase()
