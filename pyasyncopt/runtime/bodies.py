"""A region that an op calls as a function, such as the body of a `linalg.generic`."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import TYPE_CHECKING, Any, final

import numpy as np

from pyasyncopt.ir.operation import Operation, Region, Value
from pyasyncopt.ir.traits import COMMUTATIVE
from pyasyncopt.numerics.integers import UndefinedResult
from pyasyncopt.runtime import lanes
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import Fault, Registers, Step
from pyasyncopt.runtime.elementwise import Elementwise
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.statements.calls import return_from
from pyasyncopt.runtime.values import Array, check_size, is_number, new_array, to_array, to_scalar, to_scalars

if TYPE_CHECKING:
    from pyasyncopt.runtime.lanes.groups import Group


def captured_by(op: Operation) -> list[Value]:
    return list(dict.fromkeys([value for region in op.regions for value in region.captured_values()]))


@final
class Body:
    """It takes the `scope` of its op, which is what `captured_by` gives, then the region's arguments.

    After those come the values that are `given`, in place of running the ops inside that make them. If the region
    `is_vectorized`, it is straight-line arithmetic on scalars, which can be done on whole arrays.
    """

    def __init__(self, machine: Machine, region: Region, given: Sequence[Value] = ()) -> None:
        assert region.parent is not None
        self._machine = machine
        self._op = op = region.parent
        self._arguments = [*region.arguments, *given]
        self._results = region.blocks[-1].terminator.operands
        assembler = Assembler(machine, op)
        assembler.skipped = {value.op for value in given}
        self._code = assembler.enter(region, lambda terminator: return_from(assembler, terminator))
        assembler.jump(self._code)
        self._routine = assembler.routine([*captured_by(op), *self._arguments])
        assembler.assemble()
        self.cost = self._code.cost
        self.is_straight = self._code.returns is not None and all(step.is_pure for step in self._code.steps)
        self.is_vectorized = self.is_straight and self._has_array_forms()

    def _has_array_forms(self) -> bool:
        types, varying = self._routine.types, set(self._routine.parameters[-len(self._arguments) or None :])
        for step in self._code.steps:
            if varying.intersection(step.inputs):
                varying.update(step.outputs)
                if step.function is not None and step.array is None:
                    return False
        return all(is_number(types[register]) for register in varying)

    def call(self, scope: Sequence[Any], *arguments: Any) -> list[Any]:
        if not self.is_straight:
            return self._machine.call_now(self._op, self._routine, [*scope, *arguments], len(self._results))
        r = self._routine.registers([*scope, *arguments])
        try:
            for closure in self._code.closures:
                closure(r)
        except (Fault, UndefinedResult) as fault:
            raise self._machine.located(self._code.steps[self._code.closures.index(closure)].op, str(fault)) from None
        return [r[register] for register in self._code.returns or ()]

    def chain(
        self, scope: Sequence[Any], before: list[list[Any]], totals: list[Any], after: list[list[Any]], count: int
    ) -> list[Any]:
        """Calls a straight region `count` times, with its last results between a row of each of the columns."""
        r, parameters = (
            self._routine.registers([*scope, *before, *totals, *after]),
            self._routine.parameters[len(scope) :],
        )
        carried, varying = parameters[len(before) :][: len(totals)], parameters[: len(before)]
        varying += parameters[len(before) + len(totals) :]
        carry = Step(self._op, None, self._code.returns or [], carried).closure()
        closures, columns = [*self._code.closures, carry], list(zip(varying, [*before, *after], strict=True))
        try:
            for point in range(count):
                for register, column in columns:
                    r[register] = column[point]
                for closure in closures:
                    closure(r)
        except (Fault, UndefinedResult) as fault:
            raise self._machine.located(self._code.steps[closures.index(closure)].op, str(fault)) from None
        return [r[register] for register in carried]

    def in_lanes(self, group: Group, scope: Sequence[Any], *arguments: Any) -> list[Any]:
        results = group.call(self._routine, [*scope, *arguments])
        return [results] if len(self._results) == 1 else list(results)

    def on_arrays(self, scope: Sequence[Any], *values: Any) -> list[Array]:
        """At each point of the arrays, which are broadcast together."""
        arrays = [to_array(argument.type, value) for argument, value in zip(self._arguments, values, strict=True)]
        shape = np.broadcast_shapes(*[array.shape for array in arrays])
        check_size(shape)
        if not self.is_vectorized or prod(shape) <= 1:
            return self._at_each_point(scope, arrays, shape)
        r = self._run_steps(self._code.steps, scope, arrays)
        results = zip(self._results, self._code.returns or (), strict=True)
        return [np.broadcast_to(to_array(result.type, r[register]), shape) for result, register in results]

    def try_on_arrays(self, scope: Sequence[Any], *arrays: Array) -> list[Array] | None:
        """As `on_arrays`, of any region whose points turn out to be independent. With None it has done nothing."""
        shape = np.broadcast_shapes(*[array.shape for array in arrays])
        columns = [np.broadcast_to(array, shape).ravel() for array in arrays]

        def start(numbers: Array, registers: Registers) -> None:
            for register, column in zip(self._routine.parameters[len(scope) :], columns, strict=True):
                registers[register] = column[numbers]

        routine, registers = self._routine, self._routine.registers([*scope, *columns])
        work = lanes.Work(routine.entry, routine.types, registers, prod(shape), start, is_nest=True)
        results = lanes.collected(self._machine, work)
        return results and [result.reshape(shape) for result in results]

    def accumulator(self, position: int) -> Elementwise | None:
        """The function by which the last step adds a term to argument `position`, if that is its only use."""
        total, steps = self._routine.parameters[position - len(self._arguments)], self._code.steps
        if not self.is_vectorized or not steps or steps[-1].outputs != self._code.returns:
            return None
        last, function = steps[-1], steps[-1].elementwise
        if function is None or len(last.inputs) != 2 or sum([step.inputs.count(total) for step in steps]) != 1:
            return None
        is_commutative = last.op.has(COMMUTATIVE)
        is_uniform = function.inputs == function.outputs * 2
        return function if is_uniform and total in last.inputs[: 2 if is_commutative else 1] else None

    def terms_on_arrays(self, position: int, scope: Sequence[Any], *arrays: Array) -> Array:
        """What the `accumulator` would be given at each point of the arrays."""
        *steps, last = self._code.steps
        term = last.inputs[last.inputs[0] == self._routine.parameters[position - len(self._arguments)]]
        return to_array(self._routine.types[term], self._run_steps(steps, scope, arrays)[term])

    def _run_steps(self, steps: list[Step], scope: Sequence[Any], arrays: Sequence[Array]) -> Registers:
        # NumPy would make scalars of arrays of rank 0.
        r = self._routine.registers([*scope, *[np.atleast_1d(array) for array in arrays]])
        for step in steps:
            try:
                self._run_on_arrays(step, r)
            except (Fault, UndefinedResult) as fault:
                raise self._machine.located(step.op, str(fault)) from None
        return r

    def _run_on_arrays(self, step: Step, r: Registers) -> None:
        types = self._routine.types
        values = [r[input] for input in step.inputs]
        numbers = [at for at, input in enumerate(step.inputs) if is_number(types[input])]
        if step.function is None:
            step.closure()(r)
        elif step.array is not None and any(isinstance(values[at], np.ndarray) for at in numbers):
            for at in numbers:
                values[at] = to_array(types[step.inputs[at]], values[at])
            step.put(r, step.array(*values))
        else:
            step.put(r, step.function(*values))

    def _at_each_point(self, scope: Sequence[Any], arrays: list[Array], shape: tuple[int, ...]) -> list[Array]:
        columns = [
            to_scalars(argument.type, np.broadcast_to(array, shape))
            for argument, array in zip(self._arguments, arrays, strict=True)
        ]
        results = [new_array(result.type, [prod(shape)]) for result in self._results]
        for point in range(prod(shape)):
            for index, value in enumerate(self.call(scope, *[column[point] for column in columns])):
                results[index][point, ...] = to_array(self._results[index].type, value)
        return [result.reshape((*shape, *result.shape[1:])) for result in results]

    def fold(self, scope: Sequence[Any], total: Any, values: Array) -> Any:
        """For a region that makes one scalar of two: `total` with each of the `values` in turn."""
        steps, type = self._code.steps, self._results[0].type
        if self.is_straight and len(steps) == 1 and steps[0].outputs == self._code.returns:
            function = steps[0].elementwise
            if function is not None and steps[0].inputs == self._routine.parameters[-2:]:
                return to_scalar(type, function.reduce(total, values))
        for value in to_scalars(type, values):
            (total,) = self.call(scope, total, value)
        return total
