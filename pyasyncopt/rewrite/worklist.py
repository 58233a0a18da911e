"""The ops that the greedy driver has yet to look at. What is added, and when, decides the order of the output."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.ir.operation import Operation, Region, Value

_WIDE: Final = 256  # operands
_MANY_USES: Final = 64
_MANY_STEPS: Final = 16


@final
class Worklist:
    """A stack that holds an op at most once, and only ops inside `scope`.

    A wide op that comes back waits until the stack is empty. A look at it takes long, and each change to one of its
    operands, or inside it, would call for another.
    """

    def __init__(self, scope: Region) -> None:
        self._scope = scope
        self._ops: list[Operation | None] = []
        self._waiting: dict[Operation, None] = {}  # until the stack is empty
        self._steps: dict[Operation, int] = {}

    def push(self, op: Operation) -> None:
        """For an op that is known to be in scope. One that is already waiting keeps its place."""
        if op.worklist_slot < 0:
            op.worklist_slot = len(self._ops)
            self._ops.append(op)

    def pop(self) -> Operation | None:
        while self._ops:
            op = self._ops.pop()
            if op is not None:
                op.worklist_slot = -1
                return op
        return self._waiting.popitem()[0] if self._waiting else None

    def size(self) -> int:
        return len(self._ops)

    def reverse(self) -> None:
        self._ops.reverse()
        for slot, op in enumerate(self._ops):
            if op is not None:
                op.worklist_slot = slot

    def clear(self) -> None:
        while self.pop() is not None:
            pass

    def add(self, op: Operation) -> None:
        """Adds `op`, then the ops around it, whose patterns may look inside."""
        outermost = self._outermost(op)
        if outermost is None:
            return
        ancestor: Operation | None = op
        while ancestor is not None and ancestor is not outermost:
            self._bring_back(ancestor)
            ancestor = ancestor.parent_op
        self._bring_back(outermost)

    def _bring_back(self, op: Operation) -> None:
        if op.worklist_slot < 0 and len(op.operands) > _WIDE:
            self._waiting[op] = None
        else:
            self.push(op)

    def count_step(self, op: Operation) -> None:
        """For an `op` that has folded in place. One that often does is climbing a chain, and waits for that to fold."""
        steps = self._steps.get(op, 0) + 1
        self._steps[op] = steps
        if steps == _MANY_STEPS and op.worklist_slot >= 0:
            self._take_off_stack(op)
            self._waiting[op] = None

    def postpone(self, op: Operation, replacement: Value) -> bool:
        """Lets a much used `op` wait while its `replacement` may yet be replaced too, and says whether it does.

        From the bottom up, each link of a chain would otherwise be handed the uses of all the links below it.
        """
        producer = replacement.op
        if producer is None or producer.worklist_slot < 0:
            return False
        use = op.results[0].first_use
        for _ in range(_MANY_USES):
            if use is None:
                return False
            use = use.next
        self._waiting[op] = None
        return True

    def _outermost(self, op: Operation) -> Operation | None:
        ancestor: Operation | None = op
        while ancestor is not None:
            block = ancestor.parent
            if block is None:
                return None
            if block.parent is self._scope:
                return ancestor
            ancestor = block.parent_op
        return None

    def retire(self, op: Operation) -> None:
        """Drops `op`, which is about to be erased, and adds the producers that it leaves with at most one user."""
        for operand in op.operands:
            producer = operand.op
            if producer is not None and not _has_two_other_users(operand, op):
                self.add(producer)
        if self._waiting:
            self._waiting.pop(op, None)
        if op.worklist_slot >= 0:
            self._take_off_stack(op)

    def _take_off_stack(self, op: Operation) -> None:
        self._ops[op.worklist_slot] = None
        op.worklist_slot = -1


def _has_two_other_users(value: Value, op: Operation) -> bool:
    other: Operation | None = None
    use = value.first_use
    while use is not None:
        if use.owner is not op and use.owner is not other:
            if other is not None:
                return True
            other = use.owner
        use = use.next
    return False
