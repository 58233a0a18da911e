"""What the `async` ops do under `-run`, before and after lowering. Awaits and calls run by their meaning."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import async_
from pyasyncopt.dialects.async_.execution import coroutines
from pyasyncopt.ir.operation import Operation
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.awaitables import Group
from pyasyncopt.runtime.code import Function, Registers
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.registry import computes, prepares
from pyasyncopt.runtime.statements.order import run_region_as_task
from pyasyncopt.runtime.strands import Strand

__all__ = ["coroutines"]

_WORKER_THREADS: Final = 4

prepares(async_.EXECUTE)(run_region_as_task)


@computes(async_.CREATE_GROUP, async_.RUNTIME_CREATE_GROUP)
def _create_group(op: Operation, machine: Machine) -> Function:
    return lambda size: Group(machine, op.result, size)


@prepares(async_.ADD_TO_GROUP, async_.RUNTIME_ADD_TO_GROUP)
def _add_to_group(assembler: Assembler, op: Operation) -> None:
    (member, group), rank = assembler.registers(op.operands), assembler.register(op.result)

    def add(strand: Strand, r: Registers) -> None:
        r[member].use(op)
        r[group].use(op)
        r[rank] = r[group].add(strand, r[member])

    assembler.action(add)


@prepares(async_.RUNTIME_NUM_WORKER_THREADS)
def _num_worker_threads(assembler: Assembler, op: Operation) -> None:
    assembler.define(op.result, _WORKER_THREADS)
