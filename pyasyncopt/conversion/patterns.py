"""Sets of conversion patterns."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, final

from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation, Value

if TYPE_CHECKING:
    from pyasyncopt.conversion.converter import Converter

# Compiled, a result of `bool` would refuse None.
ConversionPattern = Callable[[Operation, list[Value], "Converter"], object]


@final
class Patterns:
    """A pattern is given an op, its operands in their new types, and a `Converter` that stands ahead of the op.

    It replaces or changes the op and returns True, or else changes nothing: there is no rollback. The patterns of an
    op are tried in the order they were added. `otherwise` is for the ops that have none, and `only` picks the
    kinds of op that get any.
    """

    def __init__(
        self, *parts: Patterns, otherwise: ConversionPattern | None = None, only: Callable[[OpDef], bool] | None = None
    ) -> None:
        self._by_op: dict[OpDef, list[ConversionPattern]] = {}
        self._parts = list(parts)
        self._only = only
        self._otherwise = otherwise

    def include(self, part: Patterns) -> None:
        self._parts.append(part)

    def add(self, definition: OpDef, pattern: ConversionPattern) -> None:
        self._by_op.setdefault(definition, []).append(pattern)

    def converts(self, *definitions: OpDef) -> Callable[[ConversionPattern], ConversionPattern]:
        """A decorator that adds a pattern."""

        def register(pattern: ConversionPattern) -> ConversionPattern:
            for definition in definitions:
                self.add(definition, pattern)
            return pattern

        return register

    def for_op(self, definition: OpDef) -> list[ConversionPattern]:
        if self._only is not None and not self._only(definition):
            return []
        found = self._by_op.get(definition, []).copy()
        for part in self._parts:
            found += part.for_op(definition)
        return found if found or self._otherwise is None else [self._otherwise]
