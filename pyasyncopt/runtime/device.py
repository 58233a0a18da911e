"""The simulated GPU: it runs a kernel one block at a time, and has the threads meet at barriers and collectives."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import prod
from typing import Any, Final, final

from pyasyncopt.hazards.reports import Triple, counted, describe_actor, on_line
from pyasyncopt.ir.diagnostics import DiagnosticError, error_at
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.runtime.code import Fault, Routine
from pyasyncopt.runtime.limits import MOST_STRANDS
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.memory import SCOPED, View, allocate, free, spell_sizes
from pyasyncopt.runtime.strands import BLOCKED, FINISHED, RUNNABLE, Strand, Task, Thread

SUBGROUP_SIZE: Final = 32


@final
class Meeting:
    """An op at which threads wait for each other. `conclude` is given those that came, in the order of their ranks.

    In a subgroup, `quorum` gives the number of lanes that are expected; without one, the whole block is. Fewer may come
    unless the op `is_uniform`.
    """

    def __init__(
        self,
        op: Operation,
        conclude: Callable[[list[Thread]], None],
        quorum: Callable[[Thread], int] | None = None,
        is_uniform: bool = True,
    ) -> None:
        self.op = op
        self.conclude = conclude
        self.quorum = quorum
        self.is_uniform = is_uniform

    def attend(self, strand: Strand, registers: object) -> None:
        thread = as_thread(strand)
        thread.state = BLOCKED
        thread.meeting = self


@final
class Launch:
    """One run of a kernel, which is all that `task` does."""

    def __init__(self, task: Task, grid: Triple, block: Triple, cluster: Triple, shared_bytes: int) -> None:
        if min(*grid, *block, shared_bytes) < 0 or min(cluster) < 1:
            raise Fault(
                f"cannot launch {spell_sizes(grid)} blocks of {spell_sizes(block)} threads: a size is not positive"
            )
        if prod(block) > MOST_STRANDS:
            raise Fault(f"a block of {spell_sizes(block)} threads is past the limit of {MOST_STRANDS}")
        self.task = task
        self.grid = grid
        self.block = block
        self.cluster = cluster
        self.shared_bytes = shared_bytes

    def run(self, machine: Machine, kernel: Routine, arguments: list[Any]) -> int:
        """Gives the steps that all the threads took."""
        template = kernel.registers(arguments)
        thread_ids = [_id_of(rank, self.block) for rank in range(prod(self.block))]
        steps = machine.steps
        for rank in _block_order(machine, prod(self.grid) if thread_ids else 0):
            workgroup = Workgroup(machine, self, _id_of(rank, self.grid))
            workgroup.run(
                [Thread(workgroup, rank, id, kernel.entry, template.copy()) for rank, id in enumerate(thread_ids)]
            )
        return machine.steps - steps


def _block_order(machine: Machine, count: int) -> Iterator[int]:
    """Any two blocks may come in either order, and a huge grid costs no memory."""
    if machine.random is None or not count:
        return iter(range(count))
    start, step = machine.random.randrange(count), machine.random.choice([1, -1])
    return ((start + step * index) % count for index in range(count))


def _id_of(rank: int, sizes: Triple) -> Triple:
    return rank % sizes[0], rank // sizes[0] % sizes[1], rank // (sizes[0] * sizes[1])


@final
class Workgroup:
    __slots__ = ("_machine", "_memory", "id", "launch")

    def __init__(self, machine: Machine, launch: Launch, id: Triple) -> None:
        self.launch = launch
        self.id = id
        self._machine = machine
        self._memory: dict[object, View] = {}

    def shared(self, key: object, origin: Value | str, type: Type, sizes: tuple[int, ...] = ()) -> View:
        """The memory that all the threads of this block know by `key`."""
        view = self._memory.get(key)
        if view is None:
            view = self._memory[key] = allocate(self._machine, origin, type, SCOPED, sizes)
        return view

    def run(self, threads: list[Thread]) -> None:
        machine = self._machine
        runnable = threads.copy()
        while runnable:
            for thread in machine.in_some_order(runnable):
                machine.take_turn(thread)
            runnable = [thread for thread in runnable if thread.state == RUNNABLE] or _conclude_meetings(threads)
        machine.current = task = self.launch.task
        for view in self._memory.values():
            free(machine, view.buffer, task.actor.op)
        self._memory.clear()


def _conclude_meetings(threads: list[Thread]) -> list[Thread]:
    """Called when no thread can run. Gives those that now can."""
    if all(thread.state == FINISHED for thread in threads):
        return []
    released: list[Thread] = []
    for start in range(0, len(threads), SUBGROUP_SIZE):
        released += _conclude_in_subgroup(threads[start : start + SUBGROUP_SIZE])
    if released:
        return released
    present = _by_meeting(threads)
    meeting, members = next(iter(present.items()))
    released = _release(meeting, members) if len(members) == len(threads) else _release_stragglers(present)
    if not released:
        raise _divergence(present, threads)
    return released


def _conclude_in_subgroup(lanes: list[Thread]) -> list[Thread]:
    present = {meeting: members for meeting, members in _by_meeting(lanes).items() if meeting.quorum is not None}
    for meeting, members in present.items():
        assert meeting.quorum is not None
        if all(lane.meeting is meeting for lane in lanes[: max(meeting.quorum(members[0]), 0)]):
            return _release(meeting, members)
    return _release_stragglers(present)


def _by_meeting(threads: list[Thread]) -> dict[Meeting, list[Thread]]:
    present: dict[Meeting, list[Thread]] = {}
    for thread in threads:
        if thread.meeting is not None:
            present.setdefault(thread.meeting, []).append(thread)
    return present


def _release_stragglers(present: dict[Meeting, list[Thread]]) -> list[Thread]:
    """The threads have diverged. Of those that need not wait for the others, the furthest behind go on."""
    optional = [meeting for meeting in present if not meeting.is_uniform]
    if not optional:
        return []
    meeting = min(optional, key=lambda meeting: _progress(present[meeting][0], meeting.op))
    return _release(meeting, present[meeting])


def _progress(thread: Thread, op: Operation) -> list[list[tuple[int, int, int]]]:
    """Where in the text `thread` stands: at each of its calls, outermost first, and then at `op`."""
    ops, frame = [op], thread.caller
    while frame is not None:
        ops.append(frame.op)
        frame = frame.caller
    return [_textual_position(each) for each in reversed(ops)]


def _textual_position(op: Operation) -> list[tuple[int, int, int]]:
    position = []
    while (outer := op.parent_op) is not None:
        block = op.block
        position.append((outer.regions.index(block.region), block.region.blocks.index(block), block.ops.index(op)))
        op = outer
    return position[::-1]


def _release(meeting: Meeting, threads: list[Thread]) -> list[Thread]:
    meeting.conclude(threads)
    for thread in threads:
        thread.state = RUNNABLE
        thread.meeting = None
    return threads


def _divergence(present: dict[Meeting, list[Thread]], threads: list[Thread]) -> DiagnosticError:
    meeting = min(present, key=lambda meeting: meeting.quorum is None)  # a stuck subgroup keeps its block waiting too
    if meeting.quorum is not None:
        start = present[meeting][0].rank // SUBGROUP_SIZE * SUBGROUP_SIZE
        threads = threads[start : start + SUBGROUP_SIZE]
    absent = [thread for thread in threads if thread.meeting is not meeting]
    other = absent[0].meeting
    reached = f"{len(threads) - len(absent)} of {counted(len(threads), 'thread')}"
    elsewhere = "has ended without it" if other is None else f"waits at the {other.op.name}{on_line(other.op)}"
    who = describe_actor(absent[0].actor, absent[0].ids)
    return error_at(
        meeting.op.location, f"divergent barrier: only {reached} reach this {meeting.op.name}; {who} {elsewhere}"
    )


def as_thread(strand: Strand) -> Thread:
    if not isinstance(strand, Thread):
        raise Fault("this op can only run in a kernel")
    return strand
