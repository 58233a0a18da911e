"""Copies that go on beside the strand that starts them: DMA with its tags, and a thread's groups of copies.

The data moves at once. The accesses stay in flight, unordered with everything, until a wait makes them the waiter's.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, final

from pyasyncopt.hazards.reports import READS, name_of
from pyasyncopt.interfaces.kernels import AwaitsCopies, CommitsCopies
from pyasyncopt.interfaces.memory import accesses_of
from pyasyncopt.interfaces.order import EndsTransfer, StartsTransfer
from pyasyncopt.ir.operation import Operation
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.awaitables import Token
from pyasyncopt.runtime.code import Fault, Registers
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.memory import View, subscripted
from pyasyncopt.runtime.parties import Access, Lane, Party
from pyasyncopt.runtime.sites import Site, move
from pyasyncopt.runtime.statements.accesses import Block, element_registers
from pyasyncopt.runtime.strands import Strand, Task

Transfer = list[tuple[Party, Access]]  # each access, with the party that started it


@contextmanager
def in_flight(machine: Machine, *sites: Site) -> Iterator[Transfer]:
    transfer: Transfer = []
    machine.transfers += 1
    machine.is_concurrent = machine.is_watching = True
    for site in sites:
        site.watch.transfer = transfer
    yield transfer


def _complete(machine: Machine, transfer: Transfer) -> None:
    strand = machine.current
    machine.transfers -= 1
    for starter, access in transfer:
        if isinstance(starter, Lane):
            access.hand_to(next((lane for lane in strand.lanes if lane.team is starter.team), starter))
        else:
            access.hand_to(machine.access(access.op, READS).party)


# Groups of copies


@final
class Queue:
    """The copies of one strand: those that are `open`, and the groups that it has made of earlier ones."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.open: list[Transfer] = []
        self._groups: deque[list[Transfer]] = deque()

    def commit(self) -> None:
        self._groups.append(self.open)
        self.open = []

    def wait(self, pending: int, is_last: bool = False) -> None:
        if is_last:
            self.commit()
        while len(self._groups) > max(pending, 0):
            for transfer in self._groups.popleft():
                _complete(self._machine, transfer)


def queue_of(machine: Machine) -> Queue:
    strand = machine.current
    if strand.queue is None:
        strand.queue = Queue(machine)
    return strand.queue


def commit_copies(assembler: Assembler, op: Operation, statement: CommitsCopies) -> None:
    machine = assembler.machine
    assembler.add(lambda: queue_of(machine).commit(), [], [], lanes=lambda group: group.copies.commit())


def await_copies(assembler: Assembler, op: Operation, statement: AwaitsCopies) -> None:
    machine, pending = assembler.machine, statement.pending(op)
    assembler.add(lambda: queue_of(machine).wait(pending), [], [], lanes=lambda group: group.copies.wait(pending))


# DMA


@final
class _Signal(Token):
    def why_not_ready(self) -> str:
        return "no transfer signals it"


@final
class _Tag:
    """A wait ends all the transfers on its tag, and each of those lets one wait pass."""

    def __init__(self) -> None:
        self.transfers: list[Transfer] = []
        self.passes = 0
        self.signal: _Signal | None = None


def _tag(machine: Machine, view: View, cell: int) -> _Tag:
    return machine.remembered((_Tag, view.buffer, cell), _Tag)


def start_dma(assembler: Assembler, op: Operation) -> None:
    """For an op that `StartsTransfer`, and copies the elements that it reads to those that it writes."""
    machine, statement = assembler.machine, op.definition.interface(StartsTransfer)
    assert statement is not None
    source, target = [Block(assembler, access) for access in accesses_of(op) or ()]
    tag = statement.tag(op)
    tag_view, *tag_indices = element_registers(assembler, tag)

    def start(strand: Strand, r: Registers) -> None:
        signalled = _tag(machine, r[tag_view], r[tag_view].cell([r[index] for index in tag_indices], tag.memref))
        ends: list[Any] = [block.find([r[input] for input in block.inputs]) for block in (source, target)]
        (origin, origins, _), (destination, destinations, _) = ends
        count = min(len(origins), len(destinations))  # The last stride may be short.
        with in_flight(machine, source.site, target.site) as transfer:
            move(origin.buffer, origins[:count], source.site, destination.buffer, destinations[:count], target.site)
        signalled.transfers.append(transfer)
        signalled.passes += 1
        if signalled.signal is not None and isinstance(strand, Task):
            signalled.signal.set(strand, op)
            signalled.signal = None

    assembler.action(start)


def await_tag(assembler: Assembler, op: Operation, statement: EndsTransfer) -> None:
    machine, tag = assembler.machine, statement.tag(op)
    view, *indices = element_registers(assembler, tag)
    again = assembler.begin_code()

    def wait(strand: Strand, r: Registers) -> None:
        at = [r[index] for index in indices]
        signalled = _tag(machine, r[view], r[view].cell(at, tag.memref))
        if signalled.passes:
            signalled.passes -= 1
            while signalled.transfers:
                _complete(machine, signalled.transfers.pop())
        elif isinstance(strand, Task):  # Another task may yet start the transfer.
            signalled.signal = signalled.signal or _Signal(machine, None)
            signalled.signal.wait(strand, op, tag.memref)
            strand.code = again
        else:
            raise Fault(f"deadlock: no transfer signals {subscripted(name_of(tag.memref), at)}")

    assembler.action(wait)
