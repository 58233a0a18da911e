"""Moves the body of an `async.execute` into a function of its own."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import async_, func
from pyasyncopt.ir.attributes import StringAttr, SymbolRefAttr, TypeAttr
from pyasyncopt.ir.builder import Builder, make_op
from pyasyncopt.ir.operation import Block, Operation, Value, types_of
from pyasyncopt.ir.symbols import SYMBOL_NAME, VISIBILITY, SymbolTables
from pyasyncopt.ir.traits import SYMBOL_TABLE
from pyasyncopt.ir.types import FunctionType

_NAME: Final = StringAttr.get("async_execute_fn")
_PRIVATE: Final = StringAttr.get("private")


def outline_task(execute: Operation, tables: SymbolTables) -> tuple[Operation, Operation]:
    """Replaces `execute` with a call, and gives the function and the call. It awaits the task's operands, then runs.

    The arguments are the operands and then the captured values, each once. Captured constants are copied instead.
    """
    table = execute.enclosing(SYMBOL_TABLE)
    assert table is not None
    captured = execute.regions[0].captured_values()
    inputs = list(dict.fromkeys(execute.operands + [value for value in captured if value.constant is None]))
    signature = TypeAttr.get(FunctionType.get(types_of(inputs), execute.result_types))
    function = make_op(
        func.FUNC, execute.location, [], [], {SYMBOL_NAME: _NAME, VISIBILITY: _PRIVATE, "function_type": signature}
    )
    callee = SymbolRefAttr.get(tables.insert(table, function))

    entry = function.regions[0].add_block(types_of(inputs), execute.location)
    mapping: dict[Value, Value] = {}
    for argument in entry.arguments:
        mapping[inputs[argument.index]] = argument
        argument.name = inputs[argument.index].name
    builder = Builder.at_end(entry, execute.location)
    _await_operands(builder, execute, mapping)
    for value in captured:
        if value.op is not None and value.constant is not None:
            builder.clone(value.op, mapping)
    _move_body(execute, entry, mapping)

    call = Builder.ahead_of(execute).create(func.CALL, inputs, execute.result_types, {"callee": callee})
    execute.replace_with(call.results)
    return function, call


def _await_operands(builder: Builder, execute: Operation, mapping: dict[Value, Value]) -> None:
    dependencies = execute.group("dependencies")
    for token in dict.fromkeys(dependencies):
        builder.create(async_.AWAIT, [mapping[token]], [])
    payloads: dict[Value, Value] = {}
    for argument in execute.body.arguments:
        value = execute.operands[len(dependencies) + argument.index]
        if value not in payloads:
            payloads[value] = builder.create(async_.AWAIT, [mapping[value]], [argument.type]).result
            payloads[value].name = argument.name
        mapping[argument] = payloads[value]


def _move_body(execute: Operation, target: Block, mapping: dict[Value, Value]) -> None:
    for op in execute.regions[0].walk():
        for index, operand in enumerate(op.operands):
            replacement = mapping.get(operand)
            if replacement is not None:
                op.set_operand(index, replacement)
    target.take_ops(execute.body)
