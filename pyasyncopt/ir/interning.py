"""The tables that intern types and attributes, and the sweep that frees those that nothing uses any more.

Weak references would cost each lookup a call and each entry a hundred bytes. An entry that only its table refers to
can go just as safely, because nobody is left to compare it with its successor.
"""

from __future__ import annotations

import gc
import sys
from itertools import compress
from typing import Any, Final

_MOST_ROUNDS: Final = 16  # each frees one more level of nesting; a later sweep goes on from there
_LEAST_INPUT: Final = 1 << 22  # characters read between two sweeps
_INPUT_PER_ENTRY: Final = 64

_tables: Final[list[dict[Any, Any]]] = []
_caches: Final[list[dict[Any, Any]]] = []
_input_since_sweep: Final = [0]


def interning_table() -> dict[Any, Any]:
    """Fill it with `setdefault`, so that two threads agree."""
    _tables.append({})
    return _tables[-1]


def cache() -> dict[Any, Any]:
    """A dictionary that may be emptied at any time, and so keeps nothing alive for long."""
    _caches.append({})
    return _caches[-1]


def note_input(size: int) -> None:
    """Full collections go by the number of objects, so a few huge constants would never bring one about."""
    _input_since_sweep[0] += size
    if _input_since_sweep[0] > _LEAST_INPUT + _INPUT_PER_ENTRY * sum(map(len, _tables)):
        sweep()


def sweep() -> None:
    _input_since_sweep[0] = 0
    for each in _caches:
        each.clear()
    for _ in range(_MOST_ROUNDS):
        if not sum([_sweep_table(table) for table in _tables]):
            return


def _reference_counts(table: dict[Any, Any], keys: list[Any]) -> map[int]:
    return map(sys.getrefcount, map(table.get, keys))


_UNUSED: Final = next(_reference_counts({0: object()}, [0]))


def _sweep_table(table: dict[Any, Any]) -> int:
    keys = list(table)
    # One chain of built-in iterators, in which no other thread can take up an entry between its test and its removal.
    return len(list(map(table.pop, compress(keys, map(_UNUSED.__eq__, _reference_counts(table, keys))))))


def _after_full_collection(phase: str, details: dict[str, int]) -> None:
    if phase == "stop" and details["generation"] == 2:
        sweep()


gc.callbacks.append(_after_full_collection)
