"""Reads locations."""

from __future__ import annotations

from typing import final

from pyasyncopt.ir.interned import Attribute, Spelling
from pyasyncopt.ir.locations import (
    UNKNOWN,
    CallSiteLocation,
    FileLocation,
    FusedLocation,
    Location,
    NameLocation,
    Source,
)
from pyasyncopt.syntax.lexer import HASH_NAME, INTEGER, STRING
from pyasyncopt.syntax.resource_parser import ResourceParser


@final
class DeferredLocation(Location):
    """Stands in for `loc(#alias)` until the end of the file, where aliases of locations are usually defined."""

    def __init__(self, alias: str, offset: int) -> None:
        self.alias = alias
        self.offset = offset

    def resolved(self) -> Location:
        return UNKNOWN

    def spell_body(self, spelling: Spelling) -> str:
        return "unknown"


class LocationParser(ResourceParser):
    def __init__(self, source: Source, start: int, end: int, allow_unregistered: bool) -> None:
        super().__init__(source, start, end, allow_unregistered)
        self.has_deferred_locations = False

    # trailing-location ::= (`loc` `(` location `)`)?
    def optional_location(self) -> Location | None:
        if not self.accept("loc"):
            return None
        self.expect("(", "expected '(' in location")
        if self.kind == HASH_NAME and "." not in self.token:
            location: Location = DeferredLocation(self.token, self.start)
            if self.take() in self.aliases:
                location = self.resolve_location(location)
            else:
                self.has_deferred_locations = True
        else:
            location = self._location_body()
        self.expect(")", "expected ')' in location")
        return location

    def resolve_location(self, location: Location) -> Location:
        if not isinstance(location, DeferredLocation):
            return location
        alias = self.aliases.get(location.alias)
        if alias is None:
            raise self.error_at(location.offset, "operation location alias was never defined")
        value = alias.value
        if not isinstance(value, Location):
            raise self.error_at(location.offset, f"expected location, but found '{value}'")
        return value

    # location-attribute ::= `loc` `(` location `)`
    def location_attribute(self) -> Location:
        self.advance()
        self.expect("(", "expected '(' in inline location")
        location = self._location_body()
        self.expect(")", "expected ')' in inline location")
        return location

    # location ::= alias | file-location | name-location | call-site | fused | `unknown`
    def _location_body(self) -> Location:
        if self.kind == HASH_NAME:
            attribute = self.extended_attribute(None)
            if not isinstance(attribute, Location):
                raise self.error(f"expected location attribute, but got{attribute}")
            return attribute
        self.enter()
        if self.kind == STRING:
            name = self.string()
            location = self._file_location(name) if self.accept(":") else self._name_location(name)
        elif self.accept("callsite"):
            location = self._call_site()
        elif self.accept("fused"):
            location = self._fused_location()
        elif self.accept("unknown"):
            location = UNKNOWN
        else:
            raise self.wrong_token("expected location instance")
        self.leave()
        return location

    # file-location ::= string `:` line (`:` column (`to` line? `:` column)?)?
    def _file_location(self, file: str) -> Location:
        line = self._coordinate("line")
        if not self.accept(":"):
            return FileLocation.get(file, line, 0)
        column = self._coordinate("column")
        if not self.accept("to"):
            return FileLocation.get(file, line, column)
        end_line = self._coordinate("line") if self.kind == INTEGER else line
        self.expect(":", "expected either integer or `:` post `to` in FileLineColRange")
        return FileLocation.get(file, line, column, end_line, self._coordinate("column"))

    def _coordinate(self, noun: str) -> int:
        value = self.integer_value() if self.kind == INTEGER and not self.token.startswith("0x") else -1
        if value < 0 or value.bit_length() > 32:
            raise self.wrong_token(f"expected integer {noun} number in FileLineColRange")
        self.advance()
        return value

    # name-location ::= string (`(` location `)`)?
    def _name_location(self, name: str) -> Location:
        child: Location = UNKNOWN
        if self.accept("("):
            child = self._location_body()
            self.expect(")", "expected ')' after child location of NameLoc")
        return NameLocation.get(name, child)

    # call-site ::= `callsite` `(` location `at` location `)`
    def _call_site(self) -> Location:
        self.expect("(", "expected '(' in callsite location")
        callee = self._location_body()
        self.expect("at", "expected 'at' in callsite location")
        caller = self._location_body()
        self.expect(")", "expected ')' in callsite location")
        return CallSiteLocation.get(callee, caller)

    # fused ::= `fused` (`<` attribute `>`)? `[` (location (`,` location)*)? `]`
    def _fused_location(self) -> Location:
        metadata: Attribute | None = None
        if self.accept("<"):
            metadata = self.attribute()
            self.expect(">", "expected '>' after fused location metadata")
        return FusedLocation.get(self.delimited("[", self._location_body, " in fused location"), metadata)
