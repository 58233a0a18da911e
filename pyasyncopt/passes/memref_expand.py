"""`-memref-expand`: each `memref.reshape` to a known rank becomes a `memref.reinterpret_cast`."""

from __future__ import annotations

from pyasyncopt.conversion.driver import convert
from pyasyncopt.conversion.target import Target
from pyasyncopt.dialects import memref
from pyasyncopt.dialects.memref.expansion import EXPANSIONS
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.passes.context import PassContext


def run(op: Operation, context: PassContext) -> None:
    target = Target(legal=["arith", "memref"], legal_if={memref.RESHAPE: _is_unranked})
    context.changed = convert(op, target, EXPANSIONS)


def _is_unranked(reshape: Operation) -> bool:
    return not isinstance(reshape.result.type, MemRefType)
