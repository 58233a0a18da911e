"""What is asked or promised of a memref, as ops of `llvm`."""

from __future__ import annotations

from itertools import combinations
from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects import llvm, memref
from pyasyncopt.dialects.llvm import types
from pyasyncopt.dialects.llvm.lowering import building, descriptors, unranked
from pyasyncopt.dialects.llvm.lowering.descriptors import ALIGNED, ALLOCATED, OFFSET, SIZES
from pyasyncopt.dialects.memref.layout import memref_type, ranked_type
from pyasyncopt.ir.attributes import DYNAMIC, TRUE, ArrayAttr, StringAttr, i32_array
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.types import I1

QUERIES: Final = Patterns()


@QUERIES.converts(memref.RANK)
def _rank(op: Operation, operands: list[Value], converter: Converter) -> bool:
    type = memref_type(op.operands[0])
    if type.has_rank:
        return converter.replace_by(op, building.index(converter, building.index_type(converter), type.rank))
    return converter.replace_by(op, descriptors.field(converter, operands[0], unranked.RANK))


@QUERIES.converts(memref.DIM)
def _dim(op: Operation, operands: list[Value], converter: Converter) -> bool:
    (descriptor, dim), type = operands, memref_type(op.operands[0])
    known = op.operands[1].constant_int
    if known is not None and 0 <= known < type.rank:
        if type.shape[known] == DYNAMIC:
            return converter.replace_by(op, descriptors.size(converter, descriptor, known))
        return converter.replace_by(op, building.index(converter, dim.type, type.shape[known]))
    if type.has_rank:
        # An array can be indexed by a value only in memory.
        one = building.index(converter, dim.type, 1)
        sizes = descriptors.field(converter, descriptor, SIZES)
        address = building.advance(converter, building.spill(converter, sizes, one), sizes.type, [0, dim])
    else:
        pointer, ranked = unranked.pointer_type(type), descriptors.field(converter, descriptor, unranked.RANKED)
        offset = building.advance(converter, ranked, types.struct([pointer, pointer, dim.type]), [0, OFFSET])
        distance = building.binary(converter, llvm.ADD, building.index(converter, dim.type, 1), dim)
        address = building.advance(converter, offset, dim.type, [distance])
    return converter.replace_by(op, building.load(converter, address, dim.type))


@QUERIES.converts(memref.EXTRACT_ALIGNED_POINTER_AS_INDEX)
def _aligned_pointer(op: Operation, operands: list[Value], converter: Converter) -> bool:
    pointer = unranked.buffer_fields(converter, operands[0], op.operands[0].type, [ALIGNED])
    return converter.replace_by(op, converter.emit(llvm.PTRTOINT, pointer, building.index_type(converter)))


@QUERIES.converts(memref.EXTRACT_STRIDED_METADATA)
def _metadata(op: Operation, operands: list[Value], converter: Converter) -> bool:
    descriptor, dims, base = operands[0], range(ranked_type(op.operands[0]).rank), ranked_type(op.results[0])
    allocated, aligned = [descriptors.field(converter, descriptor, at) for at in (ALLOCATED, ALIGNED)]
    values = [descriptors.describe_static(converter, building.lowered_type(converter, base), base, allocated, aligned)]
    values.append(descriptors.field(converter, descriptor, OFFSET))
    values += [descriptors.size(converter, descriptor, dim) for dim in dims]
    return converter.replace(op, values + [descriptors.stride(converter, descriptor, dim) for dim in dims])


def _assume(converter: Converter, true: Value, tag: str, values: list[Value]) -> None:
    bundle: dict[str, Attribute] = {
        "op_bundle_sizes": i32_array([len(values)]),
        "op_bundle_tags": ArrayAttr.get([StringAttr.get(tag)]),
    }
    converter.create(llvm.ASSUME, [true, values], [], bundle)


@QUERIES.converts(memref.ASSUME_ALIGNMENT)
def _assume_alignment(op: Operation, operands: list[Value], converter: Converter) -> bool:
    start = descriptors.first_element(converter, operands[0], ranked_type(op.operands[0]))
    true = building.constant(converter, I1, TRUE)
    alignment = building.index(converter, building.index_type(converter), op.integer("alignment"))
    _assume(converter, true, "align", [start, alignment])
    return converter.replace(op, operands)


@QUERIES.converts(memref.DISTINCT_OBJECTS)
def _assume_distinct(op: Operation, operands: list[Value], converter: Converter) -> bool:
    if len(operands) > 1:
        pairs = zip(operands, op.operands, strict=True)
        starts = [descriptors.first_element(converter, new, ranked_type(old)) for new, old in pairs]
        true = building.constant(converter, I1, TRUE)
        for pair in combinations(starts, 2):
            _assume(converter, true, "separate_storage", list(pair))
    return converter.replace(op, operands)
