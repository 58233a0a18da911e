"""What `async` is lowered to: `async.runtime.*` and `async.coro.*`.

A coroutine is called like a function. Where it first suspends, a task takes over a copy of its registers, to go on once
it is resumed; the call itself takes the suspend edge, and returns.
"""

from __future__ import annotations

from typing import Any, final

from pyasyncopt.dialects import async_
from pyasyncopt.hazards.reports import READS, TASK, WRITES
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.types import I1
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.awaitables import Awaitable, Token
from pyasyncopt.runtime.code import STACK, Fault, Registers
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.memory import HEAP, Buffer
from pyasyncopt.runtime.registry import prepares
from pyasyncopt.runtime.sites import Site
from pyasyncopt.runtime.statements.calls import leave_routine
from pyasyncopt.runtime.statements.order import payload_of
from pyasyncopt.runtime.strands import Strand, Task
from pyasyncopt.runtime.values import new_array

Condition = tuple[Awaitable, Operation, Value | None]  # what to wait for, the op that asked, and its name for it


@final
class Resumption(Token):
    def why_not_ready(self) -> str:
        return "nothing resumes the coroutine"


@final
class Coroutine:
    """A handle. It is resumed by a request, made before or after it suspends, and perhaps on a `condition`."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.request = Resumption(machine, None)
        self.condition: Condition | None = None
        self.is_freed = False

    def resume(self, strand: Strand, op: Operation, condition: Condition | None) -> None:
        if self.is_freed:
            raise Fault("use after free: this coroutine has been freed")
        if self.request.is_ready:
            raise Fault("this coroutine is resumed twice for one suspension")
        self.condition = condition
        self.request.set(strand, op)

    def take_request(self, strand: Strand, r: Registers) -> None:
        condition, self.condition = self.condition, None
        self.request = Resumption(self.machine, None)
        if condition is not None:
            condition[0].wait(strand, condition[1], condition[2])


@prepares(async_.CORO_ID)
def _id(assembler: Assembler, op: Operation) -> None:
    assembler.define(op.result, 0)


@prepares(async_.CORO_BEGIN)
def _begin(assembler: Assembler, op: Operation) -> None:
    machine = assembler.machine
    assembler.evaluate(lambda id: Coroutine(machine))


@prepares(async_.CORO_SAVE)
def _save(assembler: Assembler, op: Operation) -> None:
    assembler.assign(op.operands, op.results)


@prepares(async_.CORO_FREE)
def _free(assembler: Assembler, op: Operation) -> None:
    def free(id: int, coroutine: Coroutine) -> None:
        if coroutine.is_freed:
            raise Fault("use after free: this coroutine is freed again")
        coroutine.is_freed = True

    assembler.evaluate(free)


@prepares(async_.CORO_END)
def _end(assembler: Assembler, op: Operation) -> None:
    machine = assembler.machine

    def end(strand: Strand, r: Registers) -> None:
        if strand.caller is None:  # What follows is for the first call alone.
            leave_routine(machine, strand, op, [])

    assembler.action(end)


@prepares(async_.CORO_SUSPEND)
def _suspend(assembler: Assembler, op: Operation) -> None:
    machine, handle = assembler.machine, assembler.register(op.operands[0])
    suspended, resumed = assembler.target(op.successors[0]), assembler.target(op.successors[1])
    first = op.successors[0].first
    only_ends = first is not None and first.definition is async_.CORO_END
    promised = assembler.registers(_results_created(assembler.owner))

    def suspend(strand: Strand, r: Registers) -> None:
        if strand.caller is None and only_ends:
            return  # The same task can go on, which spares copying its registers.
        starter = strand.actor.op if strand.caller is None else strand.caller.op
        task = machine.start(strand, TASK, starter, strand.code, r.copy())
        _expect_to_set(task, [r[register] for register in promised])
        r[STACK] = None
        strand.code = suspended

    assembler.action(suspend)
    assembler.action(lambda strand, r: r[handle].request.wait(strand, op, None))
    assembler.action(lambda strand, r: r[handle].take_request(strand, r))
    assembler.jump(resumed)


def _results_created(function: Operation) -> list[Value]:
    """The tokens and values that a coroutine makes before it begins: by convention, its own results."""
    created, op = [], function.body.first
    while op is not None and op.definition is not async_.CORO_BEGIN:
        created += op.results if op.definition is async_.RUNTIME_CREATE else []
        op = op.next
    return created


def _expect_to_set(task: Task, tokens: list[Any]) -> None:
    for token in tokens:
        if token is not None and not token.is_ready:
            token.setter = task


@prepares(async_.RUNTIME_RESUME)
def _resume(assembler: Assembler, op: Operation) -> None:
    handle = assembler.register(op.operands[0])
    assembler.action(lambda strand, r: r[handle].resume(strand, op, None))


@prepares(async_.RUNTIME_AWAIT_AND_RESUME)
def _await_and_resume(assembler: Assembler, op: Operation) -> None:
    awaited, handle = assembler.registers(op.operands)

    def request(strand: Strand, r: Registers) -> None:
        r[awaited].use(op)
        r[handle].resume(strand, op, (r[awaited], op, op.operands[0]))

    assembler.action(request)


@prepares(async_.RUNTIME_CREATE)
def _create(assembler: Assembler, op: Operation) -> None:
    machine = assembler.machine
    assembler.evaluate(lambda: Token(machine, op.result))


@prepares(async_.RUNTIME_SET_AVAILABLE, async_.RUNTIME_SET_ERROR)
def _set(assembler: Assembler, op: Operation) -> None:
    token, cause = assembler.register(op.operands[0]), (op, "") if op.definition is async_.RUNTIME_SET_ERROR else None
    assembler.action(lambda strand, r: r[token].set(strand, op, cause))


@prepares(async_.RUNTIME_IS_ERROR)
def _is_error(assembler: Assembler, op: Operation) -> None:
    def is_error(awaitable: Awaitable) -> int:
        awaitable.use(op)
        return 0 if awaitable.error is None else -1

    assembler.evaluate(is_error)


def _touch_storage(value: Token, site: Site) -> None:
    value.use(site.op)
    if value.storage is None:
        value.storage = Buffer(value.name, HEAP, (), I1, new_array(I1, [1]))
    site.touch(value.storage, slice(0, 1))


@prepares(async_.RUNTIME_STORE)
def _store(assembler: Assembler, op: Operation) -> None:
    site = Site(assembler.machine, op, WRITES)

    def store(payload: Any, value: Token) -> None:
        _touch_storage(value, site)
        value.payload = payload
        if isinstance(payload, Awaitable) and payload.references is not None:
            payload.references.stored += 1

    assembler.evaluate(store)


@prepares(async_.RUNTIME_LOAD)
def _load(assembler: Assembler, op: Operation) -> None:
    site = Site(assembler.machine, op, READS)

    def load(value: Token) -> Any:
        _touch_storage(value, site)
        return payload_of(value)

    assembler.evaluate(load)


@prepares(async_.RUNTIME_ADD_REF, async_.RUNTIME_DROP_REF)
def _count(assembler: Assembler, op: Operation) -> None:
    count, is_added = op.integer("count"), op.definition is async_.RUNTIME_ADD_REF

    def change(awaitable: Awaitable) -> None:
        if awaitable.references is not None:
            (awaitable.references.add if is_added else awaitable.references.drop)(op, count)

    assembler.evaluate(change)
