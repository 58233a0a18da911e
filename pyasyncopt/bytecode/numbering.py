"""The tables of a file that is being written. Each thing gets its index when it is first met."""

from __future__ import annotations

from itertools import groupby
from typing import final

from pyasyncopt.bytecode import wire
from pyasyncopt.bytecode.fields import Encodings
from pyasyncopt.bytecode.wire import Emitter
from pyasyncopt.ir.dialect import find_dialect
from pyasyncopt.ir.elements import DenseResourceAttr, Resource
from pyasyncopt.ir.families import DialectAttr, DialectType
from pyasyncopt.ir.interned import Attribute, Spelling, Type
from pyasyncopt.ir.locations import Location
from pyasyncopt.ir.quoting import to_bytes

# What a table holds for each member: its dialect, and a number with a flag.
Row = tuple[str, int, bool]


@final
class Numbering:
    def __init__(self, version: int) -> None:
        self.version = version
        self.resources: dict[Resource, int] = {}
        self._strings: dict[str, int] = {}
        self._dialects: dict[str, int] = {}
        self._op_names: dict[tuple[str, bool], int] = {}
        self._indices: dict[Attribute | Type, int] = {}
        self._attributes: list[Attribute] = []
        self._types: list[Type] = []

    def string(self, text: str) -> int:
        return self._strings.setdefault(text, len(self._strings))

    def dialect(self, name: str) -> int:
        return self._dialects.setdefault(name, len(self._dialects))

    def op_name(self, name: str, is_known: bool) -> int:
        return self._op_names.setdefault((name, is_known), len(self._op_names))

    def resource(self, resource: Resource) -> int:
        return self.resources.setdefault(resource, len(self.resources))

    def attribute(self, attribute: Attribute) -> int:
        if isinstance(attribute, Location):
            attribute = attribute.resolved()
        index = self._indices.get(attribute)
        if index is None:
            index = self._indices[attribute] = len(self._attributes)
            self._attributes.append(attribute)
        return index

    def type(self, type: Type) -> int:
        index = self._indices.get(type)
        if index is None:
            index = self._indices[type] = len(self._types)
            self._types.append(type)
        return index

    def entry_sections(self) -> tuple[Emitter, Emitter]:
        """The offsets and the data of all attributes and types. Encoding one may meet more of either."""
        data, type_data = Emitter(), Emitter()
        attributes: list[Row] = []
        types: list[Row] = []
        while len(attributes) < len(self._attributes) or len(types) < len(self._types):
            if len(attributes) < len(self._attributes):
                attributes.append(self._encode(self._attributes[len(attributes)], data))
            else:
                types.append(self._encode(self._types[len(types)], type_data))
        data.data += type_data.data
        offsets = Emitter()
        offsets.number(len(attributes))
        offsets.number(len(types))
        self._write_groups(offsets, attributes, True)
        self._write_groups(offsets, types, True)
        return offsets, data

    def _encode(self, value: Attribute | Type, out: Emitter) -> Row:
        start = len(out.data)
        family = value.definition if isinstance(value, (DialectAttr, DialectType)) else None
        name = "builtin" if family is None else family.dialect
        dialect = find_dialect(name)
        encodings = None if dialect is None else dialect.interface(Encodings)
        for code, encoding in [] if encodings is None else encodings.by_subject.get(family or type(value), []):
            parts = encoding.parts(value)
            if parts is not None:
                out.number(code)
                for field, part in zip(encoding.fields, parts, strict=True):
                    field.write(out, self, part)
                return name, len(out.data) - start, True
        spelling = Spelling()
        out.data += to_bytes(spelling.of_type(value) if isinstance(value, Type) else spelling.of_attribute(value))
        out.byte(0)
        for used in spelling.used_resources:
            if isinstance(used, DenseResourceAttr):
                self.resource(used.resource)
        return name, len(out.data) - start, False

    def _write_groups(self, out: Emitter, rows: list[Row], has_flags: bool) -> None:
        for dialect, run in groupby(rows, key=_dialect_of):
            members = list(run)
            out.number(self.dialect(dialect))
            out.number(len(members))
            for _, number, flag in members:
                out.number(number << 1 | int(flag) if has_flags else number)

    def dialect_section(self) -> Emitter:
        """For once all else but the strings is written."""
        names, out = Emitter(), Emitter()
        rows = [(name.partition(".")[0], self.string(name.partition(".")[2]), known) for name, known in self._op_names]
        self._write_groups(names, rows, self.version >= wire.PROPERTIES)
        out.number(len(self._dialects))
        for dialect in self._dialects:
            out.number(self.string(dialect) << int(self.version >= wire.DIALECT_VERSIONS))
        if self.version >= wire.OPTIONAL_LOCATIONS:
            out.number(len(rows))
        out.data += names.data
        return out

    def string_section(self) -> Emitter:
        strings, out = [to_bytes(text) + b"\0" for text in self._strings], Emitter()
        out.number(len(strings))
        for string in reversed(strings):
            out.number(len(string))
        out.data += b"".join(strings)
        return out


def _dialect_of(row: Row) -> str:
    return row[0]
