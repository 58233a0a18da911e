"""Python functions that a program runs: the `externals` of a run, and what a plugin's op `Computes`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from pyasyncopt.hazards.reports import counted
from pyasyncopt.interfaces.execution import Computes
from pyasyncopt.interfaces.memory import accesses_of, releases_of
from pyasyncopt.interfaces.order import Asynchronous, Waits, awaitable
from pyasyncopt.ir.declarations import READ
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import is_memref
from pyasyncopt.runtime.allocation import deallocate
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import OUTCOME, Fault, Function
from pyasyncopt.runtime.exchange import Mismatch, from_python, payload_type, to_python
from pyasyncopt.runtime.history import listed
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.memory import BORROWED, HEAP, View
from pyasyncopt.runtime.sites import READS, WRITES, Site
from pyasyncopt.runtime.statements.accesses import Block
from pyasyncopt.runtime.statements.order import enqueue, wait
from pyasyncopt.runtime.values import OBJECT, Array


def _results(returned: Any, results: Sequence[Value], types: Sequence[Type], giver: str) -> Any:
    """As a step gives them. A memref is a new buffer."""
    if not results:
        return None
    values = [returned] if len(results) == 1 else returned
    if not isinstance(values, list | tuple) or len(values) != len(results):
        raise Fault(f"{giver} has to return {counted(len(results), 'result')}")
    converted = []
    for value, result, type in zip(values, results, types, strict=True):
        try:
            is_array = is_memref(type) and isinstance(value, np.ndarray)
            converted.append(from_python(type, value.copy() if is_array else value, result))
        except Mismatch as mismatch:
            raise Fault(f"{giver} has to return a '{type}', but returns {mismatch}") from None
        if isinstance(converted[-1], View) and converted[-1].buffer.kind == BORROWED:
            converted[-1].buffer.kind = HEAP
    return converted[0] if len(results) == 1 else converted


def python_function(machine: Machine, name: str, call: Operation, arguments: list[Value]) -> Function:
    """It counts as reading all of a memref, and as writing the elements that it changes."""
    function = machine.options.externals[name]
    reading, writing = Site(machine, call, READS), Site(machine, call, WRITES)

    def run(*values: Any) -> Any:
        views = [(value, value.all_cells()) for value in values if isinstance(value, View)]
        for view, cells in views:
            reading.touch(view.buffer, cells, is_copied=True)
        before = [view.buffer.data[cells].copy() for view, cells in views if machine.is_watching]
        returned = function(*[to_python(each.type, value) for each, value in zip(arguments, values, strict=True)])
        for (view, cells), old in zip(views, before, strict=False):
            writing.touch(view.buffer, listed(cells)[_changed(old, view.buffer.data[cells])])
            if view.buffer.written is not None:  # It may have written zeros.
                view.buffer.written[cells] = True
        return _results(returned, call.results, call.result_types, f"the external @{name}")

    return run


def _changed(old: Array, new: Array) -> Array:
    """For each cell, whether its bits differ."""
    if not len(old):
        return np.zeros(0, bool)
    differs = old != new if old.dtype == OBJECT else old.view(np.uint8) != new.view(np.uint8)
    changed: Array = differs.reshape(len(old), -1).any(axis=1)
    return changed


def prepare_computation(assembler: Assembler, op: Operation, computation: Computes) -> None:
    started, waits = op.definition.interface(Asynchronous), op.definition.interface(Waits)
    plain = [result for result in op.results if awaitable(result.type) is None]
    if started is not None and (started.token_of(op) is not None or not plain):
        if plain:
            raise Fault(f"cannot run '{op.name}': the results of asynchronous work have to be async values")
        return enqueue(assembler, op, lambda worker: _compute(worker, op, computation))
    for token in (started.awaited(op) if started else []) + (op.group(waits.on) if waits else []):
        wait(assembler, token)
    if len(plain) != len(op.results):
        raise Fault(f"cannot run '{op.name}': it gives a token, but does not say that it is Asynchronous")
    return _compute(assembler, op, computation)


def _has_payload(value: Value) -> bool | None:
    """None for what is not awaitable."""
    kind = awaitable(value.type)
    return None if kind is None else kind.has_payload


def _compute(assembler: Assembler, op: Operation, computation: Computes) -> None:
    machine, accesses = assembler.machine, accesses_of(op)
    for block in [Block(assembler, access) for access in accesses or ()]:
        assembler.add(block.touch, block.inputs, [])
    operands = [operand for operand in op.operands if _has_payload(operand) is not False]
    results = [result for result in op.results if _has_payload(result) is not False]
    types = [payload_type(result.type) if _has_payload(result) else result.type for result in results]
    written = operands if accesses is None else [access.memref for access in accesses if access.kind != READ]

    def run(*values: Any) -> Any:
        given = [to_python(operand.type, value) for operand, value in zip(operands, values, strict=True)]
        for operand, array in zip(operands, given, strict=True):
            if is_memref(operand.type) and operand not in written:
                array.flags.writeable = False
        try:
            returned = computation.function(op, *given)
        except Exception as error:  # A plugin's fault is not ours, and is shown at its op.
            raise Fault(f"'{op.name}' fails with {type(error).__name__}: {error}") from error
        return _results(returned, results, types, f"'{op.name}'")

    outputs = [assembler.temporary() if _has_payload(result) else assembler.register(result) for result in results]
    assembler.add(run, assembler.registers(operands), outputs)
    for result, output in zip(results, outputs, strict=True):
        if _has_payload(result):
            place = assembler.temporary(result.index)
            assembler.add(lambda tokens, at, value: setattr(tokens[at], "payload", value), [OUTCOME, place, output], [])
    for release in releases_of(op):
        assembler.add(lambda view: deallocate(machine, view, op), [assembler.register(release.memref)], [])
