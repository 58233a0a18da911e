"""Which cell each lane touches."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from operator import is_
from typing import Any, NamedTuple, final

import numpy as np

from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.history import Cells
from pyasyncopt.runtime.lanes.views import LaneView, Unfit
from pyasyncopt.runtime.memory import Buffer, View
from pyasyncopt.runtime.sites import Site
from pyasyncopt.runtime.values import Array


class _Spread(NamedTuple):
    """The part of the cells that differs between lanes: the sum of `terms`, which have the strides and sizes `axes`."""

    terms: list[Array]
    axes: list[tuple[int, int]]
    cells: Array
    is_run: bool  # whether each lane's is the one after its neighbour's


@final
class Places:
    """A cell for each of `count` lanes: `shift`, plus its part of the `spread` if there is one."""

    def __init__(self, spread: _Spread | None, shift: int, count: int) -> None:
        self._spread = spread
        self._shift = shift
        self._count = count

    @cached_property
    def array(self) -> Array:
        if self._spread is None:
            return np.full(self._count, self._shift)
        return self._spread.cells + self._shift if self._shift else self._spread.cells

    @property
    def cells(self) -> Cells:
        """A slice if they can be, which is many times faster."""
        if self._spread is None or not self._spread.is_run:
            return self.array
        start = self._shift + int(self._spread.cells[0])
        return slice(start, start + self._count)

    def read(self, buffer: Buffer) -> Any:
        if self._spread is None:
            return buffer.load(self._shift)
        if self._spread.is_run:
            return buffer.data[self.cells].copy()
        if self._shift >= 0 and all(stride >= 0 for stride, _ in self._spread.axes):
            return buffer.data[self._shift :].take(self._spread.cells, axis=0)
        return buffer.data.take(self.array, axis=0)


@final
class Addresses:
    """In a loop, often only the part of an address changes that all lanes have in common. The other part is kept."""

    def __init__(self) -> None:
        self._latest: dict[Site, _Spread] = {}

    def locate(self, site: Site, view: View | LaneView, indices: Sequence[Any], count: int) -> Places:
        if not view.is_inside:
            raise Unfit
        shift, terms, axes = 0, [], []
        starts = [view.offset, view.base] if isinstance(view, LaneView) else [view.offset]
        unbounded = [(start, 1, -1) for start in starts]
        for index, stride, size in [*unbounded, *zip(indices, view.strides, view.sizes, strict=True)]:
            if isinstance(index, np.ndarray):
                terms.append(index)
                axes.append((stride, size))
            elif size < 0 or 0 <= index < size:
                shift += index * stride
            else:
                raise Fault
        if not terms:
            return Places(None, shift, count)
        spread = self._latest.get(site)
        if spread is None or spread.axes != axes or not all(map(is_, spread.terms, terms)):
            spread = self._latest[site] = _summed(terms, axes)
        return Places(spread, shift, count)


def _summed(terms: list[Array], axes: list[tuple[int, int]]) -> _Spread:
    scaled = []
    for term, (stride, size) in zip(terms, axes, strict=True):
        if size >= 0 and term.view(np.uint64).max() >= size:
            raise Fault
        scaled.append(term if stride == 1 else term * stride)
    cells = sum(scaled[1:], scaled[0])
    is_run = cells[-1] - cells[0] == len(cells) - 1 and bool((cells[1:] > cells[:-1]).all())
    return _Spread(terms, axes, cells, is_run)
