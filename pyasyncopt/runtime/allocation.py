"""Making and freeing buffers."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Final

import numpy as np

from pyasyncopt.hazards.reports import FREES
from pyasyncopt.interfaces.layouts import strides_and_offset
from pyasyncopt.ir.attributes import DYNAMIC, StridedLayoutAttr
from pyasyncopt.ir.diagnostics import error_at
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.limits import MOST_ELEMENTS
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.memory import DEVICE, HEAP, SCOPED, WORKGROUP, Buffer, Sizes, View, row_major_strides
from pyasyncopt.runtime.options import LEAK, MEMORY_SPACE, UNINITIALIZED
from pyasyncopt.runtime.races import check_free
from pyasyncopt.runtime.strands import Thread
from pyasyncopt.runtime.values import element_shape, new_array, spell_sizes

__all__ = ["HEAP", "address_of", "allocate", "arrangement", "deallocate", "fill_in", "free", "free_stack"]

_ADDRESS_STRIDE: Final = 1 << 32


def fill_in(static: Sequence[int], dynamic: Sequence[int]) -> Sizes:
    """`static`, with each `DYNAMIC` replaced by the next of `dynamic`."""
    remaining = iter(dynamic)
    return tuple([next(remaining, 0) if entry == DYNAMIC else entry for entry in static])


def arrangement(type: Type, operands: Sequence[int]) -> tuple[int, Sizes, Sizes, Sizes]:
    """The offset, sizes and strides of a new memref, and the shape of its buffer.

    `operands` are the dynamic sizes of `type`, then the symbols of its layout.
    """
    if not isinstance(type, MemRefType):
        raise Fault(f"cannot allocate a '{type}'")
    sizes = fill_in(type.shape, operands)
    if any(size < 0 for size in sizes):
        raise Fault(f"cannot allocate a memref of the negative size {spell_sizes(sizes)}")
    dense = row_major_strides(sizes)
    offset, strides = 0, dense
    if type.layout is not None and all(sizes):
        offset, strides = _layout(type, sizes, operands[type.dynamic_count :])
    if not offset and strides == dense:
        return offset, sizes, strides, sizes
    reach = sum((size - 1) * max(stride, 0) for size, stride in zip(sizes, strides, strict=True))
    return offset, sizes, strides, (max(offset + reach + 1, 0),)


def _layout(type: MemRefType, sizes: Sizes, symbols: Sequence[int]) -> tuple[int, Sizes]:
    found = strides_and_offset(type)
    if found is None:  # No view can be taken of it, so any arrangement of its elements will do.
        return 0, row_major_strides(sizes)
    strides, offset = found
    if len(symbols) == [offset, *strides].count(DYNAMIC) and isinstance(type.layout, StridedLayoutAttr):
        layout = fill_in([offset, *strides], symbols)
        return layout[0], layout[1:]
    dense = row_major_strides(sizes)
    return 0 if offset == DYNAMIC else offset, dense if DYNAMIC in strides else tuple(strides)


def allocate(machine: Machine, origin: Value | str, type: Type, kind: str, operands: Sequence[int] = ()) -> View:
    offset, sizes, strides, shape = arrangement(type, operands)
    assert isinstance(type, MemRefType)
    count = prod(shape) * prod(element_shape(type.element))
    if machine.allocated_elements + count > MOST_ELEMENTS:
        raise Fault(f"allocation of {count} elements is past the limit of {MOST_ELEMENTS} in all live buffers")
    machine.allocated_elements += count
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
    machine.allocated_elements -= buffer.data.size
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
