"""Affine expressions: interned, simplified as they are built, and printed, all by MLIR's rules."""

from __future__ import annotations

import math
from typing import Final, final

from pyasyncopt.ir.interning import interning_table

# The kinds of expression. The binary ones come first.
ADD: Final = 0
MUL: Final = 1
MOD: Final = 2
FLOOR_DIV: Final = 3
CEIL_DIV: Final = 4
CONSTANT: Final = 5
DIM: Final = 6
SYMBOL: Final = 7

_OPERATORS: Final = [" + ", " * ", " mod ", " floordiv ", " ceildiv "]
_INT64_MIN: Final = -(1 << 63)


@final
class AffineExpr:
    """Build one with `constant`, `dim`, `symbol` and the operators `+ - * // %`; compare it with `is`."""

    def __init__(self, kind: int, value: int, operands: list[AffineExpr]) -> None:
        self.kind: Final = kind
        self.value: Final = value  # A constant's value, or the position of a dimension or symbol.
        self.operands: Final = operands
        self.is_symbolic: bool = kind != DIM  # Whether it is made of symbols and constants alone.
        self.depth: int = 1
        self.size: int = 1  # The number of operators and operands in its text.
        self.known_divisor: int = abs(value) if kind == CONSTANT else 1
        self.has_division: bool = MOD <= kind <= CEIL_DIV
        if operands:
            lhs, rhs = operands
            self.has_division = self.has_division or lhs.has_division or rhs.has_division
            self.is_symbolic = lhs.is_symbolic and rhs.is_symbolic
            self.depth += max(lhs.depth, rhs.depth)
            self.size += lhs.size + rhs.size
            self.known_divisor = _known_divisor(kind, lhs, rhs)

    @staticmethod
    def constant(value: int) -> AffineExpr:
        return _leaf(CONSTANT, _wrapped(value))

    @staticmethod
    def dim(position: int) -> AffineExpr:
        return _leaf(DIM, position)

    @staticmethod
    def symbol(position: int) -> AffineExpr:
        return _leaf(SYMBOL, position)

    @staticmethod
    def binary(kind: int, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
        if kind == ADD:
            simplified = _simplify_sum(lhs, rhs)
        elif kind == MUL:
            simplified = _simplify_product(lhs, rhs)
        elif kind == MOD:
            simplified = _simplify_remainder(lhs, rhs)
        else:
            simplified = _simplify_quotient(kind, lhs, rhs)
        if simplified is not None:
            return simplified
        if kind <= MUL and lhs.kind >= DIM and rhs.kind >= DIM and (rhs.kind, rhs.value) < (lhs.kind, lhs.value):
            lhs, rhs = rhs, lhs
        key = (kind, lhs, rhs)
        found = _BINARIES.get(key)
        if found is None:
            found = _BINARIES.setdefault(key, AffineExpr(kind, 0, [lhs, rhs]))
        return found

    @property
    def lhs(self) -> AffineExpr:
        return self.operands[0]

    @property
    def rhs(self) -> AffineExpr:
        return self.operands[1]

    def __add__(self, other: AffineExpr) -> AffineExpr:
        return AffineExpr.binary(ADD, self, other)

    def __sub__(self, other: AffineExpr) -> AffineExpr:
        return AffineExpr.binary(ADD, self, other.scaled(-1))

    def __mul__(self, other: AffineExpr) -> AffineExpr:
        return AffineExpr.binary(MUL, self, other)

    def __mod__(self, other: AffineExpr) -> AffineExpr:
        return AffineExpr.binary(MOD, self, other)

    def __floordiv__(self, other: AffineExpr) -> AffineExpr:
        return AffineExpr.binary(FLOOR_DIV, self, other)

    def __neg__(self) -> AffineExpr:
        return self.scaled(-1)

    def scaled(self, factor: int) -> AffineExpr:
        return AffineExpr.binary(MUL, self, AffineExpr.constant(factor))

    def evaluate(self, dims: list[int], symbols: list[int]) -> int:
        """The value, as a 64-bit integer. Raises ZeroDivisionError where a divisor is zero."""
        kind = self.kind
        if kind == CONSTANT:
            return self.value
        if kind >= DIM:
            return dims[self.value] if kind == DIM else symbols[self.value]
        return _wrapped(_apply(kind, self.lhs.evaluate(dims, symbols), self.rhs.evaluate(dims, symbols)))

    def replace(self, dims: list[AffineExpr], symbols: list[AffineExpr]) -> AffineExpr:
        """Substitute for dimensions and symbols by position. Those past the end of a list stay."""
        if self.kind == CONSTANT:
            return self
        if self.kind >= DIM:
            replacements = dims if self.kind == DIM else symbols
            return replacements[self.value] if self.value < len(replacements) else self
        lhs = self.lhs.replace(dims, symbols)
        rhs = self.rhs.replace(dims, symbols)
        return self if lhs is self.lhs and rhs is self.rhs else AffineExpr.binary(self.kind, lhs, rhs)

    def substitute(self, variable: AffineExpr, replacement: AffineExpr) -> AffineExpr:
        if not self.operands:
            return replacement if self is variable else self
        lhs = self.lhs.substitute(variable, replacement)
        rhs = self.rhs.substitute(variable, replacement)
        return self if lhs is self.lhs and rhs is self.rhs else AffineExpr.binary(self.kind, lhs, rhs)

    def text(self, dims: list[str] | None = None, symbols: list[str] | None = None) -> str:
        """The printed form, with the given names in place of `d0`, ... and `s0`, ...."""
        kind = self.kind
        if kind == CONSTANT:
            return str(self.value)
        if kind == DIM:
            return f"d{self.value}" if dims is None else dims[self.value]
        if kind == SYMBOL:
            return f"s{self.value}" if symbols is None else symbols[self.value]
        if kind == ADD:
            return self.lhs.text(dims, symbols) + self.rhs._addend_text(dims, symbols)
        if kind == MUL and _is_constant(self.rhs, -1):
            return "-" + self.lhs._operand_text(dims, symbols)
        return self.lhs._operand_text(dims, symbols) + _OPERATORS[kind] + self.rhs._operand_text(dims, symbols)

    def _operand_text(self, dims: list[str] | None, symbols: list[str] | None) -> str:
        text = self.text(dims, symbols)
        return f"({text})" if self.operands else text

    def _addend_text(self, dims: list[str] | None, symbols: list[str] | None) -> str:
        if self.kind == CONSTANT and self.value < 0:
            return f" - {_wrapped(-self.value)}"
        term, factor = _split_factor(self)
        if factor == -1:
            return " - " + (term._operand_text(dims, symbols) if term.kind == ADD else term.text(dims, symbols))
        if factor < -1:
            return f" - {term._operand_text(dims, symbols)} * {_wrapped(-factor)}"
        return " + " + self.text(dims, symbols)

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return self.text()


_LEAVES: Final[dict[tuple[int, int], AffineExpr]] = interning_table()
_BINARIES: Final[dict[tuple[int, AffineExpr, AffineExpr], AffineExpr]] = interning_table()


def _leaf(kind: int, value: int) -> AffineExpr:
    key = (kind, value)
    found = _LEAVES.get(key)
    if found is None:
        found = _LEAVES.setdefault(key, AffineExpr(kind, value, []))
    return found


def _wrapped(value: int) -> int:
    if -0x4000_0000 < value < 0x4000_0000:
        return value
    return (value - _INT64_MIN) % (1 << 64) + _INT64_MIN


def _apply(kind: int, lhs: int, rhs: int) -> int:
    if kind == ADD:
        return lhs + rhs
    if kind == MUL:
        return lhs * rhs
    if kind == MOD:
        return lhs % rhs
    return lhs // rhs if kind == FLOOR_DIV else -(-lhs // rhs)


def _folded(kind: int, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    """An operation on two constants, unless it overflows."""
    value = _apply(kind, lhs.value, rhs.value)
    return _leaf(CONSTANT, value) if value == _wrapped(value) else None


def _known_divisor(kind: int, lhs: AffineExpr, rhs: AffineExpr) -> int:
    if kind == MUL:
        return _wrapped(lhs.known_divisor * rhs.known_divisor)
    if kind in (ADD, MOD):
        return math.gcd(lhs.known_divisor, rhs.known_divisor)
    if rhs.kind == CONSTANT and rhs.value != 0 and lhs.known_divisor % rhs.value == 0:
        return abs(lhs.known_divisor // rhs.value)
    return 1


def _is_constant(expr: AffineExpr, value: int) -> bool:
    return expr.kind == CONSTANT and expr.value == value


def _ends_in_constant(expr: AffineExpr, kind: int) -> bool:
    return expr.kind == kind and expr.rhs.kind == CONSTANT


def _split_factor(expr: AffineExpr) -> tuple[AffineExpr, int]:
    return (expr.lhs, expr.rhs.value) if _ends_in_constant(expr, MUL) else (expr, 1)


def _simplify_sum(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    if lhs.kind == CONSTANT and rhs.kind == CONSTANT:
        return _folded(ADD, lhs, rhs)
    if lhs.kind == CONSTANT or (lhs.is_symbolic and not rhs.is_symbolic):
        return rhs + lhs
    if _is_constant(rhs, 0):
        return lhs
    if rhs.kind == CONSTANT and _ends_in_constant(lhs, ADD):
        return lhs.lhs + AffineExpr.constant(lhs.rhs.value + rhs.value)
    left_term, left_factor = _split_factor(lhs)
    right_term, right_factor = _split_factor(rhs)
    if left_term is right_term:
        return left_term.scaled(left_factor + right_factor)
    if _ends_in_constant(lhs, ADD):
        return lhs.lhs + rhs + lhs.rhs
    return _sum_as_remainder(lhs, rhs) if rhs.kind == MUL else None


def _sum_as_remainder(lhs: AffineExpr, product: AffineExpr) -> AffineExpr | None:
    """`e - (e floordiv q) * q` is `e mod q`."""
    inner = product.lhs
    if inner.kind == MUL and _is_constant(product.rhs, -1):
        quotient = inner.lhs
        if quotient.kind == FLOOR_DIV and quotient.lhs is lhs and quotient.rhs is inner.rhs:
            return lhs % inner.rhs
    if inner.kind != FLOOR_DIV:
        return None
    divisor = inner.rhs
    if inner.lhs is lhs and divisor.kind == CONSTANT and divisor.value > 0 and divisor is -product.rhs:
        return lhs % divisor
    if lhs.kind == ADD:
        tail = _simplify_sum(lhs.rhs, product)
        if tail is not None:
            return lhs.lhs + tail
    return None


def _simplify_product(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    if lhs.kind == CONSTANT and rhs.kind == CONSTANT:
        return _folded(MUL, lhs, rhs)
    if not lhs.is_symbolic and not rhs.is_symbolic:
        return None
    if not rhs.is_symbolic or lhs.kind == CONSTANT:
        return rhs * lhs
    if _is_constant(rhs, 1):
        return lhs
    if _is_constant(rhs, 0):
        return rhs
    if not _ends_in_constant(lhs, MUL):
        return None
    return lhs.lhs.scaled(lhs.rhs.value * rhs.value) if rhs.kind == CONSTANT else lhs.lhs * rhs * lhs.rhs


def _simplify_quotient(kind: int, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    divisor = rhs.value
    if rhs.kind != CONSTANT or divisor == 0:
        return None
    if lhs.kind == CONSTANT:
        return _folded(kind, lhs, rhs)
    if divisor == 1:
        return lhs
    if _ends_in_constant(lhs, MUL) and lhs.rhs.value % divisor == 0:
        return lhs.lhs.scaled(lhs.rhs.value // divisor)
    if kind != FLOOR_DIV or lhs.kind != ADD:
        return None
    if lhs.lhs.known_divisor % divisor == 0 or lhs.rhs.known_divisor % divisor == 0:
        return lhs.lhs // rhs + lhs.rhs // rhs
    return None


def _simplify_remainder(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    modulus = rhs.value
    if rhs.kind != CONSTANT or modulus < 1:
        return None
    if lhs.kind == CONSTANT:
        return _folded(MOD, lhs, rhs)
    if lhs.known_divisor % modulus == 0:
        return _leaf(CONSTANT, 0)
    if lhs.kind == ADD:
        if lhs.lhs.known_divisor % modulus == 0:
            return lhs.rhs % rhs
        if lhs.rhs.known_divisor % modulus == 0:
            return lhs.lhs % rhs
    if _ends_in_constant(lhs, MOD) and lhs.rhs.value >= 1 and lhs.rhs.value % modulus == 0:
        return lhs.lhs % rhs
    return None
