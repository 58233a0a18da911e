"""Integers that may be unknown, and the conditions on them under which code is reached."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count
from typing import Final, NamedTuple, final

_MOST_TERMS: Final = 12
_MOST_FACTS: Final = 16
_LARGEST: Final = 1 << 62  # Beyond this an index might wrap around.

_numbers: Final = count()


@final
class Symbol:
    """An unknown integer. With an `extent` it is a loop's counter, which takes every value from 0 up to that.

    It `is_free` if it follows from the function's arguments alone, so that a caller chooses it.
    """

    __slots__ = ("extent", "is_free", "number")

    def __init__(self, is_free: bool, extent: int) -> None:
        self.is_free = is_free
        self.extent = extent
        self.number = next(_numbers)


Terms = tuple[tuple[Symbol, int], ...]


class Linear(NamedTuple):
    """`constant`, plus each symbol times its factor."""

    constant: int
    terms: Terms


Scalar = int | Linear


def unknown(is_free: bool = False, extent: int = 0) -> Linear:
    return Linear(0, ((Symbol(is_free, extent), 1),))


def is_free(scalar: Scalar) -> bool:
    return isinstance(scalar, int) or all(symbol.is_free for symbol, _ in scalar.terms)


def as_linear(scalar: Scalar) -> Linear:
    return Linear(scalar, ()) if isinstance(scalar, int) else scalar


def add(one: Scalar, other: Scalar, factor: int = 1) -> Scalar:
    """`one + other * factor`"""
    if isinstance(one, int) and isinstance(other, int):
        return one + other * factor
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

    def apply(self, function: object, operands: list[Scalar]) -> Linear:
        key = (function, *operands)
        if key not in self._symbols:
            self._symbols[key] = unknown(all(map(is_free, operands)))
        return self._symbols[key]

    def multiply(self, one: Scalar, other: Scalar) -> Scalar:
        if isinstance(other, int):
            return add(0, one, other)
        return add(0, other, one) if isinstance(one, int) else self.apply("*", [one, other])

    def is_less(self, one: Scalar, other: Scalar) -> Scalar:
        """Signed. The result is an `i1`, in which true is -1."""
        span = bounds(add(other, one, -1))
        if span is not None and (span[0] > 0 or span[1] <= 0):
            return -int(span[0] > 0)
        return self.apply("<", [one, other])

    def is_equal(self, one: Scalar, other: int) -> Scalar:
        return -int(one == other) if isinstance(one, int) else self.apply("==", [one, other])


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


def go_together(one: Guard, other: Guard) -> bool:
    """Whether reaching one of two places means reaching both.

    A further condition on data does not count: it may be the very means by which the program keeps the two apart.
    """
    if one == other:
        return True
    return (one < other or other < one) and all(is_free(condition) for condition, _ in one ^ other)
