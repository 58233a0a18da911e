"""Rewrites that need nothing of an op but the flow of values through its regions.

An input is a block argument or result that a flow edge leads to. The first two rewrites take the uses from inputs that
are only another name for some value; the third removes inputs without uses.
"""

from __future__ import annotations

from pyasyncopt.dialects.scf.ops import FOR, IF
from pyasyncopt.interfaces.region_flow import Edge, flow_edges
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.rewrite.rewriter import Rewriter

Slot = tuple[Operation, int]  # an operand, by its op and index


def _has_inputs(op: Operation) -> bool:
    if op.results:
        return True
    return len(op.regions) == 2 and bool(op.regions[0].arguments or op.regions[1].arguments)


def _sources(edges: list[Edge]) -> dict[Value, list[Slot]]:
    sources: dict[Value, list[Slot]] = {}
    for edge in edges:
        for offset, input in enumerate(edge.inputs):
            sources.setdefault(input, []).append((edge.branch, edge.start + offset))
    return sources


def _only_origin(input: Value, sources: dict[Value, list[Slot]]) -> Value | None:
    """The one value, itself no input, that reaches `input`."""
    origin: Value | None = None
    seen = {input}
    pending = [input]
    while pending:
        for branch, index in sources[pending.pop()]:
            value = branch.operands[index]
            if value in seen:
                continue
            seen.add(value)
            if value in sources:
                pending.append(value)
            elif origin is None:
                origin = value
            else:
                return None
    return origin


def _is_in_scope(op: Operation, origin: Value, input: Value) -> bool:
    home = origin.defining_block
    return home is None or home.parent_op is not op or (origin.op is None and home is input.block)


def _has_two_origins_for_all(op: Operation) -> bool:
    """A quick test for the usual loop or conditional, which spares it the search."""
    if op.definition is FOR:
        first_init = len(op.operands) - op.result_count
        for index, yielded in enumerate(op.body.terminator.operands):
            if yielded.block is op.body or yielded is op.operands[first_init + index]:
                return False
        return True
    if op.definition is IF:
        otherwise = op.regions[1].entry.terminator.operands
        for index, yielded in enumerate(op.body.terminator.operands):
            if yielded is otherwise[index] or yielded.op is op or otherwise[index].op is op:
                return False
        return True
    return False


def forward_only_origin(op: Operation, rewriter: Rewriter) -> bool:
    """An input that only one value ever reaches is that value."""
    if not _has_inputs(op) or _has_two_origins_for_all(op):
        return False
    sources = _sources(flow_edges(op))
    changed = False
    for input in sources:
        origin = _only_origin(input, sources) if input.is_used else None
        if origin is not None and _is_in_scope(op, origin, input):
            rewriter.replace_uses(input, origin)
            changed = True
    return changed


def merge_duplicate_inputs(op: Operation, rewriter: Rewriter) -> bool:
    """Two inputs of one block, or two results, are equal if every edge gives them the same value."""
    if op.result_count < 2 and len(op.regions[0].arguments) - (len(op.regions) == 1) < 2:
        return False
    first: dict[tuple[object, ...], Value] = {}
    changed = False
    for input, slots in _sources(flow_edges(op)).items():
        original = first.setdefault((input.block, *[branch.operands[index] for branch, index in slots]), input)
        if original is not input and input.is_used:
            rewriter.replace_uses(input, original)
            changed = True
    return changed


def _has_unused_input(op: Operation) -> bool:
    for result in op.results:
        if not result.is_used:
            return True
    if len(op.regions) == 2:
        for argument in op.regions[0].arguments:
            if not argument.is_used:
                return True
    return False


def _dead_inputs(sources: dict[Value, list[Slot]]) -> list[Value]:
    """Those that have no use, and share no operand with one that must stay."""
    fed: dict[Slot, list[Value]] = {}
    for input, slots in sources.items():
        for slot in slots:
            fed.setdefault(slot, []).append(input)
    pending = [input for input in sources if input.is_used]
    live = set(pending)
    while pending:
        for slot in sources[pending.pop()]:
            tied = [input for input in fed[slot] if input not in live]
            live.update(tied)
            pending += tied
    return [input for input in sources if input not in live]


def remove_dead_inputs(op: Operation, rewriter: Rewriter) -> bool:
    if not _has_unused_input(op):
        return False
    sources = _sources(flow_edges(op))
    dead = _dead_inputs(sources)
    if not dead:
        return False
    unwanted: dict[Operation, set[int]] = {}
    for input in dead:
        for branch, index in sources[input]:
            unwanted.setdefault(branch, set()).add(index)
    for branch, indices in unwanted.items():
        first, end = min(indices), len(branch.operands)
        branch.replace_operands(first, end, [branch.operands[i] for i in range(first, end) if i not in indices])
        rewriter.modified(branch)
    for region in op.regions:
        if region.arguments:
            region.entry.erase_arguments({input.index for input in dead if input.block is region.first})
    results = {input.index for input in dead if input.op is op}
    if results:
        rewriter.erase_results(op, results)
    return True
