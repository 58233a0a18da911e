"""The frame of blocks that makes a function a coroutine, and the ways out of its body.

entry:    create the results; begin; on to the body
body...
error:    set every result's error state; on to cleanup
cleanup:  free the frame; on to suspend
destroy:  the same, for a coroutine that is destroyed while it is suspended
suspend:  return the results to the caller
"""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.dialects import arith, async_, cf, func
from pyasyncopt.dialects.common.functions import function_type
from pyasyncopt.ir.attributes import ArrayAttr, StringAttr
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Block, Operation, Value

# What the lowerings make, and so what they leave alone.
RUNTIME_LEVEL: Final[list[OpDef | str]] = ["async", "func", arith.CONSTANT, arith.XORI, cf.BR, cf.COND_BR]

_PRESPLIT: Final = ArrayAttr.get([StringAttr.get("presplitcoroutine")])


@final
class Coroutine:
    """Frames the body of `function`, a `func.func` that returns an optional token and then values.

    The methods that replace an op split its block, at a step for each op after it: go from last to first.
    """

    def __init__(self, function: Operation) -> None:
        self.function = function
        region = function.regions[0]
        self.entry = region.entry
        self.body = self.entry.split_before(self.entry.first)
        self._error: Block | None = None
        function.attributes["passthrough"] = _PRESPLIT

        builder = Builder.at_end(self.entry, function.location)
        types = function_type(function).results
        self.results = [builder.create(async_.RUNTIME_CREATE, [], [type]).result for type in types]
        identity = builder.create(async_.CORO_ID, [], [async_.CORO_ID_TYPE]).result
        self.handle = builder.create(async_.CORO_BEGIN, [identity], [async_.CORO_HANDLE_TYPE]).result

        self.cleanup, self.destroy, self.suspend = region.add_block(), region.add_block(), region.add_block()
        for block in (self.cleanup, self.destroy):
            builder.move_to_end(block)
            builder.create(async_.CORO_FREE, [identity, self.handle], [])
            cf.branch(builder, self.suspend, [])
        builder.move_to_end(self.suspend)
        builder.create(async_.CORO_END, [self.handle], [])
        builder.create(func.RETURN, self.results, [])

    def start_at_once(self) -> None:
        cf.branch(Builder.at_end(self.entry, self.function.location), self.body, [])

    def start_on_a_worker(self) -> None:
        self._requeue(Builder.at_end(self.entry, self.function.location), self.body)

    def _requeue(self, builder: Builder, resume: Block) -> None:
        state = self._save(builder)
        builder.create(async_.RUNTIME_RESUME, [self.handle], [])
        self._suspend(builder, state, resume)

    def _save(self, builder: Builder) -> Value:
        return builder.create(async_.CORO_SAVE, [self.handle], [async_.CORO_STATE_TYPE]).result

    def _suspend(self, builder: Builder, state: Value, resume: Block) -> None:
        builder.create(async_.CORO_SUSPEND, [state], [], None, [self.suspend, resume, self.destroy])

    def _error_block(self) -> Block:
        if self._error is None:
            self._error = Block()
            self.cleanup.region.insert(self._error, self.cleanup)
            builder = Builder.at_end(self._error, self.function.location)
            for result in self.results:
                builder.create(async_.RUNTIME_SET_ERROR, [result], [])
            cf.branch(builder, self.cleanup, [])
        return self._error

    def replace_await(self, op: Operation, requeue: bool) -> None:
        """Suspends until the operand is ready; its error becomes the coroutine's."""
        awaited, head = op.operands[0], op.block
        rest = head.split_before(op)
        resume = head.split_before(None)
        builder = Builder.at_end(head, op.location)
        state = self._save(builder)
        builder.create(async_.RUNTIME_AWAIT_AND_RESUME, [awaited, self.handle], [])
        self._suspend(builder, state, resume)
        builder.move_to_end(resume)
        if requeue:
            on_a_worker = resume.split_before(None)
            self._requeue(builder, on_a_worker)
            builder.move_to_end(on_a_worker)
        failed = builder.create(async_.RUNTIME_IS_ERROR, [awaited]).result
        cf.cond_branch(builder, failed, self._error_block(), rest)
        op.replace_with(load_payload(Builder.ahead_of(op), op))

    def replace_assert(self, op: Operation) -> None:
        head = op.block
        rest = head.split_before(op)
        cf.cond_branch(Builder.at_end(head, op.location), op.operands[0], rest, self._error_block())
        op.erase()

    def replace_return(self, op: Operation) -> None:
        """For an `async.yield` or `async.return`. The token comes last: it vouches for the values."""
        builder = Builder.ahead_of(op)
        has_token = self.results[0].type is async_.TOKEN
        for index, payload in enumerate(op.operands):
            value = self.results[index + int(has_token)]
            builder.create(async_.RUNTIME_STORE, [payload, value], [])
            builder.create(async_.RUNTIME_SET_AVAILABLE, [value], [])
        if has_token:
            builder.create(async_.RUNTIME_SET_AVAILABLE, [self.results[0]], [])
        cf.branch(builder, self.cleanup, [])
        op.erase()


def load_payload(builder: Builder, op: Operation) -> list[Value]:
    """The results of an await whose operand is known to be ready."""
    return builder.create(async_.RUNTIME_LOAD, op.operands, op.result_types).results if op.results else []
