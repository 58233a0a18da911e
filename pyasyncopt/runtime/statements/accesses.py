"""The accesses that an op's meaning states: to one element, or to a block of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, final

import numpy as np

from pyasyncopt.interfaces.memory import Access, accesses_of
from pyasyncopt.ir.declarations import READ, WRITE
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType, element_type
from pyasyncopt.ir.types import F32
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import Function
from pyasyncopt.runtime.history import Cells
from pyasyncopt.runtime.memory import View
from pyasyncopt.runtime.sites import READS, UPDATES, WRITES, Site
from pyasyncopt.runtime.values import Array, check_size


def only_access(op: Operation) -> Access:
    (access,) = accesses_of(op) or ()
    return access


def site_for(assembler: Assembler, access: Access) -> Site:
    verb = READS if access.kind == READ else WRITES if access.kind == WRITE else UPDATES
    return Site(assembler.machine, assembler.op, verb, access.memref)


def element_registers(assembler: Assembler, access: Access) -> list[int]:
    """Of the memref, and then of the indices."""
    return [assembler.register(access.memref), *assembler.numbers(access.at or ())]


def _add_access(assembler: Assembler, site: Site, inputs: list[int], outputs: list[int], lanes: Function) -> None:
    """A load, or a store whose first input is the value. Its source deals with all that is ordinary."""
    view = 0 if outputs else 1
    axes = range(len(inputs) - view - 1)
    fields = ["{v}b", "{v}o", *[f"{{v}}n{axis}" for axis in axes], *[f"{{v}}s{axis}" for axis in axes]]
    preamble = f"{', '.join(fields)} = {{{view}}}.for_{'loads' if outputs else 'stores'}\n"
    preamble += "{v}m = {v}b.cells\n{v}q = {v}m is not None and not machine.is_watching"
    indices = [f"{{{view + 1 + axis}}}" for axis in axes]
    tests = [f"{index} >= 0 and {index} < {{v}}n{axis}" for axis, index in enumerate(indices)]
    terms = [f"{index} * {{v}}s{axis}" for axis, index in enumerate(indices)]
    cell = quick_cell = " + ".join(["{v}o", *terms])
    quick_tests, type = ["{v}q", *tests], assembler.types[inputs[view]]
    if indices and isinstance(type, MemRefType) and type.layout is None:  # One bound stands for all that is expected.
        preamble += f"\n{{v}}k = {{v}}n0 if {{v}}q and {{v}}o == 0 and {{v}}s{axes[-1]} == 1 else 0"
        quick_tests = [f"{indices[0]} >= 0 and {indices[0]} < {{v}}k", *tests[1:]]
        quick_cell = " + ".join([*terms[:-1], indices[-1]])
    general = "{f}(" + ", ".join([f"{{{at}}}" for at in range(len(inputs))]) + ")"
    is_single = assembler.types[(outputs or inputs)[0]] is F32  # The processor's conversions may change its NaNs.
    if outputs:
        access = "{r} = t if (t := {v}m[@]) == t else {v}b.load(@)" if is_single else "{r} = {v}m[@]"
        note, general, is_number = f"{{note}}({{v}}b, {cell})", "{r} = " + general, []
    else:
        access, note, is_number = "{v}m[@] = {0}", f"{{note}}({{v}}b, {cell}, {{0}})", ["{0} == {0}"] * is_single
    source = (
        f"if {' and '.join([*quick_tests, *is_number])}:\n {access.replace('@', quick_cell)}\n"
        f"elif {' and '.join(['{v}m is not None', *tests, *is_number])}:\n"
        f" if not {{v}}q:\n  {note}\n {access.replace('@', cell)}\n"
        f"else:\n {general}"
    )
    function: Function = site.load if outputs else site.store
    step = assembler.add(function, inputs, outputs, lanes=lanes, source=source, names={"note": site.note})
    step.preamble = view, preamble


def load(assembler: Assembler, op: Operation) -> None:
    """For an op whose result is the one element that it reads."""
    access = only_access(op)
    site, inputs = site_for(assembler, access), element_registers(assembler, access)
    outputs = [assembler.register(op.result)]
    _add_access(assembler, site, inputs, outputs, lambda group, view, *at: group.load(site, view, at))


def store(assembler: Assembler, op: Operation, value: Value) -> None:
    access = only_access(op)
    site, inputs = site_for(assembler, access), [assembler.register(value), *element_registers(assembler, access)]
    _add_access(assembler, site, inputs, [], lambda group, stored, view, *at: group.store(site, stored, view, at))


@final
class Block:
    """The elements of an `Access`, which its methods find from the values of the registers `inputs`."""

    def __init__(self, assembler: Assembler, access: Access) -> None:
        self.site = site_for(assembler, access)
        self.element = element_type(access.memref.type)
        self._access = access
        numbers = [*(access.at or ())]
        for span in access.spans:
            numbers += [span.length, span.flat, *[distance for _, distance in span.moves]]
        vectors = [vector for vector in (access.mask, access.offsets) if vector is not None]
        self.inputs = [assembler.register(access.memref), *assembler.numbers(numbers), *assembler.registers(vectors)]

    def find(self, values: Sequence[Any]) -> tuple[View, Cells, tuple[int, ...]]:
        """The memref, the cells that are touched in row-major order, and the shape of the block."""
        access, rest = self._access, iter(values)
        view: View = next(rest)
        if access.at is None:
            return view, view.all_cells(), view.sizes
        indices, shift, shape, clipped = [next(rest) for _ in access.at], None, [], set()
        for position, span in enumerate(access.spans):
            shape.append(next(rest))
            check_size(shape)
            steps, flat = np.arange(shape[-1]).reshape(-1, *[1] * (len(access.spans) - position - 1)), next(rest)
            shift = steps * flat + (0 if shift is None else shift) if flat or not span.moves else shift
            for axis, _ in span.moves:
                indices[axis] = indices[axis] + steps * next(rest)
                clipped |= {axis} if span.is_clipped else set()
        mask = None if access.mask is None else next(rest)
        for axis in clipped:
            mask = (indices[axis] < view.sizes[axis]) & (True if mask is None else mask)
        if access.offsets is not None:
            shift = next(rest) + (0 if shift is None else shift)
        return view, self.site.locate(view, indices, mask, shift=shift)[0], tuple(shape)

    def touch(self, *values: Any) -> None:
        view, cells, _ = self.find(values)
        self.site.touch(view.buffer, cells)

    def read(self, *values: Any) -> Array:
        view, cells, shape = self.find(values)
        elements = self.site.read_cells(view.buffer, cells)
        return elements.reshape((*shape, *elements.shape[1:]))

    def write(self, elements: Array, *values: Any) -> None:
        view, cells, _ = self.find(values)
        self.site.write_cells(view.buffer, cells, elements.reshape(-1, *view.buffer.data.shape[1:]))
