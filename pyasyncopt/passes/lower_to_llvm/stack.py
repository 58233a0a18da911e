"""Stack memory, which a coroutine cannot keep while it is suspended: it may go on on another thread.

LLVM moves each `alloca` of a fixed size into the coroutine's frame, and gives up on any other.
"""

from __future__ import annotations

from pyasyncopt.dialects import async_, llvm, memref
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.traits import FUNCTION


def _around_suspensions(module: Operation) -> set[Operation]:
    """Each task and `async.func` that awaits, and the ops between it and its awaits."""
    found: set[Operation] = set()
    for op in module.walk():
        if op.definition is async_.AWAIT or op.definition is async_.AWAIT_ALL:
            found.update(_path_to_its_coroutine(op)[1:])
    return found


def _path_to_its_coroutine(op: Operation) -> list[Operation]:
    """`op` and those around it, up to a task or an `async.func`. Empty if it is in neither."""
    path = [op]
    while (outer := path[-1].parent_op) is not None:
        path.append(outer)
        if outer.definition is async_.EXECUTE or outer.definition is async_.FUNC:
            return path
        if outer.has(FUNCTION):
            break
    return []


def move_unsized_allocas_to_the_heap(module: Operation) -> None:
    """Those of a coroutine that suspends. One is freed at the end of its scope, if it stands directly in that."""
    suspending = _around_suspensions(module)
    for op in module.walk():
        path = _path_to_its_coroutine(op) if op.definition is memref.ALLOCA and op.operands else []
        if path and path[-1] in suspending:
            buffer = Builder.ahead_of(op).insert(
                Operation(memref.ALLOC, op.location, op.operands.copy(), op.result_types, op.attributes.copy())
            )
            block = op.block
            op.replace_with(buffer.results)
            is_scope = path[1] is path[-1] or path[1].definition is memref.ALLOCA_SCOPE
            if is_scope and block.region.has_one_block:
                Builder.ahead_of(block.terminator).create(memref.DEALLOC, buffer.results, [])


def lower_scopes(module: Operation) -> None:
    """Puts the body of each `memref.alloca_scope` in its place, so that it may branch and suspend."""
    suspending = _around_suspensions(module)
    for op in module.walk():
        if op.definition is memref.ALLOCA_SCOPE:
            builder, terminator = Builder.ahead_of(op), op.body.terminator
            saved = None if op in suspending else builder.emit(llvm.STACKSAVE, [], llvm.types.PTR)
            results = terminator.operands.copy()
            terminator.erase()
            op.block.take_ops(op.body, op)
            if saved is not None:
                builder.create(llvm.STACKRESTORE, [saved], [])
            op.replace_with(results)
