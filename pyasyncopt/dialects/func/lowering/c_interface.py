"""`_mlir_ciface_NAME`: the twin of a function that C can call or define.

It takes each memref as the address of its descriptor, and a result that is a struct as a first argument to fill in.
"""

from __future__ import annotations

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.dialects import llvm
from pyasyncopt.dialects.common.functions import function_type
from pyasyncopt.dialects.func.lowering.signatures import NO_ATTRIBUTES, kept_attributes
from pyasyncopt.dialects.llvm import types
from pyasyncopt.dialects.llvm.lowering import building, descriptors, unranked
from pyasyncopt.ir.attributes import ArrayAttr, StringAttr, SymbolRefAttr, TypeAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import is_memref


def add_c_interface(old: Operation, function: Operation, converter: Converter) -> None:
    """For the `llvm.func` that replaces `old`. A definition is wrapped, and a declaration defined, by its twin."""
    type = function.attribute("function_type", TypeAttr).value
    if types.is_variadic(type):
        raise old.plain_error("C interface for variadic functions is not supported yet.")
    result, inputs = types.return_type(type), function_type(old).inputs
    is_indirect = types.STRUCT.matches(result)
    parameters = [types.PTR if is_memref(each) else building.lowered_type(converter, each) for each in inputs]
    twin_type = (
        types.function(types.VOID, [types.PTR, *parameters]) if is_indirect else types.function(result, parameters)
    )
    attributes = _twin_attributes(old, is_indirect)
    twin = converter.create(llvm.FUNC, [], [], {**attributes, "function_type": TypeAttr.get(twin_type)})
    if function.regions[0].is_empty:
        function.attributes["linkage"] = llvm.enums.LINKAGE.get("private")
        _call_twin(function, twin, inputs, converter)
    else:
        _call_function(twin, function, inputs, converter)


def _twin_attributes(old: Operation, is_indirect: bool) -> dict[str, Attribute]:
    attributes = kept_attributes(old)
    attributes["sym_name"] = StringAttr.get("_mlir_ciface_" + old.string("sym_name"))
    if "sym_visibility" in old.attributes:
        attributes["sym_visibility"] = old.attributes["sym_visibility"]
    arguments = old.attributes.get("arg_attrs")
    if isinstance(arguments, ArrayAttr):
        attributes["arg_attrs"] = ArrayAttr.get([NO_ATTRIBUTES, *arguments.values]) if is_indirect else arguments
    if "res_attrs" in old.attributes and not is_indirect:
        attributes["res_attrs"] = old.attributes["res_attrs"]
    return attributes


def _begin(function: Operation, converter: Converter) -> list[Value]:
    signature = types.signature(function.attribute("function_type", TypeAttr).value)
    entry = function.regions[0].add_block(signature.inputs, function.location)
    converter.move_to_end(entry)
    return entry.arguments.copy()


def _results_of(function: Operation) -> list[Type]:
    return types.signature(function.attribute("function_type", TypeAttr).value).results


def _call(callee: Operation, arguments: list[Value], converter: Converter) -> list[Value]:
    name = SymbolRefAttr.get(callee.string("sym_name"))
    return building.call(converter, arguments, _results_of(callee), {"callee": name}).results


def _call_function(twin: Operation, function: Operation, inputs: list[Type], converter: Converter) -> None:
    parameters = _begin(twin, converter)
    destination = parameters.pop(0) if len(parameters) > len(inputs) else None
    arguments: list[Value] = []
    for parameter, type in zip(parameters, inputs, strict=True):
        if is_memref(type):
            descriptor = building.load(converter, parameter, building.lowered_type(converter, type))
            arguments += descriptors.unpack(converter, descriptor)
        else:
            arguments.append(parameter)
    results = _call(function, arguments, converter)
    if destination is not None:
        building.store(converter, results[0], destination)
    converter.create(llvm.RETURN, results if destination is None else [], [])


def _call_twin(function: Operation, twin: Operation, inputs: list[Type], converter: Converter) -> None:
    pieces, results = iter(_begin(function, converter)), _results_of(function)
    is_indirect = results != _results_of(twin)
    arguments: list[Value] = []
    if is_indirect:
        one = building.index(converter, building.index_type(converter), 1)
        arguments.append(building.reserve(converter, results[0], one))
    for type in inputs:
        if is_memref(type):
            descriptor = building.lowered_type(converter, type)
            fields = [next(pieces) for _ in descriptors.piece_types(descriptor)]
            arguments.append(unranked.spill(converter, descriptors.pack(converter, descriptor, fields)))
        else:
            arguments.append(next(pieces))
    returned = _call(twin, arguments, converter)
    converter.create(llvm.RETURN, [building.load(converter, arguments[0], results[0])] if is_indirect else returned, [])
