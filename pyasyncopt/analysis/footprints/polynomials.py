"""Polynomials over unknown integers with bounds, and proofs that one is never zero."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce
from itertools import count
from math import gcd
from typing import Final, final

PRIVATE: Final = 1 << 30  # the depth of a symbol that runs over the elements of one access

_MOST_TERMS: Final = 24
_MOST_PROOF_STEPS: Final = 48

_numbers: Final = count()


@final
class Symbol:
    """An unknown that changes with the `depth` outermost loops around it. Its bounds are inclusive, and older."""

    __slots__ = ("depth", "is_natural", "lower", "number", "upper")

    def __init__(self, depth: int, lower: Iterable[Polynomial] = (), upper: Iterable[Polynomial] = ()) -> None:
        self.number = next(_numbers)
        self.depth = depth
        self.lower = list(lower)
        self.upper = list(upper)
        self.is_natural = any(bound.is_plainly_natural for bound in self.lower)

    def __lt__(self, other: Symbol) -> bool:
        return self.number < other.number


Monomial = tuple[Symbol, ...]


@final
class Polynomial:
    __slots__ = ("terms",)

    def __init__(self, terms: dict[Monomial, int]) -> None:
        self.terms = {monomial: factor for monomial, factor in terms.items() if factor}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(frozenset(self.terms.items()))

    def __add__(self, other: Polynomial) -> Polynomial:
        terms = self.terms.copy()
        for monomial, factor in other.terms.items():
            terms[monomial] = terms.get(monomial, 0) + factor
        return Polynomial(terms)

    def __neg__(self) -> Polynomial:
        return Polynomial({monomial: -factor for monomial, factor in self.terms.items()})

    def __sub__(self, other: Polynomial) -> Polynomial:
        return self + -other

    def __mul__(self, other: Polynomial) -> Polynomial:
        terms: dict[Monomial, int] = {}
        for one, factor in self.terms.items():
            for two, other_factor in other.terms.items():
                monomial = tuple(sorted(one + two))
                terms[monomial] = terms.get(monomial, 0) + factor * other_factor
        return Polynomial(terms)

    @property
    def value(self) -> int | None:
        """If it is a constant."""
        return None if any(self.terms) else self.terms.get((), 0)

    @property
    def symbols(self) -> set[Symbol]:
        return {symbol for monomial in self.terms for symbol in monomial}

    @property
    def depth(self) -> int:
        return max([symbol.depth for symbol in self.symbols], default=0)

    @property
    def is_unwieldy(self) -> bool:
        return len(self.terms) > _MOST_TERMS or any(
            len(monomial) > 4 or abs(factor) >> 62 for monomial, factor in self.terms.items()
        )

    @property
    def is_plainly_natural(self) -> bool:
        return all(factor > 0 and all(s.is_natural for s in monomial) for monomial, factor in self.terms.items())

    def replacing(self, replacement: Callable[[Symbol], Polynomial]) -> Polynomial:
        total = ZERO
        for monomial, factor in self.terms.items():
            total += reduce(Polynomial.__mul__, map(replacement, monomial), constant(factor))
        return total

    def divided(self, divisor: int) -> tuple[Polynomial, int] | None:
        """The quotient and the remainder, if the remainder is a constant."""
        if divisor <= 0 or any(factor % divisor for monomial, factor in self.terms.items() if monomial):
            return None
        quotient = Polynomial({monomial: factor // divisor for monomial, factor in self.terms.items()})
        return quotient, self.terms.get((), 0) % divisor


def constant(number: int) -> Polynomial:
    return Polynomial({(): number})


def variable(symbol: Symbol) -> Polynomial:
    return Polynomial({(symbol,): 1})


ZERO: Final = constant(0)
ONE: Final = constant(1)


def unknown(depth: int, lower: Iterable[Polynomial] = (), upper: Iterable[Polynomial] = ()) -> Polynomial:
    return variable(Symbol(depth, lower, upper))


def below(limit: Polynomial, depth: int = PRIVATE) -> Polynomial:
    """Any number from 0 up to `limit`, which as a size is taken not to be negative."""
    if limit == ONE:
        return ZERO
    assume_natural(limit)
    return unknown(depth, [ZERO], [limit - ONE])


def assume_natural(size: Polynomial) -> None:
    for symbol in size.symbols:
        if size == variable(symbol) and not symbol.is_natural:
            symbol.is_natural = True
            symbol.lower.append(ZERO)


def is_natural(polynomial: Polynomial) -> bool:
    """Whether it is sure not to be negative: its symbols are replaced by their bounds, newest first."""
    pending = [polynomial]
    for _ in range(_MOST_PROOF_STEPS):
        if not pending:
            break
        polynomial = pending.pop()
        if polynomial.is_plainly_natural:
            return True
        if polynomial.value is None:
            pending += _least_values(polynomial)
    return False


def _least_values(polynomial: Polynomial) -> list[Polynomial]:
    symbol, terms = max(polynomial.symbols), polynomial.terms.items()
    if any(monomial.count(symbol) > 1 for monomial in polynomial.terms):
        return []
    factor = Polynomial({monomial[:-1]: own for monomial, own in terms if symbol in monomial})
    rest = Polynomial({monomial: own for monomial, own in terms if symbol not in monomial})
    bounds = symbol.lower if factor.is_plainly_natural else symbol.upper if (-factor).is_plainly_natural else []
    return [rest + factor * bound for bound in bounds]


def interval(polynomial: Polynomial, depth: int = 4) -> tuple[int, int] | None:
    """Constant bounds, inclusive, of a sum of symbols that have some."""
    least = greatest = 0
    for monomial, factor in polynomial.terms.items():
        if len(monomial) > 1 or (monomial and not depth):
            return None
        ends = _symbol_interval(monomial[0], depth - 1) if monomial else (1, 1)
        if ends is None:
            return None
        least, greatest = least + factor * ends[factor < 0], greatest + factor * ends[factor > 0]
    return least, greatest


def _symbol_interval(symbol: Symbol, depth: int) -> tuple[int, int] | None:
    lower = [ends[0] for bound in symbol.lower if (ends := interval(bound, depth))]
    upper = [ends[1] for bound in symbol.upper if (ends := interval(bound, depth))]
    return (max(lower), min(upper)) if lower and upper else None


def is_never_zero(polynomial: Polynomial) -> bool:
    if polynomial.value is not None:
        return polynomial.value != 0
    return is_natural(polynomial - ONE) or is_natural(-polynomial - ONE) or _misses_multiples(polynomial)


def _misses_multiples(polynomial: Polynomial) -> bool:
    """Whether some terms are multiples of a number that the others never add up to a multiple of."""
    factors = {abs(factor) for monomial, factor in polynomial.terms.items() if monomial}
    for modulus in {gcd(*factors), *factors} - {1}:
        rest = Polynomial({monomial: factor for monomial, factor in polynomial.terms.items() if factor % modulus})
        ends = interval(rest)
        if ends is not None and (ends[0] - 1) // modulus == ends[1] // modulus:
            return True
    return False
