"""What lanes have done to memory that outlives them: how to undo it, and what to tell the levels around them."""

from __future__ import annotations

from typing import final

import numpy as np

from pyasyncopt.hazards.reports import UPDATES
from pyasyncopt.runtime.history import Cells, count_of, listed
from pyasyncopt.runtime.lanes.views import Conflict
from pyasyncopt.runtime.memory import Buffer
from pyasyncopt.runtime.sites import Site
from pyasyncopt.runtime.values import Array

_SPARSE = 16  # Cells are listed until they are one in so many.


@final
class _Backup:
    """The old values of the cells that were written or, once those are many, a copy of the whole array."""

    def __init__(self, array: Array) -> None:
        self._array = array
        self._log: list[tuple[Cells, Array]] = []
        self._logged = 0
        self._copy: Array | None = None

    def save(self, cells: Cells) -> None:
        if self._copy is not None:
            return
        self._logged += count_of(cells)
        if self._logged * _SPARSE < len(self._array):
            self._log.append((cells, self._array[cells].copy()))
        else:
            self._copy = self._rolled_back(self._array.copy())

    def _rolled_back(self, array: Array) -> Array:
        while self._log:
            cells, values = self._log.pop()
            array[cells] = values
        return array

    def restore(self) -> None:
        if self._copy is not None:
            self._array[...] = self._copy
        self._rolled_back(self._array)


@final
class _Footprint:
    def __init__(self, size: int) -> None:
        self._size = size
        self._parts: list[Cells] = []
        self._listed = 0
        self._mask: Array | None = None

    def add(self, cells: Cells) -> None:
        self._parts.append(cells)
        self._listed += count_of(cells)
        if self._listed * _SPARSE >= self._size:
            if self._mask is None:
                self._mask = np.zeros(self._size, bool)
            while self._parts:
                self._mask[self._parts.pop()] = True

    def cells(self) -> Cells:
        if len(self._parts) == 1 and self._mask is None:
            return self._parts[0]
        if self._mask is None:
            return np.concatenate(list(map(listed, self._parts)))
        return slice(0, self._size) if self._mask.all() else np.flatnonzero(self._mask)


@final
class Ledger:
    def __init__(self) -> None:
        self._backups: dict[int, _Backup] = {}
        self._footprints: dict[tuple[Site, Buffer], _Footprint] = {}
        self._in_batch: set[Site] = set()
        self._released: set[Site] = set()  # those that an atomic of the same batch has come after

    def begin_batch(self) -> None:
        self._in_batch.clear()

    def save(self, buffer: Buffer, cells: Cells, array: Array) -> None:
        """Precedes a write to an `array` of the buffer."""
        if buffer.root is not buffer:
            array, cells = buffer.root.data, buffer.in_root(cells)
        if id(array) not in self._backups:
            self._backups[id(array)] = _Backup(array)
        self._backups[id(array)].save(cells)

    def undo(self) -> None:
        for backup in self._backups.values():
            backup.restore()

    def note(self, site: Site, buffer: Buffer, cells: Cells) -> None:
        if (site, buffer) not in self._footprints:
            self._footprints[site, buffer] = _Footprint(len(buffer.data))
        self._footprints[site, buffer].add(cells)
        self._in_batch.add(site)
        if site.verb == UPDATES:
            self._released |= self._in_batch

    def commit(self) -> None:
        """Records all the accesses as those of the current strand, unless one of them has a rival."""
        accesses = [(site, buffer, footprint.cells()) for (site, buffer), footprint in self._footprints.items()]
        accesses = [
            (site, buffer.root, cells if buffer.root is buffer else buffer.in_root(cells))
            for site, buffer, cells in accesses
        ]
        if any(site.watch.has_rival(buffer, cells) for site, buffer, cells in accesses):
            raise Conflict
        for site, buffer, cells in accesses:
            if site.verb != UPDATES and site in self._released:
                site.watch.touch(buffer, cells)
        for site, buffer, cells in accesses:
            if site.verb == UPDATES:
                site.watch.synchronize(buffer, cells)
        for site, buffer, cells in accesses:
            if site not in self._released:
                site.watch.touch(buffer, cells)
