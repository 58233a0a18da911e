"""What is sure to be done, as bit masks, and how that changes where paths meet and loops go round.

There is a bit for each step: all its executions so far, in this iteration of the loops around the place at hand. Above
those, each of the loops has a bit for each of its steps and ages. A bit whose class is empty counts as done.
"""

from __future__ import annotations

from typing import NamedTuple, final

from pyasyncopt.ir.operation import Value
from pyasyncopt.passes.async_insert_deps.outline import Flow, Need, Step, mask

# A token of the program, or one that could be made for a need.
Token = Value | Need


class Knowledge(NamedTuple):
    """What is done when the program gets somewhere, and what is once each of some tokens is ready."""

    done: int
    tokens: dict[Token, int]

    def meet(self, other: Knowledge | None) -> Knowledge:
        if other is None:
            return self
        tokens = {token: done & other.tokens.get(token, 0) for token, done in self.tokens.items()}
        return Knowledge(self.done & other.done, {**dict.fromkeys(other.tokens, 0), **tokens})


@final
class Ages:
    """The bits of one loop, which start at `base`. Those of the loops inside it are higher.

    They stay after the loop, with one more age for its last iteration, since several tokens may cover a step together.
    """

    def __init__(self, loop: Flow, base: int) -> None:
        self.loop = loop
        self._base = base
        self._count = loop.end - loop.first
        self._plane = mask(0, self._count)
        self._last = base + self._count * len(loop.ages)
        self.end = self._last + self._count
        self.all = mask(base, self._last)
        self._others = mask(0, base) & ~mask(loop.first, loop.end)

    def shift_of(self, age: int) -> int:
        """How far above a step's own bit that of its `age` is."""
        return self._base + (age - 1) * self._count - self.loop.first

    def _planes(self, done: int) -> list[int]:
        starts = [self.loop.first + (self.shift_of(age) if age else 0) for age in [0, *self.loop.ages]]
        return [done >> start & self._plane for start in starts]

    def _older(self, done: int) -> int:
        *planes, oldest = self._planes(done)
        planes[self.loop.exact] &= oldest
        return done & self._others | sum(plane << self._base + at * self._count for at, plane in enumerate(planes))

    def _merged(self, done: int) -> int:
        return self.completed(done & (self._others | self.all) | self._planes(done)[0] << self._last)

    def completed(self, done: int) -> int:
        """After the loop, a step is done if all its ages are."""
        steps = done >> self._last & self._plane
        for plane in self._planes(done)[1:] if steps else ():
            steps &= plane
        return done | steps << self.loop.first

    def is_done(self, step: Step, age: int, done: int) -> bool:
        """After the loop."""
        shift = self.shift_of(age) if age else self._last - self.loop.first
        return bool((done | done >> shift) >> step.number & 1)

    def _need(self, need: Need, age: int) -> Need:
        return Need(need.work, self.loop, age) if age else need

    def next_iteration(self, known: Knowledge) -> Knowledge:
        """Notes in the loop where the token of an age has to gather two."""
        loop = self.loop
        tokens: dict[Token, int] = {token: done for token, done in known.tokens.items() if isinstance(token, Value)}
        for work in loop.work:
            *by_age, oldest = [known.tokens[self._need(Need(work), age)] for age in [0, *loop.ages]]
            if oldest & ~by_age[loop.exact]:
                loop.joined.add(work)
                by_age[loop.exact] |= oldest
            tokens.update({Need(work, loop, age): done for age, done in zip(loop.ages, by_age, strict=True)})
        return Knowledge(self._older(known.done), {token: self._older(done) for token, done in tokens.items()})

    def after(self, known: Knowledge) -> Knowledge:
        """Notes in the loop which tokens stand for all the executions of each step."""
        loop = self.loop
        tokens: dict[Token, int] = {token: done for token, done in known.tokens.items() if isinstance(token, Value)}
        for work in loop.work:
            done = known.done
            for age in [0, *loop.ages]:
                more = known.tokens[self._need(Need(work), age)]
                if more & ~done:
                    loop.final_ages.setdefault(work, set()).add(age)
                    done |= more
            tokens[Need(work)] = done
            tokens.update({Need(work, loop, age): known.tokens[Need(work, loop, age)] for age in loop.ages})
        return Knowledge(self._merged(known.done), {token: self._merged(done) for token, done in tokens.items()})
