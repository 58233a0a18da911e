"""Folds and patterns of broadcasts, casts, transpositions and shuffles."""

from __future__ import annotations

from itertools import product
from math import prod

from pyasyncopt.dialects import vector
from pyasyncopt.dialects.ub import POISON_VALUE
from pyasyncopt.dialects.vector import building
from pyasyncopt.dialects.vector.dialect import POISON_INDEX, is_scalable, shape_of, vector_type
from pyasyncopt.dialects.vector.rewrites.masks import becomes_constant_mask
from pyasyncopt.dialects.vector.rewrites.matching import (
    becomes_broadcast,
    becomes_shape_cast,
    broadcast_source,
    ends_with,
    linearized,
    numbers_in,
    picked,
    splat_source,
)
from pyasyncopt.dialects.vector.shapes import broadcast_complaint, outer_size
from pyasyncopt.ir.attributes import i64_array
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import VectorType
from pyasyncopt.ir.types import F16, F32, IntegerType, bit_width
from pyasyncopt.numerics.integers import WIDEST_FOLDED
from pyasyncopt.rewrite.folding import Constants, Folded
from pyasyncopt.rewrite.rewriter import Rewriter


def _bypass(op: Operation, maker: Operation) -> Operation | None:
    if maker.operands[0] is op.operands[0]:  # in a graph region
        return None
    op.set_operand(0, maker.operands[0])
    return op


def _uniform(op: Operation, constant: Attribute | None) -> Attribute | None:
    """The result, where the operand is the same everywhere."""
    if isinstance(constant, DenseElementsAttr):
        return picked(constant, (), op.result) if constant.is_splat else None
    return constant if constant is None or constant is POISON_VALUE else building.filled(op.result.type, constant)


@vector.BROADCAST.folder
def fold_broadcast(op: Operation, constants: Constants) -> Folded:
    source = op.operands[0]
    if source.type is op.result.type:
        return source
    cast = source.defined_by(vector.SHAPE_CAST)
    if cast is not None and not broadcast_complaint(cast.operands[0].type, vector_type(op.result)):
        before, after = shape_of(cast.operands[0].type), shape_of(source.type)
        if ends_with(before, after) or ends_with(after, before):
            return _bypass(op, cast)
    return _uniform(op, constants[0])


@vector.BROADCAST.canonicalization
def broadcast_once(op: Operation, rewriter: Rewriter) -> bool:
    source = broadcast_source(op.operands[0])
    return source is not op.operands[0] and becomes_broadcast(rewriter, op, source)


def _keeps_order(transposition: Operation) -> bool:
    """Only dimensions of size 1 move past others."""
    type = vector_type(transposition.operands[0])
    axes = [axis for axis in transposition.integers("permutation") if type.shape[axis] != 1 or type.scalable[axis]]
    return axes == sorted(axes)


@vector.SHAPE_CAST.folder
def fold_shape_cast(op: Operation, constants: Constants) -> Folded:
    source, constant = op.operands[0], constants[0]
    if source.type is op.result.type:
        return source
    maker = source.defined_by(vector.SHAPE_CAST) or source.defined_by(vector.TRANSPOSE)
    if maker is not None:
        return _bypass(op, maker) if maker.definition is vector.SHAPE_CAST or _keeps_order(maker) else None
    if isinstance(constant, DenseElementsAttr) and not constant.is_splat and not is_scalable(op.result.type):
        return picked(constant, range(constant.type.element_count), op.result)
    return _uniform(op, constant)


@vector.SHAPE_CAST.canonicalization
def drop_trailing_mask_dimensions(op: Operation, rewriter: Rewriter) -> bool:
    mask, source, result = op.operands[0].op, vector_type(op.operands[0]), vector_type(op.result)
    rank = result.rank
    if mask is None or not 0 < rank < source.rank:
        return False
    if (source.shape[:rank], source.scalable[:rank]) != (result.shape, result.scalable):
        return False
    if mask.definition is vector.CONSTANT_MASK:
        bounds = mask.integers("mask_dim_sizes")
        return all(bounds[rank:]) and becomes_constant_mask(rewriter, op, bounds[:rank])
    if mask.definition is not vector.CREATE_MASK or any(bound.constant_int != 1 for bound in mask.operands[rank:]):
        return False
    rewriter.replace_with_new(op, vector.CREATE_MASK, [mask.operands[:rank]])
    return True


def _periods(source: VectorType, broadcast: VectorType) -> list[int]:
    """For each dimension that `source` varies along, the number of elements from one of its values to the next."""
    leading = broadcast.rank - source.rank
    return [prod(broadcast.shape[leading + axis + 1 :]) for axis, size in enumerate(source.shape) if size != 1]


@vector.SHAPE_CAST.canonicalization
def cast_broadcast(op: Operation, rewriter: Rewriter) -> bool:
    source, between, result = broadcast_source(op.operands[0]), vector_type(op.operands[0]), vector_type(op.result)
    if source is None or not isinstance(source.type, VectorType):
        return becomes_broadcast(rewriter, op, source)
    if source.type.element_count == result.element_count and sum(source.type.scalable) == sum(result.scalable):
        return becomes_shape_cast(rewriter, op, source)
    if broadcast_complaint(source.type, result) or _periods(source.type, between) != _periods(source.type, result):
        return False
    return becomes_broadcast(rewriter, op, source)


@vector.BITCAST.folder
def fold_bitcast(op: Operation, constants: Constants) -> Folded:
    source, constant, type = op.operands[0], constants[0], vector_type(op.result)
    if source.type is type:
        return source
    earlier = source.defined_by(vector.BITCAST)
    if earlier is not None:
        return earlier.operands[0] if earlier.operands[0].type is type else _bypass(op, earlier)
    if not isinstance(constant, DenseElementsAttr) or not constant.is_splat:
        return None
    before, after = constant.type.element, type.element
    narrow, wide = bit_width(before), bit_width(after)
    are_integers = isinstance(before, IntegerType) and isinstance(after, IntegerType)
    if (before, after) != (F16, F32) and not (
        are_integers and 0 < narrow < wide <= WIDEST_FOLDED and wide % narrow == 0
    ):
        return None
    bits = constant.values[0] & ((1 << narrow) - 1)
    return DenseElementsAttr.get(type, [sum([bits << shift for shift in range(0, wide, narrow)])])


@vector.TRANSPOSE.folder
def fold_transpose(op: Operation, constants: Constants) -> Folded:
    source = op.operands[0]
    return _uniform(op, constants[0]) or (source if source.type is op.result.type and _keeps_order(op) else None)


@vector.TRANSPOSE.canonicalization
def transpose_at_source(op: Operation, rewriter: Rewriter) -> bool:
    maker, permutation = op.operands[0].op, op.integers("permutation")
    if maker is None or maker is op or not permutation:
        return False
    if maker.definition is vector.CONSTANT_MASK:
        return becomes_constant_mask(rewriter, op, [maker.integers("mask_dim_sizes")[axis] for axis in permutation])
    if maker.definition is vector.SHAPE_CAST:
        return _keeps_order(op) and becomes_shape_cast(rewriter, op, maker.operands[0])
    if maker.definition is vector.BROADCAST:
        return _stays_in_place(maker.operands[0], permutation) and becomes_broadcast(rewriter, op, maker.operands[0])
    if maker.definition is vector.CREATE_MASK:
        rewriter.replace_with_new(op, vector.CREATE_MASK, [[maker.operands[axis] for axis in permutation]])
    elif maker.definition is vector.TRANSPOSE:
        both = i64_array([maker.integers("permutation")[axis] for axis in permutation])
        rewriter.replace_with_new(op, vector.TRANSPOSE, maker.operands, None, {"permutation": both})
    elif maker.definition is vector.FROM_ELEMENTS:
        shape, inverse = shape_of(maker.result.type), [permutation.index(axis) for axis in range(len(permutation))]
        positions = product(*map(range, shape_of(op.result.type)))
        cells = [linearized([position[axis] for axis in inverse], shape) for position in positions]
        rewriter.replace_with_new(op, vector.FROM_ELEMENTS, [[maker.operands[cell] for cell in cells]])
    else:
        return False
    return True


def _stays_in_place(source: Value, permutation: list[int]) -> bool:
    """The dimensions that a broadcast of `source` varies along stay put, and no other moves past one of them."""
    if not isinstance(source.type, VectorType):
        return True
    leading, type = len(permutation) - source.type.rank, source.type
    varying = [leading + axis for axis, size in enumerate(type.shape) if size != 1 or type.scalable[axis]]
    return all(permutation[axis] == axis and max(permutation[: axis + 1]) == axis for axis in varying)


@vector.SHUFFLE.folder
def fold_shuffle(op: Operation, constants: Constants) -> Folded:
    (first, second), mask = op.operands, op.integers("mask")
    type = vector_type(first)
    if not type.rank:
        return None
    count, other = type.shape[0], outer_size(vector_type(second))
    for whole, indices in ((first, range(count)), (second, range(count, count + other))):
        if len(mask) == len(indices) and mask == list(indices):
            return whole
    if constants[0] is POISON_VALUE and constants[1] is POISON_VALUE:
        return POISON_VALUE
    halves = [[] if constant is POISON_VALUE else numbers_in(constant) for constant in constants]
    if type.rank != 1 or halves[0] is None or halves[1] is None:
        return None
    anything = (halves[0] + halves[1])[0]  # stands for poison
    values = []
    for index in mask:
        half, at = (halves[0], index) if index < count else (halves[1], index - count)
        values.append(half[at] if half and index != POISON_INDEX else anything)
    return DenseElementsAttr.get(vector_type(op.result), values)


@vector.SHUFFLE.canonicalization
def simplify_shuffle(op: Operation, rewriter: Rewriter) -> bool:
    (first, second), mask = op.operands, op.integers("mask")
    scalar, shape = splat_source(first), shape_of(first.type)
    if scalar is not None and scalar is splat_source(second):
        return becomes_broadcast(rewriter, op, scalar)
    if not shape and len(mask) == 1:
        return becomes_broadcast(rewriter, op, second if mask[0] else first)
    count = prod(shape)
    if len(shape) > 1 or first.type is not second.type or len(mask) != 2 * count:
        return False
    if mask != [index // 2 + index % 2 * count for index in range(len(mask))]:
        return False
    rewriter.replace_with_new(op, vector.INTERLEAVE, op.operands)
    return True
