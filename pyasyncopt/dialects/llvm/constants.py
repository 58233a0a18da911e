"""The ops that stand for LLVM's constants."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.llvm import types
from pyasyncopt.dialects.llvm.attributes import POISON_VALUE, UNDEF_VALUE, ZERO_VALUE
from pyasyncopt.dialects.llvm.constraints import ANY_TOKEN, COMPATIBLE
from pyasyncopt.dialects.llvm.dialect import DIALECT
from pyasyncopt.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr, StringAttr
from pyasyncopt.ir.constraints import ANY_ATTR, TypeConstraint
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.elements import DenseAttr, ElementsAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.quoting import to_bytes
from pyasyncopt.ir.shaped import VectorType
from pyasyncopt.ir.traits import CONSTANT as IS_CONSTANT
from pyasyncopt.ir.traits import PURE
from pyasyncopt.ir.types import I8, INDEX, FloatType, IntegerType, is_signless


def _nullary(mnemonic: str, summary: str, type: TypeConstraint, value: Attribute | None = None) -> OpDef:
    traits = PURE if value is None else PURE | IS_CONSTANT
    definition = DIALECT.op(
        mnemonic, summary=summary, results={"res": type}, traits=traits, syntax="attr-dict `:` type($res)"
    )
    definition.constant_value = lambda op: value
    return definition


NONE_TOKEN: Final = _nullary("mlir.none", "The empty token", ANY_TOKEN)
UNDEF: Final = _nullary("mlir.undef", "A value that may be anything at each use", COMPATIBLE, UNDEF_VALUE)
POISON: Final = _nullary("mlir.poison", "A value that must not be relied on", COMPATIBLE, POISON_VALUE)
ZERO: Final = _nullary("mlir.zero", "The value whose bits are all zero, such as a null pointer", COMPATIBLE, ZERO_VALUE)
CONSTANT: Final = DIALECT.op(
    "mlir.constant",
    summary="A number, string, vector or aggregate that is given in full",
    results={"res": COMPATIBLE},
    properties={"value": ANY_ATTR},
    traits=PURE | IS_CONSTANT,
    syntax="`(` $value `)` attr-dict `:` type($res)",
)


def _value_in_result_type(op: Operation) -> Attribute | None:
    """The attribute's own type may differ, as in `llvm.mlir.constant(1 : index) : i64`."""
    value, type = op.attribute_view["value"], op.result.type
    if value.value_type() is type:
        return value
    return (
        IntegerAttr.get(type, value.value) if isinstance(value, IntegerAttr) and isinstance(type, IntegerType) else None
    )


CONSTANT.constant_value = _value_in_result_type


def string_type(text: str) -> Type:
    return types.array(I8, len(to_bytes(text)))


@ZERO.verifier
def _verify_zero(op: Operation) -> None:
    type = op.result.type
    if types.TARGET.matches(type) and not types.is_constant_target(type):
        raise op.error("target extension type does not support zero-initializer")


@CONSTANT.local_verifier
def _verify_constant(op: Operation) -> None:
    value, type = op.attribute_view["value"], op.result.type
    if isinstance(value, IntegerAttr) and isinstance(type, IntegerType):
        return
    complaint = _complaint(value, type)
    if complaint:
        raise op.error(complaint)


def _complaint(value: Attribute, type: Type) -> str:
    if isinstance(value, StringAttr):
        if type is string_type(value.value):
            return ""
        return f"expected array type of {len(to_bytes(value.value))} i8 elements for the string constant"
    if types.STRUCT.matches(type):
        return _struct_complaint(value, types.members(type))
    if types.TARGET.matches(type):
        return "does not support target extension type."
    if isinstance(value, IntegerAttr):
        return "expected integer type"
    if isinstance(value, FloatAttr):
        return _float_complaint(value.type, type)
    if isinstance(value, ElementsAttr):
        return _elements_complaint(value, type)
    if not isinstance(value, ArrayAttr):
        return "only supports integer, float, string or elements attributes"
    if not types.ARRAY.matches(type):
        return "expected array or struct type for array attribute"
    return _array_complaint(value, type, 0)


def _struct_complaint(value: Attribute, members: tuple[Type, ...]) -> str:
    if not isinstance(value, ArrayAttr):
        return "expected array attribute for struct type"
    if len(value.values) != len(members):
        return f"expected array attribute of size {len(members)}"
    for index, member in enumerate(members):
        if not (is_signless(member) or member is INDEX or isinstance(member, FloatType)):
            return "expected struct element types to be floating point type or integer type"
        if not isinstance(value.values[index], (IntegerAttr, FloatAttr)):
            return "expected element of array attribute to be floating point or integer"
        if value.values[index].value_type() is not member:
            return f"struct element at index {index} is of wrong type"
    return ""


def _float_complaint(given: FloatType, type: Type) -> str:
    """A float that LLVM has no type for is held in an integer."""
    if (isinstance(type, FloatType) or type is types.PPC_FP128) and type is not given:
        return "attribute and type have different float semantics"
    if isinstance(type, IntegerType) and type.width != given.width:
        return f"expected integer type of width {given.width}"
    return ""


def _elements_complaint(value: ElementsAttr, type: Type) -> str:
    count, element = 1, type
    while types.ARRAY.matches(element):
        count, element = count * types.array_size(element), types.array_element(element)
    if types.is_scalable(element):
        is_splat = isinstance(value, DenseAttr) and value.is_splat
        return "" if is_splat else "scalable vector type requires a splat attribute"
    if isinstance(element, VectorType):
        count, element = count * element.element_count, element.element
    if element is type:
        return "expected vector or array type"
    if count != value.type.element_count:
        return f"type and attribute have a different number of elements: {count} vs. {value.type.element_count}"
    given = value.type.element
    if isinstance(given, IntegerType) and not isinstance(element, IntegerType):
        return "expected integer element type for integer elements attribute"
    return _float_complaint(given, element) if isinstance(given, FloatType) else ""


def _array_complaint(value: ArrayAttr, type: Type, depth: int) -> str:
    """For arrays, of any depth, of structs."""
    size, element = types.array_size(type), types.array_element(type)
    if len(value.values) != size:
        return (
            f"array attribute size does not match array type size in dimension {depth}: {len(value.values)} vs. {size}"
        )
    if not types.is_aggregate(element):
        return "for array with an array attribute must have a struct element type"
    is_nested = types.ARRAY.matches(element)
    for index, part in enumerate(value.values):
        if part is ZERO_VALUE or part is UNDEF_VALUE:
            continue
        if not isinstance(part, ArrayAttr):
            place = f"sub-array in dimension {depth}" if is_nested else "struct element"
            return f"nested attribute for {place} at index {index} must be a zero, or undef, or array attribute"
        if is_nested:
            complaint = _array_complaint(part, element, depth + 1)
            if complaint:
                return complaint
        elif len(part.values) != len(types.members(element)):
            return (
                f"nested array attribute size for struct element at index {index} must match struct size: "
                f"{len(part.values)} vs. {len(types.members(element))}"
            )
    return ""
