"""Follows the blocks of a region: branches, and the loops that they make."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from typing import ClassVar, final

from pyasyncopt.analysis.block_layout import exits_of
from pyasyncopt.analysis.program import Effect, implements, is_opaque
from pyasyncopt.analysis.unfolding.scalars import Guard, Scalar, alternatives, is_free, perhaps
from pyasyncopt.analysis.unfolding.trace import Known
from pyasyncopt.analysis.unfolding.values import Path
from pyasyncopt.analysis.unfolding.walker import Walker
from pyasyncopt.interfaces.control import Asserts, Branches
from pyasyncopt.ir.branches import successor_operands
from pyasyncopt.ir.operation import Block, Operation, Region
from pyasyncopt.ir.traits import TERMINATOR


@final
@dataclass(frozen=True)
class UnfoldsBranch:
    """How to `follow` a terminator that does more than choose a successor. It gives the index of one."""

    follow: Callable[[Walker, Operation], int]
    aspect: ClassVar[str] = "unfolding"


def run_region(walker: Walker, region: Region, arguments: Sequence[Known] = ()) -> list[Known]:
    """Gives what is known of the values that the region ends with: perhaps of fewer than there are."""
    if region.is_empty:
        return []
    walker.bind(region.arguments, arguments)
    if not region.has_one_block:
        return run_from(walker, region.entry)
    walker.run_block(region.entry)
    return _leave(walker, region.entry)


def run_from(walker: Walker, block: Block) -> list[Known]:
    return _Flow(walker, block.region).run(block)


def _leave(walker: Walker, block: Block) -> list[Known]:
    last = block.last
    if not walker.is_live or last is None or not last.has(TERMINATOR):
        return []
    if is_opaque(last):
        walker.skip(last)
        return []
    if implements(last, Asserts):
        walker.trace.is_cut_short, walker.trace.is_misused, walker.is_live = True, True, False
    elif last.regions:
        walker.skip(last)
    return walker.get_all(last.operands)


def choose(walker: Walker, op: Operation, conditions: list[Scalar]) -> list[Guard | None]:
    """The `alternatives` at `op`."""
    guards = alternatives(walker.guard, conditions)
    if not all(isinstance(condition, int) for condition in conditions):
        walker.wishes.branch(op, conditions, guards)
        if not all(map(is_free, conditions)):
            walker.lose_sight(op, "its condition depends on data, so what is under it is held only against itself")
    return guards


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
        if not layout.is_reducible or not all(implements(last, Branches, UnfoldsBranch) for last in layout.branches):
            walker.lose_sight(layout.branches[0], "the branches of this region are not followed")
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
        branches, special = op.definition.interface(Branches), op.definition.interface(UnfoldsBranch)
        edges = [] if special is None else [(op.block, op.successors[special.follow(walker, op)], walker.path([]))]
        cases = () if branches is None else branches.cases(op)
        for (_, index), guard in zip(
            cases, choose(walker, op, [walker.number(test) for test, _ in cases]), strict=False
        ):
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

    def _can_repeat(self, header: Block, path: Path) -> bool:
        """Only if the next iteration is certain. A path that left the loop would still need this one's values."""
        walker = self._walker
        reserve = self._reserves.setdefault(header, max(walker.fuel // 2, 0))
        return self._guards.get(header, path.guard) == path.guard and walker.fuel > reserve

    def _skip_loop(self, header: Block, path: Path) -> list[tuple[Block, Block, Path]]:
        """Allows for any number of further iterations, and gives the edges that leave the loop."""
        walker, loop = self._walker, self._layout.loop(header)
        walker.lose_sight(header.terminator, "only the first iterations of this loop are followed")
        for argument, following in zip(header.arguments, path.values, strict=False):
            if isinstance(following, int) and isinstance(index := walker.get(argument), int):
                walker.wishes.rounds_of(following - index)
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
