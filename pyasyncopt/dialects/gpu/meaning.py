"""What the `gpu` ops order, allocate and touch."""

from __future__ import annotations

from collections.abc import Sequence

from pyasyncopt.dialects import gpu
from pyasyncopt.dialects.gpu.mappings import ID_MAPPINGS
from pyasyncopt.dialects.gpu.tokens import DEPENDENCIES
from pyasyncopt.interfaces.control import Function
from pyasyncopt.interfaces.inlining import Movable
from pyasyncopt.interfaces.kernels import (
    SUBGROUP_SIZE,
    Collective,
    Coordinate,
    Kernel,
    Launch,
    Locates,
    MapsToBlocks,
    MemorySpace,
    Position,
)
from pyasyncopt.interfaces.memory import (
    TOUCHES_NOTHING,
    Access,
    Accesses,
    Allocates,
    Allocation,
    Formulas,
    Frees,
    NamesBuffer,
    Release,
    Span,
    Storage,
    allocation,
)
from pyasyncopt.interfaces.order import DEVICE, Asynchronous, Awaitable
from pyasyncopt.interfaces.signals import TokenMaker
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.declarations import READ, WRITE
from pyasyncopt.ir.families import DialectType
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import VectorType, element_type

gpu.DIALECT.implements(Movable())
gpu.FUNC.implements(Function())


def _join(builder: Builder, tokens: list[Value]) -> Value:
    return builder.create(gpu.WAIT, [tokens], [gpu.TOKEN]).result


def _wait(builder: Builder, tokens: list[Value]) -> None:
    builder.create(gpu.WAIT, [tokens], [])


gpu.DIALECT.types["async.token"].implements(
    Awaitable(DEVICE, awaited_by=gpu.WAIT.name), TokenMaker(gpu.TOKEN, _join, _wait)
)
for _definition in gpu.DIALECT.ops.values():
    if DEPENDENCIES in _definition.groups:
        _definition.implements(Asynchronous(after=DEPENDENCIES, token="asyncToken", on=DEVICE))


def _allocation(op: Operation) -> Sequence[Allocation]:
    storage = Storage.MANAGED if "hostShared" in op.attributes else Storage.DEVICE
    return [allocation(op.value("memref"), op.group("dynamicSizes"), storage, op.group("symbolOperands"))]


gpu.ALLOC.implements(Allocates(_allocation))
gpu.DEALLOC.implements(Frees(lambda op: [Release(op.value("memref"), Storage.DEVICE)]))
for _definition in (gpu.WAIT, gpu.HOST_REGISTER, gpu.HOST_UNREGISTER):
    _definition.implements(TOUCHES_NOTHING)


def _tile(op: Operation, kind: int, memref: str, matrix: Value) -> Sequence[Access]:
    assert isinstance(matrix.type, DialectType)
    rows, columns = matrix.type.parameters[:2]
    lead = op.integer("leadDimension")
    row_step, column_step = (1, lead) if "transpose" in op.attributes else (lead, 1)
    spans = [Span(rows, flat=row_step), Span(columns, flat=column_step)]
    if isinstance(element_type(op.value(memref).type), VectorType):  # The steps count scalars then.
        return [Access(kind, op.value(memref), at_most=True)]
    return [Access(kind, op.value(memref), op.group("indices"), spans)]


gpu.SUBGROUP_MMA_LOAD_MATRIX.implements(Accesses(lambda op: _tile(op, READ, "srcMemref", op.result)))
gpu.SUBGROUP_MMA_STORE_MATRIX.implements(Accesses(lambda op: _tile(op, WRITE, "dstMemref", op.value("src"))))

# Kernels


def _launch_sizes(op: Operation) -> Sequence[Value]:
    return gpu.grid_size(op) + gpu.block_size(op)


def _promised_size(op: Operation, size: Coordinate) -> Sequence[int] | None:
    name = "known_grid_size" if size is Coordinate.GRID_SIZE else "known_block_size"
    return op.integers(name) if name in op.attributes else None


def _locates(coordinate: Coordinate) -> Locates:
    def position(op: Operation) -> Position:
        axis = gpu.DIMENSION.bits(op.attributes["dimension"]) if "dimension" in op.attributes else 0
        return Position(coordinate, axis, op.integer("upper_bound") if "upper_bound" in op.attributes else None)

    return Locates(position)


def _says_uniform(op: Operation) -> bool:
    return "uniform" in op.attributes


def _has_mode(shuffle: Operation, mode: str) -> bool:
    return shuffle.attributes["mode"] is gpu.SHUFFLE_MODE.get(mode)


_BUFFERS = gpu.workgroup_attributions, gpu.private_attributions

gpu.LAUNCH.implements(Launch(_launch_sizes), Kernel(*_BUFFERS))
gpu.LAUNCH_FUNC.implements(Launch(_launch_sizes, "kernel", "kernelOperands", stream="asyncObject"))
gpu.FUNC.implements(Kernel(*_BUFFERS, gpu.is_kernel, _promised_size))
gpu.DYNAMIC_SHARED_MEMORY.implements(NamesBuffer())
gpu.ADDRESS_SPACE.family.implements(MemorySpace(lambda space: space is gpu.ADDRESS_SPACE.get("workgroup")))
ID_MAPPINGS["block"].family.implements(MapsToBlocks())

gpu.BLOCK_ID.implements(_locates(Coordinate.BLOCK_ID))
gpu.THREAD_ID.implements(_locates(Coordinate.THREAD_ID))
gpu.GRID_DIM.implements(_locates(Coordinate.GRID_SIZE))
gpu.BLOCK_DIM.implements(_locates(Coordinate.BLOCK_SIZE))
gpu.GLOBAL_ID.implements(_locates(Coordinate.GLOBAL_ID))
gpu.LANE_ID.implements(_locates(Coordinate.LANE_ID))
gpu.SUBGROUP_ID.implements(_locates(Coordinate.SUBGROUP_ID))
gpu.SUBGROUP_SIZE.implements(Formulas(lambda op: [SUBGROUP_SIZE]))

gpu.BARRIER.implements(TOUCHES_NOTHING, Collective(is_barrier=True))
gpu.ALL_REDUCE.implements(TOUCHES_NOTHING, Collective(is_uniform=_says_uniform, is_reduction=True))
gpu.SUBGROUP_REDUCE.implements(TOUCHES_NOTHING, Collective(lambda op: SUBGROUP_SIZE, _says_uniform, is_reduction=True))
gpu.SHUFFLE.implements(
    Collective(
        lambda op: op.value("width"),
        broadcasts=lambda op: _has_mode(op, "idx"),
        swaps=lambda op: op.value("offset") if _has_mode(op, "xor") else None,
    )
)
gpu.SUBGROUP_BROADCAST.implements(Collective(lambda op: SUBGROUP_SIZE, lambda op: False, broadcasts=lambda op: True))
for _definition in (gpu.SUBGROUP_MMA_LOAD_MATRIX, gpu.SUBGROUP_MMA_STORE_MATRIX):
    _definition.implements(Collective(lambda op: SUBGROUP_SIZE))
gpu.ROTATE.implements(Collective(lambda op: op.integer("width")))
