"""Integers that may be unknown, and the conditions on them under which code is reached."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import Final, NamedTuple, final

from pyasyncopt.interfaces.terms import Operator

_MOST_TERMS: Final = 12
_MOST_FACTS: Final = 16
_LARGEST: Final = 1 << 62  # Beyond this an index might wrap around.

_numbers: Final = count()


class Parameter(NamedTuple):
    """A number that a caller chooses: an argument, a size of one, or a size of a kernel's launch."""

    name: str
    bits: int = 64

    @property
    def is_flag(self) -> bool:
        return self.bits == 1


# Gives a result from constant operands, or None if that is undefined.
Computation = Callable[[Sequence[int]], int | None]


_NO_PARAMETERS: Final[frozenset[Parameter]] = frozenset()


@final
class Symbol:
    """An unknown value. With an `extent` it is a loop's counter, which takes every value from 0 up to that.

    It `is_free` if it follows from `parameters` alone: it is the only one, or a `computation` of `operands`. Two of one
    `likeness` are computed alike from the same memory.
    """

    __slots__ = ("computation", "extent", "is_free", "likeness", "number", "operands", "parameters")

    def __init__(self, extent: int = 0, likeness: int | None = None) -> None:
        self.is_free = False
        self.parameters = _NO_PARAMETERS
        self.extent = extent
        self.number = next(_numbers)
        self.likeness = self.number if likeness is None else likeness
        self.computation: Computation | None = None
        self.operands: Sequence[Scalar] = ()


Terms = tuple[tuple[Symbol, int], ...]


class Linear(NamedTuple):
    """`constant`, plus each symbol times its factor."""

    constant: int
    terms: Terms


Scalar = int | Linear


def unknown(extent: int = 0, likeness: int | None = None) -> Linear:
    return Linear(0, ((Symbol(extent, likeness), 1),))


def chosen(parameter: Parameter) -> Linear:
    symbol = Symbol()
    symbol.is_free, symbol.parameters = True, frozenset([parameter])
    return Linear(0, ((symbol, 1),))


def parameters_of(*scalars: Scalar) -> frozenset[Parameter]:
    return _NO_PARAMETERS.union(*[symbol.parameters for scalar in scalars for symbol, _ in as_linear(scalar).terms])


def likeness(scalar: Scalar) -> int:
    """Numbers are doubled, since -1 hashes as -2."""
    if isinstance(scalar, int):
        return 2 * scalar
    return hash((2 * scalar.constant, *[(symbol.likeness, 2 * factor) for symbol, factor in scalar.terms]))


def is_free(scalar: Scalar) -> bool:
    return isinstance(scalar, int) or all(symbol.is_free for symbol, _ in scalar.terms)


def as_linear(scalar: Scalar) -> Linear:
    return Linear(scalar, ()) if isinstance(scalar, int) else scalar


def add(one: Scalar, other: Scalar, factor: int = 1) -> Scalar:
    """`one + other * factor`"""
    if isinstance(one, int) and isinstance(other, int):
        return one + other * factor
    if isinstance(other, int) and isinstance(one, Linear) and abs(one.constant + other * factor) <= _LARGEST:
        return Linear(one.constant + other * factor, one.terms)
    one, other = as_linear(one), as_linear(other)
    factors = dict(one.terms)
    for symbol, own in other.terms:
        factors[symbol] = factors.get(symbol, 0) + own * factor
    terms = sorted([term for term in factors.items() if term[1]], key=lambda term: term[0].number)
    constant = one.constant + other.constant * factor
    if len(terms) > _MOST_TERMS or abs(constant) > _LARGEST or any(abs(own) > _LARGEST for _, own in terms):
        return unknown()
    return Linear(constant, tuple(terms)) if terms else constant


def bounds(scalar: Scalar) -> tuple[int, int] | None:
    """The least and the greatest value, if only loop counters are unknown."""
    least, terms = as_linear(scalar)
    greatest = least
    for symbol, factor in terms:
        if not symbol.extent:
            return None
        least += min(factor, 0) * (symbol.extent - 1)
        greatest += max(factor, 0) * (symbol.extent - 1)
    return least, greatest


@final
class Algebra:
    """Gives one symbol to each computation that is not linear, so that it is seen to be equal when it is repeated."""

    def __init__(self) -> None:
        self._symbols: dict[tuple[object, ...], Linear] = {}

    def apply(self, function: object, operands: list[Scalar], computation: Computation) -> Linear:
        key = (function, *operands)
        if key not in self._symbols:
            symbol = Symbol(likeness=hash((function, *map(likeness, operands))))
            symbol.is_free, symbol.parameters = all(map(is_free, operands)), parameters_of(*operands)
            symbol.computation, symbol.operands = computation, operands
            self._symbols[key] = Linear(0, ((symbol, 1),))
        return self._symbols[key]

    def _operate(self, operator: Operator, lhs: Scalar, rhs: Scalar) -> Linear:
        def computation(numbers: Sequence[int]) -> int | None:
            result = self.binary(operator, *numbers)
            return result if isinstance(result, int) else None

        return self.apply(operator, [lhs, rhs], computation)

    def multiply(self, one: Scalar, other: Scalar) -> Scalar:
        if isinstance(other, int):
            return add(0, one, other)
        return add(0, other, one) if isinstance(one, int) else self._operate(Operator.MULTIPLY, one, other)

    def is_less(self, one: Scalar, other: Scalar) -> Scalar:
        if isinstance(one, int) and isinstance(other, int):
            return int(one < other)
        span = bounds(add(other, one, -1))
        if span is not None and (span[0] > 0 or span[1] <= 0):
            return int(span[0] > 0)
        return self._operate(Operator.IS_LESS, one, other)

    def binary(self, operator: Operator, lhs: Scalar, rhs: Scalar) -> Scalar:
        if operator is Operator.ADD:
            return add(lhs, rhs)
        if operator is Operator.MULTIPLY:
            return self.multiply(lhs, rhs)
        if operator is Operator.IS_LESS:
            return self.is_less(lhs, rhs)
        if operator in (Operator.FLOOR_DIVIDE, Operator.MODULO):
            if isinstance(lhs, int) and isinstance(rhs, int):
                return divmod(lhs, rhs)[operator is Operator.MODULO] if rhs else unknown()
        elif (span := bounds(add(rhs, lhs, -1))) is not None:
            if operator is Operator.IS_EQUAL and (span == (0, 0) or span[0] > 0 or span[1] < 0):
                return int(span == (0, 0))
            if operator is not Operator.IS_EQUAL and (span[0] >= 0 or span[1] <= 0):
                return lhs if (span[0] >= 0) == (operator is Operator.MINIMUM) else rhs
        return self._operate(operator, lhs, rhs)


# Code is reached exactly when all the facts of its guard hold.
Fact = tuple[Linear, bool]
Guard = frozenset[Fact]

ALWAYS: Final[Guard] = frozenset()


def assuming(guard: Guard, condition: Scalar, outcome: bool = True) -> Guard | None:
    """None if the `condition` cannot have this `outcome` under `guard`."""
    if isinstance(condition, int):
        return guard if bool(condition) == outcome else None
    if (condition, not outcome) in guard:
        return None
    return guard | {(condition, outcome)} if len(guard) < _MOST_FACTS else perhaps(ALWAYS)


def alternatives(guard: Guard, conditions: list[Scalar]) -> list[Guard | None]:
    """The guard under which each condition is the first that holds and, last, that under which none does."""
    guards: list[Guard | None] = []
    rest: Guard | None = guard
    for condition in conditions:
        guards.append(None if rest is None else assuming(rest, condition))
        rest = None if rest is None else assuming(rest, condition, False)
    return [*guards, rest]


def is_chosen(guard: Guard) -> bool:
    """Whether a caller can make it hold."""
    return all(is_free(condition) for condition, _ in guard)


def restrict(facts: Iterable[Fact]) -> None:
    """A caller can no longer choose these at will: a run in which they hold may end before it gets any further."""
    for condition, _ in facts:
        for symbol, _ in condition.terms:
            symbol.is_free = False


def perhaps(guard: Guard) -> Guard:
    """Under `guard` and some condition of which nothing is known."""
    return (guard if len(guard) < _MOST_FACTS else ALWAYS) | {(unknown(), True)}


def either(guards: list[Guard]) -> Guard:
    """The guard of the place where paths meet."""
    remaining = set(guards)
    pending = list(remaining)
    while pending:
        guard = pending.pop()
        for condition, outcome in guard if guard in remaining else ():
            common = guard - {(condition, outcome)}
            opposite = common | {(condition, not outcome)}
            if opposite in remaining:
                remaining -= {guard, opposite}
                remaining.add(common)
                pending.append(common)
                break
    return remaining.pop() if len(remaining) == 1 else perhaps(frozenset.intersection(*remaining))


def excludes(one: Guard, other: Guard) -> bool:
    return any((condition, not outcome) in other for condition, outcome in one)
