"""Turns what an op's `meaning` states into steps. An op whose `execution` says nothing runs by its meaning alone."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from pyasyncopt.interfaces.control import Asserts, Branches, Call, Choice, CountedLoop, RunsOnce, WhileLoop
from pyasyncopt.interfaces.execution import Computes, Execution
from pyasyncopt.interfaces.kernels import AwaitsCopies, CommitsCopies, Locates
from pyasyncopt.interfaces.memory import Formulas, Views, accesses_of, allocations_of, releases_of
from pyasyncopt.interfaces.order import Asynchronous, EndsTransfer, Waits
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.traits import CONSTANT, TERMINATOR
from pyasyncopt.runtime import transfers
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.statements import buffers, calls, control, kernels, loops, order, views
from pyasyncopt.runtime.values import constant_value

_STATEMENTS: Final[dict[type, Callable[[Assembler, Operation, Any], None]]] = {
    CountedLoop: loops.counted_loop,
    Choice: control.choice,
    Call: calls.call,
    Branches: control.branch,
    WhileLoop: control.while_loop,
    RunsOnce: control.run_once,
    Asserts: control.assertion,
    Waits: order.wait_for_operands,
    Locates: kernels.locate,
    EndsTransfer: transfers.await_tag,
    CommitsCopies: transfers.commit_copies,
    AwaitsCopies: transfers.await_copies,
}


def prepare(assembler: Assembler, op: Operation) -> None:
    definition = op.definition
    if (execution := definition.interface(Execution)) is not None:
        return execution.prepare(assembler, op)
    if (computation := definition.interface(Computes)) is not None:
        from pyasyncopt.runtime.callbacks import prepare_computation

        return prepare_computation(assembler, op, computation)
    if op.has(CONSTANT) and "value" in op.attributes:
        return assembler.define(op.result, constant_value(op.attributes["value"], op.result.type))
    if op.has(TERMINATOR) and not op.successors and op.block.region in assembler.leaves:
        return assembler.leaves[op.block.region](op)
    for interface, emit in _STATEMENTS.items():
        if (statement := definition.interface(interface)) is not None:
            return emit(assembler, op, statement)
    if definition.interface(Views) is not None or definition.interface(Formulas) is not None:
        return views.views_and_formulas(assembler, op)
    if definition.interface(Asynchronous) is not None and len(op.regions) == 1 and accesses_of(op) == []:
        return order.run_region_as_task(assembler, op)
    return _manage_memory(assembler, op)


def _manage_memory(assembler: Assembler, op: Operation) -> None:
    """For an op that only allocates, frees or waits."""
    started, allocated = op.definition.interface(Asynchronous), [each.result for each in allocations_of(op)]
    given = allocated if started is None else [*allocated, started.token_of(op)]
    is_idle = accesses_of(op) == [] and started is not None
    if op.regions or any(result not in given for result in op.results) or not (allocated or releases_of(op) or is_idle):
        raise refusal(op)
    buffers.allocate_and_free(assembler, op)


def refusal(op: Operation) -> Fault:
    return Fault(f"cannot run '{op.name}': the interpreter does not know what it does")
