"""The arithmetic that dialects build their ops from. It is the one that folding uses, with faster forms."""

from __future__ import annotations

from collections.abc import Callable
from math import prod
from typing import Any, Final

import numpy as np

from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.types import BF16, F32, F64, ComplexType, FloatType, bit_width
from pyasyncopt.ir.types import is_unsigned as is_unsigned_type
from pyasyncopt.numerics.floats import NEAREST_EVEN
from pyasyncopt.numerics.integers import Integers
from pyasyncopt.numerics.reals import Reals
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.elementwise import Elementwise
from pyasyncopt.runtime.integer_forms import WRAPPED, filled, has_array_forms, integer_method, signed, unsigned, wrapped
from pyasyncopt.runtime.real_forms import NATIVE_FLOATS, real_method, rounded, with_exact_nans
from pyasyncopt.runtime.values import (
    OBJECT,
    Array,
    as_value,
    dtype_of,
    fixed_shape,
    from_bits,
    is_array,
    is_scalar,
    scalar_of,
    to_array,
    to_bits,
    to_scalars,
    zero_of,
)

_INFINITY: Final = float("inf")
_NAN: Final = float("nan")
_EXACT_IN_F32: Final = 1 << 24
_EXACT_IN_F64: Final = 1 << 53

# The kinds of atomic update and of reduction: the method that combines two values, and what a reduction starts from.
_COMBINERS: Final[dict[str, tuple[str, Callable[[int], float]]]] = {
    name: (method, identity)
    for names, method, identity in [
        ("add addi addf", "add", lambda width: 0),
        ("mul muli mulf", "multiply", lambda width: 1),
        ("and andi", "bitwise_and", lambda width: -1),
        ("or ori", "bitwise_or", lambda width: 0),
        ("xor xori", "bitwise_xor", lambda width: 0),
        ("maxs maxsi", "maximum", lambda width: 1 << (width - 1)),
        ("mins minsi", "minimum", lambda width: (1 << (width - 1)) - 1),
        ("maxu maxui", "maximum_unsigned", lambda width: 0),
        ("minu minui", "minimum_unsigned", lambda width: -1),
        ("maximumf", "maximum", lambda width: -_INFINITY),
        ("minimumf", "minimum", lambda width: _INFINITY),
        ("maxnumf", "maximum_number", lambda width: _NAN),
        ("minnumf", "minimum_number", lambda width: _NAN),
    ]
    for name in names.split()
}


def method(type: Type, name: str) -> Elementwise:
    """The method of `Integers` or `Reals` for the elements of `type`."""
    type = scalar_of(type)
    if not is_scalar(type) or not hasattr(Reals if isinstance(type, FloatType) else Integers, name):
        raise Fault(f"cannot run '{name}' on values of type '{type}'")
    return real_method(type, name) if isinstance(type, FloatType) else integer_method(type, name)


def combiner(kind: str, type: Type) -> Elementwise:
    """What an atomic update or a reduction of `kind` makes of the old value and a new one."""
    if kind == "assign":
        return Elementwise(
            [type, type], [type], lambda old, new: new, lambda old, new: np.broadcast_arrays(old, new)[1]
        )
    if kind.endswith("f") and not isinstance(scalar_of(type), FloatType):
        raise Fault(f"cannot run '{kind}' on values of type '{type}'")
    return method(type, _COMBINERS[kind][0])


def identity_of(kind: str, type: Type) -> Any:
    element = scalar_of(type)
    if kind == "assign" or isinstance(element, ComplexType):
        return zero_of(type)
    value = _COMBINERS[kind][1](bit_width(element))
    scalar = float(value) if isinstance(element, FloatType) else from_bits(element, int(value))
    return np.broadcast_to(to_array(element, scalar), fixed_shape(type)) if is_array(type) else scalar


def conversion(source: Type, target: Type, is_unsigned: bool = False) -> Elementwise:
    """A float is rounded to the nearest float, or toward zero to an integer. What does not fit is poison."""
    source, target = scalar_of(source), scalar_of(target)
    if source is target:
        return Elementwise([source], [target], lambda value: value, lambda array: array, "{r} = {0}")
    if not is_scalar(source) or not is_scalar(target):
        raise Fault(f"cannot convert '{source}' to '{target}'")
    if isinstance(source, FloatType):
        return _between_floats(source, target) if isinstance(target, FloatType) else _from_float(source, target)
    is_unsigned = is_unsigned or is_unsigned_type(source)
    if isinstance(target, FloatType):
        return _to_float(source, target, is_unsigned)
    return _between_integers(source, target, is_unsigned)


def reinterpretation(source: Type, target: Type) -> Callable[[Any], Any]:
    """The same bits, as another scalar or vector. The first element of a row has the lowest."""
    before, after = scalar_of(source), scalar_of(target)
    old_shape, shape = [fixed_shape(type) if is_array(type) else () for type in (source, target)]
    old_width, new_width = bit_width(before), bit_width(after)
    if prod(old_shape) * old_width != prod(shape) * new_width:
        raise Fault(f"cannot run a bitcast of '{source}' to '{target}', which has another size")

    def view(array: Array) -> Array:
        return np.ascontiguousarray(array).view(dtype_of(after))

    def repack(array: Array) -> Array:
        bits = "".join([f"{to_bits(before, value):0{old_width}b}"[::-1] for value in to_scalars(before, array)])
        fields = [int(bits[start : start + new_width][::-1], 2) for start in range(0, len(bits), new_width)]
        return to_array(after, [from_bits(after, field) for field in fields])

    is_packed = all(
        dtype_of(type) != OBJECT and dtype_of(type).itemsize * 8 == bit_width(type) for type in (before, after)
    )
    convert = view if is_packed else repack
    return lambda value: as_value(target, convert(to_array(before, value)).reshape(shape))


def _between_integers(source: Type, target: Type, is_unsigned: bool) -> Elementwise:
    mask, prepare = (1 << bit_width(source)) - 1 if is_unsigned else -1, unsigned if is_unsigned else signed
    function = Elementwise([source], [target], lambda value: from_bits(target, value & mask))
    if has_array_forms(source) and has_array_forms(target):
        function.array = lambda array: wrapped(prepare(array, source), target)
        function.source = filled("t = {{0}}" + f" & {mask}" * is_unsigned + "\n" + WRAPPED, target)
        if not is_unsigned and not is_unsigned_type(target) and bit_width(source) <= bit_width(target):
            function.source = "{r} = {0}"
    return function


def _to_float(source: Type, target: FloatType, is_unsigned: bool) -> Elementwise:
    reals, prepare = Reals.of(target.format), unsigned if is_unsigned else signed
    scalar = (lambda value: reals.from_integer(to_bits(source, value))) if is_unsigned else reals.from_integer
    exact = _EXACT_IN_F64 if target in (F32, F64) else _EXACT_IN_F32  # so that it is rounded only once
    function = Elementwise([source], [target], scalar)

    def array(integers: Array) -> Array:
        wide = prepare(integers, source).astype(np.float64)
        return function.repaired(wide.astype(dtype_of(target)), np.abs(wide) >= exact, integers)

    is_native = has_array_forms(source) and target in NATIVE_FLOATS
    function.array = array if is_native else function.array
    if is_native and target in (F32, F64):
        low = 0 if is_unsigned else -exact
        function.source = rounded("float({0})", target) + f"{{r}} = t if {low} <= {{0}} <= {exact} else {{f}}({{0}})"
    return function


def _from_float(source: FloatType, target: Type) -> Elementwise:
    reals = Reals.of(source.format)
    function = Elementwise([source], [target], lambda value: from_bits(target, reals.to_integer(value) or 0))

    def array(floats: Array) -> Array:
        wide = floats.astype(np.float64)
        return function.repaired(wrapped(wide.astype(np.int64), target), ~(np.abs(wide) < 2.0**63), floats)

    if source in NATIVE_FLOATS and has_array_forms(target):
        function.array = array
    return function


def _between_floats(source: FloatType, target: FloatType) -> Elementwise:
    reals, origin = Reals.of(target.format), Reals.of(source.format)
    is_native = source in NATIVE_FLOATS and target in NATIVE_FLOATS

    def scalar(value: Any) -> Any:
        return (
            target.format.round(value) if is_native and value == value else reals.convert(origin, NEAREST_EVEN, value)
        )

    function = Elementwise([source], [target], scalar)
    if not is_native or (source is F64 and target is BF16):  # which ml_dtypes rounds twice
        return function
    between = dtype_of(F64 if source is F64 else F32)
    return with_exact_nans(function, lambda array: array.astype(between, copy=False).astype(dtype_of(target)))
