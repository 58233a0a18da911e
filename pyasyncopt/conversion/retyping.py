"""Converts an op that only passes values on, such as a function, call, branch or loop, by changing its types."""

from __future__ import annotations

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.types import TypeConverter
from pyasyncopt.ir.attributes import TypeAttr
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import NO_BLOCKS, NO_REGIONS, Operation, Region, Value, types_of
from pyasyncopt.ir.traits import FUNCTION
from pyasyncopt.ir.types import FunctionType


def has_legal_types(op: Operation, types: TypeConverter) -> bool:
    """Whether its operands, results, block arguments and signature all keep their types."""
    if not types.are_legal(op.operands) or not types.are_legal(op.results):
        return False
    if op.has(FUNCTION) and _new_signature(op, types) is not op.attribute_view["function_type"]:
        return False
    return all(types.are_legal(block.arguments) for region in op.regions for block in region.blocks)


def retype(op: Operation, operands: list[Value], converter: Converter) -> bool:
    """A pattern that gives `op` all the types that `has_legal_types` asks for."""
    types = converter.types
    results = types.convert_all(op.result_types)
    signature = _new_signature(op, types) if op.has(FUNCTION) else None
    blocks = [block for region in op.regions for block in region.blocks]
    if results is None or (signature is None and op.has(FUNCTION)):
        return False
    if any(types.convert_all(block.argument_types) is None for block in blocks):
        return False
    if not _takes(op, types_of(operands), results):
        return False
    for block in blocks:
        converter.convert_block(block)
    if signature is not None:
        op.attributes["function_type"] = signature
    if results == op.result_types:
        op.set_operands(operands)
        return True
    regions = [Region() for _ in op.regions] or NO_REGIONS
    successors = op.successors.copy() or NO_BLOCKS
    new = Operation(op.definition, op.location, operands, results, op.attribute_view.copy(), regions, successors)
    new.foreign_properties = op.foreign_properties
    for index, region in enumerate(regions):
        region.take_blocks(op.regions[index])
    op.block.insert(new, op)
    return converter.replace(op, new.results)


def _takes(op: Operation, operands: list[Type], results: list[Type]) -> bool:
    """Whether the constraints of `op` allow these types."""
    for group in op.definition.operands + op.definition.results:
        start, end = op.bounds(group)
        if not all(map(group.constraint.accepts, (results if group.is_result else operands)[start:end])):
            return False
    return True


def convert_function_type(type: FunctionType, types: TypeConverter) -> FunctionType | None:
    inputs, results = types.convert_all(type.inputs), types.convert_all(type.results)
    return None if inputs is None or results is None else FunctionType.get(inputs, results)


def _new_signature(function: Operation, types: TypeConverter) -> TypeAttr | None:
    old = function.attribute("function_type", TypeAttr)
    if not isinstance(old.value, FunctionType):
        return old
    new = convert_function_type(old.value, types)
    return None if new is None else TypeAttr.get(new)
