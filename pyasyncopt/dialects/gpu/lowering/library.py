"""Calls of LLVM's GPU runtime library, whose functions all start with `mgpu`."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import llvm
from pyasyncopt.dialects.llvm import enums, types
from pyasyncopt.dialects.llvm.lowering import building
from pyasyncopt.ir.attributes import StringAttr, SymbolRefAttr, TypeAttr
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.symbols import SymbolTables
from pyasyncopt.ir.traits import SYMBOL_TABLE

_PREFIX: Final = "mgpu"


def invoke(builder: Builder, name: str, arguments: list[Value], results: list[Type] | None = None) -> Operation:
    return building.call(builder, arguments, results or [], {"callee": SymbolRefAttr.get(_PREFIX + name)})


def called(op: Operation) -> str:
    """The library's function that `op` calls, without its prefix; or nothing."""
    callee = op.attribute_view.get("callee") if op.definition is llvm.CALL else None
    return callee.root[len(_PREFIX) :] if isinstance(callee, SymbolRefAttr) and callee.root.startswith(_PREFIX) else ""


def new_stream(builder: Builder, after: list[Value]) -> Value:
    """One that starts once the events `after` have happened."""
    stream = invoke(builder, "StreamCreate", [], [types.PTR]).result
    for event in after:
        invoke(builder, "StreamWaitEvent", [stream, event])
    return stream


def new_event(builder: Builder, stream: Value) -> Value:
    """One that happens when the work that is now on `stream` is done."""
    event = invoke(builder, "EventCreate", [], [types.PTR]).result
    invoke(builder, "EventRecord", [event, stream])
    return event


def copy_event(builder: Builder, event: Value) -> Value:
    stream = new_stream(builder, [event])
    copy = new_event(builder, stream)
    invoke(builder, "StreamDestroy", [stream])
    return copy


def declare_called(root: Operation) -> None:
    """Declares the functions that are called, at the end of their module and in the order of their first calls."""
    tables = SymbolTables()
    for op in root.walk():
        name = _PREFIX + called(op)
        module = op.enclosing(SYMBOL_TABLE) if name != _PREFIX else None
        if module is not None and name not in tables.symbols(module):
            type = types.function(op.result.type if op.results else types.VOID, op.operand_types)
            properties: dict[str, Attribute] = {
                "sym_name": StringAttr.get(name),
                "function_type": TypeAttr.get(type),
                "unnamed_addr": enums.UNNAMED_ADDRESS.get(""),
            }
            function = Builder.at_end(module.body, op.location).create(llvm.FUNC, [], [], properties)
            tables.symbols(module)[name] = function
