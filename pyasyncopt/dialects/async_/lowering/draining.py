"""Lets the tasks that nothing awaited finish before the program ends.

`mlir-runner` takes the runtime away as soon as the entry function returns, under the tasks that still run. So every
resumption goes through the workers' queue and is counted, and a global destructor waits until none is left.
"""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.dialects import llvm
from pyasyncopt.dialects.async_.lowering.callbacks import define
from pyasyncopt.dialects.async_.lowering.library import call
from pyasyncopt.dialects.llvm import enums
from pyasyncopt.dialects.llvm.attributes import ZERO_VALUE
from pyasyncopt.dialects.llvm.lowering import building
from pyasyncopt.dialects.llvm.lowering.symbols import address_of, call_function, enclosing_module
from pyasyncopt.dialects.llvm.types import PTR
from pyasyncopt.ir.attributes import ArrayAttr, IntegerAttr, StringAttr, SymbolRefAttr, TypeAttr
from pyasyncopt.ir.builder import make_op
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Value
from pyasyncopt.ir.types import I32, I64

_COUNT: Final = "__busy_coroutines"  # those that run, or are in the queue
_PAUSE_IN_MICROSECONDS: Final = 100


def enqueue(converter: Converter) -> str:
    """The name of the function that hands a coroutine's handle to the workers."""
    return define(converter, "__enqueue", [PTR], _enqueue)


def _enqueue(converter: Converter, handle: Value) -> None:
    module = enclosing_module(converter)
    count: dict[str, Attribute] = {
        "sym_name": StringAttr.get(_COUNT),
        "global_type": TypeAttr.get(I64),
        "linkage": enums.LINKAGE.get("internal"),
        "value": IntegerAttr.get(I64, 0),
    }
    converter.symbols.insert(module, make_op(llvm.GLOBAL, module.location, [], [], count))
    _add_to_count(converter, 1)
    call(converter, "Execute", [handle, address_of(converter, define(converter, "__resume_counted", [PTR], _resume))])
    destructors: dict[str, Attribute] = {
        "dtors": ArrayAttr.get([SymbolRefAttr.get(define(converter, "__await_coroutines", [], _await_all))]),
        "priorities": ArrayAttr.get([IntegerAttr.get(I32, 65535)]),
        "data": ArrayAttr.get([ZERO_VALUE]),
    }
    module.body.append(make_op(llvm.GLOBAL_DTORS, module.location, [], [], destructors))


def _add_to_count(converter: Converter, amount: int) -> Value:
    """Gives what it was."""
    properties: dict[str, Attribute] = {
        "bin_op": enums.ATOMIC_OPERATION.get("add"),
        "ordering": enums.ORDERING.get("acq_rel"),
    }
    operands = [address_of(converter, _COUNT), building.integer(converter, I64, amount)]
    return converter.emit(llvm.ATOMICRMW, operands, I64, properties)


def _resume(converter: Converter, handle: Value) -> None:
    converter.create(llvm.CORO_RESUME, [handle], [])
    _add_to_count(converter, -1)


def _await_all(converter: Converter) -> None:
    assert converter.block is not None
    test, pause, done = [converter.block.region.add_block() for _ in range(3)]
    converter.create(llvm.BR, [], [], successors=[test])
    converter.move_to_end(test)
    is_idle = building.compare(converter, "eq", _add_to_count(converter, 0), building.integer(converter, I64, 0))
    converter.create(llvm.COND_BR, [is_idle], [], successors=[done, pause])
    converter.move_to_end(pause)
    call_function(converter, "usleep", [building.integer(converter, I32, _PAUSE_IN_MICROSECONDS)], [I32])
    converter.create(llvm.BR, [], [], successors=[test])
    converter.move_to_end(done)
