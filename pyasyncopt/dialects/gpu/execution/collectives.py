"""The `gpu` ops that threads run together: barriers, reductions and shuffles. Only a barrier orders memory."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce
from typing import TYPE_CHECKING, Any, Final

import numpy as np

from pyasyncopt.dialects import gpu
from pyasyncopt.interfaces.kernels import SUBGROUP_SIZE
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.types import I32
from pyasyncopt.runtime.arithmetic import combiner
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.bodies import Body, captured_by
from pyasyncopt.runtime.elementwise import Elementwise
from pyasyncopt.runtime.lanes import Unfit
from pyasyncopt.runtime.meetings import Meeting
from pyasyncopt.runtime.parties import pass_barrier
from pyasyncopt.runtime.registry import prepares
from pyasyncopt.runtime.strands import Thread
from pyasyncopt.runtime.values import Array

if TYPE_CHECKING:
    from pyasyncopt.runtime.lanes.groups import Group

# The lane that a lane reads, given the offset.
SHUFFLES: Final[dict[str, Callable[[Any, Any], Any]]] = {
    "xor": lambda lane, offset: lane ^ offset,
    "up": lambda lane, offset: lane - offset,
    "down": lambda lane, offset: lane + offset,
    "idx": lambda lane, offset: offset,
}


def lane_of(thread: Thread) -> int:
    return thread.rank % SUBGROUP_SIZE


def whole_subgroup(thread: Thread) -> int:
    return SUBGROUP_SIZE


def give(threads: list[Thread], register: int, value: Any) -> None:
    for thread in threads:
        thread.registers[register] = value


def _pass_barrier(threads: list[Thread]) -> None:
    pass_barrier([thread.lane for thread in threads])


@prepares(gpu.BARRIER)
def barrier(assembler: Assembler, op: Operation) -> None:
    assembler.action(Meeting(op, _pass_barrier).attend, lambda group, *unused: group.barrier())


def _reduced(combine: Elementwise, values: Array, size: int, stride: int) -> Array:
    """For each lane, the reduction over its cluster: `size` lanes that are `stride` apart."""
    clusters = np.moveaxis(values.reshape(-1, size, stride, *values.shape[1:]), 1, 0)
    return np.repeat(combine.reduce(None, clusters)[:, None], size, axis=1).reshape(values.shape)


@prepares(gpu.ALL_REDUCE)
def _all_reduce(assembler: Assembler, op: Operation) -> None:
    value, result, type = assembler.register(op.operands[0]), assembler.register(op.result), op.result.type
    function = combiner(gpu.REDUCTION.keyword(op.attributes["op"]), type) if "op" in op.attributes else None
    body = Body(assembler.machine, op.regions[0]) if function is None else None
    scope = assembler.registers(captured_by(op))

    def combine(first: Thread, total: Any, operand: Any) -> Any:
        if body is not None:
            return body.call([first.registers[register] for register in scope], total, operand)[0]
        assert function is not None
        return function.scalar(total, operand)

    def conclude(threads: list[Thread]) -> None:
        give(threads, result, reduce(partial(combine, threads[0]), [thread.registers[value] for thread in threads]))

    def in_lanes(group: Group, values: Any) -> Array:
        size, values = group.meet(), group.spread(type, values)
        if body is None:
            assert function is not None
            return _reduced(function, values, size, 1)
        if scope or not body.is_straight:
            raise Unfit
        return np.repeat(reduce(lambda *pair: body.on_arrays((), *pair)[0], values.reshape(-1, size).T), size)

    assembler.action(Meeting(op, conclude, is_uniform="uniform" in op.attributes).attend, in_lanes)


@prepares(gpu.SUBGROUP_REDUCE)
def _subgroup_reduce(assembler: Assembler, op: Operation) -> None:
    value, result = assembler.register(op.operands[0]), assembler.register(op.result)
    combine = combiner(gpu.REDUCTION.keyword(op.attributes["op"]), op.result.type)
    size = op.integer("cluster_size") if "cluster_size" in op.attributes else SUBGROUP_SIZE
    stride = op.integer("cluster_stride") if "cluster_stride" in op.attributes else 1

    def conclude(threads: list[Thread]) -> None:
        clusters: dict[tuple[int, int], list[Thread]] = {}
        for thread in threads:
            clusters.setdefault((lane_of(thread) // (size * stride), lane_of(thread) % stride), []).append(thread)
        for members in clusters.values():
            give(members, result, reduce(combine, [member.registers[value] for member in members]))

    def in_lanes(group: Group, values: Any) -> Array:
        if group.meet(is_in_subgroup=True) % (size * stride):
            raise Unfit
        return _reduced(combine, group.spread(op.result.type, values), size, stride)

    assembler.action(Meeting(op, conclude, whole_subgroup, "uniform" in op.attributes).attend, in_lanes)


def _exchange(assembler: Assembler, op: Operation, source_of: Callable[[Any, Any], Any], numbers: list[int]) -> None:
    """Each lane reads another's operand. It keeps its own where either is past the width, or the other is not there.

    `numbers` are the registers of the offset and the width.
    """
    value, (offset, width) = assembler.register(op.operands[0]), numbers
    result, *validity = assembler.registers(op.results)

    def conclude(threads: list[Thread]) -> None:
        offered = {lane_of(thread): thread.registers[value] for thread in threads}
        for thread in threads:
            r, lane = thread.registers, lane_of(thread)
            source = source_of(lane, r[offset])
            is_valid = 0 <= source < r[width] and lane < r[width]
            r[result] = offered.get(source, r[value]) if is_valid else r[value]
            for valid in validity:
                r[valid] = -is_valid

    def in_lanes(group: Group, values: Any, *unused: Any) -> Any:
        size, positions = group.meet(is_in_subgroup=True), np.arange(len(group.lanes))
        lanes, limit = positions % size, group.registers[width]
        sources = source_of(lanes, group.spread(I32, group.registers[offset]).astype(np.int64))
        is_valid = (sources >= 0) & (sources < limit) & (lanes < limit)
        taken = group.spread(op.operands[0].type, values)[positions + (sources - lanes) * (is_valid & (sources < size))]
        return (taken, is_valid) if validity else taken

    assembler.action(Meeting(op, conclude, lambda thread: int(thread.registers[width])).attend, in_lanes)


@prepares(gpu.SHUFFLE)
def _shuffle(assembler: Assembler, op: Operation) -> None:
    source_of = SHUFFLES[gpu.SHUFFLE_MODE.keyword(op.attributes["mode"])]
    _exchange(assembler, op, source_of, assembler.registers([op.value("offset"), op.value("width")]))


@prepares(gpu.ROTATE)
def _rotate(assembler: Assembler, op: Operation) -> None:
    width = op.integer("width")
    _exchange(assembler, op, lambda lane, by: (lane + by) % width, assembler.numbers([op.integer("offset"), width]))


@prepares(gpu.SUBGROUP_BROADCAST)
def _subgroup_broadcast(assembler: Assembler, op: Operation) -> None:
    value, *chosen = assembler.registers(op.operands)
    result = assembler.register(op.result)

    def conclude(threads: list[Thread]) -> None:
        named = (thread for thread in threads if chosen and lane_of(thread) == threads[0].registers[chosen[0]])
        give(threads, result, next(named, threads[0]).registers[value])

    def in_lanes(group: Group, values: Any, lane: Any = 0) -> Array:
        size = group.meet(is_in_subgroup=True)
        named = group.spread(I32, lane)[::size]
        sources = np.arange(0, len(group.lanes), size) + np.where((named >= 0) & (named < size), named, 0)
        return np.repeat(group.spread(op.result.type, values)[sources], size, axis=0)

    assembler.action(Meeting(op, conclude, whole_subgroup, is_uniform=False).attend, in_lanes)
