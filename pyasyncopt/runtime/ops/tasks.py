"""The high-level ops of `async`: tasks, async functions, awaits and groups."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from pyasyncopt.hazards.reports import TASK, name_of
from pyasyncopt.ir.attributes import TypeAttr
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.types import FunctionType
from pyasyncopt.runtime.assembler import Assembler, leave_region, prepares
from pyasyncopt.runtime.awaitables import Cause, Group, Token, describe_error
from pyasyncopt.runtime.code import OUTCOME, Code, Fault, Registers
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.ops.functions import end_scope
from pyasyncopt.runtime.strands import Strand

_WORKER_THREADS: Final = 4

prepares("async.yield")(leave_region)


@prepares("async.execute")
def _execute(assembler: Assembler, op: Operation) -> None:
    machine, region = assembler.machine, op.regions[0]
    captured = list(dict.fromkeys([*op.operands, *region.captured_values()]))
    task = Assembler(machine, op, assembler)
    _begin_task(task)
    for operand in op.operands:
        wait(task, operand, is_use=False)
    for operand in op.operands:
        _check_awaited(task, operand)
    for value, argument in zip(op.group("bodyOperands"), region.arguments, strict=True):
        task.compute(payload_of, [task.register(value)], task.register(argument))
    task.jump(task.enter(region, lambda terminator: _complete(task, terminator)))
    routine, inputs, outputs = task.routine(captured), assembler.registers(captured), assembler.registers(op.results)

    def start(strand: Strand, r: Registers) -> None:
        values = [r[input] for input in inputs]
        for input in inputs[: len(set(op.operands))]:
            r[input].use(op)
        registers = routine.registers(values)
        started = machine.start(strand, TASK, op, routine.entry, registers)
        registers[OUTCOME] = outcome = [Token(machine, result) for result in op.results]
        for output, token in zip(outputs, outcome, strict=True):
            token.setter = started
            r[output] = token

    assembler.action(start)


def begin_async_function(assembler: Assembler, function: Operation) -> None:
    """As after lowering, the function runs like any other until its first await. There it becomes a task."""
    machine, type = assembler.machine, function.attribute("function_type", TypeAttr).value
    assert isinstance(type, FunctionType)

    def create_outcome(strand: Strand, r: Registers) -> None:
        assert strand.caller is not None
        origins: list[Value | None] = [*strand.caller.op.results] or [None] * len(type.results)
        r[OUTCOME] = [Token(machine, origin) for origin in origins]

    _begin_task(assembler)
    assembler.action(create_outcome)


def _become_task(machine: Machine, strand: Strand, r: Registers) -> None:
    frame = strand.caller
    if frame is not None:
        task = machine.start(strand, TASK, frame.op, strand.code, r)
        for token in r[OUTCOME]:
            token.setter = task
        strand.return_to(frame, r[OUTCOME])


def _begin_task(assembler: Assembler) -> None:
    machine, op, entry, cause = assembler.machine, assembler.op, assembler.code, assembler.temporary()
    assembler.fail = (assembler.new_code(), cause)
    assembler.code = assembler.fail[0]
    assembler.action(lambda strand, r: _end_task(machine, strand, op, r[cause]))
    assembler.code = entry


@prepares("async.return")
def _complete(assembler: Assembler, op: Operation) -> None:
    machine, operands = assembler.machine, assembler.registers(op.operands)

    def complete(strand: Strand, r: Registers) -> None:
        for token, operand in zip(reversed(r[OUTCOME]), reversed(operands), strict=False):
            token.payload = r[operand]
        _end_task(machine, strand, op, None)

    assembler.action(complete)


def _end_task(machine: Machine, strand: Strand, op: Operation, cause: Cause | None) -> None:
    outcome = strand.registers[OUTCOME]
    end_scope(machine, strand, op)
    for token in outcome:
        token.set(strand, op, cause)
    if strand.caller is None:
        machine.finish(strand)
    else:
        strand.return_to(strand.caller, outcome)


def fail_unless(assembler: Assembler, holds: Callable[[Registers], Any], cause: Callable[[Registers], Cause]) -> None:
    """Puts the task in the error state, and ends it, unless a condition `holds`."""
    assert assembler.fail is not None
    (fail, register), following = assembler.fail, assembler.new_code()

    def check(r: Registers) -> Code:
        if holds(r):
            return following
        r[register] = cause(r)
        return fail

    assembler.branch(check)
    assembler.code = following


def wait(assembler: Assembler, operand: Value, is_use: bool = True) -> None:
    op, awaited = assembler.op, assembler.register(operand)

    def block(strand: Strand, r: Registers) -> None:
        if is_use:
            r[awaited].use(op)
        r[awaited].wait(strand, op, operand)

    assembler.action(block)


def _check_awaited(assembler: Assembler, operand: Value) -> None:
    awaited = assembler.register(operand)
    if assembler.fail is not None:
        fail_unless(assembler, lambda r: r[awaited].error is None, lambda r: r[awaited].error)
        return

    def check(r: Registers) -> None:
        if r[awaited].error is not None:
            raise Fault(f"{name_of(operand)} is awaited {describe_error(r[awaited].error)}")

    assembler.step(check)


def payload_of(value: Token) -> Any:
    if value.payload is None:
        raise Fault(f"{value.name} is read, but nothing has been stored in it")
    return value.payload


@prepares("async.await", "async.await_all")
def _await(assembler: Assembler, op: Operation) -> None:
    machine = assembler.machine
    if assembler.owner.name == "async.func":
        assembler.action(lambda strand, r: _become_task(machine, strand, r))
    wait(assembler, op.operands[0])
    _check_awaited(assembler, op.operands[0])
    if op.results:
        assembler.evaluate(payload_of)


@prepares("async.create_group", "async.runtime.create_group")
def _create_group(assembler: Assembler, op: Operation) -> None:
    machine = assembler.machine
    assembler.evaluate(lambda size: Group(machine, op.result, size))


@prepares("async.add_to_group", "async.runtime.add_to_group")
def _add_to_group(assembler: Assembler, op: Operation) -> None:
    (member, group), rank = assembler.registers(op.operands), assembler.register(op.result)

    def add(strand: Strand, r: Registers) -> None:
        r[member].use(op)
        r[group].use(op)
        r[rank] = r[group].add(strand, r[member])

    assembler.action(add)


@prepares("async.runtime.num_worker_threads")
def _num_worker_threads(assembler: Assembler, op: Operation) -> None:
    assembler.define(op.result, _WORKER_THREADS)
