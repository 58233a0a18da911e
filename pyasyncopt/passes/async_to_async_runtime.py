"""`-async-to-async-runtime`: tasks become coroutines, and awaits and groups become calls of the runtime.

Inside a task an await suspends, and an error or a failed assertion sets the task's error state. Anywhere else an await
blocks its thread and asserts that there was no error.
"""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import arith, async_, cf
from pyasyncopt.ir.attributes import TRUE, StringAttr
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.symbols import SymbolTables
from pyasyncopt.ir.types import I1
from pyasyncopt.passes.context import PassContext
from pyasyncopt.passes.coroutines.body import flatten, lower_body
from pyasyncopt.passes.coroutines.coroutine import Coroutine, replace_with_load
from pyasyncopt.passes.coroutines.folding import fold_once
from pyasyncopt.passes.coroutines.outlining import outline_task
from pyasyncopt.passes.coroutines.requeueing import awaits_to_requeue

_IN_ERROR: Final = StringAttr.get("Awaited async operand is in error state")


def run(module: Operation, context: PassContext) -> None:
    tables = SymbolTables()
    for op in module.body.ops:  # one function at a time, while it is in the processor's cache
        _lower_all_in(op, tables)


def _lower_all_in(root: Operation, tables: SymbolTables) -> None:
    task_starts: set[Operation] = set()
    awaits: list[Operation] = []
    others: list[Operation] = []
    for op in root.walk(post_order=True):
        definition = op.definition
        if definition is async_.EXECUTE:
            _lower_task(op, tables, task_starts)
        elif definition is async_.AWAIT or definition is async_.AWAIT_ALL:
            awaits.append(op)
        elif definition is async_.CREATE_GROUP:
            _replace(op, async_.RUNTIME_CREATE_GROUP)
        elif definition is async_.ADD_TO_GROUP:
            _replace(op, async_.RUNTIME_ADD_TO_GROUP)
        elif op.name != "scf.if":  # which mlir-opt takes as it is
            others.append(op)
    for op in awaits:
        if op.parent is not None:  # no task has claimed it
            _block_on(op)
    fold_once([op for op in others if op.parent is not None])


def _lower_task(execute: Operation, tables: SymbolTables, task_starts: set[Operation]) -> None:
    function, start = outline_task(execute, tables)
    task_starts.add(start)
    flatten(function.regions[0], _is_async_or_assert)
    requeued = awaits_to_requeue(function.regions[0], start.operands, task_starts)
    coroutine = Coroutine(function)
    coroutine.start_on_a_worker()
    lower_body(coroutine, requeued)


def _replace(op: Operation, counterpart: OpDef) -> None:
    op.replace_with(Builder.ahead_of(op).create(counterpart, op.operands, op.result_types).results)


def _is_async_or_assert(op: Operation) -> bool:
    """More than has to leave its `scf` op, as in mlir-opt."""
    return op.definition.dialect is async_.DIALECT or op.definition is cf.ASSERT


def _block_on(op: Operation) -> None:
    builder = Builder.ahead_of(op)
    builder.create(async_.RUNTIME_AWAIT, op.operands, [])
    failed = builder.create(async_.RUNTIME_IS_ERROR, op.operands, [I1]).result
    succeeded = builder.create(arith.XORI, [failed, arith.constant(builder, TRUE)], [I1]).result
    builder.create(cf.ASSERT, [succeeded], [], {"msg": _IN_ERROR})
    replace_with_load(op)
