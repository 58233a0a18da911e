"""Atomic updates by lanes, which have to leave what they would if the lanes ran one after the other."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Final, final

import numpy as np

from pyasyncopt.hazards.reports import UPDATES
from pyasyncopt.ir.types import FloatType
from pyasyncopt.runtime.elementwise import Elementwise
from pyasyncopt.runtime.lanes.ledger import Ledger
from pyasyncopt.runtime.lanes.views import Unfit
from pyasyncopt.runtime.memory import WORKGROUP, Buffer
from pyasyncopt.runtime.values import Array, to_array, to_scalars

_MOST_DEFERRED: Final = 1 << 24
_MOST_SERIES: Final = 64


@dataclass
class _Series:
    """Updates of one kind on one buffer, all between two cells. Those `deferred` are cells, values and a place."""

    combine: Elementwise
    lowest: int
    highest: int
    deferred: list[list[Array]] = field(default_factory=list)


@final
class Atomics:
    """Those of one batch.

    Integer updates of one named kind commute. Others are put off, and then done in the order of the plain path. One
    whose result is used can be done at once, as a series of its own. No two series may have a cell in common.
    """

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._series: dict[Buffer, dict[object, _Series]] = {}
        self._deferred_count = 0

    def precede(self, buffer: Buffer, verb: str) -> None:
        if verb != UPDATES and any(series.deferred for series in self._series.get(buffer, {}).values()):
            raise Unfit

    def update(
        self,
        buffer: Buffer,
        kind: object,
        combine: Elementwise,
        cells: Array,
        values: Array,
        place: Callable[[], list[Array]],
        is_used: bool,
    ) -> Array | None:
        """`place` gives the keys that sort lanes in the plain path's order, the most significant last."""
        known, lowest, highest = self._series.setdefault(buffer, {}), int(cells.min()), int(cells.max())
        series = known.setdefault(len(known) if is_used else kind, _Series(combine, lowest, highest))
        series.lowest, series.highest = min(series.lowest, lowest), max(series.highest, highest)
        others = [other for other in known.values() if other is not series]
        if len(others) > _MOST_SERIES or any(each.lowest <= highest and lowest <= each.highest for each in others):
            raise Unfit
        commutes = isinstance(kind, str) and kind != "assign" and not isinstance(buffer.element, FloatType)
        if is_used or commutes:
            return self._apply(buffer, combine, cells, values, is_used)
        self._deferred_count += len(cells)
        if self._deferred_count > _MOST_DEFERRED:
            raise Unfit
        series.deferred.append([cells, values, *place()])
        return None

    def flush(self, buffers: Collection[Buffer] | None = None) -> None:
        for buffer in [buffer for buffer in self._series if buffers is None or buffer in buffers]:
            for series in self._series.pop(buffer).values():
                if series.deferred:
                    cells, values, *keys = map(np.concatenate, zip(*series.deferred, strict=True))
                    order = np.lexsort(keys)
                    self._apply(buffer, series.combine, cells[order], values[order], False)

    def _apply(self, buffer: Buffer, combine: Elementwise, cells: Array, values: Array, is_used: bool) -> Array | None:
        if buffer.kind != WORKGROUP:
            self._ledger.save(buffer, cells, buffer.data)
        if combine.ufunc is not None and not is_used:
            combine.ufunc.at(buffer.data, cells, values)
            if isinstance(buffer.element, FloatType) and np.isnan(buffer.data[cells]).any():
                raise Unfit
            return None
        olds = []
        for cell, value in zip(cells.tolist(), to_scalars(buffer.element, values), strict=True):
            olds.append(old if buffer.cells is not None and (old := buffer.cells[cell]) == old else buffer.load(cell))
            buffer.store(cell, combine.scalar(olds[-1], value))
        return to_array(buffer.element, olds)
