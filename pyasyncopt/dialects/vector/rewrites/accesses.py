"""Folds and patterns of loads and stores: a mask that is known, and offsets that are consecutive."""

from __future__ import annotations

from pyasyncopt.dialects import vector
from pyasyncopt.dialects.memref.cast_folding import fold_cast_operands
from pyasyncopt.dialects.memref.layout import strides_and_offset
from pyasyncopt.dialects.vector.dialect import shape_of, vector_type
from pyasyncopt.dialects.vector.masks import masking_op
from pyasyncopt.dialects.vector.rewrites.matching import mask_state, numbers_in
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.rewrite.rewriter import Rewriter


def _vector_of(op: Operation) -> Value:
    """What it stores, or what it gives where the mask is clear."""
    return op.value("pass_thru" if "pass_thru" in op.definition.groups else "valueToStore")


def _has_rows(op: Operation) -> bool:
    """The base is a memref that a plain load or store of the vector can take."""
    base = op.value("base").type
    layout = strides_and_offset(base) if isinstance(base, MemRefType) else None
    return layout is not None and layout[0][-1:] == [1] and len(layout[0]) >= vector_type(_vector_of(op)).rank


def drop_unselected(op: Operation, rewriter: Rewriter) -> bool:
    if mask_state(op.value("mask")) is not False:
        return False
    unchanged = op.value("pass_thru" if "pass_thru" in op.definition.groups else "base")
    rewriter.replace(op, [unchanged] * op.result_count)
    return True


def drop_full_mask(op: Operation, rewriter: Rewriter) -> bool:
    if not mask_state(op.value("mask")) or not _has_rows(op):
        return False
    base, indices = op.value("base"), op.group("indices")
    if op.results:
        rewriter.replace_with_new(op, vector.LOAD, [base, indices])
    else:
        rewriter.replace_with_new(op, vector.STORE, [_vector_of(op), base, indices])
    return True


def drop_consecutive_offsets(op: Operation, rewriter: Rewriter) -> bool:
    offsets = op.value("indices")
    shape = shape_of(offsets.type)
    if len(shape) != 1 or not _has_rows(op) or masking_op(op):
        return False
    listed = None if vector_type(offsets).scalable[0] else numbers_in(offsets.constant)
    if not offsets.defined_by(vector.STEP) and (listed is None or listed != list(range(shape[0]))):
        return False
    heir = vector.MASKEDLOAD if op.definition is vector.GATHER else vector.MASKEDSTORE
    rewriter.replace_with_new(op, heir, [op.value("base"), op.group("offsets"), op.value("mask"), _vector_of(op)])
    return True


for _definition in (vector.LOAD, vector.STORE, vector.MASKEDLOAD, vector.MASKEDSTORE):
    _definition.folder(fold_cast_operands)
for _definition in (vector.MASKEDLOAD, vector.MASKEDSTORE, vector.EXPANDLOAD, vector.COMPRESSSTORE):
    _definition.patterns += [drop_unselected, drop_full_mask]
for _definition in (vector.GATHER, vector.SCATTER):
    _definition.patterns += [drop_unselected, drop_consecutive_offsets]
