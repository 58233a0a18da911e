"""Folds and patterns of loops and conditionals."""

from __future__ import annotations

from itertools import groupby

from pyasyncopt.dialects.affine.arithmetic import APPLY
from pyasyncopt.dialects.affine.control import BOUNDS, FOR, IF, condition_of, loop_bound
from pyasyncopt.dialects.affine.parallel import PARALLEL, parallel_bounds
from pyasyncopt.dialects.affine.rewrites.bound_maps import BoundMap
from pyasyncopt.dialects.affine.rewrites.flattening import ONE, ZERO
from pyasyncopt.dialects.affine.rewrites.ranges import constant_bounds, drop_losing_results
from pyasyncopt.ir.affine import AffineMap, IntegerSet
from pyasyncopt.ir.attributes import AffineMapAttr, IntegerSetAttr
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.rewrite.rewriter import Rewriter


@FOR.folder
def _fold_for(op: Operation, constants: list[Attribute | None]) -> list[Value] | Operation | None:
    changes = [_simplify_bound(op, side) for side in BOUNDS]
    return _known_results(op) or (op if any(changes) else None)


def _simplify_bound(loop: Operation, side: str) -> bool:
    map, operands = loop_bound(loop, side)
    if map.single_constant is not None and not operands:
        return False
    bound = BoundMap(map, operands)
    bound = _constant_bound(bound, side) or bound
    if side == "upper":  # mlir-opt's order of steps shows in the result
        drop_losing_results(bound, wants_greatest=False)
    bound.compose()
    bound.canonicalize()
    if side == "lower":
        drop_losing_results(bound, wants_greatest=True)
    bound.results = [result for result, _ in groupby(bound.results)]
    if bound.map is map:
        return False
    loop.attributes[f"{side}BoundMap"] = AffineMapAttr.get(bound.map)
    loop.set_group(f"{side}BoundOperands", bound.operands)
    return True


def _constant_bound(bound: BoundMap, side: str) -> BoundMap | None:
    try:
        numbers = [number for number in bound.constants() if number is not None]
    except ZeroDivisionError:
        return None
    if len(numbers) != len(bound.results):
        return None
    return BoundMap(AffineMap.constant(max(numbers) if side == "lower" else min(numbers)), [])


def _trip_count(loop: Operation) -> int | None:
    (lower, upper), step = constant_bounds(loop), loop.integer("step")
    return None if lower is None or upper is None or step < 1 else max(0, -((lower - upper) // step))


def _known_results(loop: Operation) -> list[Value] | None:
    """Those of a loop that never runs, or that only yields."""
    inits, trips, body = loop.group("inits"), _trip_count(loop), loop.body
    if trips == 0:
        return inits
    if body.first is not body.last:
        return None
    results: list[Value] = []
    for position, value in enumerate(body.terminator.operands):
        is_argument = value.block is body
        if is_argument and (value.index == 0 or (value.index != position + 1 and trips != 1)):
            return None
        if not is_argument and trips is None:
            return None
        results.append(inits[value.index - 1] if is_argument else value)
    return results


@PARALLEL.folder
def _fold_parallel(op: Operation, constants: list[Attribute | None]) -> Operation | None:
    bounds = {side: BoundMap(*parallel_bounds(op, side)) for side in BOUNDS}
    for bound in bounds.values():
        bound.compose()
    if all(bound.equals(*parallel_bounds(op, side)) for side, bound in bounds.items()):
        return None
    for side, bound in bounds.items():
        op.attributes[f"{side}BoundsMap"] = AffineMapAttr.get(bound.map)
    op.set_operands(bounds["lower"].operands + bounds["upper"].operands)
    return op


@IF.folder
def _fold_if(op: Operation, constants: list[Attribute | None]) -> Operation | None:
    condition = condition_of(op)
    constraints = AffineMap.get(condition.dim_count, condition.symbol_count, condition.constraints)
    bound = BoundMap(constraints, op.operands)
    if any(operand.defined_by(APPLY) for operand in op.operands):
        bound.compose()
    bound.canonicalize()
    if bound.equals(constraints, op.operands):
        return None
    simpler = IntegerSet.get(len(bound.dims), len(bound.symbols), tuple(bound.results), condition.equalities)
    op.attributes["condition"] = IntegerSetAttr.get(simpler)
    op.set_operands(bound.operands)
    return op


@IF.canonicalization
def remove_empty_else(op: Operation, rewriter: Rewriter) -> bool:
    block = op.regions[1].first
    if block is None or block.first is not block.last or op.results:
        return False
    rewriter.erase_block(block)
    rewriter.modified(op)
    return True


@IF.canonicalization
def inline_known_branch(op: Operation, rewriter: Rewriter) -> bool:
    """The condition is `0 == 0` or `1 == 0`."""
    condition = condition_of(op)
    if condition.equalities != (True,) or condition.constraints[0] not in (ZERO, ONE):
        return False
    block = op.regions[0 if condition.constraints[0] is ZERO else 1].first
    if block is None:
        rewriter.erase(op)
        return True
    terminator = block.terminator
    rewriter.inline_block_before(block, op)
    rewriter.replace(op, terminator.operands)
    rewriter.erase(terminator)
    return True
