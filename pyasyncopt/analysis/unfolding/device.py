"""Follows GPU work: copies, allocations, and the threads of kernels."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product
from math import prod
from typing import Final

from pyasyncopt.analysis.unfolding.awaitables import started
from pyasyncopt.analysis.unfolding.blocks import run_region
from pyasyncopt.analysis.unfolding.memory import touch_all
from pyasyncopt.analysis.unfolding.program import Effect, has_body
from pyasyncopt.analysis.unfolding.scalars import Scalar, add, assuming, unknown
from pyasyncopt.analysis.unfolding.trace import LOST, WORK, Known, View
from pyasyncopt.analysis.unfolding.walker import Frame, Walker, handles
from pyasyncopt.dialects import gpu
from pyasyncopt.hazards.reports import DEVICE, READS, WRITES, Triple
from pyasyncopt.ir.operation import Operation, Value, types_of

_MOST_KERNEL_STEPS: Final = 20_000  # spent on following every thread of one launch
# The arguments of the body of a `gpu.launch`, three of each.
_IDS: Final = ("gpu.block_id", "gpu.thread_id", "gpu.grid_dim", "gpu.block_dim")


@handles("gpu")
def _enqueue(walker: Walker, op: Operation) -> None:
    if not gpu.takes_dependencies(op) or walker.ids:
        return walker.skip(op)
    token = gpu.token_of(op)
    walker.bind(op.results)
    with started(walker, DEVICE, op, Frame(walker.frame.values), gpu.dependencies(op)):
        _work(walker, op)
        done = walker.event
    if token is None:
        return walker.step(done)
    walker.enqueued.append(done)
    return walker.bind([token], [walker.trace.awaitable(WORK, token, done)])


def _work(walker: Walker, op: Operation) -> None:
    definition = op.definition
    if definition is gpu.ALLOC:
        walker.bind(op.results[:1], [walker.new_view(op.results[0], walker.scalars(op.group("dynamicSizes")))])
    elif definition is gpu.DEALLOC:
        walker.free(walker.view(op.operands[-1]).buffer, op)
    elif definition is gpu.MEMCPY:
        touch_all(walker, op, READS, op.operands[-1])
        touch_all(walker, op, WRITES, op.operands[-2])
    elif definition is gpu.MEMSET:
        touch_all(walker, op, WRITES, op.operands[-2])
    elif definition is gpu.LAUNCH:
        _launch(walker, op, op, [])
    elif definition is gpu.LAUNCH_FUNC:
        _launch_function(walker, op)


def _launch_function(walker: Walker, op: Operation) -> None:
    kernel, operands = walker.program.symbol(op, "kernel"), op.group("kernelOperands")
    if op.group("asyncObject"):  # The stream orders it, in ways that the IR does not show.
        walker.meet_outside()
        walker.skip_all(operands, Effect.UNKNOWN)
    elif kernel is not None and kernel.definition is gpu.FUNC and has_body(kernel) and walker.fuel > 0:
        if types_of(kernel.body.arguments[: len(operands)]) == types_of(operands):
            arguments = walker.get_all(operands)
            walker.program.entered.add(kernel)
            _launch(walker, op, kernel, arguments)
    else:
        walker.skip_all(operands, Effect.NONE)


def _launch(walker: Walker, op: Operation, kernel: Operation, arguments: list[Known]) -> None:
    """Follows every thread if that is cheap. If not, a few, and then one that stands for all."""
    sizes = walker.scalars(gpu.grid_size(op) + gpu.block_size(op))
    for size in sizes:
        guard = assuming(walker.guard, walker.algebra.is_less(0, size))
        if guard is None:
            return
        walker.guard = guard
    counts = [size if isinstance(size, int) else 1 for size in sizes]
    start, fuel = walker.path([]), walker.fuel
    walker.frame = walker.frame if kernel is op else Frame({})
    blocks: dict[Triple | None, dict[object, View]] = {}

    def follow(ids: list[Scalar], thread: tuple[Triple, Triple] | None) -> None:
        walker.fuel -= 1
        walker.ids = dict(zip(_IDS, [ids[:3], ids[3:], sizes[:3], sizes[3:]], strict=True))
        walker.thread, walker.shared = thread, blocks.setdefault(thread and thread[0], {})
        walker.phase = LOST if thread is None else 0
        given = [id for triple in walker.ids.values() for id in triple] if kernel is op else arguments
        run_region(walker, kernel.regions[0], _with_attributions(walker, kernel, list(given)))
        walker.resume(start)

    def follow_each(threads: Iterable[tuple[int, ...]]) -> None:
        for bz, by, bx, z, y, x in threads:
            if (bz or by or bx or z or y or x) and walker.fuel > 0:
                follow([bx, by, bz, x, y, z], ((bx, by, bz), (x, y, z)))

    follow([0] * 6, ((0, 0, 0), (0, 0, 0)))
    slowest_first = counts[2::-1] + counts[:2:-1]
    if (fuel - walker.fuel) * prod(counts) <= min(_MOST_KERNEL_STEPS, fuel // 4):
        follow_each(product(*map(range, slowest_first)))
    elif walker.fuel > 0:
        follow_each(_samples(slowest_first))
        follow([unknown(extent=count) if count > 1 else 0 for count in counts], None)
    walker.ids, walker.thread = {}, None


def _samples(counts: list[int]) -> list[tuple[int, ...]]:
    """The second and the last along each axis."""
    ends = [(axis, id) for axis, count in enumerate(counts) for id in sorted({1, count - 1}) if 0 < id < count]
    return [tuple([id if at == axis else 0 for at in range(6)]) for axis, id in reversed(ends)]


def _with_attributions(walker: Walker, kernel: Operation, given: list[Known]) -> list[Known]:
    """The arguments of the kernel's body. Private memory is left unknown, which makes it a buffer of its own."""
    arguments = given + [None] * (len(kernel.body.arguments) - len(given))
    for memref in gpu.workgroup_attributions(kernel):
        arguments[memref.index] = _shared(walker, memref, memref)
    return arguments


def _shared(walker: Walker, key: object, memref: Value) -> View:
    if key not in walker.shared:
        walker.shared[key] = walker.new_view(memref)
    return walker.shared[key]


@handles("gpu.dynamic_shared_memory")
def _dynamic_shared_memory(walker: Walker, op: Operation) -> None:
    walker.bind(op.results, [_shared(walker, op.name, op.result) if walker.ids else None])


@handles(*_IDS, "gpu.global_id")
def _id(walker: Walker, op: Operation) -> None:
    if not walker.ids:
        return walker.bind(op.results)
    axis = gpu.DIMENSION.bits(op.attributes["dimension"])
    if op.name in _IDS:
        return walker.bind(op.results, [walker.ids[op.name][axis]])
    block, thread, _, size = [walker.ids[name][axis] for name in _IDS]
    return walker.bind(op.results, [add(walker.algebra.multiply(block, size), thread)])


@handles("gpu.barrier")
def _barrier(walker: Walker, op: Operation) -> None:
    walker.phase += walker.phase != LOST
