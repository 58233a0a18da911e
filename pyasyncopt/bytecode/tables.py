"""The tables of a file that is being read: strings, dialects, op names, and attributes and types."""

from __future__ import annotations

from typing import Final, cast, final

from pyasyncopt.bytecode import wire
from pyasyncopt.bytecode.fields import Encodings
from pyasyncopt.bytecode.wire import BytecodeError, Cursor, checked_index
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.dialect import find_dialect
from pyasyncopt.ir.elements import Resource
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.quoting import from_bytes, quote
from pyasyncopt.syntax.growth import MAX_GROWTH, Growth
from pyasyncopt.syntax.parsing import parse_fragment
from pyasyncopt.syntax.token_parser import MAX_NESTING

_MOST_GROWTH: Final = 64  # times the file, for one entry with all that it refers to written out


@final
class _Entry:
    """An attribute or a type, decoded when first needed. `growth` and `depth` count all that it refers to."""

    def __init__(self, dialect: str, cursor: Cursor, is_binary: bool) -> None:
        self.dialect = dialect
        self.cursor = cursor
        self.is_binary = is_binary
        self.value: Attribute | Type | None = None
        self.growth = Growth(cursor.remaining)
        self.depth = 1


@final
class Tables:
    def __init__(self, version: int, sections: dict[int, Cursor], allow_unregistered: bool) -> None:
        self.version = version
        self.allow_unregistered = allow_unregistered
        self.dialects: list[str] = []
        self.op_names: list[tuple[str, bool]] = []  # each with whether the writer knew the op
        self.resources: list[Resource] = []
        self.resources_by_name: dict[str, Resource] = {}
        self._strings = _read_strings(sections[wire.STRING_SECTION])
        self._read_dialects(sections[wire.DIALECT_SECTION])
        offsets, entries = sections[wire.ENTRY_OFFSET_SECTION], sections[wire.ENTRY_SECTION]
        attribute_count, type_count = offsets.count(), offsets.count()
        self._attributes = self._read_entries(attribute_count, offsets, entries)
        self._types = self._read_entries(type_count, offsets, entries)
        offsets.expect_end("the offsets of attributes and types")
        self._largest = MAX_GROWTH + _MOST_GROWTH * len(entries.data)
        self._under_way: list[_Entry] = []

    def _read_dialects(self, cursor: Cursor) -> None:
        for _ in range(cursor.count()):
            name, has_version = cursor.flagged() if self.version >= wire.DIALECT_VERSIONS else (cursor.number(), False)
            self.dialects.append(self._name(name))
            if has_version and cursor.section()[0] != wire.DIALECT_VERSION_SECTION:
                raise BytecodeError("expected dialect version section")
        if self.version >= wire.OPTIONAL_LOCATIONS:
            cursor.number()  # how many op names follow
        while cursor.remaining:
            dialect = self.dialect(cursor)
            for _ in range(cursor.count()):
                name, is_known = cursor.flagged() if self.version >= wire.PROPERTIES else (cursor.number(), False)
                mnemonic = self._name(name)
                self.op_names.append((f"{dialect}.{mnemonic}" if mnemonic else dialect, is_known))

    def _name(self, index: int) -> str:
        name = self._strings[checked_index(index, len(self._strings), "string")]
        if len(name) > 1000:  # each op name copies its dialect's
            raise BytecodeError("the name of a dialect or an op is longer than the limit of 1000 characters")
        return name

    def _read_entries(self, count: int, offsets: Cursor, data: Cursor) -> list[_Entry]:
        entries: list[_Entry] = []
        while len(entries) < count:
            dialect = self.dialect(offsets)
            for _ in range(offsets.count()):
                size, is_binary = offsets.flagged()
                entries.append(_Entry(dialect, data.part(size), is_binary))
        return entries

    def dialect(self, cursor: Cursor) -> str:
        return self.dialects[cursor.index(len(self.dialects), "dialect")]

    def string(self, index: int) -> str:
        text = self._strings[checked_index(index, len(self._strings), "string")]
        if self._under_way:
            self._under_way[-1].growth.add(Growth(len(text)))
        return text

    def attribute(self, index: int) -> Attribute:
        entry = self._attributes[checked_index(index, len(self._attributes), "attribute")]
        return cast(Attribute, self._value_of(entry, False))

    def type(self, index: int) -> Type:
        return cast(Type, self._value_of(self._types[checked_index(index, len(self._types), "type")], True))

    def _value_of(self, entry: _Entry, is_type: bool) -> Attribute | Type:
        if entry.value is None:
            if entry in self._under_way:
                raise BytecodeError("an attribute or type contains itself")
            self._under_way.append(entry)
            self._check_limits(True, len(self._under_way))
            entry.value = self._decode(entry, is_type) if entry.is_binary else self._parse(entry, is_type)
            entry.cursor.expect_end("an attribute or type")
            self._check_limits(entry.growth.settle(entry.value, self._largest), entry.depth)
            self._under_way.pop()
        if self._under_way:
            outer = self._under_way[-1]
            outer.growth.add(entry.growth)
            outer.depth = max(outer.depth, entry.depth + 1)
            self._check_limits(outer.growth.short <= self._largest, outer.depth)
        return entry.value

    def _check_limits(self, fits: bool, depth: int) -> None:
        if depth > MAX_NESTING:
            raise BytecodeError(f"nesting is deeper than the limit of {MAX_NESTING} levels")
        if not fits:
            raise BytecodeError(f"an attribute or type expands to more than the limit of {self._largest} bytes")

    def _parse(self, entry: _Entry, is_type: bool) -> Attribute | Type:
        text = from_bytes(entry.cursor.until_null())
        try:
            return parse_fragment(text, is_type, self.allow_unregistered, self.resources_by_name)
        except DiagnosticError as error:
            raise BytecodeError(f"{error.diagnostics[0].message}, in {quote(text[:200])}") from None

    def _decode(self, entry: _Entry, is_type: bool) -> Attribute | Type:
        noun, dialect, cursor = "type" if is_type else "attribute", find_dialect(entry.dialect), entry.cursor
        known = None if dialect is None else dialect.interface(Encodings)
        if known is None:
            raise BytecodeError(f"the binary {noun}s of the dialect '{entry.dialect}' are not known; use a text file")
        encodings = known.types if is_type else known.attributes
        encoding = encodings[cursor.index(len(encodings), f"'{entry.dialect}' {noun} code")]
        return encoding.build(*[field.read(cursor, self) for field in encoding.fields])


def _read_strings(cursor: Cursor) -> list[str]:
    """Their sizes come first, last to first, and count a closing null."""
    sizes = [cursor.number() for _ in range(cursor.count())]
    strings = [from_bytes(cursor.take(size)[:-1]) for size in reversed(sizes)]
    cursor.expect_end("the strings")
    return strings


def checked_by_reading(value: Attribute | Type) -> Attribute | Type:
    """The rules for types and attributes are the parser's, so one that was built from parts is given to it as text."""
    try:
        parse_fragment(str(value), isinstance(value, Type), True, {})
    except DiagnosticError as error:
        raise BytecodeError(f"{error.diagnostics[0].message}, in {quote(str(value)[:200])}") from None
    return value
