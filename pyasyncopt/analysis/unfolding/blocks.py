"""Follows the blocks of a region: branches, the loops that they make, and the suspensions of a coroutine."""

from __future__ import annotations

from collections.abc import Sequence
from heapq import heappop, heappush
from typing import Final, final

from pyasyncopt.analysis.unfolding.awaitables import started, use, wait_for
from pyasyncopt.analysis.unfolding.block_layout import exits_of
from pyasyncopt.analysis.unfolding.program import Effect
from pyasyncopt.analysis.unfolding.scalars import Guard, Scalar, assuming, perhaps
from pyasyncopt.analysis.unfolding.trace import Known
from pyasyncopt.analysis.unfolding.walker import Frame, Path, Walker, handles
from pyasyncopt.hazards.reports import TASK
from pyasyncopt.ir.branches import successor_operands
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.operation import Block, Operation, Region
from pyasyncopt.ir.traits import FOREIGN

_BRANCHES: Final = ("cf.br", "cf.cond_br", "cf.switch", "async.coro.suspend")
_REQUESTS: Final = ("async.runtime.resume", "async.runtime.await_and_resume")


def run_region(walker: Walker, region: Region, arguments: Sequence[Known] = ()) -> list[Known]:
    """Gives what is known of the values that the region ends with: perhaps of fewer than there are."""
    if region.is_empty:
        return []
    walker.bind(region.arguments, arguments)
    if not region.has_one_block:
        return _Flow(walker, region).run(region.entry)
    walker.run_block(region.entry)
    return _leave(walker, region.entry)


def _leave(walker: Walker, block: Block) -> list[Known]:
    last = block.last
    if not walker.is_live or last is None:
        return []
    if last.has(FOREIGN):
        walker.skip(last)
        return []
    if last.name == "ub.unreachable":
        walker.trace.is_cut_short, walker.is_live = True, False
    elif last.regions:
        walker.skip(last)
    return walker.get_all(last.operands)


def alternatives(guard: Guard, conditions: list[Scalar]) -> list[Guard | None]:
    """The guard under which each condition is the first that holds and, last, that under which none does."""
    guards: list[Guard | None] = []
    rest: Guard | None = guard
    for condition in conditions:
        guards.append(None if rest is None else assuming(rest, condition))
        rest = None if rest is None else assuming(rest, condition, False)
    return [*guards, rest]


@final
class _Flow:
    """Takes blocks in the order of their ranks, so that the paths to a block are merged before it is followed."""

    def __init__(self, walker: Walker, region: Region) -> None:
        self._walker = walker
        self._region = region
        self._layout = walker.program.layout(region)
        self._arrivals: dict[Block, list[Path]] = {}
        self._queue: list[int] = []
        self._guards: dict[Block, Guard] = {}  # that each block was last entered with
        self._reserves: dict[Block, int] = {}  # the fuel at which the loop of each header is given up

    def run(self, block: Block) -> list[Known]:
        walker, layout = self._walker, self._layout
        if not layout.is_reducible or any(last.name not in _BRANCHES for last in layout.branches):
            self._skip(layout.blocks)
            return []
        exits: list[Path] = []
        while True:
            self._guards[block] = walker.guard
            walker.run_block(block)
            if walker.is_live and block.successors:
                self._branch(block.terminator)
            else:
                values = _leave(walker, block)
                exits += [walker.path(values)] if walker.is_live else []
            if not self._queue:
                return walker.merge(exits)
            block = layout.blocks[heappop(self._queue)]
            walker.bind(block.arguments, walker.merge(self._arrivals.pop(block)))

    def _branch(self, op: Operation) -> None:
        walker = self._walker
        walker.fuel -= 1
        if op.name == "async.coro.suspend":
            edges = [(op.block, op.successors[self._suspend(op)], walker.path([]))]
        else:
            edges = []
            for index, guard in enumerate(self._guards_of_edges(op)):
                if guard is not None:
                    path = walker.path(walker.get_all(successor_operands(op, index)))
                    edges.append((op.block, op.successors[index], path._replace(guard=guard)))
        while edges:
            source, target, path = edges.pop()
            is_back_edge = self._layout.ranks[target] <= self._layout.ranks[source]
            if is_back_edge and (edges or not self._can_repeat(target, path)):
                edges += self._skip_loop(target, path)
                continue
            if not is_back_edge:
                self._reserves.pop(target, None)
            if target not in self._arrivals:
                heappush(self._queue, self._layout.ranks[target])
            self._arrivals.setdefault(target, []).append(path)

    def _guards_of_edges(self, op: Operation) -> list[Guard | None]:
        walker = self._walker
        if op.name == "cf.br":
            return [walker.guard]
        flag = walker.scalar(op.operands[0])
        if op.name == "cf.cond_br":
            return alternatives(walker.guard, [flag])
        cases = op.attributes.get("case_values")
        values = cases.values if isinstance(cases, DenseElementsAttr) else ()
        tests = [walker.algebra.is_equal(flag, values[index % len(values)]) for index in range(len(op.successors) - 1)]
        *guards, default = alternatives(walker.guard, tests)
        return [default, *guards]

    def _can_repeat(self, header: Block, path: Path) -> bool:
        """Only if the next iteration is certain. A path that left the loop would still need this one's values."""
        walker = self._walker
        reserve = self._reserves.setdefault(header, max(walker.fuel // 2, 0))
        return self._guards.get(header, path.guard) == path.guard and walker.fuel > reserve

    def _skip_loop(self, header: Block, path: Path) -> list[tuple[Block, Block, Path]]:
        """Allows for any number of further iterations, and gives the edges that leave the loop."""
        walker, loop = self._walker, self._layout.loop(header)
        walker.resume(path)
        self._skip(list(loop))
        exits = exits_of(loop)
        guards = [path.guard if len(exits) == 1 else perhaps(path.guard) for _ in exits]
        return [(*exit, walker.path([])._replace(guard=guard)) for exit, guard in zip(exits, guards, strict=True)]

    def _skip(self, blocks: list[Block]) -> None:
        walker, program = self._walker, self._walker.program
        ops = [op for block in blocks for op in block.ops]
        defined = [value for block in blocks for value in block.arguments] + [v for op in ops for v in op.results]
        inputs = [value for op in ops for value in program.inputs(op)]
        walker.skip_all(inputs + defined, max(map(program.effect, ops), default=Effect.NONE))
        walker.bind(defined)

    def _suspend(self, op: Operation) -> int:
        """Gives the successor to go on with. The first time, the rest of the coroutine is a task."""
        walker, frame = self._walker, self._walker.frame
        first = op.successors[0].first
        if first is None or first.name != "async.coro.end" or not walker.can_descend or walker.fuel <= 0:
            walker.skip_all(walker.program.inputs(self._region.parent or op), Effect.UNKNOWN)
            return 0
        if frame.is_resumed:
            _await_resumption(walker, op)
            return 1
        resumed = Frame(frame.values.copy())
        resumed.is_resumed, frame.stack = True, []
        walker.fuel -= len(frame.values) // 16
        with started(walker, TASK, frame.call or op, resumed, []):
            _await_resumption(walker, op)
            walker.depth += 1
            _Flow(walker, self._region).run(op.successors[1])
            walker.depth -= 1
        return 0


def _request_of(suspend: Operation) -> Operation | None:
    """The op that asks for the coroutine to be resumed, if it is where lowering puts it."""
    save, op = suspend.operands[0].op, suspend.previous
    while op is not None and op.name not in _REQUESTS:
        op = op.previous
    return op if op is not None and save is not None and save.operands == op.operands[-1:] else None


def _await_resumption(walker: Walker, suspend: Operation) -> None:
    request = _request_of(suspend)
    if request is None:
        walker.meet_outside()
        walker.guard = perhaps(walker.guard)
    elif len(request.operands) == 2:
        wait_for(walker, request, request.operands[0])


@handles(*_REQUESTS)
def _request(walker: Walker, op: Operation) -> None:
    last = op.block.terminator
    if last.name != "async.coro.suspend" or _request_of(last) is not op:
        walker.skip(op)
    elif len(op.operands) == 2:
        use(walker, op, walker.awaitable(op.operands[0]))


@handles("async.coro.id", "async.coro.begin", "async.coro.save", "async.coro.free", "async.runtime.num_worker_threads")
def _nothing(walker: Walker, op: Operation) -> None:
    walker.bind(op.results)


@handles("async.coro.end")
def _end(walker: Walker, op: Operation) -> None:
    walker.is_live = not walker.frame.is_resumed  # What follows is for the first call alone.
