"""Takes a survey through regions: both ways at a branch, and through a loop once for each phase of its period."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import prod
from typing import TYPE_CHECKING, Final

from pyasyncopt.analysis.block_layout import Nest
from pyasyncopt.analysis.footprints.extents import Cycle
from pyasyncopt.analysis.footprints.periods import period_of
from pyasyncopt.analysis.footprints.polynomials import (
    ONE,
    ZERO,
    Polynomial,
    Symbol,
    assume_natural,
    constant,
    is_natural,
    unknown,
    variable,
)
from pyasyncopt.analysis.footprints.windows import Known, Window
from pyasyncopt.analysis.program import implements, is_parallel, is_task
from pyasyncopt.interfaces.control import Choice, CountedLoop, RunsOnce, WhileLoop
from pyasyncopt.interfaces.order import Asynchronous
from pyasyncopt.interfaces.terms import Operator
from pyasyncopt.ir.branches import is_branch, successor_operands
from pyasyncopt.ir.operation import Block, Operation, Region, Value
from pyasyncopt.ir.shaped import is_memref

if TYPE_CHECKING:
    from pyasyncopt.analysis.footprints.survey import Survey

_MOST_PHASES: Final = 24  # of nested loops together
_MOST_GUESSING_DEPTH: Final = 4  # Each loop that guesses may be gone through three times.


@contextmanager
def repeating(survey: Survey, phase: int = 0) -> Iterator[None]:
    survey.values.depth += 1
    survey.phases += (phase,)
    yield
    survey.values.depth -= 1
    survey.phases = survey.phases[:-1]


def run_region(survey: Survey, region: Region, arguments: Sequence[Known] = ()) -> list[Known]:
    """Gives what is known of the values that it ends with."""
    if survey.is_in_own_code:
        survey.reached[region].add(survey.phases)
    if region.is_empty:
        return []
    survey.values.bind(region.arguments, arguments)
    if region.has_one_block:
        survey.run_block(region.entry)
        return survey.values.of_all(region.entry.last.operands) if region.entry.last else []
    layout, values = survey.program.layout(region), survey.values
    # A memref argument is any of what the branches hand to it, which is known once they have all been seen.
    choices = {arg: values.any_of([]) for block in layout.blocks[1:] for arg in block.arguments if is_memref(arg.type)}
    _run_nest(survey, layout.nest() or [list(layout.blocks)], choices)
    for argument, (choice,) in choices.items():
        choice.bound.root.choices += [
            window.bound.root
            for given in _handed_to(argument)
            for window in (values.anywhere if given is None else values.windows(given))
        ]
    exits = [values.of_all(block.terminator.operands) for block in layout.blocks if not block.successors]
    return _either(survey, [given for given in exits if given])


def _either(survey: Survey, outcomes: list[list[Known]]) -> list[Known]:
    return [survey.values.either(list(column)) for column in zip(*outcomes, strict=False)]


def _run_nest(survey: Survey, nest: Nest, choices: dict[Value, list[Window]]) -> None:
    for part in nest:
        if isinstance(part, Block):
            if not part.is_entry:
                survey.values.bind(part.arguments, [choices.get(argument) for argument in part.arguments])
            survey.run_block(part)
        else:
            with repeating(survey):
                _run_nest(survey, part, choices)


def _handed_to(argument: Value) -> list[Value | None]:
    block = argument.defining_block
    assert block is not None
    return [
        successor_operands(source.terminator, index)[argument.index] if is_branch(source.terminator) else None
        for source in block.predecessors
        for index, successor in enumerate(source.successors)
        if successor is block
    ]


def _note_cycle(survey: Survey, loop: Operation, cycle: Cycle) -> Cycle:
    """A loop may have other bounds in each phase of the loops around it."""
    if not survey.is_in_own_code:
        return cycle
    known = survey.cycles.setdefault(loop, cycle)
    last_phase = known.last_phase if known.last_phase == cycle.last_phase else None
    survey.cycles[loop] = known._replace(is_entered=known.is_entered and cycle.is_entered, last_phase=last_phase)
    return survey.cycles[loop]


def run_any_number_of_times(survey: Survey, op: Operation) -> None:
    with repeating(survey):
        for region in op.regions:
            run_region(survey, region)


def run_control(survey: Survey, op: Operation) -> bool:
    """Says whether `op` is a conditional, a loop, a scope or a task."""
    if not op.regions:
        return False
    values, definition = survey.values, op.definition
    if (choice := definition.interface(Choice)) is not None:
        outcomes = []
        for condition, region in choice.cases(op):
            holds = values.number(condition).value
            outcomes += [] if holds == 0 else [run_region(survey, region)]
            if holds:
                break
        values.bind(op.results, _either(survey, outcomes))
    elif implements(op, RunsOnce):
        values.bind(op.results, run_region(survey, op.regions[0]))
    elif (work := definition.interface(Asynchronous)) is not None and is_task(op):
        survey.run_own_work(op)
        payloads = run_region(survey, op.regions[0], values.of_all(op.group(work.inputs) if work.inputs else []))
        values.bind(op.results[len(op.results) - len(payloads) :], payloads)
    elif is_parallel(op):
        _run_parallel(survey, op)
    elif implements(op, CountedLoop, WhileLoop):
        _SequentialLoop(survey, op).run()
    else:
        return False
    return True


def _ranges(survey: Survey, op: Operation) -> list[tuple[Polynomial, Polynomial, Polynomial]]:
    """Of each index: its first value, its step, and a number that its count of steps stays below."""
    loop, values, ranges = op.definition.interface(CountedLoop), survey.values, []
    for lower, upper, step, is_unsigned in loop.ranges(op) if loop else ():
        first, stride = values.number(lower), values.number(step)
        span = values.number(upper) - first
        assume_natural(stride)
        if is_unsigned and not (is_natural(first) and is_natural(span)):
            span = unknown(values.depth)
        is_exact = span.value is not None and stride.value is not None
        ranges.append((first, stride, -values.binary(Operator.FLOOR_DIVIDE, -span, stride) if is_exact else span))
    return ranges


def _run_parallel(survey: Survey, op: Operation) -> None:
    ranges, values = _ranges(survey, op), survey.values
    with repeating(survey):
        indices = [first + step * unknown(values.depth, [ZERO], [count - ONE]) for first, step, count in ranges]
        run_region(survey, op.regions[0], indices)


class _SequentialLoop:
    """Guesses that each carried value is back after a period, or if it is an integer, has grown by a constant.

    It goes through one period, in any round, to see if that holds, and if not, guesses again with less hope.
    """

    def __init__(self, survey: Survey, op: Operation) -> None:
        self._survey = survey
        self._op = op
        loop = op.definition.interface(CountedLoop)
        inits = op.operands if loop is None else op.group(loop.inits) if loop.inits else []
        self._inits = [_ending(known, None) for known in survey.values.of_all(inits)]
        self._ranges = _ranges(survey, op)
        self._ends: list[list[Known]] = []  # what it gives if it ends, in each phase

    def run(self) -> None:
        survey, op, inits = self._survey, self._op, self._inits
        may_guess = survey.values.depth < _MOST_GUESSING_DEPTH
        count = self._ranges[0][2] if self._ranges else None
        period, is_entered = self._period() if may_guess else 1, bool(count and is_natural(count - ONE))
        last_phase = None if count is None or count.value is None else max(count.value, 0) % period
        cycle = _note_cycle(survey, op, Cycle(survey.values.depth, period, set(), is_entered, last_phase))
        limits = [] if count is None else [count - ONE]
        if count is not None and count.value is not None:
            limits = [constant((count.value - 1) // cycle.period)]
        rounds = Symbol(survey.values.depth + 1, [ZERO], limits)
        cycle.rounds.add(rounds)
        growths: list[Polynomial | None] = [ZERO if may_guess else None] * len(inits)  # None: no more guessing
        mark = len(survey.log), len(survey.calls)
        for attempt in range(len(inits) + 3):
            starts = [self._guess(init, growth, variable(rounds)) for init, growth in zip(inits, growths, strict=True)]
            finals = self._run_period(cycle, variable(rounds), starts)
            revised = [_revised(*case, attempt) for case in zip(growths, starts, finals, strict=True)]
            if revised == growths:
                break
            growths = revised if attempt < 2 else [None] * len(inits)
            del survey.log[mark[0] :], survey.calls[mark[1] :]
        for growth, start, final in zip(growths, starts, finals, strict=True):
            if growth is None and isinstance(start, list):
                windows = final if isinstance(final, list) else survey.values.anywhere
                start[0].bound.root.choices += [window.bound.root for window in windows]
        phases = range(period) if last_phase is None else [last_phase]
        survey.values.bind(op.results, [self._result(index, phases) for index in range(len(op.results))])

    def _result(self, index: int, phases: Sequence[int]) -> Known:
        ends = [self._ends[phase][index] for phase in phases]
        if len(ends) > 1 and any(end != ends[0] for end in ends):
            ends = [_ending(end, (self._op, phase)) for end, phase in zip(ends, phases, strict=True)]
        known = self._survey.values.either(ends)
        return known if isinstance(known, list) else None

    def _period(self) -> int:
        survey, op = self._survey, self._op
        if not survey.is_in_own_code or survey.program.is_plain(op):
            return 1
        outer, periods = op.parent_op, []
        while outer is not None:
            periods += [survey.cycles[outer].period] if outer in survey.cycles else []
            outer = outer.parent_op
        return period_of(op, _MOST_PHASES // prod(periods))

    def _guess(self, init: Known, growth: Polynomial | None, rounds: Polynomial) -> Known:
        if growth is None:
            return self._survey.values.any_of(init) if isinstance(init, list) else None
        return init + growth * rounds if isinstance(init, Polynomial) else init

    def _run_period(self, cycle: Cycle, rounds: Polynomial, carried: list[Known]) -> list[Known]:
        survey, regions = self._survey, self._op.regions
        self._ends = []
        for phase in range(cycle.period):
            number = rounds * constant(cycle.period) + constant(phase)
            with repeating(survey, phase):
                if not self._ranges:
                    carried = run_region(survey, regions[0], carried)[1:]
                self._ends.append(carried)
                indices = [first + step * number for first, step, _ in self._ranges]
                carried = run_region(survey, regions[-1], [*indices, *carried])
                carried = [_ending(known, None) for known in carried]
        return carried


def _ending(known: Known, ending: tuple[Operation, int] | None) -> Known:
    if not isinstance(known, list):
        return known
    return [window._replace(bound=window.bound._replace(ending=ending)) for window in known]


def _revised(growth: Polynomial | None, start: Known, final: Known, attempt: int) -> Polynomial | None:
    if growth is None or start is None:
        return growth if final is None else None
    if not (isinstance(start, Polynomial) and isinstance(final, Polynomial)):
        return growth if start == final else None
    gained = final - start
    return gained if gained == growth or not (attempt or gained.depth) else None
