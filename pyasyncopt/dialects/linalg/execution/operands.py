"""The elements that a structured op reaches of one operand, be it a scalar, a tensor or a memref."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from pyasyncopt.dialects.linalg.structured import projected_loops, scalar_type
from pyasyncopt.ir.affine import AffineMap
from pyasyncopt.ir.affine_expr import ADD, CONSTANT, DIM, FLOOR_DIV, MOD, MUL, AffineExpr
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import is_memref, is_tensor
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.memory import View
from pyasyncopt.runtime.sites import READS, WRITES, Site
from pyasyncopt.runtime.tensors import at, checked_indices, element_at
from pyasyncopt.runtime.values import Array, check_size, to_array, zero_of

if TYPE_CHECKING:
    from pyasyncopt.runtime.lanes.groups import Group


def _index(expression: AffineExpr, loops: Sequence[Any]) -> Any:
    """Each of the `loops` is a number or an array."""
    kind = expression.kind
    if kind in (DIM, CONSTANT):
        return loops[expression.value] if kind == DIM else expression.value
    left, right = _index(expression.lhs, loops), _index(expression.rhs, loops)
    if kind in (ADD, MUL):
        return left + right if kind == ADD else left * right
    if not right:
        raise Fault("division by zero")
    return left % right if kind == MOD else left // right if kind == FLOOR_DIV else -(-left // right)


def _loops_in(expression: AffineExpr) -> set[int]:
    return {expression.value} if expression.kind == DIM else set().union(*map(_loops_in, expression.operands))


def grid(loops: Sequence[int], counts: Sequence[int]) -> list[Any]:
    """For each of the `loops` all its indices, along an axis of its own. The other loops stay at 0."""
    indices: list[Any] = [0] * len(counts)
    for axis, loop in enumerate(loops):
        check_size([counts[loop]])
        indices[loop] = np.arange(counts[loop]).reshape(-1, *[1] * (len(loops) - axis - 1))
    return indices


class Operand:
    """Its methods take what the operand holds in a run: a scalar, an array or a `View`."""

    def __init__(self, machine: Machine, op: Operation, position: int, map: AffineMap) -> None:
        self.name: Value = op.operands[position]
        self.element = scalar_type(self.name.type)
        self.map = map
        self.is_memref, self.is_tensor = is_memref(self.name.type), is_tensor(self.name.type)
        self.is_read = op.body.arguments[position].is_used
        self.projection = projected_loops(map)
        self._groups = [sorted(_loops_in(index)) for index in map.results]
        self.loops = {loop for group in self._groups for loop in group}
        self._reading, self._writing = Site(machine, op, READS, self.name), Site(machine, op, WRITES, self.name)

    @property
    def zero(self) -> Array:
        return to_array(self.element, zero_of(self.element))

    def sizes(self, held: Any) -> tuple[int, ...]:
        return held.sizes if self.is_memref else held.shape[: len(self.map.results)] if self.is_tensor else ()

    def indices(self, loops: Sequence[Any]) -> list[Any]:
        return [_index(index, loops) for index in self.map.results]

    # One element

    def load(self, held: Any, point: Sequence[int]) -> Any:
        if self.is_memref:
            return self._reading.load(held, *self.indices(point))
        if not self.is_tensor:
            return held
        element = element_at(held, checked_indices(held, self.indices(point), self.name), self.element)
        return element.copy() if isinstance(element, np.ndarray) else element

    def store(self, held: Any, point: Sequence[int], value: Any) -> None:
        """A tensor has to be the op's own copy."""
        if self.is_memref:
            self._writing.store(value, held, *self.indices(point))
        else:
            held[at(checked_indices(held, self.indices(point), self.name))] = to_array(self.element, value)

    def load_in(self, group: Group, held: Any, point: Sequence[int]) -> Any:
        return group.load(self._reading, held, self.indices(point)) if self.is_memref else held

    def store_in(self, group: Group, held: Any, point: Sequence[int], value: Any) -> None:
        group.store(self._writing, value, held, self.indices(point))

    # All elements

    def _is_whole(self, held: Any, counts: Sequence[int]) -> bool:
        return self.projection is not None and tuple([counts[loop] for loop in self.projection]) == self.sizes(held)

    def _reached(self, counts: Sequence[int]) -> Sequence[Any]:
        """The indices of exactly the elements that the loops reach."""
        if sum(map(len, self._groups)) > len(self.loops):
            check_size([counts[loop] for loop in self.loops])
            return self.indices(grid(sorted(self.loops), counts))
        # No two dimensions share a loop, so a sliding window need not be spelled out.
        axes = []
        for index, group in zip(self.map.results, self._groups, strict=True):
            check_size([counts[loop] for loop in group])
            axes.append(np.unique(_index(index, grid(group, counts))))
        return np.ix_(*axes)

    def read(self, held: Any, counts: Sequence[int]) -> Array:
        """All its elements, of which those that the loops reach have been checked."""
        if not self.is_memref:
            if self.is_tensor and not self._is_whole(held, counts):
                checked_indices(held, self._reached(counts), self.name)
            return to_array(self.element, held)
        if self._is_whole(held, counts):
            return self._reading.read(held)
        self._reading.gather(held, self._reached(counts))
        array: Array = held.as_array()
        return array

    def pick(self, array: Array, held: Any, counts: Sequence[int], spread: Sequence[int]) -> Array:
        """Of an operand that only the loops `spread` index: its element at each of their points."""
        if self.projection is None or not self._is_whole(held, counts):
            return np.asarray(array[at(self.indices(grid(spread, counts)))])
        ordered = array.transpose([self.projection.index(loop) for loop in spread if loop in self.loops])
        return ordered.reshape([counts[loop] if loop in self.loops else 1 for loop in spread])

    def write(self, held: Any, counts: Sequence[int], spread: Sequence[int], values: Array) -> Array | None:
        """Puts the `values` at the points of the loops `spread`. Of a tensor it gives the new one."""
        values = np.broadcast_to(values, [counts[loop] for loop in spread])
        if self.projection is not None and self._is_whole(held, counts):
            values = values.transpose([spread.index(loop) for loop in self.projection])
            if self.is_tensor:
                return values
            self._writing.write(held, values)
            return None
        indices = self.indices(grid(spread, counts))
        if self.is_memref:
            self._writing.scatter(held, indices, values)
            return None
        result: Array = held.copy()
        result[at(checked_indices(held, indices, self.name))] = values
        return result


def overlaps_itself(view: View) -> bool:
    """Whether two of its elements may be one."""
    reach = 0
    for stride, size in sorted(zip(map(abs, view.strides), view.sizes, strict=True)):
        if size > 1 and stride <= reach:
            return True
        reach += stride * (size - 1)
    return False


def overlap(first: View, second: View) -> bool:
    if first.buffer.root is not second.buffer.root:
        return False
    return bool(np.may_share_memory(first.as_array(), second.as_array(), max_work=1000))  # type: ignore[arg-type]
