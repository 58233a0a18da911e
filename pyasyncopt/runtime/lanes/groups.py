"""Lanes that are at the same place. The `lanes` form of a step is written with the methods of `Group`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING, Any, Final, NamedTuple, final

import numpy as np

from pyasyncopt.interfaces.kernels import SUBGROUP_SIZE
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Value
from pyasyncopt.runtime.code import Code, Registers, Routine
from pyasyncopt.runtime.elementwise import Elementwise
from pyasyncopt.runtime.lanes.plans import NEVER_SPREAD, Plan
from pyasyncopt.runtime.lanes.views import LaneView, TooWide, Unfit
from pyasyncopt.runtime.memory import WORKGROUP, Sizes
from pyasyncopt.runtime.sites import Site
from pyasyncopt.runtime.values import Array, element_shape, is_array, to_array, to_scalars

if TYPE_CHECKING:
    from pyasyncopt.runtime.device import Launch
    from pyasyncopt.runtime.lanes.batches import Batch
    from pyasyncopt.runtime.lanes.copies import Copies

_MOST_ELEMENTS: Final = 1 << 20  # that one op works on, in all the lanes


class Threads(NamedTuple):
    """What a `Thread` knows of its place, for each lane."""

    launch: Launch
    rank: Any
    id: Sequence[Any]
    block_id: Sequence[Any]


@final
class Group:
    """`lanes` are positions in the batch, in rising order. Each has yet to be charged the `cost`."""

    def __init__(self, batch: Batch, plan: Plan, lanes: Array, registers: Registers) -> None:
        self.batch = batch
        self.plan = plan
        self.lanes = lanes
        self.registers = registers
        self.is_whole = len(lanes) == batch.size
        self.cost = 0

    def of(self, values: Any) -> Any:
        """This group's part of what is given for the whole batch."""
        return values if self.is_whole or isinstance(values, int) else values[self.lanes]

    def pay(self) -> None:
        if self.cost:
            self.batch.costs[slice(None) if self.is_whole else self.lanes] += self.cost
            self.cost = 0

    def spread(self, type: Type, value: Any) -> Array:
        """With an element for each lane, even if all have the same."""
        return np.broadcast_to(to_array(type, value), (len(self.lanes), *element_shape(type)))

    def one_by_one(self, type: Type, value: Any) -> list[Any]:
        """What each lane would hold on the plain path."""
        array = self.spread(type, value)
        return list(array) if is_array(type) else to_scalars(type, array)

    @staticmethod
    def along(number: Any, rank: int) -> Any:
        """A number, which may differ between lanes, so that it broadcasts with their vectors of `rank`."""
        return number.reshape(-1, *[1] * rank) if isinstance(number, np.ndarray) else number

    def make_room(self, elements: int) -> None:
        """Precedes work on so many in each lane."""
        if elements * len(self.lanes) > _MOST_ELEMENTS:
            raise TooWide

    def branch(self, code: Code) -> list[tuple[Code, Group]]:
        if code.selector is None:
            return [(code.next, self)]
        selector = self.registers[code.selector]
        if not isinstance(selector, np.ndarray):
            return [(code.cases.get(selector, code.next), self)]
        taken = np.count_nonzero(selector)
        if taken in (0, len(selector)):
            return [(code.next if taken else code.cases[0], self)]
        self.pay()
        ways = [(code.next, np.flatnonzero(selector)), (code.cases[0], np.flatnonzero(selector == 0))]
        return [(target, self._part(positions, self.plan.live[target])) for target, positions in ways]

    def _part(self, positions: Array, live: list[int]) -> Group:
        registers, ranks = self.registers.copy(), self.plan.ranks
        for register in live:
            value = registers[register]
            if isinstance(value, LaneView):
                registers[register] = value.taken(positions)
            elif isinstance(value, np.ndarray) and value.ndim > ranks[register]:
                registers[register] = value[positions]
        return Group(self.batch, self.plan, self.lanes[positions], registers)

    def call(self, routine: Routine, arguments: Sequence[Any]) -> Any:
        batch = self.batch
        plan = batch.machine.remembered(routine.entry, lambda: Plan(routine.entry, routine.types))
        group, returned = batch.run_from(plan, self.lanes, routine.registers(list(arguments)))
        results = [group.registers[register] for register in returned]
        if any(isinstance(result, LaneView) and result.buffer.owner is not None for result in results):
            raise Unfit  # It may have ended with the callee.
        return results[0] if len(results) == 1 else results

    # Kernels

    @cached_property
    def threads(self) -> Threads:
        if self.batch.launch is None:
            raise Unfit
        rank, *ids = map(self.of, self.batch.coordinates)
        return Threads(self.batch.launch, rank, ids[:3], ids[3:])

    def meet(self, is_in_subgroup: bool = False) -> int:
        """Makes sure that the group is made of whole blocks or subgroups, and gives the size of one."""
        threads = self.batch.unit
        size = min(threads, SUBGROUP_SIZE) if is_in_subgroup else threads
        if self.batch.launch is None or threads % size or len(self.lanes) % size:
            raise Unfit
        firsts, lasts = self.lanes[::size], self.lanes[size - 1 :: size]
        if not self.is_whole and ((firsts % size).any() or (lasts - firsts != size - 1).any()):
            raise Unfit
        self.batch.memory.count_meeting(self, is_in_subgroup)
        return size

    def subgroups(self) -> Group:
        """Where all threads meet in their subgroups: the first of each, which works for the rest."""
        if not self.is_whole or self.meet(is_in_subgroup=True) != SUBGROUP_SIZE:
            raise Unfit
        return Group(self.batch, self.plan, self.lanes[::SUBGROUP_SIZE], self.registers)

    def barrier(self) -> None:
        self.meet()
        self.batch.memory.pass_barrier(self)

    # Memory

    def load(self, site: Site, view: Any, indices: Sequence[Any]) -> Any:
        return self.batch.memory.load(self, site, view, indices)

    def store(self, site: Site, value: Any, view: Any, indices: Sequence[Any]) -> None:
        self.batch.memory.store(self, site, value, view, indices)

    def gather(
        self, site: Site, view: Any, indices: Sequence[Any], shape: Sizes, mask: Any = None, other: Any = None
    ) -> Array:
        """A block of `shape` for each lane, which has `other` where the `mask` is false.

        All of these, and each of the `indices`, are what broadcasts to the lanes' axis followed by `shape`.
        """
        element, full = view.buffer.element, (len(self.lanes), *shape)
        part, view, indices = self._each_element(view, indices, full, mask)
        values = part.spread(element, part.load(site, view, indices)) if len(part.lanes) else to_array(element, [])
        if mask is None:
            return values.reshape(full)
        block = np.full(full, to_array(element, 0 if other is None else other), values.dtype)
        block[np.broadcast_to(mask, full)] = values
        return block

    def scatter(self, site: Site, values: Array, view: Any, indices: Sequence[Any], mask: Any = None) -> None:
        """`values` has a block for each lane."""
        part, view, indices = self._each_element(view, indices, values.shape, mask)
        if len(part.lanes):
            part.store(site, _chosen(values, values.shape, mask), view, indices)

    def start_copy(self, site: Site, values: Array, view: Any, indices: Sequence[Any], source: Any) -> None:
        """As `scatter`, of what is on its way from the memref `source`."""
        part, view, indices = self._each_element(view, indices, values.shape, None)
        self.batch.memory.start_copy(part, site, values.ravel(), view, indices, source.buffer)

    @property
    def copies(self) -> Copies:
        if not self.is_whole or self.batch.launch is None:
            raise Unfit
        return self.batch.memory.copies

    def _each_element(self, view: Any, indices: Sequence[Any], full: Sizes, mask: Any) -> tuple[Group, Any, list[Any]]:
        """A group in which a lane stands once for each element that it touches, with its view and indices."""
        self.make_room(prod(full[1:]))
        positions = _chosen(self.along(np.arange(len(self.lanes)), len(full) - 1), full, mask)
        part = Group(self.batch, self.plan, self.lanes[positions], self.registers)
        part.is_whole = False
        indices = [_chosen(index, full, mask) if isinstance(index, np.ndarray) else index for index in indices]
        for index, size in zip(indices, view.sizes, strict=True):
            if len(positions) and (np.min(index) < 0 or np.max(index) >= size):
                raise Unfit  # It may run on into the next row, which is no fault.
        return part, view.taken(positions) if isinstance(view, LaneView) else view, indices

    def retyped(self, view: Any, element: Type, sizes: Sequence[Any], byte_shift: Any) -> LaneView:
        if not isinstance(view, LaneView) or not all(
            isinstance(each, int) for each in (view.offset, byte_shift, *sizes)
        ):
            raise Unfit
        return self.batch.memory.retyped(view, element, tuple(sizes), byte_shift)

    def print(self, spell: Callable[..., str], types: Sequence[Type], values: Sequence[Any]) -> None:
        columns = list(map(self.one_by_one, types, values))
        self.batch.memory.print(self, list(map(spell, *columns)) if columns else [spell()] * len(self.lanes))

    def update(
        self, site: Site, kind: object, combine: Elementwise, value: Any, view: Any, indices: Sequence[Any]
    ) -> Any:
        """Atomically. The `kind` is a name, or else the op. Gives the old values, if the op's result is used."""
        return self.batch.memory.update(self, site, kind, combine, self.spread(combine.inputs[1], value), view, indices)

    def private(self, origin: Value, type: Type, operands: Sequence[Any]) -> LaneView:
        return self.batch.memory.allocate(origin, type, operands, np.arange(len(self.lanes)), len(self.lanes), False)

    def shared(self, key: object, origin: Value | str, type: Type, operands: Sequence[Any]) -> LaneView:
        batch = self.batch
        if batch.launch is None:
            raise Unfit
        if key not in batch.memory.shared:
            batch.memory.shared[key] = batch.memory.allocate(origin, type, operands, batch.blocks, batch.count, True)
        return batch.memory.shared[key] if self.is_whole else batch.memory.shared[key].taken(self.lanes)

    def free(self, view: Any) -> None:
        """What is `private`, and is freed by all the lanes that it was made for."""
        self.batch.memory.free(view, len(self.lanes))

    def leave_shared(self, view: Any) -> None:
        if not (view.buffer.kind == WORKGROUP and isinstance(view.buffer.origin, Value) and view.buffer.origin.op):
            raise Unfit


def _chosen(array: Array, shape: Sizes, mask: Any) -> Array:
    array = np.broadcast_to(array, shape)
    return array.ravel() if mask is None else array[np.broadcast_to(mask, shape)]


def merged(groups: list[Group], live: list[int]) -> Group:
    first = groups[0]
    if len(groups) == 1:
        return first
    for group in groups:
        group.pay()
    lanes = np.concatenate([group.lanes for group in groups])
    order, registers = np.argsort(lanes, kind="stable"), first.registers

    def joined(type: Type, values: list[Any]) -> Any:
        return np.concatenate([group.spread(type, value) for group, value in zip(groups, values, strict=True)])[order]

    for register in live:
        values, rank = [group.registers[register] for group in groups], first.plan.ranks[register]
        head = values[0]
        if isinstance(head, LaneView):
            registers[register] = _merged_views(groups, values, order)
        elif all(value is head for value in values) and not (isinstance(head, np.ndarray) and head.ndim > rank):
            continue
        elif rank == NEVER_SPREAD:
            raise Unfit
        elif not all(type(value) is int and value == head for value in values):
            registers[register] = joined(first.plan.types[register], values)
    return Group(first.batch, first.plan, lanes[order], registers)


def _merged_views(groups: list[Group], views: list[Any], order: Array) -> LaneView:
    head = views[0]
    kind = head.buffer, head.sizes, head.strides
    if not all(isinstance(view, LaneView) and (view.buffer, view.sizes, view.strides) == kind for view in views):
        raise Unfit

    def joined(parts: list[Any]) -> Any:
        if all(isinstance(part, int) for part in parts) and len(set(parts)) == 1:
            return parts[0]
        spread = [np.broadcast_to(part, len(group.lanes)) for group, part in zip(groups, parts, strict=True)]
        return np.concatenate(spread)[order]

    base, offset = joined([view.base for view in views]), joined([view.offset for view in views])
    return LaneView(head.buffer, base, head.extent, offset, head.sizes, head.strides)
