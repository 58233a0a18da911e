"""The methods of `numerics.reals.Reals`, on arrays and as source text.

Processors differ on the sign and payload of a NaN, so wherever one comes out, the scalar function is asked.
"""

from __future__ import annotations

from typing import Any, Final

import numpy as np

from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.types import BF16, F16, F32, F64, I1, FloatType
from pyasyncopt.numerics.elementary import library_function
from pyasyncopt.numerics.reals import EQUAL, GREATER, LESS, UNORDERED, Reals
from pyasyncopt.runtime.elementwise import Elementwise, Function
from pyasyncopt.runtime.values import Array, bits_of

# Those that NumPy rounds as IEEE 754 says. It works on the narrow two in f32, which has over twice their digits.
NATIVE_FLOATS: Final = (F16, BF16, F32, F64)

_UFUNCS: Final[dict[str, np.ufunc]] = {
    "add": np.add,
    "subtract": np.subtract,
    "multiply": np.multiply,
    "divide": np.divide,
    "remainder": np.fmod,
    "square_root": np.sqrt,
    "negate": np.negative,
    "absolute": np.absolute,
    "copy_sign": np.copysign,
}
_SYMBOLS: Final = {
    "add": "{0} + {1}",
    "subtract": "{0} - {1}",
    "multiply": "{0} * {1}",
    "divide": "{0} / {1} if {1} else nan",
}
_RELATIONS: Final[dict[int, tuple[str, Function]]] = {
    EQUAL: ("{0} == {1}", np.equal),
    GREATER: ("{0} > {1}", np.greater),
    GREATER | EQUAL: ("{0} >= {1}", np.greater_equal),
    LESS: ("{0} < {1}", np.less),
    LESS | EQUAL: ("{0} <= {1}", np.less_equal),
    LESS | GREATER: ("({0} < {1} or {0} > {1})", lambda a, b: (a < b) | (a > b)),
    LESS | GREATER | EQUAL: ("({0} == {0} and {1} == {1})", lambda a, b: (a == a) & (b == b)),
    0: ("False", lambda a, b: (a < b) & False),
}
_SMALLEST_SPLIT: Final = 2.0**-900  # product whose lost digits are still a double


def rounded(expression: str, type: Type) -> str:
    """Source that puts the nearest value of `type` in `t`."""
    if type is F32:
        return f"single[0] = {expression}\nt = single[0]\n"
    return f"t = {expression}\n" if type is F64 else ""


def with_exact_nans(function: Elementwise, array: Function) -> Elementwise:
    def compute(*arrays: Array) -> Array:
        result = array(*arrays)
        return function.repaired(result, result != result, *arrays)

    if function.outputs[0] in NATIVE_FLOATS:
        function.array = compute
    return function


def real_method(type: FloatType, name: str) -> Elementwise:
    scalar: Function = getattr(Reals.of(type.format), name)
    if name == "multiply_add":
        return _multiply_add(type, scalar)
    if name.startswith(("maximum", "minimum")):
        return _extreme(type, name, scalar)
    ufunc, source = _UFUNCS[name], rounded(_SYMBOLS[name], type) if name in _SYMBOLS else ""
    source = source and source + "{r} = t if t == t else {f}({0}, {1})"
    is_native = type in NATIVE_FLOATS
    function = Elementwise([type] * ufunc.nin, [type], scalar, None, source, ufunc if is_native else None)
    return with_exact_nans(function, ufunc)


def _extreme(type: FloatType, name: str, scalar: Function) -> Elementwise:
    greater, lesser = ("{0}", "{1}")[:: 1 if name.startswith("maximum") else -1]
    source = f"{{r}} = {greater} if {{0}} > {{1}} else {lesser} if {{0}} < {{1}} else {{f}}({{0}}, {{1}})"
    function = Elementwise([type, type], [type], scalar, None, source if type.width <= 64 else "")
    choose, tie = (np.maximum, np.bitwise_and) if name.startswith("maximum") else (np.minimum, np.bitwise_or)

    def array(a: Array, b: Array) -> Any:
        # Equal numbers differ at most in the sign of a zero.
        return np.where(a == b, tie(bits_of(a), bits_of(b)).view(a.dtype), choose(a, b))

    return with_exact_nans(function, array)


def _multiply_add(type: FloatType, exact: Function) -> Elementwise:
    fused = library_function("fma", 3, type.format)

    def scalar(a: float, b: float, c: float) -> Any:
        result = fused(a, b, c)
        return result if result == result else exact(a, b, c)

    function = Elementwise([type] * 3, [type], scalar if type in (F32, F64) else exact)

    def narrow(a: Array, b: Array, c: Array) -> Array:
        """The product is exact in f64."""
        wide = _sum_rounded_to_odd(a.astype(np.float64) * b.astype(np.float64), c.astype(np.float64))
        return function.repaired(wide.astype(a.dtype), ~np.isfinite(wide), a, b, c)

    def double(a: Array, b: Array, c: Array) -> Array:
        """Boldo and Melquiond's method, which holds away from overflow and underflow."""
        product, (a_high, a_low), (b_high, b_low) = a * b, _halves(a), _halves(b)
        lost = a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low
        total, rest = _exact_sum(c, product)
        result = np.where((rest == 0) & (lost == 0), total, total + _sum_rounded_to_odd(rest, lost))
        is_tiny = (np.abs(product) < _SMALLEST_SPLIT) & (a != 0) & (b != 0)
        return function.repaired(result, is_tiny | ~np.isfinite(result), a, b, c)

    if type in (F16, F32, F64):
        function.array = double if type is F64 else narrow
    return function


def _halves(x: Array) -> tuple[Array, Array]:
    """Two doubles of at most 26 digits, whose sum it is."""
    scaled = x * (2.0**27 + 1)
    high = scaled - (scaled - x)
    return high, x - high


def _exact_sum(a: Array, b: Array) -> tuple[Array, Array]:
    """The sum of doubles as it is rounded, and what that has lost."""
    total = a + b
    share = total - a
    return total, (a - (total - share)) + (b - share)


def _sum_rounded_to_odd(a: Array, b: Array) -> Array:
    """Rounding this to fewer digits gives what rounding the exact sum does."""
    total, lost = _exact_sum(a, b)
    is_off = (lost != 0) & (bits_of(total) & 1 == 0) & np.isfinite(total)
    if is_off.any():
        total[is_off] = np.nextafter(total[is_off], np.copysign(np.inf, lost[is_off]))
    return total


def comparison(type: FloatType, outcomes: int) -> Elementwise:
    reals, is_negated = Reals.of(type.format), outcomes & UNORDERED
    test, compare = _RELATIONS[outcomes ^ (LESS | EQUAL | GREATER | UNORDERED) if is_negated else outcomes]
    function = Elementwise([type, type], [I1], lambda a, b: reals.compare(outcomes, a, b))
    if type in NATIVE_FLOATS:
        function.source = f"{{r}} = 0 if {test} else -1" if is_negated else f"{{r}} = -1 if {test} else 0"
        function.array = (lambda a, b: ~compare(a, b)) if is_negated else compare
    return function
