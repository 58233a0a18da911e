"""`-gpu-assign-streams`: gives each block's token graph the form that LLVM's `-gpu-to-llvm` takes.

That pass makes a stream of each `gpu.wait async`, and destroys it at the blocking wait or `async.yield` that lists it.
It takes every other token for an event, which it destroys at the first wait for it.
"""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import async_, gpu
from pyasyncopt.dialects.gpu.streams import Streams, at_end_of, blocks_inside, start_stream
from pyasyncopt.dialects.gpu.tokens import TOKEN, takes_dependencies
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.operation import Block, Operation, Use, Value
from pyasyncopt.passes.context import PassContext

_TAKE_EVENTS: Final = (gpu.WAIT, async_.YIELD)


def run(op: Operation, context: PassContext) -> None:
    for block in blocks_inside(op):
        _adopt_events(block)
        streams = Streams(block, queues_all=True)
        last = block.last
        if last is not None and last.definition is async_.YIELD:
            last.set_operands([streams.hand_over(value, last) for value in last.operands])
        for token in streams.tokens:
            _settle_outer_uses(token, block)
        if streams.unended:
            at_end_of(block, streams.unended[0]).create(gpu.WAIT, [streams.unended], [])


def _redirect(uses: list[Use], token: Value, builder: Builder) -> None:
    """The `uses` get a new stream that waits for `token`."""
    stream = start_stream(builder, [token])
    for use in uses:
        use.owner.set_operand(use.index, stream)


def _adopt_events(block: Block) -> None:
    """An event can be waited for once, so one that is needed more often starts a stream."""
    events = block.arguments + [result for op in block.ops if not takes_dependencies(op) for result in op.results]
    for event in events:
        uses = event.uses() if event.type is TOKEN else []
        is_direct = len(uses) == 1 and uses[0].owner.parent is block and uses[0].owner.definition in _TAKE_EVENTS
        if uses and not is_direct:
            builder = Builder.at_start(block, event.location) if event.op is None else Builder.behind(event.op)
            _redirect(uses, event, builder)


def _settle_outer_uses(token: Value, block: Block) -> None:
    """A task runs once, so it can wait for a token of the block around it. Nothing else outside the graph can."""
    tasks: dict[Operation, list[Use]] = {}
    for use in token.uses():
        user = use.owner
        holder = block.ancestor_of(user)
        if holder is user and (takes_dependencies(user) or user.definition is async_.YIELD):
            continue
        if holder is None or holder.definition is not async_.EXECUTE or holder is user:
            raise _cannot_help(token, user, holder is user)
        tasks.setdefault(holder, []).append(use)
    for task, uses in tasks.items():
        _redirect(uses, token, Builder.at_start(task.body, task.location))


def _cannot_help(token: Value, user: Operation, is_carried: bool) -> DiagnosticError:
    if is_carried or not takes_dependencies(user):
        problem = "carries a GPU token out of its block, and LLVM's -gpu-to-llvm would take the stream for an event"
    else:
        problem = "depends on a GPU token of another block, whose event LLVM's -gpu-to-llvm would leak or destroy twice"
    error = user.error(f"{problem}; -gpu-assign-streams cannot help here")
    return error.note(token.location, "wait for this token in its own block, or lower with pyasyncopt's -gpu-to-llvm")
