"""The `gpu` ops that a thread runs alone: its place in a cluster, its memory, and `gpu.printf`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyasyncopt.dialects import gpu
from pyasyncopt.interfaces.kernels import SUBGROUP_SIZE, Coordinate
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.device import Launch
from pyasyncopt.runtime.printing import format_like_printf
from pyasyncopt.runtime.registry import prepares
from pyasyncopt.runtime.statements.kernels import PLACES, Place, bounded, find_place, provide_shared

Extent = Callable[[Launch, int], int]


def _clusters(launch: Launch, axis: int) -> int:
    return -(-launch.grid[axis] // launch.cluster[axis])


def _cluster_size(launch: Launch, axis: int) -> int:
    return launch.cluster[axis]


def _size(extent: Extent) -> tuple[Place, Extent]:
    return lambda at, axis: extent(at.launch, axis), extent


OWN_PLACES: Final[dict[OpDef, tuple[Place, Extent]]] = {
    gpu.CLUSTER_ID: (lambda at, axis: at.block_id[axis] // at.launch.cluster[axis], _clusters),
    gpu.CLUSTER_BLOCK_ID: (lambda at, axis: at.block_id[axis] % at.launch.cluster[axis], _cluster_size),
    gpu.CLUSTER_DIM: _size(_clusters),
    gpu.CLUSTER_DIM_BLOCKS: _size(_cluster_size),
    gpu.SUBGROUP_SIZE: _size(lambda launch, axis: SUBGROUP_SIZE),
    gpu.NUM_SUBGROUPS: _size(lambda launch, axis: launch.subgroups),
}
# The arguments of the body of a `gpu.launch`, three of each. The last two come only with clusters.
LAUNCH_ARGUMENTS: Final = [
    *[PLACES[coordinate][0] for coordinate in list(Coordinate)[:4]],
    *[OWN_PLACES[definition][0] for definition in (gpu.CLUSTER_ID, gpu.CLUSTER_DIM_BLOCKS)],
]


@prepares(*OWN_PLACES)
def _place(assembler: Assembler, op: Operation) -> None:
    axis = gpu.DIMENSION.bits(op.attributes["dimension"]) if "dimension" in op.attributes else 0
    bound = op.integer("upper_bound") if "upper_bound" in op.attributes else None
    find_place(assembler, bounded(*OWN_PLACES[op.definition], bound), axis, op.result)


@prepares(gpu.DYNAMIC_SHARED_MEMORY)
def _dynamic_shared_memory(assembler: Assembler, op: Operation) -> None:
    provide_shared(assembler, op.definition, op.result, lambda launch: (launch.shared_bytes,))


@prepares(gpu.PRINTF)
def _printf(assembler: Assembler, op: Operation) -> None:
    template, types = op.string("format"), op.operand_types
    assembler.print(lambda *values: format_like_printf(template, types, values))
