"""Makes the outline of a function."""

from __future__ import annotations

from collections.abc import Iterable
from typing import final

from pyasyncopt.analysis.block_layout import Nest, blocks_in
from pyasyncopt.analysis.footprints.extents import Cycle
from pyasyncopt.analysis.footprints.survey import Survey
from pyasyncopt.analysis.program import has_body, implements, is_async_function, is_opaque, is_task
from pyasyncopt.interfaces.control import Call, Choice, CountedLoop, RunsOnce, Selects, WhileLoop
from pyasyncopt.interfaces.order import Asynchronous, Waits, awaitable
from pyasyncopt.interfaces.region_flow import PARENT, flow_edges
from pyasyncopt.interfaces.signals import CreatesGroup, Fulfils, JoinsGroup, Promises
from pyasyncopt.ir.branches import is_branch, successor_operands
from pyasyncopt.ir.operation import Block, Operation, Region, Value
from pyasyncopt.passes.async_insert_deps.outline import (
    Copy,
    Edge,
    Exit,
    Flow,
    Node,
    Signal,
    Step,
    Summary,
    nodes_around,
)


def tokens_among(values: Iterable[Value]) -> list[Value]:
    return [value for value in values if awaitable(value.type)]


def _pairs(inputs: list[Value], operands: list[Value]) -> list[tuple[Value, Value]]:
    return [(input, operand) for input, operand in zip(inputs, operands, strict=False) if awaitable(input.type)]


def _takes_more_results(op: Operation) -> bool:
    return any(group.is_list for group in op.definition.results[-1:])


def _carries_values(op: Operation) -> bool:
    loop = op.definition.interface(CountedLoop)
    is_sequential = implements(op, WhileLoop) if loop is None else bool(loop.inits) and not loop.is_parallel
    return is_sequential and _takes_more_results(op) and bool(flow_edges(op))


@final
class Reader:
    """`body` is the outline, and `steps` are all its steps, of which the first stand for the token arguments."""

    def __init__(self, survey: Survey, summaries: dict[Operation, Summary]) -> None:
        self.steps: list[Step] = []
        self._survey = survey
        self._summaries = summaries
        self._has_tokens: dict[Operation, bool] = {}
        function = survey.function
        self.body = Flow(function, None)
        start = Node(self.body, None)
        self.arguments = [self._add(function, start, [], [token]) for token in tokens_among(function.body.arguments)]
        start.end = len(self.steps)
        start.edges.append(Edge(self._read_region(self.body, function.regions[0], []), []))
        self.body.end = len(self.steps)

    def _involves_tokens(self, op: Operation) -> bool:
        if op not in self._has_tokens:
            inner = [child for region in op.regions for block in region.blocks for child in block.ops]
            self._has_tokens[op] = bool(tokens_among([*op.operands, *op.results])) or any(
                map(self._involves_tokens, inner)
            )
        return self._has_tokens[op]

    # Steps

    def _add(self, op: Operation, node: Node, awaited: list[Value], tokens: list[Value]) -> Step:
        step = Step(len(self.steps), op, node, awaited, tokens)
        self.steps.append(step)
        node.items.append(step)
        for around in nodes_around(node) if tokens else ():
            around.flow.work.append(step)
            if around.flow.task is not None:
                break
        return step

    def _take_touches(self, step: Step, ops: Iterable[Operation], inner: list[Operation] | None = None) -> None:
        """Of a call, only those of its callee's `inner` ops, and those that the survey could not place."""
        for op in ops:
            by_inner_op = self._survey.touches.get(op, {})
            step.ops += [op] * bool(by_inner_op)
            for key in by_inner_op if inner is None else [None, *inner]:
                for touch in by_inner_op.get(key, ()):
                    step.touches.setdefault(touch.extent.root, []).append(touch)

    def _read_op(self, op: Operation, node: Node) -> None:
        definition = op.definition
        if (work := definition.interface(Asynchronous)) is not None:
            token = work.token_of(op)
            step = self._add(op, node, work.awaited(op), [token] if token else [])
            self._take_touches(step, [op] if token else op.walk())
            if token and is_task(op):
                self._read_task(step)
        elif (waits := definition.interface(Waits)) is not None:
            self._take_touches(self._add(op, node, op.group(waits.on), []), [op])
        elif (joins := definition.interface(JoinsGroup)) is not None:
            self._signal(node, Signal(op.value(joins.group), op.group(joins.member)))
        elif (fulfils := definition.interface(Fulfils)) is not None:
            self._signal(node, Signal(op.value(fulfils.promise), []))
        elif implements(op, CreatesGroup, Promises, Selects):
            node.items += [Copy(result, tokens_among(op.operands)) for result in tokens_among(op.results)]
        elif implements(op, Call):
            self._read_call(op, node)
        elif implements(op, Choice, RunsOnce):
            self._read_choice(op, node)
        elif op.regions and self._involves_tokens(op):
            self._read_loop(op, node)
        elif op.regions or op in self._survey.touches:
            self._take_touches(self._add(op, node, [], tokens_among(op.results)[: is_opaque(op)]), op.walk())

    def _signal(self, node: Node, signal: Signal) -> None:
        node.items.append(signal)
        for around in nodes_around(node):
            around.flow.cells[signal.cell] = None

    def _read_task(self, task: Step) -> None:
        body, block = Flow(task.op, task.node), task.op.body
        task.body, body.task, body.first = body, task, len(self.steps)
        if any(map(self._involves_tokens, block.ops)):
            self._read_region(body, task.op.regions[0], [])
        else:  # As one step, it gets no dependency that another of its own implies.
            node = Node(body, block)
            node.last = self._add(block.ops[0], node, [], [])
            self._take_touches(node.last, task.op.regions[0].walk())
            node.first, node.end, node.edges = body.first, len(self.steps), [Edge(Exit.OUT, [])]
        body.end = len(self.steps)

    def _read_call(self, op: Operation, node: Node) -> None:
        callee = self._survey.program.callee(op)
        if callee not in self._summaries:  # It finishes all before it returns, unless it is out of sight or async.
            may_go_on = callee is not None and (not has_body(callee) or is_async_function(callee))
            return self._take_touches(self._add(op, node, [], tokens_among(op.results)[:may_go_on]), [op])
        for result, part in self._summaries[callee].items():
            tokens = [] if result is None else [op.results[result]]
            step = self._add(op, node, [op.operands[index] for index in part.after], tokens)
            step.implied = [op.operands[index] for index in part.implied]
            step.entry = part.after[0] if tokens and part.after else None
            self._take_touches(step, [op], part.ops)
        return None

    # Flows

    def _open(self, op: Operation, node: Node, repeats: bool) -> Flow:
        depth = sum(around.flow.cycle is not None for around in nodes_around(node))
        flow = Flow(op, node, Cycle(depth, 1, set()) if repeats else None)
        flow.first = len(self.steps)
        node.items.append(flow)
        return flow

    def _fork(self, flow: Flow) -> Node:
        node = Node(flow, None)
        node.first = node.end = len(self.steps)
        return node

    def _read_choice(self, op: Operation, node: Node) -> None:
        flow = self._open(op, node, repeats=False)
        fork, choice = self._fork(flow), op.definition.interface(Choice)
        may_run_none = choice is not None and all(condition != 1 for condition, _ in choice.cases(op))
        flow.is_sealed = may_run_none or not _takes_more_results(op)
        fork.edges += [Edge(Exit.OUT, [])] if may_run_none else []
        for region in op.regions:
            target = Exit.OUT if region.is_empty else self._read_region(flow, region, op.results)
            fork.edges.append(Edge(target, [], phases=self._survey.reached[region]))
        flow.end = len(self.steps)

    def _read_loop(self, op: Operation, node: Node) -> None:
        """Regions that run in ways that are not known are a loop too."""
        flow = self._open(op, node, repeats=True)
        flow.is_sealed = not _carries_values(op)
        flow.cycle = self._survey.cycles.get(op, flow.cycle)
        routes = [] if flow.is_sealed else flow_edges(op)
        for route in routes:
            flow.entry_pairs += _pairs(route.inputs, route.operands) * (route.branch is op and route.target == 0)

        def pairs(source: Region, target: int) -> list[tuple[Value, Value]]:
            found = [route for route in routes if route.branch is source.entry.last and route.target == target]
            return [pair for route in found for pair in _pairs(route.inputs, route.operands)]

        if implements(op, WhileLoop):
            test, body = [self._read_block(flow, region.entry) for region in op.regions]
            test.edges = [Edge(body, pairs(op.regions[0], 1)), Edge(Exit.OUT, pairs(op.regions[0], PARENT))]
            body.edges = [Edge(Exit.AGAIN, pairs(op.regions[1], 0))]
        else:
            fork = self._fork(flow)
            carried = [] if flow.is_sealed else op.body.arguments[1:]
            fork.edges.append(Edge(Exit.OUT, _pairs(op.results, carried)))
            for region in [region for region in op.regions if not region.is_empty]:
                fork.edges.append(Edge(self._read_region(flow, region, [], Edge(Exit.AGAIN, pairs(region, 0))), []))
        flow.end = len(self.steps)

    def _read_block(self, flow: Flow, block: Block) -> Node:
        node = Node(flow, block)
        node.first = len(self.steps)
        for op in block.ops[:-1]:
            self._read_op(op, node)
        if block.last is not None:
            node.last = self._add(block.last, node, [], [])
            self._take_touches(node.last, block.last.walk())
        node.end = len(self.steps)
        return node

    def _read_region(self, flow: Flow, region: Region, results: list[Value], end: Edge | None = None) -> Node:
        """Gives its first node. It leaves by `end`, or else out of `flow` with the `results`."""
        nest: Nest | None = [region.entry] if region.has_one_block else self._survey.program.layout(region).nest()
        blocks = blocks_in(nest or [])
        if nest is None or not all(is_branch(block.terminator) for block in blocks if block.successors):
            raise flow.op.error("has branches that -async-insert-deps cannot follow, so no token can be carried there")
        flow.is_of_blocks |= len(blocks) > 1
        first = len(flow.nodes)
        self._read_nest(flow, nest)
        for node in flow.nodes[first:]:
            if node.block is not None and not node.block.successors:
                given = node.block.last.operands if node.block.last else []
                node.edges.append(end or Edge(Exit.OUT, _pairs(results or given, given), node.block.last))
        return flow.nodes[first]

    def _read_nest(self, flow: Flow, nest: Nest) -> list[Edge]:
        """Gives the edges that leave it, without their targets."""
        nodes: dict[Block, Node] = {}
        branches: list[tuple[Node, Edge]] = []
        for part in nest:
            if isinstance(part, Block):
                node = nodes[part] = self._read_block(flow, part)
                for index, target in enumerate(part.successors):
                    given = _pairs(target.arguments, successor_operands(part.terminator, index))
                    branches.append((node, Edge(Exit.OUT, given, part.terminator, index)))
            else:
                node = nodes[blocks_in(part)[0]] = self._fork(flow)
                branches += [(node, edge) for edge in self._read_cycle(node, part)]
                node.end = len(self.steps)
        leaving = []
        for node, edge in branches:
            assert edge.branch is not None
            following = nodes.get(edge.branch.successors[edge.successor])
            if following is None:
                leaving.append(edge)
                node.edges.append(edge._replace(pairs=_live_out(nest)))
            else:
                node.edges.append(edge._replace(target=following if following.rank > node.rank else Exit.AGAIN))
        return leaving

    def _read_cycle(self, node: Node, nest: Nest) -> list[Edge]:
        loop, header = self._open(node.flow.op, node, repeats=True), blocks_in(nest)[0]
        loop.is_of_blocks, loop.entry_pairs = True, _pairs(header.arguments, header.arguments)
        leaving = self._read_nest(loop, nest)
        loop.end, loop.is_sealed = len(self.steps), len(leaving) != 1
        return leaving


def _live_out(nest: Nest) -> list[tuple[Value, Value]]:
    """The tokens that a loop of blocks makes go on under their own names."""
    blocks = blocks_in(nest)
    made = [value for block in blocks for value in [*block.arguments, *[r for op in block.ops for r in op.results]]]
    return _pairs(made, made)
