"""The groups of `expand_shape` and `collapse_shape`. Each lists the expanded dimensions that make one collapsed one."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.common.extents import times
from pyasyncopt.ir.attributes import DYNAMIC, ArrayAttr, IntegerAttr
from pyasyncopt.ir.constraints import I64_ATTR, array_attr_of
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.types import I64

GROUPS_ATTR: Final = array_attr_of(array_attr_of(I64_ATTR, ""), "Array of 64-bit integer array attributes")
COLLAPSE_SYNTAX: Final = "$src $reassociation attr-dict `:` type($src) `into` type($result)"
EXPAND_SYNTAX: Final = (
    "$src $reassociation `output_shape` custom<DynamicIndexList>($output_shape, $static_output_shape)"
    " attr-dict `:` type($src) `into` type($result)"
)


def groups_of(op: Operation) -> list[list[int]]:
    return [
        [dim.value for dim in group.values if isinstance(dim, IntegerAttr)]
        for group in op.attribute("reassociation", ArrayAttr).values
        if isinstance(group, ArrayAttr)
    ]


def groups_attr(groups: list[list[int]]) -> ArrayAttr:
    return ArrayAttr.get([ArrayAttr.get([IntegerAttr.get(I64, dim) for dim in group]) for group in groups])


def group_size(shape: tuple[int, ...], group: list[int]) -> int:
    size = 1
    for dim in group:
        if shape[dim] == DYNAMIC:
            return DYNAMIC
        size = times(size, shape[dim])
    return size


def verify_output_shape_operands(op: Operation) -> None:
    wanted, given = op.integers("static_output_shape").count(DYNAMIC), len(op.group("output_shape"))
    if wanted != given:
        raise op.error(
            "mismatch in dynamic dims in output_shape and static_output_shape: static_output_shape has "
            f"{wanted} dynamic dims while output_shape has {given} values"
        )
