"""Simplifies `linalg.fill`."""

from __future__ import annotations

from pyasyncopt.dialects.linalg import FILL
from pyasyncopt.dialects.memref.cast_folding import fold_cast_operands
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.rewrite.rewriter import Rewriter

FILL.folder(fold_cast_operands)


@FILL.canonicalization
def erase_idle_fill(op: Operation, rewriter: Rewriter) -> bool:
    """A fill of an empty memref, or of a tensor that nothing uses."""
    output = op.operands[1].type
    is_idle = 0 in output.shape if isinstance(output, MemRefType) else not op.is_used
    if is_idle:
        rewriter.erase(op)
    return is_idle
