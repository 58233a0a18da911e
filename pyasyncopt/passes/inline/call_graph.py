"""Which function calls which, and the cycles among them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import final

from pyasyncopt.ir.attributes import SymbolRefAttr
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.symbols import SymbolTables
from pyasyncopt.ir.traits import CALL, FUNCTION


@final
class CallGraph:
    """Of the functions with a body inside `root`, as they were when the graph was made.

    A function has an edge to each function directly inside it, and then to each that it calls.
    """

    def __init__(self, root: Operation) -> None:
        self.edges: dict[Operation, dict[Operation, None]] = {}
        self.children: dict[Operation, list[Operation]] = {}
        self._tables = SymbolTables()
        self._outermost: list[Operation] = []
        calls: list[tuple[Operation, Operation]] = []
        for op in root.walk():
            if op.has(FUNCTION) and not op.regions[0].is_empty:
                self._add(op)
            elif op.has(CALL) and (caller := op.enclosing(FUNCTION)) in self.edges:
                assert caller is not None
                calls.append((caller, op))
        for caller, call in calls:
            callee = self.callee(call, call)
            if callee is not None:
                self.edges[caller][callee] = None

    def _add(self, function: Operation) -> None:
        self.edges[function] = {}
        parent = function.enclosing(FUNCTION)
        if parent is not None and parent in self.edges:
            self.edges[parent][function] = None
            self.children.setdefault(parent, []).append(function)
        else:
            self._outermost.append(function)

    def resolve(self, user: Operation, reference: SymbolRefAttr) -> Operation | None:
        found = self._tables.lookup(user, reference)
        return found if found in self.edges else None

    def callee(self, call: Operation, scope: Operation) -> Operation | None:
        """What `call` would reach if it stood at `scope`."""
        reference = call.attributes.get("callee")
        return self.resolve(scope, reference) if isinstance(reference, SymbolRefAttr) else None

    def components(self) -> list[list[Operation]]:
        """The strongly connected components, callees ahead of their callers, by Tarjan's algorithm."""
        components: list[list[Operation]] = []
        seen: set[Operation] = set()
        unassigned: list[Operation] = []
        lowest: dict[Operation, int] = {}  # for each unassigned function, the earliest of those that it reaches
        path: list[tuple[Operation, int, Iterator[Operation]]] = []

        def enter(function: Operation) -> None:
            seen.add(function)
            lowest[function] = len(unassigned)
            path.append((function, len(unassigned), iter(self.edges[function])))
            unassigned.append(function)

        for start in self._outermost:
            if start not in seen:
                enter(start)
            while path:
                function, position, targets = path[-1]
                target = next(targets, None)
                if target is not None and target not in seen:
                    enter(target)
                elif target is not None:
                    lowest[function] = min(lowest[function], lowest.get(target, position))
                elif lowest[path.pop()[0]] < position:
                    caller = path[-1][0]
                    lowest[caller] = min(lowest[caller], lowest[function])
                else:
                    components.append(unassigned[position:][::-1])
                    while len(unassigned) > position:
                        del lowest[unassigned.pop()]
        return components
