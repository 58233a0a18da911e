"""Simplifies subviews, byte views and transpositions."""

from __future__ import annotations

from pyasyncopt.dialects import memref
from pyasyncopt.dialects.common.mixed_indices import Mixed, constant_folded, static_values
from pyasyncopt.dialects.common.slices import overrun, slice_lists
from pyasyncopt.dialects.memref.cast_folding import bypass_casts, more_static_source
from pyasyncopt.dialects.memref.layout import ranked_type, strides_of
from pyasyncopt.dialects.memref.rewrites.retyping import (
    replace_casting_if_needed,
    replace_view,
    replace_with_cast,
    with_constant_sizes,
)
from pyasyncopt.dialects.memref.slices import dropped_dims, slice_type, without_dims
from pyasyncopt.ir.attributes import DYNAMIC, AffineMapAttr
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.rewrite.rewriter import Rewriter


@memref.SUBVIEW.folder
def fold_whole_subview(op: Operation, constants: list[Attribute | None]) -> Value | None:
    source, type = op.operands[0], ranked_type(op.result)
    if source.type is not type:
        return None
    strides, offset = strides_of(type)
    if type.has_static_shape and DYNAMIC not in [offset, *strides]:
        return source
    inner = source.defined_by(memref.SUBVIEW)
    if inner is None or not _is_dense_from_origin(op):
        return None
    return source if slice_lists(op)[1] == slice_lists(inner)[1] else None


def _is_dense_from_origin(subview: Operation) -> bool:
    offsets, _, steps = slice_lists(subview)
    return all(constant_folded(offset) == 0 for offset in offsets) and all(constant_folded(step) == 1 for step in steps)


@memref.SUBVIEW.canonicalization
def move_constant_operands_into_type(op: Operation, rewriter: Rewriter) -> bool:
    """As in mlir-opt, one application takes the constants of only one of the offsets, the sizes and the strides."""
    lists = slice_lists(op)
    for index, given in enumerate(lists):
        lists[index] = [constant_folded(entry) if index == 2 else _unless_negative(entry) for entry in given]
        if lists[index] != given:
            return _replace_subview(rewriter, op, op.operands[0], lists)
    return False


def _unless_negative(entry: Mixed) -> Mixed:
    folded = constant_folded(entry)
    return entry if isinstance(folded, int) and folded < 0 else folded


@memref.SUBVIEW.canonicalization
def bypass_cast_of_sliced(op: Operation, rewriter: Rewriter) -> bool:
    source = more_static_source(op.operands[0])
    if source is None or any(operand.constant_int is not None for operand in op.operands):
        return False
    return _replace_subview(rewriter, op, source, slice_lists(op))


def _replace_subview(rewriter: Rewriter, op: Operation, source: Value, lists: list[list[Mixed]]) -> bool:
    """Unless the new one would not be valid."""
    offsets, sizes, steps = [static_values(values) for values in lists]
    source_type = ranked_type(source)
    if 0 in steps or overrun(source_type.shape, offsets, sizes, steps):
        return False
    type = without_dims(slice_type(source_type, offsets, sizes, steps), dropped_dims(op))
    replace_view(rewriter, op, source, lists, type)
    return True


@memref.SUBVIEW.canonicalization
def forward_source_of_whole_subview(op: Operation, rewriter: Rewriter) -> bool:
    source = ranked_type(op.operands[0])
    if source.rank != ranked_type(op.result).rank or not _is_dense_from_origin(op):
        return False
    if [constant_folded(size) for size in slice_lists(op)[1]] != list(source.shape):
        return False
    replace_casting_if_needed(rewriter, op, op.operands[0])
    return True


@memref.VIEW.folder
def fold_view(op: Operation, constants: list[Attribute | None]) -> Value | Operation | None:
    source, type = op.operands[0], ranked_type(op.result)
    is_whole = source.type is type and type.has_static_shape and op.operands[1].constant_int == 0
    return source if is_whole else bypass_casts(op, None)


@memref.VIEW.canonicalization
def move_constant_sizes_into_type(op: Operation, rewriter: Rewriter) -> bool:
    type, sizes = with_constant_sizes(ranked_type(op.result), op.group("sizes"))
    if type is op.result.type:
        return False
    replace_with_cast(rewriter, op, rewriter.create(memref.VIEW, [*op.operands[:2], sizes], [type]).result)
    return True


@memref.TRANSPOSE.folder
def fold_transpose(op: Operation, constants: list[Attribute | None]) -> Value | Operation | None:
    source, permutation = op.operands[0], op.attribute("permutation", AffineMapAttr).value
    if permutation.is_identity and source.type is op.result.type:
        return source
    inner = source.defined_by(memref.TRANSPOSE)
    if inner is None or inner is op:
        return None
    composed = permutation.compose(inner.attribute("permutation", AffineMapAttr).value)
    op.attributes["permutation"] = AffineMapAttr.get(composed)
    op.set_operand(0, inner.operands[0])
    return op
