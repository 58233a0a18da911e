"""Reading and writing memrefs, one element or many, with every check."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, final

import numpy as np

from pyasyncopt.hazards.reports import ALLOCATES, DEVICE, READS, UPDATES, WRITES, describe_actor
from pyasyncopt.ir.diagnostics import DiagnosticError, error_at
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.history import Cells, count_of, listed
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.memory import CONSTANT, Buffer, View
from pyasyncopt.runtime.options import MEMORY_SPACE
from pyasyncopt.runtime.races import KeepsBits, Watch
from pyasyncopt.runtime.strands import SPINNING, Thread
from pyasyncopt.runtime.values import OBJECT, Array, check_size, new_array, spell_sizes, to_array

__all__ = ["READS", "UPDATES", "WRITES", "Site", "copy", "move"]


@final
class Site:
    """Where `op` does `verb` to a memref, which messages call `name`."""

    __slots__ = ("machine", "name", "op", "verb", "watch")

    def __init__(self, machine: Machine, op: Operation, verb: str, name: Value | None = None) -> None:
        self.machine = machine
        self.op = op
        self.verb = verb
        self.name = name
        self.watch = Watch(machine, op, verb)

    # One element

    def load(self, view: View, *indices: int) -> Any:
        buffer, cell = view.buffer, view.cell(indices, self.name)
        if buffer.cells is None or self.machine.is_watching:
            self.note(buffer, cell)
        if buffer.cells is not None and (value := buffer.cells[cell]) == value:
            return value
        return buffer.load(cell)

    def store(self, value: Any, view: View, *indices: int) -> None:
        buffer, cell = view.buffer, view.cell(indices, self.name)
        if buffer.cells is None or self.machine.is_watching or buffer.kind == CONSTANT:
            self.note(buffer, cell, value)
        buffer.store(cell, value)

    def note(self, buffer: Buffer, cell: int, value: Any = None) -> None:
        """Checks an access to one cell, before it is made."""
        is_plain = buffer.root is buffer and buffer.freed is None and not self.machine.checks
        if not is_plain or (buffer.kind == CONSTANT and value is not None) or not self.watch.try_one(buffer, cell):
            self.touch(buffer, slice(cell, cell + 1), None if value is None else to_array(buffer.element, value))

    def update(self, change: Callable[[Any], Any], view: View, indices: Sequence[int], may_spin: bool) -> Any:
        """Atomically, and gives the old value. A strand that finds the same as before lets the others go on."""
        buffer, cell, strand = view.buffer, view.cell(indices, self.name), self.machine.current
        root, cells = buffer.root, slice(cell, cell + 1)
        covered = cells if root is buffer else buffer.in_root(cells)
        if buffer.kind == CONSTANT:
            raise Fault(f"write to the constant {root.describe(None)}")
        self.check(root, covered)
        self.watch.synchronize(root, covered)
        old = buffer.load(cell)
        buffer.store(cell, change(old))
        if may_spin:
            strand.polled = polled = strand.polled or {}
            found = buffer, cell, old, buffer.data[cells].tobytes()
            if polled.get(self) == found:
                strand.state = SPINNING
            polled[self] = found
        return old

    # Many elements

    def read(self, view: View) -> Array:
        cells = view.all_cells()
        check_size(view.sizes)
        values = self.read_cells(view.buffer, cells)
        return values.reshape((*view.sizes, *values.shape[1:]))

    def write(self, view: View, value: Any) -> None:
        buffer, cells = view.buffer, view.all_cells()
        values, inner = to_array(buffer.element, value), buffer.data.shape[1:]
        if values.ndim > len(inner):
            values = np.broadcast_to(values, (*view.sizes, *inner)).reshape(-1, *inner)
        self.write_cells(buffer, cells, values)

    def gather(
        self, view: View, indices: Sequence[Any], mask: Any = None, other: Any = None, flat: bool = False
    ) -> Array:
        """The elements at `indices`, one number or array for each axis. Where `mask` is false it gives `other`.

        If they are `flat`, the last index may run on past the end of its axis.
        """
        buffer = view.buffer
        cells, shape, mask = self.locate(view, indices, mask, flat)
        values = self.read_cells(buffer, cells)
        if mask is None:
            return values.reshape((*shape, *values.shape[1:]))
        result = new_array(buffer.element, shape)
        if other is not None:
            result[...] = to_array(buffer.element, other)
        result[mask] = values
        return result

    def scatter(self, view: View, indices: Sequence[Any], values: Any, mask: Any = None, flat: bool = False) -> None:
        buffer, inner = view.buffer, view.buffer.data.shape[1:]
        cells, shape, mask = self.locate(view, indices, mask, flat)
        values = np.broadcast_to(to_array(buffer.element, values), (*shape, *inner))
        self.write_cells(buffer, cells, values.reshape(-1, *inner) if mask is None else values[mask])

    def locate(
        self, view: View, indices: Sequence[Any], mask: Any = None, flat: bool = False, shift: Any = None
    ) -> tuple[Array, tuple[int, ...], Array | None]:
        """The cells that are touched, the shape of all the lanes, and the mask in that shape."""
        arrays = [np.asarray(index, np.int64) for index in indices]
        if flat and arrays:
            inside = np.minimum(arrays[-1], max(view.sizes[-1] - 1, 0))
            inside = np.maximum(inside, 0) if view.offset or len(arrays) > 1 else inside
            shift, arrays[-1] = (arrays[-1] - inside) * view.strides[-1] + (0 if shift is None else shift), inside
            if len(arrays) == 1 and view.sizes[0] == len(view.buffer.data):  # There is nothing to run on into.
                shift, arrays[0] = None, np.asarray(indices[0], np.int64)
        if shift is not None:
            arrays.append(np.asarray(shift, np.int64))
        shape = np.broadcast_shapes(*[array.shape for array in arrays], np.shape(mask))
        check_size(shape)
        if mask is not None:
            mask = np.broadcast_to(np.asarray(mask, bool), shape)
        if 0 in shape or (mask is not None and not mask.any()):
            return np.zeros(0, np.int64), shape, mask
        arrays = [np.broadcast_to(array, shape) for array in arrays]
        if mask is not None:
            arrays = [array[mask] for array in arrays]
        shift = None if shift is None else arrays.pop()
        cells = view.cells(arrays, self.name, shift)
        return np.broadcast_to(cells, shape if mask is None else int(mask.sum())).ravel(), shape, mask

    def read_cells(self, buffer: Buffer, cells: Cells) -> Array:
        self.touch(buffer, cells)
        return buffer.get(cells).copy() if isinstance(cells, slice) else buffer.get(cells)

    def write_cells(self, buffer: Buffer, cells: Cells, values: Array) -> None:
        """`values` has one element for each cell, or is one for all."""
        self.touch(buffer, cells, values)
        buffer.data[cells] = values

    # Checks

    def touch(self, buffer: Buffer, cells: Cells, values: Array | None = None, is_copied: bool = False) -> None:
        """Checks an access, before it is made. What `is_copied` need not have a value yet."""
        if not count_of(cells):
            return
        root = buffer.root
        covered = cells if root is buffer else buffer.in_root(cells)
        if buffer.kind == CONSTANT and self.verb != READS:
            raise Fault(f"write to the constant {root.describe(None)}")
        self.check(root, covered, is_copied)
        if self.machine.is_watching:
            self.watch.touch(root, covered, None if values is None else _keeps_bits(buffer, cells, covered, values))

    def check(self, root: Buffer, cells: Cells, is_copied: bool = False) -> None:
        """For all but races."""
        if root.freed is not None:
            raise self.watch.use_after_free(root, int(listed(cells)[0]) if count_of(cells) == 1 else None)
        if not self.machine.checks or self.verb == ALLOCATES:
            return
        strand = self.machine.current
        if MEMORY_SPACE in self.machine.checks:
            if isinstance(strand, Thread) and not root.is_on_device:
                raise self._misuse("wrong memory space", root, None, "is host memory that is not registered")
            if strand.actor.kind != DEVICE and not root.is_on_host:
                raise self._misuse("wrong memory space", root, None, "is device memory that is not host_shared")
        if root.written is not None and self.verb == WRITES:
            root.written[cells] = True
        elif root.written is not None and not is_copied and not (written := root.written[cells]).all():
            raise self._misuse("uninitialized read", root, int(listed(cells)[written.argmin()]), "nothing has written")

    def _misuse(self, kind: str, buffer: Buffer, cell: int | None, fact: str) -> DiagnosticError:
        strand = self.machine.current
        subject = describe_actor(strand.actor, strand.ids)
        error = error_at(self.op.location, f"{kind}: {subject} {self.verb} {buffer.describe(cell)}, which {fact}")
        if isinstance(buffer.origin, Value):
            error.note(buffer.origin.location, f"{buffer.describe(None)} is allocated here")
        return error


def _keeps_bits(buffer: Buffer, cells: Cells, covered: Cells, values: Array) -> KeepsBits:
    def keeps_bits(positions: Array | None) -> bool:
        old = buffer.data[cells]
        new = np.broadcast_to(values, old.shape)
        if positions is not None:
            chosen = positions * len(old) // count_of(covered)
            old, new = old[chosen], new[chosen]
        return old.tolist() == new.tolist() if old.dtype == OBJECT else old.tobytes() == new.astype(old.dtype).tobytes()

    return keeps_bits


def move(source: Buffer, origins: Cells, reading: Site, target: Buffer, destinations: Cells, writing: Site) -> None:
    """A copy of cells that have no value is no fault, but gives cells that have none."""
    shadow = source.written if source.root is source and target.written is not None and target.root is target else None
    written = None if shadow is None else shadow[origins].copy()
    reading.touch(source, origins, is_copied=True)
    writing.write_cells(target, destinations, source.get(origins))
    if written is not None and target.written is not None:
        target.written[destinations] = written


def copy(source: View, target: View, reading: Site, writing: Site) -> None:
    if source.sizes != target.sizes:
        sizes = f"from size {spell_sizes(source.sizes)} to size {spell_sizes(target.sizes)}"
        raise Fault(f"out-of-bounds access: a copy {sizes} needs equal sizes")
    move(source.buffer, source.all_cells(), reading, target.buffer, target.all_cells(), writing)
