"""Reads a bytecode file of any version up to mlir-opt 22's."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.bytecode import wire
from pyasyncopt.bytecode.fields import of_kind
from pyasyncopt.bytecode.properties import layout_of
from pyasyncopt.bytecode.resources import read_resources
from pyasyncopt.bytecode.tables import Tables
from pyasyncopt.bytecode.use_orders import Order, positions_in, read_orders, restore_order
from pyasyncopt.bytecode.wire import BytecodeError, Cursor, checked_index
from pyasyncopt.ir.attributes import DictionaryAttr
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.diagnostics import error_at
from pyasyncopt.ir.dialect import find_op, unknown_op
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.locations import UNKNOWN, FileLocation, Location
from pyasyncopt.ir.operation import NO_BLOCKS, NO_REGIONS, Block, Operation, Region, Value
from pyasyncopt.ir.quoting import from_bytes, quote
from pyasyncopt.ir.traits import FOREIGN, TERMINATOR
from pyasyncopt.ir.types import NONE
from pyasyncopt.syntax.parsing import top_op
from pyasyncopt.syntax.printing import keep_external_resources
from pyasyncopt.syntax.properties import adopt_generic_properties
from pyasyncopt.syntax.state import OpState
from pyasyncopt.syntax.token_parser import MAX_NESTING

_ABSENT: Final = -1


def read_bytecode(name: str, data: bytes, allow_unregistered: bool, implicit_module: bool = True) -> Operation:
    """The top op, not yet verified."""
    location, cursor, producer = FileLocation.get(name, 0, 0), Cursor(data, len(wire.MAGIC), len(data)), ""
    try:
        version = cursor.number()
        producer = from_bytes(cursor.until_null())
        if version > wire.NEWEST:
            raise BytecodeError(f"bytecode version {version} is newer than the current version {wire.NEWEST}")
        sections = _sections(cursor, version)
        tables = Tables(version, sections, allow_unregistered)
        external = {}
        if wire.RESOURCE_SECTION in sections:
            external = read_resources(sections[wire.RESOURCE_OFFSET_SECTION], sections[wire.RESOURCE_SECTION], tables)
        reader = _Reader(tables, sections.get(wire.PROPERTY_SECTION), len(data))
        top = top_op(reader.top_block(sections[wire.IR_SECTION]), location, implicit_module)
        reader.restore_use_orders(top)
    except BytecodeError as error:
        failure = error_at(location, f"cannot read bytecode: {error}")
        raise failure.note(location, f"it was written by {quote(producer[:100])}") if producer else failure from None
    if external:
        keep_external_resources(top, external)
    return top


def _sections(cursor: Cursor, version: int) -> dict[int, Cursor]:
    sections: dict[int, Cursor] = {}
    while cursor.remaining:
        kind, content = cursor.section()
        if kind in sections or kind > wire.PROPERTY_SECTION:
            raise BytecodeError(f"unexpected section {kind}")
        sections[kind] = content
    needed = list(range(wire.IR_SECTION + 1))
    if version >= wire.PROPERTIES:
        needed.append(wire.PROPERTY_SECTION)
    if wire.RESOURCE_SECTION in sections or wire.RESOURCE_OFFSET_SECTION in sections:
        needed += [wire.RESOURCE_SECTION, wire.RESOURCE_OFFSET_SECTION]
    for kind in needed:
        if kind not in sections:
            raise BytecodeError(f"section {kind} is missing")
    return sections


@final
class _Scope:
    """One region. `values` also holds those of the regions around it, up to an isolated op.

    A slot is None until its value is defined or used. If it is used first, it holds a stand-in that has no owner.
    """

    def __init__(self, values: list[Value | None], blocks: list[Block], depth: int) -> None:
        self.values = values
        self.blocks = blocks
        self.depth = depth
        self.next_slot = len(values)


@final
class _Reader:
    def __init__(self, tables: Tables, properties: Cursor | None, file_size: int) -> None:
        self._tables = tables
        self._version = tables.version
        self._definitions: list[OpDef | None] = [None] * len(tables.op_names)
        self._properties: list[Cursor] = []
        if properties is not None and properties.remaining:
            self._properties = [properties.part(properties.number()) for _ in range(properties.count())]
        self._states: dict[tuple[int, int, int, int], OpState] = {}
        self._use_orders: dict[Value, Order | None] = {}
        self._unclaimed = file_size  # each region, block and value takes a byte, though they are announced ahead

    def top_block(self, cursor: Cursor) -> Block:
        block = Block()
        self._block(cursor, block, _Scope([], [], 0))
        return block

    def restore_use_orders(self, top: Operation) -> None:
        positions = positions_in(top) if self._use_orders else {}
        for value, order in self._use_orders.items():
            restore_order(value, order, positions)

    def _claim(self, count: int) -> int:
        self._unclaimed -= count
        if self._unclaimed < 0:
            raise BytecodeError("more regions, blocks or values are announced than the file can hold")
        return count

    def _location(self, cursor: Cursor) -> Location:
        location: Location = of_kind(self._tables.attribute(cursor.number()), Location)
        return location

    def _region(self, cursor: Cursor, region: Region, values: list[Value | None], depth: int) -> None:
        if depth > MAX_NESTING:
            raise BytecodeError(f"nesting is deeper than the limit of {MAX_NESTING} levels")
        scope = _Scope(values, [region.add_block() for _ in range(self._claim(cursor.number()))], depth)
        if not scope.blocks:
            return
        start = len(values)
        values += [None] * self._claim(cursor.number())
        for block in scope.blocks:
            self._block(cursor, block, scope)
        if any(values[scope.next_slot :]):
            raise BytecodeError("a value is used but never defined")
        del values[start:]

    def _block(self, cursor: Cursor, block: Block, scope: _Scope) -> None:
        op_count, has_arguments = cursor.flagged()
        if has_arguments:
            for _ in range(cursor.count()):
                type, is_located = (
                    cursor.flagged() if self._version >= wire.OPTIONAL_LOCATIONS else (cursor.number(), True)
                )
                block.add_argument(self._tables.type(type), self._location(cursor) if is_located else UNKNOWN)
            self._define(block.arguments, scope)
            if self._version >= wire.USE_ORDERS and cursor.byte():
                read_orders(cursor, block.arguments, self._use_orders)
        for _ in range(op_count):
            self._op(cursor, block, scope)

    def _define(self, defined: list[Value], scope: _Scope) -> None:
        for value in defined:
            stand_in = scope.values[checked_index(scope.next_slot, len(scope.values), "value")]
            if stand_in is not None:
                stand_in.replace_uses(value)
                self._use_orders.setdefault(value, None)
            scope.values[scope.next_slot] = value
            scope.next_slot += 1

    def _operand(self, cursor: Cursor, scope: _Scope) -> Value:
        slot = cursor.index(len(scope.values), "value")
        value = scope.values[slot]
        if value is None:
            value = scope.values[slot] = Value(NONE, None, 0)
        return value

    def _op(self, cursor: Cursor, block: Block, scope: _Scope) -> None:
        tables = self._tables
        name, mask, location = cursor.index(len(self._definitions), "op name"), cursor.byte(), self._location(cursor)
        dictionary = cursor.number() if mask & wire.HAS_ATTRIBUTES else _ABSENT
        properties = cursor.index(len(self._properties), "properties") if mask & wire.HAS_PROPERTIES else _ABSENT
        types = [tables.type(cursor.number()) for _ in range(cursor.count())] if mask & wire.HAS_RESULTS else []
        operands = [self._operand(cursor, scope) for _ in range(cursor.count())] if mask & wire.HAS_OPERANDS else []
        key = (name, dictionary, properties, len(types))
        state = self._states.get(key)
        if state is None:
            state = self._states[key] = OpState(self._definition(name), location, 0, 0)
            state.result_types = types
            self._fill(state, dictionary, properties, tables.op_names[name][1])
        successors = NO_BLOCKS
        if mask & wire.HAS_SUCCESSORS:
            successors = [scope.blocks[cursor.index(len(scope.blocks), "successor")] for _ in range(cursor.count())]
            if successors and not state.definition.traits & (TERMINATOR | FOREIGN):
                raise error_at(location, "successors in non-terminator")
        op = Operation(state.definition, location, operands, types, state.attributes.copy(), NO_REGIONS, successors)
        op.foreign_properties = state.properties
        block.append(op)
        self._define(op.results, scope)
        if mask & wire.HAS_USE_ORDERS and self._version >= wire.USE_ORDERS:
            read_orders(cursor, op.results, self._use_orders)
        if mask & wire.HAS_REGIONS:
            self._regions(cursor, op, scope)

    def _regions(self, cursor: Cursor, op: Operation, scope: _Scope) -> None:
        count, is_isolated = cursor.flagged()
        op.regions = [Region() for _ in range(self._claim(count))]
        if count and is_isolated and self._version >= wire.ISOLATED_SECTIONS:
            kind, cursor = cursor.section()
            if kind != wire.IR_SECTION:
                raise BytecodeError("expected IR section for region")
        for region in op.regions:
            region.parent = op
            self._region(cursor, region, [] if is_isolated else scope.values, scope.depth + 1)

    def _definition(self, index: int) -> OpDef:
        definition = self._definitions[index]
        if definition is None:
            name = self._tables.op_names[index][0]
            definition = self._definitions[index] = find_op(name) or self._foreign(name)
        return definition

    def _foreign(self, name: str) -> OpDef:
        if not name or "\0" in name:
            raise BytecodeError(f"{quote(name)} is no name for an op")
        definition = unknown_op(name, self._tables.allow_unregistered)
        if definition is None:
            raise BytecodeError(f"the op '{name}' is unknown. If this is intended, use -allow-unregistered-dialect")
        return definition

    def _fill(self, state: OpState, dictionary: int, properties: int, was_known: bool) -> None:
        """Gives `state` its attributes and properties, checked as those of the generic form are."""
        if dictionary != _ABSENT:
            state.attributes.update(of_kind(self._tables.attribute(dictionary), DictionaryAttr).entries)
        if properties != _ABSENT:
            stored = self._properties[properties]
            cursor = Cursor(stored.data, stored.position, stored.end)
            state.properties = (
                self._laid_out(cursor, state.definition) if was_known else self._tables.attribute(cursor.number())
            )
            cursor.expect_end(f"the properties of '{state.definition.name}'")
        adopt_generic_properties(state)

    def _laid_out(self, cursor: Cursor, definition: OpDef) -> Attribute:
        if definition.traits & FOREIGN:
            raise BytecodeError(
                f"the properties of '{definition.name}' are stored without their names, and the op is not known; "
                "write the file with -emit-bytecode-version=4, or as generic text"
            )
        values = {name: field.read(cursor, self._tables) for name, field in layout_of(definition, self._version)}
        return DictionaryAttr.get({name: value for name, value in values.items() if value is not None})
