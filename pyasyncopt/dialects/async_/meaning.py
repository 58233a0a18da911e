"""What the `async` ops start and wait for."""

from __future__ import annotations

from pyasyncopt.dialects import async_
from pyasyncopt.dialects.async_.types import DIALECT, GROUP, TOKEN, VALUE, is_value, payload_of
from pyasyncopt.interfaces.control import Call, Function
from pyasyncopt.interfaces.inlining import Immovable
from pyasyncopt.interfaces.memory import TOUCHES_NOTHING
from pyasyncopt.interfaces.order import TASK, Asynchronous, Awaitable, Waits
from pyasyncopt.interfaces.signals import (
    CountsReferences,
    CreatesGroup,
    Fulfils,
    JoinsGroup,
    Promises,
    StoresPayload,
    Suspends,
    TokenMaker,
)
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.operation import Value
from pyasyncopt.ir.traits import CALL, FUNCTION


def _wait(builder: Builder, awaited: list[Value]) -> None:
    for value in awaited:
        payloads = [payload_of(value.type)] if is_value(value.type) else []
        builder.create(async_.AWAIT_ALL if value.type is GROUP else async_.AWAIT, [value], payloads)


def _join(builder: Builder, awaited: list[Value]) -> Value:
    """A task that does nothing."""
    task = builder.create(async_.EXECUTE, [[value for value in awaited if value.type is TOKEN], []], [TOKEN])
    body = Builder.at_end(task.regions[0].add_block(), builder.location)
    _wait(body, [value for value in awaited if value.type is not TOKEN])
    body.create(async_.YIELD, [[]])
    return task.result


_MAKER = TokenMaker(TOKEN, _join, _wait)

DIALECT.implements(Immovable())
for _definition in DIALECT.ops.values():
    if not _definition.traits & (CALL | FUNCTION):
        _definition.implements(TOUCHES_NOTHING)

TOKEN.definition.implements(Awaitable(TASK), _MAKER)
VALUE.implements(Awaitable(TASK, has_payload=True), _MAKER)
GROUP.definition.implements(Awaitable(TASK, has_members=True), _MAKER)

async_.EXECUTE.implements(Asynchronous(after="dependencies", token="token", inputs="bodyOperands"))
async_.AWAIT.implements(Waits("operand"))
async_.AWAIT_ALL.implements(Waits("operand"))
async_.CREATE_GROUP.implements(CreatesGroup("size"))
async_.ADD_TO_GROUP.implements(JoinsGroup("operand", "group"))
async_.FUNC.implements(Function(is_async=True))
async_.CALL.implements(Call("callee", "operands"))

async_.RUNTIME_AWAIT.implements(Waits("operand", passes_errors=False))
async_.RUNTIME_CREATE_GROUP.implements(CreatesGroup("size"))
async_.RUNTIME_ADD_TO_GROUP.implements(JoinsGroup("operand", "group"))
async_.RUNTIME_CREATE.implements(Promises())
async_.RUNTIME_SET_AVAILABLE.implements(Fulfils("operand"))
async_.RUNTIME_SET_ERROR.implements(Fulfils("operand", is_error=True))
async_.RUNTIME_STORE.implements(StoresPayload("value", into="storage"))
async_.CORO_SUSPEND.implements(Suspends())
async_.RUNTIME_RESUME.implements(Suspends())
async_.RUNTIME_AWAIT_AND_RESUME.implements(Suspends(until="operand"))
async_.RUNTIME_ADD_REF.implements(CountsReferences("operand", "count", 1))
async_.RUNTIME_DROP_REF.implements(CountsReferences("operand", "count", -1))
