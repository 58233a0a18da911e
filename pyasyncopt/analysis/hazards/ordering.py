"""Whether one event may be ordered before another, counting what code that was not followed could do."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Final, final

from pyasyncopt.analysis.token_graph import Event
from pyasyncopt.analysis.unfolding.trace import Trace

_SEARCH_STEPS_PER_EVENT: Final = 8
_SPARE_SEARCH_STEPS: Final = 20_000


@final
class Ordering:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._steps_left = _SEARCH_STEPS_PER_EVENT * len(trace.graph.events) + _SPARE_SEARCH_STEPS

    def may_precede(self, one: Event, other: Event) -> bool:
        """The outside can lead from a release after `one` to an acquire before `other`, unless that one is earlier."""
        if one.precedes(other):
            return True
        if not self.follows_outside(other):
            return False
        releases = self._nearest(one, self._trace.releases, lambda event: self._consequences[event.number])
        acquires = self._nearest(other, self._trace.acquires, lambda event: event.causes)
        self._steps_left -= len(releases) * len(acquires)
        if self._steps_left < 0:
            return True
        return not all(acquire.precedes(release) for release in releases for acquire in acquires)

    def follows_outside(self, event: Event) -> bool:
        return event in self._after_acquires

    @cached_property
    def _consequences(self) -> list[list[Event]]:
        return self._trace.graph.consequences()

    @cached_property
    def _after_acquires(self) -> set[Event]:
        reached, pending = set(self._trace.acquires), list(self._trace.acquires)
        while pending:
            for event in self._consequences[pending.pop().number]:
                if event not in reached:
                    reached.add(event)
                    pending.append(event)
        return reached

    def _nearest(self, start: Event, wanted: set[Event], neighbours: Callable[[Event], list[Event]]) -> list[Event]:
        found, seen, pending = [], {start}, [start]
        while pending and self._steps_left >= 0:
            event = pending.pop()
            if event in wanted:
                found.append(event)
                continue
            self._steps_left -= len(neighbours(event))
            pending += [neighbour for neighbour in neighbours(event) if neighbour not in seen]
            seen.update(neighbours(event))
        return found
