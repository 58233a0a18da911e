"""Folds and patterns of masks."""

from __future__ import annotations

from collections.abc import Sequence

from pyasyncopt.dialects import arith, vector
from pyasyncopt.dialects.vector.dialect import is_scalable, shape_of, vector_type
from pyasyncopt.dialects.vector.masks import masked_op
from pyasyncopt.dialects.vector.rewrites.matching import mask_state
from pyasyncopt.ir.attributes import i64_array
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.rewrite.folding import Constants
from pyasyncopt.rewrite.rewriter import Rewriter


def becomes_constant_mask(rewriter: Rewriter, op: Operation, bounds: Sequence[int]) -> bool:
    sizes = [min(max(bound, 0), size) for bound, size in zip(bounds, shape_of(op.result.type) or (1,), strict=True)]
    attribute = i64_array(sizes if all(sizes) else [0] * len(sizes))
    rewriter.replace_with_new(op, vector.CONSTANT_MASK, [], None, {"mask_dim_sizes": attribute})
    return True


@vector.CONSTANT_MASK.folder
def fold_constant_mask(op: Operation, constants: Constants) -> Attribute | None:
    state = mask_state(op.result)
    return None if state is None else DenseElementsAttr.get(vector_type(op.result), [int(state)])


def _multiple_of_vscale(value: Value) -> int | None:
    if value.defined_by(vector.VSCALE):
        return 1
    product = value.defined_by(arith.MULI)
    for scale, factor in () if product is None else (product.operands, product.operands[::-1]):
        if scale.defined_by(vector.VSCALE):
            return factor.constant_int
    return None


@vector.CREATE_MASK.canonicalization
def use_constant_bounds(op: Operation, rewriter: Rewriter) -> bool:
    """A scalable dimension has to be all set or all clear."""
    type, bounds = vector_type(op.result), []
    for value, size, scalable in zip(op.operands, type.shape or (1,), type.scalable or (False,), strict=True):
        constant, multiple = value.constant_int, _multiple_of_vscale(value)
        if constant is not None and not (scalable and constant >= 0):
            bounds.append(constant)
        elif multiple is not None and multiple >= size:
            bounds.append(multiple)
        else:
            return False
    return becomes_constant_mask(rewriter, op, bounds)


@vector.MASK.folder
def fold_empty_mask(op: Operation, constants: Constants) -> list[Value] | None:
    yielded = op.body.terminator.operands
    is_idle = masked_op(op) is None and op.optional("passthru") is None
    return yielded.copy() if is_idle and yielded and [value.type for value in yielded] == op.result_types else None


@vector.MASK.canonicalization
def unmask(op: Operation, rewriter: Rewriter) -> bool:
    inner, passthru, yielded = masked_op(op), op.optional("passthru"), op.body.terminator.operands.copy()
    if inner is not None:
        if not mask_state(op.operands[0]):
            return False
        rewriter.move_op(inner, op.block, op)
    elif [value.type for value in yielded] != op.result_types:
        return False
    elif passthru is not None:
        if len(yielded) != 1 or shape_of(passthru.type) != shape_of(op.operands[0].type):
            return False
        yielded = rewriter.create(arith.SELECT, [op.operands[0], yielded[0], passthru], op.result_types).results
    rewriter.replace(op, yielded)
    return True


@vector.STEP.canonicalization
def decide_comparison(op: Operation, rewriter: Rewriter) -> bool:
    """With a constant that is past the last step."""
    for user in () if is_scalable(op.result.type) else op.result.users():
        bound = user.operands[1].constant if user.definition is arith.CMPI else None
        if not isinstance(bound, DenseElementsAttr) or not bound.is_splat:
            continue
        predicate = arith.CMPI_PREDICATE.keyword(user.attributes["predicate"])
        last = vector_type(op.result).shape[0] - 1
        if not predicate.startswith("s") and bound.values[0] >= last + (predicate not in ("ule", "ugt")):
            answer = DenseElementsAttr.get(vector_type(user.result), [predicate in ("ult", "ule", "ne")])
            rewriter.replace(user, [arith.constant(rewriter, answer)])
            return True
    return False
