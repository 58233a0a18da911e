"""Brings an expression to its canonical form by way of a flat sum of terms."""

from __future__ import annotations

import math
from typing import Final, final

from pyasyncopt.ir.affine_expr import ADD, CEIL_DIV, CONSTANT, DIM, FLOOR_DIV, MOD, MUL, SYMBOL, AffineExpr

# Composing and flattening can double an expression at every step. One of this size is still shallow enough to be read.
MAX_SIZE: Final = 500

ZERO: Final = AffineExpr.constant(0)
ONE: Final = AffineExpr.constant(1)

# The coefficient of each dimension, symbol and nonlinear part; that of `ONE` is the constant.
Terms = dict[AffineExpr, int]


@final
class _Flattener:
    def __init__(self) -> None:
        self.nonlinear: dict[AffineExpr, int] = {}  # each with its rank in the order met

    def flatten(self, expr: AffineExpr) -> Terms:
        """Raises ArithmeticError for a constant divisor that is not positive."""
        if not expr.operands:
            return {ONE: expr.value} if expr.kind == CONSTANT else {expr: 1}
        lhs, rhs = self.flatten(expr.lhs), self.flatten(expr.rhs)
        if expr.kind == ADD:
            for term, coefficient in rhs.items():
                lhs[term] = lhs.get(term, 0) + coefficient
            return lhs
        if expr.rhs.kind != CONSTANT:
            return {self._term(expr.kind, lhs, self.sum_of(rhs)): 1}
        if expr.kind == MUL:
            return {term: coefficient * expr.rhs.value for term, coefficient in lhs.items()}
        return self._divide(expr.kind, lhs, expr.rhs.value)

    def _divide(self, kind: int, dividend: Terms, divisor: int) -> Terms:
        if divisor <= 0:
            raise ArithmeticError
        common = math.gcd(divisor, *dividend.values())
        reduced = {term: coefficient // common for term, coefficient in dividend.items()}
        if common == divisor:
            return {} if kind == MOD else reduced
        quotient = self._term(FLOOR_DIV if kind == MOD else kind, reduced, AffineExpr.constant(divisor // common))
        if kind != MOD:
            return {quotient: 1}
        dividend[quotient] = dividend.get(quotient, 0) - divisor
        return dividend

    def _term(self, kind: int, lhs: Terms, rhs: AffineExpr) -> AffineExpr:
        term = AffineExpr.binary(kind, self.sum_of(lhs), rhs)
        if term.size > MAX_SIZE:
            raise OverflowError
        if term.kind < DIM and term is not ONE:
            self.nonlinear.setdefault(term, len(self.nonlinear))
        return term

    def in_order(self, terms: Terms) -> list[AffineExpr]:
        """Dimensions, symbols, the nonlinear parts, the constant."""

        def rank(term: AffineExpr) -> tuple[int, int]:
            if term.kind >= DIM:
                return term.kind, term.value
            return (SYMBOL + 2, 0) if term is ONE else (SYMBOL + 1, self.nonlinear[term])

        return sorted([term for term in terms if terms[term]], key=rank)

    def sum_of(self, terms: Terms) -> AffineExpr:
        return weighted_sum(terms, self.in_order(terms))


def weighted_sum(terms: Terms, order: list[AffineExpr]) -> AffineExpr:
    return sum([term.scaled(terms.get(term, 0)) for term in order], ZERO)


def linear_terms(expr: AffineExpr) -> Terms | None:
    """None unless `expr` is a sum of multiples of dimensions and symbols, and a constant."""
    flattener = _Flattener()
    try:
        terms = flattener.flatten(expr)
    except ArithmeticError:
        return None
    return None if flattener.nonlinear else terms


def simplified(expr: AffineExpr) -> AffineExpr:
    if not expr.operands:
        return expr
    if not _is_pure_affine(expr):
        expr = _cancel_symbols(expr)
    flattener = _Flattener()
    try:
        terms = flattener.flatten(expr)
    except ArithmeticError:
        return expr
    order = flattener.in_order(terms)
    flat = weighted_sum(terms, order)
    if flat is not expr and not _is_pure_affine(expr):
        flat = weighted_sum(terms, _semi_affine_order(order))
    return flat if flat.size <= MAX_SIZE else expr


def _is_pure_affine(expr: AffineExpr) -> bool:
    """Whether it multiplies and divides by constants alone."""
    if not expr.operands:
        return True
    return _is_pure_affine(expr.lhs) and (_is_pure_affine(expr.rhs) if expr.kind == ADD else expr.rhs.kind == CONSTANT)


def _semi_affine_order(order: list[AffineExpr]) -> list[AffineExpr]:
    """Gathers each variable with its simple products and quotients, by position, ahead of the other terms."""
    ranks: dict[AffineExpr, tuple[int, int, int]] = {}
    for number, term in enumerate(order):
        if term.kind >= DIM:
            ranks[term] = (term.value, 0 if term.kind == DIM else 3, 0)
        elif term.size == 3 and term.lhs.kind == SYMBOL:
            ranks[term] = (term.lhs.value, 4, number)
        elif term.size == 3 and term.lhs.kind == DIM:
            is_affine = term.rhs.kind == CONSTANT
            ranks[term] = (term.lhs.value, 1, -number) if is_affine else (term.lhs.value, 2, term.rhs.value)
    return sorted(ranks, key=ranks.__getitem__) + [term for term in order if term not in ranks]


def _cancel_symbols(expr: AffineExpr) -> AffineExpr:
    """Carries out the divisions that leave no remainder whatever the symbols are."""
    if not expr.operands:
        return expr
    lhs, rhs = _cancel_symbols(expr.lhs), _cancel_symbols(expr.rhs)
    if expr.kind == MOD and _is_rounded_down(lhs, rhs):
        return ZERO
    quotient = _exact_quotient(lhs, rhs, expr.kind) if expr.kind >= MOD and rhs.kind == SYMBOL else None
    if quotient is None:
        return AffineExpr.binary(expr.kind, lhs, rhs)
    return ZERO if expr.kind == MOD else quotient


def _is_rounded_down(expr: AffineExpr, modulus: AffineExpr) -> bool:
    """Whether `expr` is `x - x mod modulus`, with its terms in any order."""
    pending = [expr]
    while pending:
        addend = pending.pop()
        if addend.kind == ADD:
            pending += addend.operands
            continue
        remainder = -addend
        if remainder.kind == MOD and remainder.rhs is modulus and _is_zero(expr + remainder - remainder.lhs):
            return True
    return False


def _is_zero(expr: AffineExpr) -> bool:
    try:
        return not any(_Flattener().flatten(expr).values())
    except ArithmeticError:
        return False


def _exact_quotient(expr: AffineExpr, symbol: AffineExpr, rounding: int) -> AffineExpr | None:
    """Two divisions that round alike can swap places, unless the inner one is scaled or added to another."""
    if not expr.operands:
        return ONE if expr is symbol else ZERO if expr is ZERO else None
    if expr.kind in (FLOOR_DIV, CEIL_DIV):
        inner = _exact_quotient(expr.lhs, symbol, rounding) if expr.kind == rounding else None
        return None if inner is None else AffineExpr.binary(expr.kind, inner, expr.rhs)
    lhs, rhs = _exact_quotient(expr.lhs, symbol, MOD), _exact_quotient(expr.rhs, symbol, MOD)
    if expr.kind == MUL:
        return lhs * expr.rhs if lhs is not None else expr.lhs * rhs if rhs is not None else None
    if expr.kind == ADD and lhs is None and rhs is not None:
        lhs = _exact_quotient(expr.lhs, symbol, rounding)
    elif expr.kind == ADD and rhs is None and lhs is not None:
        rhs = _exact_quotient(expr.rhs, symbol, rounding)
    return None if lhs is None or rhs is None else AffineExpr.binary(expr.kind, lhs, rhs)
