"""Allocations and globals as ops of `llvm`."""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.conversion.splitting import cut_before
from pyasyncopt.dialects import llvm, memref
from pyasyncopt.dialects.llvm import enums, types
from pyasyncopt.dialects.llvm.lowering import building, descriptors, unranked
from pyasyncopt.dialects.llvm.lowering.building import binary
from pyasyncopt.dialects.llvm.lowering.symbols import address_of, call_function
from pyasyncopt.dialects.llvm.lowering.type_converter import address_space
from pyasyncopt.dialects.memref.layout import ranked_type, strides_of
from pyasyncopt.ir.attributes import DYNAMIC, UNIT, IntegerAttr, SymbolRefAttr, TypeAttr
from pyasyncopt.ir.branches import allows_branches
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType, VectorType
from pyasyncopt.ir.symbols import visibility
from pyasyncopt.ir.types import I32, I64, INDEX, FloatType, IntegerType, bit_width, is_signless

ALLOCATIONS: Final = Patterns()
STRIDED_ALLOCATIONS: Final = Patterns()  # which mlir-opt lacks

_LEAST_ALIGNMENT: Final = 16  # that `aligned_alloc` is asked for
_NEVER_ALLOCATED: Final = 0xDEADBEEF  # a global's allocated pointer, so that freeing it fails


def _has_plain_layout(type: MemRefType, converter: Converter) -> bool:
    return type.layout is None and converter.types.convert(type) is not None


def _library_name(name: str, converter: Converter) -> str:
    if not converter.flag("use-generic-functions"):
        return name
    return "_mlir_memref_to_llvm_" + name.removeprefix("m")


def _round_up(converter: Converter, value: Value, multiple: Value) -> Value:
    one = building.index(converter, value.type, 1)
    bumped = binary(converter, llvm.ADD, value, binary(converter, llvm.SUB, multiple, one))
    return binary(converter, llvm.SUB, bumped, binary(converter, llvm.UREM, bumped, multiple))


@ALLOCATIONS.converts(memref.ALLOC)
def _alloc(op: Operation, operands: list[Value], converter: Converter) -> bool:
    type = ranked_type(op.result)
    if not _has_plain_layout(type, converter):
        return False
    sizes, strides, count = descriptors.row_major(converter, type, operands)
    allocated, aligned = _allocate_elements(op, count, converter)
    descriptor = building.lowered_type(converter, type)
    return converter.replace_by(op, descriptors.describe(converter, descriptor, allocated, aligned, sizes, strides))


def _allocate_elements(op: Operation, count: Value, converter: Converter) -> tuple[Value, Value]:
    """The allocated pointer and the aligned one."""
    size = building.size_of(
        converter, building.lowered_type(converter, ranked_type(op.result).element), count.type, count
    )
    return (_aligned_alloc if converter.flag("use-aligned-alloc") else _malloc)(op, size, converter)


def _allocate(op: Operation, name: str, arguments: list[Value], converter: Converter) -> Value:
    pointer = call_function(converter, _library_name(name, converter), arguments, [types.PTR])[0]
    return building.in_address_space(converter, pointer, unranked.pointer_type(op.result.type))


def _malloc(op: Operation, size: Value, converter: Converter) -> tuple[Value, Value]:
    """Takes more than it needs, to find an aligned start within."""
    element = ranked_type(op.result).element
    if "alignment" in op.attribute_view:
        alignment = building.index(converter, size.type, op.integer("alignment"))
    elif is_signless(element) or element is INDEX or isinstance(element, FloatType):
        allocated = _allocate(op, "malloc", [size], converter)
        return allocated, allocated
    else:
        alignment = building.size_of(converter, building.lowered_type(converter, element), size.type)
    allocated = _allocate(op, "malloc", [binary(converter, llvm.ADD, size, alignment)], converter)
    start = _round_up(converter, converter.emit(llvm.PTRTOINT, [allocated], size.type), alignment)
    return allocated, converter.emit(llvm.INTTOPTR, [start], allocated.type)


def _aligned_alloc(op: Operation, size: Value, converter: Converter) -> tuple[Value, Value]:
    """C wants a size that is a multiple of the alignment."""
    type = ranked_type(op.result)
    factor = _byte_size(building.lowered_type(converter, type.element))
    wanted = (
        op.integer("alignment") if "alignment" in op.attribute_view else max(_LEAST_ALIGNMENT, _power_of_two(factor))
    )
    for extent in type.shape:
        factor *= 1 if extent == DYNAMIC else extent
    alignment = building.index(converter, size.type, wanted)
    if wanted and factor % wanted:
        size = _round_up(converter, size, alignment)
    allocated = _allocate(op, "aligned_alloc", [alignment, size], converter)
    return allocated, allocated


def _power_of_two(least: int) -> int:
    return 1 << max(least - 1, 0).bit_length()


def _byte_size(type: Type) -> int:
    if isinstance(type, VectorType):
        return _power_of_two(type.element_count) * _byte_size(type.element)
    if types.ARRAY.matches(type):
        return types.array_size(type) * _byte_size(types.array_element(type))
    if types.STRUCT.matches(type):
        return sum([_byte_size(member) for member in types.members(type)])
    return (bit_width(type) + 7) // 8 if isinstance(type, (IntegerType, FloatType)) else unranked.POINTER_BYTES


@ALLOCATIONS.converts(memref.ALLOCA)
def _alloca(op: Operation, operands: list[Value], converter: Converter) -> bool:
    type = ranked_type(op.result)
    if not _has_plain_layout(type, converter):
        return False
    sizes, strides, count = descriptors.row_major(converter, type, operands)
    start = _reserve(op, count, converter)
    descriptor = building.lowered_type(converter, type)
    return converter.replace_by(op, descriptors.describe(converter, descriptor, start, start, sizes, strides))


def _reserve(op: Operation, count: Value, converter: Converter) -> Value:
    type = ranked_type(op.result)
    properties: dict[str, Attribute] = {"elem_type": TypeAttr.get(building.lowered_type(converter, type.element))}
    if "alignment" in op.attribute_view and op.integer("alignment"):
        properties["alignment"] = op.attribute_view["alignment"]
    return converter.emit(llvm.ALLOCA, [count], unranked.pointer_type(type), properties)


@STRIDED_ALLOCATIONS.converts(memref.ALLOC, memref.ALLOCA)
def _allocate_strided(op: Operation, operands: list[Value], converter: Converter) -> bool:
    """It takes a whole stride for the last element of each dimension too, so that a size may be zero."""
    type, index = ranked_type(op.result), building.index_type(converter)
    descriptor = converter.types.convert(type)
    if descriptor is None:
        return False
    strides, offset = strides_of(type)
    if min([offset, *strides]) < 0:  # which a dynamic one is too
        return False
    sizes, length = descriptors.row_major(converter, type, operands)[0], building.index(converter, index, offset + 1)
    for size, stride in zip(sizes, strides, strict=True):
        span = binary(converter, llvm.MUL, size, building.index(converter, index, stride))
        length = binary(converter, llvm.ADD, length, span)
    if op.definition is memref.ALLOCA:
        allocated = aligned = _reserve(op, length, converter)
    else:
        allocated, aligned = _allocate_elements(op, length, converter)
    view = descriptors.start(converter, descriptor, allocated, aligned, offset)
    for dim, size in enumerate(sizes):
        view = descriptors.with_dimension(converter, view, dim, size, strides[dim])
    return converter.replace_by(op, view)


@ALLOCATIONS.converts(memref.DEALLOC)
def _dealloc(op: Operation, operands: list[Value], converter: Converter) -> bool:
    (allocated,) = unranked.buffer_fields(converter, operands[0], op.operands[0].type, [descriptors.ALLOCATED])
    pointer = building.in_address_space(converter, allocated, types.PTR)
    call_function(converter, _library_name("free", converter), [pointer], [])
    return converter.erase(op)


@ALLOCATIONS.converts(memref.ALLOCA_SCOPE)
def _scope(op: Operation, operands: list[Value], converter: Converter) -> bool:
    """Its body keeps a block of its own, as in mlir-opt, unless it gives results or the region cannot branch."""
    body = op.body
    if op.results or op.next is None or not allows_branches(op.block.region):
        return _inline_scope(op, converter)
    terminator = body.terminator
    saved = converter.emit(llvm.STACKSAVE, [], types.PTR)
    converter.create(llvm.BR, [], [], successors=[body])
    head, tail = cut_before(op)
    head.region.take_blocks(op.regions[0], tail)
    converter.move_before(terminator)
    converter.create(llvm.STACKRESTORE, [saved], [])
    converter.create(llvm.BR, [], [], successors=[tail])
    converter.erase(terminator)
    return converter.erase(op)


def _inline_scope(op: Operation, converter: Converter) -> bool:
    terminator = op.body.terminator
    saved = converter.emit(llvm.STACKSAVE, [], types.PTR)
    op.block.take_ops(op.body, op)
    converter.create(llvm.STACKRESTORE, [saved], [])
    converter.erase(terminator)
    return converter.replace(op, terminator.operands)


def _storage_type(type: MemRefType, converter: Converter) -> Type:
    storage = building.lowered_type(converter, type.element)
    for size in reversed(type.shape):
        storage = types.array(storage, size)
    return storage


@ALLOCATIONS.converts(memref.GLOBAL)
def _global(op: Operation, operands: list[Value], converter: Converter) -> bool:
    type = op.attribute("type", TypeAttr).value
    if not isinstance(type, MemRefType) or not _has_plain_layout(type, converter):
        return False
    storage, value = _storage_type(type, converter), op.attribute_view.get("initial_value")
    properties = {
        name: kept for name, kept in op.attribute_view.items() if name in ("sym_name", "constant", "alignment")
    }
    properties["global_type"] = TypeAttr.get(storage)
    properties["addr_space"] = IntegerAttr.get(I32, address_space(type) or 0)
    properties["linkage"] = enums.LINKAGE.get("external" if visibility(op) == "public" else "private")
    if value is not None and value is not UNIT:
        properties["value"] = value.element(0) if isinstance(value, DenseElementsAttr) and not type.rank else value
    variable = converter.create(llvm.GLOBAL, [], [], properties)
    if value is UNIT:
        converter.move_to_end(variable.regions[0].add_block())
        converter.create(llvm.RETURN, [converter.emit(llvm.UNDEF, [], storage)], [])
    return converter.erase(op)


@ALLOCATIONS.converts(memref.GET_GLOBAL)
def _get_global(op: Operation, operands: list[Value], converter: Converter) -> bool:
    type = ranked_type(op.result)
    if not _has_plain_layout(type, converter):
        return False
    sizes, strides, count = descriptors.row_major(converter, type, operands)
    building.size_of(converter, building.lowered_type(converter, type.element), count.type, count)  # as mlir-opt does
    address = address_of(converter, op.attribute("name", SymbolRefAttr).root, unranked.pointer_type(type))
    start = building.advance(converter, address, _storage_type(type, converter), [0] * (type.rank + 1))
    allocated = converter.emit(llvm.INTTOPTR, [building.index(converter, I64, _NEVER_ALLOCATED)], start.type)
    descriptor = building.lowered_type(converter, type)
    return converter.replace_by(op, descriptors.describe(converter, descriptor, allocated, start, sizes, strides))
