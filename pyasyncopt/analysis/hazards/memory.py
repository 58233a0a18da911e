"""Finds data races and uses after free.

Each access is held against the latest few to the same cells, not against all. That can miss a race but never make one
up, as a pair is judged on its own.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice, pairwise, product
from math import prod
from typing import Final, NamedTuple, TypeVar, final

from pyasyncopt.analysis.hazards.ordering import Ordering
from pyasyncopt.analysis.unfolding.scalars import Guard, Terms, as_linear, is_free
from pyasyncopt.analysis.unfolding.trace import LOST, Buffer, Cells, Hazard, Place, Touch, Trace
from pyasyncopt.analysis.unfolding.witnesses import Witnesses
from pyasyncopt.hazards import reports
from pyasyncopt.hazards.reports import READS, UPDATES, WRITES
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.operation import Value
from pyasyncopt.ir.shaped import ShapedType, VectorType

T = TypeVar("T")

_MOST_RUNS: Final = 1024  # of one access
_MOST_KEPT: Final = 4  # writes to a cell, or frees of a buffer, under different guards
_STEPS_PER_TOUCH: Final = 8
_SPARE_STEPS: Final = 50_000


class Run(NamedTuple):
    """The cells from `start` up to `end`, after an unknown `base`."""

    base: Terms
    start: int
    end: int


def find_memory_hazards(trace: Trace, ordering: Ordering, witnesses: Witnesses) -> list[Hazard]:
    """At most one race and one bad free for each buffer."""
    races, hazards = _RaceFinder(ordering, witnesses), []
    for buffer in trace.buffers:
        touches = sorted([touch for touch in buffer.touches if touch.place.event.is_settled], key=_schedule)
        early = _find_early_use(buffer, touches, ordering, witnesses)
        hazards += [early or races.find(buffer, touches), _find_bad_free(buffer, touches, ordering, witnesses)]
    return [hazard for hazard in hazards if hazard is not None]


def _find_early_use(buffer: Buffer, touches: list[Touch], ordering: Ordering, witnesses: Witnesses) -> Hazard | None:
    made = buffer.allocation
    if made is None or not made.place.event.is_settled:
        return None
    for touch in touches + [free for free in buffer.frees if free.place.event.is_settled]:
        used = touch.place
        is_early = not ordering.may_precede(made.place.event, used.event)
        if is_early and witnesses.go_together(made.place.guard, used.guard):
            error = reports.use_before_allocation(buffer.name, touch.described(), made.described())
            return Hazard(error, [made.place, used], ("allocation", buffer.name))
    return None


def _schedule(touch: Touch) -> int:
    return touch.place.event.rank


def _find_bad_free(buffer: Buffer, touches: list[Touch], ordering: Ordering, witnesses: Witnesses) -> Hazard | None:
    frees = sorted([free for free in buffer.frees if free.place.event.is_settled], key=_schedule)
    for index, free in enumerate(frees[:_MOST_KEPT]):
        freed = free.place.event
        for touch in touches:
            used = touch.place.event
            if not ordering.may_precede(used, freed) and witnesses.go_together(free.place.guard, touch.place.guard):
                if freed.precedes(used):
                    error = reports.use_after_free(buffer.name, touch.described(), free.described())
                else:
                    error = reports.early_free(buffer.name, free.described(), touch.described())
                return Hazard(error, [touch.place, free.place], ("free", buffer.name))
        for again in frees[index + 1 :]:
            if witnesses.go_together(free.place.guard, again.place.guard):
                error = reports.use_after_free(buffer.name, again.described(), free.described())
                return Hazard(error, [free.place, again.place], ("free", buffer.name))
    return None


@final
class _History:
    """The latest accesses to cells that every access treats alike, by verb."""

    __slots__ = ("touches",)

    def __init__(self) -> None:
        self.touches: dict[str, list[Touch]] = {READS: [], WRITES: [], UPDATES: []}

    def rivals(self, verb: str) -> list[Touch]:
        writes, reads, updates = self.touches[WRITES], self.touches[READS], self.touches[UPDATES]
        if verb == WRITES:
            return writes + reads + updates
        return writes + (updates if verb == READS else reads)[-_MOST_KEPT:]

    def add(self, touch: Touch) -> None:
        kept, place = self.touches[touch.verb], touch.place
        while kept and place.guard <= kept[-1].place.guard and _stands_for(place, kept[-1].place):
            kept.pop()
        kept.append(touch)
        if touch.verb == WRITES:
            del kept[:-_MOST_KEPT]
            for verb in (READS, UPDATES):
                del self.touches[verb][: -_MOST_KEPT if place.guard else None]


def _stands_for(new: Place, old: Place) -> bool:
    return old.event.precedes(new.event) and (new.phase.epoch == old.phase.epoch or old.phase == LOST)


@final
class _RaceFinder:
    def __init__(self, ordering: Ordering, witnesses: Witnesses) -> None:
        self._witnesses = witnesses
        self._ordering = ordering
        self._spare_steps = _SPARE_STEPS

    def find(self, buffer: Buffer, touches: list[Touch]) -> Hazard | None:
        """Stores of the same bits are the answer only if there is nothing worse."""
        in_order = all(one.place.event.precedes(other.place.event) for one, other in pairwise(touches))
        if in_order or all(touch.verb == READS for touch in touches):
            return None
        harmless = None
        runs = [None if touch.cells is None else self._runs(touch.cells) for touch in touches]
        segments, starts = _segments([run for some in runs for run in some or ()])
        everything = [index for index, segment in enumerate(segments) if _is_inside(segment, buffer)] + [len(segments)]
        histories: dict[int, _History] = defaultdict(_History)
        for touch, some in zip(touches, runs, strict=True):
            spans = [range(starts[base, start], starts[base, end]) for base, start, end in some or ()]
            indices = reversed(everything) if some is None else (index for span in spans for index in span)
            for index in self._rationed(indices):
                for rival in histories[index].rivals(touch.verb):
                    is_same = touch.bits is not None and touch.bits == rival.bits and _are_peers(rival, touch)
                    if not (is_same and harmless) and self._is_race(rival, touch):
                        target = _name(buffer, segments[index] if index < len(segments) else None)
                        if not is_same:
                            return _race(buffer, target, touch, rival)
                        warning = reports.same_value_stores(target, touch.described(rival), rival.described(touch))
                        harmless = Hazard(DiagnosticError([warning]), [rival.place, touch.place], ("same", buffer.name))
                histories[index].add(touch)
        return self._find_scattered(buffer, touches, runs) or harmless

    def _rationed(self, items: Iterable[T], most: int | None = None) -> list[T]:
        """The first of the `items`: a few, and more while there are steps to spare."""
        allowed = _STEPS_PER_TOUCH + self._spare_steps
        taken = list(islice(items, allowed if most is None else min(allowed, most)))
        self._spare_steps += _STEPS_PER_TOUCH - len(taken)
        return taken

    def _runs(self, cells: Cells) -> list[Run]:
        (start, base), length = as_linear(cells.start), 1
        outer: list[range] = []
        for step, count in sorted(cells.axes, key=lambda axis: abs(axis[0])):
            start += min(step, 0) * (count - 1)
            if abs(step) <= length and not outer:
                length += abs(step) * (count - 1)
            elif count > 1:
                outer.append(range(0, abs(step) * count, abs(step))[:_MOST_RUNS])
        if not outer:
            return [Run(base, start, start + length)]
        offsets = self._rationed(map(sum, product(*reversed(outer))), _MOST_RUNS)
        return [Run(base, start + offset, start + offset + length) for offset in offsets]

    def _find_scattered(self, buffer: Buffer, touches: list[Touch], runs: list[list[Run] | None]) -> Hazard | None:
        """An atomic update that data may send anywhere races, if the threads meanwhile touch all of the buffer."""
        shape = _static_shape(buffer)
        updates = {(touch.place.op, touch.place.phase): touch for touch in touches if _is_scattered(touch)}
        for update in islice(updates.values(), _MOST_KEPT if shape else 0):
            place, rival, covered = update.place, None, []
            for touch, some in zip(touches, runs, strict=True):
                if touch.verb == UPDATES or touch.place.actor is not place.actor or not some or some[0].base:
                    continue
                if (touch.place.thread, touch.place.phase) == (place.thread, place.phase):
                    covered += some
                elif self._is_race(*sorted([touch, update], key=_schedule)):
                    rival = rival or touch
                    covered += some
            if rival is not None and _covers(covered, prod(shape or ())):
                return _race(buffer, buffer.name, update, rival)
        return None

    def _is_race(self, earlier: Touch, later: Touch) -> bool:
        """They are in the order of some schedule."""
        one, other = earlier.place, later.place
        guards = _guard_beside(earlier, later), _guard_beside(later, earlier)
        if one.actor is other.actor and (one.phase == LOST or one.phase.epoch != other.phase.epoch):
            return False
        if one.event.precedes(other.event) or not self._witnesses.go_together(*guards):
            return False
        ordering = self._ordering
        return not ordering.may_precede(one.event, other.event) and not ordering.may_precede(other.event, one.event)


def _guard_beside(touch: Touch, other: Touch) -> Guard:
    """A store that tests the old value, as for a maximum, is taken to run while others load that for their tests."""
    test, guard = touch.test, touch.place.guard
    return (
        guard - {test.fact} if test and other.place.op in test.loads and test.fact not in other.place.guard else guard
    )


def _is_scattered(touch: Touch) -> bool:
    """Its index is data alone. The first thread does not count, as its own part of a buffer would start at 0 too."""
    if touch.verb != UPDATES or touch.cells is None or touch.place.thread is None or not any(touch.place.thread[1]):
        return False
    return not is_free(touch.cells.start) and as_linear(touch.cells.start).constant == 0


def _covers(runs: list[Run], size: int) -> bool:
    reached = 0
    for run in sorted(runs, key=lambda run: run.start):
        reached = max(reached, run.end) if run.start <= reached else reached
    return reached >= size


def _are_peers(one: Touch, other: Touch) -> bool:
    """Threads of one launch, or iterations of one loop, that store the same in each cell that they share."""
    is_aligned = one.cells == other.cells or not any(
        isinstance(value.type, VectorType) and not _is_splat(value) for value in one.place.op.operands
    )
    return one.place.actor is other.place.actor and not one.place.is_in_flight and is_aligned


def _is_splat(vector: Value) -> bool:
    constant, op = vector.constant, vector.op
    if isinstance(constant, DenseElementsAttr):
        return constant.is_splat
    return op is not None and len(op.operands) == 1 and not isinstance(op.operands[0].type, ShapedType)


def _race(buffer: Buffer, target: str, touch: Touch, rival: Touch) -> Hazard:
    if touch.place.is_in_flight and not rival.place.is_in_flight:
        touch, rival = rival, touch
    error = reports.data_race(target, touch.described(rival), rival.described(touch))
    if any(each.test or _is_scattered(each) for each in (touch, rival)):
        error.diagnostics[0].message += ", for some data"
    return Hazard(error, [rival.place, touch.place], ("race", buffer.name))


def _segments(runs: list[Run]) -> tuple[list[Run], dict[tuple[Terms, int], int]]:
    """Cuts the cells wherever a run starts or ends. Gives the pieces, and which piece starts at each cut."""
    cuts: dict[Terms, set[int]] = defaultdict(set)
    for base, start, end in runs:
        cuts[base].update((start, end))
    segments: list[Run] = []
    starts: dict[tuple[Terms, int], int] = {}
    for base, positions in cuts.items():
        ordered = sorted(positions)
        starts.update({(base, position): len(segments) + index for index, position in enumerate(ordered)})
        segments += [Run(base, start, end) for start, end in pairwise(ordered)]
    return segments, starts


def _static_shape(buffer: Buffer) -> list[int] | None:
    shape = [size for size in buffer.shape if isinstance(size, int)]
    return shape if len(shape) == len(buffer.shape) else None


def _is_inside(segment: Run, buffer: Buffer) -> bool:
    """A cast may reach beyond a memref that is part of a larger one."""
    shape = _static_shape(buffer)
    return bool(segment.base) or not shape or 0 <= segment.start < prod(shape)


def _name(buffer: Buffer, segment: Run | None) -> str:
    shape = _static_shape(buffer)
    if segment is None or segment.base or not shape or not all(shape) or buffer.name[0] not in "%@":
        return buffer.name
    return f"{buffer.name}{[segment.start // prod(shape[axis + 1 :]) % size for axis, size in enumerate(shape)]}"
