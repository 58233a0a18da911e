"""What the patterns share that move constants from an op's operands into its type."""

from __future__ import annotations

from pyasyncopt.dialects import memref
from pyasyncopt.dialects.common.mixed_indices import Mixed, constant_sizes, split_mixed, static_values
from pyasyncopt.dialects.common.slices import resliced
from pyasyncopt.dialects.memref.layout import with_shape
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.rewrite.rewriter import Rewriter


def with_constant_sizes(type: MemRefType, sizes: list[Value]) -> tuple[MemRefType, list[Value]]:
    """The type with each valid constant among its dynamic `sizes` written in, and the sizes that are left."""
    if not sizes:
        return type, sizes
    entries = constant_sizes(type, sizes)
    return with_shape(type, static_values(entries)), split_mixed(entries)[0]


def replace_view(
    rewriter: Rewriter, view: Operation, source: Value, lists: list[list[Mixed]], type: MemRefType
) -> None:
    """With an op of the same kind that has these `index_lists`, cast back from its own `type`."""
    replace_with_cast(rewriter, view, resliced(rewriter, view, [source], lists, [type]).result)


def replace_with_cast(rewriter: Rewriter, op: Operation, value: Value) -> None:
    rewriter.replace_with_new(op, memref.CAST, [value])


def replace_casting_if_needed(rewriter: Rewriter, op: Operation, value: Value) -> None:
    if value.type is op.result.type:
        rewriter.replace(op, [value])
    else:
        replace_with_cast(rewriter, op, value)
