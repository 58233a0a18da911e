"""The IR itself: values, operations, blocks and regions.

Uses, ops and blocks are doubly linked, so that replacing, inserting and erasing take constant time. The lists that an
op exposes are for reading; its methods change them.
"""

from __future__ import annotations

from importlib import import_module
from typing import Final, TypeVar, cast, final

from pyasyncopt.ir.attribute_sets import AttributeSet, shared_set
from pyasyncopt.ir.attributes import DenseArrayAttr, IntegerAttr, StringAttr, i32_array
from pyasyncopt.ir.declarations import SINGLE, Group
from pyasyncopt.ir.definition import RESULT_SEGMENT_SIZES, SEGMENT_SIZES, OpDef
from pyasyncopt.ir.diagnostics import DiagnosticError, error_at
from pyasyncopt.ir.headroom import DEEP_STACK
from pyasyncopt.ir.interned import MAX_DEPTH, Attribute, Type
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
        if op is None or not op.definition.traits & CONSTANT:
            return None
        find = op.definition.constant_value
        return op.attribute_view.get("value") if find is None else find(op)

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
        _require_value(replacement)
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
class Extras:
    """What few ops have, kept apart so that it costs the others one field."""

    def __init__(self) -> None:
        self.foreign_properties: Attribute | None = None
        self.external_resources: dict[str, list[tuple[str, str]]] = {}  # that other tools left in a top op's file


@final
class Operation:
    """`attributes` holds properties and discardable attributes alike; the definition tells them apart.

    The op takes over the lists and the dictionary that it is made from. Most ops share their attributes with others,
    and asking for `attributes` gives an op its own: hot code that only reads asks for `attribute_view`. Likewise a lone
    result has no list until `results` makes one, which `result`, `result_at` and `result_count` do not.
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
        self._attributes = _stored(definition, attributes)
        self.operands = NO_VALUES
        self._results: Value | list[Value] = NO_VALUES
        self.regions = regions
        self.successors = successors
        self._extras: Extras | None = None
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
            self._results = Value(result_types[0], self, 0)
        elif result_types:
            self._results = [Value(type, self, index) for index, type in enumerate(result_types)]
        for region in regions:
            region.parent = self
        for successor in successors:
            successor.incoming.append(self)

    def __str__(self) -> str:
        return self._printed("print_op")

    def as_generic_text(self) -> str:
        """The op as diagnostics show it, which needs nothing of it to be valid."""
        return self._printed("print_for_diagnostic")

    def _printed(self, function: str) -> str:
        # Looked up by name: printing is the layer above this one.
        with DEEP_STACK:
            self.walk()  # refuses IR that is nested too deep
            return str(getattr(import_module("pyasyncopt.syntax.printing"), function)(self))

    def __repr__(self) -> str:
        return f"Operation({self.name})"

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def attributes(self) -> dict[str, Attribute]:
        held = self._attributes
        if not isinstance(held, AttributeSet):
            return held
        own = self._attributes = held.entries.copy()
        return own

    @attributes.setter
    def attributes(self, attributes: dict[str, Attribute]) -> None:
        self._attributes = attributes

    @property
    def attribute_view(self) -> dict[str, Attribute]:
        """Never change it."""
        held = self._attributes
        return held.entries if isinstance(held, AttributeSet) else held

    @property
    def shared_attributes(self) -> AttributeSet | None:
        held = self._attributes
        return held if isinstance(held, AttributeSet) else None

    @property
    def extras(self) -> Extras:
        if self._extras is None:
            self._extras = Extras()
        return self._extras

    @property
    def foreign_properties(self) -> Attribute | None:
        return None if self._extras is None else self._extras.foreign_properties

    @foreign_properties.setter
    def foreign_properties(self, properties: Attribute | None) -> None:
        if properties is not None or self._extras is not None:
            self.extras.foreign_properties = properties

    @property
    def results(self) -> list[Value]:
        held = self._results
        return [held] if isinstance(held, Value) else held

    @results.setter
    def results(self, results: list[Value]) -> None:
        self._results = results

    @property
    def result(self) -> Value:
        held = self._results
        return held if isinstance(held, Value) else held[0]

    def result_at(self, index: int) -> Value:
        held = self._results
        return held if isinstance(held, Value) and index == 0 else self.results[index]

    @property
    def result_count(self) -> int:
        held = self._results
        return 1 if isinstance(held, Value) else len(held)

    @property
    def operand_types(self) -> list[Type]:
        return types_of(self.operands)

    @property
    def result_types(self) -> list[Type]:
        held = self._results
        return [held.type] if isinstance(held, Value) else types_of(held)

    @property
    def is_used(self) -> bool:
        held = self._results
        if isinstance(held, Value):
            return held.first_use is not None
        for result in held:  # noqa: SIM110 - a generator would be slow here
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
        found = self.attribute_view[name]
        assert isinstance(found, kind)
        return found

    def integer(self, name: str) -> int:
        return cast(IntegerAttr, self.attribute_view[name]).value

    def integers(self, name: str) -> list[int]:
        return list(cast(DenseArrayAttr, self.attribute_view[name]).values)

    def string(self, name: str) -> str:
        return cast(StringAttr, self.attribute_view[name]).value

    # Operands and results by the names in the definition

    def bounds(self, group: Group) -> tuple[int, int]:
        """Where `group` starts and ends among the operands or results."""
        definition, position = self.definition, group.position
        is_single = group.arity == SINGLE
        if definition.traits & (RESULT_SEGMENTED if group.is_result else SEGMENTED):
            starts = self._starts(RESULT_SEGMENT_SIZES) if group.is_result else self.operand_starts()
            return starts[position], starts[position + 1]
        if is_single and not group.variadics_before:
            return position, position + 1
        if group.is_result:
            variadics, surplus = definition.variadic_results, self.result_count - len(definition.results)
        else:
            variadics, surplus = definition.variadic_operands, len(self.operands) - len(definition.operands)
        if variadics > 1:
            surplus //= variadics  # they share it evenly
        start = position + group.variadics_before * surplus if group.variadics_before else position
        return start, start + 1 if is_single else start + 1 + surplus

    def _starts(self, sizes_property: str) -> list[int]:
        return cast(DenseArrayAttr, self.attribute_view[sizes_property]).running_totals()

    def operand_starts(self) -> list[int]:
        """Of each segment, and then the end of the last."""
        shared = self.shared_attributes
        if shared is None:
            return self._starts(SEGMENT_SIZES)
        if shared.operand_starts is None:
            shared.operand_starts = self._starts(SEGMENT_SIZES)
        return shared.operand_starts

    def value_at(self, group: Group, index: int) -> Value:
        """Operand or result `index`, whichever `group` is of."""
        return self.result_at(index) if group.is_result else self.operands[index]

    def values_of(self, group: Group) -> list[Value]:
        start, end = self.bounds(group)
        return (self.results if group.is_result else self.operands)[start:end]

    def group(self, name: str) -> list[Value]:
        return self.values_of(self.definition.groups[name])

    def value(self, name: str) -> Value:
        group = self.definition.groups[name]
        return self.value_at(group, self.bounds(group)[0])

    def first_of(self, group: Group) -> Value | None:
        start, end = self.bounds(group)
        return self.value_at(group, start) if end > start else None

    def optional(self, name: str) -> Value | None:
        return self.first_of(self.definition.groups[name])

    def set_group(self, name: str, values: list[Value]) -> None:
        group = self.definition.groups[name]
        start, end = self.bounds(group)
        self.replace_operands(start, end, values)
        if self.has(SEGMENTED):
            self.set_size(SEGMENT_SIZES, group.position, len(values))

    def set_size(self, sizes_property: str, position: int, size: int) -> None:
        sizes, was_shared = self.integers(sizes_property), self.shared_attributes is not None
        sizes[position] = size
        attributes = self.attributes
        attributes[sizes_property] = i32_array(sizes)
        self._attributes = _stored(self.definition, attributes) if was_shared else attributes

    # Changing operands and successors

    def _adopt_operands(self, operands: list[Value]) -> None:
        for operand in operands:
            _require_value(operand)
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
        _require_value(value)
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
        if not 0 <= start <= end <= len(self.operands):
            raise IndexError(f"'{self.name}' has no operands {start} to {end}")
        for value in values:
            _require_value(value)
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

    def collect(self, ops: list[Operation], post_order: bool, depth: int = 0) -> None:
        if not post_order:
            ops.append(self)
        for region in self.regions:
            region.collect(ops, post_order, depth + 1)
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
            self._leave_for(other).insert(self, other)

    def move_after(self, other: Operation) -> None:
        if other is not self:
            self._leave_for(other).insert(self, other.next)

    def _leave_for(self, other: Operation) -> Block:
        block = other.parent
        if block is None:
            raise ValueError(f"cannot move '{self.name}' beside '{other.name}', which is in no block")
        self.require_outside(block)
        self.detach()
        return block

    def require_outside(self, block: Block) -> None:
        owner = block.parent_op if self.regions else None
        if owner is not None and self.contains(owner):
            raise ValueError(f"cannot put '{self.name}' inside itself")

    def drop_references(self) -> None:
        """Lets go of the operands and successors of this op and of all inside it."""
        if not self.regions:
            self._drop_own_references()
            return
        for op in self.walk():
            op._drop_own_references()

    def _drop_own_references(self) -> None:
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

    def replace_with(self, values: list[Value]) -> None:
        """Erases the op. The `values` take over the uses of its results, and their names if they have none."""
        if len(values) < self.result_count:
            raise ValueError(f"'{self.name}' needs one replacement for each result")
        for result in self.results:
            replacement = values[result.index]
            replacement.name = replacement.name or result.name
            result.replace_uses(replacement)
        self.erase()

    def erase(self) -> None:
        """The results must have no uses left, or only in ops that are erased too."""
        self.drop_references()
        self.detach()

    def discard(self) -> None:
        """Erases the op and unties it from its results, so that its memory is free at once, with no collection."""
        self.erase()
        self._results = NO_VALUES


def _stored(definition: OpDef, attributes: dict[str, Attribute]) -> AttributeSet | dict[str, Attribute]:
    for name, default in definition.defaults:
        attributes.setdefault(name, default)
    if not attributes:
        return definition.no_attributes
    shared = shared_set(definition.no_attributes, attributes, definition.shareable) if definition.shareable else None
    return attributes if shared is None else shared


def _require_value(value: object) -> None:
    if not isinstance(value, Value):
        raise TypeError(f"an operand must be a Value, not {type(value).__name__}")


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
