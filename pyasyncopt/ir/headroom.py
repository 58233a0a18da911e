"""The interpreter settings that work on IR needs. Each holds until the last of its users, in any thread, has left."""

from __future__ import annotations

import gc
import sys
from _thread import RLock
from collections.abc import Callable
from typing import Final, final

_RECURSION_LIMIT: Final = 12_000  # the parser admits 512 levels of nesting, at up to 20 frames each
_OBJECTS_BETWEEN_COLLECTIONS: Final = 500_000

Undo = Callable[[], None]


@final
class _Setting:
    def __init__(self, apply: Callable[[], Undo]) -> None:
        self._apply = apply
        self._undo: Undo | None = None
        self._lock = RLock()
        self._users = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._undo = self._apply()
            self._users += 1

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users and self._undo is not None:
                self._undo()


def _deepen_stack() -> Undo:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + _RECURSION_LIMIT)
    return lambda: sys.setrecursionlimit(limit)


def _pause_collector() -> Undo:
    undo = gc.enable if gc.isenabled() else gc.disable
    gc.disable()
    return undo


def _collect_seldom() -> Undo:
    youngest, middle, oldest = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    return lambda: gc.set_threshold(youngest, middle, oldest)


DEEP_STACK: Final = _Setting(_deepen_stack)
# IR is a mass of cycles that stays alive: looking for garbage in it would nearly double the time to build it.
PAUSED_COLLECTOR: Final = _Setting(_pause_collector)
RARE_COLLECTIONS: Final = _Setting(_collect_seldom)  # for a run, which can make garbage without end
