"""Values and memrefs as text, the way that mlir-runner's libraries print them."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from typing import Any, Final, NamedTuple

from pyasyncopt.ir.attributes import spell_integer
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.shaped import VectorType
from pyasyncopt.ir.types import I1, INDEX, FloatType, bit_width
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.values import is_scalar, to_bits, to_scalars

Formatter = Callable[[Any], str]
_Field = tuple[str, str, bool]  # the sign and base, the digits, and whether zeros may go between them

_CONVERSION: Final = r"%([-+ #0]*)(\*|\d{0,4})(?:\.(\*|\d{0,4}))?(hh|h|ll|l|z|j|t|L)?([diouxXcfFeEgGaAps%])"
_FLOAT_LETTERS: Final = "fFeEgGaA"
_INTEGER_WIDTHS: Final = {None: 32, "h": 16, "hh": 8}
_WIDEST_FIELD: Final = 9999


class Characters(NamedTuple):
    """A pointer into a constant string."""

    data: bytes
    start: int


def c_string(pointer: object, most: int = -1) -> str:
    """Up to the first zero, or the `most` bytes if that is not negative."""
    if not isinstance(pointer, Characters):
        raise Fault("cannot run with a string that is no constant of the module")
    text, zero, _ = pointer.data[pointer.start :].partition(b"\0")
    if pointer.start < 0 or not (zero or 0 <= most <= len(text)):
        raise Fault("out-of-bounds access: no zero ends this string within its global")
    return (text if most < 0 else text[:most]).decode(errors="surrogateescape")


def format_float(value: Any) -> str:
    """C's `%g`."""
    number = float(value)
    return "-nan" if number != number and math.copysign(1.0, number) < 0 else f"{number:g}"


def formatter(type: Type) -> Formatter:
    """As `vector.print` shows a value."""
    if isinstance(type, VectorType):
        scalar, shape = formatter(type.element), type.shape or (1,)
        return lambda lanes: _in_parentheses([scalar(lane) for lane in to_scalars(type, lanes)], shape)
    if isinstance(type, FloatType):
        return format_float
    if not is_scalar(type):
        raise Fault(f"cannot print a value of type '{type}'")
    return (lambda value: str(to_bits(type, value))) if type is INDEX or bit_width(type) == 1 else spell_integer


def _in_parentheses(texts: list[str], shape: Sequence[int]) -> str:
    for size in reversed(shape):
        texts = [f"( {', '.join(texts[row : row + size])} )" for row in range(0, len(texts), size)]
    return texts[0]


def format_rows(texts: list[str], sizes: Sequence[int]) -> str:
    """The elements of a memref, as `printMemrefF32` lays them out."""
    if not texts or not sizes:
        return f"[{''.join(texts)}]"
    for axis in reversed(range(len(sizes))):
        separator = (", " if axis == len(sizes) - 1 else ", \n") + " " * (axis + 1)
        texts = [f"[{separator.join(texts[row : row + sizes[axis]])}]" for row in range(0, len(texts), sizes[axis])]
    return texts[0]


def format_like_printf(template: str, types: Sequence[Type], values: Sequence[Any]) -> str:
    arguments = iter(zip(types, values, strict=True))

    def take() -> tuple[Type, Any]:
        argument = next(arguments, None)
        if argument is None:
            raise Fault("the format of this printf has more conversions than it has arguments")
        return argument

    def star() -> int:
        type, value = take()
        _check_argument("*", type)
        return max(-_WIDEST_FIELD, min(int(value), _WIDEST_FIELD))

    def convert(match: re.Match[str]) -> str:
        flags, width, precision, length, letter = match.groups()
        if letter == "%":
            return "%"
        size = star() if width == "*" else int(width or 0)
        digits = -1 if precision is None else star() if precision == "*" else int(precision or 0)
        prefix, body, pads_with_zeros = _convert(flags, digits, length, letter, *take())
        if "-" in flags or size < 0:
            return (prefix + body).ljust(abs(size))
        if "0" in flags and pads_with_zeros:
            return prefix + body.rjust(size - len(prefix), "0")
        return (prefix + body).rjust(size)

    return re.sub(_CONVERSION, convert, template)


def _check_argument(letter: str, type: Type) -> None:
    if (letter in _FLOAT_LETTERS) != isinstance(type, FloatType) or (letter == "s") == is_scalar(type):
        raise Fault(f"the conversion %{letter} of this printf is given a value of type '{type}'")


def _convert(flags: str, precision: int, length: str | None, letter: str, type: Type, value: Any) -> _Field:
    """A negative `precision` is none."""
    _check_argument(letter, type)
    if letter in _FLOAT_LETTERS:
        return _float_field(flags, precision, letter, float(value))
    if letter == "s":
        return "", c_string(value, precision), False
    if letter == "c":
        return "", bytes([value & 0xFF]).decode(errors="surrogateescape"), False
    width = 64 if letter == "p" else _INTEGER_WIDTHS.get(length, 64)
    bits = (abs(value) if type is I1 else value) & ((1 << width) - 1)
    if letter == "p":
        return "", hex(bits) if bits else "(nil)", False
    prefix = f"0{letter}" if letter in "xX" and "#" in flags and bits else ""
    if letter in "di":
        is_negative = bool(bits >> (width - 1))
        prefix, bits = _sign(flags, is_negative), (1 << width) - bits if is_negative else bits
    digits = format(bits, letter if letter in "oxX" else "d").zfill(precision) if bits or precision else ""
    if letter == "o" and "#" in flags and not digits.startswith("0"):
        digits = f"0{digits}"
    return prefix, digits, precision < 0


def _float_field(flags: str, precision: int, letter: str, number: float) -> _Field:
    prefix = _sign(flags, math.copysign(1.0, number) < 0)
    if letter in "aA" and math.isfinite(number):
        prefix, body = f"{prefix}0x", _hexadecimal(abs(number), precision, "#" in flags)
    else:
        form = ("#" if "#" in flags else "") + (f".{precision}" if precision >= 0 else "")
        body = format(abs(number), form + letter.lower().replace("a", "f"))
    if letter.isupper():
        prefix, body = prefix.upper(), body.upper()
    return prefix, body, math.isfinite(number)


def _hexadecimal(number: float, precision: int, keeps_point: bool) -> str:
    from fractions import Fraction

    digits, _, exponent = number.hex().removeprefix("0x").partition("p")
    whole, _, fraction = digits.partition(".")
    if 0 <= precision < len(fraction):
        rounded = round(Fraction(int(whole + fraction, 16), 16 ** (len(fraction) - precision)))
        digits = f"{rounded:0{precision + 1}x}"
        whole, fraction = digits[0], digits[1:]
    fraction = fraction.rstrip("0") if precision < 0 else fraction.ljust(precision, "0")
    return f"{whole}{'.' * bool(fraction or keeps_point)}{fraction}p{exponent}"


def _sign(flags: str, is_negative: bool) -> str:
    return "-" if is_negative else "+" if "+" in flags else " " if " " in flags else ""
