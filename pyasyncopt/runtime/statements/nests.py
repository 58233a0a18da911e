"""Runs a loop, with the loops that are nested directly in it, as one set of lanes.

That gives what running them in order does unless two iterations touch one element, which lanes notice. So it needs no
proof that a sequential loop is parallel: it is tried, and all of it is undone if it is not.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import inf, prod
from typing import Any, Final, final

import numpy as np

from pyasyncopt.interfaces.control import CountedLoop, Range
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.traits import NO_EFFECTS
from pyasyncopt.ir.types import I1, INDEX
from pyasyncopt.runtime import lanes
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import Code, Fault, Registers, Routine, Step
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.statements.calls import return_from
from pyasyncopt.runtime.strands import Strand
from pyasyncopt.runtime.values import Array, is_array

FEWEST = 64  # iterations, below which running them one by one is faster
_FEWEST_STEPS_EACH: Final = 8  # for as many iterations, below which a try costs more than it saves
_SCALAR_HANDICAP: Final = 4  # times as many iterations are needed to beat generated code on scalars that no one watches
_MOST_LOOPS: Final = 8
_DEEPEST: Final = 24  # level of a loop that is tried, since each try looks at all that is inside
_MOST_LISTED: Final = 1 << 20  # iterations of the outer loops, whose indices are held in arrays
_LARGEST_BOUND: Final = 1 << 40  # so that nothing here overflows


def _statement(loop: Operation) -> CountedLoop:
    statement = loop.definition.interface(CountedLoop)
    assert statement is not None
    return statement


def _ranges(loop: Operation) -> Sequence[Range]:
    return _statement(loop).ranges(loop)


def _is_simple_loop(op: Operation) -> bool:
    """Whether it counts in `index`, and carries nothing."""
    if op.definition.interface(CountedLoop) is None or op.results:
        return False
    return all(each.type is INDEX for each in op.body.arguments) and not any(each.is_unsigned for each in _ranges(op))


def _is_deep(op: Operation) -> bool:
    outer: Operation | None = op
    for _ in range(_DEEPEST):
        outer = outer and outer.parent_op
    return outer is not None


def _nested_directly(loop: Operation) -> Operation | None:
    """The loop that ends its body, if what comes before can be repeated for each iteration of that."""
    *ops, _ = loop.body.ops
    if ops and _is_simple_loop(ops[-1]) and all(op.has(NO_EFFECTS) and not op.regions for op in ops[:-1]):
        return ops[-1]
    return None


@final
class _Space:
    """The iterations of a loop and those around it, in order. Each array has an entry for each run of the loop."""

    def __init__(self, outer: list[Array], bounds: list[Array]) -> None:
        if any(np.abs(bound.astype(float)).max() > _LARGEST_BOUND for bound in bounds):
            raise lanes.Unfit
        self._outer = outer
        self._axes: list[tuple[Array, Array, Array]] = []  # the lower bound, step and count of each, the last first
        for lower, upper, step in zip(bounds[::3], bounds[1::3], bounds[2::3], strict=True):
            if step.min() <= 0:
                raise lanes.Unfit
            self._axes.insert(0, (lower, step, np.maximum(-((lower - upper) // step), 0)))
        sizes = np.prod([count for _, _, count in self._axes], axis=0, dtype=float)
        if not self._axes or sizes.sum() > _LARGEST_BOUND:
            raise lanes.Unfit
        self._ends = np.cumsum(sizes.astype(np.int64))
        self._starts = self._ends - sizes.astype(np.int64)
        self.count = int(self._ends[-1])

    def indices(self, numbers: Array) -> list[Array]:
        runs = np.searchsorted(self._ends, numbers, "right") if self._outer else 0
        rest, indices = numbers - self._starts[runs], list[Array]()
        for axis, (lower, step, count) in enumerate(self._axes, 1):
            rest, index = np.divmod(rest, count[runs]) if axis < len(self._axes) else (rest, rest)
            indices.insert(0, lower[runs] + index * step[runs])
        return [*[outer[runs] for outer in self._outer], *indices]


@final
class _Nest:
    """It is worth a try if the outermost loop has at least `fewest` iterations, which it learns as it goes."""

    def __init__(self, machine: Machine, op: Operation) -> None:
        self._machine = machine
        self.captured = op.regions[0].captured_values()
        self._loops = [op]
        while len(self._loops) < _MOST_LOOPS and (inner := _nested_directly(self._loops[-1])) is not None:
            self._loops.append(inner)
        # A parallel loop by itself has lanes that tell a race from other reasons to give up.
        self._depths = list(range(1 + _statement(op).is_parallel, len(self._loops) + 1))
        self._routines: dict[tuple[int, bool], Routine] = {}
        self._has_vectors: bool | None = None
        self.fewest: float = inf if not self._depths else 1 if len(self._loops) > 1 else FEWEST

    def _handicap(self, depth: int) -> int:
        if self._has_vectors is None:
            self._has_vectors = any(is_array(type) for op in self._loops[0].walk() for type in op.operand_types)
        is_watched = self._machine.is_watching or any(_statement(loop).is_parallel for loop in self._loops[:depth])
        return 1 if is_watched or self._has_vectors else _SCALAR_HANDICAP

    def run(self, bounds: Sequence[int], captured: list[Any]) -> bool:
        """Says whether it has run all the iterations. If not, it has run none."""
        spaces = self._spaces(bounds, captured)
        for depth in [depth for depth in reversed(self._depths) if depth <= len(spaces)]:
            handicap = self._handicap(depth)
            if spaces[depth - 1].count < FEWEST * handicap:
                continue
            routine = self._routine(depth, gives_bounds=False)
            steps = sum(
                space.count * len(list(loop.body.ops))
                for space, loop in zip(spaces[: depth - 1], self._loops, strict=False)
            )
            outcome = lanes.run_together(self._machine, _work(routine, spaces[depth - 1], captured, steps), [])
            if outcome.done:
                self._machine.pass_time(self._machine.current, outcome.time)
                if outcome.time < FEWEST * _FEWEST_STEPS_EACH * handicap**2:
                    self.fewest = 2 * spaces[0].count
                return True
            self._depths.remove(depth)
        # It was too short, or is out of ways. Asking again only for a longer one keeps the cost of asking small.
        self.fewest = 2 * (spaces[0].count + 1) if self._depths and spaces else inf
        return False

    def _spaces(self, bounds: Sequence[int], captured: list[Any]) -> list[_Space]:
        """Of the first loop, the first two, and so on for as long as that can help."""
        spaces: list[_Space] = []
        try:
            spaces.append(_Space([], [np.array([bound]) for bound in bounds]))
            for depth in range(1, max(self._depths, default=0)):
                outer = spaces[-1]
                is_parallel = any(_statement(loop).is_parallel for loop in self._loops[depth:])
                is_wide_enough = depth in self._depths or self._depths[0] > depth
                if not 0 < outer.count <= _MOST_LISTED or (
                    outer.count >= lanes.WIDTH and is_wide_enough and not is_parallel
                ):
                    break
                inner = lanes.collected(
                    self._machine, _work(self._routine(depth, gives_bounds=True), outer, captured, 0)
                )
                if inner is None:
                    break
                spaces.append(_Space(outer.indices(np.arange(outer.count)), inner))
        except (lanes.Unfit, Fault):
            pass
        return spaces

    def _routine(self, depth: int, gives_bounds: bool) -> Routine:
        """An iteration of the first `depth` loops or, at no cost, its way to the bounds of the next."""
        from pyasyncopt.runtime.statements import prepare

        if (depth, gives_bounds) not in self._routines:
            loops, assembler = self._loops[:depth], Assembler(self._machine, self._loops[0])
            for loop in loops if gives_bounds else loops[:-1]:
                for assembler.op in list(loop.body.ops)[:-2]:
                    prepare(assembler, assembler.op)
            if gives_bounds:
                ranges = _ranges(self._loops[depth])
                assembler.code.returns = assembler.numbers([bound for each in ranges for bound in each[:3]])
            else:
                assembler.jump(assembler.enter(loops[-1].regions[0], lambda last: return_from(assembler, last)))
            indices = [index for loop in loops for index in loop.body.arguments]
            self._routines[depth, gives_bounds] = assembler.routine([*self.captured, *indices])
            assembler.assemble()
        return self._routines[depth, gives_bounds]


def _work(routine: Routine, space: _Space, captured: list[Any], steps: int) -> lanes.Work:
    indices = routine.parameters[len(captured) :]

    def start(numbers: Array, registers: Registers) -> None:
        for register, index in zip(indices, space.indices(numbers), strict=True):
            registers[register] = index

    registers = routine.registers([*captured, *[None] * len(indices)])
    return lanes.Work(routine.entry, routine.types, registers, space.count, start, is_nest=True, other_steps=steps)


def try_as_nest(assembler: Assembler, op: Operation, bounds: list[int], after: Code) -> None:
    """Emits the attempt, which goes on with `after` if it has run the whole loop. `bounds` are registers."""
    if not bounds or not _is_simple_loop(op) or _is_deep(op):
        return
    nest = _Nest(assembler.machine, op)
    if nest.fewest == inf:
        return
    captured, is_due = assembler.registers(nest.captured), assembler.temporary(type=I1)
    attempt, one_by_one = assembler.new_code(), assembler.new_code()

    def is_long(*numbers: int) -> bool:
        ranges = zip(numbers[::3], numbers[1::3], numbers[2::3], strict=True)
        return prod([(upper - lower) // max(step, 1) for lower, upper, step in ranges]) >= nest.fewest

    def run(strand: Strand, r: Registers) -> None:
        if nest.run([r[bound] for bound in bounds], [r[register] for register in captured]):
            strand.code = after

    source = "{r} = {1} - {0} >= {nest}.fewest * {2}" if len(bounds) == 3 else ""
    assembler.add(is_long, bounds, [is_due], pure=True, lanes=lambda *_: False, source=source, names={"nest": nest})
    assembler.choose(is_due, attempt, one_by_one)
    assembler.code = attempt
    attempt.in_lanes = Step(op, None, [], [])  # Lanes that reach it are in some other attempt.
    assembler.action(run)
    assembler.jump(one_by_one)
    assembler.code = one_by_one
