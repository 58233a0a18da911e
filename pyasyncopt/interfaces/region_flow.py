"""How control and values flow between an op and its regions.

An op declares its routes once; `flow_edges` then tells which operands reach which block arguments or results:

    declare_flow(FOR, [Route(PARENT, 0, "initArgs", skipped=1), Route(PARENT, PARENT, "initArgs"),
                       Route(0, 0, skipped=1), Route(0, PARENT)])
"""

from __future__ import annotations

from typing import ClassVar, Final, final

from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.traits import RETURN_LIKE

PARENT: Final = -1  # as a source, the point before the op; as a target, the point after it
EACH_REGION: Final = -2


@final
class Route:
    """Control may pass from `source` to `target`, each a region's index, `PARENT` or `EACH_REGION`.

    The operands in `group` go to the target's arguments or results, after the first `skipped` of those. Without a
    `group`, the op hands over nothing and a return-like terminator everything.
    """

    def __init__(self, source: int, target: int, group: str = "", skipped: int = 0) -> None:
        self.source = source
        self.target = target
        self.group = group
        self.skipped = skipped


@final
class Edge:
    """Operands `start` to `end` of `branch`, the op or one of its terminators, become the `inputs` of `target`."""

    def __init__(self, branch: Operation, start: int, end: int, target: int, inputs: list[Value]) -> None:
        self.branch = branch
        self.start = start
        self.end = end
        self.target = target
        self.inputs = inputs

    @property
    def operands(self) -> list[Value]:
        return self.branch.operands[self.start : self.end]


@final
class UpdatesSharedOutput:
    """The op stands in the terminator of a parallel loop, and gives a part of the output `destination`."""

    aspect: ClassVar[str] = "meaning"

    def __init__(self, destination: str) -> None:
        self.destination = destination


# For an op that runs at most one of its regions, once, and gives what that yields.
ONE_REGION_RUNS: Final = [Route(EACH_REGION, PARENT)]

_routes: Final[dict[OpDef, list[Route]]] = {}


def declare_flow(definition: OpDef, routes: list[Route], verified: bool = True) -> None:
    """Routes that carry no values can be left out. The types along them are checked as a region verifier."""
    _routes[definition] = routes
    if verified:
        definition.region_verifier(verify_flow)


def flow_edges(op: Operation) -> list[Edge]:
    """The edges of `op` in the order of its routes; none if it declares no flow."""
    edges: list[Edge] = []
    routes = _routes.get(op.definition)
    if routes is None:
        return edges
    for route in routes:
        if route.source == PARENT:
            start, end = op.bounds(op.definition.groups[route.group]) if route.group else (0, 0)
            _add_edges(edges, op, route, op, start, end)
        elif route.source == EACH_REGION:
            for index in range(len(op.regions)):
                _add_exits(edges, op, route, index)
        else:
            _add_exits(edges, op, route, route.source)
    return edges


def _add_exits(edges: list[Edge], op: Operation, route: Route, source: int) -> None:
    block = op.regions[source].first
    while block is not None:
        last = block.last
        if last is not None and route.group in last.definition.groups:
            start, end = last.bounds(last.definition.groups[route.group])
            _add_edges(edges, op, route, last, start, end)
        elif last is not None and not route.group and last.has(RETURN_LIKE):
            _add_edges(edges, op, route, last, 0, len(last.operands))
        block = block.next


def _add_edges(edges: list[Edge], op: Operation, route: Route, branch: Operation, start: int, end: int) -> None:
    if route.target == EACH_REGION:
        for index, region in enumerate(op.regions):
            edges.append(Edge(branch, start, end, index, region.arguments[route.skipped :]))
    else:
        inputs = op.results if route.target == PARENT else op.regions[route.target].arguments
        edges.append(Edge(branch, start, end, route.target, inputs[route.skipped :] if route.skipped else inputs))


def verify_flow(op: Operation) -> None:
    for edge in flow_edges(op):
        count = edge.end - edge.start
        if count != len(edge.inputs):
            fault = f"region branch point has {count} operands, but region successor needs {len(edge.inputs)} inputs"
            raise _edge_error(op, edge, fault)
        for index in range(count):
            given, wanted = edge.branch.operands[edge.start + index].type, edge.inputs[index].type
            if given is not wanted:
                fault = (
                    f"successor operand type #{index} '{given}' should match successor input type #{index} '{wanted}'"
                )
                raise _edge_error(op, edge, fault)


def _edge_error(op: Operation, edge: Edge, fault: str) -> DiagnosticError:
    source = "parent" if edge.branch is op else f"Operation {edge.branch.name}"
    target = "parent" if edge.target == PARENT else f"Region #{edge.target}"
    error = op.error(f"along control flow edge from {source} to {target}: {fault}")
    return error.note(edge.branch.location, "region branch point")
