"""Finds the awaits after which a coroutine must not go on where LLVM's runtime resumes it.

The runtime resumes it on the thread that made the awaited object ready, with that object's mutex held, and with the
mutex of each object that that thread was resumed by in its turn. To wait for one of those, or add it to a group, hangs.
"""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import async_
from pyasyncopt.ir.attributes import SymbolRefAttr
from pyasyncopt.ir.operation import Block, Operation
from pyasyncopt.ir.symbols import SymbolTables
from pyasyncopt.ir.traits import CALL

_LOCKING: Final = (async_.RUNTIME_AWAIT, async_.RUNTIME_AWAIT_AND_RESUME, async_.RUNTIME_ADD_TO_GROUP)


def awaits_before_locks(module: Operation) -> set[Operation]:
    """Those after which the coroutine may take such a mutex before it next moves to a worker."""
    ops, tables = module.walk(), SymbolTables()
    awaits = [op for op in ops if op.definition is async_.RUNTIME_AWAIT_AND_RESUME]
    coroutines = {op.block.region for op in awaits}
    on_workers = {op.block for op in ops if op.definition is async_.RUNTIME_RESUME}
    pending = [
        block
        for region in coroutines
        for block in region.blocks
        if any(_locks(inner, tables, on_workers) for op in block.ops for inner in op.walk())
    ]
    leading_to_locks = set(pending)
    while pending:
        for block in pending.pop().predecessors:
            if block not in leading_to_locks and block not in on_workers:
                leading_to_locks.add(block)
                pending.append(block)
    return {op for op in awaits if any(block in leading_to_locks for block in op.block.successors)}


def _locks(op: Operation, tables: SymbolTables, on_workers: set[Block]) -> bool:
    if not op.has(CALL) or not any(async_.is_ref_counted(operand.type) for operand in op.operands):
        return op.definition in _LOCKING
    reference = op.attribute_view.get("callee")
    callee = tables.lookup(op, reference) if isinstance(reference, SymbolRefAttr) else None
    return callee is None or not callee.regions or callee.regions[0].first not in on_workers  # it starts a task
