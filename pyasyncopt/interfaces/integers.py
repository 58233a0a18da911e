"""Scalar arithmetic, for the engines that follow integers without running the program."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, final

from pyasyncopt.interfaces.terms import Number
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.types import INDEX, IntegerType
from pyasyncopt.numerics.integers import UndefinedResult


@final
@dataclass(frozen=True)
class Arithmetic:
    """`function` gives the op's one result from constant operands, as folding does.

    `formula` is that result if nothing wraps around and, where the op `needs_naturals`, no operand is negative. One
    that `is_unsigned` needs them too, and is a sign that the program has no negative index to give it.
    """

    function: Callable[[Operation], Callable[..., object] | None]
    formula: Callable[[Operation], Number | None] = lambda op: None
    needs_naturals: bool = False
    is_unsigned: bool = False
    aspect: ClassVar[str] = "unfolding"

    def result_of(self, op: Operation, operands: Sequence[int]) -> int | None:
        function = self.function(op)
        try:
            result = None if function is None else function(*operands)
        except UndefinedResult:
            return None
        return int(result) if isinstance(result, int) else None


def is_on_integers(op: Operation) -> bool:
    """Whether it makes one scalar integer of others."""
    values = [*op.operands, *op.results]
    return len(op.results) == 1 and all(value.type is INDEX or isinstance(value.type, IntegerType) for value in values)


@final
@dataclass(frozen=True)
class Compares:
    """The op orders its two operands, so any two naturals from ranges that lie apart give the same result."""

    aspect: ClassVar[str] = "unfolding"
