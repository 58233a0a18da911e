"""Counts references across branches: what a branch passes on, and what dies on one edge but lives on another."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.analysis.liveness import Liveness
from pyasyncopt.dialects import async_, cf
from pyasyncopt.ir.branches import is_branch, set_successor_operands, successor_operands
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.operation import Block, Operation, Region, Value
from pyasyncopt.passes.references import count_op

# Edges to one block share a run of at least this many drops. Otherwise a task that awaits n tokens, and drops the rest
# at each error, would take n * n / 2 ops.
_FEWEST_SHARED_DROPS: Final = 8


def unknown_flow(branch: Operation) -> DiagnosticError:
    return branch.error("cannot have its references counted: what it passes to its successors is not known")


@final
class _Edge:
    """Successors `indices` of `branch`: its edges to one block without arguments count as one.

    `dying` is the set of the names that die here. `surplus` has the operands that another edge needs more often.
    """

    def __init__(self, branch: Operation, index: int) -> None:
        self.branch = branch
        self.indices = [index]
        self.target = branch.successors[index]
        self.dying = 0
        self.surplus: list[Value] = []


def count_on_edges(region: Region, values: list[Value], liveness: Liveness) -> None:
    """`values` are the names that `region` defines."""
    if region.has_one_block:
        return
    ranks = {value: rank for rank, value in enumerate(values)}
    by_target: dict[Block, list[_Edge]] = {}
    for block in region.blocks:
        if block.successors and block.terminator.definition is not async_.CORO_SUSPEND:
            for edge in _edges_that_drop(block.terminator, ranks, liveness):
                by_target.setdefault(edge.target, []).append(edge)
    for target, edges in by_target.items():
        approach = _Approach(target, ranks, liveness)
        if len(edges[0].indices) == len(target.incoming):
            approach.drop(edges[0].dying, edges[0].surplus, target)
        else:
            approach.split(edges)


def _edges_that_drop(branch: Operation, ranks: dict[Value, int], liveness: Liveness) -> list[_Edge]:
    edges: list[_Edge] = []
    alike: dict[Block, _Edge] = {}
    for index, target in enumerate(branch.successors):
        if target in alike and not target.arguments:
            alike[target].indices.append(index)
        else:
            alike[target] = _Edge(branch, index)
            edges.append(alike[target])
    live = liveness.live_out(branch.block)
    for value in dict.fromkeys(branch.operands):
        if async_.is_ref_counted(value.type):
            _pass_on(value, value in ranks, edges, liveness)
            live &= ~liveness.set_of(value)
    for edge in edges:
        edge.dying = live & ~liveness.live_in(edge.target)
    return [edge for edge in edges if edge.dying or edge.surplus]


def _pass_on(value: Value, is_owned: bool, edges: list[_Edge], liveness: Liveness) -> None:
    """Holds as many references as the hungriest edge needs. A name from outside the region stays live on each."""
    branch, itself = edges[0].branch, liveness.set_of(value)
    needs = [
        int(not is_owned or itself & liveness.live_in(edge.target) != 0)
        + successor_operands(branch, edge.indices[0]).count(value)
        for edge in edges
    ]
    held = max(needs)
    for _ in range(held - 1):
        branch.block.insert(count_op(async_.RUNTIME_ADD_REF, value), branch)
    for index, edge in enumerate(edges):
        edge.surplus += [value] * (held - needs[index])


def _weight(edge: _Edge) -> int:
    return edge.dying.bit_count()


def _first_name(edge: _Edge) -> int:
    """The order of mlir-opt's blocks."""
    return edge.dying & -edge.dying


@final
class _Approach:
    """The blocks of drops on the way to `target`."""

    def __init__(self, target: Block, ranks: dict[Value, int], liveness: Liveness) -> None:
        self._target = target
        self._ranks = ranks
        self._liveness = liveness

    def drop(self, dying: int, surplus: list[Value], block: Block) -> None:
        for value in sorted(self._liveness.members(dying) + surplus, key=self._rank):
            block.insert(count_op(async_.RUNTIME_DROP_REF, value), block.first)

    def _rank(self, value: Value) -> int:
        return self._ranks.get(value, -1)

    def split(self, edges: list[_Edge]) -> None:
        """Gives each edge a block of its own. It goes on to the target, or down a ladder of blocks that edges share."""
        target = self._target
        ladder = [(0, target)]  # the set that is dropped from each rung down
        edges = sorted(edges, key=_weight if len(edges) > _FEWEST_SHARED_DROPS else _first_name)
        for position, edge in enumerate(edges):
            while ladder[-1][0] & ~edge.dying:
                ladder.pop()
            dropped, rung = ladder[-1]
            if position + 1 < len(edges) and not target.arguments:
                shared = edge.dying & edges[position + 1].dying & ~dropped
                if shared.bit_count() >= _FEWEST_SHARED_DROPS:
                    dropped, rung = dropped | shared, self._add_block(shared, [], rung, [])
                    ladder.append((dropped, rung))
            own = edge.dying & ~dropped
            if own or edge.surplus:
                rung = self._add_block(own, edge.surplus, rung, _take_operands(edge))
            for index in edge.indices:
                edge.branch.successors[index] = rung
                rung.incoming.append(edge.branch)
        # All at once, as `set_successor` would search this list for each edge.
        branches = dict.fromkeys(target.incoming)
        target.incoming = [branch for branch in branches for successor in branch.successors if successor is target]

    def _add_block(self, dying: int, surplus: list[Value], following: Block, operands: list[Value]) -> Block:
        block = Block()
        self._target.region.insert(block, self._target)
        self.drop(dying, surplus, block)
        assert block.last is not None
        cf.branch(Builder.at_end(block, block.last.location), following, operands)
        return block


def _take_operands(edge: _Edge) -> list[Value]:
    if not edge.target.arguments:
        return []
    if not is_branch(edge.branch):
        raise unknown_flow(edge.branch)
    operands = successor_operands(edge.branch, edge.indices[0])
    set_successor_operands(edge.branch, edge.indices[0], [])
    return operands
