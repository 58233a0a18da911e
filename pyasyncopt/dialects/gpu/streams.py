"""Lays the token graph of one block out on streams, which are queues that the device works through in order.

Afterwards the block's tokens have the form that a runtime with streams and events takes directly:

- `gpu.wait async [...]` starts a stream, behind the tokens that it lists.
- Any other op with a token has one dependency, the latest token of the stream that it joins.
- A blocking `gpu.wait` lists the latest tokens of streams, which end there.
- A token from outside the block is listed only by a `gpu.wait`.

An op joins a stream only behind the op that it depends on, so no order is added, and none is lost.
"""

from __future__ import annotations

from typing import final

from pyasyncopt.dialects import gpu
from pyasyncopt.dialects.gpu.tokens import (
    TOKEN,
    dependencies,
    make_async,
    set_dependencies,
    takes_dependencies,
    token_of,
)
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.operation import Block, Operation, Value
from pyasyncopt.ir.traits import TERMINATOR


def blocks_inside(root: Operation) -> list[Block]:
    """Each ahead of those inside it."""
    return [block for op in root.walk() for region in op.regions for block in region.blocks]


def at_end_of(block: Block, anchor: Value) -> Builder:
    """Ahead of the terminator, if there is one, and with the location of `anchor`."""
    builder = Builder.at_end(block, anchor.location)
    if block.last is not None and block.last.has(TERMINATOR):
        builder.move_before(block.last)
    return builder


def start_stream(builder: Builder, after: list[Value]) -> Value:
    return builder.create(gpu.WAIT, [after], [TOKEN]).result


def _is_shared_allocation(op: Operation) -> bool:
    return op.definition is gpu.ALLOC and "hostShared" in op.attribute_view


@final
class Streams:
    """With `queues_all`, blocking ops without dependencies are put on streams too, where the runtime needs that."""

    def __init__(self, block: Block, queues_all: bool) -> None:
        self._block = block
        self._queues_all = queues_all
        self._stream_of: dict[Value, Value] = {}  # for each of the block's tokens, the first one of its stream
        self._latest: dict[Value, Value] = {}  # for each stream that has not ended
        self._causes: dict[Value, list[Value]] = {}
        self._awaited: set[Value] = set()  # the host has seen them ready, so they order nothing more
        for op in block.ops:
            if takes_dependencies(op):
                self._place(op)

    @property
    def tokens(self) -> list[Value]:
        return list(self._stream_of)

    @property
    def unended(self) -> list[Value]:
        """The latest token of each stream that no blocking wait ends."""
        return list(self._latest.values())

    def hand_over(self, token: Value, user: Operation) -> Value:
        """A token that stands for `token` and is the last of its stream, which is left for `user` to end."""
        if token not in self._stream_of:
            return token
        if not self._is_latest(token):
            token = self._fork(user, self._pending([token]))
        del self._latest[self._stream_of[token]]
        return token

    def _pending(self, tokens: list[Value]) -> list[Value]:
        return [token for token in dict.fromkeys(tokens) if token not in self._awaited]

    def _is_latest(self, token: Value) -> bool:
        return token in self._stream_of and self._latest.get(self._stream_of[token]) is token

    def _add(self, token: Value, stream: Value, causes: list[Value]) -> None:
        self._stream_of[token], self._latest[stream], self._causes[token] = stream, token, causes

    def _fork(self, op: Operation, after: list[Value]) -> Value:
        token = start_stream(Builder.ahead_of(op), after)
        self._add(token, token, after)
        return token

    def _place(self, op: Operation) -> None:
        after, token = self._pending(dependencies(op)), token_of(op)
        if op.definition is gpu.WAIT and token is not None:
            set_dependencies(op, after)
            self._add(token, token, after)
        elif op.definition is gpu.WAIT:
            if dependencies(op):
                self._block_on(after, op)
                op.erase()
        elif token is None:
            self._place_blocking(op, after)
        elif _is_shared_allocation(op):
            self._allocate_at_once(op, token, after)
        else:
            self._enqueue(op, token, after)

    def _enqueue(self, op: Operation, token: Value, after: list[Value]) -> None:
        previous = after[0] if len(after) == 1 and self._is_latest(after[0]) else self._fork(op, after)
        set_dependencies(op, [previous])
        self._add(token, self._stream_of[previous], [previous])

    def _place_blocking(self, op: Operation, after: list[Value]) -> None:
        needs_no_stream = op.definition in (gpu.LAUNCH, gpu.LAUNCH_FUNC) or _is_shared_allocation(op)
        if needs_no_stream or not (dependencies(op) or self._queues_all):
            set_dependencies(op, [])
            self._block_on(after, op)
            return
        op = make_async(op)
        token = op.results[-1]
        self._enqueue(op, token, after)
        wait = Builder.behind(op).create(gpu.WAIT, [[token]], [])
        self._place(wait)

    def _allocate_at_once(self, op: Operation, token: Value, after: list[Value]) -> None:
        """The runtime allocates shared memory on no stream, so only the token is left to wait."""
        operands = [[], op.group("dynamicSizes"), op.group("symbolOperands")]
        blocking = Builder.ahead_of(op).create(gpu.ALLOC, operands, [op.result.type], op.attribute_view)
        op.result.replace_uses(blocking.result)
        token.replace_uses(self._fork(op, after))
        op.erase()

    def _block_on(self, tokens: list[Value], op: Operation) -> None:
        """Puts a blocking wait ahead of `op`. It ends each stream whose work is all done by then."""
        ended = self._mark_awaited(tokens, op)
        waited: dict[Value, None] = {}
        unfinished: list[Value] = []
        for token in tokens:
            stream = self._stream_of.get(token)
            if stream is None or stream in ended:
                waited[token if stream is None else ended[stream]] = None
            else:
                unfinished.append(token)
        if unfinished:  # waiting for their own streams would wait for the work behind them too
            ended.update(self._mark_awaited([self._fork(op, unfinished)], op))
        waited.update(dict.fromkeys(ended.values()))
        if waited:
            kept = op.attribute_view if op.definition is gpu.WAIT else None
            Builder.ahead_of(op).create(gpu.WAIT, [list(waited)], [], kept)

    def _mark_awaited(self, tokens: list[Value], op: Operation) -> dict[Value, Value]:
        """Gives the streams that have nothing left to do, with their latest tokens."""
        ended: dict[Value, Value] = {}
        pending = tokens[::-1]
        while pending:
            token = pending.pop()
            if token in self._awaited:
                continue
            self._awaited.add(token)
            if self._is_latest(token):
                ended[self._stream_of[token]] = self._latest.pop(self._stream_of[token])
            pending += self._causes.get(token, [])
            if token in self._stream_of:
                self._forget_elsewhere(token, op)
        return ended

    def _forget_elsewhere(self, token: Value, op: Operation) -> None:
        """Takes `token` from the dependencies in other blocks that run after the wait ahead of `op`."""
        for user in dict.fromkeys(token.users()):
            if user.parent is not self._block and takes_dependencies(user):
                holder = self._block.ancestor_of(user)
                if holder is None or op.is_before(holder):
                    set_dependencies(user, [other for other in dependencies(user) if other is not token])
