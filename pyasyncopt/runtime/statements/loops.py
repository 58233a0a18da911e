"""Counted loops. The iterations of a parallel one run together as lanes or else in order, and are never ordered."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Sequence
from math import prod
from typing import Any, NamedTuple, final

import numpy as np

from pyasyncopt.interfaces.control import CountedLoop, Range
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.types import I1, INDEX
from pyasyncopt.runtime import lanes
from pyasyncopt.runtime.arithmetic import conversion
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import Fault, Registers
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.parties import Lane, Team
from pyasyncopt.runtime.statements.buffers import stack_scope
from pyasyncopt.runtime.statements.nests import try_as_nest
from pyasyncopt.runtime.strands import Strand
from pyasyncopt.runtime.values import Array, from_bits, to_bits

_ADVANCE = "t = {0} + {2}\n{r} = t, True if t < {1} else False"  # Python is quicker at a comparison that jumps.


def counted_loop(assembler: Assembler, op: Operation, statement: CountedLoop) -> None:
    ranges = statement.ranges(op)
    if statement.is_parallel and not op.results:
        return parallel_loop(assembler, op, lambda terminator: None, Reductions([], (), 0))
    if statement.is_parallel or len(ranges) != 1:
        raise Fault(f"cannot run '{op.name}': the interpreter does not know how it combines its iterations")
    return _sequential_loop(assembler, op, ranges[0], op.group(statement.inits) if statement.inits else [])


def _wrong_step(step: int) -> Fault:
    return Fault(f"the step of this loop is {step}, and has to be positive")


def _begin(lower: int, upper: int, step: int) -> tuple[int, bool]:
    if step <= 0 and lower < upper:
        raise _wrong_step(step)
    return lower, lower < upper


def _begin_lanes(lower: Array, upper: Array, step: Array) -> Any:
    if step.min() <= 0 or upper.max() > np.iinfo(upper.dtype).max - step.max():
        raise lanes.Unfit
    lower, upper, _ = np.broadcast_arrays(lower, upper, step)
    return lower, lower < upper


def _advance(index: Any, upper: Any, step: Any) -> tuple[Any, Any]:
    following = index + step
    return following, following < upper


def _sequential_loop(assembler: Assembler, op: Operation, bounds: Range, inits: list[Value]) -> None:
    variable, *arguments = op.body.arguments
    type, carried, index = variable.type, assembler.registers(arguments), assembler.register(variable)
    lower, upper, step = assembler.numbers(bounds[:3])
    counter, goes_on, after = index, assembler.temporary(type=I1), assembler.new_code()
    forms: dict[str, Any] = {"pure": True}
    if bounds.is_unsigned or type is I1:
        counter, signed = assembler.temporary(), (lower, upper, step)
        lower, upper, step = unsigned = [assembler.temporary() for _ in signed]
        for source, target in zip(signed, unsigned, strict=True):
            assembler.compute(lambda value: to_bits(type, value) if bounds.is_unsigned else value, [source], target)
        forms = {}

    def repeat(terminator: Operation) -> None:
        assembler.move(assembler.registers(terminator.operands), carried)
        assembler.add(_advance, [counter, upper, step], [counter, goes_on], array=_advance, source=_ADVANCE, **forms)
        assembler.choose(goes_on, body, after)

    body = assembler.enter(op.regions[0], repeat)
    try_as_nest(assembler, op, [lower, upper, step], after)
    assembler.move(assembler.registers(inits), carried)
    assembler.add(_begin, [lower, upper, step], [counter, goes_on], array=_begin_lanes, **forms)
    assembler.choose(goes_on, body, after)
    if counter != index:  # The body is still queued, so this comes first in it.
        assembler.code = body
        assembler.compute(lambda value: from_bits(type, value), [counter], index)
    assembler.code = after
    assembler.move(carried, assembler.registers(op.results))


class Reductions(NamedTuple):
    """How lanes get a loop's results from what they yield.

    Each of the `folds` takes the values of the `scope`, a result so far, and an array. An iteration's part in that
    has the `cost`.
    """

    folds: Sequence[Callable[[Sequence[Any], Any, Array], Any]]
    scope: Sequence[Value]
    cost: int


@final
class _Iterations:
    """One run of a parallel loop, whose iterations are numbered in row-major order."""

    def __init__(self, machine: Machine, op: Operation, bounds: Sequence[int]) -> None:
        self._machine = machine
        self._outer = machine.current.lanes
        self.team = Team(op, machine.numbers)
        self._axes: list[tuple[int, int, int]] = []  # the lower bound, step and count of each, the last first
        for lower, upper, step in zip(bounds[::3], bounds[1::3], bounds[2::3], strict=True):
            if step <= 0 and lower < upper:
                raise _wrong_step(step)
            self._axes.insert(0, (lower, step, -((lower - upper) // step) if lower < upper else 0))
        self.count = prod([count for _, _, count in self._axes])
        self.number = 0  # of the next
        self.warnings: Collection[Hashable] = ()  # that lanes have left to the plain path to word

    def can_resume_lanes(self) -> bool:
        return bool(self.warnings) and self._machine.findings.has_all(self.warnings)

    def leave(self) -> None:
        """What follows is no part of an iteration."""
        self.warnings = ()
        self._machine.become(self._machine.current, self._outer)

    def indices(self, number: Any) -> list[Any]:
        """Of one iteration or of an array of them."""
        indices = []
        for axis, (lower, step, count) in enumerate(self._axes, 1):
            outer = number // count if axis < len(self._axes) else 0
            index = number - outer * count
            indices.append(index if (lower, step) == (0, 1) else lower + index * step)
            number = outer
        return indices[::-1]

    def lane(self, number: int) -> Lane:
        return Lane(self.team, None, tuple(self.indices(number)))

    def advance(self) -> Sequence[Any]:
        """Gives whether there is another iteration, and its indices."""
        machine = self._machine
        if self.number == self.count:
            self.team.end()
            self.leave()
            return [False] * (len(self._axes) + 1)
        lane = self.lane(self.number)
        self.number += 1
        machine.become(machine.current, (lane, *self._outer))
        return True, *lane.place


def parallel_loop(
    assembler: Assembler, op: Operation, end_iteration: Callable[[Operation], None], reductions: Reductions | None
) -> None:
    """`end_iteration` emits what the terminator does to the results, whose registers have their first values.

    Without `reductions` the iterations cannot run together.
    """
    machine, statement = assembler.machine, op.definition.interface(CountedLoop)
    assert statement is not None
    ranges = statement.ranges(op)
    bounds = assembler.numbers([bound for each in ranges for bound in each[:3]])
    variables = op.body.arguments[: len(ranges)]
    indices, totals = assembler.registers(variables), assembler.registers(op.results)
    scope = assembler.registers(reductions.scope if reductions else [])
    state, goes_on, after = assembler.temporary(), assembler.temporary(), assembler.new_code()

    def leave(terminator: Operation) -> None:
        assembler.code.returns = assembler.registers(terminator.operands)
        assembler.begin_code()
        end_iteration(terminator)
        end_scope()
        resume = assembler.new_code()
        assembler.compute(_Iterations.can_resume_lanes, [state], goes_on)
        assembler.choose(goes_on, resume, head)
        assembler.code = resume
        assembler.action(run_together)
        assembler.jump(head)

    body = assembler.enter(op.regions[0], leave)

    def begin(strand: Strand, r: Registers) -> None:
        r[state] = _Iterations(machine, op, [r[bound] for bound in bounds])
        run_together(strand, r)

    def run_together(strand: Strand, r: Registers) -> None:
        iterations: _Iterations = r[state]
        iterations.leave()
        if reductions is None or iterations.count - iterations.number < lanes.FEWEST:
            return

        def start(numbers: Array, registers: Registers) -> None:
            for variable, register, index in zip(variables, indices, iterations.indices(numbers), strict=True):
                registers[register] = conversion(INDEX, variable.type).array(index)

        def fold(results: list[Any], yielded: list[Array]) -> list[Any]:
            values = [r[register] for register in scope]
            return [each(values, *pair) for each, *pair in zip(reductions.folds, results, yielded, strict=True)]

        work = lanes.Work(body, assembler.types, r, iterations.count, start, None, fold, reductions.cost)
        work = work._replace(first=iterations.number, team=iterations.team, lane_of=iterations.lane)
        outcome = lanes.run_together(machine, work, [r[total] for total in totals])
        iterations.number, iterations.warnings = outcome.done, outcome.warnings
        machine.pass_time(strand, outcome.time)
        for total, result in zip(totals, outcome.results, strict=True):
            r[total] = result

    try_as_nest(assembler, op, bounds, after)
    end_scope = stack_scope(assembler, op)
    assembler.action(begin)
    head = assembler.code
    advance = _Iterations.advance if indices else lambda iterations: iterations.advance()[0]
    assembler.add(advance, [state], [goes_on, *indices])
    assembler.choose(goes_on, body, after)
    assembler.code = after
