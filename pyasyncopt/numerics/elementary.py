"""C's elementary functions on Python floats: where `math` raises, they give the infinity or NaN that C does."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Final

Unary = Callable[[float], float]


def _total(function: Unary, poles: dict[float, float] | None = None, is_odd: bool = False) -> Unary:
    def total(x: float) -> float:
        try:
            return function(x)
        except OverflowError:
            return math.copysign(math.inf, x) if is_odd else math.inf
        except ValueError:
            return poles.get(x, math.nan) if poles else math.nan

    return total


def power(base: float, exponent: float) -> float:
    try:
        return math.pow(base, exponent)
    except (OverflowError, ValueError):
        if base < 0 and not exponent.is_integer():
            return math.nan
        return math.copysign(math.inf, base) if exponent % 2 == 1 else math.inf


def _cube_root(x: float) -> float:
    if x == 0 or not math.isfinite(x):
        return x
    # `math.cbrt` needs Python 3.11. A step of Newton's method removes the error that comes of 1/3 being inexact.
    root = math.copysign(math.pow(abs(x), 1 / 3), x)
    return root - (root - x / (root * root)) / 3


_POLE_AT_ZERO: Final = {0.0: -math.inf}

FUNCTIONS: Final[dict[str, Unary]] = {
    "acos": _total(math.acos),
    "acosh": _total(math.acosh),
    "asin": _total(math.asin),
    "asinh": math.asinh,
    "atan": math.atan,
    "atanh": _total(math.atanh, {1.0: math.inf, -1.0: -math.inf}),
    "cbrt": _cube_root,
    "cos": _total(math.cos),
    "cosh": _total(math.cosh),
    "erf": math.erf,
    "erfc": math.erfc,
    "exp": _total(math.exp),
    "exp2": lambda x: power(2.0, x),
    "expm1": _total(math.expm1),
    "log": _total(math.log, _POLE_AT_ZERO),
    "log10": _total(math.log10, _POLE_AT_ZERO),
    "log1p": _total(math.log1p, {-1.0: -math.inf}),
    "log2": _total(math.log2, _POLE_AT_ZERO),
    "sin": _total(math.sin),
    "sinh": _total(math.sinh, is_odd=True),
    "tan": _total(math.tan),
    "tanh": math.tanh,
}
