"""Loops, conditionals and calls. `region_flow` tells where their values go."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, final

from pyasyncopt.interfaces.terms import Number
from pyasyncopt.ir.attributes import TypeAttr
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Region, Value


class Range(NamedTuple):
    lower: Number
    upper: Number
    step: Number
    is_unsigned: bool = False


@final
@dataclass(frozen=True)
class CountedLoop:
    """Runs its body for each point of its `ranges`, whose indices are the body's first arguments.

    The operand group `inits` gives the first of the values that it carries, or reduces if it `is_parallel`. The
    iterations of a parallel loop are in no order.
    """

    ranges: Callable[[Operation], Sequence[Range]]
    inits: str = ""
    is_parallel: bool = False
    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class WhileLoop:
    """Runs its first region, and while the first operand of its terminator is true, its second and the first again."""

    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class Choice:
    """Runs, once, the first of its `cases` whose condition is not zero, and gives what that yields."""

    cases: Callable[[Operation], Sequence[tuple[Number, Region]]]
    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class RunsOnce:
    """Runs its one region once, and gives what that yields."""

    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class Call:
    """Calls `callee`, a symbol property or else an operand, with the operand group `arguments`."""

    callee: str
    arguments: str
    aspect: ClassVar[str] = "meaning"

    def indirect_callee(self, op: Operation) -> Value | None:
        return op.value(self.callee) if self.callee in op.definition.groups else None


@final
@dataclass(frozen=True)
class Function:
    """Its first region runs when it is called. One that `is_async` lets its caller go on at its first await."""

    is_async: bool = False
    signature: Callable[[Operation], Type] = lambda op: op.attribute("function_type", TypeAttr).value
    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class Branches:
    """Goes to the successor, by its index, of the first of its `cases` whose condition is not zero."""

    cases: Callable[[Operation], Sequence[tuple[Number, int]]]
    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class Selects:
    """Gives its second operand if its first is true, and else its third."""

    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class Asserts:
    """Fails unless its `condition` is true; without one, always. That ends a task with an error, or else the run."""

    condition: str = ""
    aspect: ClassVar[str] = "meaning"
