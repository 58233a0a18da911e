"""The `gpu` ops that a thread runs alone: its ids, its memory, and `gpu.printf`."""

from __future__ import annotations

from collections.abc import Callable
from math import prod
from typing import Final

from pyasyncopt.dialects import gpu
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.runtime.assembler import Assembler, prepares
from pyasyncopt.runtime.code import Registers
from pyasyncopt.runtime.device import SUBGROUP_SIZE, as_thread
from pyasyncopt.runtime.memory import View
from pyasyncopt.runtime.ops.buffers import allocate_on_stack
from pyasyncopt.runtime.printing import format_like_printf
from pyasyncopt.runtime.strands import Thread

_PLACES: Final[dict[str, Callable[[Thread, int], int]]] = {
    "gpu.thread_id": lambda thread, axis: thread.id[axis],
    "gpu.block_id": lambda thread, axis: thread.workgroup.id[axis],
    "gpu.block_dim": lambda thread, axis: thread.workgroup.launch.block[axis],
    "gpu.grid_dim": lambda thread, axis: thread.workgroup.launch.grid[axis],
    "gpu.global_id": lambda t, axis: t.workgroup.id[axis] * t.workgroup.launch.block[axis] + t.id[axis],
    "gpu.cluster_id": lambda t, axis: t.workgroup.id[axis] // t.workgroup.launch.cluster[axis],
    "gpu.cluster_block_id": lambda t, axis: t.workgroup.id[axis] % t.workgroup.launch.cluster[axis],
    "gpu.cluster_dim": lambda t, axis: -(-t.workgroup.launch.grid[axis] // t.workgroup.launch.cluster[axis]),
    "gpu.cluster_dim_blocks": lambda thread, axis: thread.workgroup.launch.cluster[axis],
    "gpu.lane_id": lambda thread, _: thread.rank % SUBGROUP_SIZE,
    "gpu.subgroup_id": lambda thread, _: thread.rank // SUBGROUP_SIZE,
    "gpu.subgroup_size": lambda thread, _: SUBGROUP_SIZE,
    "gpu.num_subgroups": lambda thread, _: -(-prod(thread.workgroup.launch.block) // SUBGROUP_SIZE),
}
# The arguments of the body of a `gpu.launch`, three of each. The last two come only with clusters.
_LAUNCH_ARGUMENTS: Final = ["block_id", "thread_id", "grid_dim", "block_dim", "cluster_id", "cluster_dim_blocks"]


def _find_place(assembler: Assembler, name: str, axis: int, value: Value) -> None:
    machine, place, result = assembler.machine, _PLACES[name], assembler.register(value)

    def step(r: Registers) -> None:
        r[result] = place(as_thread(machine.current), axis)

    assembler.step(step)


@prepares(*_PLACES)
def _place(assembler: Assembler, op: Operation) -> None:
    axis = gpu.DIMENSION.bits(op.attributes["dimension"]) if "dimension" in op.attributes else 0
    _find_place(assembler, op.name, axis, op.result)


def begin_launch_body(assembler: Assembler, launch: Operation) -> None:
    for argument in provide_attributions(assembler, launch):
        if argument.is_used:
            _find_place(assembler, f"gpu.{_LAUNCH_ARGUMENTS[argument.index // 3]}", argument.index % 3, argument)


def provide_attributions(assembler: Assembler, op: Operation) -> list[Value]:
    """Allocates the workgroup and private memory of a launch or function. Gives the other arguments of its body."""
    shared, private = gpu.workgroup_attributions(op), gpu.private_attributions(op)
    for memref in shared:
        _provide_shared(assembler, memref)
    for memref in private:
        allocate_on_stack(assembler, memref, [])
    return op.body.arguments[: len(op.body.arguments) - len(shared) - len(private)]


def _provide_shared(assembler: Assembler, memref: Value) -> None:
    machine = assembler.machine
    assembler.compute(
        lambda: as_thread(machine.current).workgroup.shared(memref, memref, memref.type), [], assembler.register(memref)
    )


@prepares("gpu.dynamic_shared_memory")
def _dynamic_shared_memory(assembler: Assembler, op: Operation) -> None:
    machine = assembler.machine

    def shared_bytes() -> View:
        workgroup = as_thread(machine.current).workgroup
        return workgroup.shared(op.name, op.result, op.result.type, (workgroup.launch.shared_bytes,))

    assembler.evaluate(shared_bytes)


@prepares("gpu.printf")
def _printf(assembler: Assembler, op: Operation) -> None:
    write, template, types = assembler.machine.write, op.string("format"), op.operand_types
    assembler.switch_point()
    assembler.evaluate(lambda *values: write(format_like_printf(template, types, values)))
