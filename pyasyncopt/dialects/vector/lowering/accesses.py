"""Loads and stores of one row as those of `llvm`."""

from __future__ import annotations

from math import prod
from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects import llvm, vector
from pyasyncopt.dialects.llvm.lowering import building, descriptors
from pyasyncopt.dialects.memref.layout import ranked_type, strides_and_offset
from pyasyncopt.dialects.vector.dialect import shape_of, vector_type
from pyasyncopt.dialects.vector.masks import masking_op
from pyasyncopt.ir.attributes import UNIT, ArrayAttr, DictionaryAttr, IntegerAttr, TypeAttr, i32_array
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType, VectorType, element_type
from pyasyncopt.ir.types import I32, I64, bit_width

ACCESSES: Final = Patterns()


def _moved(op: Operation) -> VectorType:
    return vector_type(op.results[0] if op.results else op.value("valueToStore"))


def _address(op: Operation, operands: list[Value], converter: Converter) -> Value | None:
    """Of the first lane. None unless the lanes are one row, whose elements follow each other in memory."""
    at = op.bounds(op.definition.groups["base"])[0]
    base, moved = op.operands[at].type, _moved(op)
    if not isinstance(base, MemRefType) or masking_op(op):
        return None
    layout = strides_and_offset(base)
    is_element = base.element is moved or (moved.shape in ((), (1,)) and op.definition in (vector.LOAD, vector.STORE))
    if layout is None or not (is_element or (moved.rank == 1 and layout[0][-1:] in ([], [1]))):
        return None
    return descriptors.element_address(converter, operands[at], base, operands[at + 1 : at + 1 + base.rank])


def _alignment(op: Operation, converter: Converter, type: Type) -> dict[str, Attribute]:
    """By default that of one scalar, and with `use-vector-alignment` that of the whole row."""
    scalar = building.lowered_type(converter, element_type(ranked_type(op.value("base")).element))
    size = (bit_width(scalar) + 7) // 8
    if converter.flag("use-vector-alignment"):
        size *= _moved(op).element_count
    natural = 1 << (size - 1).bit_length()
    return {"alignment": IntegerAttr.get(type, op.integer("alignment") if "alignment" in op.attributes else natural)}


@ACCESSES.converts(vector.LOAD, vector.STORE)
def _plain(op: Operation, operands: list[Value], converter: Converter) -> bool:
    address = _address(op, operands, converter)
    if address is None:
        return False
    properties = _alignment(op, converter, I64)
    if "nontemporal" in op.attributes and op.integer("nontemporal"):
        properties["nontemporal"] = UNIT
    if op.results:
        type = building.lowered_type(converter, op.result.type)
        return converter.replace_by(op, converter.emit(llvm.LOAD, [address], type, properties))
    converter.create(llvm.STORE, [operands[0], address], [], properties)
    return converter.erase(op)


_MASKED: Final = {
    vector.MASKEDLOAD: llvm.MASKED_LOAD,
    vector.MASKEDSTORE: llvm.MASKED_STORE,
    vector.EXPANDLOAD: llvm.MASKED_EXPANDLOAD,
    vector.COMPRESSSTORE: llvm.MASKED_COMPRESSSTORE,
    vector.GATHER: llvm.MASKED_GATHER,
    vector.SCATTER: llvm.MASKED_SCATTER,
}


@ACCESSES.converts(*_MASKED)
def _masked(op: Operation, operands: list[Value], converter: Converter) -> bool:
    address, kind, (mask, values) = _address(op, operands, converter), _MASKED[op.definition], operands[-2:]
    if address is None:
        return False
    type = vector_type(values)
    if "offsets" in op.definition.groups:
        step: dict[str, Attribute] = {
            "rawConstantIndices": i32_array([llvm.DYNAMIC_INDEX]),
            "elem_type": TypeAttr.get(type.element),
        }
        address = converter.emit(llvm.GETELEMENTPTR, [address, operands[-3]], type.with_element(address.type), step)
    arguments = [address, mask, values] if op.results else [values, address, mask]
    properties: dict[str, Attribute] = {}
    if "alignment" in kind.properties:
        properties = _alignment(op, converter, I32)
    elif "alignment" in op.attributes:
        promises = [{"llvm.align": op.attributes["alignment"]} if value is address else {} for value in arguments]
        properties["arg_attrs"] = ArrayAttr.get([DictionaryAttr.get(promise) for promise in promises])
    return converter.replace(op, converter.create(kind, arguments, [type] * op.result_count, properties).results)


@ACCESSES.converts(vector.TYPE_CAST)
def _type_cast(op: Operation, operands: list[Value], converter: Converter) -> bool:
    """LLVM pads a row to a power of two, so only then do several rows lie in memory as their elements do."""
    source, result = ranked_type(op.operands[0]), ranked_type(op.result)
    rows = [shape_of(type.element)[-1:] for type in (source, result)]
    has_one_row = prod([*source.shape, *shape_of(source.element)][:-1]) == 1
    if rows[0] != rows[1] and not has_one_row and any(length & (length - 1) for row in rows for length in row):
        return False
    allocated, aligned = [
        descriptors.field(converter, operands[0], at) for at in (descriptors.ALLOCATED, descriptors.ALIGNED)
    ]
    type = building.lowered_type(converter, result)
    return converter.replace_by(op, descriptors.describe_static(converter, type, result, allocated, aligned))
