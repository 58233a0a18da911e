"""What the ops that take a slice by offsets, sizes and strides have in common, on memrefs and on tensors."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.common.extents import plus, times
from pyasyncopt.dialects.common.mixed_indices import Mixed, mixed_values, split_mixed
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.constraints import I64_ARRAY_ATTR, INDEX_TYPE
from pyasyncopt.ir.declarations import Variadic
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value

INDEX_LISTS: Final = ("offsets", "sizes", "strides")
SLICE_OPERANDS: Final = {name: Variadic(INDEX_TYPE) for name in INDEX_LISTS}
SLICE_PROPERTIES: Final = {f"static_{name}": I64_ARRAY_ATTR for name in INDEX_LISTS}
SLICE_DIRECTIVES: Final = [f"custom<DynamicIndexList>(${name}, $static_{name})" for name in INDEX_LISTS]


def slice_lists(op: Operation) -> list[list[Mixed]]:
    """The offsets, the sizes and the strides."""
    return [mixed_values(op, name, f"static_{name}") for name in INDEX_LISTS]


def static_lists(op: Operation) -> list[list[int]]:
    """The same, with `DYNAMIC` for each value."""
    return [op.integers(f"static_{name}") for name in INDEX_LISTS]


def verify_index_lists(op: Operation, offset_count: int, rank: int) -> None:
    lists = {name: op.integers(f"static_{name}") for name in INDEX_LISTS}
    for name in ("sizes", "strides", "offsets"):
        given, wanted = len(op.group(name)), lists[name].count(DYNAMIC)
        if given != wanted:
            raise op.plain_error(
                f"expected the number of '{name}' to match the number of dynamic entries in 'static_{name}' "
                f"({given} vs {wanted})"
            )
    for first, second in (("offsets", "sizes"), ("sizes", "strides")):
        is_lone_offset = first == "offsets" and len(lists[first]) == offset_count == 1
        if len(lists[first]) != len(lists[second]) and not is_lone_offset:
            raise op.plain_error(
                f"expected mixed {first} rank to match mixed {second} rank ({len(lists[first])} vs "
                f"{len(lists[second])}) so the rank of the result type is well-formed."
            )
    for name, wanted in (("offsets", offset_count), ("sizes", rank)):
        if len(lists[name]) != wanted:
            raise op.plain_error(f"expected {wanted} {name[:-1]} values, got {len(lists[name])}")
    for name in ("offsets", "sizes"):
        for value in lists[name]:
            if DYNAMIC < value < 0:
                raise op.plain_error(f"expected {name} to be non-negative, but got {value}")


def dropped_by_shape(shape: tuple[int, ...], reduced: tuple[int, ...]) -> set[int] | None:
    """Unit dimensions without which `shape` is `reduced`; the last ones, where there is a choice."""
    dropped: set[int] = set()
    for dim, size in enumerate(shape):
        position = dim - len(dropped)
        if position == len(reduced) or size != reduced[position]:
            if size != 1:
                return None
            dropped.add(dim)
    return dropped if len(shape) - len(dropped) == len(reduced) else None


def overrun(shape: tuple[int, ...], offsets: list[int], sizes: list[int], steps: list[int]) -> str:
    """How the slice is known to leave `shape`, or ""."""
    for dim, extent in enumerate(shape):
        if DYNAMIC in (extent, offsets[dim]):
            continue
        if offsets[dim] >= extent:
            return f"offset {dim} is out-of-bounds: {offsets[dim]} >= {extent}"
        if DYNAMIC in (sizes[dim], steps[dim]):
            continue
        last = plus(offsets[dim], times(sizes[dim] - 1, steps[dim]))
        if last >= extent:
            return f"slice along dimension {dim} runs out-of-bounds: {last} >= {extent}"
    return ""


def resliced(
    builder: Builder, op: Operation, leading: list[Value], lists: list[list[Mixed]], result_types: list[Type]
) -> Operation:
    """An op of the same kind as `op`, with the `leading` operands ahead of these `slice_lists`."""
    operands = [[value] for value in leading]
    properties: dict[str, Attribute] = {}
    for name, entries in zip(INDEX_LISTS, lists, strict=True):
        values, properties[f"static_{name}"] = split_mixed(entries)
        operands.append(values)
    return builder.create(op.definition, operands, result_types, properties)
