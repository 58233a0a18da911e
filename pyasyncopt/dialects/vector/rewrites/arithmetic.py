"""Patterns of reductions over one element, and of a sum that a contraction can accumulate."""

from __future__ import annotations

from pyasyncopt.dialects import arith, vector
from pyasyncopt.dialects.arith.attributes import allows
from pyasyncopt.dialects.vector import building
from pyasyncopt.dialects.vector.dialect import ADD, vector_type
from pyasyncopt.dialects.vector.masks import masking_op
from pyasyncopt.dialects.vector.rewrites.matching import numbers_in
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import VectorType
from pyasyncopt.ir.types import INDEX, FloatType, is_signless
from pyasyncopt.rewrite.rewriter import Rewriter


def _squeezed(rewriter: Rewriter, source: Value, op: Operation) -> Value:
    """`source` in the shape of the result of `op`, which lacks only dimensions of size 1."""
    type = vector_type(source)
    if isinstance(op.result.type, VectorType):
        return building.shape_cast(rewriter, source, op.result.type.with_element(type.element))
    return building.extract(rewriter, source, [0] * type.rank)


def combine_single_elements(op: Operation, rewriter: Rewriter) -> bool:
    source, acc, around = op.operands[0], op.operands[1:], masking_op(op)
    type, is_multiple = vector_type(source), op.definition is vector.MULTI_REDUCTION
    axes = [axis for axis in range(type.rank) if not is_multiple or axis in op.integers("reduction_dims")]
    if any(type.shape[axis] != 1 or type.scalable[axis] for axis in axes) or (around and not acc):
        return False
    if acc and not (type.element is INDEX or is_signless(type.element) or isinstance(type.element, FloatType)):
        return False
    rewriter.move_before(around or op)
    mask = None if around is None else _squeezed(rewriter, around.operands[0], op)
    result = _squeezed(rewriter, source, op)
    if acc:
        combiner = building.combiner(op.attributes["kind"], type.element)
        flags = {name: op.attributes[name] for name in combiner.properties if name in op.definition.properties}
        result = rewriter.create_or_fold(combiner, [*acc, result] if is_multiple else [result, *acc], None, flags)[0]
    if mask is not None:
        result = rewriter.create(arith.SELECT, [mask, result, *acc], [result.type]).result
    rewriter.replace(around or op, [result])
    return True


def accumulate_in_contraction(op: Operation, rewriter: Rewriter) -> bool:
    """An addition to a contraction that starts from zero. Floats are then summed in another order."""
    for term, other in (op.operands, op.operands[::-1]):
        contraction = term.defined_by(vector.CONTRACT)
        if contraction is None or contraction.attributes["kind"] is not ADD:
            continue
        start = numbers_in(contraction.operands[2].constant)
        if start is not None and not any(start) and (op.definition is arith.ADDI or allows(op, "reassoc")):
            operands = [*contraction.operands[:2], other]
            rewriter.replace(
                op, rewriter.create(vector.CONTRACT, operands, op.result_types, contraction.attributes).results
            )
            return True
    return False


vector.REDUCTION.canonicalization(combine_single_elements)
vector.MULTI_REDUCTION.canonicalization(combine_single_elements)
arith.ADDI.canonicalization(accumulate_in_contraction)
arith.ADDF.canonicalization(accumulate_in_contraction)
