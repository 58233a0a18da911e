"""Runs code for a batch of lanes. Those that take the same way form a group, whose registers hold only its lanes."""

from __future__ import annotations

from functools import cached_property
from typing import Any, Final, final

import numpy as np

from pyasyncopt.ir.interned import Type
from pyasyncopt.runtime.code import Code, Fault, Registers, Step
from pyasyncopt.runtime.device import id_of
from pyasyncopt.runtime.lanes import Work
from pyasyncopt.runtime.lanes.groups import Group, merged
from pyasyncopt.runtime.lanes.memory import Memory
from pyasyncopt.runtime.lanes.plans import NEVER_SPREAD, Plan
from pyasyncopt.runtime.lanes.views import Unfit
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.values import Array, to_array

_MOST_CALL_DEPTH: Final = 64
_CHECK_EVERY: Final = 1 << 11  # codes
_FEWEST_BUSY_LANES: Final = 8  # on average, below which the plain path is faster
_FEWEST_BUSY_IN_NEST: Final = 32  # where that has no races to look for


def plan_of(machine: Machine, entry: Code, types: list[Type]) -> Plan:
    return machine.remembered(entry, lambda: Plan(entry, types))


@final
class Batch:
    """The lanes of `count` units from the unit `first` on. `costs` has the steps that each has taken."""

    def __init__(self, machine: Machine, work: Work, memory: Memory, first: int, count: int, steps_before: int) -> None:
        self.machine = machine
        self.memory = memory
        self.launch = work.launch
        self.first = first
        self.count = count
        self.unit = 1 if work.launch is None else work.launch.threads
        self.size = count * self.unit
        self.costs = np.zeros(self.size, np.int64)
        self.steps = 0
        self._work = work
        self._steps_before = steps_before
        self._depth = self._codes = self._busy_lanes = 0
        self._watched: tuple[Code, int, Registers] | None = None

    @cached_property
    def blocks(self) -> Array:
        """Each lane's block, counted from the batch's first."""
        return np.repeat(np.arange(self.count), self.unit)

    @cached_property
    def coordinates(self) -> list[Any]:
        """Each lane's rank, and then the x, y and z of its thread and of its block."""
        assert self.launch is not None
        ranks, block, grid = np.arange(self.unit), self.launch.block, self.launch.grid
        ids = [np.tile(id, self.count) if size > 1 else 0 for id, size in zip(id_of(ranks, block), block, strict=True)]
        blocks = id_of(np.arange(self.first, self.first + self.count), grid)
        block_ids = [np.repeat(id, self.unit) if id.min() < id.max() else int(id[0]) for id in map(np.asarray, blocks)]
        return [np.tile(ranks, self.count), *ids, *block_ids]

    def run(self) -> list[Array]:
        """Gives what the lanes return."""
        work, registers = self._work, self._work.registers.copy()
        if work.start is not None:
            work.start(np.arange(self.first, self.first + self.count), registers)
        self.memory.begin_batch(self)
        plan = plan_of(self.machine, work.entry, work.types)
        group, returned = self.run_from(plan, np.arange(self.size), registers)
        self.memory.end_batch()
        return [group.spread(plan.types[register], group.registers[register]) for register in returned]

    def run_from(self, plan: Plan, lanes: Array, registers: Registers) -> tuple[Group, list[int]]:
        """Until all have returned. Gives them as one group, and the registers of their results."""
        self._depth += 1
        if self._depth > _MOST_CALL_DEPTH:
            raise Unfit
        waiting = {plan.entry: [Group(self, plan, lanes, registers)]}
        waiting[plan.entry][0].make_room(plan.largest_vector)
        finished: list[Group] = []
        returned: list[int] | None = None
        while waiting:
            code = min(waiting, key=plan.order.__getitem__) if len(waiting) > 1 else next(iter(waiting))
            group = merged(waiting.pop(code), plan.live[code])
            self._run_code(code, group)
            if code.returns is not None:
                returned = code.returns if returned is None else returned
                for register, value in zip(returned, [group.registers[each] for each in code.returns], strict=True):
                    group.registers[register] = value
                finished.append(group)
                continue
            for target, part in group.branch(code):
                waiting.setdefault(target, []).append(part)
        self._depth -= 1
        group = merged(finished, returned or [])
        group.pay()
        return group, returned or []

    def _run_code(self, code: Code, group: Group) -> None:
        self._watch(code, group)
        group.cost += code.cost
        self.steps += code.cost * len(group.lanes)
        for step in code.steps:
            self._run_step(step, group)
        if code.in_lanes is not None:
            self._run_step(code.in_lanes, group)
        elif code.action is not None and code.returns is None:
            raise Unfit

    def _watch(self, code: Code, group: Group) -> None:
        """Gives up on a run that is too long, on lanes that are mostly idle, and on those that spin."""
        self._codes += 1
        self._busy_lanes += len(group.lanes)
        if self._watched is not None and self._watched[0] is code:
            (_, writes, before), self._watched = self._watched, None
            if writes == self.memory.writes and all(map(_is_same, before, _state(code, group))):
                raise Unfit
        if self._codes % _CHECK_EVERY == 0:
            if not self.machine.can_afford(self._steps_before + self.steps):
                raise Fault
            if self._busy_lanes < (_FEWEST_BUSY_IN_NEST if self._work.is_nest else _FEWEST_BUSY_LANES) * self._codes:
                raise Unfit
            self._watched = code, self.memory.writes, _state(code, group)

    def _run_step(self, step: Step, group: Group) -> None:
        r, plan = group.registers, group.plan
        values, function = [r[input] for input in step.inputs], step.function
        if function is None:
            for output, value in zip(step.outputs, values, strict=True):
                r[output] = value
            return None
        ranks = [plan.ranks[input] for input in step.inputs]
        is_spread = [type(value) is np.ndarray and value.ndim > rank for value, rank in zip(values, ranks, strict=True)]
        if step.is_pure and not any(is_spread):
            return step.put(r, function(*values))
        if step.lanes is not None and (result := step.lanes(group, *values)) is not NotImplemented:
            return step.put(r, result)
        if not step.is_pure:
            raise Unfit
        if step.elementwise is not None and NEVER_SPREAD not in ranks:
            return step.put(r, step.elementwise.array(*map(to_array, step.elementwise.inputs, values)))
        if step.array is not None and not any(rank and spread for rank, spread in zip(ranks, is_spread, strict=True)):
            types = [plan.types[input] for input in step.inputs]
            arrays = [value if ranks[at] else to_array(types[at], value) for at, value in enumerate(values)]
            return step.put(r, step.array(*arrays))
        return self._run_lane_by_lane(step, group, values, is_spread)

    def _run_lane_by_lane(self, step: Step, group: Group, values: list[Any], is_spread: list[bool]) -> None:
        plan, count = group.plan, len(group.lanes)
        if any(plan.ranks[output] == NEVER_SPREAD for output in step.outputs):
            raise Unfit
        columns = [
            group.one_by_one(plan.types[input], value) if spread else [value] * count
            for input, value, spread in zip(step.inputs, values, is_spread, strict=True)
        ]
        assert step.function is not None
        results = list(map(step.function, *columns))
        for index, output in enumerate(step.outputs):
            column = results if len(step.outputs) == 1 else [result[index] for result in results]
            is_vector = isinstance(column[0], np.ndarray)
            group.registers[output] = np.stack(column) if is_vector else to_array(plan.types[output], column)


def _state(code: Code, group: Group) -> list[Any]:
    return [group.lanes, *[group.registers[register] for register in group.plan.live[code]]]


def _is_same(one: Any, other: Any) -> bool:
    if isinstance(one, np.ndarray) and isinstance(other, np.ndarray):
        return one.tobytes() == other.tobytes()
    return type(one) is type(other) and (not isinstance(one, int | float) or repr(one) == repr(other))
