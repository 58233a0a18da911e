"""Unfolds each function of a module, and finds the way to follow each op."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, Final, NamedTuple

from pyasyncopt.analysis.program import Program, implements, is_async_function
from pyasyncopt.analysis.unfolding import awaitables, calls, device, memory, structured, transfers
from pyasyncopt.analysis.unfolding.blocks import run_region
from pyasyncopt.analysis.unfolding.trace import Trace
from pyasyncopt.analysis.unfolding.walker import Handler, Unfolds, Walker
from pyasyncopt.analysis.unfolding.witnesses import Trial
from pyasyncopt.interfaces import control, kernels, order, signals
from pyasyncopt.interfaces.integers import Arithmetic
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.symbols import visibility
from pyasyncopt.ir.traits import CONSTANT, SYMBOL

# A function gets this much fuel for each of its own ops, and half of what is left of the module's spare fuel.
_FUEL_PER_OP: Final = 16
_SPARE_FUEL: Final = 120_000
_MOST_TRIAL_FUEL: Final = 16_000  # of the spare
_MOST_SEQUENTIAL_FUEL: Final = 4000  # for a function in which nothing can race


def _start(walker: Walker, op: Operation, work: order.Asynchronous) -> None:
    is_task = work.on is order.TASK and work.token_of(op) is not None
    (calls.follow_task if is_task else device.enqueue)(walker, op, work)


def _alone(handler: Handler) -> Callable[[Walker, Operation, object], None]:
    return lambda walker, op, _: handler(walker, op)


# An op is followed by the first of these interfaces that it has.
_FOLLOWERS: Final[dict[type, Callable[[Walker, Operation, Any], None]]] = {
    Unfolds: lambda walker, op, unfolds: unfolds.follow(walker, op),
    control.Selects: _alone(memory.follow_select),
    Arithmetic: _alone(memory.follow_arithmetic),
    control.Choice: structured.follow_choice,
    control.RunsOnce: _alone(structured.follow_scope),
    control.CountedLoop: structured.follow_counted,
    control.WhileLoop: _alone(structured.follow_while),
    control.Call: calls.follow_call,
    control.Asserts: awaitables.follow_assertion,
    order.Asynchronous: _start,
    order.Waits: awaitables.follow_wait,
    order.StartsTransfer: transfers.start_transfer,
    order.EndsTransfer: transfers.end_transfer,
    signals.CreatesGroup: awaitables.create_group,
    signals.JoinsGroup: awaitables.join_group,
    signals.Promises: _alone(awaitables.promise),
    signals.Fulfils: awaitables.fulfil,
    signals.StoresPayload: awaitables.store_payload,
    signals.CountsReferences: awaitables.count_references,
    kernels.Locates: device.locate,
    kernels.Collective: device.meet,
    kernels.StartsCopy: _alone(transfers.start_copy),
    kernels.CommitsCopies: _alone(transfers.commit_copies),
    kernels.AwaitsCopies: transfers.await_copies,
}


def _handler_of(definition: OpDef) -> Handler:
    if definition.traits & CONSTANT:
        return memory.follow_constant
    if definition.traits & SYMBOL:
        return lambda walker, op: None
    found = [(follow, stated) for kind, follow in _FOLLOWERS.items() if (stated := definition.interface(kind))]
    if not found:
        return memory.follow_plain
    follow, stated = found[0]
    return lambda walker, op: follow(walker, op, stated)


class Unfolding(NamedTuple):
    """Of `function`, with the numbers of the `trial` for some of its parameters."""

    function: Operation
    trial: Trial
    trace: Trace


def unfold_functions(root: Operation) -> Iterator[Unfolding]:
    """Each function in `root`, but for private ones that were followed from their callers: as it is, then in trials."""
    program, spare = Program(root), _SPARE_FUEL
    entered: set[Operation] = set()
    for function in sorted(program.functions, key=_is_internal):
        if _is_internal(function) and function in entered:
            continue
        trials: list[Trial] = [{}]
        for trial in trials:
            most = _MOST_SEQUENTIAL_FUEL if function not in program.concurrent else _MOST_TRIAL_FUEL if trial else spare
            extra = min(spare // 2, most)
            walker = Walker(program, function, _FUEL_PER_OP * len(function.walk()) + extra, trial, _handler_of)
            _unfold(walker, function)
            spare -= extra - min(max(walker.fuel, 0), extra)
            if not trial:
                trials += walker.wishes.trials() if _may_hide_faults(walker.trace) else []
                entered |= walker.entered
            if not (trial and (walker.trace.is_misused or walker.trace.most_rounds == 0)):
                walker.trace.graph.settle_all()
                yield Unfolding(function, trial, walker.trace)


def _may_hide_faults(trace: Trace) -> bool:
    return trace.is_concurrent or any(free.place.guard for buffer in trace.buffers for free in buffer.frees)


def _is_internal(function: Operation) -> bool:
    return visibility(function) == "private" or implements(function, kernels.Kernel)


def _unfold(walker: Walker, function: Operation) -> None:
    arguments = list(map(walker.argument, function.body.arguments))
    kernel = function.definition.interface(kernels.Kernel)
    if kernel is not None and kernel.is_entry(function):
        own = len(kernel.shared(function)) + len(kernel.private(function))
        device.launch_unasked(walker, function, kernel, arguments[: len(arguments) - own])
    else:
        walker.frame.is_task = is_async_function(function)
        for result in run_region(walker, function.regions[0], arguments):
            walker.trace.escape(result)
        walker.trace.is_cut_short |= not walker.is_live
        if arguments:  # The stack of an entry function stays, for the tasks that are still running.
            calls.end_function(walker, function)
    for path in [*walker.frame.failures, walker.path([])]:
        walker.trace.releases.add(path.event)
    walker.trace.faults += transfers.find_endless_waits(walker)
