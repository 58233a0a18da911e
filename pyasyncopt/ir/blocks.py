"""Blocks and regions. Ops and blocks are doubly linked, so that inserting and erasing take constant time."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from pyasyncopt.ir.interned import MAX_DEPTH, Type
from pyasyncopt.ir.locations import UNKNOWN, Location
from pyasyncopt.ir.values import NO_VALUES, BlockArgument, Value, types_of

if TYPE_CHECKING:
    from pyasyncopt.ir.operation import Operation

_ORDER_STRIDE: Final = 1 << 20  # room for inserting ops without renumbering their block


def _order_of(op: Operation) -> int:
    return op.order


@final
class Block:
    def __init__(self) -> None:
        self.arguments: list[Value] = []
        self.first: Operation | None = None
        self.last: Operation | None = None
        self.parent: Region | None = None
        self.previous: Block | None = None
        self.next: Block | None = None
        self.incoming: list[Operation] = []  # the branch of each edge to here, oldest first
        self.is_numbered = True
        self.number = 0  # as last printed
        self.label = ""

    @property
    def ops(self) -> list[Operation]:
        """As they are now: the caller is free to change the block."""
        ops: list[Operation] = []
        op = self.first
        while op is not None:
            ops.append(op)
            op = op.next
        return ops

    @property
    def terminator(self) -> Operation:
        assert self.last is not None
        return self.last

    @property
    def argument_types(self) -> list[Type]:
        return types_of(self.arguments)

    @property
    def region(self) -> Region:
        """`parent`, for a block that is known to have one."""
        assert self.parent is not None
        return self.parent

    @property
    def parent_op(self) -> Operation | None:
        return None if self.parent is None else self.parent.parent

    @property
    def is_entry(self) -> bool:
        return self.previous is None

    @property
    def successors(self) -> list[Block]:
        return NO_BLOCKS if self.last is None else self.last.successors

    @property
    def predecessors(self) -> list[Block]:
        """One for each edge, newest first."""
        return [branch.block for branch in reversed(self.incoming)]

    def add_argument(self, type: Type, location: Location) -> Value:
        argument = BlockArgument(type, self, len(self.arguments), location)
        self.arguments.append(argument)
        return argument

    def erase_arguments(self, indices: set[int]) -> None:
        self.arguments = [argument for argument in self.arguments if argument.index not in indices]
        self._renumber_arguments()

    def _renumber_arguments(self) -> None:
        for index, argument in enumerate(self.arguments):
            argument.index = index

    def append(self, op: Operation) -> None:
        self.insert(op, None)

    def insert(self, op: Operation, before: Operation | None) -> None:
        """Puts the detached `op` ahead of `before`, or last."""
        if op.parent is not None:
            raise ValueError(f"'{op.name}' is in a block already")
        if before is not None and before.parent is not self:
            raise ValueError(f"cannot insert ahead of '{before.name}', which is not in this block")
        op.require_outside(self)
        previous = self.last if before is None else before.previous
        op.parent = self
        op.previous = previous
        op.next = before
        if previous is None:
            self.first = op
        else:
            previous.next = op
        if before is None:
            self.last = op
            op.order = 0 if previous is None else previous.order + _ORDER_STRIDE
            return
        before.previous = op
        op.order = before.order - _ORDER_STRIDE if previous is None else (previous.order + before.order) >> 1
        if previous is not None and op.order <= previous.order:
            self.is_numbered = False

    def renumber(self) -> None:
        for index, op in enumerate(self.ops):
            op.order = index * _ORDER_STRIDE
        self.is_numbered = True

    def in_order(self, ops: list[Operation]) -> list[Operation]:
        """Some of this block's ops, sorted by position."""
        if len(ops) < 2:
            return ops
        if not self.is_numbered:
            self.renumber()
        return sorted(ops, key=_order_of)

    def take_ops(self, source: Block, before: Operation | None = None) -> None:
        """Moves all the ops of `source` ahead of `before`, or to the end."""
        if before is not None and (before.parent is not self or source is self):
            raise ValueError(f"cannot move the ops of a block ahead of '{before.name}'")
        owner = self.parent_op
        if owner is not None and source.ancestor_of(owner) is not None:
            raise ValueError("cannot move the ops of a block into one of them")
        for op in source.ops:
            op.detach()
            self.insert(op, before)

    def split_before(self, first: Operation | None) -> Block:
        """Moves `first` and all after it to a new block, which follows this one. Costs a step for each op moved."""
        if first is not None and first.parent is not self:
            raise ValueError(f"cannot split at '{first.name}', which is not in this block")
        tail = Block()
        self.region.insert(tail, self.next)
        while first is not None:
            following = first.next
            first.detach()
            tail.append(first)
            first = following
        return tail

    def ancestor_of(self, op: Operation) -> Operation | None:
        """The op of this block that is `op` or holds it."""
        outer: Operation | None = op
        while outer is not None and outer.parent is not self:
            outer = outer.parent_op
        return outer

    def detach(self) -> None:
        region = self.parent
        if region is None:
            return
        if self.previous is None:
            region.first = self.next
        else:
            self.previous.next = self.next
        if self.next is None:
            region.last = self.previous
        else:
            self.next.previous = self.previous
        self.parent = None
        self.previous = None
        self.next = None

    def drop_references(self) -> None:
        op = self.first
        while op is not None:
            op.drop_references()
            op = op.next

    def erase(self) -> None:
        self.detach()
        self.drop_references()


@final
class Region:
    def __init__(self) -> None:
        self.first: Block | None = None
        self.last: Block | None = None
        self.parent: Operation | None = None

    @property
    def blocks(self) -> list[Block]:
        """As they are now: the caller is free to change the region."""
        blocks: list[Block] = []
        block = self.first
        while block is not None:
            blocks.append(block)
            block = block.next
        return blocks

    @property
    def entry(self) -> Block:
        assert self.first is not None
        return self.first

    @property
    def is_empty(self) -> bool:
        return self.first is None

    @property
    def has_one_block(self) -> bool:
        return self.first is not None and self.first is self.last

    @property
    def arguments(self) -> list[Value]:
        return NO_VALUES if self.first is None else self.first.arguments

    def add_block(self, argument_types: list[Type] | None = None, location: Location = UNKNOWN) -> Block:
        block = Block()
        self.insert(block, None)
        for type in argument_types or []:
            block.add_argument(type, location)
        return block

    def insert(self, block: Block, before: Block | None) -> None:
        """Puts the detached `block` ahead of `before`, or last."""
        if block.parent is not None:
            raise ValueError("the block is in a region already")
        if before is not None and before.parent is not self:
            raise ValueError("cannot insert ahead of a block that is not in this region")
        if block.first is not None and self.parent is not None and block.ancestor_of(self.parent) is not None:
            raise ValueError("cannot put a block inside itself")
        previous = self.last if before is None else before.previous
        block.parent = self
        block.previous = previous
        block.next = before
        if previous is None:
            self.first = block
        else:
            previous.next = block
        if before is None:
            self.last = block
        else:
            before.previous = block

    def take_blocks(self, source: Region, before: Block | None = None) -> None:
        """Moves all the blocks of `source` ahead of `before`, or to the end."""
        if before is not None and (before.parent is not self or source is self):
            raise ValueError("cannot insert ahead of a block that is not in this region, or that is to move")
        if self.parent is not None and source.contains(self.parent.parent):
            raise ValueError("cannot move the blocks of a region into one of them")
        for block in source.blocks:
            block.detach()
            self.insert(block, before)

    def contains(self, block: Block | None) -> bool:
        """Whether `block` is in this region, at any depth."""
        while block is not None and block.parent is not self:
            outer = block.parent_op
            block = None if outer is None else outer.parent
        return block is not None

    def walk(self, post_order: bool = False) -> list[Operation]:
        ops: list[Operation] = []
        self.collect(ops, post_order)
        return ops

    def collect(self, ops: list[Operation], post_order: bool, depth: int = 0) -> None:
        if depth > MAX_DEPTH:
            raise RecursionError(f"regions are nested deeper than the limit of {MAX_DEPTH} levels")
        block = self.first
        while block is not None:
            op = block.first
            while op is not None:
                op.collect(ops, post_order, depth)
                op = op.next
            block = block.next

    def captured_values(self) -> list[Value]:
        """The values from outside that are used inside, in the order of a post-order walk."""
        captured: dict[Value, None] = {}
        for op in self.walk(post_order=True):
            for operand in op.operands:
                if not self.contains(operand.defining_block):
                    captured[operand] = None
        return list(captured)


# Shared by all the ops that have none; never changed.
NO_REGIONS: Final[list[Region]] = []
NO_BLOCKS: Final[list[Block]] = []
