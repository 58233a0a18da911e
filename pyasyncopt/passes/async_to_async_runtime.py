"""`-async-to-async-runtime`: tasks become coroutines, and awaits and groups become calls of the runtime.

Inside a task an await suspends, and an error or a failed assertion sets the task's error state. Anywhere else an await
blocks its thread and asserts that there was no error.
"""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.driver import Conversion
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.conversion.target import Target
from pyasyncopt.dialects import arith, async_, cf
from pyasyncopt.ir.attributes import TRUE, StringAttr
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.symbols import SymbolTables
from pyasyncopt.ir.types import I1
from pyasyncopt.passes.context import PassContext
from pyasyncopt.passes.coroutines.body import flatten, lower_body
from pyasyncopt.passes.coroutines.coroutine import RUNTIME_LEVEL, Coroutine, load_payload
from pyasyncopt.passes.coroutines.outlining import outline_task
from pyasyncopt.passes.coroutines.requeueing import awaits_to_requeue

_IN_ERROR: Final = StringAttr.get("Awaited async operand is in error state")
_COUNTERPARTS: Final = {
    async_.CREATE_GROUP: async_.RUNTIME_CREATE_GROUP,
    async_.ADD_TO_GROUP: async_.RUNTIME_ADD_TO_GROUP,
}
_TARGET: Final = Target(
    legal=[*RUNTIME_LEVEL, "scf", cf.ASSERT], illegal=[*_COUNTERPARTS, async_.AWAIT, async_.AWAIT_ALL]
)
_PATTERNS: Final = Patterns()


def run(module: Operation, context: PassContext) -> None:
    tables = SymbolTables()
    conversion = Conversion(_TARGET, _PATTERNS)
    for root in module.body.ops:  # one function at a time, while it is in the processor's cache
        ops = root.walk(post_order=True)
        task_starts: set[Operation] = set()
        coroutines = [_lower_task(op, tables, task_starts) for op in ops if op.definition is async_.EXECUTE]
        conversion.convert_each(ops)
        for function in [*coroutines, root]:
            context.done_with(function)


def _lower_task(execute: Operation, tables: SymbolTables, task_starts: set[Operation]) -> Operation:
    function, start = outline_task(execute, tables)
    task_starts.add(start)
    flatten(function.regions[0], _is_async_or_assert)
    requeued = awaits_to_requeue(function.regions[0], start.operands, task_starts)
    coroutine = Coroutine(function)
    coroutine.start_on_a_worker()
    lower_body(coroutine, requeued)
    return function


def _is_async_or_assert(op: Operation) -> bool:
    """More than has to leave its `scf` op, as in mlir-opt."""
    return op.definition.dialect is async_.DIALECT or op.definition is cf.ASSERT


@_PATTERNS.converts(*_COUNTERPARTS)
def _use_the_runtime(op: Operation, operands: list[Value], converter: Converter) -> bool:
    return converter.replace_by(op, converter.emit(_COUNTERPARTS[op.definition], operands, op.result.type))


@_PATTERNS.converts(async_.AWAIT, async_.AWAIT_ALL)
def _block_on(op: Operation, operands: list[Value], converter: Converter) -> bool:
    """For an await that no task has claimed."""
    converter.create(async_.RUNTIME_AWAIT, operands, [])
    failed = converter.emit(async_.RUNTIME_IS_ERROR, operands, I1)
    succeeded = converter.emit(arith.XORI, [failed, arith.constant(converter, TRUE)], I1)
    converter.create(cf.ASSERT, [succeeded], [], {"msg": _IN_ERROR})
    return converter.replace(op, load_payload(converter, op))
