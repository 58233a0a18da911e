"""Finds the hazards that a function must run into, in its unfolded token graph."""

from __future__ import annotations

from pyasyncopt.analysis.hazards.deadlocks import find_deadlock
from pyasyncopt.analysis.hazards.memory import find_memory_hazards
from pyasyncopt.analysis.hazards.ordering import Hazard, Ordering
from pyasyncopt.analysis.hazards.references import find_wrong_counts
from pyasyncopt.analysis.unfolding import unfold_functions
from pyasyncopt.ir.operation import Operation


def find_hazards(root: Operation) -> list[Hazard]:
    """Each once, however often its ops are reached. A deadlock hides what else is wrong with its function."""
    hazards: dict[frozenset[Operation], Hazard] = {}
    for trace in unfold_functions(root):
        ordering = Ordering(trace)
        for hazard in find_deadlock(trace) or find_memory_hazards(trace, ordering) + find_wrong_counts(trace, ordering):
            hazards.setdefault(frozenset([place.op for place in hazard.places]), hazard)
    return list(hazards.values())
