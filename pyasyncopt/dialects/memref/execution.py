"""What the `memref` ops do under `-run`, where their meaning does not say it all."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING, Any

import numpy as np

from pyasyncopt.dialects import memref
from pyasyncopt.interfaces.kernels import is_workgroup_memory
from pyasyncopt.ir.attributes import UNIT, TypeAttr
from pyasyncopt.ir.operation import Operation
from pyasyncopt.runtime.allocation import address_of, allocate
from pyasyncopt.runtime.arithmetic import combiner
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.bodies import Body, captured_by
from pyasyncopt.runtime.code import Fault, Function
from pyasyncopt.runtime.elementwise import Elementwise
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.memory import CONSTANT, GLOBAL, View, row_major_strides
from pyasyncopt.runtime.registry import computes, does_nothing, in_lanes, prepares
from pyasyncopt.runtime.sites import READS, WRITES, Site, copy
from pyasyncopt.runtime.statements.accesses import element_registers, load, only_access, site_for, store
from pyasyncopt.runtime.statements.calls import symbol_of
from pyasyncopt.runtime.statements.views import check_whole, claims
from pyasyncopt.runtime.strands import Thread
from pyasyncopt.runtime.transfers import start_dma
from pyasyncopt.runtime.values import constant_value, is_number

if TYPE_CHECKING:
    from pyasyncopt.runtime.lanes.groups import Group

prepares(memref.LOAD)(load)
prepares(memref.STORE)(lambda assembler, op: store(assembler, op, op.value("value")))
prepares(memref.DMA_START)(start_dma)
does_nothing(memref.PREFETCH)


@prepares(memref.ATOMIC_RMW)
def _atomic_rmw(assembler: Assembler, op: Operation) -> None:
    kind, site = memref.ATOMIC_RMW_KIND.keyword(op.attributes["kind"]), site_for(assembler, only_access(op))
    combine, may_spin = combiner(kind, op.result.type), op.is_used

    def update(value: Any, view: View, *indices: int) -> Any:
        return site.update(lambda old: combine.scalar(old, value), view, indices, may_spin)

    assembler.switch_point()
    assembler.evaluate(update, lanes=lambda group, value, view, *at: group.update(site, kind, combine, value, view, at))
    if may_spin:
        assembler.yield_point()


@prepares(memref.GENERIC_ATOMIC_RMW)
def _generic_atomic_rmw(assembler: Assembler, op: Operation) -> None:
    site, body = site_for(assembler, only_access(op)), Body(assembler.machine, op.regions[0])
    scope, may_spin = assembler.registers(captured_by(op)), op.is_used

    def update(*values: Any) -> Any:
        view, *indices = values[len(scope) :]
        return site.update(lambda old: body.call(values[: len(scope)], old)[0], view, indices, may_spin)

    assembler.switch_point()
    inputs = [*scope, *element_registers(assembler, only_access(op))]
    assembler.compute(update, inputs, assembler.register(op.result), lanes=_generic_in_lanes(op, site, body))
    if may_spin:
        assembler.yield_point()


def _generic_in_lanes(op: Operation, site: Site, body: Body) -> Function | None:
    """Where the body combines the element with one other of its type, and with constants."""
    scope, type = captured_by(op), op.result.type
    given = [position for position, value in enumerate(scope) if value.constant is None]
    if not body.is_straight or len(given) != 1 or scope[given[0]].type is not type:
        return None

    def update(group: Group, *values: Any) -> Any:
        before, (term, *after) = values[: given[0]], values[given[0] : len(scope)]
        view, *indices = values[len(scope) :]
        combine = Elementwise([type, type], [type], lambda old, new: body.call([*before, new, *after], old)[0])
        return group.update(site, op, combine, term, view, indices)

    return update


@computes(memref.COPY)
def _copy(op: Operation, machine: Machine) -> Function:
    reading, writing = Site(machine, op, READS), Site(machine, op, WRITES)
    return lambda source, target: copy(source, target, reading, writing)


@in_lanes(memref.COPY)
def _copy_in_lanes(op: Operation, machine: Machine) -> Function | None:
    reading, writing = Site(machine, op, READS), Site(machine, op, WRITES)

    def copy_all(group: Group, source: Any, target: Any) -> Any:
        if source.sizes != target.sizes or not is_number(source.buffer.element) or source.buffer.written is not None:
            return NotImplemented
        group.make_room(prod(source.sizes))
        indices = np.indices(source.sizes, sparse=True)
        return group.scatter(writing, group.gather(reading, source, indices, source.sizes), target, indices)

    return copy_all


@computes(memref.RESHAPE)
def _reshape(op: Operation, machine: Machine) -> Function:
    site, check = Site(machine, op, READS), claims(op.result)

    def reshape(view: View, shape: View) -> View:
        sizes = site.read(shape).tolist()
        return check(check_whole(view.reshaped(view.offset, sizes, row_major_strides(sizes)), view, op.value("source")))

    return reshape


@computes(memref.DIM, pure=True)
def _dim(op: Operation, machine: Machine) -> Function:
    def size(view: View, axis: int) -> int:
        if not 0 <= axis < len(view.sizes):
            raise Fault(f"out-of-bounds access: dimension {axis} is out of bounds for the rank {len(view.sizes)}")
        return view.sizes[axis]

    return size


@computes(memref.RANK, pure=True)
def _rank(op: Operation, machine: Machine) -> Function:
    return lambda view: len(view.sizes)


@computes(memref.EXTRACT_ALIGNED_POINTER_AS_INDEX)
def _extract_pointer(op: Operation, machine: Machine) -> Function:
    return lambda view: address_of(machine, view)


@prepares(memref.GET_GLOBAL)
def _get_global(assembler: Assembler, op: Operation) -> None:
    machine, symbol, name = assembler.machine, symbol_of(assembler, op, "name"), str(op.attributes["name"])
    type, is_shared = op.result.type, is_workgroup_memory(op.result.type)

    def get(is_on_device: bool) -> View:
        """A kernel that names a global has it in its own memory."""
        view = machine.remembered(symbol, lambda: _initialized(machine, symbol, name))
        view.buffer.is_on_device |= is_on_device
        return view

    def get_in_strand() -> View:
        strand = machine.current
        if is_shared and isinstance(strand, Thread):
            return strand.workgroup.shared(symbol, name, type)
        return get(isinstance(strand, Thread))

    def get_in_lanes(group: Group) -> Any:
        if is_shared:
            return group.shared(symbol, name, type, ())
        return get(group.batch.launch is not None or isinstance(machine.current, Thread))

    assembler.evaluate(get_in_strand, lanes=get_in_lanes)


def _initialized(machine: Machine, symbol: Operation, name: str) -> View:
    initial = symbol.attributes.get("initial_value")
    if initial is None or symbol.definition is not memref.GLOBAL:
        raise Fault(f"cannot run with the global {name}: it is defined outside the module")
    type = symbol.attribute("type", TypeAttr).value
    view = allocate(machine, name, type, CONSTANT if "constant" in symbol.attributes else GLOBAL)
    view.buffer.is_on_host = True
    if initial is not UNIT:
        view.buffer.data[view.all_cells()] = constant_value(initial, type).ravel()
        view.buffer.written = None
    return view
