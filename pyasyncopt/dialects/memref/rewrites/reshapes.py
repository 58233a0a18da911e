"""Merges expansions and collapses with each other and with casts."""

from __future__ import annotations

from pyasyncopt.dialects import memref
from pyasyncopt.dialects.common.merging_reshapes import Reshapes, output_shape
from pyasyncopt.dialects.common.mixed_indices import constant_folded, static_values
from pyasyncopt.dialects.common.reassociation import group_size, groups_of
from pyasyncopt.dialects.memref.cast_folding import more_static_source
from pyasyncopt.dialects.memref.layout import has_identity_layout, ranked_type
from pyasyncopt.dialects.memref.reassociation import collapsed_type, expanded_type
from pyasyncopt.dialects.memref.rewrites.retyping import replace_with_cast
from pyasyncopt.ir.operation import Operation
from pyasyncopt.rewrite.rewriter import Rewriter

_RESHAPES = Reshapes(
    memref.EXPAND_SHAPE, memref.COLLAPSE_SHAPE, memref.CAST, lambda source: has_identity_layout(ranked_type(source))
)


@memref.EXPAND_SHAPE.canonicalization
def bypass_cast_of_expanded(op: Operation, rewriter: Rewriter) -> bool:
    source = more_static_source(op.operands[0])
    if source is None:
        return False
    source_type, groups = ranked_type(source), groups_of(op)
    sizes = [constant_folded(size) for size in output_shape(op)]
    shape = tuple(static_values(sizes))
    if tuple(group_size(shape, group) for group in groups) != source_type.shape:
        return False
    type = expanded_type(source_type, shape, groups)
    if type is op.result.type:
        rewriter.set_operand(op, 0, source)
    else:
        replace_with_cast(rewriter, op, _RESHAPES.expanded(rewriter, source, groups, sizes, type))
    return True


@memref.COLLAPSE_SHAPE.canonicalization
def bypass_cast_of_collapsed(op: Operation, rewriter: Rewriter) -> bool:
    source = more_static_source(op.operands[0])
    type = None if source is None else collapsed_type(ranked_type(source), groups_of(op))
    if source is None or type is None:
        return False
    if type is op.result.type:
        rewriter.set_operand(op, 0, source)
    else:
        replace_with_cast(rewriter, op, _RESHAPES.collapsed(rewriter, source, groups_of(op), type))
    return True
