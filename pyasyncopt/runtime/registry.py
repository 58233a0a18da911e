"""The decorators by which a dialect's `execution` says what its ops do. They go from the simplest to the freest."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import ClassVar, TypeVar, final

from pyasyncopt.interfaces.execution import Execution
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.bodies import captured_by
from pyasyncopt.runtime.code import Function
from pyasyncopt.runtime.elementwise import Elementwise
from pyasyncopt.runtime.machine import Machine

Lift = TypeVar("Lift", bound=Callable[[Operation], Elementwise])
Make = TypeVar("Make", bound=Callable[[Operation, Machine], Function])
MakeForLanes = TypeVar("MakeForLanes", bound=Callable[[Operation, Machine], Function | None])
Prepare = TypeVar("Prepare", bound=Callable[[Assembler, Operation], None])


@final
@dataclass(frozen=True)
class Computation(Execution):
    function_for: Callable[[Operation, Machine], Function]


@final
@dataclass(frozen=True)
class _LaneForm:
    function_for: Callable[[Operation, Machine], Function | None]
    aspect: ClassVar[str] = "execution"


def elementwise(*definitions: OpDef) -> Callable[[Lift], Lift]:
    """For a function that gives an op's `Elementwise`. The op then runs on scalars, vectors, tensors and lanes."""

    def register(lift: Lift) -> Lift:
        @prepares(*definitions)
        def prepare(assembler: Assembler, op: Operation) -> None:
            function = lift(op)
            step = assembler.apply(function, assembler.registers(op.operands), assembler.registers(op.results))
            step.unwrapped = function.unwrapped if step.source else ""

        return lift

    return register


def computes(*definitions: OpDef, pure: bool = False) -> Callable[[Make], Make]:
    """For a function that gives, once for each op, the function from its operands to its results.

    That of an op with regions takes a last argument, which is for their `Body`. A `pure` one touches no memory and
    prints nothing.
    """

    def register(make: Make) -> Make:
        def prepare(assembler: Assembler, op: Operation) -> None:
            prepare_computed(assembler, op, make(op, assembler.machine), pure)

        for definition in definitions:
            definition.implements(Computation(prepare, make))
        return make

    return register


def prepare_computed(assembler: Assembler, op: Operation, function: Function, pure: bool = False) -> None:
    """The steps of an op that is `function` of its operands, as `computes` has it."""
    inputs = assembler.registers(op.operands)
    if op.regions:
        inputs.append(assembler.temporary())
        scope = assembler.registers(captured_by(op))
        assembler.compute(lambda *values: values, scope, inputs[-1], lanes=lambda group, *values: values)
    assembler.add(function, inputs, assembler.registers(op.results), pure=pure, lanes=lanes_form(op, assembler.machine))


def in_lanes(*definitions: OpDef) -> Callable[[MakeForLanes], MakeForLanes]:
    """For a function that gives the `lanes` form of what an op `computes`, or None if this op has none."""

    def register(make: MakeForLanes) -> MakeForLanes:
        for definition in definitions:
            definition.implements(_LaneForm(make))
        return make

    return register


def lanes_form(op: Operation, machine: Machine) -> Function | None:
    """It is made on first need."""
    form = op.definition.interface(_LaneForm)
    if form is None:
        return None
    made = cache(lambda: form.function_for(op, machine))
    return lambda *values, **named: NotImplemented if (function := made()) is None else function(*values, **named)


def prepares(*definitions: OpDef) -> Callable[[Prepare], Prepare]:
    """For a function that emits an op's steps itself."""

    def register(prepare: Prepare) -> Prepare:
        for definition in definitions:
            definition.implements(Execution(prepare))
        return prepare

    return register


def does_nothing(*definitions: OpDef) -> None:
    prepares(*definitions)(lambda assembler, op: None)
