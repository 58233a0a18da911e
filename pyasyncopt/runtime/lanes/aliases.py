"""Buffers that are laid over one allocation. Lanes claim the cells of each apart, so they have to stay apart."""

from __future__ import annotations

from typing import NamedTuple, final

from pyasyncopt.hazards.reports import READS
from pyasyncopt.ir.types import bit_width
from pyasyncopt.runtime.lanes.addresses import Places
from pyasyncopt.runtime.lanes.views import Unfit
from pyasyncopt.runtime.memory import Buffer
from pyasyncopt.runtime.values import is_scalar, scalar_of


class _Reach(NamedTuple):
    """The bytes of the root within which a buffer has been touched."""

    start: int
    stop: int
    is_changed: bool


@final
class Aliases:
    def __init__(self) -> None:
        self._reaches: dict[Buffer, dict[Buffer, _Reach]] = {}

    def note(self, buffer: Buffer, verb: str, places: Places) -> None:
        root = buffer.root
        if not root.is_overlaid:
            return
        splits_cells = buffer.start % root.cell_size or buffer.cell_size % root.cell_size
        if splits_cells or not is_plain(buffer) or root.written is not None:
            raise Unfit
        reaches, cells = self._reaches.setdefault(root, {}), places.array
        start, stop = [buffer.start + int(cell) * buffer.cell_size for cell in (cells.min(), cells.max() + 1)]
        old = reaches.get(buffer, _Reach(start, stop, False))
        new = reaches[buffer] = _Reach(min(old.start, start), max(old.stop, stop), old.is_changed or verb != READS)
        for other, reach in reaches.items():
            is_apart = reach.stop <= new.start or new.stop <= reach.start
            if other is not buffer and not is_apart and (new.is_changed or reach.is_changed):
                raise Unfit


def is_plain(buffer: Buffer) -> bool:
    """Whether any bits in its cells are values."""
    scalar = scalar_of(buffer.element)
    return is_scalar(scalar) and bit_width(scalar) == 8 * buffer.data.itemsize
