"""What several rewrites ask of values and positions."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import product
from math import prod
from typing import Final

from pyasyncopt.dialects import vector
from pyasyncopt.dialects.common.mixed_indices import Mixed, set_mixed_values
from pyasyncopt.dialects.vector.dialect import POISON_INDEX, shape_of, vector_type
from pyasyncopt.dialects.vector.elements import position_of
from pyasyncopt.ir.attributes import FloatAttr, IntegerAttr
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import VectorType
from pyasyncopt.rewrite.rewriter import Rewriter

MOST_COPIED: Final = 256  # elements of a constant that a fold copies while others still use it
MOST_LISTED: Final = 1 << 16  # elements that a rewrite spells out one by one


def splat_source(value: Value) -> Value | None:
    """The scalar that `value` is a broadcast of."""
    source = broadcast_source(value)
    return None if source is None or isinstance(source.type, VectorType) else source


def broadcast_source(value: Value) -> Value | None:
    broadcast = value.defined_by(vector.BROADCAST)
    return None if broadcast is None else broadcast.operands[0]


def repeated_source(value: Value) -> Value | None:
    """Also through a cast that only adds leading dimensions, which are then of size 1."""
    cast = value.defined_by(vector.SHAPE_CAST)
    if cast is None:
        return broadcast_source(value)
    return cast.operands[0] if ends_with(shape_of(value.type), shape_of(cast.operands[0].type)) else None


def ends_with(shape: tuple[int, ...], inner: tuple[int, ...]) -> bool:
    return len(inner) <= len(shape) and shape[len(shape) - len(inner) :] == inner


def becomes_broadcast(rewriter: Rewriter, op: Operation, source: Value | None) -> bool:
    """For a pattern to return. Without a `source` it changes nothing."""
    if source is not None:
        rewriter.replace_with_new(op, vector.BROADCAST, [source])
    return source is not None


def becomes_shape_cast(rewriter: Rewriter, op: Operation, source: Value) -> bool:
    rewriter.replace_with_new(op, vector.SHAPE_CAST, [source])
    return True


def static_position(op: Operation) -> list[int] | None:
    """Of an extraction or insertion. None if any of it is dynamic or poison."""
    position = op.integers("static_position")
    return position if min(position, default=0) >= 0 else None


def set_position(op: Operation, position: Sequence[Mixed]) -> None:
    set_mixed_values(op, "dynamic_position", "static_position", list(position))


def adopt_constant_position(op: Operation, shape: Sequence[int]) -> bool:
    """A constant that is out of bounds stays a value, as the op would not verify with it."""
    before = position_of(op)
    after = before.copy()
    for axis, index in enumerate(before):
        number = index.constant_int if isinstance(index, Value) else None
        if number is not None and POISON_INDEX <= number < shape[axis]:
            after[axis] = number
    if after != before:
        set_position(op, after)
    return after != before


def linearized(position: Sequence[int], shape: Sequence[int]) -> int:
    """The row-major index of the first element at `position`."""
    flat = 0
    for index, size in zip(position, shape, strict=False):
        flat = flat * size + index
    return flat * prod(shape[len(position) :])


def delinearized(flat: int, shape: Sequence[int]) -> list[int]:
    position: list[int] = []
    for size in reversed(shape):
        flat, index = divmod(flat, size)
        position.append(index)
    return position[::-1]


def box_cells(offsets: Sequence[int], sizes: Sequence[int], shape: Sequence[int]) -> list[int]:
    """The row-major indices of the elements in a box."""
    ranges = [range(offset, offset + size) for offset, size in zip(offsets, sizes, strict=True)]
    return [linearized(position, shape) for position in product(*ranges)]


def numbers_in(constant: Attribute | None) -> list[int] | None:
    """Every element of a scalar or vector constant, as `DenseElementsAttr.get` takes them."""
    if isinstance(constant, (IntegerAttr, FloatAttr)):
        return [constant.bits if isinstance(constant, FloatAttr) else constant.value]
    if not isinstance(constant, DenseElementsAttr) or constant.type.element_count > MOST_LISTED:
        return None
    return list(constant.values) * (constant.type.element_count if constant.is_splat else 1)


def picked(constant: DenseElementsAttr, cells: Iterable[int], result: Value) -> Attribute:
    """The constant for `result` that has those `cells` of another."""
    values = constant.values
    return DenseElementsAttr.get(
        vector_type(result), list(values) if constant.is_splat else [values[at] for at in cells]
    )


def mask_state(mask: Value) -> bool | None:
    """True if every lane is known to be set, and False if none is."""
    constant, op = mask.constant, mask.op
    if isinstance(constant, DenseElementsAttr):
        return constant.values[0] != 0 if constant.is_splat else None
    if op is not None and op.definition is vector.CONSTANT_MASK:
        sizes = tuple(op.integers("mask_dim_sizes"))
        return False if 0 in sizes else True if sizes == (shape_of(mask.type) or (1,)) else None
    if op is not None and op.definition is vector.CREATE_MASK:
        bounds = [operand.constant_int for operand in op.operands]
        return False if any(bound is not None and bound <= 0 for bound in bounds) else None
    return None
