"""Gives values and blocks the labels that they are printed with."""

from __future__ import annotations

from _thread import allocate_lock
from typing import Final, final

from pyasyncopt.ir.operation import Block, Operation, Region
from pyasyncopt.ir.traits import ISOLATED

_NO_HINTS: Final[list[str]] = []
_numbers: Final[list[str]] = []
_argument_numbers: Final[list[str]] = []
_block_numbers: Final[list[str]] = []
_LABELS_AT_ONCE: Final = 32
_lock: Final = allocate_lock()


def _numbered(labels: list[str], prefix: str, number: int) -> str:
    # Every function counts from zero again, so the same few strings serve them all.
    if len(labels) <= number:
        with _lock:
            labels += [f"{prefix}{each}" for each in range(len(labels), number + _LABELS_AT_ONCE)]
    return labels[number]


@final
class _Hint:
    def __init__(self, label: str) -> None:
        self.label = label
        self.is_taken = False


@final
class Namer:
    """A region's own values come first; each region inside it then goes on from there, so siblings reuse labels.

    The generic form takes no hints and reuses nothing.
    """

    def __init__(self, generic: bool) -> None:
        self.generic = generic
        self.next_value = 0
        self.next_argument = 0
        self.next_conflict = 0
        self._hints: dict[str, _Hint] = {}
        self._taken: list[_Hint] = []
        self._postponed: Block | None = None

    def label_all(self, root: Operation, is_printed_whole: bool) -> None:
        """Where it can, leaves the isolated ops directly in `root` to `label_inside`."""
        if root.results:
            self.label_results(root)
        if is_printed_whole and not self.generic and len(root.regions) == 1 and root.regions[0].has_one_block:
            self._postponed = root.body
            self.label_region(root.regions[0])
        else:
            self.label_regions(root.regions)

    def label_inside(self, op: Operation) -> None:
        """Before `op` is printed. Labelling a function only then saves fetching all of it from memory twice."""
        if self._is_postponed(op):
            self.label_regions(op.regions)

    def _is_postponed(self, op: Operation) -> bool:
        return op.parent is self._postponed and op.parent is not None and op.has(ISOLATED)

    def label_regions(self, regions: list[Region]) -> None:
        value, argument, conflict = self.next_value, self.next_argument, self.next_conflict
        hints = len(self._taken)
        for region in reversed(regions):
            self.label_region(region)
            if not self.generic:
                self.next_value, self.next_argument, self.next_conflict = value, argument, conflict
                if len(self._taken) > hints:
                    for index in range(hints, len(self._taken)):
                        self._taken[index].is_taken = False
                    del self._taken[hints:]

    def label_region(self, region: Region) -> None:
        block = region.first
        if block is None:
            return
        if block.arguments:
            self.label_entry_arguments(block)
        inner: list[Region] = []
        number = 0
        while block is not None:
            block.number = number
            block.label = _numbered(_block_numbers, "^bb", number)
            if number:
                for argument in block.arguments:
                    argument.label = self.next_number()
            op = block.first
            while op is not None:
                if op.result_count:
                    self.label_results(op)
                if op.regions and not self._is_postponed(op):
                    for nested in op.regions:
                        inner.append(nested)
                op = op.next
            number += 1
            block = block.next
        if inner:
            self.label_regions(inner)

    def label_entry_arguments(self, block: Block) -> None:
        owner = block.parent_op
        hinted = 0
        if owner is not None and owner.definition.name_arguments is not None and not self.generic:
            for hint in owner.definition.name_arguments(owner)[: len(block.arguments)]:
                block.arguments[hinted].label = self.unique(hint)
                hinted += 1
        for index in range(hinted, len(block.arguments)):
            block.arguments[index].label = _numbered(_argument_numbers, "%arg", self.next_argument)
            self.next_argument += 1

    def label_results(self, op: Operation) -> None:
        name_results = op.definition.name_results
        hints = _NO_HINTS if self.generic or name_results is None else name_results(op)
        if op.result_count == 1:
            op.result.label = self.unique(hints[0]) if hints and hints[0] else self.next_number()
            return
        results, start = op.results, 0
        while start < len(results):
            end = start + 1
            while end < len(results) and not (end < len(hints) and hints[end]):
                end += 1
            label = self.unique(hints[start]) if start < len(hints) and hints[start] else self.next_number()
            if end == start + 1:
                results[start].label = label
            else:
                for index in range(start, end):
                    results[index].label = f"{label}#{index - start}"
            start = end

    def next_number(self) -> str:
        self.next_value += 1
        return _numbered(_numbers, "%", self.next_value - 1)

    def unique(self, hint: str) -> str:
        found = self._hint(hint)
        while found.is_taken:
            found = self._hint(f"{hint}_{self.next_conflict}")
            self.next_conflict += 1
        found.is_taken = True
        self._taken.append(found)
        return found.label

    def _hint(self, text: str) -> _Hint:
        found = self._hints.get(text)
        if found is None:
            found = self._hints[text] = _Hint("%" + text)
        return found
