"""How values are held while running.

An integer is held as its attribute holds it (so `true` is -1), a float as `numerics.reals` holds it, and a complex
number as Python's. A vector or tensor is a NumPy array that is never changed. In an array `i1` is `bool`, an odd width
is extended to the next that NumPy has, and what NumPy has no type for is an object.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any, Final, NoReturn, TypeAlias, final

import numpy as np

from pyasyncopt.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr, wrap_integer
from pyasyncopt.ir.elements import DenseElementsAttr, DenseResourceAttr, SparseElementsAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.interning import cache
from pyasyncopt.ir.shaped import ShapedType, VectorType, element_type, is_memref
from pyasyncopt.ir.types import F32, I1, ComplexType, FloatType, IndexType, IntegerType, bit_width, is_unsigned
from pyasyncopt.numerics.reals import Reals
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.limits import MOST_ELEMENTS, MOST_RANK

Array: TypeAlias = "np.ndarray[Any, np.dtype[Any]]"
DType: TypeAlias = "np.dtype[Any]"

OBJECT: Final = np.dtype(object)
_dtypes: Final[dict[Type, DType]] = cache()
_NUMPY_FLOATS: Final = {"f16": "float16", "tf32": "float32", "f32": "float32", "f64": "float64"}


@final
class Undefined:
    """Stands for a memref, token or the like that nothing has defined. It may be passed on, but not used."""

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):  # NumPy probes what it stores
            raise AttributeError(name)
        raise Fault("use of a value that is poison, or was loaded from uninitialized memory")


def is_scalar(type: Type) -> bool:
    return isinstance(type, (IntegerType, IndexType, FloatType))


def is_number(type: Type) -> bool:
    return is_scalar(type) or isinstance(type, ComplexType)


def is_array(type: Type) -> bool:
    return isinstance(type, ShapedType) and not is_memref(type)


def scalar_of(type: Type) -> Type:
    """What an array of `type`, or of the elements of a memref, is made of."""
    type = element_type(type)
    return type.element if isinstance(type, VectorType) else type


def dtype_of(type: Type) -> DType:
    return element_dtype(scalar_of(type))


def element_dtype(type: Type) -> DType:
    """Of an array whose elements are of `type`, which may be a memref."""
    dtype = _dtypes.get(type)
    if dtype is None:
        dtype = _dtypes[type] = _find_dtype(type)
    return dtype


def _find_dtype(type: Type) -> DType:
    if isinstance(type, VectorType):
        type = type.element
    if isinstance(type, (IntegerType, IndexType)):
        width = bit_width(type)
        if width > 64:
            return OBJECT
        return np.dtype(bool if type is I1 else f"{'u' if is_unsigned(type) else 'i'}{byte_size(type)}")
    if isinstance(type, FloatType):
        return _float_dtype(type)
    if isinstance(type, ComplexType) and isinstance(type.element, FloatType) and type.element.width <= 64:
        return np.dtype(np.complex128 if type.element.width == 64 else np.complex64)
    return OBJECT


def _float_dtype(type: FloatType) -> DType:
    name = type.format.name
    if name in _NUMPY_FLOATS or type.width > 64:
        return np.dtype(_NUMPY_FLOATS.get(name, object))
    import ml_dtypes

    dtype: DType = np.dtype(getattr(ml_dtypes, "bfloat16" if name == "bf16" else f"float{name[1]}_{name[2:].lower()}"))
    return dtype


def byte_size(type: Type) -> int:
    """Of a scalar in memory."""
    return 1 << max((bit_width(type) + 7) // 8 - 1, 0).bit_length()


def bits_of(array: Array) -> Array:
    """The same memory as unsigned integers."""
    return array.view(f"u{array.dtype.itemsize}")


def _has_exact_bits(type: Type) -> bool:
    """Whether the processor's conversions may change a NaN of `type`, so that it has to go by its bits."""
    return isinstance(type, FloatType) and type.width < 64 and type.format.name != "tf32"


def to_array(type: Type, value: Any) -> Array:
    """A scalar gives an array of rank 0, and a list of scalars one of rank 1."""
    if isinstance(value, np.ndarray):
        return value
    type = scalar_of(type) if is_array(type) else type
    dtype = element_dtype(type)
    if dtype == OBJECT:
        array = np.empty(len(value) if isinstance(value, list) else (), OBJECT)
        array[...] = value
        return array
    array = np.array(value, dtype)
    if isinstance(value, list):
        if _has_exact_bits(type):
            for position in np.flatnonzero(array != array).tolist():
                bits_of(array)[position] = to_bits(type, value[position])
    elif value != value and _has_exact_bits(type):
        bits_of(array)[()] = to_bits(type, value)
    return array


def to_scalar(type: Type, element: Any) -> Any:
    if not isinstance(element, (np.ndarray, np.generic)):
        return element
    type = scalar_of(type) if is_array(type) else type
    value = element.item()
    if type is I1:
        return -1 if value else 0
    if isinstance(value, float) and value != value and _has_exact_bits(type):
        return from_bits(type, bits_of(np.asarray(element)).item())
    return value


def to_scalars(type: Type, array: Array) -> list[Any]:
    """In row-major order."""
    type, flat = scalar_of(type) if is_array(type) else type, np.ravel(array)
    values: list[Any] = (-flat.astype(np.int8) if type is I1 else flat).tolist()
    if _has_exact_bits(type):
        for position in np.flatnonzero(flat != flat).tolist():
            values[position] = to_scalar(type, flat[position])
    return values


def as_value(type: Type, array: Any) -> Any:
    """What a value of `type` holds, given a result of NumPy's."""
    return np.asarray(array, dtype_of(type)) if is_array(type) else to_scalar(type, array)


def spell_sizes(sizes: Sequence[int]) -> str:
    return "x".join(map(str, sizes)) or "1"


def check_size(shape: Sequence[int]) -> None:
    if any(size < 0 for size in shape):
        raise Fault(f"a value cannot have the negative size {spell_sizes(shape)}")
    if len(shape) > MOST_RANK:
        raise Fault(f"a value of rank {len(shape)} is past the limit of {MOST_RANK}")
    if prod([size or 1 for size in shape]) > MOST_ELEMENTS:
        raise Fault(f"a value of size {spell_sizes(shape)} is past the limit of {MOST_ELEMENTS} elements")


def fixed_shape(type: Type) -> tuple[int, ...]:
    assert isinstance(type, ShapedType)
    if not type.has_static_shape or (isinstance(type, VectorType) and any(type.scalable)):
        raise Fault(f"cannot run with values of type '{type}', whose size is not fixed")
    check_size(type.shape)
    return type.shape


def element_shape(element: Type) -> tuple[int, ...]:
    """The axes that an element adds to an array of such."""
    return fixed_shape(element) if isinstance(element, VectorType) else ()


def new_array(element: Type, shape: Sequence[int]) -> Array:
    """Of zeros, and for once to be written to."""
    shape, dtype = (*shape, *element_shape(element)), element_dtype(element)
    check_size(shape)
    array = np.zeros(shape, dtype)
    if dtype == OBJECT:
        array.fill(zero_of(element.element if isinstance(element, VectorType) else element))
    return array


def zero_of(type: Type) -> Any:
    """What fresh memory holds, and what poison is taken to be."""
    if is_array(type):
        assert isinstance(type, ShapedType)
        shape = fixed_shape(type) if isinstance(type, VectorType) else [max(size, 0) for size in type.shape]
        return new_array(type.element, shape)
    if isinstance(type, (FloatType, ComplexType)):
        return 0.0 if isinstance(type, FloatType) else 0j
    return 0 if is_scalar(type) else Undefined()


def from_bits(type: Type, bits: int) -> Any:
    if isinstance(type, FloatType):
        return Reals.of(type.format).from_bits(bits & ((1 << type.width) - 1))
    return wrap_integer(type, bits)


def to_bits(type: Type, value: Any) -> int:
    if isinstance(type, FloatType):
        return Reals.of(type.format).to_bits(value)
    bits: int = value & ((1 << bit_width(type)) - 1)
    return bits


# Constants


def constant_value(attribute: Attribute, type: Type) -> Any:
    """For a memref type it gives the array of its elements."""
    if isinstance(attribute, (IntegerAttr, FloatAttr)):
        return _number(attribute)
    if isinstance(attribute, ArrayAttr) and isinstance(type, ComplexType) and dtype_of(type) != OBJECT:
        return complex(*map(_number, attribute.values))
    if isinstance(attribute, DenseResourceAttr) and attribute.resource.data is not None:
        attribute = DenseElementsAttr.from_bytes(attribute.type, attribute.resource.data) or attribute
    if isinstance(attribute, DenseElementsAttr):
        return _dense(attribute, fixed_shape(type))
    if isinstance(attribute, SparseElementsAttr) and isinstance(attribute.values, DenseElementsAttr):
        return _sparse(attribute, attribute.values, fixed_shape(type))
    raise Fault(f"cannot run with this constant of type '{type}': its elements are not known numbers")


def _number(attribute: Attribute) -> Any:
    assert isinstance(attribute, (IntegerAttr, FloatAttr))
    return attribute.value if isinstance(attribute, IntegerAttr) else from_bits(attribute.type, attribute.bits)


def _dense(attribute: DenseElementsAttr, shape: tuple[int, ...]) -> Array:
    element = attribute.type.element
    if isinstance(element, ComplexType):
        if dtype_of(element) == OBJECT:
            raise Fault(f"cannot run with values of type '{element}'")
        parts = _stored(element.element, attribute)
        flat = parts.astype(dtype_of(F32) if bit_width(element.element) < 64 else parts.dtype).view(dtype_of(element))
    else:
        flat = _stored(element, attribute)
    return np.broadcast_to(flat.reshape(()), shape) if flat.size == 1 else flat.reshape(shape)


def _stored(type: Type, attribute: DenseElementsAttr) -> Array:
    dtype = dtype_of(type)
    if dtype != OBJECT and bit_width(type) == 8 * dtype.itemsize:
        return np.frombuffer(attribute.data, dtype)
    return to_array(type, [from_bits(type, bits) for bits in attribute.values])


def _sparse(attribute: SparseElementsAttr, values: DenseElementsAttr, shape: tuple[int, ...]) -> Array:
    array, count = new_array(attribute.type.element, shape), values.type.element_count
    if attribute.indices.type.element_count:
        indices = _dense(attribute.indices, (count, len(shape)))
        # Backwards, because the first mention of an element counts.
        array[tuple(indices[::-1].T)] = _dense(values, (count,))[::-1]
    return array
