"""What `func.func`, `async.func` and `gpu.func` share, and what their calls do: properties and invariants."""

from __future__ import annotations

from typing import Final, cast

from pyasyncopt.ir.attributes import ArrayAttr, DictionaryAttr, SymbolRefAttr, TypeAttr
from pyasyncopt.ir.constraints import (
    DICTIONARY_ARRAY_ATTR,
    FUNCTION_TYPE,
    STRING_ATTR,
    SYMBOL_NAME_ATTR,
    type_attr_of,
)
from pyasyncopt.ir.declarations import Rule
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.diagnostics import quoted_types
from pyasyncopt.ir.dialect import find_dialect
from pyasyncopt.ir.families import DialectType
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.symbols import SymbolTables
from pyasyncopt.ir.traits import FUNCTION, ISOLATED, SYMBOL
from pyasyncopt.ir.types import FunctionType

FUNCTION_TRAITS: Final = FUNCTION | SYMBOL | ISOLATED
ARGUMENT_PROPERTIES: Final = {
    "arg_attrs": DICTIONARY_ARRAY_ATTR.optional(),
    "res_attrs": DICTIONARY_ARRAY_ATTR.optional(),
}
SIGNATURE_PROPERTIES: Final = {
    **ARGUMENT_PROPERTIES,
    "function_type": type_attr_of(FUNCTION_TYPE, "type attribute of function type"),
}
FUNCTION_PROPERTIES: Final = {
    **SIGNATURE_PROPERTIES,
    "sym_name": SYMBOL_NAME_ATTR,
    "sym_visibility": STRING_ATTR.optional(),
}


def function_type(function: Operation) -> FunctionType:
    """A dialect's own function type, such as `!llvm.func`, has the builtin one as its first parameter."""
    type = cast(TypeAttr, function.attribute_view["function_type"]).value
    return cast(FunctionType, type.parameters[0] if isinstance(type, DialectType) else type)


def verify_argument_attributes(op: Operation) -> None:
    signature = function_type(op)
    _verify_attribute_list(op, "arg_attrs", "argument", signature.inputs)
    _verify_attribute_list(op, "res_attrs", "result", signature.results)


def _verify_attribute_list(op: Operation, name: str, noun: str, types: list[Type]) -> None:
    dictionaries = op.attribute_view.get(name)
    if not isinstance(dictionaries, ArrayAttr):
        return
    if len(dictionaries.values) != len(types):
        raise op.error(
            f"expects {noun} attribute array to have the same number of elements as the number of function {noun}s, "
            f"got {len(dictionaries.values)}, but expected {len(types)}"
        )
    for index, dictionary in enumerate(dictionaries.values):
        for key, attribute in cast(DictionaryAttr, dictionary).entries.items():
            if "." not in key:
                raise op.error(f"{noun}s may only have dialect attributes")
            dialect = find_dialect(key.partition(".")[0])
            if dialect is not None and dialect.verify_signature_attribute is not None:
                dialect.verify_signature_attribute(op, key, attribute, types[index], noun == "result")


def _verify_function(op: Operation) -> None:
    verify_argument_attributes(op)
    body, inputs = op.regions[0], function_type(op).inputs
    if body.is_empty:
        return
    if len(body.arguments) != len(inputs):
        raise op.error(f"entry block must have {len(inputs)} arguments to match function signature")
    for argument in body.arguments:
        if argument.type is not inputs[argument.index]:
            raise op.error(
                f"type of entry block argument #{argument.index}('{argument.type}') must match the type of the "
                f"corresponding argument in function signature('{inputs[argument.index]}')"
            )


MATCHES_SIGNATURE: Final = Rule(_verify_function)


def verify_call(call: Operation, tables: SymbolTables, kind: OpDef, noun: str) -> None:
    """`call` names a function of this `kind`, and has its types."""
    reference = call.attribute("callee", SymbolRefAttr)
    callee = tables.lookup(call, reference)
    if callee is None or callee.definition is not kind:
        raise call.error(f"'{reference.root}' does not reference a valid {noun}")
    signature = function_type(callee)
    if len(signature.inputs) != len(call.operands):
        raise call.error("incorrect number of operands for callee")
    for index, operand in enumerate(call.operands):
        if operand.type is not signature.inputs[index]:
            raise call.error(
                f"operand type mismatch: expected operand type '{signature.inputs[index]}', "
                f"but provided '{operand.type}' for operand number {index}"
            )
    if len(signature.results) != len(call.results):
        raise call.error("incorrect number of results for callee")
    for result in call.results:
        if result.type is not signature.results[result.index]:
            error = call.error(f"result type mismatch at index {result.index}")
            error.note(call.location, f"      op result types: {quoted_types(call.result_types)}")
            raise error.note(call.location, f"function result types: {quoted_types(signature.results)}")
