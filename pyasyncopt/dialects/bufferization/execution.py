"""What the `bufferization` ops do. A tensor has no buffer in a run, so each way between the two is a copy."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyasyncopt.dialects import bufferization
from pyasyncopt.dialects.common.extents import shaped_type
from pyasyncopt.dialects.memref.layout import strides_and_offset
from pyasyncopt.interfaces.terms import filled_in
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.runtime.allocation import HEAP, allocate, deallocate
from pyasyncopt.runtime.code import Fault, Function
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.memory import View
from pyasyncopt.runtime.registry import computes, does_nothing
from pyasyncopt.runtime.sites import READS, WRITES, Site, copy
from pyasyncopt.runtime.tensors import repeated, sizes_of
from pyasyncopt.runtime.values import Array, spell_sizes, zero_of

does_nothing(bufferization.DEALLOC_TENSOR)


@computes(bufferization.ALLOC_TENSOR, pure=True)
def _alloc_tensor(op: Operation, machine: Machine) -> Function:
    type = shaped_type(op.result)
    if op.group("copy"):
        return lambda original, *hint: original
    return lambda *sizes: repeated(type.element, zero_of(type.element), filled_in(type.shape, sizes))


@computes(bufferization.TO_TENSOR)
def _to_tensor(op: Operation, machine: Machine) -> Function:
    return Site(machine, op, READS, op.value("buffer")).read


def _new_buffer(machine: Machine, result: Value, sizes: Sequence[int]) -> View:
    """Dense, unless its type has a static layout."""
    type = result.type
    layout = strides_and_offset(type) if isinstance(type, MemRefType) and type.layout is not None else None
    kept = type.layout if isinstance(type, MemRefType) and layout and DYNAMIC not in (*layout[0], layout[1]) else None
    dynamic = MemRefType.get([DYNAMIC] * len(sizes), shaped_type(result).element, kept)
    return allocate(machine, result, dynamic, HEAP, sizes)


@computes(bufferization.TO_BUFFER)
def _to_buffer(op: Operation, machine: Machine) -> Function:
    site, type = Site(machine, op, WRITES, op.result), shaped_type(op.result)

    def to_buffer(array: Array) -> View:
        view = _new_buffer(machine, op.result, sizes_of(array, type))
        machine.unfreed.pop(view.buffer, None)  # The program need not free it.
        site.write(view, array)
        return view

    return to_buffer


@computes(bufferization.CLONE)
def _clone(op: Operation, machine: Machine) -> Function:
    reading, writing = Site(machine, op, READS, op.value("input")), Site(machine, op, WRITES, op.result)

    def clone(source: View) -> View:
        view = _new_buffer(machine, op.result, source.sizes)
        copy(source, view, reading, writing)
        return view

    return clone


@computes(bufferization.MATERIALIZE_IN_DESTINATION)
def _materialize(op: Operation, machine: Machine) -> Function:
    site, type = Site(machine, op, WRITES, op.value("dest")), shaped_type(op.value("source"))

    def materialize(source: Array, dest: Any) -> Array | None:
        given, wanted = sizes_of(source, type), sizes_of(dest, type) if op.results else dest.sizes
        if given != wanted:
            sizes = f"from size {spell_sizes(given)} to size {spell_sizes(wanted)}"
            raise Fault(f"out-of-bounds access: a copy {sizes} needs equal sizes")
        if op.results:
            return source
        site.write(dest, source)
        return None

    return materialize


@computes(bufferization.DEALLOC)
def _dealloc(op: Operation, machine: Machine) -> Function:
    count = len(op.group("memrefs"))

    def dealloc(*operands: Any) -> Any:
        pairs = zip(operands[:count], operands[count : 2 * count], strict=True)
        owned = {view.buffer.root: view for view, condition in pairs if condition}
        retained = [view.buffer.root for view in operands[2 * count :]]
        for buffer, view in owned.items():
            if buffer not in retained:
                deallocate(machine, view, op)
        conditions = [-(buffer in owned) for buffer in retained]
        return conditions[0] if len(conditions) == 1 else conditions or None

    return dealloc
