"""Finds the hazards that a function runs into for some arguments, in its unfolded token graph."""

from __future__ import annotations

from typing import NamedTuple

from pyasyncopt.analysis.hazards.deadlocks import find_deadlock
from pyasyncopt.analysis.hazards.memory import find_memory_hazards
from pyasyncopt.analysis.hazards.ordering import Ordering
from pyasyncopt.analysis.hazards.references import find_wrong_counts
from pyasyncopt.analysis.unfolding.functions import Unfolding, unfold_functions
from pyasyncopt.analysis.unfolding.scalars import is_free, parameters_of
from pyasyncopt.analysis.unfolding.trace import MEMBERS, Hazard, Trace
from pyasyncopt.ir.operation import Operation, Value


class Findings(NamedTuple):
    hazards: list[Hazard]
    blind_spots: dict[Operation, str]  # where the check lost sight, and why


def find_hazards(root: Operation) -> Findings:
    """Each once, however often its ops are reached, and with the simplest arguments that it was seen for."""
    hazards: dict[frozenset[Operation], Hazard] = {}
    subjects: set[tuple[Operation, object]] = set()
    vague: dict[tuple[Operation, object], frozenset[Operation]] = {}  # those that a trial may put in numbers
    blind_spots: dict[Operation, str] = {}
    fixed_groups: set[Value] = set()
    for unfolding in unfold_functions(root):
        groups = [each for each in unfolding.trace.awaitables if each.kind == MEMBERS]
        if not unfolding.trial:
            blind_spots.update(unfolding.trace.blind_spots)
            fixed_groups = {group.origin for group in groups if isinstance(group.size, int)}
        elif any(group.origin in fixed_groups and len(group.signals) != group.size for group in groups):
            continue  # A group of a constant size says which arguments are meant.
        for hazard in _hazards_in(unfolding.trace):
            ops = frozenset([place.op for place in hazard.places])
            subject = unfolding.function, hazard.subject or ops
            if unfolding.trial and subject in vague:
                hazards.pop(vague.pop(subject), None)
            elif unfolding.trial and subject in subjects:
                continue
            subjects.add(subject)
            if ops not in hazards:
                hazards[ops] = hazard
                if not _say_when(hazard, unfolding) and not unfolding.trial:
                    vague[subject] = ops
    return Findings(list(hazards.values()), blind_spots)


def _hazards_in(trace: Trace) -> list[Hazard]:
    """A fault of one op, and then a deadlock, hides what else is wrong with its function."""
    ordering = Ordering(trace)
    found = trace.faults or find_deadlock(trace)
    return found or find_memory_hazards(trace, ordering) + find_wrong_counts(trace, ordering)


def _say_when(hazard: Hazard, unfolding: Unfolding) -> bool:
    """Adds to the message for which arguments it holds. Says whether that could be told exactly."""
    facts = {fact for place in hazard.places for fact in place.guard if is_free(fact[0])}
    symbols = [(condition.terms[0][0], condition, outcome) for condition, outcome in facts]
    named = sorted({f"{symbol.name} is {str(outcome).lower()}" for symbol, _, outcome in symbols if symbol.name})
    others = sorted(parameters_of(*[condition for symbol, condition, _ in symbols if not symbol.name]))
    clauses = [f"{parameter.name} = {number}" for parameter, number in unfolding.trial.items()] + named
    diagnostic = hazard.error.diagnostics[0]
    diagnostic.message += f", when {' and '.join(clauses)}" if clauses else ""
    diagnostic.message += f", for some values of {', '.join([each.name for each in others])}" if others else ""
    return not others
