"""Finds reference counts that do not balance: leaks, over-releases and uses after release."""

from __future__ import annotations

from itertools import product
from typing import Final

from pyasyncopt.analysis.hazards.ordering import Ordering
from pyasyncopt.analysis.unfolding.scalars import Guard, is_free
from pyasyncopt.analysis.unfolding.trace import SETTING, Awaitable, Hazard, Place, Trace
from pyasyncopt.hazards import reports
from pyasyncopt.hazards.clocks import ZERO, join

_MOST_CONDITIONS: Final = 5  # that the count of one awaitable depends on

Changes = list[tuple[Place, int]]


def find_wrong_counts(trace: Trace, ordering: Ordering) -> list[Hazard]:
    counted = [awaitable for awaitable in trace.awaitables if awaitable.is_counted]
    hazards = [_check(awaitable, trace, ordering) for awaitable in counted]
    return [hazard for hazard in hazards if hazard is not None]


def _check(awaitable: Awaitable, trace: Trace, ordering: Ordering) -> Hazard | None:
    """Conditions may depend on each other. So a branch is at fault only if it is, however the others turn out."""
    changes = sorted(awaitable.changes, key=lambda change: change[0].event.rank)
    branches = list(dict.fromkeys([place.guard - awaitable.guard for place, _ in changes]))
    conditions = {condition for branch in branches for condition, _ in branch}
    if len(conditions) > _MOST_CONDITIONS or not changes[0][0].event.is_settled:
        return None
    faults: dict[Guard, Hazard | None] = {}
    for outcomes in product((True, False), repeat=len(conditions)):
        case = frozenset(zip(conditions, outcomes, strict=True))
        facts = case | awaitable.guard
        faults[case] = _follow(awaitable, [change for change in changes if change[0].guard <= facts], trace, ordering)
    if not awaitable.guard:  # A caller can also choose the branch in which nothing is done.
        single = [fact for branch in branches if len(branch) == 1 for fact in branch]
        branches += [frozenset([(condition, not outcome)]) for condition, outcome in single if is_free(condition)]
    for branch in branches:
        found = [fault for case, fault in faults.items() if branch <= case]
        # Lowering gives every await an error path, which may well be dead. A leak on one is not worth an alarm.
        is_leak = any(fault is not None and fault.places == [changes[0][0]] for fault in found)
        if found and all(found) and not (is_leak and not all(is_free(condition) for condition, _ in branch)):
            return found[0]
    return None


def _follow(awaitable: Awaitable, changes: Changes, trace: Trace, ordering: Ordering) -> Hazard | None:
    """The `changes` are in the order of one schedule."""
    origin, count = awaitable.origin, 0
    total = sum(change for _, change in changes)
    for index, (place, change) in enumerate(changes):
        if count + change < 0:
            error = reports.over_release(origin, place.op, -change, count, None)
            return Hazard(error, [place]) if total < 0 else None
        count += change
        if not count:
            return _after_release(awaitable, changes[: index + 1], changes[index + 1 :], ordering)
    if trace.is_cut_short or count <= awaitable.times_stored:
        return None
    is_set = awaitable.kind != SETTING or bool(awaitable.signals)
    return Hazard(reports.leak(origin, count, is_set), [changes[0][0]])


def _after_release(awaitable: Awaitable, before: Changes, after: Changes, ordering: Ordering) -> Hazard | None:
    """The last of the changes `before` drops the last reference. Every use has to come before some drop."""
    origin, last = awaitable.origin, before[-1][0]
    drops = ZERO
    for place, change in before:
        drops = join(drops, place.event.clock) if change < 0 else drops
    is_all_known = not any(ordering.follows_outside(place.event) for place, change in before if change < 0)
    is_certain = all(join(place.event.clock, drops) is place.event.clock for place, _ in after)
    if after and (is_certain or is_all_known):
        place, change = after[0]
        if change < 0:
            return Hazard(reports.over_release(origin, place.op, -change, 0, last.op), [last, place])
        return Hazard(reports.use_after_release(origin, place.op, last.op, is_certain), [last, place])
    for place, change in before:
        if change >= 0 and is_all_known and not place.event.is_covered_by(drops):
            return Hazard(reports.use_after_release(origin, place.op, last.op, False), [last, place])
    return None
