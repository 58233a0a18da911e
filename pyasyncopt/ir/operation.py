"""`Operation`, and through it the rest of the IR. The lists that an op exposes are for reading: methods change them."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Final, TypeVar, cast, final

from pyasyncopt.ir.attribute_sets import AttributeSet, shared_set
from pyasyncopt.ir.attributes import DenseArrayAttr, IntegerAttr, StringAttr, i32_array
from pyasyncopt.ir.blocks import NO_BLOCKS, NO_REGIONS, Block, Region
from pyasyncopt.ir.declarations import SINGLE, Group
from pyasyncopt.ir.definition import RESULT_SEGMENT_SIZES, SEGMENT_SIZES, OpDef
from pyasyncopt.ir.diagnostics import DiagnosticError, error_at
from pyasyncopt.ir.headroom import DEEP_STACK
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.locations import Location, Source, SourceOffset
from pyasyncopt.ir.pulse import PULSE
from pyasyncopt.ir.traits import RESULT_SEGMENTED, SEGMENTED
from pyasyncopt.ir.values import NO_VALUES, Use, Value, require_value, types_of

if TYPE_CHECKING:
    from mypy_extensions import i32

__all__ = ["NO_BLOCKS", "NO_REGIONS", "NO_VALUES", "Block", "Operation", "Region", "Use", "Value", "types_of"]

A = TypeVar("A", bound=Attribute)

_NO_USES: Final[list[Use]] = []
_LARGEST_OFFSET: Final = (1 << 31) - 1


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
        PULSE.beat()
        self.definition = definition
        self._place: Location | Source = location  # see `pack_location`
        self._offset: i32 = 0
        self.worklist_slot: i32 = -1  # the rewrite driver's; it shares a word with `_offset`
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
    def location(self) -> Location:
        place = self._place
        if not isinstance(place, Source):
            return place
        location = self._place = SourceOffset(place, self._offset)
        return location

    @location.setter
    def location(self, location: Location) -> None:
        self._place = location

    def pack_location(self) -> None:
        """Holds a place in a source as its two parts until it is asked for, which for most ops is never."""
        place = self._place
        if isinstance(place, SourceOffset) and place.offset <= _LARGEST_OFFSET:
            self._place, self._offset = place.source, place.offset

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
        if group.is_fixed:
            return group.position, group.position + 1
        definition, position = self.definition, group.position
        is_single = group.arity == SINGLE
        if definition.traits & (RESULT_SEGMENTED if group.is_result else SEGMENTED):
            starts = self._starts(RESULT_SEGMENT_SIZES) if group.is_result else self.operand_starts()
            return starts[position], starts[position + 1]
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
            require_value(operand)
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
        require_value(value)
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
            require_value(value)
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
        """Erases the op and unties it from its results and regions, so that its memory is free with no collection."""
        self.erase()
        self._results = NO_VALUES
        self.regions = NO_REGIONS


def _stored(definition: OpDef, attributes: dict[str, Attribute]) -> AttributeSet | dict[str, Attribute]:
    for name, default in definition.defaults:
        attributes.setdefault(name, default)
    if not attributes:
        return definition.no_attributes
    shared = shared_set(definition.no_attributes, attributes, definition.shareable) if definition.shareable else None
    return attributes if shared is None else shared
