"""Turns structured control flow into blocks and branches.

Each op's block is split at the op, and the op's own blocks go between the two halves.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.driver import Conversion
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.conversion.target import Target
from pyasyncopt.dialects import arith, cf, scf
from pyasyncopt.dialects.scf.iteration import as_value, bounds_of
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.families import DialectAttr
from pyasyncopt.ir.locations import Location
from pyasyncopt.ir.operation import Block, Operation, Region, Value
from pyasyncopt.ir.types import I64


def can_lower(op: Operation) -> bool:
    """Every `scf` op that is no terminator can be, apart from a `scf.forall` over tensors."""
    return op.definition in TO_BRANCHES and not (op.definition is scf.FORALL and op.results)


def to_branches(ops: list[Operation]) -> None:
    """Lowers just these ops, given in post-order. The ops that were inside them stay as they are."""
    patterns = Patterns(otherwise=_lower)
    # Splitting a block costs a step for each op after the split, so the last op goes first.
    Conversion(Target(illegal=list(TO_BRANCHES)), patterns).convert_each(ops[::-1])


def _lower(op: Operation, operands: list[Value], converter: Converter) -> bool:
    if not can_lower(op):
        return False
    TO_BRANCHES[op.definition](op)
    return True


def _replace(op: Operation, values: list[Value]) -> None:
    for result in op.results:
        result.replace_uses(values[result.index])
    op.discard()


def _split_at(op: Operation) -> tuple[Builder, Block]:
    """A builder at the end of what comes before `op`, and the block of `op` and the rest."""
    head = op.block
    return Builder.at_end(head, op.location), head.split_before(op)


def _add_results(op: Operation, block: Block) -> list[Value]:
    return [block.add_argument(result.type, op.location) for result in op.results]


def _inline(region: Region, before: Block) -> Block:
    entry = region.entry
    before.region.take_blocks(region, before)
    return entry


def _exit_of(region: Region) -> Operation:
    assert region.last is not None
    return region.last.terminator


def _branch_instead(terminator: Operation, target: Block) -> Operation:
    branch = cf.branch(Builder.ahead_of(terminator), target, terminator.operands)
    terminator.erase()
    return branch


def _inline_yielding_to(region: Region, target: Block, location: Location | None) -> Block:
    """Without a `location`, each branch has that of the yield it replaces."""
    for block in region.blocks:
        terminator = block.terminator
        if terminator.definition is scf.YIELD:
            _branch_instead(terminator, target).location = location or terminator.location
    return _inline(region, target)


def _keep_loop_annotations(loop: Operation, latch: Operation) -> None:
    """LLVM reads its loop metadata from the back edge."""
    for name, attribute in loop.attribute_view.items():
        if isinstance(attribute, DialectAttr) and attribute.definition.dialect == "llvm":
            latch.attributes[name] = attribute


def _lower_for(op: Operation) -> None:
    start, bound, step = op.operands[:3]
    builder, tail = _split_at(op)
    header = op.body
    body = header.split_before(header.first)
    terminator = _exit_of(op.regions[0])
    _inline(op.regions[0], tail)
    cf.branch(builder, header, [start, *op.operands[3:]])

    variable = header.arguments[0]
    builder.move_before(terminator)
    stepped = builder.create(arith.ADDI, [variable, step], [variable.type]).result
    _keep_loop_annotations(op, cf.branch(builder, header, [stepped, *terminator.operands]))
    terminator.erase()

    builder.move_to_end(header)
    in_range = arith.compare(builder, "ult" if "unsignedCmp" in op.attribute_view else "slt", variable, bound)
    cf.cond_branch(builder, in_range, body, tail)
    _replace(op, header.arguments[1:])


def _lower_if(op: Operation) -> None:
    builder, join = _split_at(op)
    if op.results:
        tail = join.split_before(op)
        cf.branch(Builder.at_end(join, op.location), tail)
    results = _add_results(op, join)
    if_true, if_false = [
        join if region.is_empty else _inline_yielding_to(region, join, op.location) for region in op.regions
    ]
    cf.cond_branch(builder, op.operands[0], if_true, if_false)
    _replace(op, results)


def _lower_execute_region(op: Operation) -> None:
    builder, tail = _split_at(op)
    cf.branch(builder, _inline_yielding_to(op.regions[0], tail, op.location))
    _replace(op, _add_results(op, tail))


def _lower_index_switch(op: Operation) -> None:
    builder, tail = _split_at(op)
    cases = [_inline_yielding_to(region, tail, None) for region in op.regions[1:]]
    targets = [_inline_yielding_to(op.regions[0], tail, None), *cases]
    flag = builder.create(arith.INDEX_CAST, [op.operands[0]], [I64]).result
    cf.switch(builder, flag, op.integers("cases"), targets, [[] for _ in targets])
    _replace(op, _add_results(op, tail))


def _lower_while(op: Operation) -> None:
    before, after = op.regions
    condition, back = _exit_of(before), _exit_of(after)
    is_do_while = after.entry.first is back and back.operands == after.arguments
    builder, tail = _split_at(op)
    header = _inline(before, tail)
    cf.branch(builder, header, op.operands)
    body = header if is_do_while else _inline(after, tail)
    carried = condition.operands[1:]
    test = cf.cond_branch(Builder.ahead_of(condition), condition.operands[0], body, tail, carried)
    condition.erase()
    _keep_loop_annotations(op, test if is_do_while else _branch_instead(back, header))
    _replace(op, carried)


def _lower_loop_nest(op: Operation) -> None:
    """`scf.parallel` and `scf.forall` become a nest of `scf.for`, which runs their iterations in order."""
    builder = Builder.ahead_of(op)
    starts, bounds, steps = [[as_value(builder, entry) for entry in entries] for entries in bounds_of(op)]
    carried = op.operands[len(op.operands) - op.result_count :]
    loops: list[Operation] = []
    for variable, start, bound, step in zip(op.body.arguments, starts, bounds, steps, strict=True):
        loop = scf.for_loop(builder, start, bound, step, carried)
        if loops:
            loops[-1].body.terminator.set_operands(loop.results)
        loops.append(loop)
        variable.replace_uses(loop.body.arguments[0])
        carried = loop.body.arguments[1:]
        builder.move_before(loop.body.terminator)
    terminator = _exit_of(op.regions[0])
    if not loops:
        terminator.erase()
        op.block.take_ops(op.body, op)
        op.erase()
        return
    innermost = loops[-1]
    innermost.body.terminator.erase()
    Builder.ahead_of(terminator).create(scf.YIELD, [_inline_reductions(terminator, carried)])
    terminator.erase()
    innermost.body.take_ops(op.body)
    op.body.detach()
    innermost.regions[0].take_blocks(op.regions[0])
    _replace(op, loops[0].results)
    for loop in loops:
        _lower_for(loop)


def _inline_reductions(reduce: Operation, accumulators: list[Value]) -> list[Value]:
    combined: list[Value] = []
    for index, accumulator in enumerate(accumulators):
        body = reduce.regions[index].entry
        body.arguments[0].replace_uses(accumulator)
        body.arguments[1].replace_uses(reduce.operands[index])
        combined.append(body.terminator.operands[0])
        body.terminator.erase()
        reduce.block.take_ops(body, reduce)
    return combined


TO_BRANCHES: Final[dict[OpDef, Callable[[Operation], None]]] = {
    scf.EXECUTE_REGION: _lower_execute_region,
    scf.FOR: _lower_for,
    scf.FORALL: _lower_loop_nest,
    scf.IF: _lower_if,
    scf.INDEX_SWITCH: _lower_index_switch,
    scf.PARALLEL: _lower_loop_nest,
    scf.WHILE: _lower_while,
}
