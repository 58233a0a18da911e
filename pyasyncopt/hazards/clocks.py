"""Vector clocks that share their structure.

A clock says, for each strand, up to which time its accesses happen before now. It is an immutable radix tree: starting
a task copies nothing, and a join costs only where the two clocks differ.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any, Final, final

_BITS: Final = 4
_WIDTH: Final = 1 << _BITS


@final
class Clock:
    """Entry `i` covers the strands from `i << shift` on: a time if `shift` is 0, else a clock of any smaller shift."""

    __slots__ = ("entries", "shift")

    def __init__(self, shift: int, entries: list[Any]) -> None:
        self.shift = shift
        self.entries = entries

    def time_of(self, strand: int) -> int:
        clock = self
        while (index := strand >> clock.shift) < _WIDTH:
            if not clock.shift:
                time: int = clock.entries[index]
                return time
            strand -= index << clock.shift
            clock = clock.entries[index]
        return 0

    def with_time(self, strand: int, time: int) -> Clock:
        shift = self.shift
        if strand >> shift < _WIDTH:
            entries = self.entries.copy()
        else:
            shift = (strand.bit_length() - 1) // _BITS * _BITS
            entries = [self] + [ZERO] * (_WIDTH - 1)
        index = strand >> shift
        entries[index] = entries[index].with_time(strand - (index << shift), time) if shift else time
        return Clock(shift, entries)


ZERO: Final = Clock(0, [0] * _WIDTH)


def join(one: Clock, other: Clock) -> Clock:
    """The later time for each strand. It is `one` itself if `other` adds nothing."""
    if one is other or other is ZERO:
        return one
    return other if one is ZERO else _join_distinct(one, other)


# Remembered, because many tasks may join the same two large subtrees: those of two groups, say.
@lru_cache(maxsize=4096)
def _join_distinct(one: Clock, other: Clock) -> Clock:
    if one.shift > other.shift:
        entries = [join(one.entries[0], other), *one.entries[1:]]
    elif one.shift < other.shift:
        entries = [join(one, other.entries[0]), *other.entries[1:]]
    elif one.shift:
        entries = [a if a is b or b is ZERO else join(a, b) for a, b in zip(one.entries, other.entries, strict=True)]
    else:
        entries = [a if a > b else b for a, b in zip(one.entries, other.entries, strict=True)]
    shift = max(one.shift, other.shift)
    if shift == one.shift and entries == one.entries:
        return one
    return other if shift == other.shift and entries == other.entries else Clock(shift, entries)
