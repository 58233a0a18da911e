"""The IR itself: values, operations, blocks and regions.

Uses, ops and blocks are doubly linked, so that replacing, inserting and erasing take constant time. The lists that an
op exposes are for reading; its methods change them.
"""

from __future__ import annotations

from importlib import import_module
from typing import Final, TypeVar, cast, final

from pyasyncopt.ir.attributes import DenseArrayAttr, IntegerAttr, StringAttr, i32_array
from pyasyncopt.ir.declarations import SINGLE, Group
from pyasyncopt.ir.definition import RESULT_SEGMENT_SIZES, SEGMENT_SIZES, OpDef
from pyasyncopt.ir.diagnostics import DiagnosticError, error_at
from pyasyncopt.ir.headroom import DEEP_STACK
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.locations import UNKNOWN, Location
from pyasyncopt.ir.traits import CONSTANT, RESULT_SEGMENTED, SEGMENTED

A = TypeVar("A", bound=Attribute)

_ORDER_STRIDE: Final = 1 << 20  # room for inserting ops without renumbering their block


@final
class Use:
    """Operand `index` of `owner`. `previous` and `next` are uses of the same value."""

    def __init__(self, owner: Operation, index: int) -> None:
        self.owner = owner
        self.index = index
        self.next_operand: Use | None = None
        self.previous: Use | None = None
        self.next: Use | None = None


@final
class Value:
    """Result `index` of `op`, or argument `index` of `block`."""

    def __init__(self, type: Type, op: Operation | None, index: int) -> None:
        self.type = type
        self.op = op
        self.index = index
        self.block: Block | None = None
        self.first_use: Use | None = None
        self.name = ""  # as in the source, with its `%`
        self.name_offset = 0  # where the parser met that name
        self.label = ""  # as last printed
        self.argument_location: Location = UNKNOWN

    def __repr__(self) -> str:
        return f"Value({self.name or '%?'} : {self.type})"

    @property
    def location(self) -> Location:
        return self.argument_location if self.op is None else self.op.location

    @property
    def defining_block(self) -> Block | None:
        return self.block if self.op is None else self.op.parent

    @property
    def is_used(self) -> bool:
        return self.first_use is not None

    @property
    def has_one_use(self) -> bool:
        return self.first_use is not None and self.first_use.next is None

    @property
    def constant(self) -> Attribute | None:
        """The attribute that the value is known to equal."""
        op = self.op
        return op.attributes.get("value") if op is not None and op.definition.traits & CONSTANT else None

    @property
    def constant_int(self) -> int | None:
        constant = self.constant
        return constant.value if isinstance(constant, IntegerAttr) else None

    def defined_by(self, definition: OpDef) -> Operation | None:
        op = self.op
        return op if op is not None and op.definition is definition else None

    def uses(self) -> list[Use]:
        """Newest first."""
        uses: list[Use] = []
        use = self.first_use
        while use is not None:
            uses.append(use)
            use = use.next
        return uses

    def users(self) -> list[Operation]:
        """One for each use, newest first."""
        return [use.owner for use in self.uses()]

    def replace_uses(self, replacement: Value) -> None:
        if replacement is not self:
            while self.first_use is not None:
                self.first_use.owner.set_operand(self.first_use.index, replacement)

    def link(self, use: Use) -> None:
        first = self.first_use
        use.previous = None
        use.next = first
        if first is not None:
            first.previous = use
        self.first_use = use

    def unlink(self, use: Use) -> None:
        if use.previous is None:
            self.first_use = use.next
        else:
            use.previous.next = use.next
        if use.next is not None:
            use.next.previous = use.previous


def types_of(values: list[Value]) -> list[Type]:
    return [value.type for value in values]


# Shared by all the ops that have none; never changed.
NO_VALUES: Final[list[Value]] = []
NO_REGIONS: Final[list[Region]] = []
NO_BLOCKS: Final[list[Block]] = []
_NO_USES: Final[list[Use]] = []


@final
class Operation:
    """`attributes` holds properties and discardable attributes alike; the definition tells them apart.

    The op takes over the lists and the dictionary that it is made from.
    """

    def __init__(
        self,
        definition: OpDef,
        location: Location,
        operands: list[Value],
        result_types: list[Type],
        attributes: dict[str, Attribute],
        regions: list[Region] = NO_REGIONS,
        successors: list[Block] = NO_BLOCKS,
    ) -> None:
        self.definition = definition
        self.location = location
        self.attributes = attributes
        self.operands = NO_VALUES
        self.results = NO_VALUES
        self.regions = regions
        self.successors = successors
        self.foreign_properties: Attribute | None = None
        self.parent: Block | None = None
        self.previous: Operation | None = None
        self.next: Operation | None = None
        self.order = 0
        self.worklist_slot = -1  # the rewrite driver's
        # Chained, as a list for each op would add a tenth to the IR's memory. `_uses` makes one when it is needed.
        self._first_operand: Use | None = None
        self._listed_uses = _NO_USES
        if operands:
            self._adopt_operands(operands)
        if len(result_types) == 1:
            self.results = [Value(result_types[0], self, 0)]
        elif result_types:
            self.results = [Value(type, self, index) for index, type in enumerate(result_types)]
        for region in regions:
            region.parent = self
        for successor in successors:
            successor.incoming.append(self)
        for name, default in definition.defaults:
            attributes.setdefault(name, default)

    def __str__(self) -> str:
        return self._printed("print_op")

    def as_generic_text(self) -> str:
        """The op as diagnostics show it, which needs nothing of it to be valid."""
        return self._printed("print_for_diagnostic")

    def _printed(self, function: str) -> str:
        # Looked up by name: printing is the layer above this one.
        with DEEP_STACK:
            return str(getattr(import_module("pyasyncopt.syntax.printing"), function)(self))

    def __repr__(self) -> str:
        return f"Operation({self.name})"

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def result(self) -> Value:
        return self.results[0]

    @property
    def operand_types(self) -> list[Type]:
        return types_of(self.operands)

    @property
    def result_types(self) -> list[Type]:
        return types_of(self.results)

    @property
    def is_used(self) -> bool:
        for result in self.results:  # noqa: SIM110 - a generator would be slow here
            if result.first_use is not None:
                return True
        return False

    @property
    def body(self) -> Block:
        """The entry block of the first region."""
        return self.regions[0].entry

    @property
    def block(self) -> Block:
        """`parent`, for an op that is known to have one."""
        assert self.parent is not None
        return self.parent

    @property
    def parent_op(self) -> Operation | None:
        return None if self.parent is None else self.parent.parent_op

    def has(self, traits: int) -> bool:
        """Whether the op has any of the `traits`."""
        return self.definition.traits & traits != 0

    def error(self, message: str) -> DiagnosticError:
        """To raise: "'name' op message"."""
        return error_at(self.location, f"'{self.name}' op {message}", self)

    def plain_error(self, message: str) -> DiagnosticError:
        return error_at(self.location, message, self)

    # Attributes, on an op that meets its constraints

    def attribute(self, name: str, kind: type[A]) -> A:
        found = self.attributes[name]
        assert isinstance(found, kind)
        return found

    def integer(self, name: str) -> int:
        return cast(IntegerAttr, self.attributes[name]).value

    def integers(self, name: str) -> list[int]:
        return list(cast(DenseArrayAttr, self.attributes[name]).values)

    def string(self, name: str) -> str:
        return cast(StringAttr, self.attributes[name]).value

    # Operands and results by the names in the definition

    def bounds(self, group: Group) -> tuple[int, int]:
        """Where `group` starts and ends among the operands or results."""
        definition, position = self.definition, group.position
        is_single = group.arity == SINGLE
        if definition.traits & (RESULT_SEGMENTED if group.is_result else SEGMENTED):
            sizes = self.attributes[RESULT_SEGMENT_SIZES if group.is_result else SEGMENT_SIZES]
            starts = cast(DenseArrayAttr, sizes).running_totals()
            return starts[position], starts[position + 1]
        if is_single and not group.variadics_before:
            return position, position + 1
        if group.is_result:
            variadics, surplus = definition.variadic_results, len(self.results) - len(definition.results)
        else:
            variadics, surplus = definition.variadic_operands, len(self.operands) - len(definition.operands)
        if variadics > 1:
            surplus //= variadics  # they share it evenly
        start = position + group.variadics_before * surplus if group.variadics_before else position
        return start, start + 1 if is_single else start + 1 + surplus

    def values_of(self, group: Group) -> list[Value]:
        start, end = self.bounds(group)
        return (self.results if group.is_result else self.operands)[start:end]

    def group(self, name: str) -> list[Value]:
        return self.values_of(self.definition.groups[name])

    def value(self, name: str) -> Value:
        group = self.definition.groups[name]
        return (self.results if group.is_result else self.operands)[self.bounds(group)[0]]

    def first_of(self, group: Group) -> Value | None:
        start, end = self.bounds(group)
        return (self.results if group.is_result else self.operands)[start] if end > start else None

    def optional(self, name: str) -> Value | None:
        return self.first_of(self.definition.groups[name])

    def set_group(self, name: str, values: list[Value]) -> None:
        group = self.definition.groups[name]
        start, end = self.bounds(group)
        self.replace_operands(start, end, values)
        if self.has(SEGMENTED):
            self.set_size(SEGMENT_SIZES, group.position, len(values))

    def set_size(self, sizes_property: str, position: int, size: int) -> None:
        sizes = self.integers(sizes_property)
        sizes[position] = size
        self.attributes[sizes_property] = i32_array(sizes)

    # Changing operands and successors

    def _adopt_operands(self, operands: list[Value]) -> None:
        self.operands = operands
        last = self._first_operand = Use(self, 0)
        operands[0].link(last)
        for index in range(1, len(operands)):
            use = Use(self, index)
            operands[index].link(use)
            last.next_operand = use
            last = use

    def _uses(self) -> list[Use]:
        if self._listed_uses is _NO_USES:
            self._listed_uses = []
            use = self._first_operand
            while use is not None:
                self._listed_uses.append(use)
                use = use.next_operand
        return self._listed_uses

    def set_operand(self, index: int, value: Value) -> None:
        use = self._first_operand
        if use is None or index:
            use = self._uses()[index]
        self.operands[index].unlink(use)
        self.operands[index] = value
        value.link(use)

    def set_operands(self, operands: list[Value]) -> None:
        """Leaves `operandSegmentSizes` as it is; `set_group` keeps it right."""
        self.replace_operands(0, len(self.operands), operands)

    def replace_operands(self, start: int, end: int, values: list[Value]) -> None:
        """The other operands keep their places in their values' use lists."""
        old = self._uses()
        for index in range(start, end):
            self.operands[index].unlink(old[index])
        uses = [Use(self, 0) for _ in values]
        for index, value in enumerate(values):
            value.link(uses[index])
        self.operands = self.operands[:start] + values + self.operands[end:]
        self._listed_uses = old[:start] + uses + old[end:]
        self._first_operand = None
        for index in range(len(self.operands) - 1, -1, -1):
            use = self._listed_uses[index]
            use.index = index
            use.next_operand = self._first_operand
            self._first_operand = use

    def set_successor(self, index: int, block: Block) -> None:
        self.successors[index].incoming.remove(self)
        self.successors[index] = block
        block.incoming.append(self)

    # Position

    def is_before(self, other: Operation) -> bool:
        """For two ops of one block."""
        if not self.block.is_numbered:
            self.block.renumber()
        return self.order < other.order

    def contains(self, other: Operation) -> bool:
        """Whether `other` is this op or inside it."""
        inner: Operation | None = other
        while inner is not None and inner is not self:
            inner = inner.parent_op
        return inner is self

    def enclosing(self, traits: int) -> Operation | None:
        """The nearest op around this one that has any of the `traits`."""
        outer = self.parent_op
        while outer is not None and not outer.has(traits):
            outer = outer.parent_op
        return outer

    def walk(self, post_order: bool = False) -> list[Operation]:
        """This op and all inside it, as they are now: the caller is free to change the IR."""
        ops: list[Operation] = []
        self.collect(ops, post_order)
        return ops

    def collect(self, ops: list[Operation], post_order: bool) -> None:
        if not post_order:
            ops.append(self)
        for region in self.regions:
            region.collect(ops, post_order)
        if post_order:
            ops.append(self)

    def detach(self) -> None:
        block = self.parent
        if block is None:
            return
        if self.previous is None:
            block.first = self.next
        else:
            self.previous.next = self.next
        if self.next is None:
            block.last = self.previous
        else:
            self.next.previous = self.previous
        self.parent = None
        self.previous = None
        self.next = None

    def move_before(self, other: Operation) -> None:
        if other is not self:
            self.detach()
            other.block.insert(self, other)

    def move_after(self, other: Operation) -> None:
        if other is not self:
            self.detach()
            other.block.insert(self, other.next)

    def drop_references(self) -> None:
        """Lets go of the operands and successors of this op and of all inside it."""
        use = self._first_operand
        while use is not None:
            self.operands[use.index].unlink(use)
            use = use.next_operand
        self.operands = NO_VALUES
        self._first_operand = None
        self._listed_uses = _NO_USES
        for successor in self.successors:
            successor.incoming.remove(self)
        self.successors = NO_BLOCKS
        for region in self.regions:
            for block in region.blocks:
                block.drop_references()

    def replace_with(self, values: list[Value]) -> None:
        """Erases the op. The `values` take over the uses of its results, and their names if they have none."""
        for result in self.results:
            replacement = values[result.index]
            replacement.name = replacement.name or result.name
            result.replace_uses(replacement)
        self.erase()

    def erase(self) -> None:
        """The results must have no uses left, or only in ops that are erased too."""
        self.detach()
        self.drop_references()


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
        argument = Value(type, None, len(self.arguments))
        argument.block = self
        argument.argument_location = location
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
        for op in source.ops:
            op.detach()
            self.insert(op, before)

    def split_before(self, first: Operation | None) -> Block:
        """Moves `first` and all after it to a new block, which follows this one. Costs a step for each op moved."""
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

    def collect(self, ops: list[Operation], post_order: bool) -> None:
        block = self.first
        while block is not None:
            op = block.first
            while op is not None:
                op.collect(ops, post_order)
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
