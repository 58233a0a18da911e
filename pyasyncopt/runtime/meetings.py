"""Where the threads of a block or a subgroup wait for each other: barriers, reductions, shuffles."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, final

from pyasyncopt.hazards.reports import counted, describe_actor, on_line
from pyasyncopt.interfaces.kernels import SUBGROUP_SIZE
from pyasyncopt.ir.diagnostics import DiagnosticError, error_at
from pyasyncopt.ir.operation import Operation
from pyasyncopt.numerics.integers import UndefinedResult
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.strands import BLOCKED, FINISHED, RUNNABLE, Strand, Thread, as_thread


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


class _Spot(NamedTuple):
    """Threads that reach one op through different calls do not meet. The innermost call is first."""

    meeting: Meeting
    calls: tuple[Operation, ...]


def _spot(thread: Thread) -> _Spot | None:
    calls, frame = [], thread.caller
    while frame is not None:
        calls.append(frame.op)
        frame = frame.caller
    return None if thread.meeting is None else _Spot(thread.meeting, tuple(calls))


def _by_spot(threads: list[Thread]) -> dict[_Spot, list[Thread]]:
    present: dict[_Spot, list[Thread]] = {}
    for thread in threads:
        if (spot := _spot(thread)) is not None:
            present.setdefault(spot, []).append(thread)
    return present


def conclude_meetings(machine: Machine, threads: list[Thread], can_others_come: bool) -> list[Thread]:
    """Gives the threads of a block that can now go on."""
    if all(thread.meeting is None for thread in threads):
        return []
    released: list[Thread] = []
    if any(thread.meeting is not None and thread.meeting.quorum is not None for thread in threads):
        for start in range(0, len(threads), SUBGROUP_SIZE):
            released += _conclude_in_subgroup(machine, threads[start : start + SUBGROUP_SIZE])
    if released or can_others_come:
        return released
    present = _by_spot(threads)
    spot, members = next(iter(present.items()))
    is_whole = len(members) == len(threads)
    released = _release(machine, spot, members) if is_whole else _release_stragglers(machine, present)
    if not released:
        raise _divergence(present, threads)
    return released


def _conclude_in_subgroup(machine: Machine, lanes: list[Thread]) -> list[Thread]:
    present = {spot: members for spot, members in _by_spot(lanes).items() if spot.meeting.quorum is not None}
    for spot, members in present.items():
        assert spot.meeting.quorum is not None
        expected = lanes[: max(spot.meeting.quorum(members[0]), 0)]
        if members[: len(expected)] == expected or members[0].rank >= lanes[0].rank + len(expected):
            return _release(machine, spot, members)
    return [] if any(lane.state == RUNNABLE for lane in lanes) else _release_stragglers(machine, present)


def _release_stragglers(machine: Machine, present: dict[_Spot, list[Thread]]) -> list[Thread]:
    """The threads have diverged. Of those that need not wait for the others, the furthest behind go on."""
    optional = [spot for spot in present if not spot.meeting.is_uniform]
    if not optional:
        return []
    spot = min(optional, key=lambda spot: [machine.rank_of(op) for op in (*reversed(spot.calls), spot.meeting.op)])
    return _release(machine, spot, present[spot])


def _release(machine: Machine, spot: _Spot, threads: list[Thread]) -> list[Thread]:
    """What the op does to memory, the first of the threads does."""
    machine.become(threads[0])
    for thread in threads:
        thread.state = RUNNABLE
        thread.meeting = None
    try:
        spot.meeting.conclude(threads)
    except (Fault, UndefinedResult) as fault:
        raise machine.located(spot.meeting.op, str(fault)) from None
    return threads


def _divergence(present: dict[_Spot, list[Thread]], threads: list[Thread]) -> DiagnosticError:
    spot = min(present, key=lambda spot: spot.meeting.quorum is None)  # a stuck subgroup keeps its block waiting too
    op = spot.meeting.op
    if spot.meeting.quorum is not None:
        start = present[spot][0].rank // SUBGROUP_SIZE * SUBGROUP_SIZE
        threads = threads[start : start + SUBGROUP_SIZE]
    absent = [thread for thread in threads if _spot(thread) != spot]
    other = _spot(absent[0])
    if other is None or absent[0].state == FINISHED:
        elsewhere = "has ended without it"
    elif other.meeting is spot.meeting:
        call = next((call for call in other.calls if call not in spot.calls), op)
        elsewhere = f"reaches it through another call{on_line(call)}"
    else:
        elsewhere = f"waits at the {other.meeting.op.name}{on_line(other.meeting.op)}"
    reached = f"{len(threads) - len(absent)} of {counted(len(threads), 'thread')}"
    who = describe_actor(absent[0].actor, absent[0].ids)
    return error_at(op.location, f"divergent barrier: only {reached} reach this {op.name}; {who} {elsewhere}")
