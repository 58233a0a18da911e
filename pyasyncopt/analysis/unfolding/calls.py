"""Follows tasks and calls."""

from __future__ import annotations

from typing import Final

from pyasyncopt.analysis.program import has_body, is_async_function, runner_accesses
from pyasyncopt.analysis.unfolding.accesses import touch_all
from pyasyncopt.analysis.unfolding.awaitables import (
    change_count,
    create,
    give_payload,
    pass_on_failure,
    payload_of,
    started,
    use,
)
from pyasyncopt.analysis.unfolding.blocks import run_region
from pyasyncopt.analysis.unfolding.memory import follow_work, free_stack
from pyasyncopt.analysis.unfolding.trace import WORK, Awaitable, Known
from pyasyncopt.analysis.unfolding.values import Frame
from pyasyncopt.analysis.unfolding.walker import Walker
from pyasyncopt.hazards.reports import TASK
from pyasyncopt.interfaces.control import Call
from pyasyncopt.interfaces.memory import accesses_of
from pyasyncopt.interfaces.order import Asynchronous, awaitable
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.symbols import symbol_name

_MOST_RECURSIONS: Final = 64  # in one unfolding


def follow_task(walker: Walker, op: Operation, work: Asynchronous) -> None:
    inputs, results = work.awaited(op), [result for result in op.results if awaitable(result.type)]
    for operand in inputs:
        use(walker, op, walker.awaitable(operand))
    outcome = [create(walker, op, WORK, result) for result in results]
    with started(walker, TASK, op, Frame(walker.frame.values, walker.frame.calls, is_task=True), inputs) as awaited:
        for dependency in awaited:
            pass_on_failure(walker, dependency)
        payloads = [payload_of(value) for value in awaited[len(work.dependencies(op)) :]]
        if walker.is_live:
            follow_work(walker, op, accesses_of(op) or ())
        _finish(walker, op, outcome, run_region(walker, op.regions[0], payloads) if op.regions else [])
    walker.bind(results, outcome)


def _finish(walker: Walker, op: Operation, outcome: list[Awaitable], payloads: list[Known]) -> None:
    """Ends a task or async function, on all its paths."""
    frame, succeeds = walker.frame, walker.is_live
    for value, payload in zip(reversed(outcome), reversed(payloads), strict=False):
        give_payload(walker, value, payload)
    walker.merge(frame.failures + ([walker.path([])] if succeeds else []))
    free_stack(walker, op)
    walker.guard = outcome[0].guard
    for token in outcome:
        token.has_failed = None if succeeds and (frame.failures or frame.may_fail) else not succeeds
        token.signals.append(walker.here(op))
        token.ready.causes.append(walker.event)
    for token in outcome:
        change_count(walker, op, token, -1)


def follow_call(walker: Walker, op: Operation, call: Call) -> None:
    indirect, operands = call.indirect_callee(op), op.group(call.arguments)
    known = walker.program.callee(op) if indirect is None else walker.get(indirect)
    callee = known if isinstance(known, Operation) else None
    if callee is None or not has_body(callee):
        accesses = runner_accesses(op, callee)
        touch_all(walker, walker.here(op), accesses or ())
        if accesses is None and callee is not None:
            walker.lose_sight(op, f"@{symbol_name(callee)} has no body, so it may touch or wait for anything")
        return walker.skip(op)
    is_recursive = any(walker.program.callee(outer) is callee for outer in walker.frame.calls)
    walker.recursions += is_recursive
    if not walker.can_descend or walker.fuel <= 0 or (is_recursive and walker.recursions > _MOST_RECURSIONS):
        walker.lose_sight(op, "there are too many calls to follow")
        return walker.skip(op)
    walker.entered.add(callee)
    arguments, caller = walker.get_all(operands), walker.frame
    walker.frame = Frame({}, (*caller.calls, op), is_task=is_async_function(callee))
    results = (_call_async if walker.frame.is_task else _call_plain)(walker, op, callee, arguments)
    walker.frame = caller
    return walker.bind(op.results, results)


def _call_plain(walker: Walker, op: Operation, callee: Operation, arguments: list[Known]) -> list[Known]:
    results = run_region(walker, callee.regions[0], arguments)
    end_function(walker, callee)
    return results


def end_function(walker: Walker, function: Operation) -> None:
    if walker.is_live and walker.frame.stack:
        returns = [block.terminator for block in function.regions[0].blocks if not block.successors]
        free_stack(walker, returns[0] if len(returns) == 1 else function)


def _call_async(walker: Walker, op: Operation, callee: Operation, arguments: list[Known]) -> list[Known]:
    """The function runs like any other until its first await. There it becomes a task, and its caller goes on."""
    frame, actor = walker.frame, walker.actor
    frame.is_async_function = True
    outcome = [create(walker, op, WORK, result) for result in op.results]
    start = walker.path([])
    _finish(walker, callee, outcome, run_region(walker, callee.regions[0], arguments))
    end, walker.actor = walker.path([]), actor
    if frame.detached is not None and frame.detached.guard == start.guard:
        end = frame.detached
    elif frame.detached is not None:  # Whether and where the caller goes on early is not known.
        end = end._replace(event=walker.trace.merge([frame.detached.event, end.event]))
    walker.resume(end, start.guard)
    walker.step()
    return list(outcome)
