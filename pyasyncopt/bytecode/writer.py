"""Writes a valid module as bytecode that mlir-opt 22 reads."""

from __future__ import annotations

from typing import final

from pyasyncopt import __version__
from pyasyncopt.bytecode import wire
from pyasyncopt.bytecode.fields import NativeProperties
from pyasyncopt.bytecode.numbering import Numbering
from pyasyncopt.bytecode.properties import Layout, layout_of
from pyasyncopt.bytecode.resources import write_resources
from pyasyncopt.bytecode.use_orders import positions_in, unusual_orders, write_orders
from pyasyncopt.bytecode.wire import BytecodeError, Emitter
from pyasyncopt.ir.attributes import DictionaryAttr
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.diagnostics import error_at
from pyasyncopt.ir.dialect import is_known_elsewhere
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.locations import UNKNOWN
from pyasyncopt.ir.operation import Block, Operation, Region, Value
from pyasyncopt.ir.traits import FOREIGN, ISOLATED
from pyasyncopt.syntax.printing import external_resources


def write_bytecode(top: Operation, version: int | None = None, with_resource_data: bool = True) -> bytes:
    version = wire.NEWEST if version is None else version
    if version > wire.NEWEST:
        raise error_at(top.location, f"unsupported version requested {version}, must be in range [0, {wire.NEWEST}]")
    numbering, ir, out = Numbering(version), Emitter(), Emitter()
    writer = _Writer(numbering, top)
    ir.flagged(1, False)
    writer.op(ir, top, 0)
    try:
        offsets, entries = numbering.entry_sections()
        resource_offsets, resources = write_resources(external_resources(top), numbering, with_resource_data)
    except BytecodeError as error:
        raise error_at(top.location, f"cannot write bytecode: {error}") from None
    out.data += wire.MAGIC
    out.number(version)
    out.data += f"pyasyncopt {__version__}\0".encode()
    out.section(wire.DIALECT_SECTION, numbering.dialect_section())
    out.section(wire.ENTRY_OFFSET_SECTION, offsets)
    out.section(wire.ENTRY_SECTION, entries)
    out.section(wire.IR_SECTION, ir)
    out.section(wire.RESOURCE_OFFSET_SECTION, resource_offsets)
    out.section(wire.RESOURCE_SECTION, resources)
    out.section(wire.STRING_SECTION, numbering.string_section())
    if version >= wire.PROPERTIES:
        out.section(wire.PROPERTY_SECTION, writer.property_section())
    return bytes(out.data)


def _is_built_in(definition: OpDef) -> bool:
    """mlir-opt knows such an op too. A plugin's may be unknown to the reader, so its properties go by name."""
    return not definition.traits & FOREIGN and definition.aspects.package.startswith("pyasyncopt.")


@final
class _Writer:
    def __init__(self, numbering: Numbering, top: Operation) -> None:
        self._numbering = numbering
        self._version = numbering.version
        self._positions = positions_in(top)
        self._slots: dict[Value, int] = {}
        self._block_numbers: dict[Block, int] = {}
        self._layouts: dict[OpDef, Layout] = {}
        self._properties: dict[bytes, int] = {}

    def property_section(self) -> Emitter:
        out = Emitter()
        out.number(len(self._properties))
        for stored in self._properties:
            out.number(len(stored))
            out.data += stored
        return out

    def op(self, out: Emitter, op: Operation, used_slots: int) -> None:
        numbering, attributes = self._numbering, op.attributes.copy()
        properties = self._take_properties(op, attributes)
        orders = self._unusual_orders(op.results)
        out.number(numbering.op_name(op.name, _is_built_in(op.definition)))
        mask_at, mask = len(out.data), 0
        out.byte(0)
        out.number(numbering.attribute(op.location))
        if attributes:
            mask |= wire.HAS_ATTRIBUTES
            out.number(numbering.attribute(DictionaryAttr.get(attributes)))
        if properties:
            mask |= wire.HAS_PROPERTIES
            out.number(self._properties.setdefault(properties, len(self._properties)))
        mask |= _write_list(out, [numbering.type(result.type) for result in op.results], wire.HAS_RESULTS)
        mask |= _write_list(out, [self._slots[operand] for operand in op.operands], wire.HAS_OPERANDS)
        mask |= _write_list(out, [self._block_numbers[block] for block in op.successors], wire.HAS_SUCCESSORS)
        if orders:
            mask |= wire.HAS_USE_ORDERS
            write_orders(out, orders, len(op.results))
        if op.regions:
            mask |= wire.HAS_REGIONS
            self._regions(out, op, used_slots)
        out.data[mask_at] = mask

    def _unusual_orders(self, values: list[Value]) -> list[tuple[int, list[int]]]:
        return unusual_orders(values, self._positions) if self._version >= wire.USE_ORDERS else []

    def _take_properties(self, op: Operation, attributes: dict[str, Attribute]) -> bytes:
        """What stays among the `attributes`, the reader sorts into properties itself."""
        definition, foreign, out = op.definition, op.foreign_properties, Emitter()
        if self._version < wire.PROPERTIES:
            if foreign is not None:
                raise op.error(f"has properties, which need version {wire.PROPERTIES} of the bytecode")
            _drop_native_defaults(op, attributes)
        elif _is_built_in(definition):
            if definition not in self._layouts:
                self._layouts[definition] = layout_of(definition, self._version)
            for name, field in self._layouts[definition]:
                field.write(out, self._numbering, attributes.pop(name, None))
        if foreign is not None:
            # A reader that knows the op would take the dictionary for its fields. Only `test` has ops it does not know.
            dialect = op.name.partition(".")[0]
            if self._version >= wire.PROPERTIES and (dialect == "test" or not is_known_elsewhere(dialect)):
                out.number(self._numbering.attribute(foreign))
            elif isinstance(foreign, DictionaryAttr):
                attributes.update(foreign.entries)
            else:
                raise op.error(f"has properties that version {self._version} of the bytecode cannot hold")
        return bytes(out.data)

    def _regions(self, out: Emitter, op: Operation, used_slots: int) -> None:
        is_isolated = op.has(ISOLATED)
        out.flagged(len(op.regions), is_isolated)
        inner = Emitter() if is_isolated and self._version >= wire.ISOLATED_SECTIONS else out
        for region in op.regions:
            self._region(inner, region, 0 if is_isolated else used_slots)
        if inner is not out:
            out.section(wire.IR_SECTION, inner)

    def _region(self, out: Emitter, region: Region, first_slot: int) -> None:
        blocks, slot = region.blocks, first_slot
        out.number(len(blocks))
        for number, block in enumerate(blocks):
            self._block_numbers[block] = number
            for value in block.arguments + [result for op in block.ops for result in op.results]:
                self._slots[value] = slot
                slot += 1
        if blocks:
            out.number(slot - first_slot)
        for block in blocks:
            ops = block.ops
            out.flagged(len(ops), bool(block.arguments))
            if block.arguments:
                self._arguments(out, block.arguments)
            for op in ops:
                self.op(out, op, slot)

    def _arguments(self, out: Emitter, arguments: list[Value]) -> None:
        out.number(len(arguments))
        for argument in arguments:
            type, is_located = self._numbering.type(argument.type), True
            if self._version >= wire.OPTIONAL_LOCATIONS:
                is_located = argument.location is not UNKNOWN
                out.flagged(type, is_located)
            else:
                out.number(type)
            if is_located:
                out.number(self._numbering.attribute(argument.location))
        if self._version >= wire.USE_ORDERS:
            orders = self._unusual_orders(arguments)
            out.byte(wire.HAS_USE_ORDERS if orders else 0)
            if orders:
                write_orders(out, orders, len(arguments))


def _write_list(out: Emitter, numbers: list[int], bit: int) -> int:
    """Gives `bit` if there was anything to write."""
    if not numbers:
        return 0
    out.number(len(numbers))
    for number in numbers:
        out.number(number)
    return bit


def _drop_native_defaults(op: Operation, attributes: dict[str, Attribute]) -> None:
    native = op.definition.interface(NativeProperties)
    for name in [] if native is None else native.fields:
        default = op.definition.properties[name].default
        if attributes.pop(name, default) is not default:
            raise op.error(f"has the property '{name}', which needs version {wire.PROPERTIES} of the bytecode")
