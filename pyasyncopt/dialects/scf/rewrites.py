"""The folds and canonicalization patterns of `scf`, in the order that they are tried."""

from __future__ import annotations

from pyasyncopt.dialects.common.tensor_casts import Destinations
from pyasyncopt.dialects.scf import flow_patterns, if_patterns, inlining, parallel_patterns, while_patterns
from pyasyncopt.dialects.scf.negation import swap_negated_branches
from pyasyncopt.dialects.scf.ops import EXECUTE_REGION, FOR, FORALL, IF, INDEX_SWITCH, PARALLEL, WHILE
from pyasyncopt.dialects.scf.tensor_patterns import carry_static_tensors
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation


@IF.folder
def _fold_if(op: Operation, constants: list[Attribute | None]) -> Operation | None:
    return op if swap_negated_branches(op) else None


EXECUTE_REGION.patterns += [inlining.inline_single_block, inlining.inline_blocks]
FOR.patterns += [inlining.remove_trivial_loop, carry_static_tensors]
INDEX_SWITCH.patterns += [inlining.inline_known_case]
IF.patterns += [
    if_patterns.combine_adjacent,
    if_patterns.combine_nested,
    if_patterns.propagate_condition,
    if_patterns.select_outside_values,
    if_patterns.remove_empty_else,
    inlining.inline_known_branch,
    if_patterns.yield_condition,
]
WHILE.patterns += [
    while_patterns.propagate_truth,
    while_patterns.fold_repeated_comparison,
    while_patterns.align_arguments,
    while_patterns.move_if_down,
]
PARALLEL.patterns += [parallel_patterns.remove_trivial_dimensions, parallel_patterns.merge_nested]
FORALL.implements(Destinations("outputs"))
FORALL.patterns += [
    carry_static_tensors,
    parallel_patterns.make_bounds_static,
    parallel_patterns.remove_idle_outputs,
    parallel_patterns.remove_trivial_dimensions,
    parallel_patterns.fix_induction_variables,
]

for _definition in (EXECUTE_REGION, FOR, IF, INDEX_SWITCH, WHILE):
    _definition.patterns += [
        flow_patterns.forward_only_origin,
        flow_patterns.merge_duplicate_inputs,
        flow_patterns.remove_dead_inputs,
    ]
