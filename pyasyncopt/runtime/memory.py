"""Buffers, and the views of them that memrefs are."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod
from typing import Any, Final, final

from pyasyncopt.dialects.memref.layout import strides_and_offset
from pyasyncopt.hazards.reports import FREES, name_of
from pyasyncopt.ir.attributes import DYNAMIC, StridedLayoutAttr
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType, VectorType, element_type
from pyasyncopt.ir.types import I8, bit_width
from pyasyncopt.runtime.code import STACK, Fault, Registers
from pyasyncopt.runtime.limits import MOST_ELEMENTS
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.races import History, Site, check_free
from pyasyncopt.runtime.strands import Access
from pyasyncopt.runtime.values import from_bits, is_scalar, lane_count, to_bits, zero_of

# Where a buffer lives
HEAP: Final = "heap"
SCOPED: Final = "scoped"
GLOBAL: Final = "global"
CONSTANT: Final = "constant"

_ADDRESS_STRIDE: Final = 1 << 32

Sizes = tuple[int, ...]


@final
class Buffer:
    """One allocation, which `origin` names. Freeing it empties `cells`, so that any fast access to it fails."""

    __slots__ = ("cells", "freed", "history", "kind", "origin", "shape")

    def __init__(self, origin: Value | str, kind: str, shape: Sizes, cells: list[Any]) -> None:
        self.origin = origin
        self.kind = kind
        self.shape = shape
        self.cells = cells
        self.history: History | None = None
        self.freed: Access | None = None

    def begin_history(self) -> History:
        self.history = History(len(self.cells))
        return self.history

    def describe(self, cell: int | None) -> str:
        """The buffer as the user knows it, or one element: `%a[1, 2]`."""
        origin = self.origin
        name = origin if isinstance(origin, str) else name_of(origin)
        if cell is None or not self.shape:
            return name
        indices = []
        for size in reversed(self.shape):
            cell, index = divmod(cell, max(size, 1))
            indices.append(index)
        return _subscripted(name, indices[::-1])


@final
class Encoding:
    """How `memref.view` lays elements of `type` over a buffer of bytes, from the byte `start` on."""

    def __init__(self, type: Type, start: int) -> None:
        self.scalar = element_type(type)
        if not is_scalar(self.scalar):
            raise Fault(f"cannot run with bytes viewed as '{type}'")
        self.start = start
        self._is_vector = isinstance(type, VectorType)
        self._scalar_size = _next_power_of_two((bit_width(self.scalar) + 7) // 8)
        self.size = self._scalar_size * (lane_count(type) if isinstance(type, VectorType) else 1)

    def decode(self, cells: list[int]) -> Any:
        data, size = bytes([cell & 0xFF for cell in cells]), self._scalar_size
        lanes = [
            from_bits(self.scalar, int.from_bytes(data[at : at + size], "little")) for at in range(0, len(data), size)
        ]
        return tuple(lanes) if self._is_vector else lanes[0]

    def encode(self, value: Any) -> list[int]:
        lanes = value if self._is_vector else [value]
        data = b"".join([to_bits(self.scalar, lane).to_bytes(self._scalar_size, "little") for lane in lanes])
        return [from_bits(I8, byte) for byte in data]


@final
class View:
    """A memref. An element's position is `offset` plus the sum of its indices times `strides`.

    `for_loads` and `for_stores` are `(buffer, cells, offset, *sizes, *strides)`, ready to unpack. Where a position is
    not simply a cell that may be touched, they have no cells, which sends the access to `read` or `write`.
    """

    __slots__ = ("buffer", "encoding", "for_loads", "for_stores", "is_stray", "offset", "sizes", "strides")

    def __init__(
        self, buffer: Buffer, offset: int, sizes: Sizes, strides: Sizes, encoding: Encoding | None = None
    ) -> None:
        lowest = offset
        for axis, size in enumerate(sizes):
            if size < 0:
                raise Fault(f"a memref cannot have the negative size {size}")
            if strides[axis] < 0:
                lowest += (size - 1) * strides[axis]
        self.buffer = buffer
        self.offset = offset
        self.sizes = sizes
        self.strides = strides
        self.encoding = encoding
        self.is_stray: Callable[[Sequence[int]], bool] | None = None
        is_plain = encoding is None and lowest >= 0
        self.for_loads: tuple[Any, ...] = (buffer, buffer.cells if is_plain else [], offset, *sizes, *strides)
        self.for_stores = self._without_cells() if buffer.kind == CONSTANT else self.for_loads

    def reshaped(self, offset: int, sizes: Sequence[int], strides: Sequence[int]) -> View:
        return View(self.buffer, offset, tuple(sizes), tuple(strides), self.encoding)

    def mark_strays(self, is_stray: Callable[[Sequence[int]], bool]) -> None:
        """For a subview that reaches out of its source, which is harmless until such an element is touched."""
        self.is_stray = is_stray
        self.for_loads = self.for_stores = self._without_cells()

    def _without_cells(self) -> tuple[Any, ...]:
        return self.buffer, [], *self.for_loads[2:]

    def position(self, indices: Sequence[int], name: Value) -> int:
        position = self.offset
        for axis, index in enumerate(indices):
            if not 0 <= index < self.sizes[axis]:
                element = _subscripted(name_of(name), indices)
                raise Fault(f"out-of-bounds access: {element} is out of bounds for the size {spell_sizes(self.sizes)}")
            position += index * self.strides[axis]
        if self.is_stray is not None and self.is_stray(indices):
            element = _subscripted(name_of(name), indices)
            raise Fault(f"out-of-bounds access: {element} is out of bounds of the memref that it is a subview of")
        return position

    def positions(self) -> Sequence[int]:
        """Of all the elements, in row-major order."""
        count = prod(self.sizes)
        if self.is_stray is not None:
            raise Fault("out-of-bounds access: the subview reaches out of bounds of its source")
        if not count or self.strides == row_major_strides(self.sizes):
            return range(self.offset, self.offset + count)
        if count > MOST_ELEMENTS:
            raise Fault(f"a memref of size {spell_sizes(self.sizes)} is past the limit of {MOST_ELEMENTS} elements")
        positions = [self.offset]
        for size, stride in zip(self.sizes, self.strides, strict=True):
            positions = [start + index * stride for start in positions for index in range(size)]
        return positions

    def read_one(self, position: int, site: Site) -> Any:
        cells = self.for_loads[1]
        if not 0 <= position < len(cells):
            return self.read([position], site)[0]
        site.touch(self.buffer, (position,))
        return cells[position]

    def write_one(self, position: int, value: Any, site: Site) -> None:
        cells = self.for_stores[1]
        if 0 <= position < len(cells):
            site.touch(self.buffer, (position,))
            cells[position] = value
        else:
            self.write([position], [value], site)

    def read(self, positions: Sequence[int], site: Site) -> list[Any]:
        cells = self.buffer.cells
        values = [cells[cell] for cell in self._touch(positions, site)]
        if self.encoding is None:
            return values
        size = self.encoding.size
        return [self.encoding.decode(values[start : start + size]) for start in range(0, len(values), size)]

    def write(self, positions: Sequence[int], values: Sequence[Any], site: Site) -> None:
        if self.buffer.kind == CONSTANT:
            raise Fault(f"write to the constant {self.buffer.describe(None)}")
        if self.encoding is not None:
            values = [byte for value in values for byte in self.encoding.encode(value)]
        cells, touched = self.buffer.cells, self._touch(positions, site)
        if isinstance(touched, range):
            cells[touched.start : touched.stop] = values
            return
        for cell, value in zip(touched, values, strict=True):
            cells[cell] = value

    def fill(self, value: Any, site: Site) -> None:
        positions = self.positions()
        self._check_inside(positions)
        self.write(positions, [value] * len(positions), site)

    def _touch(self, positions: Sequence[int], site: Site) -> Sequence[int]:
        """Checks the access, and gives the cells that it covers."""
        if not positions:
            return []
        self._check_inside(positions)
        cells = positions
        if self.encoding is not None:
            start, size = self.encoding.start, self.encoding.size
            cells = [start + position * size + byte for position in positions for byte in range(size)]
        site.touch(self.buffer, cells)
        return cells

    def _check_inside(self, positions: Sequence[int]) -> None:
        if not positions:
            return
        ends = (positions[0], positions[-1]) if isinstance(positions, range) else positions
        start, size = (0, 1) if self.encoding is None else (self.encoding.start, self.encoding.size)
        if start + min(ends) * size < 0 or start + (max(ends) + 1) * size > prod(self.buffer.shape):
            name, sizes = self.buffer.describe(None), spell_sizes(self.buffer.shape)
            raise Fault(f"out-of-bounds access: the view reaches out of bounds of {name}, whose size is {sizes}")


def row_major_strides(sizes: Sequence[int]) -> Sizes:
    strides = [1] * len(sizes)
    for axis in range(len(sizes) - 1, 0, -1):
        strides[axis - 1] = strides[axis] * sizes[axis]
    return tuple(strides)


def fill_in(static: Sequence[int], dynamic: Sequence[int]) -> Sizes:
    """`static`, with each `DYNAMIC` replaced by the next of `dynamic`."""
    remaining = iter(dynamic)
    return tuple([next(remaining, 0) if entry == DYNAMIC else entry for entry in static])


def spell_sizes(sizes: Sequence[int]) -> str:
    return "x".join(map(str, sizes)) or "1"


def allocate(machine: Machine, origin: Value | str, type: Type, kind: str, operands: Sequence[int] = ()) -> View:
    """`operands` are the dynamic sizes of `type`, then the symbols of its layout."""
    if not isinstance(type, MemRefType):
        raise Fault(f"cannot allocate a '{type}'")
    sizes = fill_in(type.shape, operands)
    if any(size < 0 for size in sizes):
        raise Fault(f"cannot allocate a memref of the negative size {spell_sizes(sizes)}")
    offset, strides, shape = 0, row_major_strides(sizes), sizes
    if type.layout is not None and all(sizes):
        offset, strides = _layout(type, sizes, operands[type.dynamic_count :])
        if offset or strides != row_major_strides(sizes):
            reach = sum((size - 1) * max(stride, 0) for size, stride in zip(sizes, strides, strict=True))
            shape = (max(offset + reach + 1, 0),)
    count = prod(shape)
    if machine.allocated_elements + count > MOST_ELEMENTS:
        raise Fault(f"allocation of {count} elements is past the limit of {MOST_ELEMENTS} in all live buffers")
    machine.allocated_elements += count
    return View(Buffer(origin, kind, shape, [zero_of(type.element)] * count), offset, sizes, strides)


def _layout(type: MemRefType, sizes: Sizes, symbols: Sequence[int]) -> tuple[int, Sizes]:
    found = strides_and_offset(type)
    if found is None:  # No view can be taken of it, so any arrangement of its elements will do.
        return 0, row_major_strides(sizes)
    strides, offset = found
    if len(symbols) != [offset, *strides].count(DYNAMIC) or not isinstance(type.layout, StridedLayoutAttr):
        return (0, row_major_strides(sizes)) if DYNAMIC in (offset, *strides) else (offset, tuple(strides))
    layout = fill_in([offset, *strides], symbols)
    return layout[0], layout[1:]


def free(machine: Machine, buffer: Buffer, op: Operation) -> None:
    access = machine.access(op, FREES)
    check_free(buffer, access)
    machine.allocated_elements -= len(buffer.cells)
    buffer.cells.clear()
    buffer.history = None
    buffer.freed = access


def deallocate(machine: Machine, view: View, op: Operation) -> None:
    if view.buffer.kind != HEAP:
        raise Fault(f"invalid free: {view.buffer.describe(None)} is {view.buffer.kind} memory, not from an alloc")
    free(machine, view.buffer, op)


def free_stack(machine: Machine, registers: Registers, op: Operation, keep: int = 0) -> None:
    """Frees what `memref.alloca` has made in this routine, but for the first `keep`."""
    stack = registers[STACK]
    while stack is not None and len(stack) > keep:
        free(machine, stack.pop(), op)


def copy(source: View, target: View, reading: Site, writing: Site) -> None:
    if source.sizes != target.sizes:
        sizes = f"from size {spell_sizes(source.sizes)} to size {spell_sizes(target.sizes)}"
        raise Fault(f"out-of-bounds access: a copy {sizes} needs equal sizes")
    target.write(target.positions(), source.read(source.positions(), reading), writing)


def address_of(machine: Machine, view: View) -> int:
    """A made-up base address. They are handed out on request, so that they do not depend on the schedule."""
    base = machine.addresses.setdefault(view.buffer, (len(machine.addresses) + 1) * _ADDRESS_STRIDE)
    return base + (0 if view.encoding is None else view.encoding.start)


def _subscripted(name: str, indices: Sequence[int]) -> str:
    return f"{name}{list(indices)}" if name[0] in "%@" else f"element {list(indices)} of {name}"


def _next_power_of_two(size: int) -> int:
    return 1 << max(size - 1, 0).bit_length()
