"""What the lanes before a suspected race have done, so that the plain path can word it without running them again."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

import numpy as np

from pyasyncopt.hazards.reports import READS, UPDATES, WRITES, Actor
from pyasyncopt.runtime.history import Cells, History, listed
from pyasyncopt.runtime.memory import Buffer
from pyasyncopt.runtime.parties import Access, Lane
from pyasyncopt.runtime.sites import Site
from pyasyncopt.runtime.values import Array

_NOBODY: Final = np.iinfo(np.int64).max
_MOST_EPOCHS: Final = 1 << 20


@final
class _Witnesses:
    """For each cell, the key of the lane that a report would name, and the number of its site."""

    def __init__(self, size: int) -> None:
        self.keys = np.full(size, _NOBODY)
        self.sites = np.zeros(size, np.int32)


@final
class Past:
    """Later units follow none of these lanes, so one access of each kind stands for all those to a cell.

    It is the one that the plain path would keep, shuffles apart: the last write, and of the reads or atomics since, the
    last of the first lane in the first unit's last epoch. `lane_of` makes a lane from its number; a unit has `unit`.
    """

    def __init__(self, actor: Actor, unit: int, lane_of: Callable[[int], Lane]) -> None:
        self._actor = actor
        self._unit = unit
        self._lane_of = lane_of
        self._witnesses: dict[Buffer, dict[str, _Witnesses]] = {}
        self._sites: dict[Site, int] = {}

    def note(self, site: Site, root: Buffer, cells: Array, lanes: Array, epochs: Array) -> None:
        """Each of the `lanes` has touched as many of the `cells`, after passing its number of barriers."""
        units, ranks = np.divmod(lanes, self._unit)
        keys = (units * _MOST_EPOCHS + np.maximum(_MOST_EPOCHS - 1 - epochs, 0)) * self._unit + ranks
        keys = np.repeat(keys, len(cells) // len(keys))
        by_verb = self._witnesses.setdefault(root, {})
        if site.verb not in by_verb:
            by_verb[site.verb] = _Witnesses(len(root.data))
        if site.verb == WRITES:
            for superseded in by_verb.values():
                superseded.keys[cells] = _NOBODY
        witnesses = by_verb[site.verb]
        np.minimum.at(witnesses.keys, cells, keys)
        witnesses.sites[cells[witnesses.keys[cells] == keys]] = self._sites.setdefault(site, len(self._sites))

    def recall(self, root: Buffer, cells: Cells, history: History) -> None:
        """Moves what is known of the `cells` into the `history`, which has nothing on them unless it has that."""
        by_verb = self._witnesses.get(root, {})
        for verb in (WRITES, READS, UPDATES):
            if (witnesses := by_verb.get(verb)) is None:
                continue
            for cell in listed(cells)[witnesses.keys[cells] != _NOBODY].tolist():
                key, witnesses.keys[cell] = int(witnesses.keys[cell]), _NOBODY
                if key != _NOBODY:  # unless the cell is listed twice
                    lane = self._lane_of(key // (_MOST_EPOCHS * self._unit) * self._unit + key % self._unit)
                    site = list(self._sites)[witnesses.sites[cell]]
                    history.layer_of(verb).set(cell, Access(lane, self._actor, site.op, verb))
