"""Finds waits that never end: for a token that nothing sets, for a group that cannot fill, or in a cycle."""

from __future__ import annotations

from collections import Counter
from typing import Final

from pyasyncopt.analysis.token_graph import Event
from pyasyncopt.analysis.unfolding.scalars import ALWAYS, Guard, excludes
from pyasyncopt.analysis.unfolding.trace import MEMBERS, SETTING, WORK, Awaitable, Hazard, Trace, Waiting
from pyasyncopt.hazards import reports
from pyasyncopt.hazards.reports import Wait, name_of

_MOST_GUARDS: Final = 64  # under which one awaitable is signalled
_MOST_CASES: Final = 8  # guards under which a cycle is looked for


def find_deadlock(trace: Trace) -> list[Hazard]:
    """One hazard with all the waits that are stuck, or none."""
    if trace.is_cut_short:
        return []
    hopeless = _hopeless_waits(trace)
    is_any_unset = any(token.kind == SETTING and not (token.signals or token.has_escaped) for token in trace.awaitables)
    if not (hopeless or is_any_unset or trace.graph.has_cycle):
        return []
    for guard in list(dict.fromkeys([ALWAYS, *[wait.place.guard for wait in trace.waits]]))[:_MOST_CASES]:
        happened = _events_that_can_happen(trace, hopeless, guard)
        reached = [wait for wait in trace.waits if wait.place.event.causes[0] in happened]
        stuck = [wait for wait in reached if wait.place.event not in happened]
        if stuck:
            stuck.sort(key=lambda wait: wait.place.actor.order)
            waits = [_described(wait, hopeless) for wait in stuck]
            return [Hazard(reports.deadlock(waits), [wait.place for wait in stuck])]
    return []


def _described(wait: Waiting, hopeless: dict[Event, str]) -> Wait:
    place = wait.place
    return Wait(place.actor, place.op, name_of(wait.operand), hopeless.get(place.event) or _blame(wait.awaited))


def _hopeless_waits(trace: Trace) -> dict[Event, str]:
    """Those that fail whatever else happens, with the reason."""
    guards: dict[Awaitable, Counter[Guard]] = {}
    reasons = {}
    for place, awaited, _ in trace.waits:
        if awaited.kind in (SETTING, MEMBERS) and not awaited.has_escaped:
            if awaited not in guards:
                guards[awaited] = Counter([signal.guard for signal in awaited.signals])
            reason = _why_hopeless(awaited, guards[awaited], place.guard)
            if reason:
                reasons[place.event] = reason
    return reasons


def _why_hopeless(awaited: Awaitable, signals: Counter[Guard], guard: Guard) -> str:
    if len(signals) > _MOST_GUARDS or not isinstance(awaited.size, int):
        return ""
    most = sum(count for other, count in signals.items() if not excludes(guard, other))
    if awaited.kind == SETTING:
        return "" if most else reports.never_set(name_of(awaited.origin))
    least = sum(count for other, count in signals.items() if other <= guard)
    if least <= awaited.size <= most:
        return ""
    return reports.wrong_group_size(most if most < awaited.size else least, awaited.size)


def _events_that_can_happen(trace: Trace, hopeless: dict[Event, str], guard: Guard) -> set[Event]:
    """If `guard` holds. Wherever it is not certain what an event needs, it is taken to need less."""
    events = trace.graph.events
    needs = [event.causes for event in events]
    missing = [1 if event in trace.merges else len(event.causes) for event in events]
    for awaitable in trace.awaitables:
        if awaitable.kind == SETTING and not awaitable.has_escaped:
            missing[awaitable.ready.number] = 1
        elif awaitable.kind != WORK and not _needs_all_members(awaitable):
            missing[awaitable.ready.number] = 0
    for place, _, _ in trace.waits:
        if place.event in hopeless:
            needs[place.event.number] = []
        elif not place.guard <= guard:  # It may not be reached together with the rest of a cycle.
            needs[place.event.number], missing[place.event.number] = place.event.causes[:1], 1
    enables: list[list[Event]] = [[] for _ in events]
    for event in events:
        for cause in needs[event.number]:
            enables[cause.number].append(event)
    happened = [event for event in events if not missing[event.number]]
    for cause in happened:
        for event in enables[cause.number]:
            missing[event.number] -= 1
            if not missing[event.number]:
                happened.append(event)
    return set(happened)


def _needs_all_members(group: Awaitable) -> bool:
    return group.kind == MEMBERS and not group.has_escaped and len(group.signals) == group.size


def _blame(awaited: Awaitable) -> str:
    if awaited.kind == MEMBERS:
        return "the group has a member that is added too late or is never ready"
    if awaited.kind == SETTING:
        return f"{reports.never_set(name_of(awaited.origin))} before that"
    return f"{awaited.signals[0].actor if awaited.signals else 'its work'} never finishes"
