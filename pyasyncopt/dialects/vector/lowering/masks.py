"""Masks as comparisons, and transfers of one row as plain or masked loads and stores."""

from __future__ import annotations

from functools import partial
from typing import Final

from pyasyncopt.dialects import arith, memref, vector
from pyasyncopt.dialects.arith import building as scalars
from pyasyncopt.dialects.vector import building
from pyasyncopt.dialects.vector.dialect import is_scalable, part_type, vector_type, with_axes
from pyasyncopt.dialects.vector.lowering.unrolling import Position, becomes_rows, has_rows
from pyasyncopt.dialects.vector.masks import masked_op, masking_op
from pyasyncopt.dialects.vector.rewrites.masks import unmask
from pyasyncopt.dialects.vector.rewrites.matching import MOST_LISTED, box_cells
from pyasyncopt.dialects.vector.transfers import (
    in_bounds,
    is_contiguous_row,
    is_minor_identity,
    mask_axes,
    permutation_map,
    transferred,
)
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.ir.types import I1, I32, I64
from pyasyncopt.rewrite.greedy import Pattern
from pyasyncopt.rewrite.rewriter import Rewriter


def _becomes_constant(rewriter: Rewriter, op: Operation, values: list[int]) -> bool:
    rewriter.replace(op, [arith.constant(rewriter, DenseElementsAttr.get(vector_type(op.result), values))])
    return True


def list_constant_mask(op: Operation, rewriter: Rewriter) -> bool:
    type, sizes = vector_type(op.result), op.integers("mask_dim_sizes")
    if is_scalable(type):
        bounds = [
            arith.constant_index(rewriter, (1 << 31) - 1 if whole else size)
            for size, whole in zip(sizes, type.scalable, strict=True)
        ]
        rewriter.replace_with_new(op, vector.CREATE_MASK, [bounds])
        return True
    if type.element_count > MOST_LISTED:
        return False
    chosen = set(box_cells([0] * type.rank, sizes, type.shape))
    return _becomes_constant(rewriter, op, [cell in chosen for cell in range(type.element_count)])


def list_steps(op: Operation, rewriter: Rewriter) -> bool:
    type = vector_type(op.result)
    if is_scalable(type) or type.element_count > MOST_LISTED:
        return False
    return _becomes_constant(rewriter, op, list(range(type.element_count)))


def compare_steps(index: Type, op: Operation, rewriter: Rewriter) -> bool:
    """`index` is the type in which the lanes of a row are compared with its bound."""
    type = vector_type(op.result)
    if type.rank > 1:
        return has_rows(type) and _mask_rows(op, rewriter)
    if type.element_count > MOST_LISTED:
        return False
    lanes = type.with_element(index)
    if is_scalable(type):
        indices = rewriter.create(vector.STEP, [], [type.with_element(op.operands[0].type)]).result
        steps = scalars.cast(rewriter, arith.INDEX_CAST, indices, index)
    else:
        steps = arith.constant(rewriter, DenseElementsAttr.get(lanes, list(range(type.element_count))))
    bounds = building.broadcast(rewriter, scalars.cast(rewriter, arith.INDEX_CAST, op.operands[0], index), lanes)
    rewriter.replace(op, [arith.compare(rewriter, "slt", steps, bounds)])
    return True


def _mask_rows(op: Operation, rewriter: Rewriter) -> bool:
    type = vector_type(op.result)
    inside = rewriter.create(vector.CREATE_MASK, op.operands[-1:], [part_type(type, type.rank - 1)]).result
    outside = arith.constant(rewriter, DenseElementsAttr.get(vector_type(inside), [0]))

    def row_at(position: Position) -> Value:
        row = inside
        for index, bound in zip(position, op.operands, strict=False):
            is_set = arith.compare(rewriter, "slt", arith.constant_index(rewriter, index), bound)
            row = scalars.select(rewriter, is_set, row, outside)
        return row

    return becomes_rows(rewriter, op, row_at)


def move_mask_inside(op: Operation, rewriter: Rewriter) -> bool:
    """Transfers and gathers have a mask of their own."""
    inner, mask, passthru = masked_op(op), op.operands[0], op.optional("passthru")
    if inner is None or "mask" not in inner.definition.groups:
        return False
    own = inner.optional("mask")
    both = mask if own is None else scalars.binary(rewriter, arith.ANDI, mask, own)
    if inner.definition is vector.GATHER:
        inner.set_operand(len(inner.operands) - 2, both)
    else:
        inner.set_group("mask", [both])
    rewriter.move_op(inner, op.block, op)
    results = inner.results
    if passthru is not None:
        type, axes = vector_type(inner.result), mask_axes(permutation_map(inner))
        order = [axis for axis in range(type.rank) if axis not in axes] + axes
        spread = building.broadcast(rewriter, mask, with_axes(type, order).with_element(I1))
        lanes = building.transpose(rewriter, spread, [order.index(axis) for axis in range(type.rank)])
        results = [scalars.select(rewriter, lanes, inner.result, passthru)]
    rewriter.replace(op, results)
    return True


def transfer_row(op: Operation, rewriter: Rewriter) -> bool:
    base, type, indices, mask = op.value("base"), vector_type(transferred(op)), op.group("indices"), op.optional("mask")
    if not isinstance(base.type, MemRefType) or base.type.element is not type.element or masking_op(op):
        return False
    if type.rank > 1 or not is_minor_identity(permutation_map(op)):
        return False
    if (type.rank and not is_contiguous_row(base.type)) or (not type.rank and mask is not None):
        return False
    if not all(in_bounds(op)):
        size = rewriter.create_or_fold(memref.DIM, [base, arith.constant_index(rewriter, len(indices) - 1)])[0]
        rest = scalars.binary(rewriter, arith.SUBI, size, indices[-1])
        inside = rewriter.create(vector.CREATE_MASK, [rest], [type.with_element(I1)]).result
        mask = inside if mask is None else scalars.binary(rewriter, arith.ANDI, inside, mask)
    if not op.results:
        operands = [op.operands[0], base, *indices] if mask is None else [base, *indices, mask, op.operands[0]]
        rewriter.replace_with_new(op, vector.STORE if mask is None else vector.MASKEDSTORE, operands)
    elif mask is None:
        rewriter.replace_with_new(op, vector.LOAD, [base, indices])
    else:
        padded = building.broadcast(rewriter, op.value("padding"), type)
        rewriter.replace_with_new(op, vector.MASKEDLOAD, [base, indices, mask, padded])
    return True


MASKED_TRANSFERS: Final[dict[OpDef, list[Pattern]]] = {vector.MASK: [unmask, move_mask_inside]}


def mask_patterns(has_narrow_indices: bool) -> dict[OpDef, list[Pattern]]:
    return {
        **MASKED_TRANSFERS,
        vector.CONSTANT_MASK: [list_constant_mask],
        vector.CREATE_MASK: [partial(compare_steps, I32 if has_narrow_indices else I64)],
        vector.STEP: [list_steps],
        vector.TRANSFER_READ: [transfer_row],
        vector.TRANSFER_WRITE: [transfer_row],
    }
