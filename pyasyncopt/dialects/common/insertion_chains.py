"""Extractions from long chains of insertions, in linear time.

A fold looks back past `LOOK_BACK` insertions. Beyond that, one sweep serves all the extractions from the chain.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, NamedTuple

from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.rewrite.rewriter import Rewriter

LOOK_BACK: Final = 256

Position = tuple[int, ...]


class InsertionChains(NamedTuple):
    """`dest` is the operand that `insert` inserts into. `position` gives the leading indices that are known."""

    insert: OpDef
    dest: int
    extract: OpDef
    position: Callable[[Operation], Position]

    def skip_insertions(self, op: Operation, rewriter: Rewriter) -> bool:
        """Moves `op`, and each other extraction from its chain, back to the last insertion that may concern it."""
        start = self._start_of_long_chain(op)
        if start is None:
            return False
        history = _History(start)
        pending: list[Operation | None] = [*self._users(start, self.insert, self.dest)]
        while pending:
            link = pending.pop()
            if link is None:  # all that builds on the newest link is done
                history.pop()
                continue
            history.push(link.result, self.position(link))
            for extraction in self._users(link.result, self.extract, 0):
                source = history.last_change(self.position(extraction))
                if source is not link.result:
                    rewriter.set_operand(extraction, 0, source)
            pending += [None, *self._users(link.result, self.insert, self.dest)]
        return True

    def _start_of_long_chain(self, extraction: Operation) -> Value | None:
        """None unless it has `LOOK_BACK` insertions to skip."""
        value, wanted = extraction.operands[0], self.position(extraction)
        seen: set[Operation] = set()  # in a graph region, the insertions may form a cycle
        while (link := value.defined_by(self.insert)) is not None:
            if link in seen or (len(seen) < LOOK_BACK and _overlap(self.position(link), wanted)):
                return None
            seen.add(link)
            value = link.operands[self.dest]
        return value if len(seen) >= LOOK_BACK else None

    @staticmethod
    def _users(value: Value, definition: OpDef, operand: int) -> list[Operation]:
        return [use.owner for use in value.uses() if use.owner.definition is definition and use.index == operand]


def _overlap(first: Position, second: Position) -> bool:
    return first[: len(second)] == second[: len(first)]


def _prefixes(position: Position) -> list[Position]:
    return [position[:length] for length in range(len(position) + 1)]


class _History:
    """The links from the start of a chain to some place in it."""

    def __init__(self, start: Value) -> None:
        self._values = [start]
        self._positions: list[Position] = []
        # The numbers of the links that insert exactly at a position, and of those that insert anywhere within it.
        self._at: dict[Position, list[int]] = {}
        self._within: dict[Position, list[int]] = {}

    def push(self, value: Value, position: Position) -> None:
        for links in self._lists(position):
            links.append(len(self._values))
        self._values.append(value)
        self._positions.append(position)

    def pop(self) -> None:
        self._values.pop()
        for links in self._lists(self._positions.pop()):
            links.pop()

    def _lists(self, position: Position) -> list[list[int]]:
        return [self._at.setdefault(position, []), *[self._within.setdefault(part, []) for part in _prefixes(position)]]

    def last_change(self, position: Position) -> Value:
        candidates = [self._within.get(position), *map(self._at.get, _prefixes(position))]
        return self._values[max((links[-1] for links in candidates if links), default=0)]
