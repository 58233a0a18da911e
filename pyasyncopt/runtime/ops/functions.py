"""Calls and returns."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from pyasyncopt.ir.attributes import SymbolRefAttr
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.symbols import SYMBOL_NAME
from pyasyncopt.runtime.assembler import Assembler, prepares
from pyasyncopt.runtime.code import STACK, Fault, Registers, Routine
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.strands import Strand


def routine_of(machine: Machine, function: Operation) -> Routine:
    """Prepares `function` when it is first called."""
    routine = machine.routines.get(function)
    if routine is None:
        assembler = Assembler(machine, function)
        parameters = function.body.arguments
        if function.name == "async.func":
            from pyasyncopt.runtime.ops.tasks import begin_async_function

            begin_async_function(assembler, function)
        elif function.name == "gpu.func":
            from pyasyncopt.runtime.ops.gpu_kernel import provide_attributions

            parameters = provide_attributions(assembler, function)
        assembler.jump(assembler.target(function.body))
        routine = machine.routines[function] = assembler.routine(parameters)
        assembler.assemble()
    return routine


def symbol_of(assembler: Assembler, op: Operation, name: str) -> Operation:
    reference = op.attribute(name, SymbolRefAttr)
    symbol = assembler.machine.symbols.lookup(op, reference)
    if symbol is None:
        raise Fault(f"cannot run '{op.name}': {reference} is not defined here")
    return symbol


def call(assembler: Assembler, function: Operation, arguments: list[int], results: list[int]) -> None:
    machine, op = assembler.machine, assembler.op

    def enter(strand: Strand, r: Registers) -> None:
        strand.call(op, routine_of(machine, function), [r[argument] for argument in arguments], results)

    assembler.action(enter)


def has_body(function: Operation) -> bool:
    return function.name in ("func.func", "async.func", "gpu.func") and not function.regions[0].is_empty


def _external(machine: Machine, function: Operation, op: Operation, arguments: list[Value]) -> Callable[..., Any]:
    from pyasyncopt.runtime.externals import external_function

    return external_function(machine, function.string(SYMBOL_NAME), op, [argument.type for argument in arguments])


@prepares("func.call", "async.call")
def _call(assembler: Assembler, op: Operation) -> None:
    function = symbol_of(assembler, op, "callee")
    if has_body(function):
        call(assembler, function, assembler.registers(op.operands), assembler.registers(op.results))
    else:
        assembler.switch_point()
        assembler.evaluate(_external(assembler.machine, function, op, op.operands))


@prepares("func.constant")
def _function_constant(assembler: Assembler, op: Operation) -> None:
    assembler.define(op.result, symbol_of(assembler, op, "value"))


@prepares("func.call_indirect")
def _call_indirect(assembler: Assembler, op: Operation) -> None:
    machine, results = assembler.machine, assembler.registers(op.results)
    callee, *arguments = assembler.registers(op.operands)
    external = cache(lambda function: _external(machine, function, op, op.operands[1:]))

    def enter(strand: Strand, r: Registers) -> None:
        function, values = r[callee], [r[argument] for argument in arguments]
        if has_body(function):
            strand.call(op, routine_of(machine, function), values, results)
            return
        value = external(function)(*values)
        for result in results:
            r[result] = value

    assembler.action(enter)


@prepares("func.return", "gpu.return", "gpu.terminator")
def _return(assembler: Assembler, op: Operation) -> None:
    machine, operands = assembler.machine, assembler.registers(op.operands)
    assembler.action(lambda strand, r: leave_routine(machine, strand, op, [r[operand] for operand in operands]))


def leave_routine(machine: Machine, strand: Strand, op: Operation, values: list[Any]) -> None:
    """Returns to the caller. A strand that has none is at its end."""
    end_scope(machine, strand, op)
    if strand.caller is None:
        machine.finish(strand)
    else:
        strand.return_to(strand.caller, values)


def end_scope(machine: Machine, strand: Strand, op: Operation) -> None:
    """Frees the routine's stack. That of the entry function stays, for the tasks that are still running."""
    if strand.registers[STACK] and not (strand.actor.starter is None and strand.depth == 1):
        from pyasyncopt.runtime.memory import free_stack

        free_stack(machine, strand.registers, op)
