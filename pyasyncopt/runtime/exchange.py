"""Values on their way between a program and Python: arguments, results, and the functions that a program calls."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import gcd, prod
from numbers import Complex, Integral, Real
from types import SimpleNamespace
from typing import Any, Final, NamedTuple

import numpy as np

from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Value
from pyasyncopt.ir.shaped import MemRefType, ShapedType, is_memref
from pyasyncopt.ir.types import I1, I8, ComplexType, FloatType, IntegerType, bit_width
from pyasyncopt.numerics.reals import Reals
from pyasyncopt.runtime.awaitables import Awaitable, Token
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.integer_forms import wrapped
from pyasyncopt.runtime.layouts import mismatch, static_layout
from pyasyncopt.runtime.memory import BORROWED, CONSTANT, Buffer, View, row_major_strides
from pyasyncopt.runtime.values import (
    OBJECT,
    Array,
    check_size,
    element_dtype,
    element_shape,
    fixed_shape,
    from_bits,
    is_array,
    is_number,
    is_scalar,
    scalar_of,
    spell_sizes,
    to_array,
)

_WIDEST_SPELT: Final = 256  # bits of an integer in a message
_HUGE: Final = 1 << 1023  # from which on `float` may overflow


class Mismatch(Exception):
    """Says what a Python object is, that does not fit its type."""


def describe(given: object) -> str:
    if isinstance(given, np.ndarray):
        return f"an array of {given.dtype} with the shape {spell_sizes(given.shape) if given.ndim else '()'}"
    if isinstance(given, int) and given.bit_length() > _WIDEST_SPELT:
        return f"a number of {given.bit_length()} bits"
    if isinstance(given, Complex):
        return f"the number {given}"
    return "None" if given is None else f"a {type(given).__name__}"


def to_number(type: Type, given: Any) -> Any:
    if isinstance(given, np.ndarray | np.generic) and not given.ndim:
        given = given.item()
    if isinstance(type, ComplexType) and isinstance(given, Complex):
        return complex(to_number(type.element, given.real), to_number(type.element, given.imag))
    if isinstance(type, FloatType) and isinstance(given, Real):
        if isinstance(given, int) or (isinstance(given, Fraction) and abs(given) >= _HUGE):
            return Reals.of(type.format).from_integer(int(given))
        return type.format.round(float(given))
    if is_scalar(type) and isinstance(given, Integral):
        width = bit_width(type)
        if -(1 << width) <= 2 * int(given) < 2 << width:  # as signed or as unsigned
            return from_bits(type, int(given))
    raise Mismatch(describe(given))


def checked_array(type: ShapedType, given: Any) -> Array:
    """`given` itself, if its elements and shape are right. Either sign will do for an integer."""
    dtype, inner = element_dtype(type.element), element_shape(type.element)
    if not isinstance(given, np.ndarray):
        raise Mismatch(describe(given))
    is_same_bits = given.dtype.kind in "iu" and dtype.kind in "iu" and given.itemsize == dtype.itemsize
    shape = (*(type.shape if type.has_rank else [DYNAMIC] * max(given.ndim - len(inner), 0)), *inner)
    is_shaped = len(shape) == given.ndim and all(size in (DYNAMIC, given.shape[at]) for at, size in enumerate(shape))
    if not (given.dtype == dtype or (is_same_bits and given.dtype.isnative)) or not is_shaped:
        raise Mismatch(describe(given))
    array, scalar = np.asarray(given).view(dtype), scalar_of(type)
    if dtype.kind == "i" and isinstance(scalar, IntegerType) and not np.array_equal(wrapped(array, scalar), array):
        raise Mismatch(f"an array with numbers that are not of '{scalar}'")
    return array


def from_python(type: Type, given: Any, name: Value | str) -> Any:
    """A memref shares the memory of the array that it is given."""
    if is_number(type):
        return to_number(type, given)
    if not isinstance(type, ShapedType):
        raise Mismatch(f"{describe(given)}, and no Python object can be one")
    if is_memref(type):
        return borrowed([Loan(name, type, lent_array(type, given))])[0]
    if isinstance(given, np.ndarray):
        check_size(given.shape)
    if not isinstance(given, np.ndarray) or given.dtype == OBJECT:
        nested = np.array(given, OBJECT)
        given = to_array(type, [to_number(scalar_of(type), number) for number in nested.flat]).reshape(nested.shape)
    if type.has_static_shape:
        fixed_shape(type)
    return checked_array(type, given).copy()


def to_python(type: Type, value: Any) -> Any:
    """A token or a group is None, and an async value its payload."""
    if isinstance(value, Awaitable):
        is_full = isinstance(value, Token) and value.payload is not None
        return to_python(payload_type(type), value.payload) if is_full and isinstance(value, Token) else None
    if isinstance(value, View):
        if value.buffer.root.freed is not None:
            raise Fault(f"use after free: {value.buffer.describe(None)} has been freed")
        array = value.as_array()
        array.flags.writeable &= value.buffer.kind != CONSTANT
        return array
    if is_array(type):
        return np.array(value)
    if isinstance(type, FloatType):
        return float(value)
    return bool(value) if type is I1 else value if is_number(type) else None


def payload_type(type: Any) -> Type:
    payload: Type = type.parameters[0]
    return payload


# Memrefs on the caller's arrays


class Loan(NamedTuple):
    name: Value | str
    type: ShapedType
    array: Array


def lent_array(type: ShapedType, given: Any) -> Array:
    array, inner = checked_array(type, given), element_shape(type.element)
    rank, size = array.ndim - len(inner), array.itemsize * prod(inner)
    if array.dtype == OBJECT:
        raise Mismatch(f"{describe(array)}, whose memory cannot be shared")
    inner_strides = tuple([stride * array.itemsize for stride in row_major_strides(inner)])
    outer = [stride for stride, extent in zip(array.strides[:rank], array.shape, strict=False) if extent > 1]
    if array.size and (any(stride % size for stride in outer) or array.strides[rank:] != inner_strides):
        raise Mismatch("an array whose strides are not whole elements")
    check_size(array.shape)
    if isinstance(type, MemRefType) and type.layout is not None:
        view = _view_in(_root([Loan("", type, array)]), Loan("", type, array))
        if found := mismatch(view, type.shape, DYNAMIC, static_layout(type)[1]):
            raise Mismatch(f"an array of {found}")
    return array


def _bounds(array: Array) -> tuple[int, int]:
    """The addresses of its first byte and past its last."""
    start = array.__array_interface__["data"][0]
    reaches = [(size - 1) * stride for size, stride in zip(array.shape, array.strides, strict=True)]
    if not array.size:
        return start, start
    below, above = sum(reach for reach in reaches if reach < 0), sum(reach for reach in reaches if reach > 0)
    return start + below, start + above + array.itemsize


def borrowed(loans: Sequence[Loan], is_copied: bool = False) -> list[View]:
    """A view for each. Arrays whose memory overlaps are in one buffer, so that they can race."""
    clusters: list[list[int]] = []
    end = 0
    for index in sorted(range(len(loans)), key=lambda index: _bounds(loans[index].array)):
        low, high = _bounds(loans[index].array)
        if not clusters or low >= end or low == high:
            clusters.append([])
        clusters[-1].append(index)
        end = max(end, high)
    views: dict[int, View] = {}
    for cluster in clusters:
        root = _root([loans[index] for index in sorted(cluster)], is_copied)
        views.update({index: _view_in(root, loans[index]) for index in cluster})
    return [views[index] for index in range(len(loans))]


def _root(loans: list[Loan], is_copied: bool = False) -> tuple[Buffer, int]:
    """A buffer over the memory of all the arrays, and its address."""
    first, bounds = loans[0], [_bounds(loan.array) for loan in loans]
    low, high = min(low for low, _ in bounds), max(high for _, high in bounds)
    is_writable = any(loan.array.flags.writeable for loan in loans)
    interface = {"version": 3, "typestr": "|u1", "shape": (high - low,), "data": (low, not is_writable)}
    data = np.asarray(SimpleNamespace(__array_interface__=interface, owners=loans)) if high > low else np.zeros(0, "u1")
    element, inner = first.type.element, element_shape(first.type.element)
    size = first.array.itemsize * prod(inner)
    if any(loan.type.element is not element for loan in loans) or gcd(size, *[at - low for at, _ in bounds]) != size:
        element, inner = I8, ()
    data = (data.copy() if is_copied else data).view(element_dtype(element)).reshape(-1, *inner)
    is_as_given = element is first.type.element and first.array.flags.c_contiguous and bounds[0] == (low, high)
    shape = first.array.shape[: first.array.ndim - len(inner)] if is_as_given else (len(data),)
    return Buffer(first.name, BORROWED if is_writable else CONSTANT, shape, element, data), low


def _view_in(place: tuple[Buffer, int], loan: Loan) -> View:
    (root, address), array, element = place, loan.array, loan.type.element
    low, inner = _bounds(array)[0], element_shape(element)
    kind, buffer = BORROWED if array.flags.writeable else CONSTANT, root
    if low != address or element is not root.element or kind != root.kind:
        buffer = root.overlaid(element, low - address)
        buffer.kind = kind
    sizes, size = array.shape[: array.ndim - len(inner)], array.itemsize * prod(inner)
    strides = row_major_strides(sizes) if array.flags.c_contiguous else [stride // size for stride in array.strides]
    return View(buffer, (array.__array_interface__["data"][0] - low) // size, sizes, tuple(strides[: len(sizes)]))
