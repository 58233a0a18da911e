"""Starting tasks and device work, and waiting for them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from pyasyncopt.hazards.reports import TASK, name_of
from pyasyncopt.interfaces.order import DEVICE, Asynchronous, Waits, awaitable
from pyasyncopt.ir.attributes import TypeAttr
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.types import FunctionType
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.awaitables import Awaitable, Cause, Token, describe_error
from pyasyncopt.runtime.code import OUTCOME, Fault, Registers
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.statements.calls import end_scope, is_async
from pyasyncopt.runtime.strands import Strand


def enqueue(
    assembler: Assembler, op: Operation, work: Callable[[Assembler], object], given: Sequence[Value] = ()
) -> None:
    """Starts the work of an `Asynchronous` op, which `work` emits in a routine of its own.

    That sees the op's operands, what its regions capture, and the results that are already `given`. Unless it ends
    with `complete_task`, the token is made ready after it.
    """
    machine, statement = assembler.machine, op.definition.interface(Asynchronous)
    assert statement is not None
    awaited, is_on_device, blocks = statement.awaited(op), statement.on is DEVICE, statement.token_of(op) is None
    captured = [value for region in op.regions for value in region.captured_values()]
    captured = list(dict.fromkeys([*op.operands, *captured, *given]))
    worker = Assembler(machine, op, assembler)
    if not is_on_device:
        _begin_task(worker)
    for operand in awaited:
        wait(worker, operand, is_use=False)
    for operand in awaited:
        _check_awaited(worker, operand)
    work(worker)
    if worker.code.next is worker.code:
        worker.action(lambda strand, r: _end_work(machine, strand, op))
    routine, inputs = worker.routine(captured), assembler.registers(captured)
    used = assembler.registers(list(dict.fromkeys(awaited)))
    promised = [result for result in op.results if awaitable(result.type) is not None]
    outputs = assembler.registers(promised)

    def start(strand: Strand, r: Registers) -> None:
        for register in used:
            r[register].use(op)
        registers = routine.registers([r[input] for input in inputs])
        task = machine.start(strand, statement.on.value, op, routine.entry, registers, blocks)
        registers[OUTCOME] = tokens = [Token(machine, result, not is_on_device) for result in promised]
        tokens += [Token(machine, None)] if blocks else []
        for token in tokens:
            token.setter = task
        for output, token in zip(outputs, tokens, strict=False):
            r[output] = token
        if blocks:
            tokens[-1].wait(strand, op, None)

    assembler.action(start)
    for result in promised if blocks else ():
        _check_awaited(assembler, result)


def _end_work(machine: Machine, strand: Strand, op: Operation) -> None:
    machine.pass_time(strand, 1)
    _end_task(machine, strand, op, None)


def run_region_as_task(assembler: Assembler, op: Operation) -> None:
    """Its arguments are the payloads of the op's inputs, and what it yields are those of the op's last results."""
    statement = op.definition.interface(Asynchronous)
    assert statement is not None

    def work(task: Assembler) -> None:
        inputs = op.group(statement.inputs) if statement.inputs else []
        for value, argument in zip(inputs, op.regions[0].arguments, strict=True):
            task.compute(payload_of, [task.register(value)], task.register(argument))
        task.jump(task.enter(op.regions[0], lambda terminator: complete_task(task, terminator)))

    enqueue(assembler, op, work)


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


def complete_task(assembler: Assembler, op: Operation) -> None:
    """The operands of the terminator `op` are the payloads of the task's last results."""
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


def fail_unless(assembler: Assembler, condition: int, cause: Callable[[Any], Cause | None], subject: int) -> None:
    """Unless `condition` holds, ends the task in the error state that is `cause` of the register `subject`."""
    assert assembler.fail is not None
    (fail, register), failing, following = assembler.fail, assembler.new_code(), assembler.new_code()
    assembler.choose(condition, following, failing)
    assembler.code = failing
    assembler.compute(cause, [subject], register)
    assembler.jump(fail)
    assembler.code = following


def wait(assembler: Assembler, operand: Value, is_use: bool = True) -> None:
    op, awaited = assembler.op, assembler.register(operand)

    def block(strand: Strand, r: Registers) -> None:
        if is_use:
            r[awaited].use(op)
        r[awaited].wait(strand, op, operand)

    assembler.action(block)


def _check_awaited(assembler: Assembler, operand: Value) -> None:
    awaited, kind = assembler.register(operand), awaitable(operand.type)
    if kind is not None and kind.on is DEVICE:  # which cannot fail
        return
    if assembler.fail is not None:
        is_fine = assembler.temporary()
        assembler.compute(lambda value: value.error is None, [awaited], is_fine)
        fail_unless(assembler, is_fine, lambda value: value.error, awaited)
        return

    def check(value: Awaitable) -> None:
        if value.error is not None:
            raise Fault(f"{name_of(operand)} is awaited {describe_error(value.error)}")

    assembler.add(check, [awaited], [])


def payload_of(value: Token) -> Any:
    if value.payload is None:
        raise Fault(f"{value.name} is read, but nothing has been stored in it")
    return value.payload


def wait_for_operands(assembler: Assembler, op: Operation, statement: Waits) -> None:
    """The op's results are the payloads of what it waits for."""
    machine, operands = assembler.machine, op.group(statement.on)
    if statement.passes_errors and is_async(assembler.owner):
        assembler.action(lambda strand, r: _become_task(machine, strand, r))
    for operand in operands:
        wait(assembler, operand)
    for operand in operands if statement.passes_errors else ():
        _check_awaited(assembler, operand)
    for operand, result in zip(operands, op.results, strict=False):
        assembler.compute(payload_of, [assembler.register(operand)], assembler.register(result))
