"""The threads of a launch that are followed, and where they meet."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple, final

from pyasyncopt.analysis.token_graph import Event, TokenGraph
from pyasyncopt.analysis.unfolding.scalars import Guard, Scalar, unknown
from pyasyncopt.analysis.unfolding.trace import Hazard, Phase, Place, View
from pyasyncopt.hazards import reports
from pyasyncopt.interfaces.kernels import SUBGROUP_SIZE
from pyasyncopt.ir.operation import Operation


@final
class Workgroup:
    def __init__(self, graph: TokenGraph) -> None:
        self.memory: dict[object, View] = {}
        self.threads: list[Thread] = []
        self._graph = graph
        self._barriers: dict[Phase, Event] = {}

    def barrier(self, phase: Phase) -> Event:
        """The event at which the threads pass the barrier that ends `phase`."""
        if phase not in self._barriers:
            self._barriers[phase] = self._graph.add([])
        return self._barriers[phase]


class Meeting(NamedTuple):
    """An op that the first `lanes` of a subgroup have to reach through the same `calls`, or with 0, a whole block."""

    op: Operation
    calls: tuple[Operation, ...]
    lanes: int


@final
class Thread:
    """`ids` and `sizes` are x, y and z among the blocks, and then in its block. It runs under `guard`."""

    def __init__(
        self, launch: Operation, group: Workgroup, ids: list[Scalar], sizes: list[Scalar], guard: Guard
    ) -> None:
        self.launch = launch
        self.group = group
        self.ids = ids
        self.sizes = sizes
        self.guard = guard
        self.rank: Scalar = 0  # in its block
        self.allocations: Counter[object] = Counter()  # of workgroup memory, by each op
        self.meetings: list[tuple[Meeting, Place]] = []
        self.is_sure = True  # of all its meetings so far
        self.end: Place | None = None
        self.swaps: dict[Scalar, tuple[Scalar, int]] = {}  # for what it got: what it gave, and the bits between the two
        self._agreed: dict[Scalar, int] = {}  # Lanes that differ only in these bits have the same value.

    def combine(self, op: Operation, one: Scalar, other: Scalar) -> Scalar | None:
        """The result of a commutative `op`, if it is a step of a butterfly: both lanes of a swap then come to it."""
        for own, received in ((one, other), (other, one)):
            given, bits = self.swaps.get(received, (None, 0))
            if given == own and isinstance(self.rank, int):
                bits |= self._agreed.get(own, 0)
                result = unknown(likeness=hash((op, self.group, bits, self.rank & ~bits)))
                self._agreed[result] = bits
                return result
        return None


def find_divergence(group: Workgroup) -> Hazard | None:
    threads = [thread for thread in group.threads if isinstance(thread.rank, int)]
    widths = {meeting.lanes for thread in threads for meeting, _ in thread.meetings}
    for lanes in sorted(widths, reverse=True):  # A stuck subgroup keeps its block waiting too.
        teams: dict[int, list[Thread]] = {}
        for thread in threads:
            assert isinstance(thread.rank, int)
            subgroup, lane = divmod(thread.rank, SUBGROUP_SIZE)
            if not lanes or lane < lanes:
                teams.setdefault(subgroup if lanes else 0, []).append(thread)
        for team in teams.values():
            if (hazard := _divergence(team, lanes)) is not None:
                return hazard
    return None


def _divergence(team: list[Thread], lanes: int) -> Hazard | None:
    routes = [[entry for entry in thread.meetings if entry[0].lanes == lanes] for thread in team]
    longest = max(routes, key=len)
    for thread, route in zip(team, routes, strict=True):
        for index, (meeting, place) in enumerate(longest):
            if index < len(route) and route[index][0] == meeting:
                continue
            other, absent = route[index] if index < len(route) else (None, thread.end if thread.is_sure else None)
            if absent is None:
                break
            present, missing = [reports.describe_actor(each.actor, each.thread) for each in (place, absent)]
            error = reports.divergent_barrier(meeting.op, present, missing, other and other.op)
            if other is not None and other.op is meeting.op:
                call = next(own for own, theirs in zip(meeting.calls, other.calls, strict=False) if own is not theirs)
                error.note(call.location, f"{present} comes through this call")
            return Hazard(error, [place], meeting.op)
    return None
