"""The binary floating-point formats of MLIR, and exact conversion between their bit patterns and numbers."""

from __future__ import annotations

import math
import struct
from typing import Final, final

# Rounding modes, numbered as `arith`'s rounding mode attribute numbers them.
NEAREST_EVEN: Final = 0
DOWNWARD: Final = 1
UPWARD: Final = 2
TOWARD_ZERO: Final = 3
NEAREST_AWAY: Final = 4

# How a format spells the values that are not numbers.
IEEE: Final = 0  # The highest exponent holds the infinities and NaNs.
NAN_IS_ALL_ONES: Final = 1  # No infinities.
NAN_IS_NEGATIVE_ZERO: Final = 2  # No infinities, and one zero.
FINITE_ONLY: Final = 3

_PACK_F32: Final = struct.Struct("<f").pack
_PACK_F64: Final = struct.Struct("<d").pack
_UNPACK_F32: Final = struct.Struct("<f").unpack
_UNPACK_F64: Final = struct.Struct("<d").unpack
_PACK_U32: Final = struct.Struct("<I").pack
_PACK_U64: Final = struct.Struct("<Q").pack
_UNPACK_U32: Final = struct.Struct("<I").unpack
_UNPACK_U64: Final = struct.Struct("<Q").unpack
_LARGEST_F32: Final = 3.4028234663852886e38


@final
class FloatFormat:
    """One float type. Its values are bit patterns: unsigned integers of `width` bits."""

    def __init__(self, name: str, width: int, precision: int, min_exponent: int, specials: int = IEEE) -> None:
        self.name: Final = name
        self.width: Final = width
        self.precision: Final = precision  # Bits of significand, the leading one included.
        self.min_exponent: Final = min_exponent  # Of the smallest normal number.
        self.specials: Final = specials
        self.has_infinity: Final = specials == IEEE
        self.has_nan: Final = specials != FINITE_ONLY
        # f8E8M0FNU is a bare exponent: it has no sign, no zero and no subnormal numbers.
        self.has_zero: Final = precision > 1
        self.sign_bit: Final[int] = 1 << (width - 1) if self.has_zero else 0
        self._fraction_bits: Final = precision - 1
        self._leading_one: Final[int] = 1 << (precision - 1)
        self._stores_leading_one: Final = name == "f80"
        self._exponent_shift: Final = precision if self._stores_leading_one else precision - 1
        self._magnitude_mask: Final[int] = (1 << width) - 1 - self.sign_bit
        self._top_exponent: Final[int] = self._magnitude_mask >> self._exponent_shift
        self._bias: Final = 1 - min_exponent if self.has_zero else -min_exponent
        self._infinity: Final[int] = self._top_exponent << self._exponent_shift | (
            self._leading_one if self._stores_leading_one else 0
        )
        if specials == IEEE:
            largest = (self._top_exponent << self._exponent_shift) - 1
        else:
            largest = self._magnitude_mask - (1 if specials == NAN_IS_ALL_ONES else 0)
        self._largest: Final[int] = largest
        self.max_exponent: Final[int] = (largest >> self._exponent_shift) - self._bias

    def __repr__(self) -> str:
        return self.name

    def is_nan(self, bits: int) -> bool:
        magnitude = bits & self._magnitude_mask
        if self.specials == IEEE:
            if self._stores_leading_one and magnitude >> self._exponent_shift and not magnitude & self._leading_one:
                return True  # The x87 treats its "unnormal" numbers as NaNs.
            return magnitude > self._infinity
        if self.specials == NAN_IS_ALL_ONES:
            return magnitude == self._magnitude_mask
        return self.specials == NAN_IS_NEGATIVE_ZERO and bits == self.sign_bit

    def is_infinite(self, bits: int) -> bool:
        return self.has_infinity and bits & self._magnitude_mask == self._infinity

    def is_finite(self, bits: int) -> bool:
        return not self.is_nan(bits) and not self.is_infinite(bits)

    def is_zero(self, bits: int) -> bool:
        return self.has_zero and bits & self._magnitude_mask == 0 and not self.is_nan(bits)

    def is_negative(self, bits: int) -> bool:
        """Whether the sign bit is set, as it is in -0.0 and may be in a NaN."""
        return bits & self.sign_bit != 0

    def canonical(self, bits: int) -> int:
        """The pattern that LLVM keeps for `bits`. Only f80 has patterns that arithmetic never produces."""
        if not self._stores_leading_one:
            return bits
        if self.is_nan(bits):
            return bits | self._top_exponent << self._exponent_shift
        if (bits & self._magnitude_mask) >> self._fraction_bits == 1:
            return bits | 1 << self._exponent_shift
        return bits

    def zero(self, negative: bool = False) -> int:
        """Zero, or the smallest value of a format that has none."""
        return self.sign_bit if negative and self.specials != NAN_IS_NEGATIVE_ZERO else 0

    def largest(self, negative: bool = False) -> int:
        return self._largest | (self.sign_bit if negative else 0)

    def infinity(self, negative: bool = False) -> int:
        """Infinity, or what stands in for it: NaN, and failing that the largest value."""
        if self.has_infinity:
            return self._infinity | (self.sign_bit if negative else 0)
        return self.nan(negative) if self.has_nan else self.largest(negative)

    def nan(self, negative: bool = False) -> int:
        """The default quiet NaN; zero in a format that has none."""
        sign = self.sign_bit if negative else 0
        if self.specials == IEEE:
            return sign | self._infinity | self._leading_one >> 1
        if self.specials == NAN_IS_ALL_ONES:
            return sign | self._magnitude_mask
        return self.sign_bit if self.has_nan else 0

    def decode(self, bits: int) -> tuple[bool, int, int]:
        """`(negative, mantissa, exponent)` of a finite value, whose magnitude is `mantissa * 2**exponent`."""
        field = (bits & self._magnitude_mask) >> self._exponent_shift
        mantissa = bits & ((1 << self._exponent_shift) - 1)
        if field == 0 and self.has_zero:
            return self.is_negative(bits), mantissa, self.min_exponent - self._fraction_bits
        return self.is_negative(bits), mantissa | self._leading_one, field - self._bias - self._fraction_bits

    def encode(self, negative: bool, mantissa: int, exponent: int, rounding: int = NEAREST_EVEN) -> tuple[int, bool]:
        """Round `mantissa * 2**exponent` (`mantissa >= 0`) to this format. Gives `(bits, inexact)`."""
        if mantissa == 0:
            return self.zero(negative), not self.has_zero
        last_place = max(exponent + mantissa.bit_length() - 1, self.min_exponent) - self._fraction_bits
        kept, inexact = shift_right_rounded(negative, mantissa, last_place - exponent, rounding)
        if kept == 0:
            return self.zero(negative), True
        if kept >> self.precision:
            kept >>= 1
            last_place += 1
        magnitude = kept
        if kept >= self._leading_one:
            if not self._stores_leading_one:
                magnitude -= self._leading_one
            magnitude |= (last_place + self._fraction_bits + self._bias) << self._exponent_shift
        if magnitude <= self._largest:
            return magnitude | (self.sign_bit if negative else 0), inexact
        if rounding == TOWARD_ZERO or rounding == (UPWARD if negative else DOWNWARD):
            return self.largest(negative), True
        return self.infinity(negative), True

    def encode_ratio(
        self, negative: bool, numerator: int, denominator: int, exponent: int = 0, rounding: int = NEAREST_EVEN
    ) -> tuple[int, bool]:
        """Round `numerator / denominator * 2**exponent` to this format. Gives `(bits, inexact)`."""
        scale = max(0, self.precision + 2 + denominator.bit_length() - numerator.bit_length())
        quotient, remainder = divmod(numerator << scale, denominator)
        # One more bit, below all that rounding keeps, records that there was a remainder.
        return self.encode(negative, quotient << 1 | (1 if remainder else 0), exponent - scale - 1, rounding)

    def from_float(self, value: float) -> int:
        """The nearest value of this format, ties to even."""
        if self.width == 32 and -_LARGEST_F32 <= value <= _LARGEST_F32:
            single: int = _UNPACK_U32(_PACK_F32(value))[0]
            return single
        bits: int = _UNPACK_U64(_PACK_F64(value))[0]
        if self.width == 64:
            return bits
        if math.isnan(value):
            return self.nan(F64.is_negative(bits))
        if math.isinf(value):
            return self.infinity(value < 0)
        negative, mantissa, exponent = F64.decode(bits)
        return self.encode(negative, mantissa, exponent)[0]

    def to_float(self, bits: int) -> float:
        """The value as a Python float: exact, except that f80 and f128 are rounded."""
        if self.width == 32:
            single: float = _UNPACK_F32(_PACK_U32(bits))[0]
            return single
        if self.width == 64:
            double: float = _UNPACK_F64(_PACK_U64(bits))[0]
            return double
        if self.is_nan(bits):
            value = math.nan
        elif self.is_infinite(bits):
            value = math.inf
        else:
            _, mantissa, exponent = self.decode(bits)
            if self.width > 64:
                value = F64.to_float(F64.encode(False, mantissa, exponent)[0])
            else:
                value = math.ldexp(float(mantissa), exponent)
        return -value if self.is_negative(bits) else value

    def round(self, value: float) -> float:
        """The nearest value of this format, as a Python float."""
        if self.width >= 64:
            return value
        if self.width == 32 and -_LARGEST_F32 <= value <= _LARGEST_F32:
            rounded: float = _UNPACK_F32(_PACK_F32(value))[0]
            return rounded
        return self.to_float(self.from_float(value))


def shift_right_rounded(negative: bool, magnitude: int, shift: int, rounding: int) -> tuple[int, bool]:
    """Round `magnitude / 2**shift`, the magnitude of a number of the given sign. Gives `(magnitude, inexact)`."""
    if shift <= 0:
        return magnitude << -shift, False
    shift = min(shift, magnitude.bit_length() + 1)
    kept = magnitude >> shift
    lost = magnitude - (kept << shift)
    if lost == 0:
        return kept, False
    half = 1 << (shift - 1)
    if rounding == NEAREST_EVEN:
        away = lost > half or (lost == half and kept & 1 == 1)
    elif rounding == NEAREST_AWAY:
        away = lost >= half
    else:
        away = rounding == (DOWNWARD if negative else UPWARD)
    return kept + 1 if away else kept, True


FORMATS: Final[dict[str, FloatFormat]] = {
    each.name: each
    for each in (
        FloatFormat("f4E2M1FN", 4, 2, 0, FINITE_ONLY),
        FloatFormat("f6E2M3FN", 6, 4, 0, FINITE_ONLY),
        FloatFormat("f6E3M2FN", 6, 3, -2, FINITE_ONLY),
        FloatFormat("f8E5M2", 8, 3, -14),
        FloatFormat("f8E4M3", 8, 4, -6),
        FloatFormat("f8E4M3FN", 8, 4, -6, NAN_IS_ALL_ONES),
        FloatFormat("f8E5M2FNUZ", 8, 3, -15, NAN_IS_NEGATIVE_ZERO),
        FloatFormat("f8E4M3FNUZ", 8, 4, -7, NAN_IS_NEGATIVE_ZERO),
        FloatFormat("f8E4M3B11FNUZ", 8, 4, -10, NAN_IS_NEGATIVE_ZERO),
        FloatFormat("f8E3M4", 8, 5, -2),
        FloatFormat("f8E8M0FNU", 8, 1, -127, NAN_IS_ALL_ONES),
        FloatFormat("bf16", 16, 8, -126),
        FloatFormat("f16", 16, 11, -14),
        FloatFormat("tf32", 19, 11, -126),
        FloatFormat("f32", 32, 24, -126),
        FloatFormat("f64", 64, 53, -1022),
        FloatFormat("f80", 80, 64, -16382),
        FloatFormat("f128", 128, 113, -16382),
    )
}
F64: Final = FORMATS["f64"]
