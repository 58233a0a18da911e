"""Atomic updates by lanes, which have to leave what they would if the lanes ran one after the other."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import final

import numpy as np

from pyasyncopt.hazards.reports import UPDATES
from pyasyncopt.ir.types import FloatType
from pyasyncopt.runtime.elementwise import Elementwise
from pyasyncopt.runtime.lanes.ledger import Ledger
from pyasyncopt.runtime.lanes.views import Unfit
from pyasyncopt.runtime.memory import WORKGROUP, Buffer
from pyasyncopt.runtime.values import Array, to_array, to_scalars

_MOST_DEFERRED = 1 << 24


@final
class Atomics:
    """Those of one batch.

    Integer updates of one kind commute. Others are put off, and then done in the order of the plain path. One whose
    result is used can be done at once only if it is the only one on its buffer.
    """

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._kinds: dict[Buffer, str | None] = {}  # None if no more may follow
        self._deferred: dict[Buffer, tuple[Elementwise, list[list[Array]]]] = {}
        self._deferred_count = 0

    def precede(self, buffer: Buffer, verb: str) -> None:
        if verb != UPDATES and buffer in self._deferred:
            raise Unfit

    def update(
        self,
        buffer: Buffer,
        kind: str,
        combine: Elementwise,
        cells: Array,
        values: Array,
        place: Callable[[], list[Array]],
        is_used: bool,
    ) -> Array | None:
        """`place` gives the keys that sort lanes in the plain path's order, the most significant last."""
        if self._kinds.get(buffer, kind) != kind or (is_used and buffer in self._kinds):
            raise Unfit
        self._kinds[buffer] = None if is_used else kind
        if is_used or (kind != "assign" and not isinstance(buffer.element, FloatType)):
            return self._apply(buffer, combine, cells, values, is_used)
        self._deferred_count += len(cells)
        if self._deferred_count > _MOST_DEFERRED:
            raise Unfit
        self._deferred.setdefault(buffer, (combine, []))[1].append([cells, values, *place()])
        return None

    def flush(self, buffers: Collection[Buffer] | None = None) -> None:
        for buffer in [buffer for buffer in self._kinds if buffers is None or buffer in buffers]:
            del self._kinds[buffer]
            if buffer in self._deferred:
                combine, updates = self._deferred.pop(buffer)
                cells, values, *keys = map(np.concatenate, zip(*updates, strict=True))
                order = np.lexsort(keys)
                self._apply(buffer, combine, cells[order], values[order], False)

    def _apply(self, buffer: Buffer, combine: Elementwise, cells: Array, values: Array, is_used: bool) -> Array | None:
        if buffer.kind != WORKGROUP:
            self._ledger.save(buffer.data, cells)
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
