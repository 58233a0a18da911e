"""The dominator tree against the definition, on random graphs of blocks."""

from hypothesis import given
from hypothesis import strategies as st

from pyasyncopt.ir.dialect import foreign_op
from pyasyncopt.ir.dominance import DominatorTree, post_order
from pyasyncopt.ir.locations import UNKNOWN
from pyasyncopt.ir.operation import Operation, Region

graphs = st.integers(2, 9).flatmap(
    lambda size: st.lists(st.lists(st.integers(1, size - 1), max_size=3), min_size=size, max_size=size)
)


def region_of(graph):
    region = Region()
    blocks = [region.add_block() for _ in graph]
    for block, targets in zip(blocks, graph, strict=True):
        block.append(Operation(foreign_op("a.branch"), UNKNOWN, [], [], {}, [], [blocks[at] for at in targets]))
    return region


def reached(graph, avoiding=None):
    seen, pending = set(), [0]
    while pending:
        node = pending.pop()
        if node != avoiding and node not in seen:
            seen.add(node)
            pending += graph[node]
    return seen


@given(graphs)
def test_a_block_dominates_what_cannot_be_reached_without_it(graph):
    region = region_of(graph)
    blocks, tree = region.blocks, DominatorTree(region)
    for first, block in enumerate(blocks):
        assert tree.is_reachable(block) == (first in reached(graph))
        around = reached(graph, avoiding=first)
        assert [tree.dominates(block, other) for other in blocks] == [at not in around for at in range(len(graph))]


@given(graphs)
def test_post_order_has_each_reached_block_before_its_dominator(graph):
    region = region_of(graph)
    order = post_order(region.entry)
    assert sorted(map(region.blocks.index, order)) == sorted(reached(graph))
    assert all(order.index(block) < order.index(parent) for block, parent in DominatorTree(region).parent.items())


def test_a_long_chain_needs_no_recursion():
    region = region_of([[at + 1] for at in range(5000)] + [[]])
    tree = DominatorTree(region)
    assert tree.dominates(region.first.next, region.last)
    assert not tree.dominates(region.last, region.first.next)
