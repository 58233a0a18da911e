"""Where in its region a value is still needed."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.ir.operation import Block, Operation, Region, Value

_NO_BITS: Final[list[int]] = []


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


def last_users(value: Value, region: Region) -> dict[Block, Operation]:
    """For each block of the value's own `region` that uses it, the last op that does so or holds one that does."""
    last: dict[Block, Operation] = {}
    use = value.first_use
    while use is not None:
        user = use.owner
        while user.block.parent is not region:
            outer = user.parent_op
            assert outer is not None
            user = outer
        latest = last.get(user.block)
        if latest is None or latest.is_before(user):
            last[user.block] = user
        use = use.next
    return last


@final
class Liveness:
    """Of some `values` that `region` defines, among its blocks.

    A set of values is an integer with a bit for each, so that thousands can be live across thousands of blocks.
    """

    def __init__(self, region: Region, values: list[Value]) -> None:
        self._values: list[Value] = []  # by bit: only those that are used outside their own block
        self._bits: dict[Value, int] = {}
        self._live_in: dict[Block, int] = {}
        self._used: dict[Block, list[int]] = {}
        self._defined: dict[Block, list[int]] = {}
        self.last_users = {value: last_users(value, region) for value in values}
        for value in values:
            self._number(value)
        if self._values:
            self._propagate(region)

    def _number(self, value: Value) -> None:
        home, bit = value.defining_block, len(self._values)
        assert home is not None
        elsewhere = [block for block in self.last_users[value] if block is not home]
        if elsewhere:
            self._values.append(value)
            self._bits[value] = bit
            self._defined.setdefault(home, []).append(bit)
            for block in elsewhere:
                self._used.setdefault(block, []).append(bit)

    def _propagate(self, region: Region) -> None:
        pending = region.blocks
        is_pending = set(pending)
        while pending:
            block = pending.pop()
            is_pending.remove(block)
            live = self.live_out(block)
            for bit in self._used.get(block, _NO_BITS):
                live |= 1 << bit
            for bit in self._defined.get(block, _NO_BITS):
                live &= ~(1 << bit)
            if live != self.live_in(block):
                self._live_in[block] = live
                for branch in block.incoming:
                    if branch.block not in is_pending:
                        is_pending.add(branch.block)
                        pending.append(branch.block)

    def live_in(self, block: Block) -> int:
        return self._live_in.get(block, 0)

    def live_out(self, block: Block) -> int:
        live = 0
        for successor in block.successors:
            live = live | self.live_in(successor) if live else self.live_in(successor)  # shared, where it can be
        return live

    def set_of(self, value: Value) -> int:
        """Empty for a value that is never live between blocks."""
        bit = self._bits.get(value)
        return 0 if bit is None else 1 << bit

    def members(self, live: int) -> list[Value]:
        values: list[Value] = []
        while live:
            bit = live.bit_length() - 1
            values.append(self._values[bit])
            live ^= 1 << bit
        return values
