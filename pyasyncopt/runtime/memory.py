"""Buffers, and the views of them that memrefs are."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod
from typing import TYPE_CHECKING, Any, Final, final

import numpy as np

from pyasyncopt.hazards.reports import name_of
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Value
from pyasyncopt.ir.shaped import VectorType
from pyasyncopt.ir.types import I1, IntegerType
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.integer_forms import wrapped
from pyasyncopt.runtime.values import (
    OBJECT,
    Array,
    check_size,
    element_dtype,
    element_shape,
    spell_sizes,
    to_array,
    to_scalar,
)

if TYPE_CHECKING:
    from pyasyncopt.runtime.history import Cells
    from pyasyncopt.runtime.parties import Access, Lane

# Where a buffer lives
HEAP: Final = "heap"
DEVICE: Final = "device"
SCOPED: Final = "scoped"
WORKGROUP: Final = "workgroup"
GLOBAL: Final = "global"
CONSTANT: Final = "constant"
BORROWED: Final = "borrowed"  # from the caller of the run

_QUICK_CODES: Final = "bhilqBHILQfd"  # the types that a memoryview converts

Sizes = tuple[int, ...]


@final
class Buffer:
    """One allocation, which `origin` names, or else other elements laid over the bytes of one, its `root`.

    `data` has an entry for each cell. `cells` is the same where it can be indexed to get and set the values as they
    are held, until the buffer is freed. `written` tells the cells that have a value, where that is checked.
    """

    __slots__ = (
        "cells", "data", "element", "freed", "is_on_device", "is_on_host", "is_overlaid", "kind", "origin", "owner",
        "root", "shape", "start", "written",
    )  # fmt: skip

    def __init__(self, origin: Value | str, kind: str, shape: Sizes, element: Type, data: Array) -> None:
        self.origin = origin
        self.kind = kind
        self.shape = shape
        self.element = element
        self.data = data
        self.root = self
        self.start = 0  # in the root, in bytes
        self.is_overlaid = False  # whether it is the root of others
        self.cells: Any = None
        if data.ndim == 1 and data.dtype.char in _QUICK_CODES + "O" and data.dtype.isbuiltin == 1:
            self.cells = data if data.dtype == OBJECT else data.data if data.flags.aligned else None
        self.freed: Access | None = None
        self.written: Array | None = None
        self.owner: tuple[Lane, ...] | None = None  # the lanes of the strand that allocated it
        self.is_on_host = self.is_on_device = True

    @property
    def cell_size(self) -> int:
        return self.data.itemsize * prod(self.data.shape[1:])

    def overlaid(self, element: Type, start: int) -> Buffer:
        """As many elements as fit into the root from the byte `start` on."""
        root, dtype, shape = self.root, element_dtype(element), element_shape(element)
        if OBJECT in (dtype, root.data.dtype):
            raise Fault(f"cannot run with memory of '{root.element}' viewed as '{element}'")
        size = dtype.itemsize * prod(shape)
        count = max(root.data.nbytes - start, 0) // size if start >= 0 and size else 0
        data = root.data.reshape(-1).view(np.uint8)[start : start + count * size].view(dtype).reshape(count, *shape)
        overlay = Buffer(root.origin, root.kind, root.shape, element, data)
        overlay.root, overlay.start, overlay.cells = root, start, None
        root.is_overlaid = True
        return overlay

    def in_root(self, cells: Cells) -> Cells:
        size, unit = self.cell_size, self.root.cell_size
        if isinstance(cells, slice):
            return slice((self.start + cells.start * size) // unit, -(-(self.start + cells.stop * size) // unit))
        covered: Array = (self.start + cells[:, None] * size + np.arange(0, size, unit)) // unit
        return covered.ravel()

    def get(self, cells: Any) -> Array:
        data: Array = self.data[cells]
        if self.root is not self and isinstance(self.element, IntegerType):  # Any bits may be there.
            return wrapped(data.view(np.int8) if self.element is I1 else data, self.element)
        return data

    def load(self, cell: int) -> Any:
        if isinstance(self.element, VectorType):
            return self.data[cell, ...].copy()
        return to_scalar(self.element, self.get(slice(cell, cell + 1))[0])

    def store(self, cell: int, value: Any) -> None:
        if self.cells is not None and value == value:
            self.cells[cell] = value
        else:
            self.data[cell, ...] = to_array(self.element, value)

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
        return subscripted(name, indices[::-1])


@final
class View:
    """A memref. An element's cell is `offset` plus the sum of its indices times `strides`.

    A subview that reaches out of its source is harmless until such an element is touched: it has a `window`, which
    tells from indices whether they are inside. `for_loads` and `for_stores` are `(buffer, offset, *sizes, *strides)`,
    ready to unpack. Unless every element is simply a cell that may be touched, their buffer has no `cells`.
    """

    __slots__ = ("buffer", "for_loads", "for_stores", "is_inside", "offset", "sizes", "strides", "window")

    def __init__(
        self,
        buffer: Buffer,
        offset: int,
        sizes: Sizes,
        strides: Sizes,
        window: Callable[[Sequence[Any]], Any] | None = None,
    ) -> None:
        lowest = highest = offset
        for axis, size in enumerate(sizes):
            if size < 0:
                raise Fault(f"invalid view: a memref cannot have the negative size {size}")
            if strides[axis] < 0:
                lowest += (size - 1) * strides[axis]
            else:
                highest += (size - 1) * strides[axis]
        self.buffer = buffer
        self.offset = offset
        self.sizes = sizes
        self.strides = strides
        self.window = window
        self.is_inside = window is None and lowest >= 0 and highest < len(buffer.data)
        self.for_loads: tuple[Any, ...] = (buffer if self.is_inside else _NOWHERE, offset, *sizes, *strides)
        self.for_stores = (_NOWHERE, *self.for_loads[1:]) if buffer.kind == CONSTANT else self.for_loads

    def reshaped(self, offset: int, sizes: Sequence[int], strides: Sequence[int]) -> View:
        return View(self.buffer, offset, tuple(sizes), tuple(strides))

    def retyped(self, element: Type, sizes: Sequence[int], byte_shift: int = 0) -> View:
        """The memory from this view's first element on, as a dense array of other elements."""
        start = self.buffer.start + self.offset * self.buffer.cell_size + byte_shift
        return View(self.buffer.overlaid(element, start), 0, tuple(sizes), row_major_strides(sizes))

    @property
    def is_dense(self) -> bool:
        expected = 1
        for size, stride in zip(reversed(self.sizes), reversed(self.strides), strict=True):
            if size != 1 and stride != expected:
                return False
            expected *= size
        return True

    def cell(self, indices: Sequence[int], name: Value | None) -> int:
        cell = self.offset
        for axis, index in enumerate(indices):
            if not 0 <= index < self.sizes[axis]:
                raise self._outside(indices, name, f"for the size {spell_sizes(self.sizes)}")
            cell += index * self.strides[axis]
        if not self.is_inside:
            if self.window is not None and not self.window(indices):
                raise self._outside(indices, name, "of the memref that it is a subview of")
            self.check_cells(cell, cell)
        return cell

    def _outside(self, indices: Sequence[int], name: Value | None, bounds: str) -> Fault:
        element = subscripted("the memref" if name is None else name_of(name), indices)
        return Fault(f"out-of-bounds access: {element} is out of bounds {bounds}")

    def cells(self, indices: Sequence[Array], name: Value | None, shift: Array | None = None) -> Array:
        """For indices of one shape. `shift` moves each that many cells on, which has only to stay in the buffer."""
        is_wrong: Any = False if self.window is None else ~np.asarray(self.window(indices))
        for axis, index in enumerate(indices):
            is_wrong = is_wrong | (index.view(np.uint64) >= self.sizes[axis])
        if np.any(is_wrong):
            first = int(np.argmax(is_wrong))
            self.cell([int(index.flat[first]) for index in indices], name)
        cells: Any = self.offset if shift is None else shift + self.offset
        for axis, index in enumerate(indices):
            cells = cells + index * self.strides[axis]
        if shift is not None or not self.is_inside:
            self.check_cells(int(np.min(cells)), int(np.max(cells)))
        return np.asarray(cells)

    def check_cells(self, lowest: int, highest: int) -> None:
        if lowest < 0 or highest >= len(self.buffer.data):
            name, sizes = self.buffer.describe(None), spell_sizes(self.buffer.shape)
            raise Fault(f"out-of-bounds access: the view reaches out of bounds of {name}, whose size is {sizes}")

    def all_cells(self) -> Cells:
        """In row-major order."""
        count = prod(self.sizes)
        if not count:
            return slice(0, 0)
        if self.window is not None:
            raise Fault("out-of-bounds access: the subview reaches out of bounds of its source")
        if not self.is_inside:
            self.check_cells(-1, -1)
        if self.is_dense:
            return slice(self.offset, self.offset + count)
        check_size(self.sizes)
        cells = np.array(self.offset)
        for size, stride in zip(self.sizes, self.strides, strict=True):
            cells = cells[..., None] + np.arange(size) * (stride if size > 1 else 0)
        return cells.ravel()

    def as_array(self) -> Array:
        """The elements where they are, with no check of who else touches them."""
        data, cells = self.buffer.data, self.all_cells()
        if isinstance(cells, slice):
            return data[cells].reshape((*self.sizes, *data.shape[1:]))
        raw = data if data.dtype == OBJECT else data.view(f"V{data.itemsize}")
        strides = (*[stride * raw.strides[0] for stride in self.strides], *raw.strides[1:])
        spread = np.lib.stride_tricks.as_strided(raw[self.offset :], (*self.sizes, *data.shape[1:]), strides)
        return spread if raw is data else spread.view(data.dtype)


_NOWHERE: Final = Buffer("nowhere", CONSTANT, (), I1, np.zeros(0, bool))


def row_major_strides(sizes: Sequence[int]) -> Sizes:
    strides = [1] * len(sizes)
    for axis in range(len(sizes) - 1, 0, -1):
        strides[axis - 1] = strides[axis] * sizes[axis]
    return tuple(strides)


def subscripted(name: str, indices: Sequence[int]) -> str:
    return f"{name}{list(indices)}" if name[0] in "%@" else f"element {list(indices)} of {name}"
