"""Adds operands and results to tasks and GPU ops, many times over in linear time.

Which user of a task gets which of its tokens follows the order of use lists. So each step leaves the uses of tasks'
results in the order that it does in mlir-opt.
"""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.dialects import async_, gpu
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.definition import SEGMENT_SIZES
from pyasyncopt.ir.locations import UNKNOWN
from pyasyncopt.ir.operation import Block, Operation, Value

_ROOM_IN_A_COPY: Final = 4  # the fewest operands that mlir-opt makes room for


@final
class Growth:
    """An op that has grown is invalid until `settle` or `finish`."""

    def __init__(self) -> None:
        self._padding = Block().add_argument(gpu.TOKEN, UNKNOWN)
        self._operand_counts: dict[Operation, int] = {}  # without the padding
        self._owed: dict[Operation, list[Value]] = {}

    def pass_to(self, task: Operation, values: list[Value]) -> list[Value]:
        """Makes the wrapped GPU tokens in `values` operands of `task`. Gives its new arguments."""
        count, room = self._operand_counts.get(task, len(task.operands)), len(task.operands)
        if count + len(values) > room:
            self._make_room(task, max(1 << (room + 2).bit_length(), count + len(values)))
        for index, value in enumerate(values, count):
            task.set_operand(index, value)
        self._operand_counts[task] = count + len(values)
        task.set_size(SEGMENT_SIZES, 1, len(task.body.arguments) + len(values))
        return [task.body.add_argument(gpu.TOKEN, task.location) for _ in values]

    def _make_room(self, task: Operation, room: int) -> None:
        """This makes the uses that it has the newest."""
        self._operand_counts.setdefault(task, len(task.operands))
        task.set_operands(task.operands + [self._padding] * (room - len(task.operands)))

    def add_dependencies(self, op: Operation, new_tokens: list[Value]) -> None:
        """Each goes ahead of those before it."""
        self._owed.setdefault(op, []).extend(new_tokens)

    def yield_more(self, task: Operation, tokens: list[Value]) -> Operation:
        """Replaces `task` with one that yields the GPU `tokens` too."""
        self.settle(task)
        terminator = task.body.terminator
        terminator.set_operands(terminator.operands + tokens)
        types = task.result_types + [async_.value_of(gpu.TOKEN)] * len(tokens)
        operands = [task.group("dependencies"), task.group("bodyOperands")]
        new = Builder.ahead_of(task).create(async_.EXECUTE, operands, types)
        new.regions[0].take_blocks(task.regions[0])
        for op in new.regions[0].walk():  # mlir-opt copies the body, which makes its uses the newest
            self.settle(op)
            if op.definition is async_.EXECUTE:
                self._make_room(op, _ROOM_IN_A_COPY)
            else:
                op.set_operands(op.operands)
        task.replace_with(new.results)
        return new

    def settle(self, op: Operation) -> None:
        if op in self._operand_counts:
            op.replace_operands(self._operand_counts.pop(op), len(op.operands), [])
        if op in self._owed:
            gpu.set_dependencies(op, self._owed.pop(op)[::-1] + gpu.dependencies(op))

    def finish(self) -> None:
        for op in [*self._operand_counts, *self._owed]:
            self.settle(op)
