"""The asynchronous copies of lanes into their block's memory, while all lanes make and await their groups together."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import NamedTuple, final

import numpy as np

from pyasyncopt.hazards.reports import READS
from pyasyncopt.runtime.lanes.addresses import Places
from pyasyncopt.runtime.lanes.views import Unfit
from pyasyncopt.runtime.memory import Buffer
from pyasyncopt.runtime.values import Array


class Copy(NamedTuple):
    """`claim` makes its write the lanes' own again, as of now."""

    source: Buffer
    target: Buffer
    cells: Array
    claim: Callable[[], object]


@final
class Copies:
    """Those of one batch. Nothing may touch the cells of one that is in flight, or change the source of any."""

    def __init__(self) -> None:
        self._open: list[Copy] = []
        self._groups: deque[list[Copy]] = deque()
        self._sources: set[Buffer] = set()
        self._is_awaited: dict[Buffer, Array] = {}

    def precede(self, buffer: Buffer, verb: str, places: Places) -> None:
        if not self._is_awaited:
            return
        is_awaited = self._is_awaited.get(buffer.root)
        if (verb != READS and buffer.root in self._sources) or (
            is_awaited is not None and is_awaited[places.cells].any()
        ):
            raise Unfit

    def start(self, copy: Copy) -> None:
        if copy.target.root not in self._is_awaited:
            self._is_awaited[copy.target.root] = np.zeros(len(copy.target.data), bool)
        self._is_awaited[copy.target.root][copy.cells] = True
        self._sources.add(copy.source.root)
        self._open.append(copy)

    def commit(self) -> None:
        self._groups.append(self._open)
        self._open = []

    def wait(self, pending: int) -> None:
        while len(self._groups) > pending:
            for copy in self._groups.popleft():
                self._is_awaited[copy.target.root][copy.cells] = False
                copy.claim()
