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
from pyasyncopt.runtime.lanes.views import TooWide, Unfit
from pyasyncopt.runtime.machine import Machine

_NARROWING: Final = 16


@final
class _Attempt:
    def __init__(self, machine: Machine, work: Work, results: list[Any]) -> None:
        self._machine = machine
        self._work = work
        self.memory = Memory(machine, work, plan_of(machine, work.entry, work.types))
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
    """A fault is narrowed down to a few lanes. All before those are kept, and the plain path will word it."""
    plan, unit = plan_of(machine, work.entry, work.types), 1 if work.launch is None else work.launch.threads
    widest = narrow = max(min(lanes.WIDTH, plan.most_lanes) // unit, 1)
    safe = end = work.units
    while not plan.is_unfit and end > work.first:
        attempt = _Attempt(machine, work, results)
        try:
            attempt.run(safe, widest)
            attempt.run(end, narrow)
            if not machine.findings.has_all(warnings := attempt.memory.warnings):
                attempt.memory.ledger.undo()
                return Outcome(work.first, results, warnings=warnings if end == work.units else ())
            attempt.memory.ledger.commit()
        except Retry:
            pass
        except TooWide:
            plan.is_unfit, widest = widest == 1, max(min(widest, work.units) // _NARROWING, 1)
            plan.most_lanes, narrow = widest * unit, min(narrow, widest)
        except (Fault, UndefinedResult, DiagnosticError):
            safe = work.first if work.is_nest else attempt.done
            if work.is_nest or narrow == 1 or narrow * unit <= _NARROWING**2:
                end = safe
            else:
                end, narrow = min(safe + narrow, end), -(-narrow // _NARROWING)
        except (Unfit, OverflowError):
            plan.is_unfit = True
        else:
            machine.steps += attempt.steps
            for text in attempt.memory.printed:
                machine.write(text)
            return Outcome(end, attempt.results, attempt.steps if work.launch is None else attempt.longest)
        attempt.memory.ledger.undo()
    return Outcome(work.first, results)
