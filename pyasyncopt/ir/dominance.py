"""Which blocks and values dominate which."""

from __future__ import annotations

from collections.abc import Callable
from typing import final

from pyasyncopt.ir.operation import Block, Operation, Region, Value
from pyasyncopt.ir.traits import FOREIGN, GRAPH_REGIONS


def _successors(block: Block) -> list[Block]:
    return block.successors


def post_order(entry: Block, successors: Callable[[Block], list[Block]] = _successors) -> list[Block]:
    """The blocks that `entry` reaches, each after its `successors`, back edges aside."""
    order: list[Block] = []
    seen = {entry}
    stack = [(entry, successors(entry), 0)]
    while stack:
        block, targets, index = stack.pop()
        if index == len(targets):
            order.append(block)
            continue
        stack.append((block, targets, index + 1))
        successor = targets[index]
        if successor not in seen:
            seen.add(successor)
            stack.append((successor, successors(successor), 0))
    return order


def has_ordered_ops(region: Region) -> bool:
    """Whether a definition must come before its uses in `region`."""
    owner = region.parent
    return not region.has_one_block or owner is None or not owner.has(GRAPH_REGIONS | FOREIGN)


@final
class DominatorTree:
    """Of the reachable blocks of one region. `children` lists each block's in reverse post-order."""

    def __init__(self, region: Region) -> None:
        order = post_order(region.entry)[::-1]
        parents = _immediate_dominators(region.entry)
        self.children: dict[Block, list[Block]] = {block: [] for block in order}
        self.parent = {block: parents[block] for block in order[1:]}
        for block, parent in self.parent.items():
            self.children[parent].append(block)
        # Numbered in pre-order, a block's subtree is one interval.
        self._size = dict.fromkeys(order, 1)
        for block in order[:0:-1]:
            self._size[self.parent[block]] += self._size[block]
        self._start = {order[0]: 0}
        for block in order:
            start = self._start[block] + 1
            for child in self.children[block]:
                self._start[child] = start
                start += self._size[child]

    def is_reachable(self, block: Block) -> bool:
        return block in self._start

    def dominates(self, first: Block, second: Block) -> bool:
        """Everything dominates an unreachable block."""
        if second not in self._start:
            return True
        return first in self._start and 0 <= self._start[second] - self._start[first] < self._size[first]


@final
class _Vertex:
    """A block in Lengauer and Tarjan's algorithm, which unlike the usual iteration is not quadratic on a ladder."""

    def __init__(self, block: Block, number: int, parent: _Vertex | None) -> None:
        self.block = block
        self.parent = parent  # in the depth-first tree
        self.number = number
        self.semidominator = number
        self.semidominated: list[_Vertex] = []
        self.dominator = parent
        self.ancestor: _Vertex | None = None  # in the forest of the vertices that are done
        self.least: _Vertex | None = None  # on the way to `ancestor`, if that is not this one

    def least_on_path(self) -> _Vertex:
        """The vertex with the earliest semidominator from here up to the forest's root. Shortens that path."""
        path, vertex = [self], self
        while vertex.ancestor is not None and vertex.ancestor.ancestor is not None:
            vertex = vertex.ancestor
            path.append(vertex)
        least, root = vertex.least or vertex, vertex.ancestor
        for vertex in reversed(path):
            own = vertex.least or vertex
            least = least if least.semidominator < own.semidominator else own
            vertex.least, vertex.ancestor = None if least is vertex else least, root
        return least


def _depth_first(entry: Block) -> dict[Block, _Vertex]:
    vertices: dict[Block, _Vertex] = {}
    pending: list[tuple[Block, _Vertex | None]] = [(entry, None)]
    while pending:
        block, parent = pending.pop()
        if block not in vertices:
            vertex = vertices[block] = _Vertex(block, len(vertices), parent)
            pending += [(successor, vertex) for successor in block.successors]
    return vertices


def _immediate_dominators(entry: Block) -> dict[Block, Block]:
    by_block = _depth_first(entry)
    vertices = list(by_block.values())
    for vertex in vertices[:0:-1]:
        for block in vertex.block.predecessors:
            if block in by_block:
                vertex.semidominator = min(vertex.semidominator, by_block[block].least_on_path().semidominator)
        vertices[vertex.semidominator].semidominated.append(vertex)
        parent = vertex.ancestor = vertex.parent
        assert parent is not None
        while parent.semidominated:
            waiting = parent.semidominated.pop()
            least = waiting.least_on_path()
            waiting.dominator = least if least.semidominator < waiting.semidominator else parent
    dominators: dict[Block, Block] = {}
    for vertex in vertices[1:]:
        found = vertex.dominator
        assert found is not None
        # Where it is not the semidominator, it is a vertex that has the same dominator.
        dominators[vertex.block] = found.block if found.number == vertex.semidominator else dominators[found.block]
    return dominators


@final
class Dominance:
    """Answers for any region, building its tree when first asked. Stale once the branches change."""

    def __init__(self) -> None:
        self._trees: dict[Region, DominatorTree] = {}

    def tree(self, region: Region) -> DominatorTree:
        tree = self._trees.get(region)
        if tree is None:
            tree = self._trees[region] = DominatorTree(region)
        return tree

    def is_reachable(self, block: Block) -> bool:
        return block.is_entry or self.tree(block.region).is_reachable(block)

    def is_available(self, value: Value, user: Operation) -> bool:
        """Whether `user` may have `value` as an operand."""
        home = value.defining_block
        if home is None:
            return False
        ancestor: Operation | None = user
        while ancestor is not None and (ancestor.parent is None or ancestor.parent.parent is not home.parent):
            ancestor = ancestor.parent_op
        if ancestor is None:
            return False
        if ancestor.parent is not home:
            return self.tree(home.region).dominates(home, ancestor.block)
        return value.op is None or not has_ordered_ops(home.region) or value.op.is_before(ancestor)
