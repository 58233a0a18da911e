"""What the `async` ops start and wait for."""

from pyasyncopt.dialects import async_
from pyasyncopt.dialects.async_.types import DIALECT, GROUP, TOKEN, VALUE
from pyasyncopt.interfaces.control import Call, Function
from pyasyncopt.interfaces.inlining import Immovable
from pyasyncopt.interfaces.order import TASK, Asynchronous, Awaitable, Waits

DIALECT.implements(Immovable())

TOKEN.definition.implements(Awaitable(TASK))
VALUE.implements(Awaitable(TASK, has_payload=True))
GROUP.definition.implements(Awaitable(TASK, has_members=True))

async_.EXECUTE.implements(Asynchronous(after="dependencies", token="token", inputs="bodyOperands"))
async_.AWAIT.implements(Waits("operand"))
async_.AWAIT_ALL.implements(Waits("operand"))
async_.RUNTIME_AWAIT.implements(Waits("operand", passes_errors=False))
async_.FUNC.implements(Function(is_async=True))
async_.CALL.implements(Call("callee", "operands"))
