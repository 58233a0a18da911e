"""What the picture shows: a node for each op that starts, orders or waits for work, and the edges between them."""

from __future__ import annotations

from heapq import heappop, heappush
from itertools import count
from typing import Final, final

from pyasyncopt.analysis.dependencies import Redundancies, find_redundancies, only_waits
from pyasyncopt.analysis.hazards import find_hazards
from pyasyncopt.analysis.program import Program, implements, is_async_function, is_task
from pyasyncopt.analysis.token_graph import TokenGraph
from pyasyncopt.analysis.unfolding.trace import Hazard
from pyasyncopt.hazards.reports import DEVICE, HOST, TASK
from pyasyncopt.interfaces import order
from pyasyncopt.interfaces.order import Asynchronous, Waits, awaitable
from pyasyncopt.interfaces.signals import CreatesGroup, Fulfils, JoinsGroup, Promises, Suspends
from pyasyncopt.ir.dominance import post_order
from pyasyncopt.ir.operation import Block, Operation, Region, Value
from pyasyncopt.ir.traits import CALL, FUNCTION, ISOLATED, LOOP
from pyasyncopt.passes.async_graph.forwarding import forwarded_values

# The kinds of node
WORK: Final = "work"
WAIT: Final = "wait"  # It blocks the host or a task.
TOKEN: Final = "token"  # It only stands for a token, value or group.
END: Final = "end"  # of a task that waits inside

# The kinds of edge
DEPENDS: Final = "depends"
FOLLOWS: Final = "follows"  # in the order of the program
CARRIED: Final = "carried"
HAZARD: Final = "hazard"

_MOST_SOURCES: Final = 6  # A value that is passed on from more places gets a node of its own.


@final
class Cluster:
    """A function, a lane of one (host, tasks or device), a task with ops of its own, or a loop."""

    def __init__(self, kind: str, op: Operation, parent: Cluster | None) -> None:
        self.kind = kind
        self.op = op
        self.parent = parent
        self.nodes: list[Node] = []
        self.children: dict[tuple[str, Operation], Cluster] = {}

    def child(self, kind: str, op: Operation) -> Cluster:
        if (kind, op) not in self.children:
            self.children[kind, op] = Cluster(kind, op, self)
        return self.children[kind, op]


@final
class Node:
    """`subject` is the op, or a value that no op of the picture makes."""

    def __init__(self, number: int, kind: str, lane: str, subject: Operation | Value) -> None:
        self.number = number
        self.kind = kind
        self.lane = lane
        self.subject = subject
        self.column = number  # shared by the nodes of a chain, which is then drawn straight
        self.is_redundant = False
        self.is_on_longest_chain = False
        self.hazards: list[str] = []


@final
class Edge:
    def __init__(self, source: Node, target: Node, kind: str, label: str = "", is_redundant: bool = False) -> None:
        self.source = source
        self.target = target
        self.kind = kind
        self.label = label
        self.is_redundant = is_redundant
        self.is_on_longest_chain = False


@final
class Diagram:
    def __init__(self, root: Operation) -> None:
        self.root = Cluster("", root, None)
        self.nodes: list[Node] = []
        self.edges: list[Edge] = []
        self.node_of: dict[Operation | Value, Node] = {}

    def add(self, kind: str, lane: str, subject: Operation | Value, cluster: Cluster) -> Node:
        node = Node(len(self.nodes), kind, lane, subject)
        self.nodes.append(node)
        self.node_of.setdefault(subject, node)
        cluster.nodes.append(node)
        return node


def make_diagram(root: Operation) -> Diagram:
    diagram, redundancies, hazards = Diagram(root), find_redundancies(root), find_hazards(root).hazards
    program = Program(root)
    culprits = {op for hazard in hazards for op in _culprits(hazard)}
    for function in program.functions:
        first_node, first_edge = len(diagram.nodes), len(diagram.edges)
        _FunctionDrawer(diagram, program, function, redundancies, culprits).draw()
        _mark_longest_chain(diagram.nodes[first_node:], diagram.edges[first_edge:])
        _find_columns(diagram.edges[first_edge:])
    for hazard in hazards:
        _mark_hazard(diagram, hazard)
    return diagram


def _culprits(hazard: Hazard) -> list[Operation]:
    """The ops to show: a task or GPU op stands for all that it does to memory."""
    return [
        place.op if place.actor.kind == HOST or implements(place.op, Waits) else place.actor.op
        for place in hazard.places
    ]


def _mark_hazard(diagram: Diagram, hazard: Hazard) -> None:
    nodes = [diagram.node_of[op] for op in _culprits(hazard) if op in diagram.node_of]
    summary = hazard.error.diagnostics[0].message.partition(": ")[0]
    if len(set(nodes)) == 2 and summary != "deadlock":
        diagram.edges.append(Edge(nodes[0], nodes[-1], HAZARD, summary))
    for node in dict.fromkeys(nodes):
        node.hazards.append(summary)


def _find_columns(edges: list[Edge]) -> None:
    """A node stands below the first of its dependencies that has nothing below it yet."""
    above: set[Node] = set()
    below: set[Node] = set()
    for edge in edges:
        if edge.kind == DEPENDS and not edge.is_redundant and edge.source not in above and edge.target not in below:
            edge.target.column = edge.source.column
            above.add(edge.source)
            below.add(edge.target)


def _mark_longest_chain(nodes: list[Node], edges: list[Edge]) -> None:
    """The chain with the most work on it, within one iteration of each loop."""
    graph = TokenGraph()
    events = {node: graph.add([]) for node in nodes}
    forward = [edge for edge in edges if edge.kind != CARRIED and not edge.is_redundant]
    for edge in forward:
        events[edge.target].causes.append(events[edge.source])
    graph.settle_all()
    lengths = {node: (int(node.kind == WORK), 1) for node in nodes}
    last_edges: dict[Node, Edge] = {}
    for edge in sorted(forward, key=lambda edge: events[edge.target].rank):
        work, steps = lengths[edge.source]
        length = (work + (edge.target.kind == WORK), steps + 1)
        if events[edge.target].is_settled and length > lengths[edge.target]:
            lengths[edge.target], last_edges[edge.target] = length, edge
    node = max(last_edges, key=lengths.__getitem__, default=None)
    while node in last_edges:
        edge = last_edges[node]
        edge.is_on_longest_chain = edge.source.is_on_longest_chain = edge.target.is_on_longest_chain = True
        node = edge.source


def _lateness(distances: list[int]) -> str:
    if len(distances) > 1:
        return "a later iteration"
    return "next iteration" if distances == [1] else f"{distances[0]} iterations later"


def _merged(paths: list[list[Node]]) -> list[Node]:
    return list(dict.fromkeys([node for path in paths for node in path]))[-_MOST_SOURCES:]


@final
class _FunctionDrawer:
    def __init__(
        self,
        diagram: Diagram,
        program: Program,
        function: Operation,
        redundancies: Redundancies,
        culprits: set[Operation],
    ) -> None:
        self._diagram = diagram
        self._program = program
        self._function = function
        self._redundancies = redundancies
        self._culprits = culprits
        self._sources = forwarded_values(function)
        self._lanes = diagram.root.child("function", function)
        self._producers: dict[Value, Node] = {}
        self._uses: list[tuple[Value, Node, bool]] = []  # and whether each is redundant
        self._signals: list[tuple[Node, Value]] = []
        self._loops: list[Operation] = []
        self._task: Cluster | None = None
        self._latest: list[Node] = []  # the nodes that the host or task may have passed last

    def draw(self) -> None:
        self._visit_region(self._function.regions[0])
        for node, value in self._signals:
            for target, _ in self._resolve(value, node):
                self._diagram.edges.append(Edge(node, target, DEPENDS))
        drawn: set[tuple[Node, Node, str, bool]] = set()
        for value, node, is_redundant in self._uses:  # Resolving a value may add more.
            for source, distances in self._resolve(value, node):
                kind, label = (CARRIED, _lateness(distances)) if distances[0] else (DEPENDS, "")
                if (source, node, label, is_redundant) not in drawn:
                    drawn.add((source, node, label, is_redundant))
                    self._diagram.edges.append(Edge(source, node, kind, label, is_redundant))

    def _add(self, kind: str, lane: str, subject: Operation | Value) -> Node:
        if lane == HOST and self._task is not None:
            return self._diagram.add(kind, TASK, subject, self._task)
        return self._diagram.add(kind, lane, subject, self._cluster(lane))

    def _cluster(self, lane: str) -> Cluster:
        cluster = self._lanes.child(lane, self._function)
        for loop in self._loops[-1:]:
            cluster = cluster.child("loop", loop)
        return cluster

    def _resolve(self, value: Value, user: Node) -> list[tuple[Node, list[int]]]:
        """The nodes that `value` may come from, each with the one or two least numbers of iterations back."""
        distances: dict[Value, list[int]] = {}
        pending = [(0, 0, value)]
        order = count(1)
        while pending:
            distance, _, found = heappop(pending)
            known = distances.setdefault(found, [])
            if distance in known or len(known) == 2:
                continue
            known.append(distance)
            if len(distances) > 4 * _MOST_SOURCES:
                return [(self._producer(value), [0])]
            for source in () if found in self._producers else self._sources.get(found, ()):
                heappush(pending, (distance + self._is_in(user, source.loop), next(order), source.value))
        ends = [each for each in distances if each in self._producers or each not in self._sources]
        return [(self._producer(end), distances[end]) for end in ends]

    def _is_in(self, node: Node, loop: Operation | Block | None) -> bool:
        op = node.subject
        if not isinstance(op, Operation) or loop is None:
            return False
        if isinstance(loop, Operation):
            return loop.contains(op)
        return any(block.ancestor_of(op) for block in self._program.layout(loop.region).loop(loop))

    def _producer(self, value: Value) -> Node:
        if value not in self._producers:
            node = self._producers[value] = self._add(TOKEN, HOST, value)
            for source in self._sources.get(value, ()):
                self._uses += [] if source.loop else [(source.value, node, False)]
        return self._producers[value]

    def _visit_region(self, region: Region) -> None:
        """Program order runs along the branches. A block that cannot be reached is drawn on its own."""
        if region.is_empty:
            return
        reached = post_order(region.entry)[::-1]
        ends: dict[Block, list[Node]] = {}
        for block in dict.fromkeys([*reached, *region.blocks]):
            if block is not region.entry:
                self._latest = _merged([ends.get(source, []) for source in block.predecessors])
            for op in block.ops:
                self._visit(op)
            ends[block] = self._latest
        self._latest = _merged([ends[block] for block in reached if not block.successors])

    def _visit(self, op: Operation) -> None:
        definition = op.definition
        work, waits, suspends = (
            definition.interface(Asynchronous),
            definition.interface(Waits),
            definition.interface(Suspends),
        )
        if work is not None and is_task(op):
            self._visit_task(op, work.awaited(op))
        elif work is not None:
            is_blocking, lane = work.token_of(op) is None, TASK if work.on is order.TASK else DEVICE
            kind = WORK if not only_waits(op) else WAIT if is_blocking else TOKEN
            self._place(op, kind, HOST if kind == WAIT else lane, work.awaited(op), is_blocking)
        elif awaited := waits.on if waits else suspends.until if suspends else "":
            self._place(op, WAIT, HOST, op.group(awaited), True)
        elif implements(op, CreatesGroup, Promises):
            self._producers[op.result] = self._add(TOKEN, HOST, op)
        elif (joins := definition.interface(JoinsGroup)) is not None:
            self._uses.append((op.value(joins.member), self._producer(op.value(joins.group)), False))
        elif (fulfils := definition.interface(Fulfils)) is not None:
            self._signals.append((self._place(op, WORK, HOST, [], True), op.value(fulfils.promise)))
        elif op.has(CALL) and any(awaitable(value.type) for value in [*op.operands, *op.results]):
            inputs, callee = [value for value in op.operands if awaitable(value.type)], self._program.callee(op)
            goes_on = callee is not None and is_async_function(callee)
            self._place(op, WORK, TASK if goes_on else HOST, inputs, not goes_on)
        elif not op.has(ISOLATED | FUNCTION):
            self._visit_regions(op)
        if op in self._culprits and op not in self._diagram.node_of:
            self._place(op, WORK, HOST, [], True)

    def _visit_regions(self, op: Operation) -> None:
        before, after = self._latest, []
        self._loops += [op] * op.has(LOOP)
        for region in op.regions:
            if not op.has(LOOP):  # The regions of a loop run one after the other.
                self._latest = before
            self._visit_region(region)
            after.append(self._latest)
        del self._loops[len(self._loops) - op.has(LOOP) :]
        self._latest = _merged(after) or before

    def _place(self, op: Operation, kind: str, lane: str, inputs: list[Value], is_blocking: bool) -> Node:
        node = self._add(kind, lane, op)
        self._connect(op, node, inputs)
        self._latest = [node] if is_blocking else self._latest
        return node

    def _connect(self, op: Operation, node: Node, inputs: list[Value]) -> None:
        node.is_redundant = op in self._redundancies.waits
        redundant = self._redundancies.operands.get(op, ())
        self._uses += [(value, node, node.is_redundant or at in redundant) for at, value in enumerate(inputs)]
        # A dependency that was started after the latest wait shows that this comes after that wait too.
        newest = max([self._producers[value].number for value in inputs if self._is_started(value)], default=-1)
        self._diagram.edges += [Edge(latest, node, FOLLOWS) for latest in self._latest if latest.number > newest]
        self._producers.update({result: node for result in op.results if awaitable(result.type)})

    def _is_started(self, value: Value) -> bool:
        producer = self._producers.get(value)
        return producer is not None and (producer.kind != TOKEN or producer.lane == DEVICE)

    def _visit_task(self, op: Operation, awaited: list[Value]) -> None:
        outer, latest, lane = self._task, self._latest, self._cluster(TASK)
        self._task = lane.child("body", op)
        start = self._diagram.add(WORK, TASK, op, self._task)
        self._connect(op, start, awaited)
        self._latest = [start]
        self._visit_region(op.regions[0])
        if self._latest != [start]:
            end = self._add(END, HOST, op)
            self._diagram.edges += [Edge(node, end, FOLLOWS) for node in self._latest]
            self._producers.update(dict.fromkeys(op.results, end))
        self._task, self._latest = outer, latest
