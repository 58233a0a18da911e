"""Floats written as MLIR writes them."""

from __future__ import annotations

from typing import Final

from pyasyncopt.numerics.floats import FloatFormat

_SHORT_DIGITS: Final = 6
_MAX_PADDING_ZEROS: Final = 3


def format_float(fmt: FloatFormat, bits: int) -> str:
    """Six digits if they read back exactly, else all that the format needs, else the bits in hexadecimal."""
    if fmt.is_finite(bits):
        negative, mantissa, exponent = fmt.decode(bits)
        sign = "-" if negative else ""
        if mantissa == 0:
            return sign + "0.000000e+00"
        if fmt.width == 32 or fmt.width == 64:
            exact = _exact_short_text(mantissa, exponent)
            if exact:
                return sign + exact
        digits, power = _decimal_digits(mantissa, exponent, _SHORT_DIGITS)
        leading_power = power + len(digits) - 1
        short = f"{sign}{digits[0]}.{digits[1:].ljust(_SHORT_DIGITS, '0')}e{leading_power:+03d}"
        if fmt.width == 32 or fmt.width == 64:
            read_back = fmt.from_float(float(short))
        else:
            numerator: int = int(digits) * 10 ** max(power, 0)
            read_back = fmt.encode_ratio(negative, numerator, 10 ** max(-power, 0))[0]
        if read_back == bits and _survives_reading(fmt, short, bits):
            return short
        full = _full_text(mantissa, exponent, 2 + fmt.precision * 59 // 196)
        if "." in full and _survives_reading(fmt, sign + full, bits):
            return sign + full
    return f"0x{bits:X}"


def _exact_short_text(mantissa: int, exponent: int) -> str:
    """For most constants, such as 2.5: six digits hold them exactly, so there is nothing to round or to read back."""
    while not mantissa & 1:
        mantissa >>= 1
        exponent += 1
    if not -8 <= exponent <= 19 or mantissa >= 10**_SHORT_DIGITS:
        return ""
    number = mantissa << max(exponent, 0)
    for _ in range(-exponent):
        number *= 5
    if number >= 10**_SHORT_DIGITS:
        return ""
    digits = str(number)
    power = min(exponent, 0) + len(digits) - 1
    return f"{digits[0]}.{digits[1:]}{'0' * (_SHORT_DIGITS + 1 - len(digits))}e{'-' if power < 0 else '+'}0{abs(power)}"


def _survives_reading(fmt: FloatFormat, text: str, bits: int) -> bool:
    """MLIR reads every decimal as an f64 first, which wider types do not fit through."""
    return fmt.width <= 64 or fmt.from_float(float(text)) == bits


def _full_text(mantissa: int, exponent: int, precision: int) -> str:
    digits, power = _decimal_digits(mantissa, exponent, precision)
    whole_digits = power + len(digits)
    if power >= 0:
        if power <= _MAX_PADDING_ZEROS and whole_digits <= precision:
            return digits + "0" * power
    elif whole_digits > 0:
        return digits[:whole_digits] + "." + digits[whole_digits:]
    elif -whole_digits < _MAX_PADDING_ZEROS:
        return "0." + "0" * -whole_digits + digits
    return f"{digits[0]}.{digits[1:] or '0'}E{whole_digits - 1:+d}"


def _decimal_digits(mantissa: int, exponent: int, precision: int) -> tuple[str, int]:
    """`mantissa * 2**exponent` as at most `precision` digits, the last not 0, and the power of ten of the last.

    LLVM first cuts the number to about the right length and only then rounds, so it sometimes rounds down where
    `%e` rounds up: that is why 0.7 as an f32 is printed `0.699999988`. 196/59 is its estimate of log2(10).
    """
    zeros = (mantissa & -mantissa).bit_length() - 1
    mantissa >>= zeros
    exponent += zeros
    power = min(exponent, 0)
    number: int = mantissa << exponent if exponent >= 0 else mantissa * 5**-exponent
    cut = (number.bit_length() - (precision * 196 + 58) // 59) * 59 // 196
    if cut > 0:
        number //= 10**cut
        power += cut
    digits = str(number)
    if len(digits) > precision:
        power += len(digits) - precision
        digits = str(int(digits[:precision]) + 1) if digits[precision] >= "5" else digits[:precision]
    significant = digits.rstrip("0")
    return significant, power + len(digits) - len(significant)
