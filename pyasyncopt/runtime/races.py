"""Finds data races and uses after free, by holding each access to an element against the earlier ones."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final, final

from pyasyncopt.hazards import reports
from pyasyncopt.hazards.clocks import ZERO, Clock, join
from pyasyncopt.hazards.reports import READS, WRITES
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.operation import Operation
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.strands import Access, Strand, Thread

if TYPE_CHECKING:
    from pyasyncopt.runtime.memory import Buffer

_FEW: Final = 16


@final
class Crowd:
    """Accesses to one element that may be unordered without harm: all reads, or all atomic updates."""

    __slots__ = ("_summary", "accesses", "follower")

    def __init__(self, first: Access) -> None:
        self.accesses = [first]
        self.follower = None  # lets a crowd stand where an access does
        self._summary: Clock | None = None

    def add(self, new: Access) -> None:
        """Keeps only what is needed: whatever is unordered with a dropped access is so with one that stays."""
        accesses, strand = self.accesses, new.strand
        self._summary = None
        while accesses and strand.follows(accesses[-1]):
            accesses.pop()
        size = len(accesses)
        if size >= 2 and _stand_for(accesses[-2].strand, accesses[-1].strand, strand):
            return
        if size >= _FEW and size & (size - 1) == 0:
            unordered = [access for access in accesses if not strand.follows(access)]
            if 2 * len(unordered) <= size:  # or it could be back at this size at once
                self.accesses = unordered
        self.accesses.append(new)

    def unordered_with(self, new: Access) -> Access | None:
        if len(self.accesses) > _FEW:
            # Many tasks may each have to come after many others. Comparing clocks spares trying all the pairs.
            clock = new.task.clock
            if join(clock, self._summarized()) is clock:
                return None
        return next((access for access in self.accesses if not new.strand.follows(access)), None)

    def _summarized(self) -> Clock:
        if self._summary is None:
            self._summary = ZERO
            for access in sorted(self.accesses, key=lambda access: access.task_time):
                self._summary = self._summary.with_time(access.task.number, access.task_time)
        return self._summary


def _stand_for(one: Strand, other: Strand, new: Strand) -> bool:
    """Whether no thread of the launch can follow the unordered `one` and `other` without following `new`."""
    if not (isinstance(new, Thread) and isinstance(one, Thread) and isinstance(other, Thread)):
        return False
    return one.task is other.task is new.task and (
        one.workgroup is not other.workgroup or other.workgroup is new.workgroup
    )


Record = Access | Crowd | None


@final
class History:
    """For each cell of a buffer, the last write, and the reads and atomic updates since."""

    __slots__ = ("reads", "updates", "writes")

    def __init__(self, size: int) -> None:
        self.writes: list[Access | None] = [None] * size
        self.reads: list[Record] = [None] * size
        self.updates: dict[int, Access | Crowd] = {}


@final
class Site:
    """One op's way of touching memory. `note` checks and records an access to one cell of a live buffer."""

    __slots__ = ("_latest", "_machine", "note", "op", "verb")

    def __init__(self, machine: Machine, op: Operation, verb: str) -> None:
        self.op = op
        self.verb = verb
        self.note = self._read if verb == READS else self._write if verb == WRITES else self._update
        self._machine = machine
        self._latest: Access | None = None

    def access(self) -> Access:
        access, strand = self._latest, self._machine.current
        if access is None or access.strand is not strand or access.time != strand.time:
            access = self._latest = self._machine.access(self.op, self.verb)
        return access

    def _read(self, buffer: Buffer, cell: int) -> None:
        access, strand = self._latest, self._machine.current
        if access is None or access.strand is not strand or access.time != strand.time:  # `access`, without the call
            access = self.access()
        history = buffer.history or buffer.begin_history()
        write = history.writes[cell]
        if write is not None and write.follower is not strand and not strand.follows(write):
            raise _race(buffer, cell, access, write)
        if history.updates:
            _check(buffer, cell, access, history.updates.get(cell))
        reads = history.reads[cell]
        history.reads[cell] = access if reads is None or reads.follower is strand else _with(reads, access)

    def _write(self, buffer: Buffer, cell: int) -> None:
        access, strand = self._latest, self._machine.current
        if access is None or access.strand is not strand or access.time != strand.time:  # `access`, without the call
            access = self.access()
        history = buffer.history or buffer.begin_history()
        write = history.writes[cell]
        if write is not None and write.follower is not strand and not strand.follows(write):
            raise _race(buffer, cell, access, write)
        reads = history.reads[cell]
        if reads is not None:
            if reads.follower is not strand:
                _check(buffer, cell, access, reads)
            history.reads[cell] = None
        if history.updates:
            _check(buffer, cell, access, history.updates.pop(cell, None))
        history.writes[cell] = access

    def _update(self, buffer: Buffer, cell: int) -> None:
        access = self.access()
        history = buffer.history or buffer.begin_history()
        _check(buffer, cell, access, history.writes[cell])
        _check(buffer, cell, access, history.reads[cell])
        updates = history.updates.get(cell)
        history.updates[cell] = access if updates is None else _with(updates, access)

    def touch(self, buffer: Buffer, cells: Sequence[int]) -> None:
        """Checks the access to any number of cells, whether or not the machine is concurrent."""
        if buffer.freed is not None:
            access = self.access()
            target = buffer.describe(cells[0] if len(cells) == 1 else None)
            is_ordered = access.strand.follows(buffer.freed)
            raise reports.use_after_free(target, access.described(), buffer.freed.described(), is_ordered)
        if self._machine.is_concurrent:
            for cell in cells:
                self.note(buffer, cell)


def check_free(buffer: Buffer, free: Access) -> None:
    """Every access to `buffer` has to happen before `free`."""
    if buffer.freed is not None:
        raise reports.use_after_free(buffer.describe(None), free.described(), buffer.freed.described())
    history = buffer.history
    if history is None:
        return
    for records in (history.writes, history.reads, history.updates.values()):
        for record in dict.fromkeys(records):
            rival = _unordered(record, free)
            if rival is not None:
                raise reports.early_free(buffer.describe(None), free.described(), rival.described())


def _with(record: Access | Crowd, new: Access) -> Access | Crowd:
    if isinstance(record, Access):
        if new.strand.follows(record):
            return new
        record = Crowd(record)
    record.add(new)
    return record


def _unordered(record: Record, new: Access) -> Access | None:
    if isinstance(record, Crowd):
        return record.unordered_with(new)
    return None if record is None or new.strand.follows(record) else record


def _check(buffer: Buffer, cell: int, new: Access, record: Record) -> None:
    rival = _unordered(record, new)
    if rival is not None:
        raise _race(buffer, cell, new, rival)


def _race(buffer: Buffer, cell: int, access: Access, rival: Access) -> DiagnosticError:
    return reports.data_race(buffer.describe(cell), access.described(), rival.described())
