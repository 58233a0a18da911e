"""What the patterns share that move constants from an op's operands into its type."""

from __future__ import annotations

from pyasyncopt.dialects import memref
from pyasyncopt.dialects.common.mixed_indices import Mixed, mixed_values, split_mixed
from pyasyncopt.dialects.common.slices import INDEX_LISTS
from pyasyncopt.dialects.memref.layout import with_shape
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.rewrite.rewriter import Rewriter


def with_constant_sizes(type: MemRefType, sizes: list[Value]) -> tuple[MemRefType, list[Value]]:
    """The type with each valid constant among its dynamic `sizes` written in, and the sizes that are left."""
    if not sizes:
        return type, sizes
    shape = list(type.shape)
    left: list[Value] = []
    for dim, size in zip([dim for dim in range(type.rank) if shape[dim] == DYNAMIC], sizes, strict=True):
        constant = size.constant_int
        if constant is None or constant < 0:
            left.append(size)
        else:
            shape[dim] = constant
    return with_shape(type, shape), left


def index_lists(view: Operation) -> list[list[Mixed]]:
    """The offsets, sizes and strides of a subview or a reinterpreting cast."""
    return [mixed_values(view, name, f"static_{name}") for name in INDEX_LISTS]


def static_values(entries: list[Mixed]) -> list[int]:
    return [DYNAMIC if isinstance(entry, Value) else entry for entry in entries]


def replace_view(
    rewriter: Rewriter, view: Operation, source: Value, lists: list[list[Mixed]], type: MemRefType
) -> None:
    """With an op of the same kind that has these `index_lists`, cast back from its own `type`."""
    operands: list[list[Value]] = [[source]]
    properties: dict[str, Attribute] = {}
    for name, entries in zip(INDEX_LISTS, lists, strict=True):
        values, properties[f"static_{name}"] = split_mixed(entries)
        operands.append(values)
    replace_with_cast(rewriter, view, rewriter.create(view.definition, operands, [type], properties).result)


def replace_with_cast(rewriter: Rewriter, op: Operation, value: Value) -> None:
    rewriter.replace_with_new(op, memref.CAST, [value])


def replace_casting_if_needed(rewriter: Rewriter, op: Operation, value: Value) -> None:
    if value.type is op.result.type:
        rewriter.replace(op, [value])
    else:
        replace_with_cast(rewriter, op, value)
