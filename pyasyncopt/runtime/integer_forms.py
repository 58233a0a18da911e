"""The methods of `numerics.integers.Integers`, on arrays and as source text."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Final

import numpy as np

from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.types import I1, bit_width, is_unsigned
from pyasyncopt.numerics.integers import Integers
from pyasyncopt.runtime.elementwise import Elementwise, Function
from pyasyncopt.runtime.values import OBJECT, Array, bits_of, dtype_of, from_bits

_COMPARISONS: Final = {
    "eq": ("==", np.equal),
    "ne": ("!=", np.not_equal),
    "lt": ("<", np.less),
    "le": ("<=", np.less_equal),
    "gt": (">", np.greater),
    "ge": (">=", np.greater_equal),
}
_UFUNCS: Final[dict[str, np.ufunc]] = {
    "add": np.add,
    "subtract": np.subtract,
    "multiply": np.multiply,
    "bitwise_and": np.bitwise_and,
    "bitwise_or": np.bitwise_or,
    "bitwise_xor": np.bitwise_xor,
    "maximum": np.maximum,
    "minimum": np.minimum,
    "absolute": np.absolute,
}
_DIVISIONS: Final[dict[str, Callable[[Array, Array], Any]]] = {
    "divide": lambda a, b: (a - np.fmod(a, b)) // b,
    "floor_divide": lambda a, b: a // b,
    "ceil_divide": lambda a, b: a // b + (a % b != 0),
    "remainder": np.fmod,
}
_ONE_OPERAND: Final = ("absolute", "leading_zeros", "trailing_zeros", "count_ones")

# `quick`, `half`, `mask` and `width` are filled in here, and the rest by `generation`.
WRAPPED: Final = "{{r}} = t if t <= {quick} and t >= -{quick} else (t + {half} & {mask}) - {half}"
_LARGEST_DIGIT: Final = (1 << 30) - 1  # Python is quickest at comparing integers of one digit.
_MODULAR: Final = {"add": "{0} + {1}", "subtract": "{0} - {1}", "multiply": "{0} * {1}"}
_PLAIN_DIVISION: Final = " if {{0}} >= 0 < {{1}} else {{f}}({{0}}, {{1}})"
_SOURCES: Final = {
    "add": "t = {{0}} + {{1}}\n" + WRAPPED,
    "subtract": "t = {{0}} - {{1}}\n" + WRAPPED,
    "multiply": "t = {{0}} * {{1}}\n" + WRAPPED,
    "bitwise_and": "{{r}} = {{0}} & {{1}}",
    "bitwise_or": "{{r}} = {{0}} | {{1}}",
    "bitwise_xor": "{{r}} = {{0}} ^ {{1}}",
    "maximum": "{{r}} = {{0}} if {{0}} > {{1}} else {{1}}",
    "minimum": "{{r}} = {{0}} if {{0}} < {{1}} else {{1}}",
    "shift_left": "t = {{0}} << {{1}} if 0 <= {{1}} < {width} else 0\n" + WRAPPED,
    "shift_right": "{{r}} = {{0}} >> {{1}} if 0 <= {{1}} < {width} else {{f}}({{0}}, {{1}})",
    "shift_right_unsigned": "{{r}} = ({{0}} & {mask}) >> {{1}} if 0 < {{1}} < {width} else {{f}}({{0}}, {{1}})",
    **dict.fromkeys(["divide", "floor_divide", "divide_unsigned"], "{{r}} = {{0}} // {{1}}" + _PLAIN_DIVISION),
    **dict.fromkeys(["remainder", "remainder_unsigned"], "{{r}} = {{0}} % {{1}}" + _PLAIN_DIVISION),
}
_SAFE_SHIFTS: Final = {
    "shift_left": "t = {{0}} << {{1}}\n" + WRAPPED,
    "shift_right": "{{r}} = {{0}} >> {{1}}",
    "shift_right_unsigned": "{{r}} = {{0}} >> {{1}} & {kept}",
}


def filled(source: str, type: Type) -> str:
    """Nothing for a type so wide that its bounds are long to spell, or whose values are unsigned."""
    if not 0 < bit_width(type) <= 128 or is_unsigned(type):
        return ""
    integers = Integers.of(bit_width(type))
    quick = min(integers.largest, _LARGEST_DIGIT)
    return source.format(quick=quick, half=-integers.smallest, mask=integers.mask, width=integers.width)


def source_by_constant(type: Type, name: str, constant: int) -> str:
    """A shorter source for a shift or division whose second operand is known, or else nothing."""
    if name.startswith("shift") and 0 < constant < bit_width(type):
        kept = (1 << bit_width(type) - constant) - 1
        return filled(_SAFE_SHIFTS[name].replace("{kept}", str(kept)), type)
    source = _SOURCES.get(name, "")
    return filled(source.replace(">= 0 < {{1}}", ">= 0"), type) if constant > 0 and _PLAIN_DIVISION in source else ""


def signed(array: Array, type: Type) -> Array:
    """With `true` as -1."""
    return -array.astype(np.int8) if type is I1 else array


def unsigned(array: Array, type: Type) -> Array:
    bits, width = bits_of(array), bit_width(type)
    return bits if width == 8 * bits.itemsize or type is I1 else bits & ((1 << width) - 1)


def wrapped(array: Array, type: Type) -> Array:
    """The low bits of any integers, as an array of `type` holds them."""
    if type is I1:
        odd: Array = array & 1 != 0
        return odd
    array = array.astype(dtype_of(type), copy=False)
    spare = 8 * array.itemsize - bit_width(type)
    return array << spare >> spare if spare else array


def has_array_forms(type: Type) -> bool:
    return bit_width(type) > 0 and dtype_of(type) != OBJECT


def integer_method(type: Type, name: str) -> Elementwise:
    scalar: Function = getattr(Integers.of(bit_width(type)), name)
    if name[-2:] in _COMPARISONS and len(name) <= 3:
        return _comparison(type, name, scalar)
    inputs = [type] * (1 if name in _ONE_OPERAND else 2)
    if name == "add_with_carry" or "extended" in name:
        is_narrow = has_array_forms(type) and bit_width(type) <= 32 and not is_unsigned(type)
        array = partial(_in_two_parts, type, name) if is_narrow else None
        return Elementwise(inputs, [type, I1 if name == "add_with_carry" else type], scalar, array)
    if is_unsigned(type):
        signless = Integers.of(bit_width(type)).wrap
        return Elementwise(inputs, [type], lambda *values: from_bits(type, scalar(*map(signless, values))))
    is_native = has_array_forms(type) and bit_width(type) == 8 * dtype_of(type).itemsize
    ufunc = _UFUNCS.get(name) if is_native or (type is I1 and name.startswith("bitwise")) else None
    function = Elementwise(inputs, [type], scalar, ufunc, filled(_SOURCES.get(name, ""), type), ufunc)
    function.unwrapped = _MODULAR.get(name, "") if function.source else ""
    if ufunc is None and has_array_forms(type):
        function.array = _array_form(function, type, name) or function.array
    return function


def _in_two_parts(type: Type, name: str, a: Array, b: Array) -> tuple[Array, Array]:
    """A sum or product that is twice as wide as `type`: its low half, and its carry or high half."""
    is_sum = name == "add_with_carry"
    a, b = [(unsigned if is_sum or "unsigned" in name else signed)(each, type).astype(np.int64) for each in (a, b)]
    whole = a + b if is_sum else a * b
    return wrapped(whole, type), wrapped(whole >> bit_width(type), I1 if is_sum else type)


def _count_bits(type: Type, name: str, array: Array) -> Array:
    bits = unsigned(array, type).astype(np.uint64)
    if name == "trailing_zeros":
        bits = ~bits & (bits - np.uint64(1))
    elif name == "leading_zeros":
        for distance in (1, 2, 4, 8, 16, 32):
            bits |= bits >> np.uint64(distance)
    ones = np.unpackbits(bits[..., None].view(np.uint8), axis=-1).sum(axis=-1, dtype=np.int64)
    return wrapped(bit_width(type) - ones if name == "leading_zeros" else np.minimum(ones, bit_width(type)), type)


def _comparison(type: Type, name: str, scalar: Function) -> Elementwise:
    symbol, compare = _COMPARISONS[name[-2:]]
    prepare, mask = (unsigned, " & {mask}") if name[0] == "u" else (signed, "")
    source = filled("{{r}} = -1 if {{0}}" + f"{mask} {symbol} " + "{{1}}" + f"{mask} else 0", type)
    array = (lambda a, b: compare(prepare(a, type), prepare(b, type))) if has_array_forms(type) else None
    return Elementwise([type, type], [I1], scalar, array, source)


def _array_form(function: Elementwise, type: Type, name: str) -> Function | None:
    width, base = bit_width(type), name.removesuffix("_unsigned")
    prepare = signed if base == name else unsigned
    if base in _UFUNCS:
        return lambda *arrays: wrapped(_UFUNCS[base](*[prepare(array, type) for array in arrays]), type)

    if name in _ONE_OPERAND:
        return partial(_count_bits, type, name)

    def divide(a: Array, b: Array) -> Any:
        dividend, divisor = prepare(a, type), prepare(b, type)
        if divisor.size and divisor.min() <= 0:  # Any of these may be undefined.
            return function.on_each(a, b)
        return wrapped(_DIVISIONS[base](dividend, divisor), type)

    def shift(a: Array, b: Array) -> Any:
        value, amount = prepare(a, type), np.minimum(unsigned(b, type), width)
        by = amount.astype(value.dtype)  # NumPy too gives zero or the sign for a shift by the whole width.
        return wrapped(value << by if base == "shift_left" else value >> by, type)

    return divide if base in _DIVISIONS else shift if base.startswith("shift") else None
