"""Where in its region a value is still needed."""

from __future__ import annotations

from typing import final

from pyasyncopt.ir.operation import Block, Operation, Value


def users_by_block(value: Value) -> dict[Block, list[Operation]]:
    """The users in each block, in order. An op with a user inside it counts as one, up to the value's own region."""
    home = value.defining_block
    assert home is not None
    users: dict[Block, dict[Operation, None]] = {}
    for first in value.users():
        user: Operation | None = first
        while user is not None:
            in_block = users.setdefault(user.block, {})
            if user in in_block:
                break
            in_block[user] = None
            user = None if user.block.parent is home.parent else user.parent_op
    return {block: block.in_order(list(ops)) for block, ops in users.items()}


@final
class LiveRange:
    """Of one value, among the blocks of the region that defines it. It takes time in proportion to its extent.

    `last_users` has the last op that uses the value, or holds a use, in each block that has one.
    """

    def __init__(self, value: Value) -> None:
        home = value.defining_block
        assert home is not None
        self.last_users: dict[Block, Operation] = {}
        use = value.first_use
        while use is not None:
            user = use.owner
            while user.block.parent is not home.parent:
                outer = user.parent_op
                assert outer is not None
                user = outer
            latest = self.last_users.get(user.block)
            if latest is None or latest.is_before(user):
                self.last_users[user.block] = user
            use = use.next

        self.live_in: set[Block] = set()
        self.live_out: dict[Block, None] = {}  # a set that keeps its order
        pending = [block for block in self.last_users if block is not home]
        while pending:
            block = pending.pop()
            if block is not home and block not in self.live_in:
                self.live_in.add(block)
                for branch in block.incoming:
                    self.live_out[branch.block] = None
                    pending.append(branch.block)
