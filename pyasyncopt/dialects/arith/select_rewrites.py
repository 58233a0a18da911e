"""Folds and patterns of `arith.select`."""

from __future__ import annotations

from pyasyncopt.dialects import arith
from pyasyncopt.dialects.arith.attributes import EQ, NE
from pyasyncopt.dialects.arith.evaluation import uniform_integer
from pyasyncopt.dialects.arith.matching import locate_at, may_feed_itself
from pyasyncopt.dialects.ub import POISON_VALUE
from pyasyncopt.ir.attributes import FALSE, TRUE
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.types import I1, ComplexType, IntegerType
from pyasyncopt.rewrite.folding import Constants
from pyasyncopt.rewrite.rewriter import Rewriter


@arith.SELECT.folder
def fold_select(op: Operation, constants: Constants) -> object:
    condition, if_true, if_false = op.operands[0], op.operands[1], op.operands[2]
    if if_true is if_false:
        return if_true
    known = uniform_integer(constants[0])
    if known is not None:
        return if_true if known else if_false
    if constants[1] is POISON_VALUE:
        return if_false
    if constants[2] is POISON_VALUE:
        return if_true
    if constants[1] is TRUE and constants[2] is FALSE:
        return condition
    comparison = condition.defined_by(arith.CMPI)
    if comparison is not None and if_true in comparison.operands and if_false in comparison.operands:
        predicate = comparison.attributes["predicate"]
        if predicate is EQ or predicate is NE:
            return if_true if predicate is NE else if_false
    return _select_elements(constants)


def _select_elements(constants: Constants) -> DenseElementsAttr | None:
    mask, if_true, if_false = constants[0], constants[1], constants[2]
    if not isinstance(mask, DenseElementsAttr):
        return None
    if not isinstance(if_true, DenseElementsAttr) or not isinstance(if_false, DenseElementsAttr):
        return None
    parts = 2 if isinstance(if_true.type.element, ComplexType) else 1
    values: list[int] = []
    for position, is_set in enumerate(mask.values):
        chosen = if_true if is_set else if_false
        start = 0 if chosen.is_splat else position * parts
        values += chosen.values[start : start + parts]
    return DenseElementsAttr.get(if_true.type, values)


def _reselect(rewriter: Rewriter, op: Operation, matched: Value, operands: list[Value]) -> bool:
    locate_at(rewriter, [op.result, matched])
    rewriter.replace(op, rewriter.create(arith.SELECT, operands, op.result_types).results)
    return True


def _negation(rewriter: Rewriter, condition: Value) -> Value:
    return rewriter.create(arith.XORI, [condition, arith.constant(rewriter, TRUE)]).result


@arith.SELECT.canonicalization
def swap_instead_of_negating(op: Operation, rewriter: Rewriter) -> bool:
    negation = op.operands[0].defined_by(arith.XORI)
    if negation is None or negation.operands[1].constant is not TRUE or may_feed_itself(negation):
        return False
    return _reselect(rewriter, op, negation.operands[1], [negation.operands[0], op.operands[2], op.operands[1]])


@arith.SELECT.canonicalization
def negate_condition(op: Operation, rewriter: Rewriter) -> bool:
    """`select(c, false, true)` is `not c`."""
    if op.operands[1].constant is not FALSE or op.operands[2].constant is not TRUE:
        return False
    rewriter.replace(op, [_negation(rewriter, op.operands[0])])
    return True


@arith.SELECT.canonicalization
def skip_repeated_condition(op: Operation, rewriter: Rewriter) -> bool:
    """A nested select on the same condition takes the same side."""
    for side in range(2, 0, -1):
        inner = op.operands[side].defined_by(arith.SELECT)
        if inner is not None and inner.operands[0] is op.operands[0] and not may_feed_itself(inner):
            operands = op.operands.copy()
            operands[side] = inner.operands[side]
            return _reselect(rewriter, op, inner.result, operands)
    return False


@arith.SELECT.canonicalization
def extend_condition(op: Operation, rewriter: Rewriter) -> bool:
    """A choice between 1 and 0 is the condition, extended."""
    type, if_true, if_false = op.result.type, op.operands[1].constant_int, op.operands[2].constant_int
    if not isinstance(type, IntegerType) or type is I1 or (if_true, if_false) not in ((1, 0), (0, 1)):
        return False
    condition = op.operands[0] if if_true else _negation(rewriter, op.operands[0])
    rewriter.replace_with_new(op, arith.EXTUI, [condition])
    return True
