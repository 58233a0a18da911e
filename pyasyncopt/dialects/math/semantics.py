"""What each op computes from scalars, for folding and for running alike.

An op that is in neither table here is the C library's function of the same name.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Final

from pyasyncopt.dialects import math
from pyasyncopt.dialects.arith.semantics import ScalarFunction, method_of, reals_of
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation
from pyasyncopt.numerics.elementary import library_function
from pyasyncopt.numerics.floats import DOWNWARD, NEAREST_AWAY, NEAREST_EVEN, TOWARD_ZERO, UPWARD, FloatFormat
from pyasyncopt.numerics.reals import Real, Reals
from pyasyncopt.numerics.soft_float import is_normal

# The method of `Integers` or `Reals` that each op is.
_METHODS: Final[dict[OpDef, str]] = {
    math.ABSI: "absolute",
    math.CTLZ: "leading_zeros",
    math.CTTZ: "trailing_zeros",
    math.CTPOP: "count_ones",
    math.IPOWI: "power",
    math.ABSF: "absolute",
    math.COPYSIGN: "copy_sign",
    math.SQRT: "square_root",
    math.FMA: "multiply_add",
}


def _integral(rounding: int, reals: Reals) -> ScalarFunction:
    return partial(reals.round_to_integral, rounding)


def _classification(belongs: Callable[[FloatFormat, int], bool], reals: Reals) -> ScalarFunction:
    return lambda x: -1 if belongs(reals.format, reals.to_bits(x)) else 0


def _sine_and_cosine(reals: Reals) -> ScalarFunction:
    sine, cosine = library_function("sin", 1, reals.format), library_function("cos", 1, reals.format)
    return lambda x: (sine(x), cosine(x))


def _integer_power(reals: Reals, base: Real, exponent: int) -> Real:
    """By squaring, with every product rounded, as compiled code does it."""
    result: Real = 1.0
    for digit in reversed(f"{abs(exponent):b}"):
        if digit == "1":
            result = reals.multiply(result, base)
        base = reals.multiply(base, base)
    return reals.divide(1.0, result) if exponent < 0 else result


_PREPARERS: Final[dict[OpDef, Callable[[Reals], ScalarFunction]]] = {
    math.POWF: lambda reals: library_function("pow", 2, reals.format),
    math.CEIL: partial(_integral, UPWARD),
    math.FLOOR: partial(_integral, DOWNWARD),
    math.ROUND: partial(_integral, NEAREST_AWAY),
    math.ROUNDEVEN: partial(_integral, NEAREST_EVEN),
    math.TRUNC: partial(_integral, TOWARD_ZERO),
    math.ISFINITE: partial(_classification, FloatFormat.is_finite),
    math.ISINF: partial(_classification, FloatFormat.is_infinite),
    math.ISNAN: partial(_classification, FloatFormat.is_nan),
    math.ISNORMAL: partial(_classification, is_normal),
    math.SINCOS: _sine_and_cosine,
    math.FPOWI: lambda reals: partial(_integer_power, reals),
    math.RSQRT: lambda reals: lambda x: reals.divide(1.0, reals.square_root(x)),
    math.CLAMPF: lambda reals: lambda x, low, high: reals.maximum(reals.minimum(x, high), low),
}


def scalar_function(op: Operation) -> ScalarFunction | None:
    """As `arith`'s."""
    method = _METHODS.get(op.definition)
    if method is not None:
        return method_of(op.operands[0].type, method)
    reals, prepare = reals_of(op.operands[0].type), _PREPARERS.get(op.definition)
    if prepare is not None:
        return prepare(reals)
    return library_function(op.name.removeprefix("math."), len(op.operands), reals.format)
