"""Runs a structured op with the results of its loops in order, to the bit.

The loops that index the outputs are independent, and are *spread* over the axes of arrays. The others run in order.
Where that could give another result, the op runs one point at a time.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import TYPE_CHECKING, Any, Final

import numpy as np

from pyasyncopt.dialects.linalg.execution.operands import Operand, grid, overlap, overlaps_itself
from pyasyncopt.dialects.linalg.structured import INDEX, STRUCTURED, inputs_of, loops_of
from pyasyncopt.interfaces.memory import accesses_of
from pyasyncopt.ir.affine_expr import CONSTANT, DIM
from pyasyncopt.ir.declarations import READ
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.traits import RECURSIVE_EFFECTS
from pyasyncopt.ir.types import INDEX as INDEX_TYPE
from pyasyncopt.runtime import lanes
from pyasyncopt.runtime.bodies import Body, captured_by
from pyasyncopt.runtime.code import Function
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.memory import View
from pyasyncopt.runtime.registry import computes, in_lanes
from pyasyncopt.runtime.tensors import at
from pyasyncopt.runtime.values import Array, check_size, is_number, to_array, to_scalars

if TYPE_CHECKING:
    from pyasyncopt.runtime.lanes.groups import Group

_FEW: Final = 4  # points, for which array operations are no faster
_SHORT_CHAIN: Final = 16  # points, which are not worth picking as arrays
_POINTS_PER_LANE: Final = 4  # past which each lane's op is a large enough array by itself
_BATCH: Final = 1 << 16  # how many terms of a reduction are worked out at once: they stay in the processor's cache


class Nest:
    def __init__(self, op: Operation, machine: Machine) -> None:
        loops, queries = loops_of(op), [inner for inner in op.body.ops if inner.definition is INDEX]
        self._machine = machine
        self._bounds = loops.bounds()
        self._operands = [Operand(machine, op, position, map) for position, map in enumerate(loops.maps)]
        self._first_output = len(inputs_of(op))
        self._outputs = self._operands[self._first_output :]
        self._result_count = len(op.results)
        self._queried = [query.integer("dim") for query in queries]
        self._body = Body(machine, op.regions[0], [query.result for query in queries])
        self._spread = sorted(self._outputs[0].loops) if self._outputs else []
        self._ordered = [loop for loop in range(len(self._bounds)) if loop not in self._spread]
        is_regular = (
            all(is_number(operand.element) for operand in self._operands)
            and all(output.loops == set(self._spread) for output in self._outputs)
            and all(index.kind in (DIM, CONSTANT) for output in self._outputs for index in output.map.results)
        )
        self._can_spread = is_regular and self._body.is_straight
        self._can_try_lanes = is_regular and not self._ordered and _only_reads_from_outside(op)
        has_tensors = any(operand.is_tensor for operand in self._operands)
        self.fits_lanes = self._body.is_straight and not has_tensors
        self._combiner = self._body.accumulator(self._first_output) if len(self._outputs) == 1 else None

    def __call__(self, *arguments: Any) -> Any:
        *held, scope = arguments
        counts = [self._operands[position].sizes(held[position])[dim] for position, dim in self._bounds]
        self._machine.spend(prod(counts) * self._body.cost)
        if 0 in counts:
            results = held[self._first_output :]
        elif self._can_spread and self._is_worth_spreading(counts) and not self._has_aliases(held):
            results = self._run_spread(held, counts, scope)
        elif self._can_spread and self._is_one_chain(held, counts):
            results = self._run_chain(held, counts, scope)
        else:
            results = self._try_lanes(held, counts, scope) or self._run_each_point(held, counts, scope)
        return None if not self._result_count else results[0] if self._result_count == 1 else results

    def in_lanes(self, group: Group, *arguments: Any) -> Any:
        """Each lane runs the whole op on its own memrefs, and all are at the same point."""
        *held, scope = arguments
        counts = [self._operands[position].sizes(held[position])[dim] for position, dim in self._bounds]
        if prod(counts) > _POINTS_PER_LANE * len(group.lanes):
            return NotImplemented
        pairs = list(zip(self._operands, held, strict=True))
        for point in _points(counts):
            elements = [operand.load_in(group, each, point) if operand.is_read else None for operand, each in pairs]
            values = self._body.in_lanes(group, scope, *elements, *[point[loop] for loop in self._queried])
            for (output, each), value in zip(pairs[self._first_output :], values, strict=True):
                output.store_in(group, each, point, value)
        return None

    def _is_worth_spreading(self, counts: list[int]) -> bool:
        return not self._ordered or self._combiner is not None or prod([counts[loop] for loop in self._spread]) >= _FEW

    def _is_one_chain(self, held: list[Any], counts: list[int]) -> bool:
        """Whether it reduces many points to one element of each output, as an argmax does."""
        is_single = all(counts[loop] == 1 for loop in self._spread)
        return is_single and prod(counts) > _SHORT_CHAIN and not self._has_aliases(held)

    def _has_aliases(self, held: list[Any]) -> bool:
        """Whether one point may write what another reads or writes by way of some other index."""
        for position in range(self._first_output, len(held)):
            output, view = self._operands[position], held[position]
            if not output.is_memref:
                continue
            if overlaps_itself(view):
                return True
            for index, operand in enumerate(self._operands[:position]):
                other = held[index]
                if operand.is_memref and (operand.is_read or index >= self._first_output) and overlap(other, view):
                    is_same = _layout(other) == _layout(view)
                    if self._ordered or not is_same or operand.map is not output.map:
                        return True
        return False

    def _try_lanes(self, held: list[Any], counts: list[int], scope: Any) -> list[Any] | None:
        """For a body that branches or loads."""
        if not self._can_try_lanes or prod(counts) < lanes.FEWEST or self._has_aliases(held):
            return None
        outputs = list(zip(self._outputs, held[self._first_output :], strict=True))
        written = [view.buffer.root for output, view in outputs if output.is_memref]
        if any(isinstance(value, View) and value.buffer.root in written for value in scope):
            return None
        check_size(counts)
        arguments = [
            operand.pick(operand.read(each, counts), each, counts, self._spread) if operand.is_read else operand.zero
            for operand, each in zip(self._operands, held, strict=True)
        ]
        indices = grid(self._spread, counts)
        arrays = [np.broadcast_to(each, counts) for each in (*arguments, *[indices[loop] for loop in self._queried])]
        values = self._body.try_on_arrays(scope, *arrays)
        return values and [
            output.write(each, counts, self._spread, new) for (output, each), new in zip(outputs, values, strict=True)
        ]

    def _run_each_point(self, held: list[Any], counts: list[int], scope: Any) -> list[Any]:
        first = self._first_output
        held[first:] = [each.copy() if isinstance(each, np.ndarray) else each for each in held[first:]]
        pairs = list(zip(self._operands, held, strict=True))
        for point in _points(counts):
            elements = [operand.load(each, point) if operand.is_read else None for operand, each in pairs]
            values = self._body.call(scope, *elements, *[point[loop] for loop in self._queried])
            for (output, each), value in zip(pairs[first:], values, strict=True):
                output.store(each, point, value)
        return held[first:]

    def _run_spread(self, held: list[Any], counts: list[int], scope: Any) -> list[Any]:
        first, spread = self._first_output, self._spread
        shape = [counts[loop] for loop in spread]
        check_size(shape)
        arguments: list[Any] = []
        moving: list[tuple[int, Array]] = []  # the operands that the ordered loops index
        for position, operand in enumerate(self._operands):
            if not operand.is_read:
                arguments.append(operand.zero)
                continue
            array = operand.read(held[position], counts)
            is_moving = not operand.loops.issubset(spread)
            arguments.append(None if is_moving else operand.pick(array, held[position], counts, spread))
            moving += [(position, array)] * is_moving
        combiner = self._combiner if self._ordered else None
        for steps, indices in self._batches(counts, max(_BATCH // prod(shape), 1) if combiner else 0):
            for position, array in moving:
                arguments[position] = np.asarray(array[at(self._operands[position].indices(indices))])
            given = [np.asarray(indices[loop]) for loop in self._queried]
            if combiner is None:
                arguments[first:] = self._body.on_arrays(scope, *arguments, *given)
            else:
                terms = self._body.terms_on_arrays(first, scope, *arguments, *given)
                arguments[first] = combiner.reduce(arguments[first], np.broadcast_to(terms, (steps, *shape)))
        return [
            output.write(each, counts, spread, values)
            for output, each, values in zip(self._outputs, held[first:], arguments[first:], strict=True)
        ]

    def _run_chain(self, held: list[Any], counts: list[int], scope: Any) -> list[Any]:
        """The elements are picked as arrays, and only the body runs for each point."""
        first, pairs = self._first_output, list(zip(self._operands, held, strict=True))
        arrays = [operand.read(each, counts) if operand.is_read else None for operand, each in pairs[:first]]
        totals = [operand.load(each, [0] * len(counts)) if operand.is_read else None for operand, each in pairs[first:]]
        for steps, indices in self._batches(counts, _BATCH):
            columns = [
                [None] * steps
                if array is None
                else _column(operand.element, array[at(operand.indices(indices))], steps)
                for operand, array in zip(self._operands, arrays, strict=False)
            ]
            given = [_column(INDEX_TYPE, indices[loop], steps) for loop in self._queried]
            totals = self._body.chain(scope, columns, totals, given, steps)
        return [
            output.write(each, counts, self._spread, to_array(output.element, total))
            for (output, each), total in zip(pairs[first:], totals, strict=True)
        ]

    def _batches(self, counts: list[int], most: int) -> Iterator[tuple[int, list[Any]]]:
        """All loops' indices, with up to `most` points of the ordered ones along a first axis. 0 is one, on no axis."""
        indices = grid(self._spread, counts) if self._ordered or self._queried else []
        ordered = [counts[loop] for loop in self._ordered]
        if not most:
            for point in _points(ordered):
                for loop, index in zip(self._ordered, point, strict=True):
                    indices[loop] = index
                yield 1, indices
            return
        for start in range(0, prod(ordered), most):
            flat = np.arange(start, min(start + most, prod(ordered))).reshape(-1, *[1] * len(self._spread))
            steps = len(flat)
            for loop in reversed(self._ordered):
                flat, indices[loop] = np.divmod(flat, counts[loop])
            yield steps, indices


def _column(type: Type, values: Any, count: int) -> list[Any]:
    return to_scalars(type, np.broadcast_to(np.ravel(values), count))


def _layout(view: View) -> tuple[object, ...]:
    return view.buffer, view.offset, view.strides


def _only_reads_from_outside(op: Operation) -> bool:
    """Whether all that its body does to memory is to read memrefs of its scope."""
    scope = captured_by(op)
    for inner in [inner for top in op.body.ops for inner in top.walk()]:
        accesses = [] if inner.has(RECURSIVE_EFFECTS) else accesses_of(inner)
        if accesses is None or any(access.kind != READ or access.memref not in scope for access in accesses):
            return False
    return True


def _points(counts: Sequence[int]) -> Iterator[tuple[int, ...]]:
    return product(*map(range, counts))


@computes(*STRUCTURED)
def _structured(op: Operation, machine: Machine) -> Function:
    return Nest(op, machine)


@in_lanes(*STRUCTURED)
def _structured_in_lanes(op: Operation, machine: Machine) -> Function | None:
    nest = Nest(op, machine)
    return nest.in_lanes if nest.fits_lanes else None
