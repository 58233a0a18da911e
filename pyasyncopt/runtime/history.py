"""What the parties of one level have done to one buffer, cell by cell."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Final, TypeAlias, final

import numpy as np

from pyasyncopt.hazards.clocks import ZERO, Clock, join
from pyasyncopt.hazards.reports import READS, UPDATES
from pyasyncopt.runtime.parties import IN_FLIGHT, Access, Lane, Party
from pyasyncopt.runtime.values import Array

Cells: TypeAlias = "slice | Array"  # with a start and a stop, or of rank 1

_FEW: Final = 16


def listed(cells: Cells) -> Array:
    return np.arange(cells.start, cells.stop) if isinstance(cells, slice) else cells


def count_of(cells: Cells) -> int:
    return int(cells.stop - cells.start) if isinstance(cells, slice) else len(cells)


@final
class Concurrent:
    """Accesses to one cell that are unordered without harm, as a list whose tail other cells may share."""

    __slots__ = ("_summary", "follower", "last", "rest", "size")

    def __init__(self, last: Access, rest: Access | Concurrent) -> None:
        self.last = last
        self.rest = rest
        self.size: int = rest.size + 1 if isinstance(rest, Concurrent) else 2
        self.follower: Party | None = None
        self._summary: Clock | None = None

    def __iter__(self) -> Iterator[Access]:
        """The latest first."""
        record: Access | Concurrent = self
        while isinstance(record, Concurrent):
            yield record.last
            record = record.rest
        yield record

    def is_within(self, clock: Clock) -> bool:
        """Many tasks may each have to come after many others. Comparing clocks spares trying all the pairs."""
        if self._summary is None:
            if any(access.party is IN_FLIGHT or isinstance(access.party, Lane) for access in self):
                return False
            self._summary = ZERO
            for access in sorted(self, key=lambda access: access.time):
                self._summary = self._summary.with_time(access.party.number, access.time)
        return join(clock, self._summary) is clock


Record: TypeAlias = Access | Concurrent | None


def unordered(record: Record, party: Party) -> Access | None:
    """The first of the accesses that `party` does not follow."""
    if record is None or record.follower is party:
        return None
    if isinstance(record, Access):
        return None if party.follows(record) else record
    rival = None
    if record.size <= _FEW or not record.is_within(party.clock):
        for access in record:
            rival = rival if party.follows(access) else access
    if rival is None:
        record.follower = party
    return rival


def _later(old: Record, new: Access) -> Access:
    """Of a task's accesses at one time the last in the text is kept, in whatever order its lanes made them."""
    is_tie = isinstance(old, Access) and old.party is new.party and old.time == new.time and old.rank > new.rank
    return old if is_tie and isinstance(old, Access) else new


def _added(record: Record, new: Access, party: Party) -> Access | Concurrent:
    """Keeps only what is needed: whatever is unordered with a dropped access is so with one that stays."""
    while record is not None:
        last = record.last if isinstance(record, Concurrent) else record
        if last.follower is not party and not party.follows(last):
            break
        new, record = _later(last, new), record.rest if isinstance(record, Concurrent) else None
    if record is None:
        return new
    if isinstance(record, Concurrent):
        before = record.rest.last if isinstance(record.rest, Concurrent) else record.rest
        if _stand_for(before.party, record.last.party, new.party):
            return record
        if record.size >= _FEW and record.size & (record.size - 1) == 0:
            return _pruned(record, new, party)
    return Concurrent(new, record)


def _pruned(record: Concurrent, new: Access, party: Party) -> Access | Concurrent:
    kept = [new, *[access for access in record if not party.follows(access)]]
    if 2 * len(kept) > record.size:  # or it could be back at this size at once
        return Concurrent(new, record)
    pruned: Access | Concurrent = kept.pop()
    while kept:
        pruned = Concurrent(kept.pop(), pruned)
    return pruned


def _stand_for(one: Party, other: Party, new: Party) -> bool:
    """Whether no barrier can put a lane after the unordered `one` and `other` without putting it after `new`."""
    if not (isinstance(new, Lane) and isinstance(one, Lane) and isinstance(other, Lane)):
        return False
    return one.block is None or one.block is not other.block or other.block is new.block


@final
class Layer:
    """A record for each cell, as its number among `records`. While there are no `numbers`, all cells have the first."""

    __slots__ = ("_last_change", "_limit", "_numbering", "_quick", "numbers", "records", "size")

    def __init__(self, size: int) -> None:
        self.size = size
        self._last_change: tuple[Record, Access | None, Record] = (None, None, None)
        self._reset([None], None)

    def _reset(self, records: list[Record], numbers: Array | None) -> None:
        self.records = records
        self.numbers = numbers
        self._quick: Any = None if numbers is None else numbers.data
        self._numbering = {record: number for number, record in enumerate(records)}
        self._limit = 2 * len(records) + _FEW + self.size // 256

    def _number(self, record: Record) -> int:
        number = self._numbering.get(record)
        if number is None:
            number = self._numbering[record] = len(self.records)
            self.records.append(record)
        return number

    def _spread(self) -> Array:
        """Makes room for new records: gives each cell a number, or forgets the records that no cell has."""
        if self.numbers is None:
            self._reset(self.records, np.zeros(self.size, np.int32))
        elif len(self.records) > self._limit:
            is_used = np.bincount(self.numbers, minlength=len(self.records)) > 0
            records = [self.records[number] for number in np.flatnonzero(is_used).tolist()]
            self._reset(records, (np.cumsum(is_used, dtype=np.int32) - 1)[self.numbers])
        assert self.numbers is not None
        return self.numbers

    def get(self, cell: int) -> Record:
        return self.records[0 if self.numbers is None else self._quick[cell]]

    def set(self, cell: int, record: Record) -> None:
        if self.numbers is None or len(self.records) > self._limit:
            self._spread()
        self._quick[cell] = self._number(record)

    def add(self, cell: int, new: Access, party: Party) -> None:
        old = self.records[0 if self.numbers is None else self._quick[cell]]
        if old is not new:
            if self._last_change[0] is not old or self._last_change[1] is not new:  # so that neighbours share records
                self._last_change = old, new, _added(old, new, party)
            self.set(cell, self._last_change[2])

    def _distinct(self, cells: Cells) -> tuple[Array | None, list[int]]:
        """The numbers of the cells unless they are all the same, and those that occur."""
        if self.numbers is None:
            return None, [0]
        numbers = self.numbers[cells]
        low, high = int(numbers.min()), int(numbers.max())
        if low == high:
            return None, [low]
        if high - low > 4 * numbers.size:
            return numbers, sorted(set(numbers.tolist()))
        return numbers, (np.flatnonzero(np.bincount(numbers - low)) + low).tolist()

    def rivals(self, cells: Cells, party: Party) -> Iterator[tuple[Access, Array | None]]:
        """Each access that `party` does not follow, with the positions among `cells` where it is, unless at all."""
        if len(self.records) <= _FEW and not any(unordered(record, party) for record in self.records):
            return
        numbers, distinct = self._distinct(cells)
        for number in distinct:
            rival = unordered(self.records[number], party)
            if rival is not None:
                yield rival, None if numbers is None else np.flatnonzero(numbers == number)

    def change(self, cells: Cells, new: Access | None, party: Party, keeps_unordered: bool) -> None:
        is_whole = isinstance(cells, slice) and cells.stop - cells.start == self.size
        if new is None and (is_whole or self.records == [None]):
            self._reset([None], None)
            return
        if self.numbers is not None:
            self._spread()
        numbers, distinct = (None, [0]) if new is None else self._distinct(cells)
        olds = [self.records[number] for number in distinct]
        records = [new and (_added(old, new, party) if keeps_unordered else _later(old, new)) for old in olds]
        if all(record is records[0] for record in records):
            if is_whole:
                self._reset(records[:1], None)
            else:
                numbers = self._spread() if self.numbers is None else self.numbers
                numbers[cells] = self._number(records[0])
        else:
            assert numbers is not None and self.numbers is not None
            changed = np.array([self._number(record) for record in records], np.int32)
            self.numbers[cells] = changed[np.searchsorted(distinct, numbers)]


@final
class History:
    """For each cell of a buffer, the last write, and the reads and atomic updates since.

    It also has what the atomic updates of a cell pass on to the next: for single cells, and for those of lanes at once.
    """

    __slots__ = ("_released", "_released_together", "reads", "updates", "writes")

    def __init__(self, size: int) -> None:
        self.writes = Layer(size)
        self.reads = Layer(size)
        self.updates: Layer | None = None
        self._released: dict[int, Clock] = {}
        self._released_together: list[tuple[Array, Clock]] = []  # with their cells in order

    def opposed(self, verb: str) -> list[Layer]:
        """The layers whose accesses have to come before one that does `verb`."""
        layers = [self.writes] if verb == READS else [self.writes, self.reads]
        return layers if self.updates is None or verb == UPDATES else [*layers, self.updates]

    def _shared(self, verb: str) -> Layer | None:
        if verb == UPDATES and self.updates is None:
            self.updates = Layer(self.writes.size)
        return self.reads if verb == READS else self.updates if verb == UPDATES else None

    def layer_of(self, verb: str) -> Layer:
        return self._shared(verb) or self.writes

    def try_one(self, cell: int, access: Access, party: Party) -> bool:
        """Records an access to one cell, unless it has a rival. The most common cases are spelt out."""
        write = self.writes.get(cell)
        if write is not None and write.follower is not party and unordered(write, party):
            return False
        if self.updates is not None and access.verb != UPDATES and unordered(self.updates.get(cell), party):
            return False
        if access.verb == READS:
            self.reads.add(cell, access, party)
            return True
        reads = self.reads.get(cell)
        if reads is not None and unordered(reads, party):
            return False
        if (layer := self._shared(access.verb)) is not None:
            layer.add(cell, access, party)
            return True
        if reads is not None:
            self.reads.set(cell, None)
        if self.updates is not None:
            self.updates.set(cell, None)
        if write is not access:
            self.writes.set(cell, _later(write, access))
        return True

    def record(self, cells: Cells, access: Access, party: Party, has_rivals: bool) -> None:
        """A write stands for all that it follows. Where it `has_rivals`, they are kept beside it."""
        layer = self._shared(access.verb)
        (layer or self.writes).change(cells, access, party, has_rivals or layer is not None)
        if layer is None and not has_rivals:
            for cleared in self.opposed(access.verb)[1:]:
                cleared.change(cells, None, party, False)

    def acquire(self, cells: Cells, party: Party) -> None:
        if count_of(cells) == 1:
            party.learn(self._released.get(int(cells.start if isinstance(cells, slice) else cells[0]), ZERO))
        else:
            known = np.array(list(self._released), np.int64)
            for cell in known[np.isin(known, listed(cells))].tolist():
                party.learn(self._released[cell])
        for others, clock in self._released_together:
            wanted = listed(cells)
            if (others.take(others.searchsorted(wanted), mode="clip") == wanted).any():
                party.learn(clock)

    def release(self, cells: Cells, clock: Clock) -> None:
        distinct = range(cells.start, cells.stop) if isinstance(cells, slice) else np.unique(cells)
        if len(distinct) <= _FEW:
            for cell in map(int, distinct):
                self._released[cell] = join(clock, self._released.get(cell, ZERO))
            return
        touched = listed(cells) if isinstance(distinct, range) else distinct
        if self._released_together and np.array_equal(self._released_together[-1][0], touched):
            clock = join(clock, self._released_together.pop()[1])
        self._released_together.append((touched, clock))
