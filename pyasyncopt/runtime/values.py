"""How values are held while running.

An integer is held as its attribute holds it (so `true` is -1), a float as `numerics.reals` holds it, and a
vector or tensor as a flat tuple.
"""

from __future__ import annotations

from typing import Any, NoReturn, final

from pyasyncopt.dialects.arith.evaluation import elements_of
from pyasyncopt.dialects.arith.semantics import reals_of
from pyasyncopt.ir.attributes import wrap_integer
from pyasyncopt.ir.elements import DenseElementsAttr, DenseResourceAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.shaped import ShapedType, VectorType, element_type, is_memref
from pyasyncopt.ir.types import FloatType, IndexType, IntegerType, bit_width
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.limits import MOST_LANES


@final
class Undefined:
    """Stands for a memref, token or the like that nothing has defined. It may be passed on, but not used."""

    def __getattr__(self, name: str) -> NoReturn:
        raise Fault("use of a value that is poison, or was loaded from uninitialized memory")


def is_scalar(type: Type) -> bool:
    return isinstance(type, (IntegerType, IndexType, FloatType))


def lane_count(type: ShapedType) -> int:
    if not type.has_static_shape or (isinstance(type, VectorType) and any(type.scalable)):
        raise Fault(f"cannot run with values of type '{type}', whose size is not fixed")
    if type.element_count > MOST_LANES:
        raise Fault(f"cannot run with values of type '{type}': the limit is {MOST_LANES} elements")
    return type.element_count


def zero_of(type: Type) -> Any:
    """What fresh memory holds, and what poison is taken to be."""
    if isinstance(type, ShapedType) and not is_memref(type):
        return (zero_of(type.element),) * lane_count(type)
    if isinstance(type, FloatType):
        return 0.0
    return 0 if is_scalar(type) else Undefined()


def constant_value(attribute: Attribute, type: Type) -> Any:
    if isinstance(type, ShapedType):
        return tuple(constant_elements(attribute, type, lane_count(type)))
    return constant_elements(attribute, type, 1)[0]


def constant_elements(attribute: Attribute, type: Type, count: int) -> list[Any]:
    if isinstance(attribute, DenseResourceAttr) and attribute.resource.data is not None:
        attribute = DenseElementsAttr.from_bytes(attribute.type, attribute.resource.data) or attribute
    elements = elements_of(attribute, type) if is_scalar(element_type(type)) else None
    if elements is None:
        raise Fault(f"cannot run with this constant of type '{type}': its elements are not known numbers")
    return elements * count if len(elements) == 1 else elements


def from_bits(type: Type, bits: int) -> Any:
    if isinstance(type, FloatType):
        return reals_of(type).from_bits(bits & ((1 << type.width) - 1))
    return wrap_integer(type, bits)


def to_bits(type: Type, value: Any) -> int:
    bits: int = reals_of(type).to_bits(value) if isinstance(type, FloatType) else value & ((1 << bit_width(type)) - 1)
    return bits
