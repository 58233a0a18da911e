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
_HALFWAY: Final = 1 << 28  # the bits of an f64 that an f32 lacks, where it lies midway between two of those
_SMALLEST_NORMAL_F32: Final = 2.0**-126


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
    if type not in (F32, F64):
        return Elementwise([type] * 3, [type], exact)
    fused = library_function("fma", 3, type.format)

    def scalar(a: float, b: float, c: float) -> Any:
        result = fused(a, b, c)
        return result if result == result else exact(a, b, c)

    function = Elementwise([type] * 3, [type], scalar)

    def array(a: Array, b: Array, c: Array) -> Array:
        """The product is exact in f64. Rounding the sum twice can go wrong only from a tie."""
        wide = a.astype(np.float64) * b.astype(np.float64) + c.astype(np.float64)
        is_tiny = (np.abs(wide) < _SMALLEST_NORMAL_F32) & (wide != 0)
        is_doubtful = (bits_of(wide) & (2 * _HALFWAY - 1) == _HALFWAY) | is_tiny | (wide != wide)
        return function.repaired(wide.astype(np.float32), is_doubtful, a, b, c)

    if type is F32:
        function.array = array
    return function


def comparison(type: FloatType, outcomes: int) -> Elementwise:
    reals, is_negated = Reals.of(type.format), outcomes & UNORDERED
    test, compare = _RELATIONS[outcomes ^ (LESS | EQUAL | GREATER | UNORDERED) if is_negated else outcomes]
    function = Elementwise([type, type], [I1], lambda a, b: reals.compare(outcomes, a, b))
    if type in NATIVE_FLOATS:
        function.source = f"{{r}} = 0 if {test} else -1" if is_negated else f"{{r}} = -1 if {test} else 0"
        function.array = (lambda a, b: ~compare(a, b)) if is_negated else compare
    return function
