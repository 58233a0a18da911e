"""The ops that read and write the elements of a memref.

Loads and stores of the common ranks are spelt out, since most programs spend their time in them. Anything unusual, from
an index out of bounds to a freed buffer, makes them fall back on the general form, which deals with it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyasyncopt.dialects.memref import ATOMIC_RMW_KIND
from pyasyncopt.hazards.reports import READS, UPDATES, WRITES
from pyasyncopt.ir.attributes import IntegerAttr
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.runtime.assembler import Assembler, leave_region, prepares
from pyasyncopt.runtime.code import Code, Fault, Registers
from pyasyncopt.runtime.memory import View, copy
from pyasyncopt.runtime.ops.arithmetic import combiner
from pyasyncopt.runtime.races import Site

prepares("memref.atomic_yield")(leave_region)


def load(assembler: Assembler, memref: Value, indices: list[int], result: int, verb: str = READS) -> None:
    machine, source = assembler.machine, assembler.register(memref)
    site = Site(machine, assembler.op, verb)
    note = site.note

    def general(r: Registers) -> None:
        view = r[source]
        r[result] = view.read_one(view.position([r[index] for index in indices], memref), site)

    def from_row(r: Registers) -> None:
        buffer, cells, offset, size, stride = r[source].for_loads
        i = r[first]
        cell = offset + i * stride
        if not (0 <= i < size and cell < len(cells) and cells):
            return general(r)
        r[result] = cells[cell]
        return note(buffer, cell) if machine.is_concurrent else None

    def from_matrix(r: Registers) -> None:
        buffer, cells, offset, rows, columns, row_stride, stride = r[source].for_loads
        i, j = r[first], r[last]
        cell = offset + i * row_stride + j * stride
        if not (0 <= i < rows and 0 <= j < columns and cell < len(cells) and cells):
            return general(r)
        r[result] = cells[cell]
        return note(buffer, cell) if machine.is_concurrent else None

    if 1 <= len(indices) <= 2:
        first, last = indices[0], indices[-1]
        assembler.step(from_row if len(indices) == 1 else from_matrix)
    else:
        assembler.step(general)


def store(assembler: Assembler, memref: Value, indices: list[int], value: int) -> None:
    machine, target = assembler.machine, assembler.register(memref)
    site = Site(machine, assembler.op, WRITES)
    note = site.note

    def general(r: Registers) -> None:
        view = r[target]
        view.write_one(view.position([r[index] for index in indices], memref), r[value], site)

    def to_row(r: Registers) -> None:
        buffer, cells, offset, size, stride = r[target].for_stores
        i = r[first]
        cell = offset + i * stride
        if not (0 <= i < size and cell < len(cells) and cells):
            return general(r)
        cells[cell] = r[value]
        return note(buffer, cell) if machine.is_concurrent else None

    def to_matrix(r: Registers) -> None:
        buffer, cells, offset, rows, columns, row_stride, stride = r[target].for_stores
        i, j = r[first], r[last]
        cell = offset + i * row_stride + j * stride
        if not (0 <= i < rows and 0 <= j < columns and cell < len(cells) and cells):
            return general(r)
        cells[cell] = r[value]
        return note(buffer, cell) if machine.is_concurrent else None

    if 1 <= len(indices) <= 2:
        first, last = indices[0], indices[-1]
        assembler.step(to_row if len(indices) == 1 else to_matrix)
    else:
        assembler.step(general)


@prepares("memref.load")
def _load(assembler: Assembler, op: Operation) -> None:
    load(assembler, op.operands[0], assembler.registers(op.operands[1:]), assembler.register(op.result))


@prepares("memref.store")
def _store(assembler: Assembler, op: Operation) -> None:
    store(assembler, op.operands[1], assembler.registers(op.operands[2:]), assembler.register(op.operands[0]))


@prepares("memref.atomic_rmw")
def _atomic_rmw(assembler: Assembler, op: Operation) -> None:
    combine = combiner(ATOMIC_RMW_KIND.keyword(op.attributes["kind"]), op.result.type)
    site = Site(assembler.machine, op, UPDATES)

    def update(value: Any, view: View, *indices: int) -> Any:
        position = view.position(indices, op.operands[1])
        old = view.read_one(position, site)
        view.write_one(position, combine(old, value), site)
        return old

    assembler.switch_point()
    assembler.evaluate(update)


@prepares("memref.generic_atomic_rmw")
def _generic_atomic_rmw(assembler: Assembler, op: Operation) -> None:
    """A compare-and-swap loop, because another strand may get a turn while the body runs."""
    memref, site = op.operands[0], Site(assembler.machine, op, UPDATES)
    target, *indices = assembler.registers(op.operands)
    old, new, swapped = assembler.register(op.body.arguments[0]), assembler.temporary(), assembler.temporary()

    def swap(view: View, expected: Any, value: Any, *at: int) -> bool:
        position = view.position(at, memref)
        current = view.read_one(position, site)
        if current != expected and (current == current or expected == expected):  # unless both are NaN
            return False
        view.write_one(position, value, site)
        return True

    retry: Code = assembler.new_code()
    assembler.jump(retry)
    assembler.code = retry
    load(assembler, memref, indices, old, UPDATES)
    assembler.run_region(op.regions[0], [new])
    assembler.compute(swap, [target, old, new, *indices], swapped)
    done = assembler.new_code()
    assembler.choose(swapped, done, retry)
    assembler.code = done
    assembler.move([old], [assembler.register(op.result)])


@prepares("memref.copy")
def _copy(assembler: Assembler, op: Operation) -> None:
    reading, writing = Site(assembler.machine, op, READS), Site(assembler.machine, op, WRITES)
    assembler.evaluate(lambda source, target: copy(source, target, reading, writing))


@prepares("linalg.fill")
def _fill(assembler: Assembler, op: Operation) -> None:
    site = Site(assembler.machine, op, WRITES)
    if op.results:
        assembler.evaluate(lambda value, tensor: (value,) * len(tensor))
    else:
        assembler.evaluate(lambda value, view: view.fill(value, site))


@prepares("memref.prefetch", "memref.dma_wait", "affine.prefetch", "affine.dma_wait")
def _nothing(assembler: Assembler, op: Operation) -> None:
    """A prefetch is only a hint, and a transfer is complete as soon as it starts."""


@prepares("memref.dma_start")
def _dma_start(assembler: Assembler, op: Operation) -> None:
    operands = iter(op.operands)

    def element() -> tuple[Value, list[int]]:
        memref = next(operands)
        assert isinstance(memref.type, MemRefType)
        return memref, [assembler.register(next(operands)) for _ in memref.type.shape]

    source, target, count = element(), element(), next(operands)
    element()  # the tag
    transfer(assembler, source, target, assembler.registers([count, *operands]))


def transfer(
    assembler: Assembler, source: tuple[Value, list[int]], target: tuple[Value, list[int]], extent: list[int]
) -> None:
    """A DMA between two elements. `extent` is the count, then perhaps a stride and the elements for each stride.

    The stride is that of the slower memory, which is the one with the lower number.
    """
    reading, writing = Site(assembler.machine, assembler.op, READS), Site(assembler.machine, assembler.op, WRITES)
    origin, destination = assembler.register(source[0]), assembler.register(target[0])
    is_source_strided = _space_number(source[0]) <= _space_number(target[0])

    def run(r: Registers, end: tuple[Value, list[int]], view: View, is_strided: bool) -> Sequence[int]:
        count, *strided = [r[register] for register in extent]
        stride, chunk = strided if strided and is_strided else (1, 1)
        if not 0 <= count <= len(view.positions()) or chunk <= 0:
            raise Fault(f"out-of-bounds access: cannot transfer {count} elements, {chunk} at a time")
        start = view.position([r[index] for index in end[1]], end[0])
        return [start + index // chunk * stride + index % chunk for index in range(count)]

    def step(r: Registers) -> None:
        values = r[origin].read(run(r, source, r[origin], is_source_strided), reading)
        r[destination].write(run(r, target, r[destination], not is_source_strided), values, writing)

    assembler.step(step)


def _space_number(memref: Value) -> int:
    space = memref.type.memory_space if isinstance(memref.type, MemRefType) else None
    return space.value if isinstance(space, IntegerAttr) else 0
