"""Finds numbers for a function's parameters under which a guard holds.

It tries small ones, and those around the constants that the conditions mention. So it may miss some.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Final, final

from pyasyncopt.analysis.unfolding.scalars import Guard, Parameter, Scalar, Symbol, as_linear, is_free, parameters_of

Trial = dict[Parameter, int]

TRUE: Final = -1  # as an `i1` is held

_SMALL: Final = (2, 3, 4, 8)
_DEGENERATE: Final = (1, 0, -1)
_MOST_SYMBOLS: Final = 64  # that one condition is computed from
_MOST_CONSTANTS: Final = 6
_MOST_STEPS: Final = 2000  # of one search
_SPARE_STEPS: Final = 50_000
_STEPS_PER_SEARCH: Final = 64


@final
class _Condition:
    """One fact of a guard, as a program over its `symbols`, oldest first."""

    def __init__(self, scalar: Scalar, outcome: bool) -> None:
        self.scalar = scalar
        self.outcome = outcome
        self.parameters = parameters_of(scalar)
        self.constants: list[int] = []
        found: set[Symbol] = set()
        pending = [scalar]
        while pending and len(found) <= _MOST_SYMBOLS:
            constant, terms = as_linear(pending.pop())
            self.constants.append(abs(constant))
            pending += [operand for symbol, _ in terms if symbol not in found for operand in symbol.operands]
            found.update([symbol for symbol, _ in terms])
        self.symbols = [] if pending else sorted(found, key=lambda symbol: symbol.number)

    def holds(self, trial: Mapping[Parameter, int]) -> bool:
        values: dict[Symbol, int] = {}

        def value_of(scalar: Scalar) -> int:
            constant, terms = as_linear(scalar)
            return constant + sum(values[symbol] * factor for symbol, factor in terms)

        for symbol in self.symbols:
            if symbol.computation is None:
                value = trial.get(next(iter(symbol.parameters)))
            else:
                value = symbol.computation([value_of(operand) for operand in symbol.operands])
            if value is None:
                return False
            values[symbol] = value
        return bool(self.symbols) and bool(value_of(self.scalar)) == self.outcome


def _conditions(guard: Guard) -> list[_Condition]:
    facts = sorted(guard, key=lambda fact: [symbol.number for symbol, _ in fact[0].terms])
    return [_Condition(scalar, outcome) for scalar, outcome in facts if is_free(scalar)]


def holds(guard: Guard, trial: Trial) -> bool:
    """As far as it is up to the caller."""
    return all(condition.holds(trial) for condition in _conditions(guard))


def fits(parameter: Parameter, number: int) -> bool:
    return number < 1 << parameter.bits - 1


@final
class Witnesses:
    """The searches of one unfolding share a budget. Parameters that are `counts` are not given 0 or 1."""

    def __init__(self, counts: Collection[Parameter] = ()) -> None:
        self._counts = counts
        self._found: dict[Guard, Trial | None] = {}
        self._spare_steps = _SPARE_STEPS
        self._steps_left = 0

    def of(self, guard: Guard) -> Trial | None:
        """For the facts that are up to the caller."""
        if guard not in self._found:
            conditions = _conditions(guard)
            parameters = sorted({parameter for condition in conditions for parameter in condition.parameters})
            allowed = self._steps_left = min(_MOST_STEPS, _STEPS_PER_SEARCH + self._spare_steps)
            self._found[guard] = self._search({}, parameters, conditions)
            self._spare_steps = max(self._spare_steps - allowed + self._steps_left, 0)
        return self._found[guard]

    def go_together(self, one: Guard, other: Guard) -> bool:
        """Whether a caller can have both places reached, if either is.

        A further condition on data rules that out: it may be the very means by which the program keeps the two apart.
        """
        return all(is_free(condition) for condition, _ in one ^ other) and self.of(one | other) is not None

    def _search(self, trial: Trial, parameters: list[Parameter], conditions: list[_Condition]) -> Trial | None:
        if not parameters:
            return trial
        parameter, *rest = parameters
        own = [condition for condition in conditions if parameter in condition.parameters]
        decided = [condition for condition in own if condition.parameters.isdisjoint(rest)]
        for number in self._candidates(parameter, own, trial):
            self._steps_left -= 1 + len(decided)
            if self._steps_left < 0:
                break
            extended = {**trial, parameter: number}
            if all(condition.holds(extended) for condition in decided):
                found = self._search(extended, rest, conditions)
                if found is not None:
                    return found
        return None

    def _candidates(self, parameter: Parameter, conditions: list[_Condition], trial: Trial) -> list[int]:
        if parameter.is_flag:
            return [TRUE, 0]
        constants = {constant for condition in conditions for constant in condition.constants}
        near = sorted(constants.union(trial.values()))[-_MOST_CONSTANTS:]
        large = sorted({number for each in near for number in (each - 1, each, each + 1, 2 * each) if number > 1})
        numbers = [*_SMALL, *large, *(() if parameter in self._counts else _DEGENERATE)]
        return [number for number in dict.fromkeys(numbers) if fits(parameter, number)]
