"""A memref that is not the same in all lanes."""

from __future__ import annotations

from typing import Any, final

import numpy as np

from pyasyncopt.runtime.memory import Buffer, Sizes, View
from pyasyncopt.runtime.values import Array


class Unfit(Exception):
    """The lanes cannot go on together."""


class Conflict(Unfit):
    """The lanes cannot be sure that they have no race."""


class TooWide(Exception):
    """The batch needs too much memory of its own."""


@final
class LaneView:
    """Each lane has a part of `buffer`, of `extent` cells from its `base`, and in that its own `offset`.

    Both are a number or an array. All its elements are inside the part.
    """

    __slots__ = ("base", "buffer", "extent", "offset", "sizes", "strides")

    window = None
    is_inside = True

    def __init__(self, buffer: Buffer, base: Any, extent: int, offset: Any, sizes: Sizes, strides: Sizes) -> None:
        self.buffer = buffer
        self.base = base
        self.extent = extent
        self.offset = offset
        self.sizes = sizes
        self.strides = strides

    def taken(self, positions: Array | slice) -> LaneView:
        base, offset = [part if isinstance(part, int) else part[positions] for part in (self.base, self.offset)]
        return LaneView(self.buffer, base, self.extent, offset, self.sizes, self.strides)


def uniform(number: int | Array) -> int:
    """A number that has to be the same in all lanes."""
    if isinstance(number, np.ndarray) and number.min() != number.max():
        raise Unfit
    return int(np.min(number))


def spread_view(source: View | LaneView, offset: Any, sizes: Sizes, strides: Sizes) -> LaneView:
    """Another view of what `source` is in."""
    base, extent = (source.base, source.extent) if isinstance(source, LaneView) else (0, len(source.buffer.data))
    reaches = [(size - 1) * stride for size, stride in zip(sizes, strides, strict=True)]
    lowest = int(np.min(offset)) + sum(reach for reach in reaches if reach < 0)
    highest = int(np.max(offset)) + sum(reach for reach in reaches if reach > 0)
    if min(sizes, default=1) <= 0 or lowest < 0 or highest >= extent:
        raise Unfit
    return LaneView(source.buffer, base, extent, offset, sizes, strides)
