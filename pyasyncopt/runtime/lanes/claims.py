"""Whether two lanes may race. Each marks the cells that it touches with its number, and reads the marks back."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, final

import numpy as np

from pyasyncopt.hazards.reports import WRITES
from pyasyncopt.runtime.history import Cells, listed
from pyasyncopt.runtime.lanes.views import Conflict
from pyasyncopt.runtime.values import Array


class Retry(Exception):
    """Earlier accesses to a buffer were not looked at closely enough, and its `Habits` now say so."""


@final
class Habits:
    """What is known of the lanes' ways with one buffer, from earlier tries."""

    def __init__(self) -> None:
        self.mixes_accesses = False  # so that even reads, or atomics, have to be marked
        self.shares_stores = False  # several lanes store to one cell


class Store(NamedTuple):
    """`values` are about to be written to `data` by the op with the `number`, which is not zero."""

    number: int
    data: Array
    values: Array


@final
class Claims:
    """Of one buffer. A mark below the `floor` is from before a barrier, and one at the floor is that of many lanes.

    Lanes may share a cell to which all their stores are by one op, and of the same bits: that is so in any order.
    """

    __slots__ = ("_habits", "_is_unmarked", "_marks", "_size", "_storers", "_verbs")

    def __init__(self, size: int, habits: Habits) -> None:
        self._size = size
        self._habits = habits
        self._marks: dict[str, Array] = {}
        self._storers = np.zeros(size, np.int32) if habits.shares_stores else None  # zero if a cell's stores differ
        self._verbs: set[str] = set()
        self._is_unmarked = False

    def begin_epoch(self) -> None:
        """All marks so far are below the floor."""
        self._verbs.clear()
        self._is_unmarked = False

    def claim(self, verb: str, find: Callable[[], tuple[Cells, Array, Any]], store: Store | None) -> bool:
        """`find` gives the cells, each lane's mark, and the floor. Says whether lanes `store` to one cell."""
        verbs = self._verbs
        if verb != WRITES and not self._habits.mixes_accesses and verbs <= {verb}:
            verbs.add(verb)
            self._is_unmarked = True
            return False
        if self._is_unmarked:
            self._habits.mixes_accesses = True
            raise Retry
        cells, mine, floor = find()
        for other in verbs - {verb}:
            found = _taken(self._marks[other], cells)
            if ((found >= floor) & (found != mine)).any():
                raise Conflict
        marks = self._marks.get(verb)
        if marks is None:
            marks = self._marks[verb] = np.zeros(self._size, mine.dtype)
        was_marked: Any = False
        was_shared: Any = False
        if verb in verbs:
            found = _taken(marks, cells)
            was_marked = found >= floor
            was_shared = was_marked & (found != mine)
        verbs.add(verb)
        marks[cells] = mine
        is_shared = was_shared if isinstance(cells, slice) else (marks.take(cells) != mine) | was_shared
        is_any_shared = is_shared is not False and bool(is_shared.any())
        if is_any_shared:
            marks[listed(cells)[is_shared]] = floor if isinstance(floor, int) else floor[is_shared]
        if verb == WRITES and (is_any_shared or self._storers is not None):
            self._check_equal(store, listed(cells), was_marked, marks[cells] == floor)
        return verb == WRITES and is_any_shared

    def _check_equal(self, store: Store | None, cells: Array, was_marked: Any, is_shared: Array) -> None:
        if store is None:
            raise Conflict
        if self._storers is None:
            self._habits.shares_stores = True
            raise Retry
        values = np.broadcast_to(store.values, (len(cells), *store.data.shape[1:]))
        _, firsts, same_cell = np.unique(cells, return_index=True, return_inverse=True)
        is_other = _differs(store.data[cells], values) | (self._storers[cells] != store.number)
        differs = _differs(values[firsts[same_cell]], values) | (is_other & was_marked)
        if (differs & is_shared).any():
            raise Conflict
        self._storers[cells] = store.number
        self._storers[cells[differs]] = 0


def _taken(marks: Array, cells: Cells) -> Array:
    return marks[cells] if isinstance(cells, slice) else marks.take(cells)


def _differs(one: Array, other: Array) -> Array:
    """For each entry, whether its bits do."""
    one, other = [np.ascontiguousarray(each).view(np.uint8).reshape(len(each), -1) for each in (one, other)]
    differs: Array = (one != other).any(axis=1)
    return differs
