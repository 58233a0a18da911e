"""Tensors as arrays. One whose elements are vectors has their axes after its own."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from pyasyncopt.hazards.reports import name_of
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Value
from pyasyncopt.ir.shaped import ShapedType, VectorType
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.memory import subscripted
from pyasyncopt.runtime.values import Array, check_size, element_shape, spell_sizes, to_array, to_scalar


def at(indices: Iterable[Any]) -> Any:
    """An index for the first axes that gives an array, even of a single element."""
    return (*indices, ...)


def sizes_of(array: Array, type: ShapedType) -> tuple[int, ...]:
    sizes: tuple[int, ...] = array.shape[: array.ndim - len(element_shape(type.element))]
    return sizes


def repeated(element: Type, value: Any, sizes: Sequence[int]) -> Array:
    """It takes no more memory than one element."""
    shape = (*sizes, *element_shape(element))
    check_size(shape)
    return np.broadcast_to(to_array(element, value), shape)


def with_known_sizes(array: Array, type: ShapedType) -> Array:
    """`array`, if it has the sizes that `type` promises."""
    sizes = sizes_of(array, type)
    if type.has_rank and type.shape != sizes:
        pairs = zip(type.shape, sizes, strict=False)
        if type.rank != len(sizes) or any(known not in (DYNAMIC, size) for known, size in pairs):
            raise Fault(f"a tensor of size {spell_sizes(sizes)} is not of type '{type}'")
    return array


def checked_indices(array: Array, indices: Sequence[Any], name: Value) -> tuple[Any, ...]:
    """Numbers, or arrays of them that broadcast together, for the first axes."""
    is_outside: Any = False
    for index, size in zip(indices, array.shape, strict=False):
        is_outside = is_outside | (index < 0) | (index >= size)
    if is_outside is not False and np.any(is_outside):
        first = [int(np.broadcast_to(index, np.shape(is_outside)).flat[np.argmax(is_outside)]) for index in indices]
        sizes = spell_sizes(array.shape[: len(indices)])
        raise Fault(f"out-of-bounds access: {subscripted(name_of(name), first)} is out of bounds for the size {sizes}")
    return tuple(indices)


def element_at(array: Array, indices: tuple[int, ...], element: Type) -> Any:
    return array[at(indices)] if isinstance(element, VectorType) else to_scalar(element, array[indices])


def expect_sizes(sizes: Sequence[int], wanted: Sequence[int], noun: str) -> None:
    if tuple(sizes) != tuple(wanted):
        raise Fault(f"{noun} has the size {spell_sizes(sizes)}, but needs {spell_sizes(wanted)}")
