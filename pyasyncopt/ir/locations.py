"""Where things come from: source files and the location attributes."""

from __future__ import annotations

from bisect import bisect_right
from typing import Final, final

from pyasyncopt.ir.interned import Attribute, Spelling
from pyasyncopt.ir.interning import interning_table
from pyasyncopt.ir.quoting import quote, to_bytes
from pyasyncopt.native import mypyc_attr

_MARK_SPACING: Final = 256

_files: Final[dict[tuple[str, int, int, int, int], FileLocation]] = interning_table()
_names: Final[dict[tuple[str, Location], NameLocation]] = interning_table()
_call_sites: Final[dict[tuple[Location, Location], CallSiteLocation]] = interning_table()
_fused: Final[dict[tuple[tuple[Location, ...], Attribute | None], FusedLocation]] = interning_table()


@final
class Source:
    """A named text. Lines are counted only when a diagnostic or debug info asks."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.length = len(text)
        self.terminated = text + "\0"  # for the lexer; a large file is held just once until `text` is asked for
        self._text: str | None = None
        self.bytecode = b""  # the file, if it is bytecode; it then has no text
        self._line_starts: list[int] = []
        self._byte_marks: list[int] = []  # so that a column on a very long line costs no more than any other

    @property
    def text(self) -> str:
        if self._text is None:
            self._text = self.terminated[:-1]
        return self._text

    def line_starts(self) -> list[int]:
        if not self._line_starts:
            start = 0
            for line in self.text.split("\n"):
                self._line_starts.append(start)
                start += len(line) + 1
        return self._line_starts

    def line_and_column(self, offset: int) -> tuple[int, int]:
        """Both count from 1; columns count bytes."""
        line = bisect_right(self.line_starts(), offset)
        start = self._line_starts[line - 1]
        return line, 1 + self._byte_offset(offset) - self._byte_offset(start)

    def _byte_offset(self, offset: int) -> int:
        if self.text.isascii():
            return offset
        if not self._byte_marks:
            self._byte_marks = [0]
            for start in range(0, len(self.text), _MARK_SPACING):
                self._byte_marks.append(self._byte_marks[-1] + len(to_bytes(self.text[start : start + _MARK_SPACING])))
        mark = offset // _MARK_SPACING
        return self._byte_marks[mark] + len(to_bytes(self.text[mark * _MARK_SPACING : offset]))


@mypyc_attr(acyclic=True)
class Location(Attribute):
    def spell_body(self, spelling: Spelling) -> str:
        """The text between `loc(` and `)`."""
        raise NotImplementedError

    def resolved(self) -> Location:
        """The interned location that this one stands for."""
        return self

    def spell(self, spelling: Spelling, elision: int) -> str:
        return f"loc({self.spell_body(spelling)})"


@final
class UnknownLocation(Location):
    def spell_body(self, spelling: Spelling) -> str:
        return "unknown"


@final
class FileLocation(Location):
    def __init__(self, file: str, line: int, column: int, end_line: int, end_column: int) -> None:
        self.file = file
        self.line = line
        self.column = column
        self.end_line = end_line
        self.end_column = end_column

    @staticmethod
    def get(file: str, line: int, column: int, end_line: int = -1, end_column: int = -1) -> FileLocation:
        key = (file, line, column, line if end_line < 0 else end_line, column if end_column < 0 else end_column)
        found = _files.get(key)
        if found is None:
            found = _files.setdefault(key, FileLocation(file, line, column, key[3], key[4]))
        return found

    def spell_body(self, spelling: Spelling) -> str:
        start = f"{quote(self.file)}:{self.line}:{self.column}"
        if self.end_line != self.line:
            return f"{start} to {self.end_line}:{self.end_column}"
        return start if self.end_column == self.column else f"{start} to :{self.end_column}"


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class SourceOffset(Location):
    """A `FileLocation` that has not been worked out yet. The parser makes one for each op, so it is not interned."""

    def __init__(self, source: Source, offset: int) -> None:
        self.source = source
        self.offset = offset

    def resolved(self) -> FileLocation:
        line, column = self.source.line_and_column(self.offset)
        return FileLocation.get(self.source.name, line, column)

    def spell_body(self, spelling: Spelling) -> str:
        return self.resolved().spell_body(spelling)


@final
class NameLocation(Location):
    def __init__(self, name: str, child: Location) -> None:
        self.name = name
        self.child = child

    @staticmethod
    def get(name: str, child: Location) -> NameLocation:
        child = child.resolved()
        return _names.setdefault((name, child), NameLocation(name, child))

    def spell_body(self, spelling: Spelling) -> str:
        return quote(self.name) + ("" if self.child is UNKNOWN else f"({_spell_nested(spelling, self.child)})")


@final
class CallSiteLocation(Location):
    def __init__(self, callee: Location, caller: Location) -> None:
        self.callee = callee
        self.caller = caller

    @staticmethod
    def get(callee: Location, caller: Location) -> CallSiteLocation:
        callee, caller = callee.resolved(), caller.resolved()
        return _call_sites.setdefault((callee, caller), CallSiteLocation(callee, caller))

    def spell_body(self, spelling: Spelling) -> str:
        return f"callsite({_spell_nested(spelling, self.callee)} at {_spell_nested(spelling, self.caller)})"


@final
class FusedLocation(Location):
    def __init__(self, locations: tuple[Location, ...], metadata: Attribute | None) -> None:
        self.locations = locations
        self.metadata = metadata

    @staticmethod
    def get(locations: list[Location], metadata: Attribute | None = None) -> Location:
        """Flattens fusions of the same metadata, and drops what is unknown or repeated."""
        distinct: dict[Location, None] = {}
        for location in [each.resolved() for each in locations]:
            if isinstance(location, FusedLocation) and location.metadata is metadata:
                distinct.update(dict.fromkeys(location.locations))
            elif location is not UNKNOWN:
                distinct[location] = None
        parts: tuple[Location, ...] = tuple(distinct) or (UNKNOWN,)
        if metadata is None and len(parts) == 1:
            return parts[0]
        return _fused.setdefault((parts, metadata), FusedLocation(parts, metadata))

    def spell_body(self, spelling: Spelling) -> str:
        metadata = "" if self.metadata is None else f"<{spelling.of_attribute(self.metadata)}>"
        return f"fused{metadata}[{', '.join([_spell_nested(spelling, part) for part in self.locations])}]"


@final
class Fusion(Location):
    """A `FusedLocation` that has not been worked out yet: along a chain of rewrites that would take quadratic time."""

    def __init__(self, parts: list[Location]) -> None:
        self.parts = parts

    def resolved(self) -> Location:
        leaves: list[Location] = []
        seen: set[Location] = set()
        pending: list[Location] = [self]
        while pending:
            part = pending.pop()
            if not isinstance(part, Fusion):
                leaves.append(part)
            elif part not in seen:
                seen.add(part)
                pending += reversed(part.parts)
        return FusedLocation.get(leaves)

    def spell_body(self, spelling: Spelling) -> str:
        return self.resolved().spell_body(spelling)


def _spell_nested(spelling: Spelling, location: Location) -> str:
    spelling.enter()
    text = spelling.alias_of(location) or location.spell_body(spelling)
    spelling.leave()
    return text


UNKNOWN: Final = UnknownLocation()
