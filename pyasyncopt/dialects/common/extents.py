"""Arithmetic on sizes, strides and offsets, any of which may be `DYNAMIC`."""

from __future__ import annotations

from collections.abc import Sequence

from pyasyncopt.ir.attributes import DYNAMIC, wrap_integer
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import ShapedType
from pyasyncopt.ir.types import INDEX


def shaped_type(value: Value) -> ShapedType:
    """Of a value that is known to have one."""
    assert isinstance(value.type, ShapedType)
    return value.type


def times(first: int, second: int) -> int:
    if first == 0 or second == 0:
        return 0
    return DYNAMIC if DYNAMIC in (first, second) else wrap_integer(INDEX, first * second)


def plus(first: int, second: int) -> int:
    return DYNAMIC if DYNAMIC in (first, second) else wrap_integer(INDEX, first + second)


def verify_dynamic_sizes(op: Operation, count: int) -> None:
    wanted = shaped_type(op.result).dynamic_count
    if count != wanted:
        raise op.error(f"incorrect number of dynamic sizes, has {count}, expected {wanted}")


def are_compatible(first: Sequence[int], second: Sequence[int]) -> bool:
    """Whether two shapes may be equal at run time."""
    return len(first) == len(second) and all(a == b or DYNAMIC in (a, b) for a, b in zip(first, second, strict=True))


def is_permutation(positions: Sequence[int]) -> bool:
    return sorted(positions) == list(range(len(positions)))
