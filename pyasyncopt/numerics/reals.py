"""Arithmetic on the values of a float type, held as Python floats wherever one can hold them."""

from __future__ import annotations

import math
from typing import Any, Final, final

from pyasyncopt.numerics import soft_float
from pyasyncopt.numerics.floats import F64, TOWARD_ZERO, FloatFormat

Real = Any  # a `float`, NaN payload and all, or a `WideFloat`

# How two values compare. A predicate is the set of the outcomes that it holds for.
EQUAL: Final = 1
GREATER: Final = 2
LESS: Final = 4
UNORDERED: Final = 8

_EXACT_INTEGERS: Final = 1 << 53
_by_format: Final[dict[FloatFormat, Reals]] = {}


@final
class WideFloat:
    """A value of f80 or f128 that no Python float equals. `float()` rounds it."""

    def __init__(self, format: FloatFormat, bits: int) -> None:
        self.format = format
        self.bits = bits

    def __float__(self) -> float:
        return self.format.to_float(self.bits)


class Reals:
    """The operations of one format, all correctly rounded."""

    def __init__(self, format: FloatFormat) -> None:
        self.format = format

    @staticmethod
    def of(format: FloatFormat) -> Reals:
        found = _by_format.get(format)
        if found is None:
            found = _by_format[format] = Reals(format) if format.width > F64.width else _NarrowReals(format)
        return found

    def from_bits(self, bits: int) -> Real:
        fmt = self.format
        value = fmt.to_float(bits)
        if value != value:
            value = F64.to_float(soft_float.move_nan(fmt, F64, bits))
        return WideFloat(fmt, bits) if fmt.width > F64.width and self.to_bits(value) != bits else value

    def to_bits(self, value: Real) -> int:
        if isinstance(value, WideFloat):
            return value.bits
        if value != value:
            return soft_float.move_nan(F64, self.format, F64.from_float(value))
        return self.format.from_float(value)

    def from_integer(self, value: int) -> Real:
        if -_EXACT_INTEGERS <= value <= _EXACT_INTEGERS:
            return self.format.round(float(value))
        return self.from_bits(soft_float.from_integer(self.format, value))

    def to_integer(self, value: Real) -> int | None:
        """Rounds toward zero. None for an infinity or a NaN."""
        if not isinstance(value, WideFloat):
            return int(value) if math.isfinite(value) else None
        fmt = self.format
        return soft_float.to_integer(fmt, value.bits, TOWARD_ZERO) if fmt.is_finite(value.bits) else None

    def convert(self, source: Reals, rounding: int, value: Real) -> Real:
        return self.from_bits(soft_float.convert(source.format, self.format, source.to_bits(value), rounding))

    def add(self, a: Real, b: Real) -> Real:
        return self.from_bits(soft_float.add(self.format, self.to_bits(a), self.to_bits(b)))

    def subtract(self, a: Real, b: Real) -> Real:
        return self.from_bits(soft_float.subtract(self.format, self.to_bits(a), self.to_bits(b)))

    def multiply(self, a: Real, b: Real) -> Real:
        return self.from_bits(soft_float.multiply(self.format, self.to_bits(a), self.to_bits(b)))

    def divide(self, a: Real, b: Real) -> Real:
        return self.from_bits(soft_float.divide(self.format, self.to_bits(a), self.to_bits(b)))

    def remainder(self, a: Real, b: Real) -> Real:
        return self.from_bits(soft_float.remainder(self.format, self.to_bits(a), self.to_bits(b)))

    def multiply_add(self, a: Real, b: Real, c: Real) -> Real:
        return self.from_bits(soft_float.multiply_add(self.format, self.to_bits(a), self.to_bits(b), self.to_bits(c)))

    def square_root(self, a: Real) -> Real:
        return self.from_bits(soft_float.square_root(self.format, self.to_bits(a)))

    def round_to_integral(self, rounding: int, a: Real) -> Real:
        return self.from_bits(soft_float.round_to_integral(self.format, self.to_bits(a), rounding))

    def is_negative(self, a: Real) -> bool:
        return math.copysign(1.0, float(a)) < 0

    def is_nan(self, a: Real) -> bool:
        return math.isnan(float(a))

    def _with_sign(self, a: Real, negative: bool) -> Real:
        if self.format.has_infinity and not isinstance(a, WideFloat):
            return math.copysign(a, -1.0 if negative else 1.0)
        return self.from_bits(soft_float.with_sign(self.format, self.to_bits(a), negative))

    def negate(self, a: Real) -> Real:
        return self._with_sign(a, not self.is_negative(a))

    def absolute(self, a: Real) -> Real:
        return self._with_sign(a, False)

    def copy_sign(self, a: Real, sign: Real) -> Real:
        return self._with_sign(a, self.is_negative(sign))

    def order(self, a: Real, b: Real) -> int:
        if isinstance(a, WideFloat) or isinstance(b, WideFloat):
            if self.is_nan(a) or self.is_nan(b):
                return UNORDERED
            a, b = soft_float.rank(self.format, self.to_bits(a)), soft_float.rank(self.format, self.to_bits(b))
        if a < b:
            return LESS
        if a > b:
            return GREATER
        return EQUAL if a == b else UNORDERED

    def compare(self, outcomes: int, a: Real, b: Real) -> int:
        return -1 if self.order(a, b) & outcomes else 0

    def _quiet(self, nan: Real) -> Real:
        return self.from_bits(soft_float.quiet(self.format, self.to_bits(nan)))

    def _extreme(self, wanted: int, a: Real, b: Real) -> Real:
        order = self.order(a, b)
        if order == UNORDERED:
            return self._quiet(a if self.is_nan(a) else b)
        if order == EQUAL:
            order = LESS if self.is_negative(a) else GREATER
        return a if order == wanted else b

    def maximum(self, a: Real, b: Real) -> Real:
        """A NaN wins, and -0 is less than +0."""
        return self._extreme(GREATER, a, b)

    def minimum(self, a: Real, b: Real) -> Real:
        return self._extreme(LESS, a, b)

    def _extreme_number(self, wanted: int, a: Real, b: Real) -> Real:
        if not self.is_nan(a) and not self.is_nan(b):
            return self._extreme(wanted, a, b)
        for operand in [a, b]:
            if soft_float.is_signalling(self.format, self.to_bits(operand)):
                return self._quiet(operand)
        return b if self.is_nan(a) else a

    def maximum_number(self, a: Real, b: Real) -> Real:
        """A quiet NaN loses."""
        return self._extreme_number(GREATER, a, b)

    def minimum_number(self, a: Real, b: Real) -> Real:
        return self._extreme_number(LESS, a, b)


@final
class _NarrowReals(Reals):
    """Computes in f64 and rounds again. That is exact, since f64 has over twice the digits of any narrower format.

    A NaN is worked out the slow way, because processors differ on its sign and payload.
    """

    def add(self, a: float, b: float) -> Real:
        result = a + b
        return self.format.round(result) if result == result else super().add(a, b)

    def subtract(self, a: float, b: float) -> Real:
        result = a - b
        return self.format.round(result) if result == result else super().subtract(a, b)

    def multiply(self, a: float, b: float) -> Real:
        result = a * b
        return self.format.round(result) if result == result else super().multiply(a, b)

    def divide(self, a: float, b: float) -> Real:
        result = a / b if b != 0.0 else math.nan
        return self.format.round(result) if result == result else super().divide(a, b)

    def square_root(self, a: float) -> Real:
        return self.format.round(math.sqrt(a)) if a >= 0.0 else super().square_root(a)
