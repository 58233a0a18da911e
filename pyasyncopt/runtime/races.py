"""Finds data races and uses after free, by holding each access against the history of its cells at each level."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import final

from pyasyncopt.hazards import reports
from pyasyncopt.hazards.clocks import join
from pyasyncopt.hazards.reports import ALLOCATES, FREES, UPDATES, WRITES
from pyasyncopt.interfaces.memory import accesses_of
from pyasyncopt.ir.declarations import READ, WRITE
from pyasyncopt.ir.operation import Operation
from pyasyncopt.runtime.history import Cells, History, count_of
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.memory import Buffer
from pyasyncopt.runtime.parties import IN_FLIGHT, Access, Lane, Party
from pyasyncopt.runtime.strands import Thread
from pyasyncopt.runtime.values import Array

# Whether a store leaves the bits as they are, at these positions among its cells, or at all of them.
KeepsBits = Callable[["Array | None"], bool]


def acquirers(machine: Machine) -> list[Operation]:
    """The atomics of the program whose result is used. Without any, nothing depends on what atomics release."""

    def is_acquirer(op: Operation) -> bool:
        return op.is_used and any(access.kind not in (READ, WRITE) for access in accesses_of(op) or ())

    return machine.remembered(acquirers, lambda: list(filter(is_acquirer, machine.root.walk())))


def levels(machine: Machine, buffer: Buffer, cells: Cells) -> list[tuple[Party, History]]:
    """Each party that the current strand is, the innermost first, with what those beside it did to `buffer`."""
    strand, found = machine.current, []
    parties: list[tuple[Party, dict[Buffer, History]]] = []
    if buffer.owner is not strand.lanes:
        parties = [(lane, lane.team.histories) for lane in strand.lanes if not lane.team.is_over]
    if machine.is_concurrent:
        parties.append((strand.task, machine.histories))
    for party, histories in parties:
        history = histories.get(buffer)
        if history is None:
            history = histories[buffer] = History(len(buffer.data))
        if isinstance(party, Lane) and party.team.past is not None:
            party.team.past.recall(buffer, cells, history)
        found.append((party, history))
    return found


def finding_key(buffer: Buffer, one: Operation, other: Operation, is_harmless: bool) -> Hashable:
    """What a race, or a pair of equal stores, is reported once for."""
    return is_harmless, buffer.origin, frozenset((one, other))


def _cell_at(cells: Cells, positions: Array | None) -> int:
    position = 0 if positions is None else int(positions[0])
    return int(cells.start + position if isinstance(cells, slice) else cells[position])


@final
class Watch:
    """One op's way of touching memory, as the race detector sees it. Its buffers are roots, and not freed.

    While there is a `transfer`, accesses are in flight and are added to it.
    """

    __slots__ = ("_latest", "_latest_in_lane", "_machine", "_rank", "op", "transfer", "verb")

    def __init__(self, machine: Machine, op: Operation, verb: str) -> None:
        self.op = op
        self.verb = verb
        self.transfer: list[tuple[Party, Access]] | None = None
        self._machine = machine
        self._rank: int | None = None
        self._latest: Access | None = None
        self._latest_in_lane: Access | None = None

    def _access(self, party: Party) -> Access:
        machine = self._machine
        if isinstance(party, Lane):
            access = self._latest_in_lane
            if access is None or access.party is not party or access.time != party.time:
                access = self._latest_in_lane = Access(party, machine.current.actor, self.op, self.verb)
            return access
        access, strand = self._latest, machine.current
        of_thread = self._access(strand.lane) if isinstance(strand, Thread) and acquirers(machine) else None
        if (
            access is None
            or access.party is not party
            or access.time != party.time
            or access.of_thread is not of_thread
        ):
            if self._rank is None:
                self._rank = machine.rank_of(self.op)
            access = self._latest = machine.access(self.op, self.verb, self._rank)
            access.of_thread = of_thread
        return access

    def try_one(self, buffer: Buffer, cell: int) -> bool:
        """Checks and records an access to one cell. False if it takes `touch`, to deal with a rival."""
        machine = self._machine
        strand = machine.current
        if not strand.lanes and machine.is_concurrent:  # The most common case, spelt out.
            access, history = self._latest, machine.histories.get(buffer)
            if history is not None and access is not None:
                task = access.party
                if task is strand.task and access.time == task.time:
                    return history.try_one(cell, access, task)
        cells = slice(cell, cell + 1)
        for party, history in levels(machine, buffer, cells):
            if not history.try_one(cell, self._access(party), party):
                return False
        return True

    def has_rival(self, buffer: Buffer, cells: Cells) -> bool:
        return any(
            any(layer.rivals(cells, party))
            for party, history in levels(self._machine, buffer, cells)
            for layer in history.opposed(self.verb)
        )

    def touch(self, buffer: Buffer, cells: Cells, keeps_bits: KeepsBits | None = None) -> None:
        of_thread = None
        for party, history in levels(self._machine, buffer, cells):
            access, has_rivals = self._access(party), False
            for layer in history.opposed(self.verb):
                for rival, positions in layer.rivals(cells, party):
                    has_rivals = True
                    is_harmless = (
                        isinstance(rival.party, Lane)
                        and rival.verb == WRITES
                        and keeps_bits is not None
                        and keeps_bits(positions)
                    )
                    self._report(buffer, _cell_at(cells, positions), access, rival, is_harmless)
            if self.transfer is not None:
                access = Access(IN_FLIGHT, access.actor, self.op, self.verb)
                self.transfer.append((party, access))
                access.of_thread, of_thread = of_thread, of_thread or access
            history.record(cells, access, party, has_rivals)

    def _report(self, buffer: Buffer, cell: int, access: Access, rival: Access, is_harmless: bool) -> None:
        machine = self._machine
        ours, theirs = _described(machine, access), rival.described()
        if ALLOCATES in (access.verb, rival.verb):
            use, allocation = (theirs, ours) if access.verb == ALLOCATES else (ours, theirs)
            raise reports.use_before_allocation(buffer.describe(None), use, allocation)
        if machine.findings.is_new(finding_key(buffer, access.op, rival.op, is_harmless)):
            if is_harmless:
                machine.findings.warn(reports.same_value_stores(buffer.describe(cell), ours, theirs))
            else:
                machine.findings.race(reports.data_race(buffer.describe(cell), ours, theirs))

    def use_after_free(self, buffer: Buffer, cell: int | None) -> Exception:
        machine, free = self._machine, buffer.freed
        assert free is not None
        access = _described(machine, machine.access(self.op, self.verb))
        if self.verb == ALLOCATES:
            return reports.use_before_allocation(buffer.describe(None), free.described(), access)
        is_ordered = machine.current.task.follows(free)
        return reports.use_after_free(buffer.describe(cell), access, free.described(), is_ordered)

    def synchronize(self, buffer: Buffer, cells: Cells) -> None:
        """An atomic update, which acquires from those before it and releases to those after it.

        One whose result is unused acquires nothing: the program cannot know which came before it, so is right only if
        it needs none of them.
        """
        assert self.verb == UPDATES
        found, strand = levels(self._machine, buffer, cells), self._machine.current
        thread = strand if isinstance(strand, Thread) else None
        for party, history in found if self.op.is_used else ():
            history.acquire(cells, party)
            if thread is not None and party is thread.task:  # so that the thread can pass it on
                history.acquire(cells, thread.lane)
        if count_of(cells) > 1 or not self.try_one(buffer, _cell_at(cells, None)):
            self.touch(buffer, cells)
        for party, history in found:
            clock = party.publish()
            if thread is not None and party is thread.task:
                clock = join(thread.launch.clock_before, thread.lane.publish())
            history.release(cells, clock)


def _described(machine: Machine, access: Access) -> reports.Access:
    """Of the current strand, whose thread is known at any level."""
    described = access.described()
    if described.iteration is None:
        described.thread = machine.current.ids
    return described


def check_free(machine: Machine, buffer: Buffer, free: Access) -> None:
    """Every access to `buffer` has to happen before `free`."""
    if buffer.freed is not None:
        raise reports.use_after_free(buffer.describe(None), _described(machine, free), buffer.freed.described())
    strand = machine.current
    if any(lane.team.past is not None for lane in strand.lanes):
        levels(machine, buffer, slice(0, len(buffer.data)))
    for party, histories in [*[(lane, lane.team.histories) for lane in strand.lanes], (strand.task, machine.histories)]:
        history = histories.pop(buffer, None)
        for layer in [] if history is None else history.opposed(WRITES):
            for rival, _ in layer.rivals(slice(0, layer.size), party):
                ours = _described(machine, Access(party, free.actor, free.op, FREES))
                if rival.verb == ALLOCATES:
                    raise reports.use_before_allocation(buffer.describe(None), ours, rival.described())
                raise reports.early_free(buffer.describe(None), ours, rival.described())
