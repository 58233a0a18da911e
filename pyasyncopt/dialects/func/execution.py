"""Under `-run`, a function as a value is its op. Calls and returns run by their meaning."""

from __future__ import annotations

from pyasyncopt.dialects import func
from pyasyncopt.ir.operation import Operation
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.registry import prepares
from pyasyncopt.runtime.statements.calls import symbol_of


@prepares(func.CONSTANT)
def _constant(assembler: Assembler, op: Operation) -> None:
    assembler.define(op.result, symbol_of(assembler, op, "value"))
