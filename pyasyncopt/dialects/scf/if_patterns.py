"""Rewrites of `scf.if`."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import arith
from pyasyncopt.dialects.arith.poison import comes_from_poison
from pyasyncopt.dialects.scf.negation import negated
from pyasyncopt.dialects.scf.ops import IF, YIELD
from pyasyncopt.ir.attributes import FALSE, TRUE
from pyasyncopt.ir.operation import Block, Operation, Region, Value
from pyasyncopt.rewrite.rewriter import Rewriter

_FEW_USES: Final = 16


def _yielded(region: Region) -> list[Value]:
    return [] if region.first is None else region.first.terminator.operands


def _does_nothing(region: Region) -> bool:
    return region.first is None or region.first.first is region.first.last


def _yield_instead(rewriter: Rewriter, block: Block, values: list[Value]) -> None:
    rewriter.move_to_end(block)
    rewriter.replace_with_new(block.terminator, YIELD, [values])


def _select(rewriter: Rewriter, condition: Value, if_true: Value, if_false: Value) -> Value:
    return rewriter.create(arith.SELECT, [condition, if_true, if_false], [if_true.type]).result


def combine_adjacent(op: Operation, rewriter: Rewriter) -> bool:
    """Two ifs in a row, on one condition or on opposite ones, are one."""
    previous = op.previous
    if previous is None or previous.definition is not IF:
        return False
    condition = previous.operands[0]
    if op.operands[0] is condition:
        following = op.regions
    elif negated(op.operands[0]) is condition or negated(condition) is op.operands[0]:
        following = op.regions[::-1]
    else:
        return False
    for result in previous.results:
        for use in result.uses():
            for index, region in enumerate(following):
                if region.contains(use.owner.parent):
                    rewriter.set_operand(use.owner, use.index, _yielded(previous.regions[index])[result.index])
    combined = rewriter.create(IF, [condition], previous.result_types + op.result_types)
    for index, region in enumerate(combined.regions):
        region.take_blocks(previous.regions[index])
        _append_branch(rewriter, region, following[index])
    count = len(previous.results)
    rewriter.replace(previous, combined.results[:count])
    rewriter.replace(op, combined.results[count:])
    return True


def _append_branch(rewriter: Rewriter, target: Region, source: Region) -> None:
    if target.is_empty or source.is_empty:
        target.take_blocks(source)
        return
    first, second = target.entry.terminator, source.entry.terminator
    rewriter.merge_blocks(source.entry, target.entry)
    rewriter.location = second.location
    rewriter.move_to_end(target.entry)
    rewriter.create(YIELD, [first.operands + second.operands])
    rewriter.erase(first)
    rewriter.erase(second)


def combine_nested(op: Operation, rewriter: Rewriter) -> bool:
    """An if that only holds another is an if on both conditions."""
    body = op.body
    inner = body.first
    if inner is None or inner.definition is not IF or inner.next is not body.last:
        return False
    if not _does_nothing(op.regions[1]) or not _does_nothing(inner.regions[1]):
        return False
    if comes_from_poison(inner.operands[0]):
        return False  # the outer if may be what keeps the program from branching on it
    if_true, if_false = _yielded(op.regions[0]).copy(), _yielded(op.regions[1])
    from_outside: list[int] = []
    for index, value in enumerate(if_true):
        if value.op is not inner:
            from_outside.append(index)
        elif _yielded(inner.regions[1])[value.index] is if_false[index]:
            if_true[index] = _yielded(inner.regions[0])[value.index]
        else:
            return False
    condition = op.operands[0]
    both = rewriter.create(arith.ANDI, [condition, inner.operands[0]], [condition.type]).result
    combined = rewriter.create(IF, [both], op.result_types)
    results = combined.results.copy()
    rewriter.move_before(combined)
    for index in from_outside:
        results[index] = _select(rewriter, condition, if_true[index], if_false[index])
    rewriter.merge_blocks(inner.body, combined.regions[0].add_block())
    _yield_instead(rewriter, combined.body, if_true)
    if if_false:
        rewriter.move_to_end(combined.regions[1].add_block())
        rewriter.create(YIELD, [if_false])
    rewriter.replace(op, results)
    return True


def _uses_inside(condition: Value, op: Operation) -> list[tuple[Operation, int]]:
    """Each user and operand index, newest first."""
    uses: list[tuple[Operation, int]] = []
    use = condition.first_use
    for _ in range(_FEW_USES):
        if use is None:
            return uses
        if use.owner is not op and op.contains(use.owner):
            uses.append((use.owner, use.index))
        use = use.next
    # Going through all the uses for each if on a condition would take quadratic time, and so would searching an if
    # each time that it swallows the next.
    following = op.next
    if not uses and following is not None and following.definition is IF and following.operands[0] is condition:
        return uses
    users = [inner for region in op.regions for inner in region.walk()]
    return [(user, at) for user in reversed(users) for at, operand in enumerate(user.operands) if operand is condition]


def propagate_condition(op: Operation, rewriter: Rewriter) -> bool:
    """Inside a branch, the condition is known."""
    condition = op.operands[0]
    if condition.has_one_use or condition.constant is not None:
        return False
    constants: dict[bool, Value] = {}
    for user, index in _uses_inside(condition, op):
        holds = op.regions[0].contains(user.parent)
        if holds not in constants:
            constants[holds] = arith.constant(rewriter, TRUE if holds else FALSE)
        rewriter.set_operand(user, index, constants[holds])
    return len(constants) > 0


def select_outside_values(op: Operation, rewriter: Rewriter) -> bool:
    """A choice between two values that neither branch computes is an `arith.select`."""
    if not op.results:
        return False
    then, otherwise = op.regions[0].entry, op.regions[1].entry
    if_true, if_false = then.terminator.operands, otherwise.terminator.operands
    computed = [
        index
        for index in range(len(if_true))
        if if_true[index].defining_block is then or if_false[index].defining_block is otherwise
    ]
    if len(computed) == op.result_count:
        return False
    condition = op.operands[0]
    smaller = rewriter.create(IF, [condition], [if_true[index].type for index in computed])
    for index, region in enumerate(smaller.regions):
        region.take_blocks(op.regions[index])
    rewriter.move_before(smaller)
    kept = dict(zip(computed, smaller.results, strict=True))
    results: list[Value] = []
    for index, value in enumerate(if_true):
        if index in kept:
            results.append(kept[index])
        else:
            results.append(value if value is if_false[index] else _select(rewriter, condition, value, if_false[index]))
    _yield_instead(rewriter, then, [if_true[index] for index in computed])
    _yield_instead(rewriter, otherwise, [if_false[index] for index in computed])
    rewriter.replace(op, results)
    return True


def remove_empty_else(op: Operation, rewriter: Rewriter) -> bool:
    if op.results or op.regions[1].is_empty or not _does_nothing(op.regions[1]):
        return False
    rewriter.create(IF, op.operands, [], op.attributes).regions[0].take_blocks(op.regions[0])
    rewriter.erase(op)
    return True


def yield_condition(op: Operation, rewriter: Rewriter) -> bool:
    """A result that is true from one branch and false from the other is the condition, or its negation."""
    changed = False
    for result in op.results:
        if_true = _yielded(op.regions[0])[result.index].constant
        if (if_true is not TRUE and if_true is not FALSE) or not result.is_used:
            continue
        if _yielded(op.regions[1])[result.index].constant is (FALSE if if_true is TRUE else TRUE):
            condition = op.operands[0]
            if if_true is FALSE:
                condition = rewriter.create(
                    arith.XORI, [condition, arith.constant(rewriter, TRUE)], [result.type]
                ).result
            result.replace_uses(condition)
            changed = True
    return changed
