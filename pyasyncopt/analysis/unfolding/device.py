"""Follows work on a device: copies, allocations, and the threads of kernels."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product
from math import prod
from typing import Final, final

from pyasyncopt.analysis.program import Effect, has_body, is_task
from pyasyncopt.analysis.token_graph import Event
from pyasyncopt.analysis.unfolding.awaitables import started
from pyasyncopt.analysis.unfolding.blocks import run_region
from pyasyncopt.analysis.unfolding.memory import follow_plain, follow_work, free_stack, shared_view
from pyasyncopt.analysis.unfolding.scalars import Parameter, Scalar, add, assuming, likeness, unknown
from pyasyncopt.analysis.unfolding.threads import Meeting, Thread, Workgroup, find_divergence
from pyasyncopt.analysis.unfolding.trace import LOST, WORK, Known, Phase, Trace
from pyasyncopt.analysis.unfolding.values import Frame
from pyasyncopt.analysis.unfolding.walker import Walker
from pyasyncopt.hazards import reports
from pyasyncopt.hazards.reports import DEVICE, WRITES, Triple
from pyasyncopt.interfaces.kernels import SUBGROUP_SIZE, Collective, Coordinate, Kernel, Launch, Locates
from pyasyncopt.interfaces.memory import accesses_of
from pyasyncopt.interfaces.order import Asynchronous
from pyasyncopt.interfaces.terms import Operator
from pyasyncopt.ir.operation import Operation, types_of
from pyasyncopt.ir.shaped import MemRefType

_MOST_KERNEL_STEPS: Final = 20_000  # spent on following every thread of an op's first launch; half on the next
_LEAST_SAMPLES: Final = 12
_SIZES: Final = (Coordinate.GRID_SIZE, Coordinate.BLOCK_SIZE)


def enqueue(walker: Walker, op: Operation, work: Asynchronous) -> None:
    if walker.thread is not None:
        return walker.skip(op)
    token, launch = work.token_of(op), op.definition.interface(Launch)
    walker.bind(op.results)
    with started(walker, DEVICE, op, Frame(walker.frame.values, walker.frame.calls), work.awaited(op)):
        if launch is not None:
            _launch(walker, op, launch)
        elif (accesses := accesses_of(op)) is not None:
            follow_work(walker, op, accesses)
        else:
            walker.lose_sight(op, f"it is not known what '{op.name}' touches")
        if is_task(op):
            run_region(walker, op.regions[0])
            free_stack(walker, op)
        done = walker.event
    if token is None:
        return walker.step(done)
    walker.enqueued.append(done)
    return walker.bind([token], [walker.trace.awaitable(WORK, token, done)])


def _launch(walker: Walker, op: Operation, launch: Launch) -> None:
    kernel = walker.program.symbol(op, launch.kernel) if launch.kernel else op
    operands = op.group(launch.arguments) if launch.arguments else []
    stated = None if kernel is None else kernel.definition.interface(Kernel)
    if launch.stream and op.group(launch.stream):
        walker.lose_sight(op, "it is not known what its stream orders")
        walker.meet_outside()
        walker.skip_all(operands, Effect.UNKNOWN)
    elif kernel is None or stated is None or not (kernel is op or _can_follow(walker, kernel, op, launch)):
        walker.lose_sight(op, "its kernel is not followed")
        walker.skip_all(operands, Effect.NONE)
    else:
        sizes = walker.numbers(launch.sizes(op))
        for coordinate, actual in zip(_SIZES, (sizes[:3], sizes[3:]), strict=True):
            promised = list(stated.promised(kernel, coordinate) or ())
            for size, wanted in zip(actual, promised, strict=False):
                walker.wishes.exactly(size, wanted)
            if any(isinstance(size, int) and size != wanted for size, wanted in zip(actual, promised, strict=False)):
                shown = [size if isinstance(size, int) else "?" for size in actual]
                walker.report(op, reports.wrong_launch_size(op, kernel, coordinate.value, shown, promised))
        walker.entered.add(kernel)
        _Grid(walker, op, kernel, stated, sizes, walker.get_all(operands)).run()


def _can_follow(walker: Walker, kernel: Operation, op: Operation, launch: Launch) -> bool:
    types = types_of(op.group(launch.arguments))
    return has_body(kernel) and walker.fuel > 0 and types_of(kernel.body.arguments[: len(types)]) == types


def launch_unasked(walker: Walker, kernel: Operation, stated: Kernel, arguments: list[Known]) -> None:
    """For a kernel that nothing launches. It has one block or thread along each axis whose id it does not use."""
    used = [op for op in kernel.walk() if op.is_used]  # An outlined kernel asks for all its ids.
    asked = {locates.of(op)[:2] for op in used if (locates := op.definition.interface(Locates))}
    asked |= {(Coordinate.THREAD_ID, 0)} if {(Coordinate.LANE_ID, 0), (Coordinate.SUBGROUP_ID, 0)} & asked else set()
    sizes: list[Scalar] = []
    for size, id in zip(_SIZES, (Coordinate.BLOCK_ID, Coordinate.THREAD_ID), strict=True):
        promised = stated.promised(kernel, size)
        for axis, name in enumerate("xyz"):
            is_asked = (id, axis) in asked or (Coordinate.GLOBAL_ID, axis) in asked
            if promised:
                sizes.append(promised[axis])
            else:
                sizes.append(walker.parameter(Parameter(f"{size.value} {name}")) if is_asked else 1)
    shapes = [memref.type.shape for memref in stated.shared(kernel) if isinstance(memref.type, MemRefType)]
    longest = max([shape[0] for shape in shapes if shape], default=0)
    walker.wishes.launch(sizes[:3], sizes[3:], [longest, 2 * SUBGROUP_SIZE])
    with started(walker, DEVICE, kernel, walker.frame, []):
        _Grid(walker, kernel, kernel, stated, sizes, arguments).run()
    if stated.promised(kernel, Coordinate.BLOCK_SIZE) is None and any(size not in (1, 2) for size in sizes[3:]):
        walker.trace.is_misused |= _has_too_many_threads(walker.trace)


def _has_too_many_threads(trace: Trace) -> bool:
    """Threads that one store takes to one element are the sign of a larger block than the kernel is written for."""
    for buffer in trace.buffers:
        writers: dict[tuple[Operation, Phase, Scalar], object] = {}
        for place, verb, cells, *_ in buffer.touches:
            if verb == WRITES and cells and place.thread:
                key = (place.op, place.phase, cells.start)
                if writers.setdefault(key, place.thread) != place.thread:
                    return True
    return False


@final
class _Grid:
    """Follows every thread if that is cheap. If not, a block or a few threads, and then one that stands for all."""

    def __init__(
        self, walker: Walker, op: Operation, kernel: Operation, stated: Kernel, sizes: list[Scalar], given: list[Known]
    ) -> None:
        self._walker = walker
        self._op = op
        self._kernel = kernel
        self._shared = stated.shared(kernel)
        self._sizes = sizes
        self._given = given
        self._groups: dict[Triple | None, Workgroup] = {}
        self._ends: list[Event] = []
        self._followed: set[tuple[int, ...]] = set()

    def run(self) -> None:
        walker = self._walker
        walker.wishes.size(*self._sizes)
        walker.lose_sight_of_sizes(self._op, self._sizes)
        for size in self._sizes:
            guard = assuming(walker.guard, walker.algebra.is_less(0, size))
            if guard is None:
                return
            walker.guard = guard
        counts = [size if isinstance(size, int) else 1 for size in self._sizes]
        slowest_first, fuel = counts[2::-1] + counts[:2:-1], walker.fuel
        self._follow_each([(0,) * 6])
        affordable = min(_MOST_KERNEL_STEPS >> walker.launches[self._op], fuel // 4) // (fuel - walker.fuel)
        walker.launches[self._op] += 1
        if prod(counts) <= affordable:
            self._follow_each(product(*map(range, slowest_first)))
        elif walker.fuel > 0:
            walker.lose_sight(self._op, "only some of its threads are held against each other")
            self._follow_each(_samples(slowest_first, max(affordable, _LEAST_SAMPLES)))
            if prod(counts[3:]) <= affordable:
                self._follow_each(product([0], [0], [0], *map(range, slowest_first[3:])))
            self._follow_together(counts)
            if max(counts[:3]) > 1:  # A guard such as `id < n` may be sure to hold in all but the last blocks.
                self._follow_together([count - 1 for count in counts[:3]] + counts[3:])
        walker.trace.faults += filter(None, map(find_divergence, self._groups.values()))
        walker.step(*self._ends)

    def _follow_together(self, counts: list[int]) -> None:
        with self._walker.taking_together():
            self._follow([unknown(extent=count) if count > 1 else 0 for count in counts], None)

    def _follow_each(self, threads: Iterable[tuple[int, ...]]) -> None:
        for ids in threads:
            if ids not in self._followed and (self._walker.fuel > 0 or not self._followed):
                self._followed.add(ids)
                bz, by, bx, z, y, x = ids
                self._follow([bx, by, bz, x, y, z], ((bx, by, bz), (x, y, z)))

    def _follow(self, ids: list[Scalar], name: tuple[Triple, Triple] | None) -> None:
        walker, kernel, sizes = self._walker, self._kernel, self._sizes
        start, frame, transfers = walker.path([]), walker.frame, walker.transfers
        group = self._groups.setdefault(name and name[0], Workgroup(walker.trace.graph))
        thread = walker.thread = Thread(self._op, group, ids, sizes, walker.guard)
        group.threads.append(thread)
        multiply, pending = walker.algebra.multiply, (transfers.open, transfers.groups, transfers.unseen)
        thread.rank = add(ids[3], multiply(sizes[3], add(ids[4], multiply(sizes[4], ids[5]))))
        walker.thread_name, walker.phase = name, LOST if name is None else Phase()
        transfers.open, transfers.groups, transfers.unseen = [], [], []
        walker.step()
        arguments: list[Known] = [*ids, *sizes] if kernel.definition.interface(Launch) else list(self._given)
        walker.frame = frame if kernel is self._op else Frame({}, frame.calls)
        # Private memory is left unknown, which makes it a buffer of its own.
        arguments += [None] * (len(kernel.body.arguments) - len(arguments))
        for memref in self._shared:
            arguments[memref.index] = shared_view(walker, memref, memref)
        run_region(walker, kernel.regions[0], arguments)
        thread.end = walker.here(kernel) if walker.is_live else None
        if walker.phase != LOST:
            group.barrier(walker.phase).causes.append(walker.event)
        self._ends += [walker.event, *transfers.unseen]
        transfers.open, transfers.groups, transfers.unseen = pending
        walker.thread, walker.thread_name, walker.frame = None, None, frame
        walker.resume(start)


def _samples(counts: list[int], most: int) -> list[tuple[int, ...]]:
    """Along each axis: first its ends, then the end of a subgroup and the partners in a tree or scan."""
    powers = [1 << bit for bit in range(max(counts[3:]).bit_length())]
    picks = [(axis, id) for axis in reversed(range(6)) for id in (1, counts[axis] - 1)]
    picks += [(axis, id) for id in (2, SUBGROUP_SIZE - 1, *reversed(powers), 3) for axis in (5, 4, 3)]
    threads = [tuple([id if at == axis else 0 for at in range(6)]) for axis, id in picks if 0 < id < counts[axis]]
    return list(dict.fromkeys([*threads, tuple([count - 1 for count in counts])]))[:most]


def locate(walker: Walker, op: Operation, locates: Locates) -> None:
    thread, (coordinate, axis, bound) = walker.thread, locates.of(op)
    if thread is None:
        return walker.bind(op.results)
    (block, id), (blocks, threads), multiply = thread.ids[axis::3], thread.sizes[axis::3], walker.algebra.multiply
    number, extent = {
        Coordinate.BLOCK_ID: (block, blocks),
        Coordinate.THREAD_ID: (id, threads),
        Coordinate.GRID_SIZE: (blocks, blocks),
        Coordinate.BLOCK_SIZE: (threads, threads),
    }.get(coordinate, (0, 0))
    if coordinate is Coordinate.GLOBAL_ID:
        number, extent = add(multiply(block, threads), id), multiply(blocks, threads)
    elif coordinate in (Coordinate.LANE_ID, Coordinate.SUBGROUP_ID):
        operator = Operator.MODULO if coordinate is Coordinate.LANE_ID else Operator.FLOOR_DIVIDE
        number = walker.algebra.binary(operator, thread.rank, SUBGROUP_SIZE)
        extent = add(number, 1)
    if bound is not None and isinstance(extent, int) and extent > bound:
        walker.report(op, reports.bound_exceeded(op, thread.launch, bound, extent - (coordinate not in _SIZES)))
    return walker.bind(op.results, [number])


def meet(walker: Walker, op: Operation, collective: Collective) -> None:
    thread = walker.thread
    if thread is None:
        return follow_plain(walker, op)
    lanes = 0 if collective.lanes is None else walker.number(collective.lanes(op))
    if collective.is_uniform(op):
        thread.is_sure &= walker.guard == thread.guard and isinstance(lanes, int)
        if thread.is_sure and isinstance(lanes, int) and (lanes > 0 or collective.lanes is None):
            thread.meetings.append((Meeting(op, walker.frame.calls, lanes), walker.here(op)))
    if collective.is_barrier and walker.phase != LOST:
        barrier = thread.group.barrier(walker.phase)
        barrier.causes.append(walker.event)
        walker.step(barrier)
        walker.phase = walker.phase.following()
    accesses = accesses_of(op)
    if accesses and (not lanes or walker.algebra.binary(Operator.MODULO, thread.rank, SUBGROUP_SIZE) == 0):
        return follow_work(walker, op, accesses)
    walker.bind(op.results)
    if collective.is_reduction or collective.broadcasts(op):
        subgroup = walker.algebra.binary(Operator.FLOOR_DIVIDE, thread.rank, SUBGROUP_SIZE) if lanes else 0
        source = [] if collective.is_reduction else map(walker.likeness, op.operands[1:])
        walker.bind(op.results, [unknown(likeness=hash((op, thread.group, likeness(subgroup), *source)))])
    elif (distance := collective.swaps(op)) is not None and isinstance(bits := walker.number(distance), int):
        thread.swaps[walker.value(op.results[0])] = walker.value(op.operands[0]), bits
    return None
