"""Short ways to make the commonest `arith` ops."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import arith
from pyasyncopt.dialects.arith.attributes import OVERFLOW
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Value
from pyasyncopt.ir.shaped import with_element_type
from pyasyncopt.ir.types import I1

NSW: Final = OVERFLOW.get("nsw")
NSW_NUW: Final = OVERFLOW.from_bits(OVERFLOW.cases["nsw"] | OVERFLOW.cases["nuw"])


def binary(builder: Builder, kind: OpDef, lhs: Value, rhs: Value, overflow: Attribute | None = None) -> Value:
    return builder.create(
        kind, [lhs, rhs], [lhs.type], None if overflow is None else {"overflowFlags": overflow}
    ).result


def select(builder: Builder, condition: Value, if_true: Value, if_false: Value) -> Value:
    return builder.create(arith.SELECT, [condition, if_true, if_false], [if_true.type]).result


def compare_floats(builder: Builder, predicate: str, lhs: Value, rhs: Value) -> Value:
    properties: dict[str, Attribute] = {"predicate": arith.CMPF_PREDICATE.get(predicate)}
    return builder.create(arith.CMPF, [lhs, rhs], [with_element_type(lhs.type, I1)], properties).result


def cast(
    builder: Builder, kind: OpDef, value: Value, element: Type, properties: dict[str, Attribute] | None = None
) -> Value:
    """To `element`, or to a vector or tensor of it."""
    return builder.create(kind, [value], [with_element_type(value.type, element)], properties).result
