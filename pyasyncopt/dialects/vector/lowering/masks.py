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
from pyasyncopt.dialects.vector.rewrites.accesses import drop_consecutive_offsets, drop_full_mask, drop_unselected
from pyasyncopt.dialects.vector.rewrites.masks import unmask, use_constant_bounds
from pyasyncopt.dialects.vector.rewrites.matching import MOST_LISTED, box_cells
from pyasyncopt.dialects.vector.transfers import (
    in_bounds,
    in_bounds_attr,
    is_contiguous_row,
    is_minor_identity,
    mask_axes,
    minor_identity,
    permutation_map,
    transferred,
)
from pyasyncopt.ir.attributes import AffineMapAttr
from pyasyncopt.ir.builder import Builder, Operands
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.interned import Attribute, Type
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
        if type.rank == 1 or not all(sizes):
            return _becomes_constant(rewriter, op, [all(sizes)])
        bounds = [
            arith.constant_index(rewriter, (1 << 31) - 1 if whole else size)
            for size, whole in zip(sizes, type.scalable, strict=True)
        ]
        return has_rows(type) and _mask_rows(op, rewriter, bounds)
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
        return has_rows(type) and _mask_rows(op, rewriter, op.operands)
    if is_scalable(type) or type.element_count > MOST_LISTED:
        return False
    steps = arith.constant(rewriter, DenseElementsAttr.get(type.with_element(index), list(range(type.element_count))))
    rewriter.replace(op, [lanes_below(rewriter, steps, op.operands[0])])
    return True


def lanes_below(builder: Builder, steps: Value, bound: Value) -> Value:
    """The mask of those `steps` that are less than the index `bound`."""
    narrow = scalars.cast(builder, arith.INDEX_CAST, bound, vector_type(steps).element)
    return arith.compare(builder, "slt", steps, building.broadcast(builder, narrow, steps.type))


def _mask_rows(op: Operation, rewriter: Rewriter, bounds: list[Value]) -> bool:
    type = vector_type(op.result)
    inside = rewriter.create(vector.CREATE_MASK, bounds[-1:], [part_type(type, type.rank - 1)]).result
    outside = arith.constant(rewriter, DenseElementsAttr.get(vector_type(inside), [0]))

    def row_at(position: Position) -> Value:
        row = inside
        for index, bound in zip(position, bounds, strict=False):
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


def is_one_row(transfer: Operation) -> bool:
    """Whether one load or store can make it."""
    base, type, map = transfer.value("base").type, vector_type(transferred(transfer)), permutation_map(transfer)
    if not isinstance(base, MemRefType) or base.element is not type.element or type.rank > 1 or masking_op(transfer):
        return False
    if not type.rank:
        return transfer.optional("mask") is None
    return is_minor_identity(map) and is_contiguous_row(base)


def repeat_one_element(op: Operation, rewriter: Rewriter) -> bool:
    """For a read whose dimensions are all broadcast."""
    type, map = vector_type(op.result), permutation_map(op)
    if not map.results or len(map.results) != type.rank or mask_axes(map) or op.optional("mask") or masking_op(op):
        return False
    properties: dict[str, Attribute] = {
        "permutation_map": AffineMapAttr.get(minor_identity(map.dim_count, 0)),
        "in_bounds": in_bounds_attr([]),
    }
    operands: Operands = [op.value("base"), op.group("indices"), op.value("padding"), None]
    element = rewriter.create(vector.TRANSFER_READ, operands, [with_axes(type, [])], properties).result
    rewriter.replace(op, [building.broadcast(rewriter, element, type)])
    return True


def transfer_row(op: Operation, rewriter: Rewriter) -> bool:
    base, type, indices, mask = op.value("base"), vector_type(transferred(op)), op.group("indices"), op.optional("mask")
    if not is_one_row(op):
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


def transfer_row_in_bounds(op: Operation, rewriter: Rewriter) -> bool:
    return all(in_bounds(op)) and transfer_row(op, rewriter)


_CONSECUTIVE: Final = (vector.MASKEDLOAD, vector.MASKEDSTORE, vector.EXPANDLOAD, vector.COMPRESSSTORE)
MASKED_TRANSFERS: Final[dict[OpDef, list[Pattern]]] = {vector.MASK: [unmask, move_mask_inside]}


def mask_patterns(has_narrow_indices: bool) -> dict[OpDef, list[Pattern]]:
    return {
        **MASKED_TRANSFERS,
        vector.CONSTANT_MASK: [list_constant_mask],
        vector.CREATE_MASK: [use_constant_bounds, partial(compare_steps, I32 if has_narrow_indices else I64)],
        vector.STEP: [list_steps],
        **{kind: [drop_unselected, drop_full_mask] for kind in _CONSECUTIVE},
        **{kind: [drop_unselected, drop_consecutive_offsets] for kind in (vector.GATHER, vector.SCATTER)},
        vector.TRANSFER_READ: [repeat_one_element, transfer_row],
        vector.TRANSFER_WRITE: [transfer_row],
    }
