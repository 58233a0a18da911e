"""The functions and strings that lowered code needs. Each goes at the top of the module when it is first used."""

from __future__ import annotations

from pyasyncopt.conversion.casts import CAST
from pyasyncopt.conversion.converter import Converter
from pyasyncopt.dialects import func, llvm
from pyasyncopt.dialects.common.functions import function_type
from pyasyncopt.dialects.llvm import enums, types
from pyasyncopt.dialects.llvm.lowering import building
from pyasyncopt.ir.attributes import UNIT, StringAttr, SymbolRefAttr, TypeAttr
from pyasyncopt.ir.builder import make_op
from pyasyncopt.ir.diagnostics import error_at
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value, types_of
from pyasyncopt.ir.quoting import to_bytes
from pyasyncopt.ir.shaped import TensorType
from pyasyncopt.ir.traits import SYMBOL_TABLE
from pyasyncopt.ir.types import I8


def enclosing_module(converter: Converter) -> Operation:
    """The symbol table around the op that is being converted."""
    op = converter.current
    assert op is not None
    module = op.enclosing(SYMBOL_TABLE)
    if module is None:
        raise op.error("cannot be lowered outside a module")
    return module


def declare_function(converter: Converter, name: str, type: Type) -> Operation:
    """The symbol `name` of the module, which is a new `llvm.func` of `type` if there was none."""
    module = enclosing_module(converter)
    function = converter.symbols.symbols(module).get(name)
    if function is None:
        properties: dict[str, Attribute] = {"sym_name": StringAttr.get(name), "function_type": TypeAttr.get(type)}
        function = make_op(llvm.FUNC, module.location, [], [], properties)
        converter.symbols.insert(module, function, module.body.first)
    return function


def call_function(converter: Converter, name: str, arguments: list[Value], results: list[Type]) -> list[Value]:
    """Calls a function of a library. The program may have declared it too, even with a result that is not needed."""
    inputs = types_of(arguments)
    type = types.function(results[0] if results else types.VOID, inputs)
    function = declare_function(converter, name, type)
    callee: dict[str, Attribute] = {"callee": SymbolRefAttr.get(name)}
    if function.definition is llvm.FUNC:
        signature = function.attribute("function_type", TypeAttr).value
        if signature is type:
            return building.call(converter, arguments, results, callee).results
        if not results and signature is types.function(types.return_type(signature), inputs):
            building.call(converter, arguments, [types.return_type(signature)], callee)
            return []
    if function.definition is func.FUNC:
        declared, convert_all = function_type(function), converter.types.convert_all
        if convert_all(declared.inputs) == inputs and (not results or convert_all(declared.results) == results):
            call = converter.create(func.CALL, _cast(converter, arguments, declared.inputs), declared.results, callee)
            return _cast(converter, call.results[: len(results)], results)
    error = error_at(function.location, f"redefinition of function '{name}' of different type '{type}' is prohibited")
    raise error.note(converter.location, "this op is lowered to a call of the library's function")


def _cast(converter: Converter, values: list[Value], wanted: list[Type]) -> list[Value]:
    return [
        value if value.type is wanted[at] else converter.emit(CAST, [value], wanted[at])
        for at, value in enumerate(values)
    ]


def string_constant(converter: Converter, name: str, text: str) -> Value:
    """The address of a new global that holds `text` and a zero. It gets another name if `name` is taken."""
    data = [*to_bytes(text), 0]
    array, module = types.array(I8, len(data)), enclosing_module(converter)
    properties: dict[str, Attribute] = {
        "sym_name": StringAttr.get(name),
        "global_type": TypeAttr.get(array),
        "constant": UNIT,
        "linkage": enums.LINKAGE.get("private"),
        "value": DenseElementsAttr.get(TensorType.get([len(data)], I8), data),
    }
    variable = make_op(llvm.GLOBAL, converter.location, [], [], properties)
    name = converter.symbols.insert(module, variable, module.body.first)
    return building.advance(converter, address_of(converter, name), array, [0])


def address_of(converter: Converter, name: str, pointer: Type = types.PTR) -> Value:
    return converter.emit(llvm.ADDRESSOF, [], pointer, {"global_name": SymbolRefAttr.get(name)})
