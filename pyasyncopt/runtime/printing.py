"""Values and memrefs as text, the way that mlir-runner's libraries print them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, Final

from pyasyncopt.ir.attributes import spell_integer
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.shaped import VectorType
from pyasyncopt.ir.types import I1, INDEX, FloatType
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.values import is_scalar, to_bits

Formatter = Callable[[Any], str]

_CONVERSION: Final = r"%([-+ #0]*)(\*|\d{0,4})(?:\.(\*|\d{0,4}))?(hh|h|ll|l|z|j|t|L)?([diouxXcfFeEgGaAp%])"
_INTEGER_WIDTHS: Final = {None: 32, "h": 16, "hh": 8}
_WIDEST_FIELD: Final = 9999


def format_float(value: Any) -> str:
    """C's `%g`."""
    number = float(value)
    return "-nan" if number != number and math.copysign(1.0, number) < 0 else f"{number:g}"


def formatter(type: Type) -> Formatter:
    """As `vector.print` shows a value."""
    if isinstance(type, VectorType):
        scalar, shape = formatter(type.element), type.shape or (1,)
        return lambda lanes: _in_parentheses([scalar(lane) for lane in lanes], shape)
    if isinstance(type, FloatType):
        return format_float
    if not is_scalar(type):
        raise Fault(f"cannot print a value of type '{type}'")
    return (lambda value: str(to_bits(type, value))) if type in (INDEX, I1) else spell_integer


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
    import re

    arguments = iter(zip(types, values, strict=True))

    def take() -> tuple[Type, Any]:
        argument = next(arguments, None)
        if argument is None:
            raise Fault("the format of this printf has more conversions than it has arguments")
        return argument

    def convert(match: re.Match[str]) -> str:
        flags, width, precision, length, letter = match.groups()
        if letter == "%":
            return "%"
        width, precision = [
            str(min(abs(int(take()[1])), _WIDEST_FIELD)) if part == "*" else part for part in (width, precision)
        ]
        return _convert(f"%{flags}{width}", "" if precision is None else f".{precision}", length, letter, *take())

    return re.sub(_CONVERSION, convert, template)


def _convert(field: str, precision: str, length: str | None, letter: str, type: Type, value: Any) -> str:
    if (letter in "fFeEgGaA") != isinstance(type, FloatType):
        raise Fault(f"the conversion %{letter} of this printf is given a value of type '{type}'")
    if letter in "aA":
        digits, _, exponent = float(value).hex().partition("p")
        text = f"{digits.rstrip('0').rstrip('.')}p{exponent}" if exponent else digits
        return f"{field}s" % (text.upper() if letter == "A" else text)
    if isinstance(type, FloatType):
        return f"{field}{precision}{letter}" % float(value)
    if letter == "c":
        return f"{field}s" % bytes([value & 0xFF]).decode(errors="surrogateescape")
    width = 64 if letter == "p" else _INTEGER_WIDTHS.get(length, 64)
    bits = (abs(value) if type is I1 else value) & ((1 << width) - 1)
    if letter == "p":
        return f"{field}s" % hex(bits)
    number: int = bits - (1 << width) if letter in "di" and bits >> (width - 1) else bits
    return f"{field}{precision}{letter}" % number
