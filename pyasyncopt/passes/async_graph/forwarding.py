"""Where the values come from that a loop, branch or select only passes on."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from pyasyncopt.interfaces.control import Selects
from pyasyncopt.interfaces.region_flow import PARENT, flow_edges
from pyasyncopt.ir.branches import is_branch, successor_operands
from pyasyncopt.ir.dominance import Dominance
from pyasyncopt.ir.operation import Block, Operation, Value
from pyasyncopt.ir.traits import LOOP


class Source(NamedTuple):
    """`value`, as it is now or else as it was in the previous iteration of `loop`, which is an op or a header."""

    value: Value
    loop: Operation | Block | None = None


def forwarded_values(function: Operation) -> dict[Value, list[Source]]:
    sources: dict[Value, list[Source]] = defaultdict(list)
    dominance = Dominance()

    def forward(operands: list[Value], inputs: list[Value], loop: Operation | Block | None) -> None:
        for operand, input in zip(operands, inputs, strict=False):
            sources[input].append(Source(operand, loop))

    for op in function.walk():
        if op.definition.interface(Selects) is not None:
            forward(op.operands[1:], op.results * 2, None)
        for edge in flow_edges(op):
            # What a loop starts with is shown where its body uses it, and not again after the loop.
            if not (edge.branch is op and edge.target == PARENT and op.has(LOOP)):
                forward(edge.operands, edge.inputs, op if edge.branch is not op and edge.target == 0 else None)
        for index, successor in enumerate(op.successors if is_branch(op) else ()):
            is_back_edge = dominance.tree(op.block.region).dominates(successor, op.block)
            forward(successor_operands(op, index), successor.arguments, successor if is_back_edge else None)
    return dict(sources)
