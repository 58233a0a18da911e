"""Until MLIR 17 a pointer could name what it points to, as `!llvm.ptr<f32, 3>`, and ops took their types from that.

While a file is read, the pointee is the pointer's second parameter. `erase_pointees` then drops it everywhere.
"""

from __future__ import annotations

from functools import cache
from typing import cast

from pyasyncopt.dialects import llvm
from pyasyncopt.dialects.legacy import old_custom_form, old_generic_form, retired_type
from pyasyncopt.dialects.llvm import types
from pyasyncopt.dialects.llvm.enums import ATOMIC_OPERATION, NO_WRAP, ORDERING
from pyasyncopt.dialects.llvm.memory import parse_indices
from pyasyncopt.dialects.llvm.type_syntax import parse_nested
from pyasyncopt.ir.attributes import UNIT, ArrayAttr, DictionaryAttr, TypeAttr, i32_array
from pyasyncopt.ir.families import DialectType, Parameters
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Block, Value
from pyasyncopt.ir.parameters import UINT32
from pyasyncopt.ir.shaped import ShapedType, VectorType, element_type
from pyasyncopt.ir.types import I1, FunctionType
from pyasyncopt.syntax.attribute_parser import AttributeParser
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import Operand, OpState


# pointer ::= type (`,` integer)? `>`
def read_pointer(parser: AttributeParser) -> Parameters:
    pointee = parse_nested(parser)
    space = UINT32.read(parser) if parser.accept(",") else 0
    parser.expect(">")
    parser.met_old_syntax = True
    parser.context_uses += 1
    parser.once_upgraded.add(erase_pointees)
    return (space, pointee)


# vec ::= `<` (`?` `x`)? integer `x` type `>`
@retired_type(llvm.DIALECT, "vec")
def _read_vector(parser: AttributeParser) -> Type:
    parser.expect("<")
    start, shape = parser.start, parser.dimensions()
    if not shape or shape[-1] <= 0 or len(shape) > 2 or (len(shape) == 2 and shape[0] >= 0):
        raise parser.error_at(start, "expected '? x <integer> x <type>' or '<integer> x <type>'")
    element = parse_nested(parser)
    parser.expect(">")
    vector = VectorType.get(shape[-1:], element, [len(shape) == 2])
    if not types.is_vector(vector) and element is not types.PPC_FP128:
        raise parser.error_at(start, f"invalid vector element type: '{element}'")
    return vector


def _pointee(pointers: Type) -> Type | None:
    pointer = element_type(pointers)
    parameters = cast(DialectType, pointer).parameters if types.is_pointer(pointer) else ()
    return cast(Type, parameters[1]) if len(parameters) == 2 else None


def erase_pointees(top: Block) -> None:
    @cache
    def erased(part: object) -> object:
        if isinstance(part, tuple):
            return tuple(map(erased, part))
        if isinstance(part, DialectType):
            if types.is_pointer(part):
                return types.pointer(types.address_space(part))
            return part.definition.get(*map(erased, part.parameters))
        if isinstance(part, FunctionType):
            return FunctionType.get([*map(of_type, part.inputs)], [*map(of_type, part.results)])
        if isinstance(part, ShapedType):
            return part.with_element(of_type(part.element))
        if isinstance(part, TypeAttr):
            return TypeAttr.get(of_type(part.value))
        if isinstance(part, ArrayAttr):
            return ArrayAttr.get([*map(of_attribute, part.values)])
        if isinstance(part, DictionaryAttr):
            return DictionaryAttr.get({name: of_attribute(value) for name, value in part.entries.items()})
        return part

    def of_type(type: Type) -> Type:
        return cast(Type, erased(type))

    def of_attribute(attribute: Attribute) -> Attribute:
        return cast(Attribute, erased(attribute))

    for op in [op for root in top.ops for op in root.walk()]:
        for value in op.results + [
            each for region in op.regions for block in region.blocks for each in block.arguments
        ]:
            value.type = of_type(value.type)
        op.attributes.update({name: of_attribute(value) for name, value in op.attribute_view.items()})


@old_custom_form(llvm.LOAD, llvm.STORE)
def _read_access(parser: Parser, state: OpState) -> bool:
    if parser.accept("volatile"):
        state.attributes["volatile_"] = UNIT
    *stored, address = [parser.operand(), *(parser.operands() if parser.accept(",") else [])]
    if parser.accept("atomic"):
        state.attributes["ordering"] = parser.constrained_attribute("ordering", ORDERING.constraint)
    parser.optional_attribute_dict(state)
    pointer = parser.colon_type()
    pointee = _pointee(pointer)
    if pointee is None:
        return False
    state.operands = [*parser.resolve_all(stored, pointee), parser.resolve(address, pointer)]
    state.result_types = [pointee] if state.definition is llvm.LOAD else []
    return True


@old_custom_form(llvm.GETELEMENTPTR)
def _read_address(parser: Parser, state: OpState) -> bool:
    if parser.accept("inbounds"):
        state.attributes["noWrapFlags"] = NO_WRAP.get("inbounds")
    start, base = parser.start, parser.operand()
    parser.expect("[")
    indices, state.attributes["rawConstantIndices"] = parse_indices(parser, state)
    parser.expect("]")
    parser.optional_attribute_dict(state)
    parser.expect(":")
    signature = parser.signature()
    state.operands = parser.resolve_each([base, *indices], signature.inputs, start)
    state.result_types = signature.results.copy()
    _name_element(parser, state)
    return "elem_type" in state.attributes


@old_generic_form(llvm.GETELEMENTPTR, llvm.ALLOCA)
def _name_element(parser: Parser, state: OpState) -> None:
    pointers = state.result_types if state.definition is llvm.ALLOCA else [each.type for each in state.operands]
    pointee = _pointee(pointers[0]) if pointers else None
    if pointee is not None:
        state.attributes.setdefault("elem_type", TypeAttr.get(pointee))


def _typed_pointer(parser: Parser, operand: Operand) -> Value | None:
    """For the forms that leave the pointer's type out."""
    known = parser.value_named(operand.name)
    return None if known is None or _pointee(known.type) is None else parser.resolve(operand, known.type)


@old_custom_form(llvm.ATOMICRMW, llvm.CMPXCHG)
def _read_atomic(parser: Parser, state: OpState) -> bool:
    is_update = state.definition is llvm.ATOMICRMW
    if is_update:
        state.attributes["bin_op"] = parser.constrained_attribute("bin_op", ATOMIC_OPERATION.constraint)
    pointer = _typed_pointer(parser, parser.operand())
    parser.expect(",")
    values = parser.operands()
    for name in ["ordering"] if is_update else ["success_ordering", "failure_ordering"]:
        state.attributes[name] = parser.constrained_attribute(name, ORDERING.constraint)
    parser.optional_attribute_dict(state)
    type = parser.colon_type()
    if pointer is None:
        return False
    state.operands = [pointer, *parser.resolve_all(values, type)]
    state.result_types = [type if is_update else types.struct([type, I1])]
    return True


@old_custom_form(llvm.CALL)
def _read_indirect_call(parser: Parser, state: OpState) -> bool:
    start, callee = parser.start, _typed_pointer(parser, parser.operand())
    arguments = parser.delimited_operands("(")
    parser.optional_attribute_dict(state)
    parser.expect(":")
    signature = parser.signature()
    if callee is None:
        return False
    state.operands = [callee, *parser.resolve_each(arguments, signature.inputs, start)]
    state.result_types = signature.results.copy()
    state.attributes["op_bundle_sizes"] = i32_array([])
    state.set_segments([len(state.operands), 0])
    return True
