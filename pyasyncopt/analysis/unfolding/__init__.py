"""Unfolds a function into its token graph, as far as can be told without running it.

Constants are followed through arithmetic, views, branches, loops, calls and kernels. What cannot be followed is
skipped in a way that only ever adds order and forgets accesses.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from pyasyncopt.analysis.unfolding import calls, device, structured  # noqa: F401 - they register their handlers
from pyasyncopt.analysis.unfolding.blocks import run_region
from pyasyncopt.analysis.unfolding.program import Program, has_body
from pyasyncopt.analysis.unfolding.trace import Trace
from pyasyncopt.analysis.unfolding.walker import Walker
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.symbols import visibility

# A function gets this much fuel for each of its own ops, and half of what is left of the module's spare fuel.
_FUEL_PER_OP: Final = 16
_SPARE_FUEL: Final = 200_000
_COUNTING_OPS: Final = ("async.runtime.add_ref", "async.runtime.drop_ref")


def unfold_functions(root: Operation) -> Iterator[Trace]:
    """One trace for each function in `root`, but for private ones that were followed from their callers."""
    ops = root.walk()
    program, spare = Program(any(op.name in _COUNTING_OPS for op in ops)), _SPARE_FUEL
    functions = [op for op in ops if op.regions and has_body(op)]
    for function in sorted(functions, key=_is_internal):
        if not (_is_internal(function) and function in program.entered):
            walker = Walker(program, function, _FUEL_PER_OP * len(function.walk()) + spare // 2)
            _unfold(walker, function)
            spare -= spare // 2 - min(max(walker.fuel, 0), spare // 2)
            yield walker.trace


def _is_internal(function: Operation) -> bool:
    return visibility(function) == "private" or function.name == "gpu.func"


def _unfold(walker: Walker, function: Operation) -> None:
    arguments = [walker.invent(argument, is_free=True) for argument in function.body.arguments]
    walker.frame.is_task = function.name == "async.func"
    for result in run_region(walker, function.regions[0], arguments):
        walker.trace.escape(result)
    walker.trace.is_cut_short |= not walker.is_live
    if arguments:  # The stack of an entry function stays, for the tasks that are still running.
        calls.end_function(walker, function)
    for path in [*walker.frame.failures, walker.path([])]:
        walker.trace.releases.add(path.event)
    walker.trace.graph.settle_all()
