"""Correctly rounded arithmetic on the bit patterns of any float format, done in integers. NaNs follow LLVM's."""

from __future__ import annotations

from math import isqrt

from pyasyncopt.numerics.floats import IEEE, NAN_IS_NEGATIVE_ZERO, NEAREST_EVEN, FloatFormat, shift_right_rounded


def _fraction_mask(fmt: FloatFormat) -> int:
    return (1 << (fmt.precision - 1)) - 1


def quiet(fmt: FloatFormat, nan: int) -> int:
    return nan | 1 << (fmt.precision - 2) if fmt.specials == IEEE else nan


def is_signalling(fmt: FloatFormat, bits: int) -> bool:
    return fmt.is_nan(bits) and quiet(fmt, bits) != bits


def is_normal(fmt: FloatFormat, bits: int) -> bool:
    return fmt.is_finite(bits) and fmt.decode(bits)[1].bit_length() == fmt.precision


def with_sign(fmt: FloatFormat, bits: int, negative: bool) -> int:
    if fmt.specials == NAN_IS_NEGATIVE_ZERO and bits & ~fmt.sign_bit == 0:
        return bits
    return bits | fmt.sign_bit if negative else bits & ~fmt.sign_bit


def negate(fmt: FloatFormat, bits: int) -> int:
    return with_sign(fmt, bits, not fmt.is_negative(bits))


def _first_nan(fmt: FloatFormat, a: int, b: int) -> int:
    return quiet(fmt, a if fmt.is_nan(a) else b)


def _rounded_sum(fmt: FloatFormat, first: tuple[bool, int, int], second: tuple[bool, int, int]) -> int:
    exponent = min(first[2], second[2])
    total = 0
    for negative, mantissa, own_exponent in [first, second]:
        total += (-mantissa if negative else mantissa) << (own_exponent - exponent)
    return fmt.encode(total < 0 or (first[0] and second[0]), abs(total), exponent)[0]


def add(fmt: FloatFormat, a: int, b: int) -> int:
    if fmt.is_nan(a) or fmt.is_nan(b):
        return _first_nan(fmt, a, b)
    if fmt.is_infinite(a):
        return fmt.nan() if b == negate(fmt, a) else a
    return b if fmt.is_infinite(b) else _rounded_sum(fmt, fmt.decode(a), fmt.decode(b))


def subtract(fmt: FloatFormat, a: int, b: int) -> int:
    return add(fmt, a, b if fmt.is_nan(b) else negate(fmt, b))


def _exact_product(fmt: FloatFormat, a: int, b: int) -> tuple[bool, int, int]:
    x, y = fmt.decode(a), fmt.decode(b)
    return x[0] != y[0], x[1] * y[1], x[2] + y[2]


def multiply(fmt: FloatFormat, a: int, b: int) -> int:
    if fmt.is_nan(a) or fmt.is_nan(b):
        return _first_nan(fmt, a, b)
    if fmt.is_infinite(a) or fmt.is_infinite(b):
        return fmt.nan() if fmt.is_zero(a) or fmt.is_zero(b) else fmt.infinity(fmt.is_negative(a ^ b))
    negative, mantissa, exponent = _exact_product(fmt, a, b)
    return fmt.encode(negative, mantissa, exponent)[0]


def multiply_add(fmt: FloatFormat, a: int, b: int, c: int) -> int:
    """`a * b + c`, rounded once."""
    if not fmt.is_finite(a) or not fmt.is_finite(b):
        return add(fmt, multiply(fmt, a, b), c)
    if not fmt.is_finite(c):
        return add(fmt, fmt.zero(), c)
    return _rounded_sum(fmt, _exact_product(fmt, a, b), fmt.decode(c))


def divide(fmt: FloatFormat, a: int, b: int) -> int:
    if fmt.is_nan(a) or fmt.is_nan(b):
        return _first_nan(fmt, a, b)
    negative = fmt.is_negative(a ^ b)
    if fmt.is_infinite(b):
        return fmt.nan() if fmt.is_infinite(a) else fmt.zero(negative)
    if fmt.is_infinite(a) or fmt.is_zero(b):
        return fmt.nan() if fmt.is_zero(a) else fmt.infinity(negative)
    x, y = fmt.decode(a), fmt.decode(b)
    return fmt.encode_ratio(negative, x[1], y[1], x[2] - y[2])[0]


def remainder(fmt: FloatFormat, a: int, b: int) -> int:
    """As C's `fmod`."""
    if fmt.is_nan(a) or fmt.is_nan(b):
        return _first_nan(fmt, a, b)
    if fmt.is_infinite(a) or fmt.is_zero(b):
        return fmt.nan()
    if fmt.is_infinite(b):
        return a
    x, y = fmt.decode(a), fmt.decode(b)
    exponent = min(x[2], y[2])
    return fmt.encode(x[0], (x[1] << (x[2] - exponent)) % (y[1] << (y[2] - exponent)), exponent)[0]


def square_root(fmt: FloatFormat, a: int) -> int:
    if fmt.is_nan(a):
        return quiet(fmt, a)
    if fmt.is_negative(a):
        return a if fmt.is_zero(a) else fmt.nan()
    if fmt.is_infinite(a):
        return a
    _, mantissa, exponent = fmt.decode(a)
    scale = 2 * (fmt.precision + 2) + (exponent & 1)
    square = mantissa << scale
    root = isqrt(square)
    return fmt.encode(False, root << 1 | (1 if root * root != square else 0), (exponent - scale) // 2 - 1)[0]


def rank(fmt: FloatFormat, bits: int) -> int:
    """An integer that orders as the value does, which is no NaN. Both zeros have rank 0."""
    return -(bits & ~fmt.sign_bit) if fmt.is_negative(bits) else bits


def round_to_integral(fmt: FloatFormat, a: int, rounding: int) -> int:
    if not fmt.is_finite(a):
        return quiet(fmt, a) if fmt.is_nan(a) else a
    return fmt.encode(fmt.is_negative(a), abs(to_integer(fmt, a, rounding)), 0)[0]


def to_integer(fmt: FloatFormat, finite: int, rounding: int) -> int:
    negative, mantissa, exponent = fmt.decode(finite)
    magnitude = shift_right_rounded(negative, mantissa, -exponent, rounding)[0]
    return -magnitude if negative else magnitude


def from_integer(fmt: FloatFormat, value: int) -> int:
    return fmt.encode(value < 0, abs(value), 0)[0]


def move_nan(source: FloatFormat, target: FloatFormat, nan: int) -> int:
    """The NaN of `target` with the sign of `nan` and the leading bits of its payload."""
    default = target.nan(source.is_negative(nan) and source.specials != NAN_IS_NEGATIVE_ZERO)
    if source.specials == NAN_IS_NEGATIVE_ZERO or target.specials != IEEE:
        return default
    payload = (nan & _fraction_mask(source)) << target.precision >> source.precision
    return default & ~_fraction_mask(target) | payload if payload else default


def convert(source: FloatFormat, target: FloatFormat, bits: int, rounding: int = NEAREST_EVEN) -> int:
    if source.is_nan(bits):
        return quiet(target, move_nan(source, target, bits))
    if source.is_infinite(bits):
        return target.infinity(source.is_negative(bits))
    negative, mantissa, exponent = source.decode(bits)
    return target.encode(negative, mantissa, exponent, rounding)[0]
