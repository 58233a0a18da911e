"""The `memref` ops that make and free buffers."""

from __future__ import annotations

from pyasyncopt.hazards.reports import READS, WRITES
from pyasyncopt.ir.attributes import UNIT, TypeAttr
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.runtime.assembler import Assembler, leave_region, prepares
from pyasyncopt.runtime.code import STACK, Fault, Registers
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.memory import CONSTANT, GLOBAL, HEAP, SCOPED, View, allocate, deallocate, free_stack
from pyasyncopt.runtime.ops.functions import symbol_of
from pyasyncopt.runtime.races import Site
from pyasyncopt.runtime.strands import Thread
from pyasyncopt.runtime.values import constant_elements

prepares("memref.alloca_scope.return")(leave_region)


def allocate_on_heap(assembler: Assembler, memref: Value, operands: list[Value]) -> None:
    machine = assembler.machine
    assembler.compute(
        lambda *sizes: allocate(machine, memref, memref.type, HEAP, sizes),
        assembler.registers(operands),
        assembler.register(memref),
    )


def allocate_on_stack(assembler: Assembler, memref: Value, operands: list[Value]) -> None:
    machine, sizes, result = assembler.machine, assembler.registers(operands), assembler.register(memref)

    def step(r: Registers) -> None:
        r[result] = view = allocate(machine, memref, memref.type, SCOPED, [r[size] for size in sizes])
        if r[STACK] is None:
            r[STACK] = []
        r[STACK].append(view.buffer)

    assembler.step(step)


@prepares("memref.alloc")
def _alloc(assembler: Assembler, op: Operation) -> None:
    allocate_on_heap(assembler, op.result, op.operands)


@prepares("memref.alloca")
def _alloca(assembler: Assembler, op: Operation) -> None:
    allocate_on_stack(assembler, op.result, op.operands)


@prepares("memref.alloca_scope")
def _alloca_scope(assembler: Assembler, op: Operation) -> None:
    machine, height = assembler.machine, assembler.temporary()
    assembler.compute(lambda stack: len(stack or ()), [STACK], height)
    assembler.run_region(op.regions[0], assembler.registers(op.results))
    assembler.step(lambda r: free_stack(machine, r, op, r[height]))


@prepares("memref.dealloc")
def _dealloc(assembler: Assembler, op: Operation) -> None:
    machine = assembler.machine
    assembler.evaluate(lambda view: deallocate(machine, view, op))


@prepares("memref.realloc")
def _realloc(assembler: Assembler, op: Operation) -> None:
    machine = assembler.machine
    reading, writing = Site(machine, op, READS), Site(machine, op, WRITES)

    def reallocate(old: View, *size: int) -> View:
        new = allocate(machine, op.result, op.result.type, HEAP, size)
        kept = min(old.sizes[0], new.sizes[0])
        new.write(new.positions()[:kept], old.read(old.positions()[:kept], reading), writing)
        deallocate(machine, old, op)
        return new

    assembler.evaluate(reallocate)


@prepares("memref.get_global")
def _get_global(assembler: Assembler, op: Operation) -> None:
    machine, symbol, name = assembler.machine, symbol_of(assembler, op, "name"), str(op.attributes["name"])
    type = op.result.type
    is_shared = isinstance(type, MemRefType) and str(type.memory_space).startswith(
        ("3 ", "#gpu.address_space<workgroup")
    )

    def get() -> View:
        strand = machine.current
        if is_shared and isinstance(strand, Thread):
            return strand.workgroup.shared(symbol, name, type)
        if symbol not in machine.globals:
            machine.globals[symbol] = _initialized(machine, symbol, name)
        return machine.globals[symbol]

    assembler.evaluate(get)


def _initialized(machine: Machine, symbol: Operation, name: str) -> View:
    initial = symbol.attributes.get("initial_value")
    if initial is None or symbol.name != "memref.global":
        raise Fault(f"cannot run with the global {name}: it is defined outside the module")
    type = symbol.attribute("type", TypeAttr).value
    view = allocate(machine, name, type, CONSTANT if "constant" in symbol.attributes else GLOBAL)
    if initial is not UNIT:
        positions = view.positions()
        for position, value in zip(positions, constant_elements(initial, type, len(positions)), strict=True):
            view.buffer.cells[position] = value
    return view
