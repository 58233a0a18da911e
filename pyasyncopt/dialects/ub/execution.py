"""Under `-run`, poison is zero."""

from __future__ import annotations

from pyasyncopt.dialects import ub
from pyasyncopt.ir.operation import Operation
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.registry import prepares
from pyasyncopt.runtime.values import zero_of


@prepares(ub.POISON)
def _poison(assembler: Assembler, op: Operation) -> None:
    assembler.define(op.result, zero_of(op.result.type))


@prepares(ub.UNREACHABLE)
def _unreachable(assembler: Assembler, op: Operation) -> None:
    assembler.fault("ub.unreachable is reached")
