"""The struct that stands for an unranked memref: its rank, and the address of a ranked descriptor."""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.dialects import llvm
from pyasyncopt.dialects.llvm import types
from pyasyncopt.dialects.llvm.lowering import building, descriptors
from pyasyncopt.dialects.llvm.lowering.building import binary
from pyasyncopt.dialects.llvm.lowering.symbols import call_function
from pyasyncopt.dialects.llvm.lowering.type_converter import address_space
from pyasyncopt.ir.attributes import ArrayAttr, StringAttr
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType, UnrankedMemRefType
from pyasyncopt.ir.traits import FUNCTION
from pyasyncopt.ir.types import I8, I64, bit_width

RANK: Final = 0
RANKED: Final = 1
POINTER_BYTES: Final = 8


def pointer_type(type: Type) -> Type:
    """Of the elements of a memref that has an LLVM type."""
    assert isinstance(type, (MemRefType, UnrankedMemRefType))
    return types.pointer(address_space(type) or 0)


def describe(converter: Converter, rank: Value, ranked: Value) -> Value:
    return descriptors.pack(converter, types.struct([rank.type, types.PTR]), [rank, ranked])


def spill(converter: Converter, value: Value) -> Value:
    """The address of a copy on the stack."""
    return building.spill(converter, value, building.index(converter, I64, 1))


def address_of_field(converter: Converter, ranked: Value, position: int, pointer: Type) -> Value:
    """Of a pointer or the offset, in the descriptor at `ranked`."""
    return building.advance(converter, ranked, pointer, [position]) if position else ranked


def load_field(converter: Converter, ranked: Value, position: int, pointer: Type) -> Value:
    type = building.index_type(converter) if position == descriptors.OFFSET else pointer
    return building.load(converter, address_of_field(converter, ranked, position, pointer), type)


def buffer_fields(converter: Converter, descriptor: Value, type: Type, positions: list[int]) -> list[Value]:
    """Pointers or the offset of a memref, ranked or not."""
    if isinstance(type, MemRefType):
        return [descriptors.field(converter, descriptor, position) for position in positions]
    ranked = descriptors.field(converter, descriptor, RANKED)
    return [load_field(converter, ranked, position, pointer_type(type)) for position in positions]


def ranked_bytes(converter: Converter, descriptor: Value) -> Value:
    """The size of the ranked descriptor: two pointers, and `2 * rank + 1` indices."""
    index = types.member(descriptor.type, RANK)
    one, two, index_bytes, pointer_bytes = [
        building.index(converter, index, number) for number in (1, 2, (bit_width(index) + 7) // 8, POINTER_BYTES)
    ]
    pointers = binary(converter, llvm.MUL, two, pointer_bytes)
    extents = binary(converter, llvm.MUL, two, descriptors.field(converter, descriptor, RANK))
    indices = binary(converter, llvm.MUL, binary(converter, llvm.ADD, extents, one), index_bytes)
    return binary(converter, llvm.ADD, pointers, indices)


def on_the_stack(converter: Converter, type: Type, rank: Value) -> tuple[Value, Value, Value]:
    """A new descriptor, with the address and the size of its ranked part, which is not filled in."""
    descriptor = building.insert(converter, building.poison(converter, type), rank, [RANK])
    size = ranked_bytes(converter, descriptor)
    ranked = building.reserve(converter, I8, size)
    return building.insert(converter, descriptor, ranked, [RANKED]), ranked, size


def _is_in_coroutine(op: Operation | None) -> bool:
    function = None if op is None else op.enclosing(FUNCTION)
    marks = None if function is None else function.attribute_view.get("passthrough")
    return isinstance(marks, ArrayAttr) and StringAttr.get("presplitcoroutine") in marks.values


def relocate(converter: Converter, descriptor: Value, to_heap: bool) -> Value:
    """A function returns the ranked part on the heap, and its caller moves it to the stack.

    A coroutine leaves it there, since LLVM cannot give one stack of a size that varies.
    """
    if not to_heap and _is_in_coroutine(converter.current):
        return descriptor
    size = ranked_bytes(converter, descriptor)
    if to_heap:
        copy = call_function(converter, "malloc", [size], [types.PTR])[0]
    else:
        copy = building.reserve(converter, I8, size)
    ranked = descriptors.field(converter, descriptor, RANKED)
    building.copy_bytes(converter, copy, ranked, size)
    if not to_heap:
        call_function(converter, "free", [ranked], [])
    moved = building.poison(converter, descriptor.type)
    moved = building.insert(converter, moved, descriptors.field(converter, descriptor, RANK), [RANK])
    return building.insert(converter, moved, copy, [RANKED])
