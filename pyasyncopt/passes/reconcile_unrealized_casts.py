"""`-reconcile-unrealized-casts`: removes the casts that cancel out, and the unused ones."""

from __future__ import annotations

from pyasyncopt.conversion.casts import reconcile_inside
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext


def run(op: Operation, context: PassContext) -> None:
    context.change_each_function(op, reconcile_inside)
