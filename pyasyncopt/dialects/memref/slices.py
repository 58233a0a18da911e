"""The types of subviews, and which dimensions they drop."""

from __future__ import annotations

from pyasyncopt.dialects.common.extents import plus, times
from pyasyncopt.dialects.common.slices import dropped_by_shape
from pyasyncopt.dialects.memref.layout import ranked_type, strides_and_offset, strides_of, with_strides
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import MemRefType


def slice_type(source: MemRefType, offsets: list[int], sizes: list[int], steps: list[int]) -> MemRefType:
    """The type of a subview that drops no dimension."""
    strides, offset = strides_of(source)
    for dim, stride in enumerate(strides):
        offset = plus(offset, times(offsets[dim], stride))
    return with_strides(source, sizes, [times(stride, steps[dim]) for dim, stride in enumerate(strides)], offset)


def unreduced_type(subview: Operation) -> MemRefType:
    return slice_type(
        ranked_type(subview.operands[0]),
        subview.integers("static_offsets"),
        subview.integers("static_sizes"),
        subview.integers("static_strides"),
    )


def without_dims(type: MemRefType, dropped: set[int]) -> MemRefType:
    strides, offset = strides_of(type)
    kept = [dim for dim in range(type.rank) if dim not in dropped]
    return with_strides(type, [type.shape[dim] for dim in kept], [strides[dim] for dim in kept], offset)


def dropped_by_strides(full: MemRefType, reduced: MemRefType) -> set[int] | None:
    """The unit dimensions of `full` whose strides `reduced` lacks."""
    count = full.rank - reduced.rank
    units = [dim for dim, size in enumerate(full.shape) if size == 1]
    if count in (0, len(units)):
        return set(units[:count])
    reduced_layout = strides_and_offset(reduced)
    if reduced_layout is None:
        return None
    strides = strides_of(full)[0]
    surplus = dict.fromkeys(strides + reduced_layout[0], 0)
    for stride in strides:
        surplus[stride] += 1
    for stride in reduced_layout[0]:
        surplus[stride] -= 1
    dropped: set[int] = set()
    for dim in units:
        if surplus[strides[dim]] < 0:
            return None
        if surplus[strides[dim]]:
            surplus[strides[dim]] -= 1
            dropped.add(dim)
    return dropped if len(dropped) == count else None


def dropped_dims(subview: Operation) -> set[int]:
    """The dimensions of its source that a valid subview leaves out."""
    full, reduced = unreduced_type(subview), ranked_type(subview.result)
    unstepped = with_strides(full, list(full.shape), *strides_of(ranked_type(subview.operands[0])))
    # mlir-opt goes by the strides of the source, which steps or equal strides can make point at the wrong dimension.
    for candidate in (unstepped, full):
        dropped = dropped_by_strides(candidate, reduced)
        if dropped is not None and without_dims(full, dropped) is without_dims(reduced, set()):
            return dropped
    dropped = dropped_by_shape(full.shape, reduced.shape)
    assert dropped is not None
    return dropped
