"""Rewrites of `scf.parallel` and `scf.forall`."""

from __future__ import annotations

from pyasyncopt.dialects.common.mixed_indices import Mixed, constant_folded, set_mixed_values
from pyasyncopt.dialects.scf.iteration import as_value, bounds_of, trip_count
from pyasyncopt.dialects.scf.ops import FORALL, FORALL_LISTS, PARALLEL, REDUCE
from pyasyncopt.dialects.scf.tensor_patterns import run_forall_once
from pyasyncopt.ir.attributes import ArrayAttr
from pyasyncopt.ir.cloning import clone_region
from pyasyncopt.ir.operation import Block, Operation, Value
from pyasyncopt.ir.traits import FOREIGN
from pyasyncopt.rewrite.rewriter import Rewriter


def _trip_counts(bounds: list[list[Mixed]]) -> list[int | None]:
    return [trip_count(lower, upper, step) for lower, upper, step in zip(*bounds, strict=True)]


def _inits(op: Operation) -> list[Value]:
    return op.operands[len(op.operands) - op.result_count :]


def _clone_ops(rewriter: Rewriter, block: Block, mapping: dict[Value, Value]) -> list[Value]:
    """Copies all but the terminator, and gives the operands that its copy would have."""
    for op in block.ops[:-1]:
        rewriter.clone(op, mapping)
    return [mapping.get(operand, operand) for operand in block.terminator.operands]


def remove_trivial_dimensions(op: Operation, rewriter: Rewriter) -> bool:
    """A loop with an empty dimension does nothing, and a dimension of one iteration is no loop."""
    mapping = op.attributes.get("mapping") if op.definition is FORALL else None
    if isinstance(mapping, ArrayAttr) and mapping.values:
        return False
    bounds = bounds_of(op)
    counts = _trip_counts(bounds)
    if 0 in counts:
        rewriter.replace(op, _inits(op))
        return True
    kept = [dimension for dimension, count in enumerate(counts) if count != 1]
    if kept and len(kept) == len(counts):
        return False
    if not kept and op.definition is FORALL and any(inner.has(FOREIGN) for inner in op.body.terminator.body.ops):
        return False  # what they come to is not known
    fixed = {
        op.body.arguments[dimension]: as_value(rewriter, bounds[0][dimension])
        for dimension, count in enumerate(counts)
        if count == 1
    }
    if kept:
        _narrow(op, rewriter, [[entries[dimension] for dimension in kept] for entries in bounds], fixed)
    elif op.definition is FORALL:
        run_forall_once(op, rewriter, list(fixed.values()))
    else:
        _run_once(op, rewriter, fixed)
    return True


def _narrow(op: Operation, rewriter: Rewriter, bounds: list[list[Mixed]], fixed: dict[Value, Value]) -> None:
    if op.definition is FORALL:
        loop = rewriter.create(FORALL, [None, None, None, _inits(op)], op.result_types, op.attributes)
        _set_forall_bounds(loop, bounds)
    else:
        values = [[as_value(rewriter, entry) for entry in entries] for entries in bounds]
        loop = rewriter.create(PARALLEL, [*values, _inits(op)], op.result_types)
    clone_region(op.regions[0], loop.regions[0], fixed)
    for inner in loop.regions[0].walk():
        rewriter.modified(inner)
    rewriter.replace(op, loop.results)


def _run_once(op: Operation, rewriter: Rewriter, mapping: dict[Value, Value]) -> None:
    reduced = _clone_ops(rewriter, op.body, mapping)
    results: list[Value] = []
    for index, init in enumerate(_inits(op)):
        reduction = op.body.terminator.regions[index].entry
        mapping.update(zip(reduction.arguments, (init, reduced[index]), strict=True))
        results += _clone_ops(rewriter, reduction, mapping)
    rewriter.replace(op, results)


def merge_nested(op: Operation, rewriter: Rewriter) -> bool:
    """A `scf.parallel` that only holds another is one loop over the dimensions of both."""
    body = op.body
    inner = body.first
    if inner is None or inner.definition is not PARALLEL or inner.next is not body.last:
        return False
    if op.results or inner.results or any(bound.block is body for bound in inner.operands):
        return False
    loop = rewriter.create(
        PARALLEL, [op.group(name) + inner.group(name) for name in ("lowerBound", "upperBound", "step")], []
    )
    variables = body.arguments + inner.body.arguments
    merged = loop.regions[0].add_block([variable.type for variable in variables], op.location)
    rewriter.move_to_end(merged)
    _clone_ops(rewriter, inner.body, dict(zip(variables, merged.arguments, strict=True)))
    rewriter.create(REDUCE, [])
    rewriter.erase(op)
    return True


def _set_forall_bounds(op: Operation, bounds: list[list[Mixed]]) -> None:
    for (group, static), entries in zip(FORALL_LISTS, bounds, strict=True):
        set_mixed_values(op, group, static, entries)


def make_bounds_static(op: Operation, rewriter: Rewriter) -> bool:
    bounds = bounds_of(op)
    folded = [[constant_folded(entry) for entry in entries] for entries in bounds]
    if folded == bounds:
        return False
    _set_forall_bounds(op, folded)
    rewriter.modified(op)
    return True


def _only_updates(user: Operation, output: Value) -> bool:
    return "dest" in user.definition.groups and user.value("dest") is output and user.operands.count(output) == 1


def remove_idle_outputs(op: Operation, rewriter: Rewriter) -> bool:
    """A shared output of a `scf.forall` that is never updated, or never used, stays the tensor it started as."""
    body, outputs = op.body, _inits(op)
    shared = body.arguments[len(body.arguments) - len(outputs) :]
    updates = [[user for user in argument.users() if body.terminator.contains(user)] for argument in shared]
    unused = [index for index, result in enumerate(op.results) if result.first_use is None]
    idle = {index for index in range(len(shared)) if not updates[index]}
    idle.update(index for index in unused if all(_only_updates(user, shared[index]) for user in updates[index]))
    if not idle:
        return False
    for index in sorted(idle):
        for update in updates[index]:
            rewriter.erase(update)
        rewriter.replace_uses(shared[index], outputs[index])
        rewriter.replace_uses(op.result_at(index), outputs[index])
    body.erase_arguments({shared[index].index for index in idle})
    op.set_group("outputs", [output for index, output in enumerate(outputs) if index not in idle])
    rewriter.erase_results(op, idle)
    return True


def fix_induction_variables(op: Operation, rewriter: Rewriter) -> bool:
    """In a dimension of one iteration that has to stay, the variable is the lower bound."""
    bounds = bounds_of(op)
    changed = False
    for dimension, count in enumerate(_trip_counts(bounds)):
        variable = op.body.arguments[dimension]
        if count == 1 and variable.is_used:
            rewriter.replace_uses(variable, as_value(rewriter, bounds[0][dimension]))
            changed = True
    return changed
