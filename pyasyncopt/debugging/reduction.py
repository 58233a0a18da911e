"""Shrinks a module for as long as it stays valid and still fails a test."""

from __future__ import annotations

from collections.abc import Callable
from typing import final

from pyasyncopt.debugging.shrinking import EDITS, Edit
from pyasyncopt.ir.cloning import clone_op
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.traits import CONSTANT
from pyasyncopt.ir.verifier import verify

Site = tuple[int, int]  # an op by its place in a walk, and which of its variants of an edit to make


@final
class Reducer:
    """`spell` gives the text of a module, and `still_fails` judges such a text. `best` is never changed in place."""

    def __init__(
        self, module: Operation, spell: Callable[[Operation], str], still_fails: Callable[[str], bool]
    ) -> None:
        self.best = module
        self._spell = spell
        self._still_fails = still_fails
        self._size = _size_of(module, spell(module))
        self._tried: set[int] = set()

    def reduce(self) -> None:
        """Tries every edit on large parts before any on small ones, and goes on until no single edit helps."""
        before = None
        while self.best is not before:
            before, edits, parts = self.best, EDITS, 1
            while edits:
                edits = [edit for edit in edits if self._sweep(edit, parts) > 1]
                parts *= 2

    def _sweep(self, edit: Edit, parts: int) -> int:
        """Makes the edit on each part of its sites, last to first so that users go first. Gives the size of a part."""
        sites = self._sites(edit)
        end, width = len(sites), -(-len(sites) // parts)
        while end > 0:
            start = max(end - width, 0)
            if self._attempt(edit, sites[start:end]):
                sites = self._sites(edit)
            end = min(start, len(sites))
        return width

    def _sites(self, edit: Edit) -> list[Site]:
        return [(place, variant) for place, op in enumerate(self.best.walk()) for variant in range(edit.variants(op))]

    def _attempt(self, edit: Edit, sites: list[Site]) -> bool:
        candidate = clone_op(self.best, {})
        ops = candidate.walk()
        try:
            for place, variant in reversed(sites):
                op = ops[place]
                if candidate.contains(op) and variant < edit.variants(op):
                    edit.make(op, variant)
            verify(candidate)
        except DiagnosticError:
            return False
        text = self._spell(candidate)
        size = _size_of(candidate, text)
        if size >= self._size or hash(text) in self._tried:
            return False
        self._tried.add(hash(text))
        if not self._still_fails(text):
            return False
        self.best, self._size = candidate, size
        return True


def _size_of(module: Operation, text: str) -> tuple[int, int, int]:
    """Constants come last, so that one may take the place of a computation."""
    ops = module.walk()
    return sum([not op.has(CONSTANT) for op in ops]), len(ops), len(text)
