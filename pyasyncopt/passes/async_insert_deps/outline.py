"""A function, cut down to what matters for order: steps that touch memory or wait, and the flow between them.

Steps are numbered in the order of the text, so that a set of them is a bit mask, and those of a flow are a range.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from typing import NamedTuple, TypeAlias, final

from pyasyncopt.analysis.footprints.extents import Cycle, Root, Touch
from pyasyncopt.interfaces.order import Asynchronous
from pyasyncopt.interfaces.signals import token_maker
from pyasyncopt.ir.operation import Block, Operation, Value


def mask(first: int, end: int) -> int:
    return (1 << end) - (1 << first)


class Need(NamedTuple):
    """The executions of `work` so far in this iteration or, with a `loop`, those of one `age` in or after that."""

    work: Step
    loop: Flow | None = None
    age: int = 0


@final
class Step:
    """`op` starts once the `awaited` are ready. It blocks, unless it has `tokens`, each of which tells of its end."""

    def __init__(self, number: int, op: Operation, node: Node, awaited: list[Value], tokens: list[Value]) -> None:
        self.number = number
        self.op = op
        self.node = node
        self.awaited = awaited
        self.tokens = tokens
        self.ops: list[Operation] = []  # whose `touches` these are
        self.touches: dict[Root, list[Touch]] = {}
        self.implied: list[Value] = []  # They are ready by its end.
        self.body: Flow | None = None  # of a task
        self.entry: int | None = None  # for the work of a call, an operand that it starts after
        self.must_follow = 0  # steps that it waits for, whatever they touch
        self.seeded: dict[Need, None] = {}  # needs that have seeds, and so are there from the first iteration
        self.needs: dict[Need, int] = {}  # each with the phase of the innermost loop in which it arose

    def can_depend_on(self, work: Step) -> bool:
        """If not, whoever starts this step has to wait for `work` first."""
        maker, own = token_maker(work.tokens[0].type), self.op.definition.interface(Asynchronous)
        type = work.tokens[0].type if maker is None else maker.token
        if self.entry is not None:
            return self.op.operands[self.entry].type is type
        return bool(self.tokens and own and own.after and self.op.definition.groups[own.after].constraint.accepts(type))


class Copy(NamedTuple):
    """`result` is one of the `choices`, or with none, a new group or promise."""

    result: Value
    choices: list[Value]


class Signal(NamedTuple):
    """The group or promise `cell` is not ready until the program has got here, and the `members` are ready."""

    cell: Value
    members: list[Value]


class Exit(Enum):
    AGAIN = "again"  # to the next iteration
    OUT = "out"


class Edge(NamedTuple):
    """Each of the `pairs` is a token at the target, and what it is given. `branch` hands them to its `successor`."""

    target: Node | Exit
    pairs: list[tuple[Value, Value]]
    branch: Operation | None = None
    successor: int = 0
    phases: set[tuple[int, ...]] | None = None  # of the loops around it, if it is taken in only some


@final
class Node:
    """A block, whose terminator is the step `last`; or a loop of blocks; or just where edges part."""

    def __init__(self, flow: Flow, block: Block | None) -> None:
        self.flow = flow
        self.rank = len(flow.nodes)
        self.block = block
        self.items: list[Item] = []
        self.edges: list[Edge] = []
        self.last: Step | None = None
        self.first = self.end = 0
        flow.nodes.append(self)


@final
class Flow:
    """The regions of `op`, or a loop among their blocks. Edges lead from its first node to later ones.

    The executions of a step in earlier iterations of a loop fall into classes, or ages: one for each of the first
    `exact` distances, and then one for each remainder of the distance by the loop's period.
    """

    def __init__(self, op: Operation, node: Node | None, cycle: Cycle | None = None) -> None:
        self.op = op
        self.node = node
        self.cycle = cycle
        self.nodes: list[Node] = []
        self.entry_pairs: list[tuple[Value, Value]] = []
        self.cells: dict[Value, None] = {}  # the groups and promises that are signalled inside
        self.work: list[Step] = []  # the steps inside that have tokens, but for those inside tasks
        self.task: Step | None = None  # whose body it is
        self.is_sealed = False  # No token can be carried through it or out of it.
        self.is_of_blocks = False  # Its edges are branches.
        self.first = self.end = 0
        self.exact = 0
        self.seeds: dict[Need, list[Need]] = {}  # what the token of an age stands for before there is such an execution
        self.joined: set[Step] = set()  # whose oldest ages need a token that gathers them
        self.final_ages: dict[Step, set[int]] = {}  # whose tokens cover all of a step's executions; 0 is the last one

    @property
    def ages(self) -> range:
        return range(1, 1 if self.cycle is None else 1 + self.exact + self.cycle.period)

    @cached_property
    def edges_to(self) -> dict[Node | Exit, list[tuple[Node, Edge]]]:
        found = defaultdict(list)
        for node in self.nodes:
            for edge in node.edges:
                found[edge.target].append((node, edge))
        return found

    @cached_property
    def dominators(self) -> dict[Node, Node]:
        """For each node but the first, the last that every path to it goes through."""
        found: dict[Node, Node] = {}
        for node in self.nodes[1:]:
            common, *others = [source for source, _ in self.edges_to[node]]
            for other in others:
                while other is not common:
                    common, other = (found[common], other) if common.rank > other.rank else (common, found[other])
            found[node] = common
        return found

    def contains(self, step: Step) -> bool:
        return self.first <= step.number < self.end


Item: TypeAlias = Step | Copy | Signal | Flow


def nodes_around(node: Node | None) -> Iterator[Node]:
    """From `node` outwards."""
    while node is not None:
        yield node
        node = node.flow.node


class Part(NamedTuple):
    """What the `ops` of a function do. It starts `after` some token arguments, and by its end more are `implied`."""

    ops: list[Operation]
    after: list[int]
    implied: list[int]


# The work of a function, by the result that tells of its end. What is done when it returns is under None.
Summary: TypeAlias = dict[int | None, Part]
