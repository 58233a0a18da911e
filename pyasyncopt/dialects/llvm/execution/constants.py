"""Constants, whose attribute may have another type than their result. Undef and poison are zero."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any

from pyasyncopt.dialects import llvm
from pyasyncopt.dialects.llvm import types
from pyasyncopt.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr, StringAttr
from pyasyncopt.ir.elements import ElementsAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.types import FloatType
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.registry import prepares
from pyasyncopt.runtime.values import (
    check_size,
    constant_value,
    fixed_shape,
    from_bits,
    is_scalar,
    scalar_of,
    to_array,
    to_bits,
    to_scalars,
    zero_of,
)


def _part_types(aggregate: Type) -> list[Type]:
    if not types.ARRAY.matches(aggregate):
        return list(types.members(aggregate))
    check_size([types.array_size(aggregate)])
    return [types.array_element(aggregate)] * types.array_size(aggregate)


def _zero(type: Type) -> Any:
    if not types.is_aggregate(type):
        return zero_of(type)
    parts = _part_types(type)
    return tuple(map({part: _zero(part) for part in set(parts)}.get, parts))


def _filled(type: Type, bits: Iterator[int]) -> Any:
    """From the bits of each of its scalars in turn."""
    if types.is_aggregate(type):
        return tuple([_filled(part, bits) for part in _part_types(type)])
    element = scalar_of(type)
    if not is_scalar(element):
        raise Fault(f"cannot run with a constant of type '{type}'")
    if type is element:
        return from_bits(type, next(bits))
    return to_array(element, [from_bits(element, each) for each in islice(bits, *fixed_shape(type))])


def _value(attribute: Attribute, type: Type) -> Any:
    if isinstance(attribute, ArrayAttr) and types.is_aggregate(type):
        return tuple(map(_value, attribute.values, _part_types(type)))
    if isinstance(attribute, StringAttr):
        return _filled(type, iter(attribute.value.encode(errors="surrogateescape")))
    if isinstance(attribute, (IntegerAttr, FloatAttr)):
        return _filled(type, iter([attribute.bits if isinstance(attribute, FloatAttr) else attribute.value]))
    if not isinstance(attribute, ElementsAttr):
        return _zero(type)
    element = attribute.type.element
    if not is_scalar(element):
        raise Fault(f"cannot run with a constant of '{element}' elements as a '{type}'")
    scalars = to_scalars(element, constant_value(attribute, attribute.type))
    return _filled(type, (to_bits(element, each) if isinstance(element, FloatType) else each for each in scalars))


@prepares(llvm.CONSTANT)
def _constant(assembler: Assembler, op: Operation) -> None:
    assembler.define(op.result, _value(op.attributes["value"], op.result.type))


@prepares(llvm.UNDEF, llvm.POISON, llvm.ZERO)
def _define_zero(assembler: Assembler, op: Operation) -> None:
    assembler.define(op.result, _zero(op.result.type))
