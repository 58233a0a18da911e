"""The interpreter settings that work on IR needs, made for its duration only."""

from __future__ import annotations

import gc
import sys
from _thread import allocate_lock
from typing import Final, final

_RECURSION_LIMIT: Final = 12_000  # the parser admits 512 levels of nesting, at up to 20 frames each


@final
class _DeepStack:
    """Raises the recursion limit until the last of its users, in any thread, has left."""

    def __init__(self) -> None:
        self._lock = allocate_lock()
        self._users = 0
        self._limit = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit = sys.getrecursionlimit()
                sys.setrecursionlimit(self._limit + _RECURSION_LIMIT)
            self._users += 1

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                sys.setrecursionlimit(self._limit)


@final
class PausedCollector:
    """IR is a mass of cycles that stays alive: looking for garbage in it would nearly double the time to build it."""

    def __init__(self) -> None:
        self._was_enabled = gc.isenabled()

    def __enter__(self) -> None:
        gc.disable()

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if self._was_enabled:
            gc.enable()


DEEP_STACK: Final = _DeepStack()
