"""Short ways to make `llvm` ops."""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.dialects import llvm
from pyasyncopt.dialects.llvm import enums, types
from pyasyncopt.dialects.llvm.memory import DYNAMIC_INDEX
from pyasyncopt.ir.attributes import FALSE, DenseArrayAttr, IntegerAttr, TypeAttr, i32_array, i64_array
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import VectorType, element_type, with_element_type
from pyasyncopt.ir.types import I1, INDEX, bit_width

_NO_BUNDLES: Final = i32_array([])


def lowered_type(converter: Converter, type: Type) -> Type:
    """For a type that is known to have one, such as an operand's."""
    converted = converter.types.convert(type)
    assert converted is not None
    return converted


def index_type(converter: Converter) -> Type:
    return lowered_type(converter, INDEX)


# Numbers


def constant(builder: Builder, type: Type, value: Attribute) -> Value:
    return builder.emit(llvm.CONSTANT, [], type, {"value": value})


def integer(builder: Builder, type: Type, value: int) -> Value:
    """In every element, if `type` is a vector."""
    if isinstance(type, VectorType):
        return constant(builder, type, DenseElementsAttr.get(type, [value]))
    return constant(builder, type, IntegerAttr.get(type, value))


def index(builder: Builder, type: Type, value: int) -> Value:
    """`llvm.mlir.constant(value : index)`, of the integer `type` that stands for `index`."""
    return constant(builder, type, IntegerAttr.get(INDEX, value))


def binary(builder: Builder, kind: OpDef, lhs: Value, rhs: Value) -> Value:
    return builder.emit(kind, [lhs, rhs], lhs.type)


def compare(builder: Builder, predicate: str, lhs: Value, rhs: Value) -> Value:
    properties: dict[str, Attribute] = {"predicate": enums.ICMP_PREDICATE.get(predicate)}
    return builder.emit(llvm.ICMP, [lhs, rhs], with_element_type(lhs.type, I1), properties)


def select(builder: Builder, condition: Value, if_true: Value, if_false: Value) -> Value:
    return builder.emit(llvm.SELECT, [condition, if_true, if_false], if_true.type)


def resize(builder: Builder, value: Value, type: Type, extension: OpDef) -> Value:
    """An integer of another width. `extension` is `llvm.sext` or `llvm.zext`."""
    growth = bit_width(element_type(type)) - bit_width(element_type(value.type))
    return builder.emit(extension if growth > 0 else llvm.TRUNC, [value], type) if growth else value


# Aggregates


def poison(builder: Builder, type: Type) -> Value:
    return builder.emit(llvm.POISON, [], type)


def extract(builder: Builder, container: Value, position: list[int]) -> Value:
    type = container.type
    for step in position:
        type = types.array_element(type) if types.ARRAY.matches(type) else types.member(type, step)
    return extract_at(builder, container, i64_array(position), type)


def extract_at(builder: Builder, container: Value, position: DenseArrayAttr, type: Type) -> Value:
    return builder.emit(llvm.EXTRACTVALUE, [container], type, {"position": position})


def insert(builder: Builder, container: Value, value: Value, position: list[int]) -> Value:
    return builder.emit(llvm.INSERTVALUE, [container, value], container.type, {"position": i64_array(position)})


# Memory


def advance(
    builder: Builder, base: Value, element: Type, indices: list[Value | int], flags: Attribute | None = None
) -> Value:
    """An `llvm.getelementptr`."""
    operands = [base]
    numbers: list[int] = []
    for entry in indices:
        if isinstance(entry, Value):
            operands.append(entry)
            numbers.append(DYNAMIC_INDEX)
        else:
            numbers.append(entry)
    properties: dict[str, Attribute] = {"rawConstantIndices": i32_array(numbers), "elem_type": TypeAttr.get(element)}
    if flags is not None:
        properties["noWrapFlags"] = flags
    return builder.emit(llvm.GETELEMENTPTR, operands, base.type, properties)


def size_of(builder: Builder, element: Type, type: Type, count: Value | int = 1) -> Value:
    """The bytes that `count` elements take, as an integer of `type`: the address of what follows them at null."""
    null = builder.emit(llvm.ZERO, [], types.PTR)
    return builder.emit(llvm.PTRTOINT, [advance(builder, null, element, [count])], type)


def load(builder: Builder, address: Value, type: Type) -> Value:
    return builder.emit(llvm.LOAD, [address], type)


def store(builder: Builder, value: Value, address: Value) -> None:
    builder.insert(Operation(llvm.STORE, builder.location, [value, address], [], {}))


def reserve(builder: Builder, element: Type, count: Value, pointer: Type = types.PTR) -> Value:
    """An `llvm.alloca`."""
    return builder.emit(llvm.ALLOCA, [count], pointer, {"elem_type": TypeAttr.get(element)})


def spill(builder: Builder, value: Value, one: Value) -> Value:
    """The address of a copy on the stack."""
    address = reserve(builder, value.type, one)
    store(builder, value, address)
    return address


def copy_bytes(builder: Builder, destination: Value, source: Value, count: Value) -> None:
    builder.create(llvm.MEMCPY, [destination, source, count], [], {"isVolatile": FALSE})


def in_address_space(builder: Builder, pointer: Value, type: Type) -> Value:
    return pointer if pointer.type is type else builder.emit(llvm.ADDRSPACECAST, [pointer], type)


def call(builder: Builder, operands: list[Value], results: list[Type], attributes: dict[str, Attribute]) -> Operation:
    """Of the `callee` among the `attributes`, or else of the first operand."""
    return builder.create(llvm.CALL, [operands], results, {**attributes, "op_bundle_sizes": _NO_BUNDLES})
