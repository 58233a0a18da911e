"""Labels for the printing flags that help to debug. It is apart from `naming` so that plain printing pays nothing."""

from __future__ import annotations

from typing import final

from pyasyncopt.ir.operation import Block, Operation, Region, Value
from pyasyncopt.ir.places import name_in
from pyasyncopt.ir.quoting import to_bytes


@final
class DebugLabels:
    """Labels as `Namer` does. With `shows_users`, ops without results get numbers too, for comments to cite."""

    def __init__(self, generic: bool, unique: bool, from_locations: bool, shows_users: bool) -> None:
        self._takes_hints = not generic
        self._reuses_labels = not (generic or unique)
        self._from_locations = from_locations
        self._shows_users = shows_users
        self._next_value = 0
        self._next_argument = 0
        self._next_conflict = 0
        self._taken: dict[str, None] = {}  # oldest first
        self._op_labels: dict[Operation, str] = {}

    def label_all(self, root: Operation) -> None:
        if root.results or not self._reuses_labels:
            self._label_op(root)
        self._label_regions(root.regions)

    def _label_regions(self, regions: list[Region]) -> None:
        value, argument, conflict, taken = self._next_value, self._next_argument, self._next_conflict, len(self._taken)
        for region in reversed(regions):
            self._label_region(region)
            if self._reuses_labels:
                self._next_value, self._next_argument, self._next_conflict = value, argument, conflict
            while len(self._taken) > taken:
                self._taken.popitem()

    def _label_region(self, region: Region) -> None:
        inner: list[Region] = []
        owner, hints = region.parent, []
        if owner is not None and owner.definition.name_arguments is not None and self._takes_hints and region.arguments:
            hints = owner.definition.name_arguments(owner)
        for number, block in enumerate(region.blocks):
            block.number = number
            block.label = f"^bb{number}"
            for argument in block.arguments:
                hint = self._located_name(argument)
                if not number and argument.index < len(hints):
                    hint = hint or hints[argument.index]
                elif not number:
                    hint = hint or f"arg{self._next_argument}"
                    self._next_argument += 1
                argument.label = self._label(hint)
            for op in block.ops:
                self._label_op(op)
                inner += op.regions
        self._label_regions(inner)

    def _label_op(self, op: Operation) -> None:
        results, name_results = op.results, op.definition.name_results
        if not results:
            if self._shows_users:
                self._op_labels[op] = self._label("")
            return
        hints = name_results(op) if self._takes_hints and name_results is not None else []
        starts = [0, *[index for index in range(1, min(len(hints), len(results))) if hints[index]]]
        for start, end in zip(starts, [*starts[1:], len(results)], strict=True):
            label = self._label(self._located_name(results[start]) or (hints[start] if hints else ""))
            for index in range(start, end):
                results[index].label = label if end == start + 1 else f"{label}#{index - start}"

    def _located_name(self, value: Value) -> str:
        return _as_identifier(name_in(value.location)) if self._from_locations else ""

    def _label(self, hint: str) -> str:
        if not hint:
            self._next_value += 1
            return f"%{self._next_value - 1}"
        name = hint
        while name in self._taken:
            name = f"{hint}_{self._next_conflict}"
            self._next_conflict += 1
        self._taken[name] = None
        return "%" + name

    def comment_on_op(self, op: Operation) -> str:
        if not op.results:
            return f" // id: {self._op_labels.get(op, '%?')}" if op.operands else ""
        if not op.is_used:
            return " // unused"
        if len(op.results) > 1:
            return " // users: " + ", ".join([f"({self._users(result) or 'unused'})" for result in op.results])
        users = self._users(op.result)
        return f" // {'users' if ',' in users else 'user'}: {users}"

    def comments_on_arguments(self, block: Block) -> list[str]:
        return [
            f"// {argument.label} is " + (f"used by {self._users(argument)}" if argument.is_used else "unused")
            for argument in block.arguments
        ]

    def _users(self, value: Value) -> str:
        labels: list[str] = []
        for user in dict.fromkeys(value.users()):
            labels += [result.label for result in user.results] or [self._op_labels.get(user, "%?")]
        return ", ".join(labels)


def _as_identifier(name: str) -> str:
    """One that starts with a digit could be taken for a numbered value."""
    text = "".join([_identifier_part(byte) for byte in to_bytes(name.replace(" ", "_"))])
    return "_" + text if text[:1].isdigit() else text


def _identifier_part(byte: int) -> str:
    return chr(byte) if byte < 128 and (chr(byte).isalnum() or chr(byte) in "$._-") else f"{byte:X}"
