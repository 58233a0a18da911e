"""Folds and patterns of the ops that have one map: `apply`, `min`, `max`, and the memory accesses."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import memref, ub
from pyasyncopt.dialects.affine.accesses import LOAD, PREFETCH, STORE, VECTOR_LOAD, VECTOR_STORE
from pyasyncopt.dialects.affine.arithmetic import APPLY, MAX, MIN
from pyasyncopt.dialects.affine.dialect import map_of
from pyasyncopt.dialects.affine.dma import DMA_START, DMA_WAIT
from pyasyncopt.dialects.affine.rewrites.bound_maps import BoundMap, may_feed_itself
from pyasyncopt.dialects.affine.rewrites.flattening import MAX_SIZE, ONE, Terms, linear_terms, weighted_sum
from pyasyncopt.dialects.affine.rewrites.ranges import simplify_divisions
from pyasyncopt.dialects.memref.cast_folding import bypass_casts, fold_cast_operands
from pyasyncopt.ir.affine_expr import CONSTANT, DIM, SYMBOL, AffineExpr
from pyasyncopt.ir.attributes import AffineMapAttr, IntegerAttr, SymbolRefAttr
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.symbols import nearest_symbol_table, symbol_name
from pyasyncopt.ir.types import INDEX
from pyasyncopt.rewrite.rewriter import Rewriter

# The end of a chain takes in all the links that it can. Each link doing so too would take quadratic time.
_MAX_LINK_SIZE: Final = 40


def _rebuild(op: Operation, rewriter: Rewriter, bound: BoundMap, definition: OpDef) -> bool:
    """Replaces `op` with one that has the map `bound`, unless that would change nothing."""
    split = len(op.operands) - map_of(op).input_count
    if definition is op.definition and bound.equals(map_of(op), op.operands[split:]):
        return False
    properties = {name: op.attributes[name] for name in definition.properties}
    properties["map"] = AffineMapAttr.get(bound.map)
    rewriter.replace_with_new(op, definition, op.operands[:split] + bound.operands, attributes=properties)
    return True


def _is_link(op: Operation) -> bool:
    """Whether it only feeds the next `affine.apply` of a chain."""
    use = op.result.first_use if op.definition is APPLY else None
    return use is not None and use.next is None and use.owner.definition is APPLY


def simplify_map(op: Operation, rewriter: Rewriter) -> bool:
    bound = BoundMap.of(op)
    bound.compose(_MAX_LINK_SIZE if _is_link(op) else MAX_SIZE)
    bound.canonicalize()
    bound.results = [simplify_divisions(bound, result) for result in bound.results]
    return _rebuild(op, rewriter, bound, op.definition)


@APPLY.folder
def _fold_apply(op: Operation, constants: list[Attribute | None]) -> Value | Attribute | None:
    bound = BoundMap.of(op)
    if bound.results[0].kind >= DIM:
        return bound.value_of(bound.results[0])
    try:
        number = bound.constants()[0]
    except ZeroDivisionError:
        return ub.POISON_VALUE
    return None if number is None else IntegerAttr.get(INDEX, number)


@MIN.folder
@MAX.folder
def _fold_extreme(op: Operation, constants: list[Attribute | None]) -> Value | Attribute | Operation | None:
    bound = BoundMap.of(op)
    try:
        numbers = bound.constants()
    except ZeroDivisionError:
        return None
    known = [number for number in numbers if number is not None]
    if len(known) == len(numbers):
        return IntegerAttr.get(INDEX, min(known) if op.definition is MIN else max(known))
    if len(numbers) == 1 and bound.results[0].kind == SYMBOL:
        return bound.value_of(bound.results[0])
    for position, number in enumerate(numbers):
        if number is not None:
            bound.results[position] = AffineExpr.constant(number)
    if bound.map is map_of(op):
        return None
    op.attributes["map"] = AffineMapAttr.get(bound.map)
    return op


def apply_single_result(op: Operation, rewriter: Rewriter) -> bool:
    return len(map_of(op).results) == 1 and _rebuild(op, rewriter, BoundMap.of(op), APPLY)


def drop_repeated_results(op: Operation, rewriter: Rewriter) -> bool:
    bound = BoundMap.of(op)
    bound.results = list(dict.fromkeys(bound.results))
    return _rebuild(op, rewriter, bound, op.definition)


def merge_nested_extremes(op: Operation, rewriter: Rewriter) -> bool:
    """`min(min(a, b), c)` is `min(c, a, b)`."""
    bound = BoundMap.of(op)
    own: list[AffineExpr] = []
    merged: list[AffineExpr] = []
    for result in bound.results:
        producer = bound.value_of(result).defined_by(op.definition) if result.kind >= DIM else None
        if producer is None or may_feed_itself(producer):
            own.append(result)
        else:
            merged += bound.adopt(BoundMap.of(producer))
    bound.results = own + merged
    return _rebuild(op, rewriter, bound, op.definition)


def _sparse_key(terms: Terms, ranks: dict[AffineExpr, int]) -> list[tuple[int, int, int]]:
    """Sorts as the list of all coefficients would, with the zeros left out."""
    present = sorted([(ranks[term], coefficient) for term, coefficient in terms.items() if coefficient])
    return [(1, -rank, factor) if factor > 0 else (-1, rank, factor) for rank, factor in present] + [(0, 0, 0)]


def sort_results(op: Operation, rewriter: Rewriter) -> bool:
    """Linear results go in the order of their coefficients."""
    bound = BoundMap.of(op)
    sums = [terms for terms in map(linear_terms, bound.results) if terms is not None]
    order = [*map(AffineExpr.dim, range(len(bound.dims))), *map(AffineExpr.symbol, range(len(bound.symbols))), ONE]
    ranks = {term: rank for rank, term in enumerate(order)}
    ordered = sorted(sums, key=lambda terms: _sparse_key(terms, ranks))
    if len(sums) != len(bound.results) or ordered == sums:
        return False
    bound.results = [weighted_sum(terms, sorted(terms, key=ranks.__getitem__)) for terms in ordered]
    return _rebuild(op, rewriter, bound, op.definition)


@LOAD.folder
def _fold_load(op: Operation, constants: list[Attribute | None]) -> Operation | Attribute | None:
    return bypass_casts(op, None) or _constant_element(op)


def _global_of(reference: Operation) -> Operation | None:
    """Globals tend to come first, so a scan costs less than indexing the table for each load."""
    name, table = reference.attribute("name", SymbolRefAttr).path[0], nearest_symbol_table(reference)
    op = None if table is None else table.body.first
    while op is not None and symbol_name(op) != name:
        op = op.next
    return op


def _constant_element(load: Operation) -> Attribute | None:
    """What `load` reads from a constant global."""
    reference = load.operands[0].defined_by(memref.GET_GLOBAL)
    variable = None if reference is None else _global_of(reference)
    if variable is None or "constant" not in variable.attributes:
        return None
    elements = variable.attributes.get("initial_value")
    if not isinstance(elements, DenseElementsAttr):
        return None
    position = 0
    if not elements.is_splat:
        for index, size in zip(map_of(load).results, elements.type.shape, strict=True):
            if index.kind != CONSTANT or not 0 <= index.value < size:
                return None
            position = position * size + index.value
    return elements.element(position)


@STORE.folder
def _fold_store(op: Operation, constants: list[Attribute | None]) -> Operation | None:
    return bypass_casts(op, op.operands[0])


for _definition in (PREFETCH, DMA_START, DMA_WAIT):
    _definition.folder(fold_cast_operands)
for _definition in (APPLY, LOAD, STORE, VECTOR_LOAD, VECTOR_STORE, PREFETCH):
    _definition.patterns += [simplify_map]
for _definition in (MIN, MAX):
    _definition.patterns += [
        apply_single_result,
        drop_repeated_results,
        merge_nested_extremes,
        simplify_map,
        sort_results,
    ]
