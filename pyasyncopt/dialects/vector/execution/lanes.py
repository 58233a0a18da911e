"""The common `vector` ops for many threads or iterations at once, whose vectors have a first axis for the lanes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from math import prod
from operator import and_
from typing import TYPE_CHECKING, Any, Final

import numpy as np

from pyasyncopt.dialects import vector
from pyasyncopt.dialects.vector.contraction import iteration_mask_type, operand_loops
from pyasyncopt.dialects.vector.execution.accesses import Footprint, footprint_of
from pyasyncopt.dialects.vector.execution.arithmetic import contractor, outer_multiplier, reduced_axes, reducer
from pyasyncopt.dialects.vector.execution.masking import in_vector_order
from pyasyncopt.dialects.vector.transfers import mask_axes, permutation_map
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.ir.types import bit_width
from pyasyncopt.runtime.code import Function
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.registry import Computation, in_lanes
from pyasyncopt.runtime.values import OBJECT, Array, as_value, dtype_of, element_shape, is_scalar, scalar_of, to_array

if TYPE_CHECKING:
    from pyasyncopt.runtime.lanes.groups import Group

_MOST_NUMBERED: Final = 255  # Every type that is wider than a byte can count that far.


@in_lanes(vector.EXTRACT, vector.INSERT, vector.EXTRACT_STRIDED_SLICE, vector.INSERT_STRIDED_SLICE, vector.SHUFFLE)
@in_lanes(vector.FROM_ELEMENTS, vector.TO_ELEMENTS, vector.INTERLEAVE, vector.DEINTERLEAVE)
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

    def move(group: Group, *values: Any) -> Any:
        count = len(group.lanes)
        rows = [
            group.spread(type, value).reshape(count, -1) for type, value in zip(op.operand_types, values, strict=True)
        ]
        elements = np.concatenate([np.zeros((count, 1), dtype), *rows], axis=1)
        return elements[:, picks[0]] if len(picks) == 1 else [elements[:, pick] for pick in picks]

    return move


@in_lanes(vector.BROADCAST, vector.SHAPE_CAST)
def _reshape(op: Operation, machine: Machine) -> Function | None:
    source, shape = op.operands[0].type, element_shape(op.result.type)
    units = (1,) * (len(shape) - len(element_shape(source)))
    padded = shape if op.definition is vector.SHAPE_CAST else units + element_shape(source)
    return lambda group, value: group.spread(op.result.type, group.spread(source, value).reshape(-1, *padded))


@in_lanes(vector.TRANSPOSE)
def _transpose(op: Operation, machine: Machine) -> Function | None:
    return lambda group, source: source.transpose(0, *[1 + axis for axis in op.integers("permutation")])


@in_lanes(vector.CREATE_MASK)
def _create_mask(op: Operation, machine: Machine) -> Function | None:
    shape = element_shape(op.result.type)

    def create(group: Group, *bounds: Any) -> Array:
        pairs = zip(np.indices(shape, sparse=True), bounds, strict=True)
        return group.spread(op.result.type, reduce(and_, [at < group.along(bound, len(shape)) for at, bound in pairs]))

    return create if shape else None


@in_lanes(vector.REDUCTION, vector.MULTI_REDUCTION)
def _reduce(op: Operation, machine: Machine) -> Function | None:
    type, combine = op.operands[0].type, reducer(op, [1 + axis for axis in reduced_axes(op)])
    return lambda group, source, start=None, outer_mask=None: combine(start, group.spread(type, source), outer_mask)


@in_lanes(vector.OUTERPRODUCT)
def _outerproduct(op: Operation, machine: Machine) -> Function | None:
    multiply, is_matrix = outer_multiplier(op), len(element_shape(op.result.type)) == 2

    def outerproduct(
        group: Group, lhs: Array, rhs: Any, acc: Array | None = None, outer_mask: Array | None = None
    ) -> Any:
        factors = (lhs[..., None], rhs[..., None, :]) if is_matrix else (lhs, group.along(rhs, 1))
        return multiply(*factors, acc, outer_mask)

    return outerproduct


@in_lanes(vector.CONTRACT)
def _contract(op: Operation, machine: Machine) -> Function | None:
    """To the contraction, the lanes are one more loop that all its operands have."""
    space = element_shape(iteration_mask_type(op))
    loops = [[0, *[loop + 1 for loop in each]] for each in operand_loops(op)]
    contract = contractor(op, loops, len(space) + 1)

    def in_group(group: Group, *values: Any, outer_mask: Array | None = None) -> Array:
        group.make_room(prod(space))
        return contract(*map(group.spread, op.operand_types, values), outer_mask)

    return in_group


def _footprint(op: Operation, machine: Machine) -> Footprint | None:
    """Unless the base is a tensor, or its elements are not those of the vector."""
    base, moved = op.value("base").type, op.results[0] if op.results else op.value("valueToStore")
    is_fit = isinstance(base, MemRefType) and base.element is scalar_of(moved.type)
    return footprint_of(op, machine) if is_fit else None


def _locate(group: Group, footprint: Footprint, operands: Sequence[Any], mask: Any) -> tuple[list[Any], Any]:
    rank = len(footprint.shape)
    shaped = [group.along(each, rank) if at in footprint.corner else each for at, each in enumerate(operands)]
    return footprint.locate(shaped, mask)


@in_lanes(vector.LOAD, vector.MASKEDLOAD, vector.GATHER, vector.TRANSFER_READ)
def _load(op: Operation, machine: Machine) -> Function | None:
    if (footprint := _footprint(op, machine)) is None or (site := footprint.site) is None:
        return None

    def load(group: Group, operands: Sequence[Any], other: Any, outer_mask: Any) -> Array:
        indices, mask = _locate(group, footprint, operands, outer_mask)
        return group.gather(site, operands[footprint.base], indices, footprint.shape, mask, other)

    if op.definition is not vector.TRANSFER_READ:
        passes_through = op.definition is not vector.LOAD
        return lambda group, *values, outer_mask=None: load(
            group, values, values[-1] if passes_through else None, outer_mask
        )
    arrange, padding = in_vector_order(op), 1 + len(op.group("indices"))

    def read(group: Group, *values: Any, outer_mask: Any = None) -> Array:
        block = load(group, values, group.along(values[padding], len(footprint.shape)), outer_mask)
        return group.spread(op.result.type, np.moveaxis(arrange(np.moveaxis(block, 0, -1)), -1, 0))

    return read


@in_lanes(vector.STORE, vector.MASKEDSTORE, vector.SCATTER, vector.TRANSFER_WRITE)
def _store(op: Operation, machine: Machine) -> Function | None:
    if (footprint := _footprint(op, machine)) is None or (site := footprint.site) is None:
        return None
    stored = op.value("valueToStore")
    position, axes = op.operands.index(stored), range(len(element_shape(stored.type)))
    order = mask_axes(permutation_map(op)) if op.definition is vector.TRANSFER_WRITE else axes

    def store(group: Group, *values: Any, outer_mask: Any = None) -> None:
        indices, mask = _locate(group, footprint, values, outer_mask)
        block = group.spread(stored.type, values[position]).transpose(0, *[1 + axis for axis in order])
        group.scatter(site, block.reshape(-1, *footprint.shape), values[footprint.base], indices, mask)

    return store
