"""What an op starts and what it waits for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import ClassVar, Final, final

from pyasyncopt.interfaces.memory import Access
from pyasyncopt.ir.families import DialectType
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value


class Executor(Enum):
    TASK = "task"  # a thread of the host, whose work can fail
    DEVICE = "device"


TASK: Final = Executor.TASK
DEVICE: Final = Executor.DEVICE


@final
@dataclass(frozen=True)
class Awaitable:
    """A type whose values become ready: a token, or one that `has_payload`, or one that `has_members`.

    A hint at a repair names the op that it is `awaited_by`, where "awaiting" would mislead.
    """

    on: Executor
    has_payload: bool = False
    has_members: bool = False
    awaited_by: str = ""
    aspect: ClassVar[str] = "meaning"


def awaitable(type: Type) -> Awaitable | None:
    return type.definition.interface(Awaitable) if isinstance(type, DialectType) else None


@final
@dataclass(frozen=True)
class Asynchronous:
    """The op's work (its accesses, allocations and regions) is done `on` another executor than the op's own.

    It starts once the tokens in the operand group `after` are ready, and the values in `inputs`, whose payloads it
    takes. Its end makes the result `token` ready. An op that lacks that result blocks until the end.
    """

    after: str
    token: str
    on: Executor = TASK
    inputs: str = ""
    aspect: ClassVar[str] = "meaning"

    def dependencies(self, op: Operation) -> list[Value]:
        return op.group(self.after) if self.after else []

    def awaited(self, op: Operation) -> list[Value]:
        return self.dependencies(op) + (op.group(self.inputs) if self.inputs else [])

    def token_of(self, op: Operation) -> Value | None:
        return op.optional(self.token)


@final
@dataclass(frozen=True)
class Waits:
    """Whoever runs the op blocks until the operand group `on` is ready, and fails with it if it `passes_errors`."""

    on: str
    passes_errors: bool = True
    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class StartsTransfer:
    """The op's accesses go on until an op that `EndsTransfer` names the same `tag` element."""

    tag: Callable[[Operation], Access]
    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class EndsTransfer:
    tag: Callable[[Operation], Access]
    aspect: ClassVar[str] = "meaning"
