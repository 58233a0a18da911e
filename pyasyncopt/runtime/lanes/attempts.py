"""One try at running work as lanes, batch by batch, and what to do when it fails."""

from __future__ import annotations

from typing import Any, Final, final

from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.numerics.integers import UndefinedResult
from pyasyncopt.runtime import lanes
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.lanes import Outcome, Work
from pyasyncopt.runtime.lanes.batches import Batch, plan_of
from pyasyncopt.runtime.lanes.claims import Retry
from pyasyncopt.runtime.lanes.memory import Memory
from pyasyncopt.runtime.lanes.past import Past
from pyasyncopt.runtime.lanes.views import Conflict, TooWide, Unfit
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.races import acquirers

_NARROWING: Final = 16


@final
class _Attempt:
    def __init__(self, machine: Machine, work: Work, results: list[Any], is_suspected: bool, past: Past | None) -> None:
        self._machine = machine
        self._work = work
        self.memory = Memory(machine, work, plan_of(machine, work.entry, work.types), is_suspected, past)
        self.results = results
        self.done, self.steps, self.longest = work.first, work.other_steps, 0

    def run(self, end: int, width: int) -> None:
        """Goes on up to the unit `end`, with `width` units in a batch."""
        work = self._work
        while self.done < end:
            count = min(width, end - self.done)
            batch = Batch(self._machine, work, self.memory, self.done, count, self.steps)
            returned = batch.run()
            self.steps += batch.steps + work.fold_cost * count
            if not self._machine.can_afford(self.steps):
                raise Fault
            if work.fold is not None:
                self.results = work.fold(self.results, returned)
            self.longest = max(self.longest, int(batch.costs.max()))
            self.done += count


def speculate(machine: Machine, work: Work, results: list[Any]) -> Outcome:
    """A fault or a possible race is narrowed down to a few lanes, and the plain path will word it.

    All the lanes before those are kept. For a race they run once more, to leave their `Past` with the team.
    """
    plan, unit = plan_of(machine, work.entry, work.types), 1 if work.launch is None else work.launch.threads
    widest = narrow = max(min(lanes.WIDTH, plan.most_lanes) // unit, 1)
    safe = end = work.units
    is_suspected = False
    while not plan.is_unfit and end > work.first:
        past = None
        if is_suspected and safe == end < work.units and work.lane_of is not None:
            past = Past(machine.current.actor, unit, work.lane_of)
        attempt = _Attempt(machine, work, results, is_suspected, past)
        try:
            attempt.run(safe, widest)
            attempt.run(end, narrow)
            if is_suspected and not _can_hand_over(machine, work, attempt.memory):
                raise Unfit
            if is_suspected and past is None and end < work.units:
                safe = end
                raise Retry
            if not machine.findings.has_all(warnings := attempt.memory.warnings):
                attempt.memory.ledger.undo()
                return Outcome(work.first, results, warnings=warnings if end == work.units else ())
            attempt.memory.ledger.commit()
        except Retry:
            pass
        except TooWide:
            plan.is_unfit, widest = widest == 1, max(min(widest, work.units) // _NARROWING, 1)
            plan.most_lanes, narrow = widest * unit, min(narrow, widest)
        except Conflict:
            is_with_others = attempt.done == end  # which shows only at the end, unless it is suspected
            plan.is_unfit = (is_with_others and is_suspected) or not _can_hand_over(machine, work, attempt.memory)
            is_suspected = True
            if not is_with_others:
                safe, end, narrow = _narrowed(attempt.done, end, narrow, unit)
        except (Fault, UndefinedResult, DiagnosticError):
            safe, end, narrow = _narrowed(attempt.done, end, narrow, unit)
            end = work.first if work.is_nest else end
        except (Unfit, OverflowError):
            plan.is_unfit = True
        else:
            machine.steps += attempt.steps
            for text in attempt.memory.printed:
                machine.write(text)
            if past is not None and work.team is not None:
                work.team.past = past
            plan.is_unfit = is_suspected
            return Outcome(end, attempt.results, attempt.steps if work.launch is None else attempt.longest)
        attempt.memory.ledger.undo()
    plan.is_unfit |= is_suspected
    return Outcome(work.first, results)


def _narrowed(safe: int, end: int, width: int, unit: int) -> tuple[int, int, int]:
    """Where a batch of `width` units has failed at `safe`: where the next try slows down and ends, and its width."""
    if width == 1 or width * unit <= _NARROWING**2:
        return safe, safe, width
    return safe, min(safe + width, end), -(-width // _NARROWING)


def _can_hand_over(machine: Machine, work: Work, memory: Memory) -> bool:
    """Whether a `Past` has all that the plain path needs. It has no equal stores, and not what atomics release."""
    if work.team is None or machine.random is not None or memory.warnings:
        return False
    return not (memory.has_updates and acquirers(machine))
