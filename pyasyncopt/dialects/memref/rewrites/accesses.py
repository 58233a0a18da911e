"""Simplifies the ops that touch memory, and casts."""

from __future__ import annotations

from pyasyncopt.dialects import memref
from pyasyncopt.dialects.memref.cast_folding import (
    bypass_casts,
    fold_cast_operands,
    more_static_source,
    ranked_cast_source,
)
from pyasyncopt.dialects.memref.casts import can_cast
from pyasyncopt.dialects.memref.layout import memref_type
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import have_compatible_shapes
from pyasyncopt.rewrite.rewriter import Rewriter

for _definition in (memref.LOAD, memref.PREFETCH, memref.DEALLOC, memref.DMA_START, memref.DMA_WAIT):
    _definition.folder(fold_cast_operands)


@memref.STORE.folder
@memref.ATOMIC_RMW.folder
def fold_cast_of_destination(op: Operation, constants: list[Attribute | None]) -> Operation | None:
    """A memref that is itself stored keeps its type."""
    return bypass_casts(op, op.operands[0])


@memref.CAST.folder
def fold_cast(op: Operation, constants: list[Attribute | None]) -> Value | Operation | None:
    """Casts that contradict each other stay apart: they may be in code that never runs."""
    source = ranked_cast_source(op.operands[0])
    if source is not None and can_cast(source.type, op.result.type):
        op.set_operand(0, source)
        return op
    return op.operands[0] if op.operands[0].type is op.result.type else None


@memref.MEMORY_SPACE_CAST.folder
def fold_memory_space_cast(op: Operation, constants: list[Attribute | None]) -> Value | Operation | None:
    inner = op.operands[0].defined_by(memref.MEMORY_SPACE_CAST)
    if inner is not None and inner is not op:
        op.set_operand(0, inner.operands[0])
        return op
    return op.operands[0] if op.operands[0].type is op.result.type else None


@memref.ASSUME_ALIGNMENT.folder
def fold_repeated_assumption(op: Operation, constants: list[Attribute | None]) -> Value | None:
    inner = op.operands[0].defined_by(memref.ASSUME_ALIGNMENT)
    return op.operands[0] if inner is not None and inner.integer("alignment") == op.integer("alignment") else None


@memref.COPY.folder
def fold_copy_of_cast(op: Operation, constants: list[Attribute | None]) -> Operation | None:
    for index, operand in enumerate(op.operands):
        source = more_static_source(operand)
        if source is not None and have_compatible_shapes(source.type, op.operands[1 - index].type):
            op.set_operand(index, source)
            return op
    return None


@memref.COPY.canonicalization
def erase_idle_copy(op: Operation, rewriter: Rewriter) -> bool:
    """A copy of no elements, or of a memref onto itself."""
    source, target = op.operands
    if source is not target and 0 not in memref_type(source).shape + memref_type(target).shape:
        return False
    rewriter.erase(op)
    return True
