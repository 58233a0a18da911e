"""Whether two lanes may race. Each marks the cells that it touches with its number, and reads the marks back."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, final

import numpy as np

from pyasyncopt.hazards.reports import WRITES
from pyasyncopt.runtime.lanes.views import Unfit
from pyasyncopt.runtime.values import Array


class Unmarked(Exception):
    """Earlier accesses to the buffer were not marked, and now it matters."""


@final
class Claims:
    """Of one buffer. A mark below the `floor` is from before a barrier, and one at the floor is that of many lanes.

    Unless it `is_eager`, it marks nothing for as long as all accesses are reads, or all are atomic.
    """

    __slots__ = ("_is_eager", "_is_unmarked", "_marks", "_size", "_verbs")

    def __init__(self, size: int, is_eager: bool) -> None:
        self._size = size
        self._is_eager = is_eager
        self._marks: dict[str, Array] = {}
        self._verbs: set[str] = set()
        self._is_unmarked = False

    def begin_epoch(self) -> None:
        """All marks so far are below the floor."""
        self._verbs.clear()
        self._is_unmarked = False

    def claim(self, verb: str, find: Callable[[], tuple[Array, Array, Any]]) -> None:
        """`find` gives the cells, each lane's mark, and the floor."""
        verbs = self._verbs
        if verb != WRITES and not self._is_eager and verbs <= {verb}:
            verbs.add(verb)
            self._is_unmarked = True
            return
        if self._is_unmarked:
            raise Unmarked
        cells, mine, floor = find()
        for other in verbs:
            if other != verb or verb == WRITES:
                found = self._marks[other].take(cells)
                if ((found >= floor) & (found != mine)).any():
                    raise Unfit
        marks = self._marks.get(verb)
        if marks is None:
            marks = self._marks[verb] = np.zeros(self._size, mine.dtype)
        if verb != WRITES and verb in verbs:
            found = marks.take(cells)
            mine = np.where((found >= floor) & (found != mine), floor, mine)
        verbs.add(verb)
        marks[cells] = mine
        is_shared = marks.take(cells) != mine
        if is_shared.any():
            if verb == WRITES:
                raise Unfit
            marks[cells[is_shared]] = floor if isinstance(floor, int) else floor[is_shared]
