"""Matrices that are spread over a warp, as PTX lays them out.

A matrix is made of tiles of 8 rows. Each row of a thread's fragment is its part of one tile: four neighbouring lanes
share a row of that. The functions here take the fragments of many warps, with the lanes along the first axis.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final

import numpy as np

from pyasyncopt.dialects.gpu.execution.collectives import whole_subgroup
from pyasyncopt.dialects.gpu.execution.matrices import multiply_accumulate
from pyasyncopt.dialects.nvgpu.types import shape_of
from pyasyncopt.dialects.nvgpu.warps import LDMATRIX, MMA_SYNC, RCP
from pyasyncopt.interfaces.kernels import SUBGROUP_SIZE
from pyasyncopt.ir.attributes import ArrayAttr, IntegerAttr
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.types import F32
from pyasyncopt.runtime.arithmetic import method
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import Fault, Function
from pyasyncopt.runtime.lanes import Unfit
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.meetings import Meeting
from pyasyncopt.runtime.registry import computes, prepares
from pyasyncopt.runtime.sites import READS, Site
from pyasyncopt.runtime.strands import Thread
from pyasyncopt.runtime.values import Array, fixed_shape, scalar_of

if TYPE_CHECKING:
    from pyasyncopt.runtime.lanes.groups import Group

_ROWS: Final = 8  # of a tile
_SHARERS: Final = SUBGROUP_SIZE // _ROWS  # of a row
_TF32_BITS: Final = np.uint32(0xFFFFE000)


def _in_a_warp(assembler: Assembler, op: Operation, work: Callable[[list[Thread]], Array], in_lanes: Function) -> None:
    result = assembler.register(op.result)

    def conclude(threads: list[Thread]) -> None:
        if len(threads) < SUBGROUP_SIZE:
            raise Fault(f"'{op.name}' needs a whole warp of {SUBGROUP_SIZE} threads, and this one has {len(threads)}")
        for thread, fragment in zip(threads, work(threads), strict=True):
            thread.registers[result] = fragment

    def in_whole_warps(group: Group, *operands: Any) -> Any:
        if group.meet(is_in_subgroup=True) != SUBGROUP_SIZE:
            raise Unfit
        return in_lanes(group, *operands)

    assembler.action(Meeting(op, conclude, whole_subgroup).attend, in_whole_warps)


def _assembled(fragments: Array, tiles_down: int) -> Array:
    """The matrices, whose tiles come column by column."""
    count, tiles, width = fragments.shape
    parts = fragments.reshape(-1, _ROWS, _SHARERS, tiles // tiles_down, tiles_down, width)
    return parts.transpose(0, 4, 1, 3, 2, 5).reshape(count // SUBGROUP_SIZE, tiles_down * _ROWS, -1)


def _dealt(tiles: Array) -> Array:
    """The fragments of each warp's list of tiles."""
    _, count, _, length = tiles.shape
    width = length // _SHARERS
    return tiles.reshape(-1, count, SUBGROUP_SIZE, width).swapaxes(1, 2).reshape(-1, count, width)


@prepares(LDMATRIX)
def _load(assembler: Assembler, op: Operation) -> None:
    """Each of the first lanes reads the row that it names."""
    machine, (memref, *indices) = assembler.machine, assembler.registers(op.operands)
    site, (tiles, width) = Site(machine, op, READS, op.value("srcMemref")), fixed_shape(op.result.type)
    steps, readers = np.arange(_SHARERS * width), tiles * _ROWS
    if not 0 < readers <= SUBGROUP_SIZE or not 0 < len(indices) == shape_of(op.value("srcMemref")).rank:
        raise Fault(f"cannot run '{op.name}': it takes 1 to 4 tiles, and an index for each axis")

    def deal(rows: Array) -> Array:
        loaded = rows.reshape(-1, tiles, _ROWS, len(steps))
        return _dealt(loaded.swapaxes(2, 3) if op.integer("transpose") else loaded)

    def read_row(thread: Thread) -> Array:
        machine.become(thread)
        *outer, last = [thread.registers[index] for index in indices]
        return site.gather(thread.registers[memref], [*outer, last + steps], flat=True)

    def in_lanes(group: Group, view: Any, *corner: Any) -> Array:
        *outer, last = [group.along(index, 1) for index in corner]
        reads = group.lanes % SUBGROUP_SIZE < readers
        return deal(group.gather(site, view, [*outer, last + steps], steps.shape, reads[:, None])[reads])

    _in_a_warp(assembler, op, lambda threads: deal(np.stack(list(map(read_row, threads[:readers])))), in_lanes)


@prepares(MMA_SYNC)
def _multiply(assembler: Assembler, op: Operation) -> None:
    """B is held transposed. Tensor cores take an `f32` for a `tf32`, and ignore its other bits."""
    m, n, k = [size.value for size in op.attribute("mmaShape", ArrayAttr).values if isinstance(size, IntegerAttr)]
    if n != _ROWS or op.result.type is not op.value("matrixC").type:
        raise Fault(f"cannot run '{op.name}': hardware gives {_ROWS} columns, of the type of C")
    operands, elements = assembler.registers(op.operands), list(map(scalar_of, op.operand_types))
    compute = multiply_accumulate(*elements)

    def product(a: Array, b: Array, c: Array) -> Array:
        a, b, c = _assembled(a, m // _ROWS), _assembled(b, 1).swapaxes(1, 2), _assembled(c, m // _ROWS)
        if elements[0] is F32:
            a, b = [(factor.view(np.uint32) & _TF32_BITS).view(np.float32) for factor in (a, b)]
        return _dealt(compute(a, b, c).reshape(len(c), -1, _ROWS, n))

    def work(threads: list[Thread]) -> Array:
        return product(*[np.stack([thread.registers[operand] for thread in threads]) for operand in operands])

    def in_lanes(group: Group, *fragments: Any) -> Array:
        group.make_room(m * n * k // SUBGROUP_SIZE)
        return product(*map(group.spread, op.operand_types, fragments))

    _in_a_warp(assembler, op, work, in_lanes)


@computes(RCP, pure=True)
def _reciprocal(op: Operation, machine: Machine) -> Function:
    divide = method(F32, "divide")
    return lambda vector: divide(1.0, vector)
