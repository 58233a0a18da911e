"""The token graph: events, and which of them are ordered before which.

Events are laid out on chains, and each has a vector clock over the chains. Clocks share their structure, so an event
costs a few words, and asking whether one event precedes another costs a few steps, however large the graph.
"""

from __future__ import annotations

from heapq import heappop, heappush
from typing import final

from pyasyncopt.hazards.clocks import ZERO, Clock, join


@final
class Event:
    """Something that happens after its `causes`. The fields from `rank` on are set when it is settled."""

    __slots__ = ("before", "causes", "chain", "clock", "number", "rank", "time")

    def __init__(self, number: int, causes: list[Event]) -> None:
        self.number = number
        self.causes = causes
        self.rank = -1  # its place in one order in which everything can happen
        self.chain = 0
        self.time = 1
        self.before = ZERO  # covers the events before this one
        self.clock = ZERO  # covers this one too

    @property
    def is_settled(self) -> bool:
        return self.rank >= 0

    def is_covered_by(self, clock: Clock) -> bool:
        return clock.time_of(self.chain) >= self.time

    def precedes(self, other: Event) -> bool:
        """An event precedes itself."""
        return self.is_covered_by(other.clock)


@final
class TokenGraph:
    def __init__(self) -> None:
        self.events: list[Event] = []
        self._chain_lengths: list[int] = []
        self._settled = 0

    def add(self, causes: list[Event]) -> Event:
        """A new event, which can be given more causes until it is settled."""
        event = Event(len(self.events), causes)
        self.events.append(event)
        return event

    def add_settled(self, causes: list[Event]) -> Event:
        event = self.add(causes)
        self._settle(event)
        return event

    def consequences(self) -> list[list[Event]]:
        """For each event, by its number, those that it is a cause of."""
        consequences: list[list[Event]] = [[] for _ in self.events]
        for event in self.events:
            for cause in event.causes:
                consequences[cause.number].append(event)
        return consequences

    def settle_all(self) -> None:
        """Settles every event, oldest first, but for those on or after a cycle."""
        consequences = self.consequences()
        missing = [len(event.causes) for event in self.events]
        ready = [number for number, count in enumerate(missing) if not count]
        while ready:
            number = heappop(ready)
            self._settle(self.events[number])
            for event in consequences[number]:
                missing[event.number] -= 1
                if not missing[event.number]:
                    heappush(ready, event.number)

    @property
    def has_cycle(self) -> bool:
        return self._settled < len(self.events)

    def _settle(self, event: Event) -> None:
        lengths = self._chain_lengths
        chain = -1
        for cause in event.causes:
            event.before = join(event.before, cause.clock)
            if lengths[cause.chain] == cause.time:  # The last such cause is preferred: the awaited, not the waiter.
                chain = cause.chain
        if chain < 0:
            chain = len(lengths)
            lengths.append(0)
        lengths[chain] += 1
        event.chain, event.time = chain, lengths[chain]
        event.clock = event.before.with_time(chain, event.time)
        event.rank = self._settled
        self._settled += 1
