"""Lays diagnostics out as mlir-opt does: place, severity and text, then the source line and a caret."""

from __future__ import annotations

import os
from typing import Final, final

from pyasyncopt.ir.diagnostics import NOTE, Diagnostic
from pyasyncopt.ir.headroom import DEEP_STACK
from pyasyncopt.ir.locations import UNKNOWN, CallSiteLocation, FileLocation, Location, Source
from pyasyncopt.ir.places import call_site_in, file_location_in
from pyasyncopt.ir.quoting import from_bytes, to_bytes
from pyasyncopt.syntax.printing import print_for_diagnostic

_MAX_CALLERS: Final = 10


@final
class Message:
    def __init__(
        self, place: str, severity: str, text: str, source_line: str | None = None, caret: str | None = None
    ) -> None:
        self.place = place
        self.severity = severity
        self.text = text
        self.source_line = source_line
        self.caret = caret

    def __str__(self) -> str:
        lines = [f"{self.place}: {self.severity}: {self.text}", self.source_line, self.caret]
        return "".join([f"{line}\n" for line in lines if line is not None])


@final
class Formatter:
    """`source` is the input. The lines of other files that locations name are read from disk."""

    def __init__(self, source: Source | None = None, shows_op: bool = True, debug_info: bool = False) -> None:
        self._sources: dict[str, Source | None] = {} if source is None else {source.name: source}
        self._shows_op = shows_op
        self._debug_info = debug_info

    def messages(self, diagnostic: Diagnostic) -> list[Message]:
        location = diagnostic.location
        messages = [self.message(location, diagnostic.severity, diagnostic.message)]
        call: CallSiteLocation | None = call_site_in(location)
        while call is not None and len(messages) <= _MAX_CALLERS:
            location = call.caller
            messages.append(self.message(location, NOTE, "called from"))
            call = call_site_in(location)
        for note in self._notes(diagnostic):
            is_elsewhere = note.location.resolved() is not location.resolved()
            messages.append(self.message(note.location, NOTE, note.message, is_elsewhere))
            location = note.location
        return messages

    def _notes(self, diagnostic: Diagnostic) -> list[Diagnostic]:
        if diagnostic.op is None or not self._shows_op:
            return diagnostic.notes
        with DEEP_STACK:
            text = print_for_diagnostic(diagnostic.op, self._debug_info)
        shown = "see current operation: " + ("\n" if "\n" in text else "") + text
        return [Diagnostic(NOTE, diagnostic.op.location, shown), *diagnostic.notes]

    def message(self, location: Location, severity: str, text: str, with_line: bool = True, width: int = 1) -> Message:
        """The caret's tail marks `width` characters."""
        where = file_location_in(location)
        if where is None:
            return Message("<unknown>:0", severity, text if location is UNKNOWN else f"{location}: {text}")
        place = f"{where.file}:{where.line}:{where.column}"
        line = self._line_at(where) if with_line else None
        if line is None:
            return Message(place, severity, text)
        # Columns count bytes, so only under ASCII is the caret sure to be in its place.
        caret = _caret(line, where.column - 1, width) if line.isascii() else None
        return Message(place, severity, text, from_bytes(to_bytes(line).expandtabs()), caret)

    def _line_at(self, where: FileLocation) -> str | None:
        if where.file not in self._sources:
            self._sources[where.file] = _read(where.file)
        source = self._sources[where.file]
        if source is None or not 0 < where.line <= len(source.line_starts()):
            return None
        start = source.line_starts()[where.line - 1]
        end = source.text.find("\n", start)
        line = source.text[start : len(source.text) if end < 0 else end].partition("\r")[0]
        return line if 0 < where.column <= len(to_bytes(line)) + 1 else None


def _read(path: str) -> Source | None:
    if not os.path.isfile(path):  # reading a pipe or a device might never end
        return None
    try:
        with open(path, "rb") as file:
            return Source(path, from_bytes(file.read()))
    except OSError:
        return None


def _caret(line: str, column: int, width: int) -> str:
    start = len(line[:column].expandtabs())
    return " " * start + "^" + "~" * (len(line[: column + width].expandtabs()) - start - 1)
