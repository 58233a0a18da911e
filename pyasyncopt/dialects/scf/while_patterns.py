"""Rewrites of `scf.while`. Its `before` region ends in a test, and its `after` region runs when that holds."""

from __future__ import annotations

from pyasyncopt.dialects import arith
from pyasyncopt.dialects.scf.ops import CONDITION, IF, WHILE
from pyasyncopt.ir.attributes import TRUE, bool_attr
from pyasyncopt.ir.operation import Operation, Value, types_of
from pyasyncopt.rewrite.rewriter import Rewriter


def propagate_truth(op: Operation, rewriter: Rewriter) -> bool:
    """The condition is true where it is handed to the `after` region."""
    tested = op.body.terminator.operands
    true: Value | None = None
    for argument in op.regions[1].arguments:
        if tested[argument.index + 1] is tested[0] and argument.is_used:
            true = true or arith.constant(rewriter, TRUE)
            rewriter.replace_uses(argument, true)
    return true is not None


def fold_repeated_comparison(op: Operation, rewriter: Rewriter) -> bool:
    """The comparison that was tested, or its inverse, is known in the `after` region."""
    tested = op.body.terminator.operands
    comparison = tested[0].defined_by(arith.CMPI)
    if comparison is None:
        return False
    predicate = comparison.attributes["predicate"]
    changed = False
    for argument in op.regions[1].arguments:
        for side in (0, 1):
            if tested[argument.index + 1] is not comparison.operands[side]:
                continue
            for again in argument.users():
                if again.definition is not arith.CMPI or again.operands[1 - side] is not comparison.operands[1 - side]:
                    continue
                if again.attributes["predicate"] in (predicate, arith.inverse_predicate(predicate)):
                    known = bool_attr(again.attributes["predicate"] is predicate)
                    rewriter.replace_with_new(again, arith.CONSTANT, [], attributes={"value": known})
                    changed = True
    return changed


def align_arguments(op: Operation, rewriter: Rewriter) -> bool:
    """Where the test hands on the arguments of its region in another order, it keeps their order instead."""
    before, test = op.body, op.body.terminator
    handed = test.operands[1:]
    if len(handed) != len(before.arguments) or handed == before.arguments or set(handed) != set(before.arguments):
        return False
    rewriter.move_before(test)
    rewriter.replace_with_new(test, CONDITION, [test.operands[0], before.arguments])
    rewriter.move_before(op)
    loop = rewriter.create(WHILE, [op.operands], before.argument_types)
    new_before, new_after = [region.add_block(loop.result_types, op.location) for region in loop.regions]
    rewriter.merge_blocks(before, new_before, new_before.arguments)
    rewriter.merge_blocks(op.regions[1].entry, new_after, [new_after.arguments[value.index] for value in handed])
    rewriter.replace(op, [loop.results[value.index] for value in handed])
    return True


def move_if_down(op: Operation, rewriter: Rewriter) -> bool:
    """An if on the loop's condition, just ahead of the test, is the start of the `after` region."""
    before, after = op.body, op.regions[1].entry
    test = before.terminator
    guarded = test.previous
    if guarded is None or guarded.definition is not IF or guarded.operands[0] is not test.operands[0]:
        return False
    then, otherwise = guarded.body, guarded.regions[1].first
    if otherwise is not None and otherwise.first is not otherwise.last:
        return False
    for index, value in enumerate(test.operands[1:]):
        if value.op is guarded and otherwise is not None:
            rewriter.set_operand(test, index + 1, otherwise.terminator.operands[value.index])
            rewriter.replace_uses(after.arguments[index], then.terminator.operands[value.index])
    needed = [value for value in then.region.captured_values() if value.defining_block is before]
    loop = rewriter.create(WHILE, [op.operands], op.result_types + types_of(needed))
    for index, region in enumerate(loop.regions):
        region.take_blocks(op.regions[index])
    test.replace_operands(len(test.operands), len(test.operands), needed)
    rewriter.modified(test)
    for value in needed:
        argument = after.add_argument(value.type, op.location)
        for use in value.uses():
            if then.region.contains(use.owner.parent) or after.region.contains(use.owner.parent):
                rewriter.set_operand(use.owner, use.index, argument)
    rewriter.erase(then.terminator)
    rewriter.inline_block(then, after, after.first)
    rewriter.erase(guarded)
    rewriter.replace(op, loop.results[: op.result_count])
    return True
