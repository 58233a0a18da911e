"""Rewrites of loops that carry tensors."""

from __future__ import annotations

from pyasyncopt.dialects.common.tensor_casts import before_forgetting, cast_to, rebuilt, replace_casting
from pyasyncopt.dialects.scf.ops import FOR
from pyasyncopt.ir.dialect import find_op
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value, types_of
from pyasyncopt.ir.shaped import is_tensor
from pyasyncopt.rewrite.retyping import would_verify
from pyasyncopt.rewrite.rewriter import Rewriter


def _updates_fit(forall: Operation, output: Value, type: Type) -> bool:
    """Whether the slices that go into a shared `output` would lie within that `type`."""
    return all(
        would_verify(update, [update.operands[0].type, type, *update.operand_types[2:]], update.result_types)
        for update in forall.body.terminator.body.ops
        if update.operands[1:2] == [output]
    )


def carry_static_tensors(op: Operation, rewriter: Rewriter) -> bool:
    """A loop that starts from a cast that forgets sizes carries its source, and casts inside and after."""
    if not any(map(is_tensor, op.result_types)):
        return False
    first = len(op.operands) - len(op.results)
    sources = {result.index: before_forgetting(op.operands[first + result.index]) for result in op.results}
    changed = [index for index, source in sources.items() if source.type is not op.results[index].type]
    if op.definition is FOR:
        changed = [index for index in changed if op.results[index].has_one_use][:1]
    else:
        shared = op.body.arguments[len(op.body.arguments) - len(op.results) :]
        changed = [index for index in changed if _updates_fit(op, shared[index], sources[index].type)]
    if not changed:
        return False
    operands = op.operands.copy()
    for index in changed:
        operands[first + index] = sources[index]
    loop = rebuilt(rewriter, op, operands, types_of(operands[first:]))
    body, terminator = loop.body, loop.body.terminator
    rewriter.move_to_start(body)
    for index in changed:
        argument = body.arguments[index - len(op.results)]
        uses, argument.type = argument.uses(), sources[index].type
        forgetful = cast_to(rewriter, argument, op.results[index].type)
        for use in uses:
            if use.owner.parent_op is not terminator or use.index == 0:  # but for the destination of a slice
                rewriter.set_operand(use.owner, use.index, forgetful)
    if op.definition is FOR:
        rewriter.move_before(terminator)
        index = changed[0]
        rewriter.set_operand(terminator, index, cast_to(rewriter, terminator.operands[index], sources[index].type))
    rewriter.move_after(loop)
    return replace_casting(rewriter, op, loop.results)


def run_forall_once(op: Operation, rewriter: Rewriter, variables: list[Value]) -> None:
    """The slices of its one iteration become plain insertions."""
    results, terminator = op.group("outputs"), op.body.terminator
    updates = [(update, update.value("dest").index - len(variables)) for update in terminator.body.ops]
    rewriter.inline_block_before(op.body, op, variables + results)
    for update, index in updates:
        insertion = find_op("tensor.insert_slice")
        assert insertion is not None
        operands = [update.operands[0], results[index], *update.operands[2:]]
        new = Operation(insertion, op.location, operands, [results[index].type], update.attributes.copy())
        results[index] = rewriter.insert(new).result
    rewriter.replace(op, results)
    rewriter.erase(terminator)
