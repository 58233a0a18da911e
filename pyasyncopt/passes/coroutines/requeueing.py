"""Finds the awaits after which a coroutine has to move to a worker thread of its own.

LLVM's runtime resumes a coroutine on the thread that made the awaited object ready, with that object's mutex held. A
coroutine that then waits for the object again, or adds it to a group, hangs. If the object is ready already, the
runtime resumes the coroutine from inside the await, so a loop of such awaits overflows the stack. Going through the
workers' queue lets that thread unlock and unwind.
"""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.dialects import async_
from pyasyncopt.ir.operation import Block, Operation, Region, Value
from pyasyncopt.ir.traits import CALL, FUNCTION

_LOCKING: Final = {
    async_.AWAIT,
    async_.AWAIT_ALL,
    async_.ADD_TO_GROUP,
    async_.RUNTIME_AWAIT,
    async_.RUNTIME_ADD_TO_GROUP,
}
_CREATING: Final = {async_.EXECUTE, async_.CREATE_GROUP, async_.RUNTIME_CREATE, async_.RUNTIME_CREATE_GROUP}


def awaits_to_requeue(body: Region, passed_in: list[Value], task_starts: set[Operation]) -> set[Operation]:
    """`body` has its awaits in its own blocks, and is called with `passed_in`, if that is known."""
    later = _LaterLocks(
        {body.arguments[index] for index, value in enumerate(passed_in) if _is_alias(value)}, task_starts
    )
    requeued: set[Operation] = set()
    passed: set[Block] = set()
    loop_headers: set[Block] = set()  # of the loops around the block: the targets of backward branches
    for block in reversed(body.blocks):
        loop_headers.update([successor for successor in block.successors if successor not in passed])
        for op in reversed(block.ops):
            is_await = op.definition is async_.AWAIT or op.definition is async_.AWAIT_ALL
            if is_await and (loop_headers or later.may_lock(op.operands[0])):
                requeued.add(op)
            later.include(op)
        loop_headers.discard(block)
        passed.add(block)
    return requeued


@final
class _LaterLocks:
    """What the rest of a coroutine may lock on its own thread."""

    def __init__(self, aliased_arguments: set[Value], task_starts: set[Operation]) -> None:
        self._aliased_arguments = aliased_arguments
        self._task_starts = task_starts
        self._names: set[Value] = set()
        self._has_alias = False

    def include(self, op: Operation) -> None:
        if op.definition in _LOCKING or (op.has(CALL) and op not in self._task_starts):
            for operand in op.operands:
                if async_.is_ref_counted(operand.type):
                    self._names.add(operand)
                    self._has_alias = self._has_alias or self._is_alias(operand)
        elif op.definition is not async_.EXECUTE:
            for region in op.regions:
                for block in region.blocks:
                    for inner in block.ops:
                        self.include(inner)

    def may_lock(self, name: Value) -> bool:
        return len(self._names) > 0 and (name in self._names or self._has_alias or self._is_alias(name))

    def _is_alias(self, name: Value) -> bool:
        return name in self._aliased_arguments or _is_alias(name)


def _is_alias(name: Value) -> bool:
    """Whether control flow or a select picks the object, so that it may be one that has another name too."""
    if name.op is not None:
        return not name.op.has(CALL) and name.op.definition not in _CREATING
    assert name.block is not None
    owner = name.block.parent_op
    return not (name.block.is_entry and owner is not None and owner.has(FUNCTION))
