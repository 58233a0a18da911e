"""`func` ops as ops of `llvm`.

A memref argument is passed as the scalars of its descriptor, or as a bare pointer where that is asked for. Several
results are returned as one struct.
"""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects import func, llvm
from pyasyncopt.dialects.common.functions import function_type
from pyasyncopt.dialects.func.lowering.signatures import (
    argument_pieces,
    function_attributes,
    pass_arguments,
    result_type,
    uses_bare_pointers,
)
from pyasyncopt.dialects.llvm import types
from pyasyncopt.dialects.llvm.lowering import TO_LLVM, building, descriptors, unranked
from pyasyncopt.ir.attributes import TRUE, UNIT, SymbolRefAttr, TypeAttr
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value, types_of
from pyasyncopt.ir.shaped import MemRefType, UnrankedMemRefType
from pyasyncopt.ir.traits import SYMBOL_TABLE

PATTERNS: Final = Patterns()
TO_LLVM.include(PATTERNS)


@PATTERNS.converts(func.FUNC)
def _function(op: Operation, operands: list[Value], converter: Converter) -> bool:
    signature, is_bare = function_type(op), uses_bare_pointers(op, converter)
    pieces = argument_pieces(signature.inputs, is_bare, converter)
    result = result_type(signature.results, is_bare, converter)
    if pieces is None or result is None:
        return False
    _check_lowered_returns(op, result)
    attributes = function_attributes(op, pieces, converter)
    inputs = [type for group in pieces for type in group]
    attributes["function_type"] = TypeAttr.get(
        types.function(result, inputs, op.attribute_view.get("func.varargs") is TRUE)
    )
    function = converter.create(llvm.FUNC, [], [], attributes)
    body = function.regions[0]
    body.take_blocks(op.regions[0])
    if body.first is not None:
        converter.convert_block(body.first, pieces)
    table = op.parent_op
    if table is not None and table.has(SYMBOL_TABLE):
        converter.symbols.symbols(table)[op.string("sym_name")] = function
    if op.attribute_view.get("llvm.emit_c_interface") is UNIT and not is_bare:
        # Imported here, as most programs have no such function.
        from pyasyncopt.dialects.func.lowering.c_interface import add_c_interface

        add_c_interface(op, function, converter)
    return converter.erase(op)


def _check_lowered_returns(function: Operation, result: Type) -> None:
    """Nothing has checked an `llvm.return` so far, since it was in no `llvm.func`."""
    for block in function.regions[0].blocks:
        last = block.last
        if last is not None and last.definition is llvm.RETURN and (last.operand_types or [types.VOID]) != [result]:
            error = function.error(f"cannot be lowered: it would return '{result}', but an 'llvm.return' does not")
            raise error.note(last.location, "see the return")


@PATTERNS.converts(func.RETURN)
def _return(op: Operation, operands: list[Value], converter: Converter) -> bool:
    is_bare = uses_bare_pointers(op.parent_op or op, converter)
    if is_bare and result_type(op.operand_types, is_bare, converter) is None:
        return False
    for position, operand in enumerate(op.operands):
        if isinstance(operand.type, UnrankedMemRefType):
            operands[position] = unranked.relocate(converter, operands[position], to_heap=True)
        elif is_bare and isinstance(operand.type, MemRefType):
            operands[position] = descriptors.field(converter, operands[position], descriptors.ALLOCATED)
    if len(operands) > 1:
        packed = building.poison(converter, types.struct([operand.type for operand in operands]))
        for position, operand in enumerate(operands):
            packed = building.insert(converter, packed, operand, [position])
        operands = [packed]
    converter.insert(Operation(llvm.RETURN, op.location, operands, [], op.attribute_view.copy()))
    return converter.erase(op)


@PATTERNS.converts(func.CALL, func.CALL_INDIRECT)
def _call(op: Operation, operands: list[Value], converter: Converter) -> bool:
    reference = op.attribute_view.get("callee")
    callee = converter.symbols.lookup(op, reference) if isinstance(reference, SymbolRefAttr) else None
    is_bare = uses_bare_pointers(callee or op, converter)
    result = result_type(op.result_types, is_bare, converter)
    if result is None or (is_bare and argument_pieces(op.operand_types, is_bare, converter) is None):
        return False
    attributes = op.attribute_view.copy()
    arguments = pass_arguments(converter, op.operand_types, operands, is_bare)
    if len(arguments) != len(operands):
        attributes.pop("arg_attrs", None)
    if len(op.results) > 1:
        attributes.pop("res_attrs", None)
    if callee is not None and _is_variadic(callee):
        attributes["var_callee_type"] = TypeAttr.get(types.function(result, types_of(arguments), True))
    values = building.call(converter, arguments, [result] if op.results else [], attributes).results.copy()
    if len(op.results) > 1:
        values = [building.extract(converter, values[0], [position]) for position in range(len(op.results))]
    for position, type in enumerate(op.result_types):
        value = values[position]
        if isinstance(type, UnrankedMemRefType):
            values[position] = unranked.relocate(converter, value, to_heap=False)
        elif is_bare and isinstance(type, MemRefType):
            descriptor = building.lowered_type(converter, type)
            values[position] = descriptors.describe_static(converter, descriptor, type, value, value)
    return converter.replace(op, values)


def _has_llvm_signature(function: Operation, converter: Converter) -> bool:
    signature, is_bare = function_type(function), uses_bare_pointers(function, converter)
    return argument_pieces(signature.inputs + signature.results, is_bare, converter) is not None


def _is_variadic(function: Operation) -> bool:
    if function.definition is llvm.FUNC:
        return types.is_variadic(function.attribute("function_type", TypeAttr).value)
    return function.attribute_view.get("func.varargs") is TRUE


@PATTERNS.converts(func.CONSTANT)
def _address(op: Operation, operands: list[Value], converter: Converter) -> bool:
    function = converter.symbols.lookup(op, op.attribute("value", SymbolRefAttr))
    if function is not None and function.definition is func.FUNC and not _has_llvm_signature(function, converter):
        return False
    attributes = op.attribute_view.copy()
    attributes["global_name"] = attributes.pop("value")
    return converter.replace_by(op, converter.emit(llvm.ADDRESSOF, operands, types.PTR, attributes))
