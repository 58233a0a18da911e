"""Merges expansions and collapses with each other and with casts."""

from __future__ import annotations

from pyasyncopt.dialects import arith, memref
from pyasyncopt.dialects.common.mixed_indices import Mixed, constant_folded, mixed_values, split_mixed
from pyasyncopt.dialects.common.reassociation import group_size, groups_attr, groups_of
from pyasyncopt.dialects.memref.cast_folding import more_static_source
from pyasyncopt.dialects.memref.layout import has_identity_layout, ranked_type
from pyasyncopt.dialects.memref.reassociation import collapsed_type, expanded_type
from pyasyncopt.dialects.memref.rewrites.regrouping import groups_between, groups_through, nested_groups
from pyasyncopt.dialects.memref.rewrites.retyping import replace_with_cast, static_values
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.rewrite.rewriter import Rewriter


@memref.EXPAND_SHAPE.folder
@memref.COLLAPSE_SHAPE.folder
def fold_round_trip(op: Operation, constants: list[Attribute | None]) -> Value | None:
    source, type = op.operands[0], ranked_type(op.result)
    if source.type is type:
        return source
    is_collapse = op.definition is memref.COLLAPSE_SHAPE
    inverse = source.defined_by(memref.EXPAND_SHAPE if is_collapse else memref.COLLAPSE_SHAPE)
    if inverse is None or inverse.operands[0].type is not type:
        return None
    if type.dynamic_count < 2:
        return inverse.operands[0]
    groups = groups_of(op)
    if groups != groups_of(inverse):
        return None
    # Two dynamic sizes in one group may have been split differently.
    is_determined = is_collapse or all([type.shape[dim] for dim in group].count(DYNAMIC) < 2 for group in groups)
    return inverse.operands[0] if is_determined else None


@memref.EXPAND_SHAPE.canonicalization
def merge_expansions(op: Operation, rewriter: Rewriter) -> bool:
    inner = _plain_producer(op, memref.EXPAND_SHAPE)
    if inner is None or len(groups_of(inner)) == len(groups_of(op)):
        return False
    groups = nested_groups(groups_of(op), groups_of(inner))
    rewriter.replace(op, [_expand(rewriter, inner.operands[0], groups, _output_shape(op), op.result.type)])
    return True


@memref.EXPAND_SHAPE.canonicalization
def merge_expansion_of_collapse(op: Operation, rewriter: Rewriter) -> bool:
    inner = _plain_producer(op, memref.COLLAPSE_SHAPE)
    if inner is None:
        return False
    source, before, after = inner.operands[0], ranked_type(inner.operands[0]), ranked_type(op.result)
    if before.rank > after.rank:
        groups = groups_through(before.shape, groups_of(inner), after.shape, groups_of(op))
        if groups is not None:
            rewriter.replace(op, [_collapse(rewriter, source, groups, after)])
        return groups is not None
    if before.rank < after.rank:
        groups = groups_through(after.shape, groups_of(op), before.shape, groups_of(inner))
        if groups is not None:
            rewriter.replace(op, [_expand(rewriter, source, groups, _output_shape(op), after)])
        return groups is not None
    return False


@memref.EXPAND_SHAPE.canonicalization
def bypass_cast_of_expanded(op: Operation, rewriter: Rewriter) -> bool:
    source = more_static_source(op.operands[0])
    if source is None:
        return False
    source_type, groups = ranked_type(source), groups_of(op)
    sizes = [constant_folded(size) for size in _output_shape(op)]
    shape = tuple(static_values(sizes))
    if tuple(group_size(shape, group) for group in groups) != source_type.shape:
        return False
    type = expanded_type(source_type, shape, groups)
    if type is op.result.type:
        rewriter.set_operand(op, 0, source)
    else:
        replace_with_cast(rewriter, op, _expand(rewriter, source, groups, sizes, type))
    return True


@memref.COLLAPSE_SHAPE.canonicalization
def merge_collapses(op: Operation, rewriter: Rewriter) -> bool:
    inner = _plain_producer(op, memref.COLLAPSE_SHAPE)
    if inner is None or len(groups_of(inner)) == len(groups_of(op)):
        return False
    groups = nested_groups(groups_of(inner), groups_of(op))
    rewriter.replace(op, [_collapse(rewriter, inner.operands[0], groups, op.result.type)])
    return True


@memref.COLLAPSE_SHAPE.canonicalization
def merge_collapse_of_expansion(op: Operation, rewriter: Rewriter) -> bool:
    inner = _plain_producer(op, memref.EXPAND_SHAPE)
    if inner is None:
        return False
    source, before, after = inner.operands[0], ranked_type(inner.operands[0]), ranked_type(op.result)
    shrinks = before.rank > after.rank
    fine, coarse = (inner, op) if shrinks else (op, inner)
    groups = groups_between(groups_of(fine), groups_of(coarse))
    if groups is None or before is after:
        return False
    if shrinks:
        rewriter.replace(op, [_collapse(rewriter, source, groups, after)])
    elif before.rank < after.rank:
        expanded = _output_shape(inner)
        sizes = [_product(rewriter, [expanded[dim] for dim in group]) for group in groups_of(op)]
        rewriter.replace(op, [_expand(rewriter, source, groups, sizes, after)])
    else:
        replace_with_cast(rewriter, op, source)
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
        replace_with_cast(rewriter, op, _collapse(rewriter, source, groups_of(op), type))
    return True


def _plain_producer(op: Operation, definition: OpDef) -> Operation | None:
    """The reshape of that kind behind the source of `op`, if no layout is involved."""
    inner = op.operands[0].defined_by(definition)
    return inner if inner is not None and has_identity_layout(ranked_type(inner.operands[0])) else None


def _output_shape(expansion: Operation) -> list[Mixed]:
    return mixed_values(expansion, "output_shape", "static_output_shape")


def _product(rewriter: Rewriter, sizes: list[Mixed]) -> Mixed:
    factor = 1
    product: Value | None = None
    for size in map(constant_folded, sizes):
        if isinstance(size, int):
            factor *= size
        else:
            product = size if product is None else rewriter.create(arith.MULI, [product, size]).result
    if product is None or factor == 1:
        return factor if product is None else product
    return rewriter.create(arith.MULI, [product, arith.constant_index(rewriter, factor)]).result


def _expand(rewriter: Rewriter, source: Value, groups: list[list[int]], sizes: list[Mixed], type: Type) -> Value:
    values, static = split_mixed(sizes)
    properties: dict[str, Attribute] = {"reassociation": groups_attr(groups), "static_output_shape": static}
    return rewriter.create(memref.EXPAND_SHAPE, [source, values], [type], properties).result


def _collapse(rewriter: Rewriter, source: Value, groups: list[list[int]], type: Type) -> Value:
    return rewriter.create(memref.COLLAPSE_SHAPE, [source], [type], {"reassociation": groups_attr(groups)}).result
