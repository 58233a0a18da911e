"""Folds and patterns of `vector.extract` and `vector.to_elements`: they look through whatever made the vector."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product, takewhile

from pyasyncopt.dialects import arith, vector
from pyasyncopt.dialects.common.insertion_chains import LOOK_BACK, InsertionChains, Position
from pyasyncopt.dialects.common.mixed_indices import Mixed
from pyasyncopt.dialects.ub import POISON_VALUE
from pyasyncopt.dialects.vector.dialect import POISON_INDEX, is_scalable, part_type, shape_of, vector_type
from pyasyncopt.dialects.vector.elements import position_of
from pyasyncopt.dialects.vector.rewrites.matching import (
    adopt_constant_position,
    becomes_broadcast,
    becomes_shape_cast,
    broadcast_source,
    delinearized,
    ends_with,
    linearized,
    mask_state,
    picked,
    repeated_source,
    set_position,
    splat_source,
    static_position,
)
from pyasyncopt.dialects.vector.shapes import broadcast_complaint
from pyasyncopt.dialects.vector.slices import numbers
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import VectorType
from pyasyncopt.rewrite.folding import Constants, Folded
from pyasyncopt.rewrite.rewriter import Rewriter


def _is_regular(op: Operation) -> bool:
    """Not one that gives an element as a vector of one, or the reverse."""
    return op.result.type is part_type(vector_type(op.operands[0]), len(op.integers("static_position")))


def _redirect(op: Operation, source: Value, position: Sequence[Mixed]) -> Operation | None:
    if source is op.operands[0]:  # as in a graph region, where a value may feed itself
        return None
    op.set_operand(0, source)
    set_position(op, position)
    return op


@vector.EXTRACT.folder
def fold_extract(op: Operation, constants: Constants) -> Folded:
    source, constant = op.operands[0], constants[0]
    if source.type is op.result.type and not op.integers("static_position"):
        return source
    if constant is POISON_VALUE:
        return constant
    changed = op if adopt_constant_position(op, shape_of(source.type)) else None
    if POISON_INDEX in op.integers("static_position"):
        return POISON_VALUE
    if not _is_regular(op):
        return changed
    position = static_position(op)
    if isinstance(constant, DenseElementsAttr) and (constant.is_splat or position is not None):
        first = linearized(position or [], constant.type.shape)
        if not isinstance(op.result.type, VectorType):
            return constant.element(first)
        return picked(constant, range(first, first + op.result.type.element_count), op.result)
    if position is None:
        return _through_broadcast(op) or changed
    return _through_insertions(op, position) or _through_broadcast(op) or _through_maker(op, position) or changed


def _through_insertions(op: Operation, position: list[int]) -> Folded:
    """Goes back past transpositions, and past insertions elsewhere. The dimensions that are kept are below zero."""
    source = op.operands[0]
    kept = [-1 - axis for axis in range(len(shape_of(op.result.type)))]
    where, seen, passed = position + kept, {source}, 0
    while source.op is not None and source.op.definition in (vector.INSERT, vector.TRANSPOSE):
        maker = source.op
        if maker.definition is vector.TRANSPOSE:
            where = [index for _, index in sorted(zip(maker.integers("permutation"), where, strict=True))]
            source = maker.operands[0]
        else:
            inserted = maker.integers("static_position")
            if inserted == where[: len(inserted)] and static_position(maker) is not None:
                source, where = maker.operands[0], where[len(inserted) :]
                if where == kept:
                    return source if source.type is op.result.type else None
                if shape_of(source.type) != shape_of(maker.result.type)[len(inserted) :]:
                    return None
                break
            if not _are_apart(where, inserted):
                return None
            source, passed = maker.operands[1], passed + 1
        if source in seen or passed > LOOK_BACK:
            return None
        seen.add(source)
    depth = len(where) - len(kept)
    if where[depth:] != kept or part_type(vector_type(source), depth) is not op.result.type:
        return None
    return _redirect(op, source, where[:depth])


def _are_apart(first: list[int], second: list[int]) -> bool:
    for ours, theirs in zip(first, second, strict=False):  # noqa: SIM110 - `any` takes twice as long
        if ours != theirs and ours >= 0 and theirs >= 0:
            return True
    return False


def _through_broadcast(op: Operation) -> Folded:
    source = repeated_source(op.operands[0])
    if source is None or source.type is op.result.type:
        return source
    shape, inner = shape_of(source.type), shape_of(op.result.type)
    if not ends_with(shape, inner) or part_type(vector_type(source), len(shape) - len(inner)) is not op.result.type:
        return None
    position = position_of(op)[len(shape_of(op.operands[0].type)) - len(shape) :]
    stretched = [size == 1 and not scalable for size, scalable in zip(shape, vector_type(source).scalable, strict=True)]
    return _redirect(op, source, [0 if stretched[axis] else index for axis, index in enumerate(position)])


def _through_maker(op: Operation, position: list[int]) -> Folded:
    maker, shape, inner = op.operands[0].op, shape_of(op.operands[0].type), shape_of(op.result.type)
    if maker is None or not maker.operands:
        return None
    definition, source = maker.definition, maker.operands[0]
    outer = len(shape_of(source.type)) - len(inner)
    if definition is vector.EXTRACT and len(maker.operands) == 1 and _is_regular(maker):
        return _redirect(op, source, maker.integers("static_position") + position)
    if definition is vector.FROM_ELEMENTS and not inner:
        return maker.operands[linearized(position, shape)]
    if definition is vector.SHUFFLE and len(shape) == len(position) == outer == 1:
        index, count = maker.integers("mask")[position[0]], shape_of(source.type)[0]
        return _redirect(op, source, [index]) if index < count else _redirect(op, maker.operands[1], [index - count])
    if definition is vector.INSERT_STRIDED_SLICE:
        return _through_slice_insertions(op, position)
    if definition not in (vector.SHAPE_CAST, vector.EXTRACT_STRIDED_SLICE) or outer < 0:
        return None
    if part_type(vector_type(source), outer) is not op.result.type:
        return None
    if definition is vector.EXTRACT_STRIDED_SLICE:
        offsets = numbers(maker, "offsets") + [0] * len(shape)
        return _redirect(op, source, [index + offset for index, offset in zip(position, offsets, strict=False)])
    if any(vector_type(source).scalable[:outer][1:]) or any(vector_type(maker.result).scalable[: len(position)][1:]):
        return None
    flat = linearized(position, shape[: len(position)])
    return _redirect(op, source, delinearized(flat, shape_of(source.type)[:outer]))


def _through_slice_insertions(op: Operation, position: list[int]) -> Folded:
    insertion, seen = op.operands[0].defined_by(vector.INSERT_STRIDED_SLICE), set[Operation]()
    while insertion is not None and insertion not in seen and len(seen) < LOOK_BACK:
        seen.add(insertion)
        part, dest = insertion.operands
        leading = len(shape_of(dest.type)) - len(shape_of(part.type))
        if len(position) < leading:
            return None
        sizes = (1,) * leading + shape_of(part.type)
        within = [index - offset for index, offset in zip(position, numbers(insertion, "offsets"), strict=False)]
        if all(0 <= index < size for index, size in zip(within, sizes, strict=False)):
            is_whole = sizes[len(position) :] == shape_of(op.result.type)
            return _redirect(op, part, within[leading:]) if is_whole else None
        insertion = dest.defined_by(vector.INSERT_STRIDED_SLICE)
    return None


def _known_position(op: Operation) -> Position:
    return tuple(takewhile(lambda index: index >= 0, op.integers("static_position")))


vector.EXTRACT.canonicalization(InsertionChains(vector.INSERT, 1, vector.EXTRACT, _known_position).skip_insertions)


@vector.EXTRACT.canonicalization
def broadcast_less(op: Operation, rewriter: Rewriter) -> bool:
    source, type = repeated_source(op.operands[0]), op.result.type
    if source is None or not isinstance(type, VectorType) or broadcast_complaint(source.type, type):
        return False
    return becomes_broadcast(rewriter, op, source)


@vector.EXTRACT.canonicalization
def create_smaller_mask(op: Operation, rewriter: Rewriter) -> bool:
    mask, type = op.operands[0].defined_by(vector.CREATE_MASK), op.result.type
    if mask is None or not isinstance(type, VectorType) or not _is_regular(op):
        return False
    is_clear, is_inside, whole = mask_state(mask.result) is False, True, vector_type(mask.result)
    position = position_of(op)
    for axis, index in enumerate(position):
        bound = mask.operands[axis].constant_int
        if bound is not None and isinstance(index, int):
            is_clear |= index >= bound
        elif bound is None or bound < whole.shape[axis] or whole.scalable[axis]:
            is_inside = False
    if is_clear:
        rewriter.replace(op, [arith.constant(rewriter, DenseElementsAttr.get(type, [0]))])
    elif is_inside:
        rewriter.replace_with_new(op, vector.CREATE_MASK, [mask.operands[len(position) :]])
    return is_clear or is_inside


@vector.EXTRACT.canonicalization
def cast_once(op: Operation, rewriter: Rewriter) -> bool:
    cast, type = op.operands[0].defined_by(vector.SHAPE_CAST), op.result.type
    if cast is None or not isinstance(type, VectorType):
        return False
    source = vector_type(cast.operands[0])
    is_whole = source.element_count == type.element_count and sum(source.scalable) == sum(type.scalable)
    return is_whole and becomes_shape_cast(rewriter, op, cast.operands[0])


@vector.EXTRACT.canonicalization
def take_fewer_elements(op: Operation, rewriter: Rewriter) -> bool:
    maker, type, position = op.operands[0].defined_by(vector.FROM_ELEMENTS), op.result.type, static_position(op)
    if maker is None or position is None or not isinstance(type, VectorType):
        return False
    first = linearized(position, shape_of(maker.result.type))
    rewriter.replace_with_new(op, vector.FROM_ELEMENTS, [maker.operands[first : first + type.element_count]])
    return True


@vector.TO_ELEMENTS.folder
def fold_to_elements(op: Operation, constants: Constants) -> list[Value] | None:
    maker, scalar = op.operands[0].defined_by(vector.FROM_ELEMENTS), splat_source(op.operands[0])
    if maker is not None:
        return maker.operands.copy()
    return None if scalar is None else [scalar] * op.result_count


@vector.TO_ELEMENTS.canonicalization
def split_before_broadcast(op: Operation, rewriter: Rewriter) -> bool:
    source, shape = broadcast_source(op.operands[0]), shape_of(op.operands[0].type)
    if source is None or not isinstance(source.type, VectorType) or is_scalable(op.operands[0].type):
        return False
    elements = rewriter.create(vector.TO_ELEMENTS, [source]).results
    padded = (1,) * (len(shape) - source.type.rank) + source.type.shape
    indices = [[0] * size if own == 1 else list(range(size)) for size, own in zip(shape, padded, strict=True)]
    rewriter.replace(op, [elements[linearized(position, padded)] for position in product(*indices)])
    return True
