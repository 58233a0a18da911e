"""`arith.constant`, and the ways to make one."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.arith.attributes import DIALECT
from pyasyncopt.ir.attributes import FloatAttr, IntegerAttr, spell_integer
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.constraints import ANY_TYPE, TYPED_ATTR
from pyasyncopt.ir.declarations import WITH_CONSTRAINTS, Rule, TypeLink
from pyasyncopt.ir.dialect import find_dialect
from pyasyncopt.ir.elements import DenseAttr, DenseElementsAttr, ElementsAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.interning import cache
from pyasyncopt.ir.locations import Location
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import ShapedType, VectorType
from pyasyncopt.ir.traits import CONSTANT as IS_CONSTANT
from pyasyncopt.ir.traits import PURE
from pyasyncopt.ir.types import I1, INDEX, SIGNLESS, IntegerType

_PLAIN_NAME: Final = ["cst"]
_integer_names: Final[dict[Attribute, list[str]]] = cache()


def _verify_value_type(op: Operation) -> None:
    if op.attribute_view["value"].value_type() is not op.result.type:
        raise op.error("failed to verify that all of {value, result} have same type")


CONSTANT: Final = DIALECT.op(
    "constant",
    summary="A number, or a vector or tensor of them",
    results={"result": ANY_TYPE},
    properties={"value": TYPED_ATTR},
    traits=IS_CONSTANT | PURE,
    rules=[Rule(_verify_value_type, WITH_CONSTRAINTS, [TypeLink("value", "result")], is_local=True)],
    syntax="attr-dict $value",
)


def _has_sign(type: Type) -> bool:
    return isinstance(type, IntegerType) and type.signedness != SIGNLESS


@CONSTANT.local_verifier
def _verify(op: Operation) -> None:
    value, type = op.attribute_view["value"], op.result.type
    if _has_sign(type):
        raise op.error("integer return type must be signless")
    if isinstance(value, (IntegerAttr, FloatAttr)):
        return
    if not isinstance(value, ElementsAttr):
        raise op.error("value must be an integer, float, or elements attribute")
    if isinstance(type, VectorType) and any(type.scalable) and not (isinstance(value, DenseAttr) and value.is_splat):
        # The typo is mlir-opt's.
        raise op.error(
            "intializing scalable vectors with elements attribute is not supported unless it's a vector splat"
        )


@CONSTANT.result_names
def _name(op: Operation) -> list[str]:
    value = op.attribute_view["value"]
    if not isinstance(value, IntegerAttr):
        return _PLAIN_NAME
    names = _integer_names.get(value)
    if names is None:
        names = _integer_names[value] = [_integer_name(value)]
    return names


def _integer_name(value: IntegerAttr) -> str:
    if value.type is I1:
        return "true" if value.value else "false"
    return f"c{spell_integer(value.value)}" + ("" if value.type is INDEX else f"_{value.type}")


def materialize(value: Attribute, type: Type, location: Location) -> Operation | None:
    """The detached constant for a number or for poison."""
    if isinstance(value, (IntegerAttr, FloatAttr, ElementsAttr)):
        is_buildable = value.value_type() is type and not _has_sign(type)
        return Operation(CONSTANT, location, [], [type], {"value": value}) if is_buildable else None
    ub = find_dialect("ub")
    assert ub is not None and ub.materialize_constant is not None
    return ub.materialize_constant(value, type, location)


DIALECT.materialize_constant = materialize


def integer_like(type: Type, value: int) -> Attribute:
    """`value` as an integer of `type`, or in every element of it."""
    return DenseElementsAttr.get(type, [value]) if isinstance(type, ShapedType) else IntegerAttr.get(type, value)


def constant(builder: Builder, value: Attribute) -> Value:
    type = value.value_type()
    assert type is not None
    return builder.insert(Operation(CONSTANT, builder.location, [], [type], {"value": value})).result


def constant_int(builder: Builder, type: Type, value: int) -> Value:
    return constant(builder, integer_like(type, value))


def constant_index(builder: Builder, value: int) -> Value:
    return constant_int(builder, INDEX, value)
