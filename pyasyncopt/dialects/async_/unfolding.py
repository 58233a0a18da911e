"""How `-async-check` follows coroutines, and the runtime's questions to a token or value."""

from __future__ import annotations

from pyasyncopt.analysis.program import Effect
from pyasyncopt.analysis.unfolding.awaitables import has_failed, payload_of, started, touch_storage, use, wait_for
from pyasyncopt.analysis.unfolding.blocks import UnfoldsBranch, run_from
from pyasyncopt.analysis.unfolding.scalars import perhaps
from pyasyncopt.analysis.unfolding.trace import Awaitable
from pyasyncopt.analysis.unfolding.values import Frame
from pyasyncopt.analysis.unfolding.walker import Unfolds, Walker
from pyasyncopt.dialects import async_
from pyasyncopt.hazards.reports import READS, TASK
from pyasyncopt.ir.operation import Operation

_REQUESTS = (async_.RUNTIME_RESUME, async_.RUNTIME_AWAIT_AND_RESUME)


def _is_error(walker: Walker, op: Operation) -> None:
    awaitable = walker.awaitable(op.value("operand"))
    use(walker, op, awaitable)
    failed = has_failed(awaitable)
    # Asked too early, even a token that is going to fail says no.
    walker.bind(op.results, [0 if failed is False else -1 if failed and _follows_wait(walker, awaitable) else None])


def _follows_wait(walker: Walker, awaitable: Awaitable) -> bool:
    last = walker.trace.waits[-1] if walker.trace.waits else None
    if last is None or last.awaited is not awaitable:
        return False
    return last.place.actor is walker.actor and last.place.guard <= walker.guard


def _load(walker: Walker, op: Operation) -> None:
    value = walker.awaitable(op.value("storage"))
    touch_storage(walker, op, value, READS)
    walker.bind(op.results, [payload_of(value)])


def _suspend(walker: Walker, op: Operation) -> int:
    """The first time, the rest of the coroutine is a task."""
    frame, first = walker.frame, op.successors[0].first
    if first is None or first.definition is not async_.CORO_END or not walker.can_descend or walker.fuel <= 0:
        walker.skip_all(walker.program.inputs(op.parent_op or op), Effect.UNKNOWN)
        return 0
    if frame.is_resumed:
        _await_resumption(walker, op)
        return 1
    resumed = Frame(frame.values.copy(), frame.calls)
    resumed.is_resumed, frame.stack = True, []
    walker.fuel -= len(frame.values) // 16
    with started(walker, TASK, frame.calls[-1] if frame.calls else op, resumed, []):
        _await_resumption(walker, op)
        walker.depth += 1
        run_from(walker, op.successors[1])
        walker.depth -= 1
    return 0


def _request_of(suspend: Operation) -> Operation | None:
    """The op that asks for the coroutine to be resumed, if it is where lowering puts it."""
    save, op = suspend.operands[0].op, suspend.previous
    while op is not None and op.definition not in _REQUESTS:
        op = op.previous
    return op if op is not None and save is not None and save.operands == op.operands[-1:] else None


def _await_resumption(walker: Walker, suspend: Operation) -> None:
    request = _request_of(suspend)
    if request is None:
        walker.meet_outside()
        walker.guard = perhaps(walker.guard)
    elif len(request.operands) == 2:
        wait_for(walker, request, request.operands[0])


def _request(walker: Walker, op: Operation) -> None:
    last = op.block.terminator
    if last.definition is not async_.CORO_SUSPEND or _request_of(last) is not op:
        walker.skip(op)
    elif op.definition is async_.RUNTIME_AWAIT_AND_RESUME:
        use(walker, op, walker.awaitable(op.value("operand")))


def _end(walker: Walker, op: Operation) -> None:
    walker.is_live = not walker.frame.is_resumed  # What follows is for the first call alone.


async_.RUNTIME_IS_ERROR.implements(Unfolds(_is_error))
async_.RUNTIME_LOAD.implements(Unfolds(_load))
async_.RUNTIME_RESUME.implements(Unfolds(_request))
async_.RUNTIME_AWAIT_AND_RESUME.implements(Unfolds(_request))
async_.CORO_SUSPEND.implements(UnfoldsBranch(_suspend))
async_.CORO_END.implements(Unfolds(_end))
