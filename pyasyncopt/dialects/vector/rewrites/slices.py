"""Folds and patterns of the strided slices."""

from __future__ import annotations

from pyasyncopt.dialects import arith, vector
from pyasyncopt.dialects.common.insertion_chains import LOOK_BACK
from pyasyncopt.dialects.vector import building
from pyasyncopt.dialects.vector.dialect import is_scalable, shape_of, vector_type
from pyasyncopt.dialects.vector.rewrites.masks import becomes_constant_mask
from pyasyncopt.dialects.vector.rewrites.matching import (
    MOST_COPIED,
    becomes_broadcast,
    becomes_shape_cast,
    box_cells,
    broadcast_source,
    numbers_in,
    picked,
    splat_source,
)
from pyasyncopt.dialects.vector.slices import box_of, numbers, numbers_attr
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.rewrite.folding import Constants, Folded
from pyasyncopt.rewrite.rewriter import Rewriter


@vector.INSERT_STRIDED_SLICE.folder
def fold_insertion(op: Operation, constants: Constants) -> Value | None:
    return op.operands[0] if op.operands[0].type is op.result.type else None


@vector.INSERT_STRIDED_SLICE.canonicalization
def drop_idle_insertion(op: Operation, rewriter: Rewriter) -> bool:
    """It puts back what is there."""
    part, dest = op.operands
    scalar, extraction = splat_source(part), part.defined_by(vector.EXTRACT_STRIDED_SLICE)
    is_idle = scalar is not None and scalar is splat_source(dest)
    if extraction is not None and extraction.operands[0] is dest:
        is_idle = extraction.attributes["offsets"] is op.attributes["offsets"]
    if is_idle:
        rewriter.replace(op, [dest])
    return is_idle


@vector.INSERT_STRIDED_SLICE.canonicalization
def insert_constant(op: Operation, rewriter: Rewriter) -> bool:
    (part, dest), type = op.operands, vector_type(op.result)
    if part.constant is None or is_scalable(type) or (type.element_count > MOST_COPIED and not dest.has_one_use):
        return False
    inserted, values = numbers_in(part.constant), numbers_in(dest.constant)
    if inserted is None or values is None:
        return False
    for cell, value in zip(box_cells(*box_of(op), type.shape), inserted, strict=True):
        values[cell] = value
    rewriter.replace(op, [arith.constant(rewriter, DenseElementsAttr.get(type, values))])
    return True


@vector.EXTRACT_STRIDED_SLICE.folder
def fold_extraction(op: Operation, constants: Constants) -> Folded:
    source, constant = op.operands[0], constants[0]
    if source.type is op.result.type:
        return source
    if isinstance(constant, DenseElementsAttr):
        return picked(constant, () if constant.is_splat else box_cells(*box_of(op), constant.type.shape), op.result)
    offsets, sizes = box_of(op)
    insertion, seen = source.defined_by(vector.INSERT_STRIDED_SLICE), set[Operation]()
    while insertion is not None and insertion not in seen and len(shape_of(insertion.operands[0].type)) == len(sizes):
        if len(seen) == LOOK_BACK:
            return None
        seen.add(insertion)
        starts, lengths = box_of(insertion)
        within = [offset - start for offset, start in zip(offsets, starts, strict=True)]
        if all(0 <= at <= length - size for at, size, length in zip(within, sizes, lengths, strict=True)):
            count = len(numbers(op, "offsets"))
            if lengths[count:] != sizes[count:]:
                return None
            op.set_operand(0, insertion.operands[0])
            op.attributes["offsets"] = numbers_attr(within[:count])
            return op
        if all(-size < at < length for at, size, length in zip(within, sizes, lengths, strict=True)):
            return None
        insertion = insertion.operands[1].defined_by(vector.INSERT_STRIDED_SLICE)
    return None


@vector.EXTRACT_STRIDED_SLICE.canonicalization
def slice_mask_bounds(op: Operation, rewriter: Rewriter) -> bool:
    mask = op.operands[0].op
    if mask is not None and mask.definition is vector.CONSTANT_MASK:
        bounds = zip(mask.integers("mask_dim_sizes"), box_of(op)[0], strict=True)
        return becomes_constant_mask(rewriter, op, [bound - offset for bound, offset in bounds])
    if mask is None or mask.definition is not vector.CREATE_MASK:
        return False
    shifted = mask.operands.copy()
    for axis, offset in enumerate(numbers(op, "offsets")):
        shifted[axis] = rewriter.create(arith.SUBI, [shifted[axis], arith.constant_index(rewriter, offset)]).result
    rewriter.replace_with_new(op, vector.CREATE_MASK, [shifted])
    return True


@vector.EXTRACT_STRIDED_SLICE.canonicalization
def slice_before_broadcast(op: Operation, rewriter: Rewriter) -> bool:
    source = broadcast_source(op.operands[0])
    if source is None:
        return False
    shape = shape_of(source.type)
    leading, count = len(shape_of(op.result.type)) - len(shape), len(numbers(op, "offsets"))
    offsets, sizes = [entries[leading:count] for entries in box_of(op)]
    if any(own not in (1, size) for own, size in zip(shape, sizes, strict=False)):
        for axis in range(len(sizes)):
            if shape[axis] == 1:
                offsets[axis], sizes[axis] = 0, 1
        source = building.extract_slice(rewriter, source, offsets, sizes)
    return becomes_broadcast(rewriter, op, source)


@vector.EXTRACT_STRIDED_SLICE.canonicalization
def extract_inner_vector(op: Operation, rewriter: Rewriter) -> bool:
    """A slice of size 1 in the outer dimensions and whole in the inner ones."""
    source, sizes = op.operands[0], numbers(op, "sizes")
    shape = shape_of(source.type)
    depth = max([axis + 1 for axis, size in enumerate(sizes) if size != shape[axis]], default=0)
    if is_scalable(source.type) or depth in (0, len(shape)) or any(size != 1 for size in sizes[:depth]):
        return False
    while depth < len(sizes) - 1 and sizes[depth] == 1:
        depth += 1
    return becomes_shape_cast(rewriter, op, building.extract(rewriter, source, numbers(op, "offsets")[:depth]))
