"""Makes ops and puts them in place."""

from __future__ import annotations

from collections.abc import Sequence

from pyasyncopt.ir.attributes import i32_array
from pyasyncopt.ir.cloning import clone_op
from pyasyncopt.ir.declarations import SINGLE, Group
from pyasyncopt.ir.definition import RESULT_SEGMENT_SIZES, SEGMENT_SIZES, OpDef
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.locations import UNKNOWN, Location
from pyasyncopt.ir.operation import NO_BLOCKS, NO_REGIONS, Block, Operation, Region, Value, types_of
from pyasyncopt.ir.traits import RESULT_SEGMENTED, SEGMENTED

Operands = Sequence[Value | list[Value] | None]


def make_op(
    definition: OpDef,
    location: Location,
    operands: Operands,
    result_types: list[Type] | None = None,
    attributes: dict[str, Attribute] | None = None,
    successors: list[Block] | None = None,
) -> Operation:
    """A detached op with empty regions.

    `operands` has an entry for each group of the definition, in order: a value, a list, or None for an absent one;
    trailing empty groups may be left out. An op that is not SEGMENTED also takes a flat list of values. Without
    `result_types` the definition works them out, and optional and variadic results are absent.
    """
    values = _flattened(operands)
    attributes = attributes.copy() if attributes else {}
    if definition.traits & SEGMENTED:
        attributes[SEGMENT_SIZES] = i32_array(_sizes(definition, operands))
    if result_types is None:
        result_types = _infer_result_types(definition, operands, attributes)
    if definition.traits & RESULT_SEGMENTED:
        share_results_evenly(definition, attributes, len(result_types))
    regions = NO_REGIONS
    if definition.region_groups:
        regions = [Region() for region in definition.region_groups if not region.is_variadic]
    blocks = successors.copy() if successors else NO_BLOCKS
    return Operation(definition, location, values, result_types, attributes, regions, blocks)


def share_results_evenly(definition: OpDef, attributes: dict[str, Attribute], count: int) -> None:
    """Gives the result segments of an op that says nothing of them."""
    if RESULT_SEGMENT_SIZES not in attributes:
        share = max(count - len(definition.results), -definition.variadic_results) // (definition.variadic_results or 1)
        sizes = [1 if group.arity == SINGLE else 1 + share for group in definition.results]
        attributes[RESULT_SEGMENT_SIZES] = i32_array(sizes if sum(sizes) == count else [0] * len(sizes))


def _flattened(operands: Operands) -> list[Value]:
    values: list[Value] = []
    entries: list[Value | list[Value] | None] = operands if isinstance(operands, list) else list(operands)
    for entry in entries:  # compiled, only a list is walked without an iterator
        if isinstance(entry, Value):
            values.append(entry)
        elif entry is not None:
            values += entry
    return values


def _sizes(definition: OpDef, operands: Operands) -> list[int]:
    sizes = [1 if isinstance(entry, Value) else len(entry or ()) for entry in operands]
    return sizes + [0] * (len(definition.operands) - len(sizes))


def _infer_result_types(definition: OpDef, operands: Operands, attributes: dict[str, Attribute]) -> list[Type]:
    if definition.infer_results is not None:
        return definition.infer_results(types_of(_flattened(operands)), attributes)
    return [
        result.constraint.only or _linked_type(definition, result, operands, attributes)
        for result in definition.results
        if result.arity == SINGLE
    ]


def _linked_type(definition: OpDef, result: Group, entries: Operands, attributes: dict[str, Attribute]) -> Type:
    operands, sizes = _flattened(entries), _sizes(definition, entries)
    for link in definition.links_to(result):
        source = definition.groups.get(link.source)
        type: Type | None = None
        if source is None:
            type = attributes[link.source].value_type()
        elif not source.is_result and sizes[source.position]:
            type = operands[sum(sizes[: source.position])].type
        if type is not None:
            return type if link.derive is None else link.derive(type)
    raise TypeError(f"the result types of '{definition.name}' must be given")


class Builder:
    """Inserts ahead of the op `before`, or at the end of `block`. New ops get its `location`."""

    def __init__(self, location: Location = UNKNOWN) -> None:
        self.location = location
        self.block: Block | None = None
        self.before: Operation | None = None

    @staticmethod
    def ahead_of(op: Operation) -> Builder:
        builder = Builder(op.location)
        builder.move_before(op)
        return builder

    @staticmethod
    def behind(op: Operation) -> Builder:
        builder = Builder(op.location)
        builder.move_after(op)
        return builder

    @staticmethod
    def at_start(block: Block, location: Location) -> Builder:
        builder = Builder(location)
        builder.move_to_start(block)
        return builder

    @staticmethod
    def at_end(block: Block, location: Location) -> Builder:
        builder = Builder(location)
        builder.move_to_end(block)
        return builder

    def move_before(self, op: Operation) -> None:
        self.block = op.parent
        self.before = op

    def move_after(self, op: Operation) -> None:
        self.block = op.parent
        self.before = op.next

    def move_to_start(self, block: Block) -> None:
        self.block = block
        self.before = block.first

    def move_to_end(self, block: Block) -> None:
        self.block = block
        self.before = None

    def insert(self, op: Operation) -> Operation:
        """Every op that a builder makes passes through here."""
        assert self.block is not None, "the builder has no insertion point"
        self.block.insert(op, self.before)
        return op

    def create(
        self,
        definition: OpDef,
        operands: Operands = (),
        result_types: list[Type] | None = None,
        attributes: dict[str, Attribute] | None = None,
        successors: list[Block] | None = None,
    ) -> Operation:
        """See `make_op`."""
        return self.insert(make_op(definition, self.location, operands, result_types, attributes, successors))

    def emit(
        self, definition: OpDef, operands: list[Value], type: Type, attributes: dict[str, Attribute] | None = None
    ) -> Value:
        """A quick `create`, for an op with one result and no segments. It takes over the list and the dictionary."""
        op = Operation(definition, self.location, operands, [type], {} if attributes is None else attributes)
        return self.insert(op).result

    def clone(self, op: Operation, mapping: dict[Value, Value]) -> Operation:
        return self.insert(clone_op(op, mapping))
