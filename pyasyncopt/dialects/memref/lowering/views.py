"""Casts and views as new descriptors. Subviews and regroupings have to be expanded first."""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.conversion.splitting import cut_before
from pyasyncopt.dialects import llvm, memref
from pyasyncopt.dialects.llvm import types
from pyasyncopt.dialects.llvm.lowering import building, descriptors, unranked
from pyasyncopt.dialects.llvm.lowering.building import binary
from pyasyncopt.dialects.llvm.lowering.descriptors import ALIGNED, ALLOCATED, OFFSET, SIZES, STRIDES
from pyasyncopt.dialects.memref.layout import memref_type, ranked_type, strides_of
from pyasyncopt.ir.attributes import DYNAMIC, AffineMapAttr
from pyasyncopt.ir.branches import allows_branches
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType

VIEWS: Final = Patterns()


@VIEWS.converts(memref.CAST)
def _cast(op: Operation, operands: list[Value], converter: Converter) -> bool:
    source, type = memref_type(op.operands[0]), converter.types.convert(op.result.type)
    if type is None or type is operands[0].type:
        return type is not None and converter.replace(op, operands)
    if not source.has_rank:
        ranked = descriptors.field(converter, operands[0], unranked.RANKED)
        return converter.replace_by(op, building.load(converter, ranked, type))
    ranked = unranked.spill(converter, operands[0])
    rank = building.index(converter, building.index_type(converter), source.rank)
    return converter.replace_by(op, unranked.describe(converter, rank, ranked))


@VIEWS.converts(memref.MEMORY_SPACE_CAST)
def _move_to_space(op: Operation, operands: list[Value], converter: Converter) -> bool:
    type = converter.types.convert(op.result.type)
    if type is None:
        return False
    old_pointer, pointer = unranked.pointer_type(op.operands[0].type), unranked.pointer_type(op.result.type)
    if isinstance(op.result.type, MemRefType):
        pieces = descriptors.unpack(converter, operands[0])
        pieces[:OFFSET] = [converter.emit(llvm.ADDRSPACECAST, [piece], pointer) for piece in pieces[:OFFSET]]
        return converter.replace_by(op, descriptors.pack(converter, type, pieces))
    rank, old = descriptors.unpack(converter, operands[0])
    descriptor, new, size = unranked.on_the_stack(converter, type, rank)
    pointers = [unranked.load_field(converter, old, at, old_pointer) for at in (ALLOCATED, ALIGNED)]
    _store_fields(converter, new, [converter.emit(llvm.ADDRSPACECAST, [each], pointer) for each in pointers])
    old_rest = unranked.address_of_field(converter, old, OFFSET, old_pointer)
    new_rest = unranked.address_of_field(converter, new, OFFSET, pointer)
    skipped = building.index(converter, rank.type, 2 * unranked.POINTER_BYTES)
    building.copy_bytes(converter, new_rest, old_rest, binary(converter, llvm.SUB, size, skipped))
    return converter.replace_by(op, descriptor)


def _store_fields(converter: Converter, ranked: Value, values: list[Value]) -> None:
    """The first ones of the descriptor at `ranked`."""
    for position, value in enumerate(values):
        building.store(converter, value, unranked.address_of_field(converter, ranked, position, values[0].type))


def _on_same_buffer(op: Operation, source: Value, type: Type, offset: Value | int, converter: Converter) -> Value:
    descriptor = building.poison(converter, type)
    allocated, aligned = unranked.buffer_fields(converter, source, op.operands[0].type, [ALLOCATED, ALIGNED])
    return descriptors.with_buffer(converter, descriptor, allocated, aligned, offset)


@VIEWS.converts(memref.REINTERPRET_CAST)
def _reinterpret(op: Operation, operands: list[Value], converter: Converter) -> bool:
    type, dynamic = converter.types.convert(op.result.type), iter(operands[1:])
    if type is None:
        return False
    offsets, sizes, strides = [
        [next(dynamic) if number == DYNAMIC else number for number in op.integers(name)]
        for name in ("static_offsets", "static_sizes", "static_strides")
    ]
    descriptor = _on_same_buffer(op, operands[0], type, offsets[0], converter)
    for dim, size in enumerate(sizes):
        descriptor = descriptors.with_dimension(converter, descriptor, dim, size, strides[dim])
    return converter.replace_by(op, descriptor)


@VIEWS.converts(memref.TRANSPOSE)
def _transpose(op: Operation, operands: list[Value], converter: Converter) -> bool:
    source, permutation = operands[0], op.attribute("permutation", AffineMapAttr).value
    if permutation.is_identity:
        return converter.replace(op, operands)
    descriptor = building.poison(converter, source.type)
    moves = [([at], [at]) for at in (ALLOCATED, ALIGNED, OFFSET)]
    moves += [([at, old.value], [at, new]) for new, old in enumerate(permutation.results) for at in (SIZES, STRIDES)]
    for old_place, new_place in moves:
        descriptor = building.insert(converter, descriptor, building.extract(converter, source, old_place), new_place)
    return converter.replace_by(op, descriptor)


@VIEWS.converts(memref.VIEW)
def _view(op: Operation, operands: list[Value], converter: Converter) -> bool:
    (source, shift, *dynamic), view = operands, ranked_type(op.result)
    type = converter.types.convert(view)
    if type is None:
        return False
    descriptor = building.poison(converter, type)
    descriptor = building.insert(converter, descriptor, descriptors.field(converter, source, ALLOCATED), [ALLOCATED])
    byte = building.lowered_type(converter, ranked_type(op.operands[0]).element)
    start = building.advance(converter, descriptors.field(converter, source, ALIGNED), byte, [shift])
    descriptor = descriptors.with_field(
        converter, building.insert(converter, descriptor, start, [ALIGNED]), [OFFSET], 0
    )
    inner: list[Value] = []  # the stride and size of the dimension inside
    for dim, known in reversed(list(enumerate(strides_of(view)[0]))):
        size = dynamic.pop() if view.shape[dim] == DYNAMIC else building.index(converter, shift.type, view.shape[dim])
        descriptor = building.insert(converter, descriptor, size, [SIZES, dim])
        stride = (
            binary(converter, llvm.MUL, *inner) if known == DYNAMIC else building.index(converter, shift.type, known)
        )
        descriptor = building.insert(converter, descriptor, stride, [STRIDES, dim])
        inner = [stride, size]
    return converter.replace_by(op, descriptor)


@VIEWS.converts(memref.RESHAPE)
def _reshape(op: Operation, operands: list[Value], converter: Converter) -> bool:
    view, type = op.result.type, converter.types.convert(op.result.type)
    if type is None:
        return False
    if not isinstance(view, MemRefType):
        return allows_branches(op.block.region) and _reshape_to_any_rank(op, operands, type, converter)
    index, shape = building.index_type(converter), ranked_type(op.operands[1])
    descriptor = _on_same_buffer(op, operands[0], type, 0, converter)
    running: list[Value] = []
    for dim, known in reversed(list(enumerate(strides_of(view)[0]))):
        stride = running[0] if known == DYNAMIC else building.index(converter, index, known)
        if view.shape[dim] == DYNAMIC:
            position = [building.index(converter, index, dim)]
            size = _load_size(op, descriptors.element_address(converter, operands[1], shape, position, True), converter)
        else:
            size = building.index(converter, index, view.shape[dim])
        descriptor = descriptors.with_dimension(converter, descriptor, dim, size, stride)
        running = [binary(converter, llvm.MUL, stride, size)]
    return converter.replace_by(op, descriptor)


def _load_size(reshape: Operation, address: Value, converter: Converter) -> Value:
    size = building.load(converter, address, building.lowered_type(converter, ranked_type(reshape.operands[1]).element))
    return building.resize(converter, size, building.index_type(converter), llvm.SEXT)


def _reshape_to_any_rank(op: Operation, operands: list[Value], type: Type, converter: Converter) -> bool:
    """A loop fills in the sizes and strides, from the last dimension to the first."""
    source, shape = operands
    index, pointer = building.index_type(converter), unranked.pointer_type(op.result.type)
    rank = descriptors.size(converter, shape, 0)
    descriptor, ranked, _ = unranked.on_the_stack(converter, type, rank)
    _store_fields(
        converter, ranked, unranked.buffer_fields(converter, source, op.operands[0].type, [ALLOCATED, ALIGNED, OFFSET])
    )
    sizes = building.advance(converter, ranked, types.struct([pointer, pointer, index, index]), [0, SIZES])
    strides = building.advance(converter, sizes, index, [rank])
    given = descriptors.field(converter, shape, ALIGNED)
    one = building.index(converter, index, 1)
    last = binary(converter, llvm.SUB, rank, one)

    head, tail = cut_before(op)
    body, test = head.split_before(None), head.split_before(None)
    dim, stride = test.add_argument(index, op.location), test.add_argument(index, op.location)
    converter.move_to_end(head)
    converter.create(llvm.BR, [last, one], [], successors=[test])
    converter.move_to_end(test)
    has_more = building.compare(converter, "sge", dim, building.index(converter, index, 0))
    converter.create(llvm.COND_BR, [has_more], [], successors=[body, tail])
    converter.move_to_end(body)
    element = building.lowered_type(converter, ranked_type(op.operands[1]).element)
    size = _load_size(op, building.advance(converter, given, element, [dim]), converter)
    building.store(converter, size, building.advance(converter, sizes, index, [dim]))
    building.store(converter, stride, building.advance(converter, strides, index, [dim]))
    outer = binary(converter, llvm.MUL, stride, size)
    converter.create(llvm.BR, [binary(converter, llvm.SUB, dim, one), outer], [], successors=[test])
    return converter.replace_by(op, descriptor)
