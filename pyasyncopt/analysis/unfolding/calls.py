"""Follows tasks and calls."""

from __future__ import annotations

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
from pyasyncopt.analysis.unfolding.memory import free_stack, touch_all
from pyasyncopt.analysis.unfolding.program import has_body, runner_function
from pyasyncopt.analysis.unfolding.trace import WORK, Awaitable, Known
from pyasyncopt.analysis.unfolding.walker import Frame, Walker, handles
from pyasyncopt.hazards.reports import READS, TASK
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import is_memref


@handles("async.execute")
def _execute(walker: Walker, op: Operation) -> None:
    for operand in op.operands:
        use(walker, op, walker.awaitable(operand))
    outcome = [create(walker, op, WORK, result) for result in op.results]
    with started(walker, TASK, op, Frame(walker.frame.values, is_task=True), op.operands) as awaited:
        for dependency in awaited:
            pass_on_failure(walker, dependency)
        payloads = [payload_of(value) for value in awaited[len(op.group("dependencies")) :]]
        _finish(walker, op, outcome, run_region(walker, op.regions[0], payloads))
    walker.bind(op.results, outcome)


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


@handles("func.constant")
def _function_constant(walker: Walker, op: Operation) -> None:
    walker.bind(op.results, [walker.program.symbol(op, "value")])


@handles("func.call", "async.call", "func.call_indirect")
def _call(walker: Walker, op: Operation) -> None:
    is_indirect = op.name == "func.call_indirect"
    callee = walker.get(op.operands[0]) if is_indirect else walker.program.symbol(op, "callee")
    operands = op.operands[is_indirect:]
    if not isinstance(callee, Operation) or not has_body(callee) or not walker.can_descend or walker.fuel <= 0:
        name = runner_function(callee) if isinstance(callee, Operation) else ""
        for operand in operands if name.startswith(("printMemref", "verifyMemRef")) and "Shape" not in name else ():
            if is_memref(operand.type):
                touch_all(walker, op, READS, operand)
        return walker.skip(op)
    walker.program.entered.add(callee)
    arguments, caller = walker.get_all(operands), walker.frame
    walker.frame = Frame({}, is_task=callee.name == "async.func")
    walker.frame.call = op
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
