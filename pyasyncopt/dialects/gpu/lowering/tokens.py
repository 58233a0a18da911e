"""GPU tokens as streams and events.

A stream lives within one block. A token that leaves its block, in any way, is an event that is recorded right after
its op. So is every token that a block is given, and `events` decides where each is destroyed.
"""

from __future__ import annotations

from pyasyncopt.dialects import gpu
from pyasyncopt.dialects.async_.types import is_value, payload_of, value_of
from pyasyncopt.dialects.gpu.lowering.events import manage_events
from pyasyncopt.dialects.gpu.lowering.library import invoke, new_event, new_stream
from pyasyncopt.dialects.gpu.streams import Streams, at_end_of, blocks_inside
from pyasyncopt.dialects.gpu.tokens import TOKEN, dependencies, set_dependencies, takes_dependencies, token_of
from pyasyncopt.dialects.llvm.types import PTR
from pyasyncopt.ir.attributes import TypeAttr
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Block, Operation, Value
from pyasyncopt.ir.traits import FUNCTION
from pyasyncopt.ir.types import FunctionType


def lower_tokens(root: Operation) -> None:
    """Leaves no `gpu.wait` and no use of a token. An op that had a token has its stream for its one dependency."""
    blocks = blocks_inside(root)
    layouts = [Streams(block, queues_all=False) for block in blocks]
    events = [value for block in blocks for value in _given_values(block) if value.type is TOKEN]
    for block, streams in zip(blocks, layouts, strict=True):
        for token in streams.tokens:
            events += _record_if_it_leaves(token, block)
    for block, streams in zip(blocks, layouts, strict=True):
        _make_calls(block, streams)
    for block in blocks:
        _retype(block)
    manage_events(events)


def _given_values(block: Block) -> list[Value]:
    return block.arguments + [result for op in block.ops if not takes_dependencies(op) for result in op.results]


def _record(token: Value) -> Value:
    assert token.op is not None
    return new_event(Builder.behind(token.op), token)


def _record_if_it_leaves(token: Value, block: Block) -> list[Value]:
    uses = [use for use in token.uses() if use.owner.parent is not block or not takes_dependencies(use.owner)]
    if not uses:
        return []
    event = _record(token)
    for use in uses:
        use.owner.set_operand(use.index, event)
    return [event]


def _make_calls(block: Block, streams: Streams) -> None:
    stream_of: dict[Value, Value] = {}
    ops = [op for op in block.ops if takes_dependencies(op)]
    for op in ops:
        builder, after, token = Builder.ahead_of(op), dependencies(op), token_of(op)
        if op.definition is not gpu.WAIT:
            if token is not None:
                stream_of[token] = stream_of[after[0]]
                set_dependencies(op, [stream_of[token]])
        elif token is not None:
            recorded = {each: _record(each) for each in after if each in stream_of}
            stream_of[token] = new_stream(builder, [recorded.get(each, each) for each in after])
            for event in recorded.values():
                invoke(builder, "EventDestroy", [event])
        else:
            _block_on(builder, after, stream_of)
    for token in streams.unended:  # the runtime lets the work on a destroyed stream finish
        invoke(at_end_of(block, token), "StreamDestroy", [stream_of[token]])
    for token, stream in stream_of.items():
        token.replace_uses(stream)
    for op in ops:
        if op.definition is gpu.WAIT:
            op.erase()


def _block_on(builder: Builder, tokens: list[Value], stream_of: dict[Value, Value]) -> None:
    for token in tokens:
        if token in stream_of:
            invoke(builder, "StreamSynchronize", [stream_of[token]])
            invoke(builder, "StreamDestroy", [stream_of[token]])
        else:
            invoke(builder, "EventSynchronize", [token])


def _with_pointers(type: Type) -> Type:
    if isinstance(type, FunctionType):
        return FunctionType.get([*map(_with_pointers, type.inputs)], [*map(_with_pointers, type.results)])
    if is_value(type):
        return value_of(_with_pointers(payload_of(type)))
    return PTR if type is TOKEN else type


def _retype(block: Block) -> None:
    for value in _given_values(block):
        value.type = _with_pointers(value.type)
    for op in block.ops:
        if op.has(FUNCTION):
            op.attributes["function_type"] = TypeAttr.get(_with_pointers(op.attribute("function_type", TypeAttr).value))
