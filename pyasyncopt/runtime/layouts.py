"""What the type of a memref says about where its elements are."""

from __future__ import annotations

from collections.abc import Sequence

from pyasyncopt.interfaces.terms import filled_in
from pyasyncopt.ir.attributes import DYNAMIC, AffineMapAttr, StridedLayoutAttr
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.memory import Sizes, View, row_major_strides
from pyasyncopt.runtime.values import spell_sizes


def static_layout(type: MemRefType) -> tuple[int, Sequence[int]]:
    """The offset and the strides, each `DYNAMIC` unless the type fixes it."""
    layout, shape = type.layout, type.shape
    if layout is None:
        dense = row_major_strides(shape)
        return 0, [dense[axis] if all(size > 0 for size in shape[axis + 1 :]) else DYNAMIC for axis in range(type.rank)]
    if isinstance(layout, StridedLayoutAttr):
        return layout.offset, layout.strides
    if isinstance(layout, AffineMapAttr) and len(layout.value.results) == 1 and not layout.value.symbol_count:
        address = layout.value.results[0]
        try:
            offset = address.evaluate([0] * type.rank, [])
            units = [[int(at == axis) for at in range(type.rank)] for axis in range(type.rank)]
            strides = [address.evaluate(unit, []) - offset for unit in units]
            far = [1_000_003 + axis for axis in range(type.rank)]  # where a division or a remainder would show
            if address.evaluate(far, []) == offset + sum(map(int.__mul__, far, strides)):
                return offset, strides
        except ZeroDivisionError:
            pass
    return DYNAMIC, [DYNAMIC] * type.rank


def arrangement(type: Type, operands: Sequence[int]) -> tuple[int, Sizes, Sizes, Sizes]:
    """The offset, sizes and strides of a new memref, and the shape of its buffer.

    `operands` are the dynamic sizes of `type`, then the symbols of its layout.
    """
    if not isinstance(type, MemRefType):
        raise Fault(f"cannot allocate a '{type}'")
    sizes = tuple(filled_in(type.shape, operands))
    if any(size < 0 for size in sizes):
        raise Fault(f"cannot allocate a memref of the negative size {spell_sizes(sizes)}")
    dense = row_major_strides(sizes)
    if type.layout is None or not all(sizes):
        return 0, sizes, dense, sizes
    (offset, static), symbols = static_layout(type), operands[type.dynamic_count :]
    layout = (offset, *static)
    if isinstance(type.layout, StridedLayoutAttr) and len(symbols) == layout.count(DYNAMIC):
        layout = tuple(filled_in(layout, symbols))
    if DYNAMIC in layout or layout == (0, *dense):  # Where the type fixes none, any arrangement will do.
        return 0, sizes, dense, sizes
    reach = sum((size - 1) * max(stride, 0) for size, stride in zip(sizes, layout[1:], strict=True))
    return layout[0], sizes, layout[1:], (max(layout[0] + reach + 1, 0),)


def mismatch(view: View, shape: Sequence[int], offset: int, strides: Sequence[int]) -> str:
    """What `view` has that is not as these say, if anything. The stride of a lone element does not matter."""
    sizes = view.sizes
    if len(sizes) != len(shape) or any(size not in (DYNAMIC, sizes[axis]) for axis, size in enumerate(shape)):
        return f"rank {len(sizes)} and size {spell_sizes(sizes)}"
    if not all(sizes):
        return ""
    if any(stride not in (DYNAMIC, view.strides[axis]) and sizes[axis] > 1 for axis, stride in enumerate(strides)):
        return f"the strides {list(view.strides)}"
    is_right = offset == DYNAMIC or (isinstance(view.offset, int) and view.offset == offset)  # Lanes have an array.
    return "" if is_right else f"the offset {view.offset}"
