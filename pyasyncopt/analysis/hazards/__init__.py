"""Finds the hazards that a function runs into for some arguments, in its unfolded token graph."""

from __future__ import annotations

from typing import NamedTuple

from pyasyncopt.analysis.hazards.deadlocks import find_deadlock
from pyasyncopt.analysis.hazards.memory import find_memory_hazards
from pyasyncopt.analysis.hazards.ordering import Ordering
from pyasyncopt.analysis.hazards.references import find_wrong_counts
from pyasyncopt.analysis.unfolding.functions import unfold_functions
from pyasyncopt.analysis.unfolding.scalars import ALWAYS
from pyasyncopt.analysis.unfolding.trace import MEMBERS, Hazard, Trace
from pyasyncopt.analysis.unfolding.witnesses import Trial, Witnesses
from pyasyncopt.ir.operation import Operation, Value


class Findings(NamedTuple):
    hazards: list[Hazard]
    blind_spots: dict[Operation, str]  # where the check lost sight, and why


def find_hazards(root: Operation) -> Findings:
    """Each once, however often its ops are reached, and with the simplest arguments that it was seen for."""
    hazards: dict[frozenset[Operation], Hazard] = {}
    subjects: set[tuple[Operation, object]] = set()
    vague: dict[tuple[Operation, object], frozenset[Operation]] = {}  # A trial's numbers are surer to stay in bounds.
    blind_spots: dict[Operation, str] = {}
    fixed_groups: set[Value] = set()
    for unfolding in unfold_functions(root):
        groups = [each for each in unfolding.trace.awaitables if each.kind == MEMBERS]
        if not unfolding.trial:
            blind_spots.update(unfolding.trace.blind_spots)
            fixed_groups = {group.origin for group in groups if isinstance(group.size, int)}
        elif any(group.origin in fixed_groups and len(group.signals) != group.size for group in groups):
            continue  # A group of a constant size says which arguments are meant.
        for hazard, witness in _hazards_in(unfolding.trace):
            ops = frozenset([place.op for place in hazard.places])
            subject = unfolding.function, hazard.subject or ops
            if unfolding.trial and subject in vague:
                hazards.pop(vague.pop(subject), None)
            elif unfolding.trial and subject in subjects:
                continue
            subjects.add(subject)
            if ops not in hazards:
                hazards[ops] = hazard
                _say_when(hazard, unfolding.trial | witness)
                if not unfolding.trial and not all(parameter.is_flag for parameter in witness):
                    vague[subject] = ops
    return Findings(list(hazards.values()), blind_spots)


def _hazards_in(trace: Trace) -> list[tuple[Hazard, Trial]]:
    """Each with numbers that lead to it. A fault of one op, and then a deadlock, hides what else is wrong."""
    ordering, witnesses = Ordering(trace), Witnesses()

    def witnessed(hazards: list[Hazard]) -> list[tuple[Hazard, Trial]]:
        found = [(each, witnesses.of(ALWAYS.union(*[place.guard for place in each.places]))) for each in hazards]
        return [(hazard, witness) for hazard, witness in found if witness is not None]

    return (
        witnessed(trace.faults)
        or witnessed(find_deadlock(trace))
        or witnessed(find_memory_hazards(trace, ordering, witnesses) + find_wrong_counts(trace, ordering))
    )


def _say_when(hazard: Hazard, arguments: Trial) -> None:
    clauses = [
        f"{parameter.name} is {'true' if number else 'false'}" if parameter.is_flag else f"{parameter.name} = {number}"
        for parameter, number in sorted(arguments.items())
    ]
    if clauses:
        hazard.error.diagnostics[0].message += f", when {' and '.join(clauses)}"
