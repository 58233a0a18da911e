"""How a function's arguments, results and attributes look in `llvm`."""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.dialects.llvm import enums, types
from pyasyncopt.dialects.llvm.dialect import DIALECT
from pyasyncopt.dialects.llvm.lowering import descriptors
from pyasyncopt.ir.attributes import ArrayAttr, DictionaryAttr, TypeAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import is_memref

NO_ATTRIBUTES: Final = DictionaryAttr.get({})

_TRANSLATED: Final = ("llvm.linkage", "llvm.readnone", "func.varargs")
_POINTEE_TYPES: Final = ("llvm.byval", "llvm.byref", "llvm.sret", "llvm.inalloca")


def uses_bare_pointers(function: Operation, converter: Converter) -> bool:
    return "llvm.bareptr" in function.attribute_view or converter.flag("use-bare-ptr-memref-call-conv")


def _whole_type(type: Type, is_bare: bool, converter: Converter) -> Type | None:
    converted = converter.types.convert(type)
    if converted is None or not is_bare or not is_memref(type):
        return converted
    return types.member(converted, descriptors.ALIGNED) if descriptors.is_static(type) else None


def argument_pieces(inputs: list[Type], is_bare: bool, converter: Converter) -> list[list[Type]] | None:
    """For each argument, the types of those that stand for it."""
    pieces: list[list[Type]] = []
    for type in inputs:
        whole = _whole_type(type, is_bare, converter)
        if whole is None:
            return None
        pieces.append(descriptors.piece_types(whole) if is_memref(type) and not is_bare else [whole])
    return pieces


def result_type(results: list[Type], is_bare: bool, converter: Converter) -> Type | None:
    members: list[Type] = []
    for type in results:
        whole = _whole_type(type, is_bare, converter)
        if whole is None:
            return None
        members.append(whole)
    return types.VOID if not members else members[0] if len(members) == 1 else types.struct(members)


def pass_arguments(converter: Converter, inputs: list[Type], operands: list[Value], is_bare: bool) -> list[Value]:
    """The operands of a call, given those of the old types `inputs` in their new types."""
    arguments: list[Value] = []
    for position, operand in enumerate(operands):
        if not is_memref(inputs[position]):
            arguments.append(operand)
        elif is_bare:
            arguments.append(descriptors.field(converter, operand, descriptors.ALIGNED))
        else:
            arguments += descriptors.unpack(converter, operand)
    return arguments


def kept_attributes(function: Operation) -> dict[str, Attribute]:
    """Its discardable ones, apart from those that become part of an `llvm.func`."""
    properties = function.definition.properties
    return {
        name: value
        for name, value in function.attribute_view.items()
        if name not in properties and name not in _TRANSLATED
    }


def function_attributes(function: Operation, pieces: list[list[Type]], converter: Converter) -> dict[str, Attribute]:
    """All but the type."""
    old, attributes = function.attributes, kept_attributes(function)
    attributes["sym_name"] = old["sym_name"]
    if "sym_visibility" in old and function.string("sym_visibility") != "public":
        attributes["sym_visibility"] = old["sym_visibility"]
    if "llvm.linkage" in old:
        if not enums.LINKAGE.constraint.accepts(old["llvm.linkage"]):
            raise function.plain_error("Contains llvm.linkage attribute not of type LLVM::LinkageAttr")
        attributes["linkage"] = old["llvm.linkage"]
    if "llvm.readnone" in old:
        attributes["memory_effects"] = _no_memory_effects()
    results = old.get("res_attrs")
    if isinstance(results, ArrayAttr) and len(results.values) == 1:
        attributes["res_attrs"] = results
    arguments = old.get("arg_attrs")
    if isinstance(arguments, ArrayAttr):
        entries: list[Attribute] = []
        for position, entry in enumerate(arguments.values):
            count = len(pieces[position])
            entries += [_with_new_pointees(entry, converter)] if count == 1 else [NO_ATTRIBUTES] * count
        if any(entry is not NO_ATTRIBUTES for entry in entries):
            attributes["arg_attrs"] = ArrayAttr.get(entries)
    return attributes


def _no_memory_effects() -> Attribute:
    return DIALECT.attributes["memory_effects"].get(*[0] * 6)  # "none", for each kind of memory


def _with_new_pointees(argument: Attribute, converter: Converter) -> Attribute:
    assert isinstance(argument, DictionaryAttr)
    entries = argument.entries.copy()
    for name in _POINTEE_TYPES:
        pointee = entries.get(name)
        if isinstance(pointee, TypeAttr):
            entries[name] = TypeAttr.get(converter.types.convert(pointee.value) or pointee.value)
    return DictionaryAttr.get(entries)
