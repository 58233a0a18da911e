"""Ops that make and free buffers."""

from __future__ import annotations

from collections.abc import Callable
from math import prod
from typing import TYPE_CHECKING, Any

from pyasyncopt.hazards.reports import ALLOCATES, READS, WRITES
from pyasyncopt.interfaces.kernels import is_workgroup_memory
from pyasyncopt.interfaces.memory import Allocation, Release, Storage, allocations_of, releases_of
from pyasyncopt.interfaces.order import Asynchronous
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType, is_memref
from pyasyncopt.runtime import lanes
from pyasyncopt.runtime.allocation import allocate, deallocate, free_stack
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import STACK
from pyasyncopt.runtime.memory import DEVICE, HEAP, SCOPED, Buffer, View
from pyasyncopt.runtime.sites import Site, move
from pyasyncopt.runtime.statements.order import enqueue
from pyasyncopt.runtime.strands import Thread

if TYPE_CHECKING:
    from pyasyncopt.runtime.lanes.groups import Group


def allocate_and_free(assembler: Assembler, op: Operation) -> None:
    """An asynchronous op gives its buffers at once, but they may be used only after its work."""
    allocations, releases = allocations_of(op), releases_of(op)
    for allocation in allocations:
        _allocate(assembler, allocation)

    def work(worker: Assembler) -> None:
        for allocation in allocations if worker is not assembler else ():
            _make_usable(worker, allocation.result)
        for release in releases:
            _release(worker, release)

    if op.definition.interface(Asynchronous) is None:
        work(assembler)
    else:
        enqueue(assembler, op, work, [allocation.result for allocation in allocations])


def _allocate(assembler: Assembler, allocation: Allocation) -> None:
    machine, memref, storage = assembler.machine, allocation.result, allocation.storage
    assert isinstance(memref.type, MemRefType)
    dynamic = [size for size, static in zip(allocation.sizes, memref.type.shape, strict=True) if static == DYNAMIC]
    inputs, is_shared = assembler.numbers([*dynamic, *allocation.symbols]), is_workgroup_memory(memref.type)
    if storage is Storage.STACK:
        return allocate_on_stack(assembler, memref, inputs)

    def new(*operands: int) -> View:
        if is_shared and isinstance(machine.current, Thread):
            return machine.current.workgroup.shared(memref, memref, memref.type, operands)
        view = allocate(machine, memref, memref.type, HEAP if storage is Storage.HEAP else DEVICE, operands)
        view.buffer.is_on_host |= storage is Storage.MANAGED
        return view

    def in_lanes(group: Group, *operands: Any) -> Any:
        if is_shared:
            return group.shared(memref, memref, memref.type, operands)
        return group.private(memref, memref.type, operands) if _is_scratch(memref) else NotImplemented

    assembler.compute(new, inputs, assembler.register(memref), lanes=in_lanes)
    if allocation.copy_of is not None:
        reading, writing = Site(machine, assembler.op, READS), Site(machine, assembler.op, WRITES)

        def keep(old: View, new: View) -> None:
            count = min(prod(old.sizes), prod(new.sizes))
            move(old.buffer, slice(old.offset, old.offset + count), reading, new.buffer, slice(0, count), writing)

        assembler.add(keep, assembler.registers([allocation.copy_of, memref]), [])
    return None


def _is_scratch(memref: Value) -> bool:
    """Whether it is on the heap, and is freed in the block that makes it."""
    made = [] if memref.op is None else allocations_of(memref.op)
    frees = [user for user in memref.users() if Release(memref) in releases_of(user)]
    is_on_heap = any(each.result is memref and each.storage is Storage.HEAP for each in made)
    return is_on_heap and any(free.parent is memref.defining_block for free in frees)


def _make_usable(assembler: Assembler, memref: Value) -> None:
    """To the race detector this is a write, which every access has to follow."""
    site = Site(assembler.machine, assembler.op, ALLOCATES)
    assembler.add(
        lambda view: site.touch(view.buffer, slice(0, len(view.buffer.data))), [assembler.register(memref)], []
    )


def _release(assembler: Assembler, release: Release) -> None:
    machine, op, kind = assembler.machine, assembler.op, HEAP if release.storage is Storage.HEAP else DEVICE

    def in_lanes(group: Group, view: Any) -> Any:
        if is_workgroup_memory(release.memref.type):
            return group.leave_shared(view)
        return group.free(view) if kind == HEAP and _is_scratch(release.memref) else NotImplemented

    assembler.add(
        lambda view: deallocate(machine, view, op, kind), [assembler.register(release.memref)], [], lanes=in_lanes
    )


def allocate_on_stack(assembler: Assembler, memref: Value, operands: list[int]) -> None:
    machine = assembler.machine

    def push(stack: list[Buffer] | None, *sizes: int) -> tuple[View, list[Buffer]]:
        view, stack = allocate(machine, memref, memref.type, SCOPED, sizes), stack or []
        stack.append(view.buffer)
        return view, stack

    def in_lanes(group: Group, stack: object, *sizes: int) -> tuple[Any, object]:
        return group.private(memref, memref.type, sizes), stack

    assembler.add(push, [STACK, *operands], [assembler.register(memref), STACK], lanes=in_lanes)


def stack_scope(assembler: Assembler, op: Operation) -> Callable[[], None]:
    """Begins a scope. What it gives emits the end, which frees what has been put on the stack since."""
    machine, height = assembler.machine, assembler.temporary()
    assembler.compute(lambda stack: len(stack or ()), [STACK], height, pure=True)

    def in_lanes(group: object, stack: object, keep: int) -> None:
        """What lanes allocate ends with their batch, so no use of it may come later."""
        if any(is_memref(type) for type in op.result_types):
            raise lanes.Unfit

    def end() -> None:
        source = "if {0}: {f}({0}, {1})"
        assembler.add(
            lambda stack, keep: free_stack(machine, stack, op, keep), [STACK, height], [], lanes=in_lanes, source=source
        )

    return end
