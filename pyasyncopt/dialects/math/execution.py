"""What the `math` ops compute under `-run`.

On large arrays an elementary function is NumPy's in f64, which may differ from the C library's in the last place.
"""

from __future__ import annotations

import re
from math import erf, erfc
from typing import Any, Final

import numpy as np

from pyasyncopt.dialects import math
from pyasyncopt.dialects.math.semantics import scalar_function
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.types import F64
from pyasyncopt.runtime.arithmetic import method
from pyasyncopt.runtime.elementwise import Elementwise, Function
from pyasyncopt.runtime.real_forms import NATIVE_FLOATS, with_exact_nans
from pyasyncopt.runtime.registry import elementwise
from pyasyncopt.runtime.values import Array, scalar_of

_FEW: Final = 64  # elements, which the C library computes as soon as NumPy does

_METHODS: Final = {
    math.ABSI: "absolute",
    math.ABSF: "absolute",
    math.COPYSIGN: "copy_sign",
    math.SQRT: "square_root",
    math.FMA: "multiply_add",
    math.CTPOP: "count_ones",
    math.CTLZ: "leading_zeros",
    math.CTTZ: "trailing_zeros",
}
_EXACT: Final[dict[OpDef, Function]] = {
    math.CEIL: np.ceil,
    math.FLOOR: np.floor,
    math.TRUNC: np.trunc,
    math.ROUNDEVEN: np.rint,
    math.ROUND: lambda x: np.where(np.abs(x - np.trunc(x)) >= 0.5, np.trunc(x) + np.sign(x), np.trunc(x)).astype(
        x.dtype
    ),
    math.RSQRT: lambda x: np.reciprocal(np.sqrt(x)),
}
_TESTS: Final[dict[OpDef, Function]] = {math.ISFINITE: np.isfinite, math.ISINF: np.isinf, math.ISNAN: np.isnan}
_ELEMENTARY: Final[dict[OpDef, Function]] = {
    math.DIALECT.ops[f"math.{name}"]: getattr(np, {"powf": "power"}.get(name, re.sub("^a", "arc", name)))
    for name in (
        *("sin", "cos", "tan", "sinh", "cosh", "tanh", "asin", "acos", "atan", "atan2", "asinh", "acosh", "atanh"),
        *("cbrt", "powf", "exp", "exp2", "expm1", "log", "log2", "log10", "log1p"),
    )
} | {math.ERF: np.vectorize(erf, [float]), math.ERFC: np.vectorize(erfc, [float])}


@elementwise(*math.DIALECT.ops.values())
def function_of(op: Operation) -> Elementwise:
    definition, type = op.definition, scalar_of(op.operands[0].type)
    if definition in _METHODS:
        return method(type, _METHODS[definition])
    scalar = scalar_function(op)
    assert scalar is not None
    function = Elementwise(op.operand_types, op.result_types, scalar)
    if type not in NATIVE_FLOATS:
        return function
    if definition in _TESTS:
        function.array = _TESTS[definition]

    def elementary(*arrays: Array) -> Any:
        if max(array.size for array in arrays) <= _FEW:
            return function.on_each(*arrays)
        wide = _ELEMENTARY[definition](*[array.astype(np.float64) for array in arrays])
        return wide if type is F64 else wide.astype(np.float32).astype(arrays[0].dtype)

    array = elementary if definition in _ELEMENTARY else _EXACT.get(definition)
    return function if array is None else with_exact_nans(function, array)
