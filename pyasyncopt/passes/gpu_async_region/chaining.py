"""Threads one token through the GPU ops of each block."""

from __future__ import annotations

from pyasyncopt.dialects import async_, gpu
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.effects import is_effect_free
from pyasyncopt.ir.operation import Block, Operation, Value
from pyasyncopt.ir.traits import TERMINATOR


def chain_gpu_ops(root: Operation) -> None:
    for op in root.walk(post_order=True):
        for region in op.regions:
            for block in region.blocks:
                _chain_block(block)


def may_observe(op: Operation) -> bool:
    """Whether GPU work that was started earlier must be ordered before `op`."""
    return op.has(TERMINATOR) or not (is_effect_free(op) or op.definition is async_.CREATE_GROUP)


def can_join_chain(op: Operation) -> bool:
    """A launch on a stream takes no dependencies, and an asynchronous `host_shared` allocation cannot be lowered."""
    if op.definition is gpu.LAUNCH_FUNC:
        return op.optional("asyncObject") is None
    if op.definition is gpu.ALLOC:
        return "hostShared" not in op.attributes or gpu.token_of(op) is not None
    return gpu.takes_dependencies(op)


def _chain_block(block: Block) -> None:
    pending: Value | None = None  # the token of the last GPU op, until the host has waited for it
    for op in block.ops:
        if op.definition is gpu.LAUNCH:
            raise op.error("replace with gpu.launch_func first")
        if op.definition is gpu.WAIT:
            if pending is not None:
                gpu.add_dependency(op, pending)
            pending = gpu.token_of(op)
        elif can_join_chain(op):
            gpu.add_dependency(op, pending or Builder.ahead_of(op).create(gpu.WAIT, [], [gpu.TOKEN]).result)
            pending = gpu.token_of(op) or gpu.make_async(op).results[-1]
        elif may_observe(op):
            if pending is not None:
                Builder.ahead_of(op).create(gpu.WAIT, [pending])
            pending = gpu.token_of(op) if gpu.takes_dependencies(op) else None
    if pending is not None:  # the block has no terminator
        Builder.at_end(block, pending.location).create(gpu.WAIT, [pending])
