"""Which steps touch the same memory. Masks narrow the field, so that few pairs are tried one by one."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import accumulate
from operator import or_
from typing import Final, NamedTuple, final

from pyasyncopt.analysis.footprints.aliasing import Footprints
from pyasyncopt.analysis.footprints.extents import WRITING, Gap, Origin, Root, Touch, may_conflict
from pyasyncopt.analysis.footprints.polynomials import interval
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.async_insert_deps.outline import Step

_FEW: Final = 16  # steps on one buffer, which need no index
_TRIES_PER_TOUCH: Final = 32
_SPARE_TRIES: Final = 50_000


class Moment(NamedTuple):
    """The `phases` of the loops around a step. It may be known too in which phase a loop at `depth` has ended."""

    phases: tuple[int, ...] = ()
    ending: tuple[Operation, int] | None = None
    depth: int = 0

    def allows(self, touch: Touch) -> bool:
        ending = touch.extent.ending
        return ending is None or self.ending is None or ending[0] is not self.ending[0] or ending == self.ending


@final
class _Index:
    """The steps that touch a buffer, by the constant bounds of one of its coordinates."""

    def __init__(self, touches: list[tuple[Step, Touch]], position: int) -> None:
        self._position = position
        found = [(self._bounds(touch), step.number) for step, touch in touches]
        self._tells_apart = len({bounds for bounds, _ in found}) > 1
        if not self._tells_apart:
            return  # The masks below take room for each pair of steps.
        starts = sorted([(bounds[0], number) for bounds, number in found if bounds])
        ends = sorted([(bounds[1], number) for bounds, number in found if bounds])
        anywhere = sum({1 << number for bounds, number in found if not bounds})
        self._starts, self._ends = [start for start, _ in starts], [end for end, _ in ends]
        self._starting_by = list(accumulate([1 << number for _, number in starts], or_, initial=anywhere))
        self._ending_from = list(accumulate([1 << number for _, number in ends[::-1]], or_, initial=anywhere))[::-1]

    def _bounds(self, touch: Touch) -> tuple[int, int] | None:
        coordinates = touch.extent.coordinates
        return interval(coordinates[self._position]) if self._position < len(coordinates) else None

    def near(self, touch: Touch) -> int:
        bounds = self._bounds(touch)
        if bounds is None or not self._tells_apart:
            return -1
        start, end = bounds
        return self._starting_by[bisect_right(self._starts, end)] & self._ending_from[bisect_left(self._ends, start)]


@final
class Rivals:
    def __init__(self, steps: list[Step], footprints: Footprints) -> None:
        self._footprints = footprints
        self._answers: dict[tuple[object, ...], bool] = {}
        self._by_mode: dict[Root, dict[object, int]] = defaultdict(lambda: defaultdict(int))
        touches: dict[Root, list[tuple[Step, Touch]]] = defaultdict(list)
        for step in steps:
            for root, own in step.touches.items():
                touches[root] += [(step, touch) for touch in own]
                for mode in {touch.mode for touch in own}:
                    self._by_mode[root][mode] |= 1 << step.number
        self._tries = _SPARE_TRIES + _TRIES_PER_TOUCH * sum(map(len, touches.values()))
        self._indices = {
            root: [_Index(some, at) for at in range(max([len(touch.extent.coordinates) for _, touch in some]))]
            for root, some in touches.items()
            if len(some) > _FEW
        }
        self._exposed = [root for root in touches if root.has_escaped]
        self._uncertain = [root for root in touches if root.origin in (Origin.ARGUMENT, Origin.UNKNOWN)]
        self._aliases: dict[Root, list[Root]] = {}

    def _aliases_of(self, root: Root) -> list[Root]:
        if root not in self._aliases:
            others = self._exposed if root.origin in (Origin.ARGUMENT, Origin.UNKNOWN) else self._uncertain
            aliases = [other for other in others if other is not root and self._footprints.may_alias(root, other)]
            self._aliases[root] = [root, *aliases]
        return self._aliases[root]

    def of(self, step: Step) -> int:
        """All that may conflict with `step`, and perhaps more."""
        found = 0
        for root, touches in step.touches.items():
            for touch in touches:
                for alias in self._aliases_of(root):
                    near = -1
                    for index in self._indices.get(root, ()) if alias is root else ():
                        near &= index.near(touch)
                    for mode, steps in self._by_mode[alias].items():
                        found |= steps & near if mode == WRITING or mode != touch.mode else 0
        return found

    def conflict(self, earlier: Step, later: Step, gap: Gap, moment: Moment, phase: int | None = None) -> bool:
        """`phase` is that of `earlier` in the loop that has ended. Once out of tries, everything conflicts."""
        key = (earlier, later, gap.shared, gap.distance, gap.repeats, moment, phase)
        if key not in self._answers:
            is_same_run = gap.cycle is None or gap.shared >= moment.depth
            self._answers[key] = any(
                self._may_conflict(one, other, gap)
                for root, touches in later.touches.items()
                for alias in self._aliases_of(root)
                for other in touches
                if other.phases[: len(moment.phases)] == moment.phases and moment.allows(other)
                for one in earlier.touches.get(alias, ())
                if (phase is None or one.phases[moment.depth] == phase) and (moment.allows(one) or not is_same_run)
            )
        return self._answers[key]

    def _may_conflict(self, earlier: Touch, later: Touch, gap: Gap) -> bool:
        self._tries -= 1
        return self._tries < 0 or may_conflict(earlier, later, gap)
