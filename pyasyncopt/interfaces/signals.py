"""Tokens and groups that a program makes and fills by hand. Names are those of operand groups."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, final

from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.families import DialectType
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Value


@final
@dataclass(frozen=True)
class CreatesGroup:
    """Its result is ready once it has `size` members, and they are."""

    size: str
    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class JoinsGroup:
    member: str
    group: str
    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class Promises:
    """Its result is ready once an op `Fulfils` it."""

    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class Fulfils:
    promise: str
    is_error: bool = False
    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class StoresPayload:
    payload: str
    into: str
    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class Suspends:
    """The coroutine goes on once `until` is ready or, without that, at any later time."""

    until: str = ""
    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class CountsReferences:
    """Adds `sign` times the property `count` to the references to `counted`."""

    counted: str
    count: str
    sign: int
    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class TokenMaker:
    """How a pass orders code by values of this type. The types of one executor share one.

    `join` makes a `token` that is ready when all those given are, and does not block. `wait` blocks until they are.
    """

    token: Type
    join: Callable[[Builder, list[Value]], Value]
    wait: Callable[[Builder, list[Value]], object]
    aspect: ClassVar[str] = "meaning"


def token_maker(type: Type) -> TokenMaker | None:
    return type.definition.interface(TokenMaker) if isinstance(type, DialectType) else None
