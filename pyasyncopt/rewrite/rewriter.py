"""`Rewriter`: changes the IR and tells the driver, if there is one, which ops deserve another look."""

from __future__ import annotations

from collections.abc import Sequence
from typing import final

from pyasyncopt.ir.builder import Builder, Operands, make_op
from pyasyncopt.ir.cloning import clone_op
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.dominance import post_order
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.locations import UNKNOWN, Location
from pyasyncopt.ir.operation import Block, Operation, Region, Value
from pyasyncopt.rewrite.folding import fold, materialize
from pyasyncopt.rewrite.worklist import Worklist


@final
class Rewriter(Builder):
    """A pattern makes all its changes through this; it is called with the insertion point and location of its op.

    Whole blocks move unannounced, so `Region.take_blocks`, `Region.add_block` and `Block.erase_arguments` serve as
    they are.
    """

    def __init__(self, location: Location = UNKNOWN, worklist: Worklist | None = None) -> None:
        super().__init__(location)
        self._worklist = worklist

    def stand_at(self, op: Operation) -> None:
        """Takes the location of `op` and inserts ahead of it."""
        self.location = op.location
        self.move_before(op)

    # Making ops

    def insert(self, op: Operation) -> Operation:
        self._place(op)
        self.modified(op)
        return op

    def _place(self, op: Operation) -> None:
        if self.before is not None:
            self.block = self.before.parent  # it may have moved
        assert self.block is not None, "the rewriter has no insertion point"
        self.block.insert(op, self.before)

    def clone(self, op: Operation, mapping: dict[Value, Value]) -> Operation:
        copy = clone_op(op, mapping)
        self._place(copy)
        for inner in copy.walk():
            self.modified(inner)
        return copy

    def create_or_fold(
        self,
        definition: OpDef,
        operands: Operands,
        result_types: list[Type] | None = None,
        attributes: dict[str, Attribute] | None = None,
    ) -> list[Value]:
        """The results of the new op, or what it folds to at once."""
        op = make_op(definition, self.location, operands, result_types, attributes)
        self._place(op)
        folded = fold(op)
        while folded is not None and not folded:
            folded = fold(op)
        values = None if folded is None else self.insert_folded(op, folded)
        if values is None:
            self.modified(op)
            return op.results.copy()
        op.erase()
        return values

    def insert_folded(self, op: Operation, folded: list[Value | Attribute]) -> list[Value] | None:
        """The values for what `op` folded to, with constants inserted. None if its dialect cannot make them."""
        values = materialize(op, folded)
        if values is not None:
            for value in values:
                if value.op is not None and value.op.parent is None:
                    self.insert(value.op)
        return values

    # Changing ops in place

    def modified(self, op: Operation) -> None:
        """To call after changing `op` in place."""
        if self._worklist is not None:
            self._worklist.add(op)

    def set_operand(self, op: Operation, index: int, value: Value) -> None:
        op.set_operand(index, value)
        self.modified(op)

    # Replacing

    def replace_uses(self, value: Value, replacement: Value) -> None:
        use = value.first_use
        while use is not None:
            following = use.next
            self.set_operand(use.owner, use.index, replacement)
            use = following

    def replace(self, op: Operation, values: Sequence[Value | None]) -> None:
        """Erases `op`, with one of `values` taking over from each result. None stands in for an unused one."""
        if len(values) != op.result_count:
            raise ValueError(f"'{op.name}' needs one replacement for each result")
        for result in op.results:
            replacement = values[result.index]
            if replacement is not None:
                self.replace_uses(result, replacement)
        self.erase(op)

    def replace_with_new(
        self,
        op: Operation,
        definition: OpDef,
        operands: Operands,
        result_types: list[Type] | None = None,
        attributes: dict[str, Attribute] | None = None,
        successors: list[Block] | None = None,
    ) -> Operation:
        """The new op goes at the insertion point. It has the location of `op`, and by default its result types."""
        types = op.result_types if result_types is None else result_types
        new = self.insert(make_op(definition, op.location, operands, types, attributes, successors))
        self.replace(op, new.results)
        return new

    def erase_results(self, op: Operation, indices: set[int]) -> Operation:
        """Replaces `op` with one that lacks the unused results at `indices`, and has its regions."""
        types = [result.type for result in op.results if result.index not in indices]
        regions = [Region() for _ in op.regions]
        new = Operation(op.definition, op.location, op.operands.copy(), types, op.attribute_view.copy(), regions)
        op.block.insert(new, op)
        self.modified(new)
        for index, region in enumerate(regions):
            region.take_blocks(op.regions[index])
        kept = iter(new.results)
        self.replace(op, [None if result.index in indices else next(kept) for result in op.results])
        return new

    # Erasing

    def erase(self, op: Operation) -> None:
        """The results must have no uses left, or only in ops that are erased too."""
        if self.before is op:
            self.move_after(op)
        if self._worklist is not None:
            for index in range(len(op.regions) - 1, -1, -1):
                self._empty(op.regions[index])
            self._worklist.retire(op)
        op.erase()

    def _empty(self, region: Region) -> None:
        """Users go ahead of what they use."""
        while region.first is not None:
            for block in [region.first] if region.has_one_block else post_order(region.first):
                self.erase_block(block)

    def erase_block(self, block: Block) -> None:
        while block.last is not None:
            self.erase(block.last)
        block.detach()

    # Moving

    def move_op(self, op: Operation, block: Block, before: Operation | None) -> None:
        """Moves `op` ahead of `before`, or to the end of `block`."""
        if op is not before:
            op.require_outside(block)
            op.detach()
            block.insert(op, before)
        self.modified(op)

    def inline_block_before(self, block: Block, op: Operation, argument_values: list[Value] | None = None) -> None:
        """Moves all the ops of `block`, its terminator too, ahead of `op`, and erases the block."""
        self.inline_block(block, op.block, op, argument_values)

    def merge_blocks(self, source: Block, target: Block, argument_values: list[Value] | None = None) -> None:
        """Moves all the ops of `source` to the end of `target`, and erases `source`."""
        self.inline_block(source, target, None, argument_values)

    def inline_block(
        self, source: Block, target: Block, before: Operation | None, argument_values: list[Value] | None = None
    ) -> None:
        # A copy, because the values are often the operands of an op that uses the arguments.
        for index, value in enumerate(argument_values.copy() if argument_values else []):
            self.replace_uses(source.arguments[index], value)
        while source.first is not None:
            self.move_op(source.first, target, before)
        if self.block is source:
            self.block = target
            self.before = self.before or before
        source.detach()

    def split_block(self, block: Block, first: Operation | None) -> Block:
        """Moves `first` and all after it to a new block, which follows `block`."""
        tail = block.split_before(first)
        for op in reversed(tail.ops):
            self.modified(op)
        return tail
