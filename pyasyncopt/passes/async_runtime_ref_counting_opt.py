"""`-async-runtime-ref-counting-opt`: erases an `add_ref` and a later `drop_ref` of the same block that cancel out.

They do unless the object is used between them after an op that consumes a reference: that op may be given the last one.
"""

from __future__ import annotations

from pyasyncopt.analysis.liveness import users_by_block
from pyasyncopt.dialects import async_
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.passes.context import PassContext
from pyasyncopt.passes.references import consumes, is_second_name, scopes


def run(op: Operation, context: PassContext) -> None:
    context.changed = False
    for scope in scopes(op):
        if scope.adds_references and _erase_pairs(scope.values):
            context.changed = True
        if context.changed and not scope.inner:
            context.done_with(scope.root)


def _erase_pairs(values: list[Value]) -> bool:
    redundant: list[Operation] = []
    for value in values:
        if _gains_references(value):
            _collect_pairs(value, redundant)
    for count in redundant:
        count.erase()
    return len(redundant) > 0


def _gains_references(value: Value) -> bool:
    use = value.first_use
    while use is not None and use.owner.definition is not async_.RUNTIME_ADD_REF:
        use = use.next
    return use is not None


def _collect_pairs(value: Value, redundant: list[Operation]) -> None:
    consumers = {use.owner for use in value.uses() if consumes(use)}
    by_block = users_by_block(value)
    # A loop that is given the object may release it in one iteration and borrow it in the next.
    holders = {block.parent_op for block in by_block}
    for block, users in by_block.items():
        if block is value.defining_block and is_second_name(value):
            users = users[1:]  # the name's own reference, which outlasts the names that it came from
        limits = _limits(users, consumers, holders)
        drops: dict[int, list[int]] = {}  # the positions for each count, last first
        for position in range(len(users) - 1, -1, -1):
            if users[position].definition is async_.RUNTIME_DROP_REF:
                drops.setdefault(users[position].integer("count"), []).append(position)
        for position, user in enumerate(users):
            if user.definition is async_.RUNTIME_ADD_REF:
                candidates = drops.get(user.integer("count"), [])
                while candidates and candidates[-1] < position:
                    candidates.pop()
                if candidates and candidates[-1] <= limits[position]:
                    redundant += [user, users[candidates.pop()]]


def _limits(users: list[Operation], consumers: set[Operation], holders: set[Operation | None]) -> list[int]:
    """For each position, that of the first use which borrows the object after the next one that consumes it."""
    limits = [0] * len(users)
    next_borrower = limit = len(users)
    for position in range(len(users) - 1, -1, -1):
        user = users[position]
        if user not in consumers or user in holders:
            next_borrower = position
        if user in consumers:
            limit = next_borrower
        limits[position] = limit
    return limits
