"""Numbers to try for a function's parameters.

With its sizes unknown, a function shows only the first iteration of a loop and the first element of a tile. So it is
unfolded again with small numbers for those parameters that stood in the way. A fault that is found then is one for
those arguments, unless they lead out of bounds or to a failed assertion, which shows that they are not meant.
"""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.analysis.unfolding.scalars import Parameter, Scalar, parameters_of

Trial = dict[Parameter, int]

_SIZES: Final = (2, 4, 8)
_STEP: Final = 2
_ROUNDS: Final = 4  # iterations or tiles that the largest trial makes room for
_LARGEST_STEP: Final = 1 << 20


@final
class Wishes:
    """What the first unfolding would have liked to know."""

    def __init__(self) -> None:
        self.sizes: set[Parameter] = set()
        self.starts: set[Parameter] = set()
        self.steps: set[Parameter] = set()
        self.barred: set[Parameter] = set()  # Code that is out of sight may refuse some of their values.
        self.large_sizes: set[int] = set()

    def size(self, *scalars: Scalar) -> None:
        self.sizes |= parameters_of(*scalars)

    def step(self, step: Scalar, length: Scalar) -> None:
        """`length` is cut into pieces of this size."""
        self.steps |= parameters_of(step)
        if isinstance(step, int) and 1 < step <= _LARGEST_STEP and parameters_of(length):
            self.large_sizes.add(_ROUNDS * step)

    def range(self, lower: Scalar, upper: Scalar, step: Scalar) -> None:
        self.size(upper)
        self.starts |= parameters_of(lower) - parameters_of(upper)
        self.step(step, upper)

    def trials(self) -> list[Trial]:
        wanted = {each for each in (self.sizes | self.starts | self.steps) - self.barred if not each.is_flag}
        sizes = [*_SIZES, *[size for size in sorted(self.large_sizes)[-1:] if size > _SIZES[-1]]]
        trials = [{parameter: self._number(parameter, size) for parameter in sorted(wanted)} for size in sizes]
        return [trial for index, trial in enumerate(trials) if trial and trial not in trials[:index]]

    def _number(self, parameter: Parameter, size: int) -> int:
        if parameter in self.starts:
            return _STEP if parameter in self.sizes else 0
        return _STEP if parameter in self.steps else size
