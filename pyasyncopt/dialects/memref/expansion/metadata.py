"""Works out the buffer, offset, sizes and strides of a view from those of its source, with `affine.apply` ops."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, NamedTuple

from pyasyncopt.dialects import arith, memref
from pyasyncopt.dialects.affine.rewrites.building import apply_folded
from pyasyncopt.dialects.arith.building import binary
from pyasyncopt.dialects.common.mixed_indices import Mixed, mixed_values, split_mixed
from pyasyncopt.dialects.common.reassociation import groups_of
from pyasyncopt.dialects.common.slices import INDEX_LISTS, slice_lists
from pyasyncopt.dialects.memref.layout import is_strided, ranked_type, strides_of, with_strides
from pyasyncopt.dialects.memref.slices import dropped_dims
from pyasyncopt.ir.affine_expr import AffineExpr
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.ir.types import INDEX

_S0: Final = AffineExpr.symbol(0)
_S1: Final = AffineExpr.symbol(1)


class Metadata(NamedTuple):
    base: Value
    offset: Mixed
    sizes: list[Mixed]
    strides: list[Mixed]


def extract(builder: Builder, source: Value) -> Operation:
    type = ranked_type(source)
    base = MemRefType.get([], type.element, None, type.memory_space)
    return builder.create(memref.EXTRACT_STRIDED_METADATA, [source], [base, *[INDEX] * (1 + 2 * type.rank)])


def known_metadata(type: MemRefType, extraction: Operation) -> Metadata:
    """The results of the `extraction`, with numbers wherever `type` has them."""
    strides, offset = strides_of(type)
    extents = zip([offset, *type.shape, *strides], extraction.results[1:], strict=True)
    known: list[Mixed] = [value if extent == DYNAMIC else extent for extent, value in extents]
    return Metadata(extraction.results[0], known[0], known[1 : 1 + type.rank], known[1 + type.rank :])


def reinterpret(builder: Builder, type: Type, view: Metadata) -> Value:
    operands = [[view.base]]
    properties: dict[str, Attribute] = {}
    for name, entries in zip(INDEX_LISTS, [[view.offset], view.sizes, view.strides], strict=True):
        values, properties[f"static_{name}"] = split_mixed(entries)
        operands.append(values)
    return builder.create(memref.REINTERPRET_CAST, operands, [type], properties).result


def memory_from(builder: Builder, source: Value, indices: list[Value]) -> Value:
    """What lies in memory from one element of `source` on, as a row with a stride of 1. Its size means nothing."""
    type, (base, offset, *extents) = ranked_type(source), extract(builder, source).results
    for index, stride in zip(indices, extents[type.rank :], strict=True):
        offset = binary(builder, arith.ADDI, offset, binary(builder, arith.MULI, index, stride))
    return reinterpret(builder, with_strides(type, [DYNAMIC], [1], DYNAMIC), Metadata(base, offset, [0], [1]))


def _source_metadata(builder: Builder, view: Operation) -> Metadata:
    return known_metadata(ranked_type(view.operands[0]), extract(builder, view.operands[0]))


def _of_subview(builder: Builder, op: Operation) -> Metadata:
    source = _source_metadata(builder, op)
    offsets, sizes, steps = slice_lists(op)
    strides = [apply_folded(builder, _S0 * _S1, [*pair]) for pair in zip(steps, source.strides, strict=True)]
    start, symbols = _S0, [source.offset]
    for offset, stride in zip(offsets, source.strides, strict=True):
        start += AffineExpr.symbol(len(symbols)) * AffineExpr.symbol(len(symbols) + 1)
        symbols += [offset, stride]
    kept = sorted(set(range(len(sizes))) - dropped_dims(op))
    return Metadata(
        source.base, apply_folded(builder, start, symbols), [sizes[dim] for dim in kept], [strides[dim] for dim in kept]
    )


def _of_expansion(builder: Builder, op: Operation) -> Metadata:
    source, shape = _source_metadata(builder, op), ranked_type(op.result).shape
    if not source.sizes:
        return source._replace(sizes=[1] * len(shape), strides=[1] * len(shape))
    given = mixed_values(op, "output_shape", "static_output_shape")
    sizes: list[Mixed] = []
    strides: list[Mixed] = []
    for group, size, stride in zip(groups_of(op), source.sizes, source.strides, strict=True):
        parts = [shape[dim] for dim in group]
        if parts.count(DYNAMIC) > 1 or 0 in parts:
            sizes += [given[dim] if shape[dim] == DYNAMIC else shape[dim] for dim in group]
            strides += [product(builder, [stride, *sizes[dim + 1 :]]) for dim in group]
        else:
            sizes += [
                apply_folded(builder, _S0 // _static_product(parts), [size]) if part == DYNAMIC else part
                for part in parts
            ]
            strides += [_stride_within(builder, parts, at, size, stride) for at in range(len(parts))]
    return source._replace(sizes=sizes, strides=strides)


def _static_product(sizes: list[int]) -> AffineExpr:
    total = 1
    for size in sizes:
        total *= 1 if size == DYNAMIC else size
    return AffineExpr.constant(total)


def _stride_within(builder: Builder, parts: list[int], at: int, size: Mixed, stride: Mixed) -> Mixed:
    """Of one of the `parts`, at most one of them dynamic, that a dimension of this `size` and `stride` is cut into."""
    inner = _static_product(parts[at + 1 :])
    if DYNAMIC in parts[at + 1 :]:
        return apply_folded(builder, (_S0 * inner) // _static_product(parts) * _S1, [size, stride])
    return apply_folded(builder, _S0 * inner, [stride])


def product(builder: Builder, factors: list[Mixed]) -> Mixed:
    total = AffineExpr.constant(1)
    for position in range(len(factors)):
        total *= AffineExpr.symbol(position)
    return apply_folded(builder, total, factors)


def _of_collapse(builder: Builder, op: Operation) -> Metadata:
    source, type = _source_metadata(builder, op), ranked_type(op.result)
    sizes: list[Mixed] = []
    strides: list[Mixed] = []
    for group, size, stride in zip(groups_of(op), type.shape, strides_of(type)[0], strict=True):
        sizes.append(product(builder, [source.sizes[dim] for dim in group]) if size == DYNAMIC else size)
        # The stride of a dimension with one element means nothing.
        telling = [source.strides[dim] for dim in group if source.sizes[dim] != 1]
        dynamic = [source.strides[dim] for dim in group if isinstance(source.strides[dim], Value)]
        strides.append(telling[-1] if telling else dynamic[0] if stride == DYNAMIC and dynamic else stride)
    return source._replace(sizes=sizes, strides=strides)


def as_reinterpret_cast(builder: Builder, view: Operation) -> Value | None:
    """For one of the `RESOLVERS`' ops. None unless it is strided."""
    if not is_strided(view.operands[0].type) or not is_strided(view.result.type):
        return None
    type = ranked_type(view.result)
    metadata = _fit_to_type(RESOLVERS[view.definition](builder, view), type)
    if isinstance(metadata.offset, Value) or metadata.offset >= 0:
        return reinterpret(builder, type, metadata)
    # Only an operand may be a negative offset, and then the type must not state it.
    open_type = with_strides(type, list(type.shape), strides_of(type)[0], DYNAMIC)
    result = reinterpret(builder, open_type, metadata._replace(offset=arith.constant_index(builder, metadata.offset)))
    return result if open_type is type else builder.create(memref.CAST, [result], [type]).result


def _fit_to_type(view: Metadata, type: MemRefType) -> Metadata:
    """Where the type has a number, that is what holds."""
    strides, offset = strides_of(type)

    def fitted(extent: int, entry: Mixed) -> Mixed:
        return entry if extent == DYNAMIC else extent

    sizes = list(map(fitted, type.shape, view.sizes))
    return Metadata(view.base, fitted(offset, view.offset), sizes, list(map(fitted, strides, view.strides)))


RESOLVERS: Final[dict[OpDef, Callable[[Builder, Operation], Metadata]]] = {
    memref.SUBVIEW: _of_subview,
    memref.EXPAND_SHAPE: _of_expansion,
    memref.COLLAPSE_SHAPE: _of_collapse,
}
