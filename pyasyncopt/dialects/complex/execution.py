"""What the `complex` ops compute: their formulas, with each step rounded to the type of the parts."""

from __future__ import annotations

from typing import Any, Final, final

import numpy as np

from pyasyncopt.dialects import complex as ops
from pyasyncopt.dialects.complex import part_type
from pyasyncopt.dialects.complex.formulas import FORMULAS, Complex, Real
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.types import ComplexType, bit_width
from pyasyncopt.runtime.code import Fault, Function
from pyasyncopt.runtime.elementwise import Elementwise
from pyasyncopt.runtime.registry import elementwise
from pyasyncopt.runtime.values import OBJECT, Array, dtype_of, from_bits, to_array, to_bits, to_scalar

_EXACT: Final[dict[str, Function]] = {
    "andi": np.logical_and,
    "ori": np.logical_or,
    "select": np.where,
    "oeq": np.equal,
    "oge": np.greater_equal,
    "ogt": np.greater,
    "olt": np.less,
    "one": lambda x, y: (x < y) | (x > y),
    "ord": lambda x, y: (x == x) & (y == y),
    "une": np.not_equal,
    "uno": lambda x, y: (x != x) | (y != y),
    "absf": np.abs,
    "copysign": np.copysign,
    "maximumf": np.maximum,
    "minimumf": np.minimum,
    "negf": np.negative,
}
_ROUNDED: Final[dict[str, Function]] = {
    "addf": np.add,
    "subf": np.subtract,
    "mulf": np.multiply,
    "divf": np.divide,
    "atan2": np.arctan2,
    "powf": np.power,
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "sitofp": lambda x: x,
    **{name: getattr(np, name) for name in ("cos", "exp", "expm1", "log", "log1p", "sin", "sqrt")},
}


@final
class _Doubles:
    """The `Arithmetic` of arrays of doubles that hold narrower floats."""

    def __init__(self, part: Type) -> None:
        self.dtype = dtype_of(part)

    def constant(self, number: float) -> Any:
        return np.float64(number)

    def apply(self, step: str, *operands: Any) -> Any:
        if step in _EXACT:
            return _EXACT[step](*operands)
        return _ROUNDED[step](*operands).astype(self.dtype).astype(np.float64)

    def split(self, array: Array) -> Complex | Real:
        if np.iscomplexobj(array):
            return Complex(Real(self, array.real.astype(np.float64)), Real(self, array.imag.astype(np.float64)))
        return Real(self, array.astype(np.float64))


def _checked(type: Type) -> Type:
    if dtype_of(type) == OBJECT:
        raise Fault(f"cannot run with values of type '{type}'")
    return type


def _joined(type: Type, re: Any, im: Any) -> Array:
    """Not `re + im * 1j`, which would make a NaN of an infinity."""
    joined = np.empty(np.broadcast_shapes(np.shape(re), np.shape(im)), dtype_of(type))
    joined.real, joined.imag = re, im
    return joined


@elementwise(*FORMULAS)
def _formula(op: Operation) -> Elementwise:
    formula, types, type = FORMULAS[op.definition], op.operand_types, op.result.type
    doubles = _Doubles(part_type(_checked(types[0])))

    def on_arrays(*arrays: Array) -> Array:
        result = formula(*map(doubles.split, arrays))
        if isinstance(result, Real):
            return np.asarray(result.value).astype(dtype_of(type))
        return _joined(type, result.re.value, result.im.value)

    return Elementwise(
        types, [type], lambda *values: to_scalar(type, on_arrays(*map(to_array, types, values))), on_arrays
    )


@elementwise(ops.CREATE)
def _create(op: Operation) -> Elementwise:
    type = _checked(op.result.type)
    return Elementwise(op.operand_types, [type], complex, lambda re, im: _joined(type, re, im))


@elementwise(ops.RE, ops.IM)
def _part(op: Operation) -> Elementwise:
    name, dtype = "real" if op.definition is ops.RE else "imag", dtype_of(op.result.type)
    types = [_checked(op.operands[0].type)]
    return Elementwise(types, op.result_types, lambda z: getattr(z, name), lambda z: getattr(z, name).astype(dtype))


@elementwise(ops.BITCAST)
def _bitcast(op: Operation) -> Elementwise:
    """The real part has the low bits."""
    source, target = op.operands[0].type, op.result.type
    part = (
        part_type(_checked(source if isinstance(source, ComplexType) else target)) if source is not target else source
    )

    def cast(value: Any) -> Any:
        if source is target:
            return value
        if isinstance(source, ComplexType):
            return from_bits(target, to_bits(part, value.real) | to_bits(part, value.imag) << bit_width(part))
        bits = to_bits(source, value)
        return complex(from_bits(part, bits), from_bits(part, bits >> bit_width(part)))

    return Elementwise([source], [target], cast)
