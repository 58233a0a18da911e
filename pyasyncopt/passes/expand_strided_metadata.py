"""`-expand-strided-metadata`: makes the arithmetic of views explicit.

Each `subview`, `expand_shape` and `collapse_shape` becomes a `reinterpret_cast` of its source's buffer, and each
`extract_strided_metadata` is traced back as far as the memref's origin is known.
"""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import arith, memref
from pyasyncopt.dialects.affine.rewrites.building import apply_folded
from pyasyncopt.dialects.common.mixed_indices import Mixed
from pyasyncopt.dialects.common.slices import slice_lists
from pyasyncopt.dialects.memref.expansion.metadata import (
    RESOLVERS,
    Metadata,
    as_reinterpret_cast,
    extract,
    known_metadata,
    reinterpret,
)
from pyasyncopt.dialects.memref.layout import has_identity_layout, is_strided, ranked_type
from pyasyncopt.ir.affine_expr import AffineExpr
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.passes.context import PassContext
from pyasyncopt.rewrite.greedy import GreedyConfig, Pattern, rewrite_greedily
from pyasyncopt.rewrite.rewriter import Rewriter


def run(op: Operation, context: PassContext) -> None:
    rewrite_greedily(op, GreedyConfig(top_down=False, region_simplify="aggressive", patterns=_PATTERNS))


def _reinterpret_view(op: Operation, rewriter: Rewriter) -> bool:
    view = as_reinterpret_cast(rewriter, op)
    if view is not None:
        rewriter.replace(op, [view])
    return view is not None


def _point_at_source(op: Operation, rewriter: Rewriter) -> bool:
    """For `extract_aligned_pointer_as_index`: these views share their source's pointer."""
    view = op.operands[0].op
    if view is None or view is op or view.definition not in (memref.SUBVIEW, memref.REINTERPRET_CAST):
        return False
    rewriter.set_operand(op, 0, view.operands[0])
    return True


def _trace_back(op: Operation, rewriter: Rewriter) -> bool:
    origin = op.operands[0].op
    if origin is None or origin is op:
        return False
    kind = origin.definition
    if kind in (memref.ALLOC, memref.ALLOCA, memref.GET_GLOBAL):
        return _describe_buffer(op, origin, rewriter)
    if kind is memref.EXTRACT_STRIDED_METADATA:
        return _replace(op, rewriter, op.operands[0], [0])
    if not origin.operands or not is_strided(origin.operands[0].type):
        return False
    source = origin.operands[0]
    if kind is memref.ASSUME_ALIGNMENT:
        rewriter.replace(op, extract(rewriter, source).results)
        return True
    if kind is memref.MEMORY_SPACE_CAST:
        base, *extents = extract(rewriter, source).results
        moved = rewriter.create(kind, [base], [op.results[0].type]).result if op.results[0].is_used else None
        return _replace(op, rewriter, moved, [*extents])
    if kind is memref.REINTERPRET_CAST:
        offsets, sizes, strides = slice_lists(origin)
        view = Metadata(extract(rewriter, source).results[0], offsets[0], sizes, strides)
    elif kind is memref.CAST:
        view = known_metadata(ranked_type(origin.result), extract(rewriter, source))
    elif kind in RESOLVERS:
        view = RESOLVERS[kind](rewriter, origin)
    else:
        return False
    return _replace(op, rewriter, view.base, [view.offset, *view.sizes, *view.strides])


def _describe_buffer(op: Operation, origin: Operation, rewriter: Rewriter) -> bool:
    type, base_type = ranked_type(origin.result), op.results[0].type
    if not has_identity_layout(type):
        return False
    dynamic = iter(origin.operands)
    sizes: list[Mixed] = [next(dynamic) if size == DYNAMIC else size for size in type.shape]
    strides: list[Mixed] = [1] * type.rank
    inner = AffineExpr.constant(1)
    for dim in range(type.rank - 2, -1, -1):
        inner *= AffineExpr.symbol(type.rank - 2 - dim)
        strides[dim] = apply_folded(rewriter, inner, sizes[dim + 1 :])
    base: Value | None = origin.result
    if not op.results[0].is_used and origin.definition is not memref.GET_GLOBAL:
        base = None
    elif type is not base_type:
        base = reinterpret(rewriter, base_type, Metadata(origin.result, 0, [], []))
    return _replace(op, rewriter, base, [0, *sizes, *strides])


def _replace(op: Operation, rewriter: Rewriter, base: Value | None, extents: list[Mixed]) -> bool:
    values = [entry if isinstance(entry, Value) else arith.constant_index(rewriter, entry) for entry in extents]
    rewriter.replace(op, [base, *values])
    return True


_PATTERNS: Final[dict[OpDef, list[Pattern]]] = {
    **{kind: [_reinterpret_view] for kind in RESOLVERS},
    memref.EXTRACT_ALIGNED_POINTER_AS_INDEX: [_point_at_source],
    memref.EXTRACT_STRIDED_METADATA: [_trace_back],
}
