"""Finds the awaits after which a coroutine has to move to a worker thread of its own.

LLVM's runtime resumes a coroutine on the thread that made the awaited object ready, with that object's mutex held. A
coroutine that then waits for the object again, or adds it to a group, hangs. If the object is ready already, the
runtime resumes the coroutine from inside the await, so a loop of such awaits overflows the stack. Going through the
workers' queue lets that thread unlock and unwind.
"""

from __future__ import annotations

from typing import final

from pyasyncopt.dialects import async_
from pyasyncopt.ir.operation import Block, Operation, Region, Value
from pyasyncopt.ir.traits import CALL, FUNCTION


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
            if _is_await(op) and (loop_headers or later.may_lock(op.operands[0])):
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
        if _locks_its_operands(op) or (op.has(CALL) and op not in self._task_starts):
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
    """Whether control flow, a select or an await gives the object, so that it may have another name too."""
    if name.op is not None:
        return not name.op.has(CALL) and (name.op.definition.dialect is not async_.DIALECT or _is_await(name.op))
    assert name.block is not None
    owner = name.block.parent_op
    return not (name.block.is_entry and owner is not None and owner.has(FUNCTION))


def _is_await(op: Operation) -> bool:
    return op.definition is async_.AWAIT or op.definition is async_.AWAIT_ALL


def _locks_its_operands(op: Operation) -> bool:
    kind = op.definition
    return (
        _is_await(op)
        or kind is async_.RUNTIME_AWAIT
        or kind is async_.ADD_TO_GROUP
        or kind is async_.RUNTIME_ADD_TO_GROUP
    )
