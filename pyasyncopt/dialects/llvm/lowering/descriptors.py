"""The struct that stands for a ranked memref: two pointers, an offset, and an array each of sizes and of strides.

The allocated pointer is what is freed, and the aligned one is where the offset counts from, in elements.
"""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.dialects import llvm
from pyasyncopt.dialects.llvm import enums, types
from pyasyncopt.dialects.llvm.lowering import building
from pyasyncopt.dialects.memref.layout import strides_of
from pyasyncopt.ir.attributes import DYNAMIC, i64_array
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Value
from pyasyncopt.ir.shaped import MemRefType

ALLOCATED: Final = 0
ALIGNED: Final = 1
OFFSET: Final = 2
SIZES: Final = 3
STRIDES: Final = 4

_AT_ALIGNED: Final = i64_array([ALIGNED])
_IN_BOUNDS: Final = enums.NO_WRAP.get("inbounds", "nuw")
_NO_OVERFLOW: Final = enums.OVERFLOW_FLAGS.get("nsw", "nuw")


def field(builder: Builder, descriptor: Value, position: int) -> Value:
    return building.extract(builder, descriptor, [position])


def size(builder: Builder, descriptor: Value, dim: int) -> Value:
    return building.extract(builder, descriptor, [SIZES, dim])


def stride(builder: Builder, descriptor: Value, dim: int) -> Value:
    return building.extract(builder, descriptor, [STRIDES, dim])


def with_field(builder: Builder, descriptor: Value, position: list[int], entry: Value | int) -> Value:
    if isinstance(entry, int):
        entry = building.index(builder, types.member(descriptor.type, OFFSET), entry)
    return building.insert(builder, descriptor, entry, position)


def start(builder: Builder, type: Type, allocated: Value, aligned: Value, offset: Value | int) -> Value:
    """A descriptor that has no sizes and strides yet."""
    return with_buffer(builder, building.poison(builder, type), allocated, aligned, offset)


def with_buffer(builder: Builder, descriptor: Value, allocated: Value, aligned: Value, offset: Value | int) -> Value:
    descriptor = building.insert(builder, descriptor, allocated, [ALLOCATED])
    descriptor = building.insert(builder, descriptor, aligned, [ALIGNED])
    return with_field(builder, descriptor, [OFFSET], offset)


def with_dimension(builder: Builder, descriptor: Value, dim: int, size: Value | int, stride: Value | int) -> Value:
    return with_field(builder, with_field(builder, descriptor, [SIZES, dim], size), [STRIDES, dim], stride)


def describe(
    builder: Builder, type: Type, allocated: Value, aligned: Value, sizes: list[Value], strides: list[Value]
) -> Value:
    """Of a whole buffer."""
    descriptor = start(builder, type, allocated, aligned, 0)
    for dim, value in enumerate(sizes):
        descriptor = building.insert(builder, descriptor, value, [SIZES, dim])
    for dim, value in enumerate(strides):
        descriptor = building.insert(builder, descriptor, value, [STRIDES, dim])
    return descriptor


def describe_static(builder: Builder, type: Type, memref: MemRefType, allocated: Value, aligned: Value) -> Value:
    strides, offset = strides_of(memref)
    descriptor = start(builder, type, allocated, aligned, offset)
    for dim in range(memref.rank):
        descriptor = with_dimension(builder, descriptor, dim, memref.shape[dim], strides[dim])
    return descriptor


def is_static(memref: Type) -> bool:
    """Whether a pointer is all that its type does not tell."""
    if not isinstance(memref, MemRefType) or not memref.has_static_shape:
        return False
    strides, offset = strides_of(memref)
    return offset != DYNAMIC and DYNAMIC not in strides


def _rank(type: Type) -> int:
    members = types.members(type)
    return types.array_size(members[SIZES]) if len(members) > SIZES else 0


def piece_types(type: Type) -> list[Type]:
    """Of the scalars in a descriptor, ranked or not, as a function takes them."""
    members = types.members(type)
    return list(members[:SIZES]) + [members[OFFSET] for _ in range(2 * _rank(type))]


def unpack(builder: Builder, descriptor: Value) -> list[Value]:
    rank = _rank(descriptor.type)
    pieces = [field(builder, descriptor, at) for at in range(min(SIZES, len(types.members(descriptor.type))))]
    pieces += [size(builder, descriptor, dim) for dim in range(rank)]
    return pieces + [stride(builder, descriptor, dim) for dim in range(rank)]


def pack(builder: Builder, type: Type, pieces: list[Value]) -> Value:
    descriptor, rank = building.poison(builder, type), _rank(type)
    for position in range(min(SIZES, len(pieces))):
        descriptor = building.insert(builder, descriptor, pieces[position], [position])
    for dim in range(rank):
        descriptor = with_dimension(builder, descriptor, dim, pieces[SIZES + dim], pieces[SIZES + rank + dim])
    return descriptor


def row_major(converter: Converter, type: MemRefType, dynamic: list[Value]) -> tuple[list[Value], list[Value], Value]:
    """The sizes and strides of a new buffer with these `dynamic` sizes, and how many elements it has."""
    index, given = building.index_type(converter), iter(dynamic)
    sizes = [next(given) if size == DYNAMIC else building.index(converter, index, size) for size in type.shape]
    strides: list[Value] = []
    count, known = building.index(converter, index, 1), 1
    for dim in range(type.rank - 1, -1, -1):
        strides.append(count)
        was_one = known == 1
        known = DYNAMIC if DYNAMIC in (known, type.shape[dim]) else known * type.shape[dim]
        if was_one:
            count = sizes[dim]
        elif known == DYNAMIC:
            count = building.binary(converter, llvm.MUL, count, sizes[dim])
        else:
            count = building.index(converter, index, known)
    return sizes, strides[::-1], count


def first_element(converter: Converter, descriptor: Value, type: MemRefType) -> Value:
    """Its address."""
    aligned = building.extract_at(converter, descriptor, _AT_ALIGNED, types.members(descriptor.type)[ALIGNED])
    offset = 0 if type.layout is None else strides_of(type)[1]
    if offset == 0:
        return aligned
    index = building.index_type(converter)
    distance = field(converter, descriptor, OFFSET) if offset == DYNAMIC else building.index(converter, index, offset)
    return building.advance(converter, aligned, building.lowered_type(converter, type.element), [distance])


def element_address(
    converter: Converter, descriptor: Value, type: MemRefType, indices: list[Value], is_in_bounds: bool = False
) -> Value:
    """`is_in_bounds` promises LLVM that the element exists, so that no sum wraps around."""
    base, strides = first_element(converter, descriptor, type), strides_of(type)[0]
    for step in strides:
        if step < 0 and step != DYNAMIC:
            is_in_bounds = False  # the flags would say that the address only grows
    total: Value | None = None
    for dim, term in enumerate(indices):
        step = strides[dim]
        if step != 1:
            factor = (
                stride(converter, descriptor, dim) if step == DYNAMIC else building.index(converter, term.type, step)
            )
            term = converter.emit(llvm.MUL, [term, factor], term.type, _overflow(is_in_bounds))
        total = term if total is None else converter.emit(llvm.ADD, [total, term], term.type, _overflow(is_in_bounds))
    if total is None:
        return base
    element = building.lowered_type(converter, type.element)
    return building.advance(converter, base, element, [total], _IN_BOUNDS if is_in_bounds else None)


def _overflow(is_in_bounds: bool) -> dict[str, Attribute]:
    return {"overflowFlags": _NO_OVERFLOW} if is_in_bounds else {}
