"""The types of expanded and collapsed memrefs."""

from __future__ import annotations

from pyasyncopt.dialects.common.extents import times
from pyasyncopt.dialects.common.reassociation import group_size
from pyasyncopt.dialects.memref.layout import has_identity_layout, strides_of, with_strides
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.shaped import MemRefType


def expanded_type(source: MemRefType, shape: tuple[int, ...], groups: list[list[int]]) -> MemRefType:
    if has_identity_layout(source):
        return MemRefType.get(list(shape), source.element, None, source.memory_space)
    source_strides, offset = strides_of(source)
    strides = [1] * len(shape)
    for group, stride in zip(groups, source_strides, strict=True):
        for dim in reversed(group):
            strides[dim] = stride
            stride = times(stride, shape[dim])
    return with_strides(source, list(shape), strides, offset)


def collapsed_type(source: MemRefType, groups: list[list[int]]) -> MemRefType | None:
    """None if some group is known not to be contiguous."""
    shape = [group_size(source.shape, group) for group in groups]
    if has_identity_layout(source):
        return MemRefType.get(shape, source.element, None, source.memory_space)
    source_strides, offset = strides_of(source)
    strides: list[int] = []
    for group in groups:
        stride = _collapsed_stride(source.shape, source_strides, group) if group else None
        if stride is None:
            return None
        strides.append(stride)
    return with_strides(source, shape, strides, offset)


def _collapsed_stride(shape: tuple[int, ...], strides: list[int], group: list[int]) -> int | None:
    # The stride of a unit dimension means nothing, and a dynamic dimension may turn out to be one.
    innermost = group[-1]
    while innermost != group[0] and shape[innermost] == 1:
        innermost -= 1
    collapsed = DYNAMIC if innermost != group[0] and shape[innermost] == DYNAMIC else strides[innermost]
    wanted = collapsed
    for dim in reversed(group[:-1]):
        wanted = times(wanted, shape[dim + 1])
        if shape[dim] != 1 and DYNAMIC not in (wanted, strides[dim]) and wanted != strides[dim]:
            return None
    return collapsed
