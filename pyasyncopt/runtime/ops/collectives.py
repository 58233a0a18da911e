"""The `gpu` ops that threads run together: barriers, reductions and shuffles. Only a barrier orders memory."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Any, Final

from pyasyncopt.dialects import gpu
from pyasyncopt.ir.operation import Operation
from pyasyncopt.runtime.assembler import Assembler, leave_region, prepares
from pyasyncopt.runtime.device import SUBGROUP_SIZE, Meeting
from pyasyncopt.runtime.ops.arithmetic import combiner
from pyasyncopt.runtime.strands import Thread

# The lane that a lane reads, given the offset.
_SHUFFLES: Final[dict[str, Callable[[int, int], int]]] = {
    "xor": lambda lane, offset: lane ^ offset,
    "up": lambda lane, offset: lane - offset,
    "down": lambda lane, offset: lane + offset,
    "idx": lambda lane, offset: offset,
}

prepares("gpu.yield")(leave_region)


def _lane(thread: Thread) -> int:
    return thread.rank % SUBGROUP_SIZE


def _whole_subgroup(thread: Thread) -> int:
    return SUBGROUP_SIZE


def _give(threads: list[Thread], register: int, value: Any) -> None:
    for thread in threads:
        thread.registers[register] = value


@prepares("gpu.barrier")
def _barrier(assembler: Assembler, op: Operation) -> None:
    def begin_next_epoch(threads: list[Thread]) -> None:
        for thread in threads:
            thread.time += 1

    assembler.action(Meeting(op, begin_next_epoch).attend)


@prepares("gpu.all_reduce")
def _all_reduce(assembler: Assembler, op: Operation) -> None:
    if "op" not in op.attributes:
        _all_reduce_with_region(assembler, op)
        return
    value, result = assembler.register(op.operands[0]), assembler.register(op.result)
    combine = combiner(gpu.REDUCTION.keyword(op.attributes["op"]), op.result.type)

    def conclude(threads: list[Thread]) -> None:
        _give(threads, result, reduce(combine, [thread.registers[value] for thread in threads]))

    _reduce_in_block(assembler, op, conclude)


def _all_reduce_with_region(assembler: Assembler, op: Operation) -> None:
    """The first thread is handed all the values, runs the region on each in turn, and hands out the result."""
    value, result, remaining = assembler.register(op.operands[0]), assembler.register(op.result), assembler.temporary()
    total, operand = assembler.registers(op.body.arguments)

    def gather(threads: list[Thread]) -> None:
        _give(threads, remaining, [])
        threads[0].registers[remaining] = [thread.registers[value] for thread in reversed(threads[1:])]

    assembler.move([value], [total])
    _reduce_in_block(assembler, op, gather)
    test, fold, done = assembler.code, assembler.new_code(), assembler.new_code()
    assembler.choose(remaining, fold, done)
    assembler.code = fold
    assembler.compute(list.pop, [remaining], operand)
    assembler.jump(assembler.enter_for_results(op.regions[0], [total], test))
    assembler.code = done
    _reduce_in_block(assembler, op, lambda threads: _give(threads, result, threads[0].registers[total]))


def _reduce_in_block(assembler: Assembler, op: Operation, conclude: Callable[[list[Thread]], None]) -> None:
    assembler.action(Meeting(op, conclude, is_uniform="uniform" in op.attributes).attend)


@prepares("gpu.subgroup_reduce")
def _subgroup_reduce(assembler: Assembler, op: Operation) -> None:
    value, result = assembler.register(op.operands[0]), assembler.register(op.result)
    combine = combiner(gpu.REDUCTION.keyword(op.attributes["op"]), op.result.type)
    size = op.integer("cluster_size") if "cluster_size" in op.attributes else SUBGROUP_SIZE
    stride = op.integer("cluster_stride") if "cluster_stride" in op.attributes else 1

    def conclude(threads: list[Thread]) -> None:
        clusters: dict[tuple[int, int], list[Thread]] = {}
        for thread in threads:
            clusters.setdefault((_lane(thread) // (size * stride), _lane(thread) % stride), []).append(thread)
        for members in clusters.values():
            _give(members, result, reduce(combine, [member.registers[value] for member in members]))

    assembler.action(Meeting(op, conclude, _whole_subgroup, "uniform" in op.attributes).attend)


def _exchange(assembler: Assembler, op: Operation, source_of: Callable[[Thread], int], width: int) -> None:
    """Each lane reads another's operand. It keeps its own where that lane is past the `width`, or is not there."""
    value = assembler.register(op.operands[0])
    result, *validity = assembler.registers(op.results)

    def conclude(threads: list[Thread]) -> None:
        offered = {_lane(thread): thread.registers[value] for thread in threads}
        for thread in threads:
            r, source = thread.registers, source_of(thread)
            is_valid = 0 <= source < r[width]
            r[result] = offered.get(source, r[value]) if is_valid else r[value]
            for valid in validity:
                r[valid] = -is_valid

    assembler.action(Meeting(op, conclude, lambda thread: int(thread.registers[width]), is_uniform=False).attend)


@prepares("gpu.shuffle")
def _shuffle(assembler: Assembler, op: Operation) -> None:
    source_of = _SHUFFLES[gpu.SHUFFLE_MODE.keyword(op.attributes["mode"])]
    _, offset, width = assembler.registers(op.operands)
    _exchange(assembler, op, lambda thread: source_of(_lane(thread), thread.registers[offset]), width)


@prepares("gpu.rotate")
def _rotate(assembler: Assembler, op: Operation) -> None:
    offset, width = op.integer("offset"), op.integer("width")

    def source_of(thread: Thread) -> int:
        return (_lane(thread) + offset) % width if _lane(thread) < width else -1

    _exchange(assembler, op, source_of, assembler.temporary(width))


@prepares("gpu.subgroup_broadcast")
def _subgroup_broadcast(assembler: Assembler, op: Operation) -> None:
    value, *chosen = assembler.registers(op.operands)
    result = assembler.register(op.result)

    def conclude(threads: list[Thread]) -> None:
        named = (thread for thread in threads if chosen and _lane(thread) == threads[0].registers[chosen[0]])
        _give(threads, result, next(named, threads[0]).registers[value])

    assembler.action(Meeting(op, conclude, _whole_subgroup, is_uniform=False).attend)
