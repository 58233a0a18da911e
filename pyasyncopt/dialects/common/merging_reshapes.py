"""Merges expansions and collapses with each other, on memrefs and on tensors."""

from __future__ import annotations

from collections.abc import Callable

from pyasyncopt.dialects import arith
from pyasyncopt.dialects.common.extents import shaped_type
from pyasyncopt.dialects.common.mixed_indices import Mixed, constant_folded, mixed_values, split_mixed
from pyasyncopt.dialects.common.reassociation import groups_attr, groups_of
from pyasyncopt.dialects.common.regrouping import groups_between, groups_through, nested_groups
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.rewrite.rewriter import Rewriter


class Reshapes:
    """Making one gives a dialect's two ops their fold and patterns. A source `is_plain` if it has no layout."""

    def __init__(self, expand: OpDef, collapse: OpDef, cast: OpDef, is_plain: Callable[[Value], bool]) -> None:
        self._expand, self._collapse, self._cast, self._is_plain = expand, collapse, cast, is_plain
        expand.fold = collapse.fold = self.fold_round_trip
        expand.patterns += [self.merge_expansions, self.merge_expansion_of_collapse]
        collapse.patterns += [self.merge_collapses, self.merge_collapse_of_expansion]

    def fold_round_trip(self, op: Operation, constants: list[Attribute | None]) -> Value | None:
        source, type = op.operands[0], shaped_type(op.result)
        if source.type is type:
            return source
        is_collapse = op.definition is self._collapse
        inverse = source.defined_by(self._expand if is_collapse else self._collapse)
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

    def merge_expansions(self, op: Operation, rewriter: Rewriter) -> bool:
        inner = self._plain_producer(op, self._expand)
        if inner is None or len(groups_of(inner)) == len(groups_of(op)):
            return False
        groups = nested_groups(groups_of(op), groups_of(inner))
        rewriter.replace(op, [self.expanded(rewriter, inner.operands[0], groups, output_shape(op), op.result.type)])
        return True

    def merge_expansion_of_collapse(self, op: Operation, rewriter: Rewriter) -> bool:
        inner = self._plain_producer(op, self._collapse)
        if inner is None:
            return False
        source, before, after = inner.operands[0], shaped_type(inner.operands[0]), shaped_type(op.result)
        if before.rank > after.rank:
            groups = groups_through(before.shape, groups_of(inner), after.shape, groups_of(op))
            if groups is not None:
                rewriter.replace(op, [self.collapsed(rewriter, source, groups, after)])
            return groups is not None
        if before.rank < after.rank:
            groups = groups_through(after.shape, groups_of(op), before.shape, groups_of(inner))
            if groups is not None:
                rewriter.replace(op, [self.expanded(rewriter, source, groups, output_shape(op), after)])
            return groups is not None
        return False

    def merge_collapses(self, op: Operation, rewriter: Rewriter) -> bool:
        inner = self._plain_producer(op, self._collapse)
        if inner is None or len(groups_of(inner)) == len(groups_of(op)):
            return False
        groups = nested_groups(groups_of(inner), groups_of(op))
        rewriter.replace(op, [self.collapsed(rewriter, inner.operands[0], groups, op.result.type)])
        return True

    def merge_collapse_of_expansion(self, op: Operation, rewriter: Rewriter) -> bool:
        inner = self._plain_producer(op, self._expand)
        if inner is None:
            return False
        source, before, after = inner.operands[0], shaped_type(inner.operands[0]), shaped_type(op.result)
        shrinks = before.rank > after.rank
        fine, coarse = (inner, op) if shrinks else (op, inner)
        groups = groups_between(groups_of(fine), groups_of(coarse))
        if groups is None or before is after:
            return False
        if shrinks:
            rewriter.replace(op, [self.collapsed(rewriter, source, groups, after)])
        elif before.rank < after.rank:
            expanded = output_shape(inner)
            sizes = [_product(rewriter, [expanded[dim] for dim in group]) for group in groups_of(op)]
            rewriter.replace(op, [self.expanded(rewriter, source, groups, sizes, after)])
        else:
            rewriter.replace_with_new(op, self._cast, [source])
        return True

    def _plain_producer(self, op: Operation, definition: OpDef) -> Operation | None:
        """The reshape of that kind behind the source of `op`, if no layout is involved."""
        inner = op.operands[0].defined_by(definition)
        return inner if inner is not None and self._is_plain(inner.operands[0]) else None

    def expanded(
        self, rewriter: Rewriter, source: Value, groups: list[list[int]], sizes: list[Mixed], type: Type
    ) -> Value:
        values, static = split_mixed(sizes)
        properties: dict[str, Attribute] = {"reassociation": groups_attr(groups), "static_output_shape": static}
        return rewriter.create(self._expand, [source, values], [type], properties).result

    def collapsed(self, rewriter: Rewriter, source: Value, groups: list[list[int]], type: Type) -> Value:
        return rewriter.create(self._collapse, [source], [type], {"reassociation": groups_attr(groups)}).result


def output_shape(expansion: Operation) -> list[Mixed]:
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
