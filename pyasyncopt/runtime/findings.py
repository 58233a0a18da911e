"""What a run finds wrong and goes on from."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import final

from pyasyncopt.ir.diagnostics import Diagnostic, DiagnosticError


@final
class Findings:
    """Warnings go to `warn` at once. If the run `keeps_going`, its races are collected in `errors`."""

    def __init__(self, warn: Callable[[Diagnostic], None], keeps_going: bool) -> None:
        self.warn = warn
        self.errors: list[Diagnostic] = []
        self._keeps_going = keeps_going
        self._seen: set[Hashable] = set()

    def is_new(self, key: Hashable) -> bool:
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def has_all(self, keys: Iterable[Hashable]) -> bool:
        return self._seen.issuperset(keys)

    def race(self, error: DiagnosticError) -> None:
        if not self._keeps_going:
            raise error
        self.errors += error.diagnostics
