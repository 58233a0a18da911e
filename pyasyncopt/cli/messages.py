"""Lays diagnostics out as mlir-opt does: place, severity and text, then the source line and a caret."""

from __future__ import annotations

import os
from typing import Final, final

from pyasyncopt.ir.diagnostics import NOTE, Diagnostic, DiagnosticError
from pyasyncopt.ir.headroom import DEEP_STACK
from pyasyncopt.ir.locations import UNKNOWN, CallSiteLocation, FileLocation, Location, Source, SourceOffset
from pyasyncopt.ir.places import call_site_in, file_location_in
from pyasyncopt.ir.quoting import from_bytes, to_bytes
from pyasyncopt.syntax.printing import print_for_diagnostic

_MAX_CALLERS: Final = 10
_LONGEST_LINE: Final = 2000  # in bytes. Showing a longer one whole, with each of its errors, would be quadratic.
_EXCERPT: Final = 100  # bytes to each side of the caret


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
        self._lines: dict[tuple[str, int], bytes | None] = {}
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
        if diagnostic.message == "unexpected character" and isinstance(diagnostic.location, SourceOffset):
            # Added only here, so that `-verify-diagnostics` needs no directive that mlir-opt would not meet.
            character = diagnostic.location.source.text[diagnostic.location.offset]
            return [Diagnostic(NOTE, diagnostic.location, f"the character is {_describe(character)}")]
        if diagnostic.op is None or not self._shows_op:
            return diagnostic.notes
        try:
            with DEEP_STACK:
                text = print_for_diagnostic(diagnostic.op, self._debug_info)
        except DiagnosticError:  # it is too large to show
            return diagnostic.notes
        shown = "see current operation: " + ("\n" if "\n" in text else "") + text
        return [Diagnostic(NOTE, diagnostic.op.location, shown), *diagnostic.notes]

    def message(self, location: Location, severity: str, text: str, with_line: bool = True, width: int = 1) -> Message:
        """The caret's tail marks `width` characters."""
        where = file_location_in(location)
        if where is None:
            return Message("<unknown>:0", severity, text if location is UNKNOWN else f"{location}: {text}")
        place = f"{where.file}:{where.line}:{where.column}"
        if with_line and (where.file, where.line) not in self._lines:
            self._lines[where.file, where.line] = self._line_at(where)
        line, column = self._lines[where.file, where.line] if with_line else None, where.column - 1
        if line is None or not 0 <= column <= len(line):
            return Message(place, severity, text)
        if len(line) > _LONGEST_LINE:
            start, end = max(column - _EXCERPT, 0), column + _EXCERPT
            before, after = b"..." if start else b"", b"..." if end < len(line) else b""
            line, column = before + line[start:end] + after, column - start + len(before)
        # Columns count bytes, so only under ASCII is the caret sure to be in its place.
        caret = _caret(line, column, width) if line.isascii() else None
        return Message(place, severity, text, from_bytes(line.expandtabs()), caret)

    def _line_at(self, where: FileLocation) -> bytes | None:
        if where.file not in self._sources:
            self._sources[where.file] = _read(where.file)
        source = self._sources[where.file]
        if source is None or not 0 < where.line <= len(source.line_starts()):
            return None
        start = source.line_starts()[where.line - 1]
        end = source.text.find("\n", start)
        return to_bytes(source.text[start : len(source.text) if end < 0 else end].partition("\r")[0])


def _describe(character: str) -> str:
    from unicodedata import name

    code = ord(character)
    if 0xDC80 <= code <= 0xDCFF:
        return f"the byte 0x{code - 0xDC00:X}, which is not UTF-8"
    title = "ESCAPE, which starts a terminal's colour code" if code == 0x1B else name(character, "a control character")
    return f"U+{code:04X} {title}"


def _read(path: str) -> Source | None:
    if not os.path.isfile(path):  # reading a pipe or a device might never end
        return None
    try:
        with open(path, "rb") as file:
            return Source(path, from_bytes(file.read()))
    except OSError:
        return None


def _caret(line: bytes, column: int, width: int) -> str:
    start = len(line[:column].expandtabs())
    return " " * start + "^" + "~" * (len(line[: column + width].expandtabs()) - start - 1)
