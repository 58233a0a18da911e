"""Buffers, the parts of them that ops touch, and whether two of those overlap."""

from __future__ import annotations

from enum import Enum
from typing import Final, NamedTuple, final

from pyasyncopt.analysis.footprints.polynomials import (
    PRIVATE,
    ZERO,
    Polynomial,
    Symbol,
    constant,
    is_never_zero,
    unknown,
    variable,
)
from pyasyncopt.ir.operation import Operation, Value


class Origin(Enum):
    ALLOCATION = "allocation"
    ARGUMENT = "argument"
    GLOBAL = "global"
    UNKNOWN = "unknown"  # any memory that is not private to the function
    OUTPUT = "output"  # what the program prints, and all else that it does to the world
    CHOICE = "choice"  # any part of any of its `choices`


@final
class Root:
    """A buffer. An allocation is made anew in each iteration of the `depth` loops around it."""

    __slots__ = ("choices", "depth", "has_escaped", "is_dense", "origin", "value")

    def __init__(self, origin: Origin, value: Value | None = None, depth: int = 0, is_dense: bool = False) -> None:
        self.origin = origin
        self.value = value
        self.depth = depth
        self.is_dense = is_dense  # Its elements lie in memory as they are numbered, in row-major order.
        self.has_escaped = origin is not Origin.ALLOCATION  # Code that is out of sight may touch it.
        self.choices: list[Root] = []

    def buffers(self) -> list[Root]:
        """Those that it may be."""
        found, seen = [self], {self}
        for root in found:
            found += [choice for choice in dict.fromkeys(root.choices) if choice not in seen]
            seen.update(root.choices)
        return [root for root in found if root.origin is not Origin.CHOICE]


class Extent(NamedTuple):
    """Elements of `root`: all of them, unless `coordinates` say otherwise.

    Those are an element's number and then, where they are known, its indices. Their private symbols take all values.
    One that `is_of_any_age` may be in an allocation of an earlier iteration. One with an `ending` is meant only if
    that loop has ended in that phase.
    """

    root: Root
    coordinates: tuple[Polynomial, ...] = ()
    is_of_any_age: bool = False
    ending: tuple[Operation, int] | None = None


READING: Final = "reading"  # Accesses of one mode commute, but for those that are `WRITING`.
WRITING: Final = "writing"


class Touch(NamedTuple):
    """It happens in those iterations of the loops around it whose numbers leave the remainders `phases`."""

    extent: Extent
    mode: object
    phases: tuple[int, ...]


class Cycle(NamedTuple):
    """A loop, inside `depth` others. The number of an iteration is `period * rounds + phase`."""

    depth: int
    period: int
    rounds: set[Symbol]
    is_entered: bool = False  # It has at least one iteration.
    last_phase: int | None = None  # in which it finds that it has ended, if that is always the same


class Gap(NamedTuple):
    """How two executions stand to each other: they are in the same iteration of the `shared` outermost loops.

    With a `cycle`, which is the next loop, one is `distance` iterations earlier or, if it `repeats`, any number of
    periods more.
    """

    shared: int
    cycle: Cycle | None = None
    distance: int = 0
    repeats: bool = False


def may_conflict(earlier: Touch, later: Touch, gap: Gap) -> bool:
    """For touches of one root, or of two that may be the same."""
    if earlier.mode == later.mode != WRITING or earlier.phases[: gap.shared] != later.phases[: gap.shared]:
        return False
    rounds = 0
    if gap.cycle is not None:
        rounds, rest = divmod(gap.distance + earlier.phases[gap.shared] - later.phases[gap.shared], gap.cycle.period)
        if rest:
            return False
    one, other = earlier.extent, later.extent
    if one.root is not other.root:
        return True
    if gap.cycle is not None and one.root.depth > gap.shared and not (one.is_of_any_age or other.is_of_any_age):
        return False
    past = _Past(gap, rounds)
    pairs = zip(one.coordinates, other.coordinates, strict=False)
    return not any(is_never_zero(first.replacing(past.of) - second) for first, second in pairs)


@final
class _Past:
    """What the symbols were at the earlier execution."""

    def __init__(self, gap: Gap, rounds: int) -> None:
        self._gap = gap
        self._rounds = constant(rounds)
        self._known: dict[Symbol, Polynomial] = {}
        self._nesting = 0

    def of(self, symbol: Symbol) -> Polynomial:
        if symbol.depth <= self._gap.shared:
            return variable(symbol)
        if symbol not in self._known:
            self._known[symbol] = self._earlier(symbol)
        return self._known[symbol]

    def _earlier(self, symbol: Symbol) -> Polynomial:
        cycle = self._gap.cycle
        if cycle is not None and symbol in cycle.rounds:
            latest = variable(symbol) - self._rounds
            return unknown(PRIVATE, [ZERO], [latest]) if self._gap.repeats else latest
        if self._nesting > 8:  # Bounds may form a chain of any length.
            return unknown(PRIVATE)
        self._nesting += 1
        lower, upper = [[bound.replacing(self.of) for bound in bounds] for bounds in (symbol.lower, symbol.upper)]
        self._nesting -= 1
        return unknown(PRIVATE, lower, upper)
