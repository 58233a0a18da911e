"""Counts the references to each function that could be erased, as inlining adds and removes them."""

from __future__ import annotations

from collections import Counter
from typing import final

from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.symbols import ops_in_scope, symbol_name, symbol_references, visibility
from pyasyncopt.ir.traits import SYMBOL, SYMBOL_TABLE
from pyasyncopt.passes.inline.call_graph import CallGraph


@final
class UseCounts:
    def __init__(self, root: Operation, graph: CallGraph) -> None:
        self._graph = graph
        self._totals: dict[Operation, int] = {}  # only of the functions that could be erased
        self._in_body: dict[Operation, Counter[Operation]] = {}
        self._in_attributes: dict[Operation, set[Operation]] = {}
        pinned: list[Operation] = []
        self._find_discardable(root, root.parent is None, pinned)
        for function in pinned:
            self._totals.pop(function, None)
        for function in graph.edges:
            self.recount(function)

    def _find_discardable(self, op: Operation, all_uses_visible: bool, pinned: list[Operation]) -> None:
        """A function that anything but a function refers to is `pinned`."""
        is_table = op.has(SYMBOL_TABLE)
        if not (is_table and op.has(SYMBOL) and symbol_name(op) is not None) or visibility(op) == "private":
            all_uses_visible = True
        for inner in [inner for region in op.regions for block in region.blocks for inner in block.ops]:
            if inner.regions:
                self._find_discardable(inner, all_uses_visible, pinned)
            if is_table and inner not in self._graph.edges:
                pinned += self._referenced([inner] if inner.has(SYMBOL_TABLE) else [inner, *ops_in_scope(inner)], op)
            elif is_table and (visibility(inner) == "private" or (visibility(inner) == "nested" and all_uses_visible)):
                self._totals[inner] = 0

    def _referenced(self, users: list[Operation], scope: Operation) -> list[Operation]:
        found = [self._graph.resolve(scope, reference) for user in users for reference in symbol_references(user)]
        return [function for function in found if function is not None]

    def is_dead(self, function: Operation) -> bool:
        return self._totals.get(function) == 0

    def has_last_use(self, function: Operation) -> bool:
        return self._totals.get(function) == 1

    def recount(self, function: Operation) -> None:
        self._release(function)
        self._in_attributes[function] = set(self._referenced([function], function))
        self._in_body[function] = Counter(self._referenced(ops_in_scope(function), function))
        self._adjust(self._held_by(function), 1)

    def note_inlined(self, call: Operation, caller: Operation, callee: Operation) -> None:
        """`caller` loses the references of `call` and gains those in the body of `callee`."""
        change = self._in_body[callee].copy()
        change.subtract(self._referenced([call], call))
        self._in_body[caller].update(change)
        self._adjust(change, 1)

    def note_erased(self, function: Operation) -> None:
        for child in self._graph.children.get(function, []):
            self.note_erased(child)
        self._release(function)
        self._totals.pop(function, None)

    def _held_by(self, function: Operation) -> Counter[Operation]:
        return self._in_body[function] + Counter(self._in_attributes[function])

    def _release(self, function: Operation) -> None:
        if function in self._in_body:
            self._adjust(self._held_by(function), -1)
            del self._in_body[function], self._in_attributes[function]

    def _adjust(self, counts: Counter[Operation], sign: int) -> None:
        for function, count in counts.items():
            if function in self._totals:
                self._totals[function] += sign * count
