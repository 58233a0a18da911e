"""The common `vector` ops for many threads or iterations at once, whose vectors have a first axis for the lanes."""

from __future__ import annotations

from math import prod
from typing import Any, Final

import numpy as np

from pyasyncopt.dialects import vector
from pyasyncopt.dialects.vector.execution.arithmetic import reducer
from pyasyncopt.dialects.vector.transfers import permutation_map
from pyasyncopt.ir.affine import AffineMap
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.ir.types import bit_width
from pyasyncopt.runtime.code import Function
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.registry import Computation, in_lanes
from pyasyncopt.runtime.sites import READS, WRITES, Site
from pyasyncopt.runtime.values import OBJECT, Array, as_value, dtype_of, element_shape, is_scalar, scalar_of, to_array

_MOST_NUMBERED: Final = 255  # Every type that is wider than a byte can count that far.


@in_lanes(vector.EXTRACT, vector.INSERT, vector.EXTRACT_STRIDED_SLICE, vector.INSERT_STRIDED_SLICE, vector.SHUFFLE)
@in_lanes(vector.FROM_ELEMENTS, vector.TO_ELEMENTS, vector.BROADCAST, vector.SHAPE_CAST, vector.TRANSPOSE)
@in_lanes(vector.INTERLEAVE, vector.DEINTERLEAVE)
def _move_elements(op: Operation, machine: Machine) -> Function | None:
    """Running the op once on numbered elements tells where each goes. Zero stands for poison."""
    element, computation = scalar_of(op.results[0].type), op.definition.interface(Computation)
    shapes, dtype = [element_shape(type) for type in op.operand_types], dtype_of(element)
    is_dynamic = "dynamic_position" in op.definition.groups and op.group("dynamic_position")
    can_count = dtype != OBJECT and is_scalar(element) and bit_width(element) > 8
    if computation is None or is_dynamic or not can_count or sum(map(prod, shapes)) > _MOST_NUMBERED:
        return None
    numbers, numbered = iter(range(1, _MOST_NUMBERED + 1)), []
    for type, shape in zip(op.operand_types, shapes, strict=True):
        numbered.append(as_value(type, np.array([next(numbers) for _ in range(prod(shape))], dtype).reshape(shape)))
    found = computation.function_for(op, machine)(*numbered)
    picks = [to_array(element, each).astype(np.int64) for each in (found if len(op.results) > 1 else [found])]

    def move(group: Any, *values: Any) -> Any:
        count = len(group.lanes)
        rows = [
            group.spread(type, value).reshape(count, -1) for type, value in zip(op.operand_types, values, strict=True)
        ]
        elements = np.concatenate([np.zeros((count, 1), dtype), *rows], axis=1)
        return elements[:, picks[0]] if len(picks) == 1 else [elements[:, pick] for pick in picks]

    return move


@in_lanes(vector.REDUCTION)
def _reduce(op: Operation, machine: Machine) -> Function | None:
    type = op.operands[0].type
    reduce = reducer(op, range(1, len(element_shape(type)) + 1))
    return lambda group, source, start=None: reduce(start, group.spread(type, source), None)


def _is_box(op: Operation, moved: Any) -> bool:
    """Whether it simply moves a box in the last dimensions of a memref of scalars."""
    base = op.value("base").type
    if not isinstance(base, MemRefType) or base.element is not moved.element or moved.rank > base.rank:
        return False
    if op.definition in (vector.LOAD, vector.STORE):
        return True
    last_axes = AffineMap.identity(base.rank).results[base.rank - moved.rank :]
    return not op.group("mask") and permutation_map(op).results == last_axes


@in_lanes(vector.LOAD, vector.TRANSFER_READ)
def _load(op: Operation, machine: Machine) -> Function | None:
    site, shape, rank = Site(machine, op, READS), element_shape(op.result.type), len(op.group("indices"))
    if not _is_box(op, op.result.type):
        return None
    return lambda group, view, *rest: group.load_box(site, view, rest[:rank], shape)


@in_lanes(vector.STORE, vector.TRANSFER_WRITE)
def _store(op: Operation, machine: Machine) -> Function | None:
    site, type = Site(machine, op, WRITES), op.operands[0].type
    if not _is_box(op, type):
        return None

    def store(group: Any, value: Array, view: Any, *corner: Any) -> None:
        group.store_box(site, group.spread(type, value), view, corner)

    return store
