"""The canonicalization patterns of `cf`."""

from __future__ import annotations

from pyasyncopt.dialects import arith
from pyasyncopt.dialects.cf.ops import ASSERT, BR, COND_BR, SWITCH, branch, case_values, cond_branch, switch
from pyasyncopt.ir.attributes import TRUE, bool_attr
from pyasyncopt.ir.branches import successor_operands
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Block, Operation, Value
from pyasyncopt.rewrite.rewriter import Rewriter

Edge = tuple[Block, list[Value]]  # a successor, and the operands that it is given


def _edge(op: Operation, index: int) -> Edge:
    return op.successors[index], successor_operands(op, index)


def _edges(op: Operation) -> list[Edge]:
    return [_edge(op, index) for index in range(len(op.successors))]


def _always_take(op: Operation, rewriter: Rewriter, edge: Edge) -> bool:
    branch(rewriter, edge[0], edge[1])
    rewriter.erase(op)
    return True


def _only_branch_to(op: Operation, definition: OpDef) -> Operation | None:
    """The one way into the block of `op`, if that is a `definition` on the same first operand."""
    incoming = op.block.incoming
    if len(incoming) == 1 and incoming[0].definition is definition and incoming[0].operands[0] is op.operands[0]:
        return incoming[0]
    return None


def _leads_to_cycle(block: Block) -> bool:
    seen: set[Block] = set()
    while block not in seen and block.terminator.definition is BR:
        seen.add(block)
        block = block.successors[0]
    return block in seen


def _only_passes_on(block: Block) -> bool:
    onward = block.first
    if onward is None or onward.definition is not BR:
        return False
    if any(user is not onward for argument in block.arguments for user in argument.users()):
        return False
    return not _leads_to_cycle(block)


def _shortened_edges(op: Operation) -> list[Edge] | None:
    """The edges of `op`, each taken past a block that only branches on. None if there is no such block."""
    edges: list[Edge] | None = None
    for index, block in enumerate(op.successors):
        if _only_passes_on(block):
            edges = edges or _edges(op)
            given, onward = edges[index][1], block.terminator
            operands = [given[value.index] if value.block is block else value for value in onward.operands]
            edges[index] = (onward.successors[0], operands)
    return edges


@ASSERT.canonicalization
def erase_true_assertion(op: Operation, rewriter: Rewriter) -> bool:
    if op.operands[0].constant is not TRUE:
        return False
    rewriter.erase(op)
    return True


@BR.canonicalization
def merge_with_successor(op: Operation, rewriter: Rewriter) -> bool:
    """For a block that nothing else branches to."""
    block, successor, operands = op.block, op.successors[0], op.operands
    if successor is block or len(successor.incoming) != 1 or any(value.block is successor for value in operands):
        return False
    rewriter.erase(op)
    rewriter.merge_blocks(successor, block, operands)
    return True


@BR.canonicalization
def shorten_branch(op: Operation, rewriter: Rewriter) -> bool:
    edges = _shortened_edges(op)
    return edges is not None and _always_take(op, rewriter, edges[0])


@COND_BR.canonicalization
def take_known_branch(op: Operation, rewriter: Rewriter) -> bool:
    condition = op.operands[0].constant_int
    return condition is not None and _always_take(op, rewriter, _edge(op, 0 if condition else 1))


@COND_BR.canonicalization
def shorten_conditional_branch(op: Operation, rewriter: Rewriter) -> bool:
    edges = _shortened_edges(op)
    if edges is None:
        return False
    shortened = cond_branch(rewriter, op.operands[0], edges[0][0], edges[1][0], edges[0][1], edges[1][1])
    if "branch_weights" in op.attributes:
        shortened.attributes["branch_weights"] = op.attributes["branch_weights"]
    rewriter.erase(op)
    return True


@COND_BR.canonicalization
def select_operands(op: Operation, rewriter: Rewriter) -> bool:
    """Both edges lead to one block, so the choice is only of what it is given."""
    target = op.successors[0]
    if target is not op.successors[1]:
        return False
    if_true, if_false = successor_operands(op, 0), successor_operands(op, 1)
    if if_true != if_false and len(target.incoming) != 2:
        return False
    operands = [
        one if one is other else rewriter.create(arith.SELECT, [op.operands[0], one, other], [one.type]).result
        for one, other in zip(if_true, if_false, strict=True)
    ]
    return _always_take(op, rewriter, (target, operands))


@COND_BR.canonicalization
def repeat_earlier_choice(op: Operation, rewriter: Rewriter) -> bool:
    earlier = _only_branch_to(op, COND_BR)
    return earlier is not None and _always_take(op, rewriter, _edge(op, earlier.successors.index(op.block)))


@COND_BR.canonicalization
def propagate_condition(op: Operation, rewriter: Rewriter) -> bool:
    """The condition is known in a successor that nothing else branches to."""
    condition = op.operands[0]
    if condition.has_one_use:
        return False
    changed = False
    for index, successor in enumerate(op.successors):
        if len(successor.incoming) == 1 and any(condition in inner.operands for inner in successor.ops):
            known = arith.constant(rewriter, bool_attr(index == 0))
            for use in condition.uses():
                if use.owner.parent is successor:
                    rewriter.set_operand(use.owner, use.index, known)
            changed = True
    return changed


@COND_BR.canonicalization
def avoid_unreachable(op: Operation, rewriter: Rewriter) -> bool:
    for index, successor in enumerate(op.successors):
        if successor.first is not None and successor.first.name == "ub.unreachable":
            return _always_take(op, rewriter, _edge(op, 1 - index))
    return False


def _rebuild_switch(op: Operation, rewriter: Rewriter, values: list[int], edges: list[Edge]) -> bool:
    switch(rewriter, op.operands[0], values, [edge[0] for edge in edges], [edge[1] for edge in edges])
    rewriter.erase(op)
    return True


def _drop_cases(op: Operation, rewriter: Rewriter, dropped: list[bool]) -> bool:
    if not any(dropped):
        return False
    values, edges = case_values(op), _edges(op)
    kept = [index for index in range(len(values)) if not dropped[index]]
    return _rebuild_switch(op, rewriter, [values[i] for i in kept], [edges[0], *[edges[i + 1] for i in kept]])


def _take_case(op: Operation, rewriter: Rewriter, value: int) -> bool:
    values = case_values(op)
    return _always_take(op, rewriter, _edge(op, values.index(value) + 1 if value in values else 0))


@SWITCH.canonicalization
def take_only_default(op: Operation, rewriter: Rewriter) -> bool:
    return len(op.successors) == 1 and _always_take(op, rewriter, _edge(op, 0))


@SWITCH.canonicalization
def drop_cases_like_default(op: Operation, rewriter: Rewriter) -> bool:
    if op.successors.count(op.successors[0]) == 1:
        return False
    edges = _edges(op)
    return _drop_cases(op, rewriter, [edge == edges[0] for edge in edges[1:]])


@SWITCH.canonicalization
def take_known_case(op: Operation, rewriter: Rewriter) -> bool:
    flag = op.operands[0].constant_int
    return flag is not None and _take_case(op, rewriter, flag)


@SWITCH.canonicalization
def shorten_cases(op: Operation, rewriter: Rewriter) -> bool:
    edges = _shortened_edges(op)
    return edges is not None and _rebuild_switch(op, rewriter, case_values(op), edges)


@SWITCH.canonicalization
def use_earlier_switch(op: Operation, rewriter: Rewriter) -> bool:
    """After a case of a switch on the same flag its value is known; after the default, what it is not."""
    earlier = _only_branch_to(op, SWITCH)
    if earlier is None:
        return False
    taken = earlier.successors.index(op.block)
    if taken:
        return _take_case(op, rewriter, case_values(earlier)[taken - 1])
    impossible = set(case_values(earlier))
    return _drop_cases(op, rewriter, [value in impossible for value in case_values(op)])
