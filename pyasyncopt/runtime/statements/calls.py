"""Calls and returns."""

from __future__ import annotations

from functools import cache
from typing import Any, Final

from pyasyncopt.interfaces import control
from pyasyncopt.interfaces.kernels import Collective, Kernel
from pyasyncopt.interfaces.memory import allocations_of
from pyasyncopt.interfaces.order import Asynchronous
from pyasyncopt.ir.attributes import SymbolRefAttr
from pyasyncopt.ir.families import DialectType
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.symbols import SYMBOL_NAME
from pyasyncopt.ir.traits import LOOP
from pyasyncopt.runtime.allocation import free_stack
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import STACK, Fault, Function, Registers, Routine
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.strands import Strand

_LARGEST_INLINED: Final = 100  # ops
_MOST_INLINED_OPS: Final = 20_000  # in one run


def routine_of(machine: Machine, function: Operation) -> Routine:
    """Prepares `function` when it is first called."""
    return machine.remembered(function, lambda: _assembled(machine, function))


def _assembled(machine: Machine, function: Operation) -> Routine:
    from pyasyncopt.runtime.statements import kernels, order

    assembler, parameters = Assembler(machine, function), function.body.arguments
    if is_async(function):
        order.begin_async_function(assembler, function)
    elif (kernel := function.definition.interface(Kernel)) is not None:
        parameters = kernels.provide_buffers(assembler, function, kernel)
    leave = order.complete_task if is_async(function) else return_from
    assembler.jump(assembler.enter(function.regions[0], lambda terminator: leave(assembler, terminator)))
    routine = assembler.routine(parameters)
    assembler.assemble()
    return routine


def is_async(function: Operation) -> bool:
    stated = function.definition.interface(control.Function)
    return stated is not None and stated.is_async


def signature_of(function: Operation) -> Type:
    stated = function.definition.interface(control.Function)
    assert stated is not None
    return stated.signature(function)


def has_body(function: Operation) -> bool:
    return function.definition.interface(control.Function) is not None and not function.regions[0].is_empty


def symbol_of(assembler: Assembler, op: Operation, name: str) -> Operation:
    reference = op.attribute(name, SymbolRefAttr)
    symbol = assembler.machine.symbols.lookup(op, reference)
    if symbol is None:
        raise Fault(f"cannot run '{op.name}': {reference} is not defined here")
    return symbol


def call_function(assembler: Assembler, function: Operation, arguments: list[int], results: list[int]) -> None:
    machine, op = assembler.machine, assembler.op
    routine = cache(lambda: routine_of(machine, function))

    def enter(strand: Strand, r: Registers) -> None:
        strand.call(op, routine(), [r[argument] for argument in arguments], results)

    assembler.action(enter, lambda group, *values: group.call(routine(), values))


def _is_worth_inlining(assembler: Assembler, function: Operation) -> bool:
    """A call costs as much as dozens of ops of generated code."""
    machine, loop = assembler.machine, assembler.op.enclosing(LOOP)
    if assembler.call is not None:
        return True  # It was counted with its caller.
    if loop is None or machine.inlined_ops > _MOST_INLINED_OPS:
        return False
    size = machine.remembered((_inlined_size, function), lambda: _inlined_size(machine, function))
    machine.inlined_ops += size or 0
    return size is not None


def _inlined_size(machine: Machine, function: Operation) -> int | None:
    """With all that it calls. None if that is large, or if anything in it depends on having a frame of its own."""
    size, pending = 0, [function]
    while pending:
        if is_async(function := pending.pop()) or function.definition.interface(Kernel) is not None:
            return None
        for op in function.walk():
            size += 1
            types = [*op.operand_types, *op.result_types]
            if size > _LARGEST_INLINED or any(isinstance(type, DialectType) for type in types) or allocations_of(op):
                return None
            if any(op.definition.interface(kind) is not None for kind in (Asynchronous, Collective)):
                return None
            if (stated := op.definition.interface(control.Call)) is not None:
                name = op.attributes.get(stated.callee)
                callee = machine.symbols.lookup(op, name) if isinstance(name, SymbolRefAttr) else None
                if callee is None:
                    return None
                pending += [callee] if has_body(callee) else []
    return size


def _external(machine: Machine, function: Operation, op: Operation, arguments: list[Value]) -> Function:
    name = function.string(SYMBOL_NAME)
    if name in machine.options.externals:
        from pyasyncopt.runtime.callbacks import python_function

        return python_function(machine, name, op, arguments)
    from pyasyncopt.runtime.externals import external_function

    return external_function(machine, name, op, arguments)


def call(assembler: Assembler, op: Operation, statement: control.Call) -> None:
    machine, callee, operands = assembler.machine, statement.indirect_callee(op), op.group(statement.arguments)
    arguments, results = assembler.registers(operands), assembler.registers(op.results)
    if callee is None:
        function = symbol_of(assembler, op, statement.callee)
        if has_body(function) and _is_worth_inlining(assembler, function):
            return assembler.inline(function, arguments, results)
        if has_body(function):
            return call_function(assembler, function, arguments, results)
        assembler.switch_point()
        assembler.add(_external(machine, function, op, operands), arguments, results)
        return None
    target, external = assembler.register(callee), cache(lambda function: _external(machine, function, op, operands))

    def enter(strand: Strand, r: Registers) -> None:
        function, values = r[target], [r[argument] for argument in arguments]
        if has_body(function):
            strand.call(op, routine_of(machine, function), values, results)
            return
        returned = external(function)(*values)
        for index, result in enumerate(results):
            r[result] = returned if len(results) == 1 else returned[index]

    return assembler.action(enter)


def return_from(assembler: Assembler, op: Operation) -> None:
    machine, operands = assembler.machine, assembler.registers(op.operands)
    assembler.code.returns = operands
    assembler.action(lambda strand, r: leave_routine(machine, strand, op, [r[operand] for operand in operands]))


def leave_routine(machine: Machine, strand: Strand, op: Operation, values: list[Any]) -> None:
    """Returns to the caller. A strand that has none is at its end."""
    end_scope(machine, strand, op)
    if strand.caller is None:
        machine.finish(strand)
        return
    lanes = strand.lanes
    strand.return_to(strand.caller, values)
    if strand.lanes is not lanes:
        machine.become(strand)


def end_scope(machine: Machine, strand: Strand, op: Operation) -> None:
    """Frees the routine's stack. That of the entry function stays, for the tasks that are still running."""
    if strand.registers[STACK] and not (strand.actor.starter is None and strand.depth == 1):
        free_stack(machine, strand.registers[STACK], op)
