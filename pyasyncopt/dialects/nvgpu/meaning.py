"""What the `nvgpu` ops touch and order. Those of barriers say nothing, so they may order anything."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyasyncopt.dialects import nvgpu
from pyasyncopt.dialects.nvgpu.types import element_bits, shape_of
from pyasyncopt.interfaces.kernels import AwaitsCopies, CommitsCopies, StartsCopy
from pyasyncopt.interfaces.memory import TOUCHES_NOTHING, Access, Accesses, along
from pyasyncopt.interfaces.terms import Number
from pyasyncopt.ir.declarations import READ, WRITE
from pyasyncopt.ir.operation import Operation

_ROW_BITS: Final = 128  # of a tile that `ldmatrix` loads


def _run(op: Operation, kind: int, memref: str, indices: str, length: Number, at_most: bool = False) -> Access:
    at = op.group(indices)
    return Access(kind, op.value(memref), at, [along(len(at) - 1, length)] if at else [], at_most=at_most)


def _copy(op: Operation) -> Sequence[Access]:
    count = op.integer("dstElements")
    return [
        _run(op, READ, "src", "srcIndices", op.optional("srcElements") or count),
        _run(op, WRITE, "dst", "dstIndices", count),
    ]


def _row(op: Operation) -> Sequence[Access]:
    """With fewer than four tiles, the rows that the last threads name are not read."""
    if len(op.group("indices")) != shape_of(op.value("srcMemref")).rank:
        return [Access(READ, op.value("srcMemref"), at_most=True)]
    length = _ROW_BITS // element_bits(shape_of(op.result))
    return [_run(op, READ, "srcMemref", "indices", length, at_most=op.integer("numTiles") < 4)]


nvgpu.DEVICE_ASYNC_COPY.implements(StartsCopy(), Accesses(_copy))
nvgpu.DEVICE_ASYNC_CREATE_GROUP.implements(CommitsCopies(), TOUCHES_NOTHING)
nvgpu.DEVICE_ASYNC_WAIT.implements(
    AwaitsCopies(lambda op: max(op.integer("numGroups"), 0) if "numGroups" in op.attributes else 0), TOUCHES_NOTHING
)
nvgpu.LDMATRIX.implements(Accesses(_row))
for _definition in (nvgpu.MBARRIER_CREATE, nvgpu.WARPGROUP_MMA_INIT_ACCUMULATOR, nvgpu.WARPGROUP_GENERATE_DESCRIPTOR):
    _definition.implements(TOUCHES_NOTHING)


def _some_of(kind: int, memref: str) -> Accesses:
    return Accesses(lambda op: [Access(kind, op.value(memref), at_most=True)])


# A predicate may switch a transfer off, and each thread stores only its own part of an accumulator.
nvgpu.TMA_ASYNC_LOAD.implements(_some_of(WRITE, "dst"))
nvgpu.TMA_ASYNC_STORE.implements(_some_of(READ, "src"))
nvgpu.WARPGROUP_MMA_STORE.implements(_some_of(WRITE, "dstMemref"))
