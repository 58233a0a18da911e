"""The elementary functions of this machine's C library.

mlir-opt folds with them and compiled programs call them. Python's `math` would not give the same bits: it has no f32
functions, and raises where C gives an infinity or a NaN.
"""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable
from functools import cache
from typing import Final

from pyasyncopt.numerics.floats import FloatFormat

_LIBRARY: Final = ctypes.PyDLL("ucrtbase" if os.name == "nt" else None)


@cache
def library_function(name: str, arity: int, fmt: FloatFormat) -> Callable[..., float]:
    """Formats narrower than f32 are computed in f32, as compiled code does. Wider ones than f64 get f64's digits."""
    symbol, scalar = (name, ctypes.c_double) if fmt.width >= 64 else (name + "f", ctypes.c_float)
    function = _LIBRARY[symbol]
    function.argtypes = [scalar] * arity
    function.restype = scalar
    if fmt.width in (32, 64):
        return function
    return lambda *arguments: fmt.round(function(*map(float, arguments)))
