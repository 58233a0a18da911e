"""Numbers to try for a function's parameters.

With its sizes unknown, a function shows only the first iteration of a loop and the first element of a tile; with its
conditions unknown, a wait on any path counts. So it is unfolded again with numbers for the parameters that stood in
the way. A fault that is found then is one for those arguments, unless they lead out of bounds or to a failed assertion,
which shows that they are not meant. No count is ever 0 or 1: pipelines often rule those out without saying so.
"""

from __future__ import annotations

from itertools import product
from typing import Final, final

from pyasyncopt.analysis.unfolding.scalars import ALWAYS, Guard, Parameter, Scalar, as_linear, assuming, parameters_of
from pyasyncopt.analysis.unfolding.witnesses import TRUE, Trial, Witnesses, fits, holds
from pyasyncopt.ir.operation import Operation

_SIZES: Final = (2, 4, 8)
_USUAL_SIZE: Final = 4
_STEP: Final = 2
_ROUNDS: Final = 4  # iterations or tiles that a large trial makes room for
_LARGEST_STEP: Final = 1 << 20
_MOST_THREADS: Final = 1024  # of a block
_MOST_FLAGS: Final = 3  # that are tried in all their combinations
_MOST_BRANCHES: Final = 16  # that numbers are sought for
_MOST_TRIALS: Final = 16


@final
class Wishes:
    """What the first unfolding would have liked to know."""

    def __init__(self) -> None:
        self.barred: set[Parameter] = set()  # Code that is out of sight may refuse some of their values.
        self._sizes: set[Parameter] = set()
        self._starts: set[Parameter] = set()
        self._steps: set[Parameter] = set()
        self._bounds: set[Parameter] = set()  # of loops
        self._rooms: set[Parameter] = set()
        self._choices: set[Parameter] = set()
        self._exact: Trial = {}
        self._asserted = ALWAYS
        self._large_size = 0
        self._goes_in_pairs = False
        self._block: list[Parameter] = []
        self._grid: set[Parameter] = set()
        self._block_sizes: list[int] = []
        self._branches: dict[Operation, list[Guard]] = {}

    def size(self, *scalars: Scalar) -> None:
        self._sizes |= parameters_of(*scalars)

    def step(self, step: Scalar, length: Scalar) -> None:
        """`length` is cut into pieces of this size."""
        self._steps |= parameters_of(step)
        if isinstance(step, int) and parameters_of(length):
            self.rounds_of(step)

    def rounds_of(self, step: int) -> None:
        if step <= _LARGEST_STEP:
            self.at_least(_ROUNDS * step)

    def at_least(self, size: int) -> None:
        self._large_size = max(self._large_size, size)

    def range(self, lower: Scalar, upper: Scalar, step: Scalar) -> None:
        self.size(upper)
        self._bounds |= parameters_of(upper)
        self._starts |= parameters_of(lower) - parameters_of(upper)
        self.step(step, upper)
        self._goes_in_pairs |= step == 2

    def room(self, size: Scalar) -> None:
        """An access is cut off at this size."""
        self._rooms |= parameters_of(size)

    def exactly(self, scalar: Scalar, number: int) -> None:
        """The program claims that it is this `number`."""
        constant, terms = as_linear(scalar)
        if not constant and len(terms) == 1 and terms[0][1] == 1 and not terms[0][0].operands:
            self._exact.update(dict.fromkeys(parameters_of(scalar), number))

    def asserted(self, condition: Scalar) -> None:
        self.size(condition)
        self._asserted = assuming(self._asserted, condition) or self._asserted

    def branch(self, op: Operation, conditions: list[Scalar], guards: list[Guard | None]) -> None:
        """Of a branch that is reached many times, the last counts: in a kernel, it is that of the last thread."""
        if parameters := parameters_of(*conditions):
            self._choices |= parameters
            if op in self._branches or len(self._branches) < _MOST_BRANCHES:
                self._branches[op] = [guard for guard in guards if guard]

    def launch(self, grid: list[Scalar], block: list[Scalar], likely_sizes: list[int]) -> None:
        """For a kernel that nothing launches. Its block may have one of the `likely_sizes` along x."""
        self._grid, self._block = set(parameters_of(*grid)), sorted(parameters_of(*block))
        self._block_sizes = [size for size in likely_sizes if self._block and _SIZES[-1] < size <= _MOST_THREADS]

    def trials(self) -> list[Trial]:
        """The simplest first."""
        trials = [self._trial(size, size) for size in _SIZES]
        if self._large_size > _SIZES[-1]:
            trials.append(self._trial(self._large_size, _SIZES[0]))
        trials += [self._trial(max(self._large_size, 2 * size), size) for size in self._block_sizes]
        if not self._goes_in_pairs:
            trials.append(self._trial(max(self._large_size // 2, _SIZES[0]) | 1, _SIZES[0]))
        usual = self._trial(_USUAL_SIZE, _USUAL_SIZE)
        flags = [parameter for parameter in usual if parameter.is_flag]
        if len(flags) <= _MOST_FLAGS:
            trials += [usual | dict(zip(flags, each, strict=True)) for each in product((TRUE, 0), repeat=len(flags))]
        witnesses = Witnesses(self._sizes | self._steps | self._grid | set(self._block))
        ways = [guard for guards in self._branches.values() for guard in guards]
        for guard in [way | self._asserted for way in [ALWAYS, *ways]]:
            witness = None if any(holds(guard, trial) for trial in trials) else witnesses.of(guard)
            if witness and self.barred.isdisjoint(witness):
                trials.append(usual | witness)
        return [trial for index, trial in enumerate(trials) if trial and trial not in trials[:index]][:_MOST_TRIALS]

    def _trial(self, size: int, block_size: int) -> Trial:
        wanted = (self._sizes | self._starts | self._steps | self._choices) - self.barred
        numbers = {parameter: self._number(parameter, size, block_size) for parameter in sorted(wanted)}
        return {parameter: number for parameter, number in numbers.items() if fits(parameter, number)}

    def _number(self, parameter: Parameter, size: int, block_size: int) -> int:
        if parameter.is_flag:
            return TRUE if size == _SIZES[0] else 0
        if parameter in self._block:
            is_too_many = block_size ** (self._block.index(parameter) + 1) > _MOST_THREADS
            return _SIZES[0] if is_too_many else block_size
        if parameter in self._exact:
            return self._exact[parameter]
        if parameter in self._rooms and parameter not in self._bounds:
            return _ROUNDS * size * size
        if parameter in self._starts and parameter not in self._grid:
            return _STEP if parameter in self._sizes else 0
        return _STEP if parameter in self._steps or parameter in self._grid else size
