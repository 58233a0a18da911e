"""Making and freeing buffers."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Final

import numpy as np

from pyasyncopt.hazards.reports import FREES, counted
from pyasyncopt.ir.diagnostics import error_at
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.layouts import arrangement
from pyasyncopt.runtime.limits import LEAST_ON_STACK, MOST_ELEMENTS
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.memory import DEVICE, HEAP, SCOPED, WORKGROUP, Buffer, View
from pyasyncopt.runtime.options import LEAK, MEMORY_SPACE, UNINITIALIZED
from pyasyncopt.runtime.races import check_free
from pyasyncopt.runtime.strands import Thread
from pyasyncopt.runtime.values import element_shape, new_array

__all__ = ["HEAP", "address_of", "allocate", "deallocate", "free", "free_stack"]

_ADDRESS_STRIDE: Final = 1 << 32


def _charge(kind: str, count: int) -> int:
    return max(count, LEAST_ON_STACK) if kind == SCOPED else count


def allocate(machine: Machine, origin: Value | str, type: Type, kind: str, operands: Sequence[int] = ()) -> View:
    offset, sizes, strides, shape = arrangement(type, operands)
    assert isinstance(type, MemRefType)
    count = prod(shape) * prod(element_shape(type.element))
    if machine.allocated_elements + _charge(kind, count) > MOST_ELEMENTS:
        raise Fault(
            f"allocation of {counted(count, 'element')} is past the limit of {MOST_ELEMENTS} in all live buffers"
        )
    machine.allocated_elements += _charge(kind, count)
    buffer, strand = Buffer(origin, kind, shape, type.element, new_array(type.element, [prod(shape)])), machine.current
    if kind == SCOPED:
        buffer.owner = strand.lanes
    if machine.checks:
        buffer.is_on_device = kind == DEVICE or isinstance(strand, Thread)
        buffer.is_on_host = not buffer.is_on_device
        buffer.written = np.zeros(len(buffer.data), bool) if UNINITIALIZED in machine.checks else None
        if LEAK in machine.checks and kind in (HEAP, DEVICE):
            machine.unfreed[buffer] = None
    return View(buffer, offset, sizes, strides)


def free(machine: Machine, buffer: Buffer, op: Operation) -> None:
    access = machine.access(op, FREES)
    check_free(machine, buffer, access)
    machine.allocated_elements -= _charge(buffer.kind, buffer.data.size)
    machine.unfreed.pop(buffer, None)
    buffer.freed = access
    buffer.cells = buffer.written = None
    buffer.data = np.broadcast_to(np.zeros((), buffer.data.dtype), buffer.data.shape)  # which takes no memory


def deallocate(machine: Machine, view: View, op: Operation, kind: str = HEAP) -> None:
    """`kind` is the kind of memory that `op` is for."""
    buffer = view.buffer.root
    if buffer.kind == WORKGROUP and isinstance(buffer.origin, Value) and buffer.origin.op is not None:
        return  # Each thread frees what it seemed to allocate. The buffer is the block's, and ends with it.
    if buffer.kind not in (HEAP, DEVICE):
        raise Fault(f"invalid free: {buffer.describe(None)} is {buffer.kind} memory, not from an alloc")
    if buffer.kind != kind and MEMORY_SPACE in machine.checks and isinstance(buffer.origin, Value):
        name, side = buffer.describe(None), "host" if buffer.kind == HEAP else "device"
        error = error_at(op.location, f"wrong memory space: {op.name} frees {name}, which is {side} memory")
        raise error.note(buffer.origin.location, f"{name} is allocated here")
    free(machine, buffer, op)


def free_stack(machine: Machine, stack: list[Buffer] | None, op: Operation, keep: int = 0) -> None:
    """Frees the buffers of a routine's stack, but for the first `keep`."""
    while stack is not None and len(stack) > keep:
        free(machine, stack.pop(), op)


def address_of(machine: Machine, view: View) -> int:
    """A made-up base address. They are handed out on request, so that they do not depend on the schedule."""
    base = machine.addresses.setdefault(view.buffer.root, (len(machine.addresses) + 1) * _ADDRESS_STRIDE)
    return base + view.buffer.start
