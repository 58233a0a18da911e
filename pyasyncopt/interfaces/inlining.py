"""What may be inlined, and where to."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, final

from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Block, Operation, Value


def _anywhere(op: Operation, call: Operation) -> bool:
    return True


@final
@dataclass(frozen=True)
class Movable:
    """An op, or each op of a dialect, may be inlined as part of a callee's body. A pure op needs no saying so.

    `to` has the last word, given the op and the call.
    """

    to: Callable[[Operation, Operation], bool] = _anywhere
    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class Immovable:
    """Keeps an op, or each op of a dialect, out of other functions even if it is pure."""

    aspect: ClassVar[str] = "meaning"


def _any_body(call: Operation, callee: Operation) -> bool:
    return True


@final
@dataclass(frozen=True)
class HostsInlining:
    """A call directly in this op, or in any op of this dialect, may be inlined if it `accepts` the call and callee.

    `repeats` is for an op that is no loop, but runs its body once for each element.
    """

    accepts: Callable[[Operation, Operation], bool] = _any_body
    repeats: bool = False
    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class InlinableCall:
    """A call that may be replaced by the body of a `function`, in which each `returns` op becomes a `branch`."""

    function: OpDef
    returns: OpDef
    branch: Callable[[Builder, list[Value], Block], object]
    accepts: Callable[[Operation, Operation], bool] = _any_body
    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class UsesStack:
    """The op's stack allocations last until the enclosing scope ends, so inlined code needs a scope of its own.

    `enclose` moves the ops of a block, but for its terminator, into such a scope.
    """

    enclose: Callable[[Block], None]
    aspect: ClassVar[str] = "meaning"
