"""Contractions, outer products, scans and reductions as steps on rows, in the order in which `-run` takes them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyasyncopt.dialects import arith, vector
from pyasyncopt.dialects.arith import building as scalars
from pyasyncopt.dialects.vector import building
from pyasyncopt.dialects.vector.contraction import iteration_mask_type, operand_loops, sums_first
from pyasyncopt.dialects.vector.dialect import ADD, KIND, can_combine, is_scalable, part_type, vector_type, with_axes
from pyasyncopt.dialects.vector.lowering.unrolling import Position, of_rows, part, positions
from pyasyncopt.dialects.vector.masks import masking_op
from pyasyncopt.ir.attributes import FloatAttr
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import VectorType, element_type
from pyasyncopt.ir.types import INDEX, FloatType, bit_width, is_signless
from pyasyncopt.rewrite.greedy import Pattern
from pyasyncopt.rewrite.rewriter import Rewriter

_MULTIPLY: Final = KIND.get("mul")


def _combine(rewriter: Rewriter, kind: Attribute, lhs: Value, rhs: Value) -> Value:
    return scalars.binary(rewriter, building.combiner(kind, element_type(lhs.type)), lhs, rhs)


def _has_arithmetic(op: Operation) -> bool:
    element = element_type(op.results[0].type)
    return element is INDEX or is_signless(element) or isinstance(element, FloatType)


def _is_uncounted(type: VectorType) -> bool:
    """Whether it cannot be reduced by a fixed number of steps."""
    return type.rank > 1 and is_scalable(type)


def _step_outside(op: Operation, rewriter: Rewriter) -> Value | None:
    """Stands ahead of the `vector.mask` around `op`, if there is one, and gives its mask."""
    around = masking_op(op)
    rewriter.move_before(around or op)
    return None if around is None else around.operands[0]


def _finish(op: Operation, rewriter: Rewriter, *results: Value) -> bool:
    rewriter.replace(masking_op(op) or op, results)
    return True


def _without_masked(rewriter: Rewriter, kind: Attribute, source: Value, mask: Value | None) -> Value:
    if mask is None:
        return source
    element = element_type(source.type)
    is_sum = kind is ADD and isinstance(element, FloatType)
    idle = (
        FloatAttr.get(element, -0.0)
        if is_sum and isinstance(element, FloatType)
        else building.identity_attr(kind, element)
    )
    return scalars.select(
        rewriter, mask, source, building.broadcast(rewriter, arith.constant(rewriter, idle), source.type)
    )


def _reduce(op: Operation, rewriter: Rewriter, source: Value, axes: Sequence[int], start: Value) -> Value:
    type, kind = vector_type(source), op.attributes["kind"]
    moved = building.transpose(rewriter, source, [*axes, *[axis for axis in range(type.rank) if axis not in axes]])
    is_whole = len(axes) == type.rank
    for position in positions(op, [type.shape[axis] for axis in (axes[:-1] if is_whole else axes)]):
        row = part(rewriter, moved, position)
        if is_whole:
            start = rewriter.create(vector.REDUCTION, [row, start], [start.type], {"kind": kind}).result
        else:
            start = _combine(rewriter, kind, start, row)
    return start


def reduce_rows(op: Operation, rewriter: Rewriter) -> bool:
    type = vector_type(op.operands[0])
    if _is_uncounted(type) or not _has_arithmetic(op) or not can_combine(op.attributes["kind"], type.element):
        return False
    source = _without_masked(rewriter, op.attributes["kind"], op.operands[0], _step_outside(op, rewriter))
    axes = [axis for axis in range(type.rank) if axis in op.integers("reduction_dims")]
    return _finish(op, rewriter, _reduce(op, rewriter, source, axes, op.operands[1]))


def _widening(source: Type, target: Type) -> OpDef | None:
    if bit_width(source) >= bit_width(target) or INDEX in (source, target):
        return None
    if isinstance(target, FloatType):
        return arith.EXTF if isinstance(source, FloatType) else arith.SITOFP
    return None if isinstance(source, FloatType) else arith.EXTSI


def _spread(op: Operation, rewriter: Rewriter, factor: Value, axes: list[int], type: VectorType) -> Value:
    """A vector of `type`, along whose `axes` the dimensions of `factor` run. It repeats along the others."""
    if len(axes) > 1:
        factor = building.transpose(rewriter, factor, [axes.index(axis) for axis in sorted(axes)])
    outer = sorted(set(axes) - {type.rank - 1})

    def row_at(position: Position) -> Value:
        inner = part(rewriter, factor, tuple([position[axis] for axis in outer]))
        return building.broadcast(rewriter, inner, part_type(type, len(position)))

    return of_rows(rewriter, op, type, row_at)


def contract_rows(op: Operation, rewriter: Rewriter) -> bool:
    element, given = element_type(op.result.type), element_type(op.operands[0].type)
    space, widening = iteration_mask_type(op).with_element(element), _widening(given, element)
    if _is_uncounted(space) or not _has_arithmetic(op) or (given is not element and widening is None):
        return False
    mask, (*factor_loops, result_loops), acc = _step_outside(op, rewriter), operand_loops(op), op.operands[2]
    summed = [loop for loop in range(space.rank) if loop not in result_loops]
    order = summed + result_loops
    factors = []
    for factor, loops in zip(op.operands, factor_loops, strict=False):
        wide = factor if widening is None else scalars.cast(rewriter, widening, factor, element)
        factors.append(_spread(op, rewriter, wide, [order.index(loop) for loop in loops], with_axes(space, order)))
    lanes = None if mask is None else building.transpose(rewriter, mask, order)
    products = _without_masked(rewriter, op.attributes["kind"], _combine(rewriter, _MULTIPLY, *factors), lanes)
    if mask is not None or not sums_first(op):
        return _finish(op, rewriter, _reduce(op, rewriter, products, range(len(summed)), acc))
    total = _reduce(op, rewriter, products, range(len(summed)), building.identity(rewriter, ADD, acc.type))
    return _finish(op, rewriter, _combine(rewriter, ADD, total, acc))


def multiply_rows(op: Operation, rewriter: Rewriter) -> bool:
    type, kind, (lhs, rhs, *acc) = vector_type(op.result), op.attributes["kind"], op.operands
    if any(type.scalable[:-1]) or not _has_arithmetic(op):
        return False
    mask, row_type = _step_outside(op, rewriter), part_type(type, type.rank - 1)

    def row_at(position: Position) -> Value:
        if position:
            factors = [building.broadcast(rewriter, building.extract(rewriter, lhs, position), row_type), rhs]
        else:
            factors = [lhs, building.broadcast(rewriter, rhs, row_type)]
        if not acc:
            return _combine(rewriter, _MULTIPLY, *factors)
        before = part(rewriter, acc[0], position)
        if kind is ADD and isinstance(type.element, FloatType):
            row = rewriter.create(vector.FMA, [*factors, before]).result
        else:
            row = _combine(rewriter, kind, _combine(rewriter, _MULTIPLY, *factors), before)
        return row if mask is None else scalars.select(rewriter, part(rewriter, mask, position), row, before)

    return _finish(op, rewriter, of_rows(rewriter, op, type, row_at))


def scan_rows(op: Operation, rewriter: Rewriter) -> bool:
    (source, initial), axis, type = op.operands, op.integer("reduction_dim"), vector_type(op.operands[0])
    if is_scalable(type) or not _has_arithmetic(op):
        return False
    order = [axis, *[other for other in range(type.rank) if other != axis]]
    totals = moved = building.transpose(rewriter, source, order)
    rows = [building.extract(rewriter, moved, position) for position in positions(op, type.shape[axis : axis + 1])]
    if not op.integer("inclusive"):
        rows = [building.extract(rewriter, initial, []), *rows[:-1]]
    total = rows[0]
    for index, row in enumerate(rows):
        total = _combine(rewriter, op.attributes["kind"], total, row) if index else row
        totals = building.insert(rewriter, total, totals, [index])
    dest = building.transpose(rewriter, totals, [order.index(other) for other in range(type.rank)])
    return _finish(op, rewriter, dest, building.broadcast(rewriter, total, initial.type))


PRODUCTS: Final[dict[OpDef, list[Pattern]]] = {
    vector.CONTRACT: [contract_rows],
    vector.MULTI_REDUCTION: [reduce_rows],
    vector.OUTERPRODUCT: [multiply_rows],
    vector.SCAN: [scan_rows],
}
