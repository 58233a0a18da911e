"""Errors, warnings and their notes, as data. How they look is the command line's business."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from pyasyncopt.ir.locations import FileLocation, Location
from pyasyncopt.ir.places import file_location_in

if TYPE_CHECKING:
    from pyasyncopt.ir.interned import Type
    from pyasyncopt.ir.operation import Operation

ERROR: Final = "error"
WARNING: Final = "warning"
NOTE: Final = "note"
REMARK: Final = "remark"


@final
class Diagnostic:
    """`op` is the operation that the diagnostic was raised on, if any."""

    def __init__(self, severity: str, location: Location, message: str, op: Operation | None = None) -> None:
        self.severity = severity
        self.location = location
        self.message = message
        self.op = op
        self.notes: list[Diagnostic] = []

    @property
    def place(self) -> FileLocation | None:
        """The `file`, `line` and `column` that `location` comes down to, if it names any."""
        return file_location_in(self.location)

    def __str__(self) -> str:
        place = self.place
        where = str(self.location) if place is None else f"{place.file}:{place.line}:{place.column}"
        return f"{where}: {self.severity}: {self.message}"

    def __repr__(self) -> str:
        return f"Diagnostic({str(self)!r})"


class DiagnosticError(Exception):
    """A failure, with everything there is to say about it."""

    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        super().__init__()
        self.diagnostics = diagnostics
        self.output = ""  # what the program had printed, if the failure is that of a run

    def note(self, location: Location, message: str) -> DiagnosticError:
        """Adds a note to the last diagnostic, as in `raise op.error(...).note(...)`."""
        self.diagnostics[-1].notes.append(Diagnostic(NOTE, location, message))
        return self

    def __str__(self) -> str:
        return "\n".join([str(part) for found in self.diagnostics for part in [found, *found.notes]])

    def __repr__(self) -> str:
        return f"DiagnosticError({self.diagnostics!r})"


def error_at(location: Location, message: str, op: Operation | None = None) -> DiagnosticError:
    return DiagnosticError([Diagnostic(ERROR, location, message, op)])


def quoted_types(types: list[Type]) -> str:
    """`'i32', 'f32'`, as messages list them."""
    return ", ".join([f"'{type}'" for type in types])


class DeclarationError(ValueError):
    """A mistake in how an op, a type or an attribute is declared, which shows only when it is first used."""


def describe_exception(error: BaseException) -> str:
    """Its class and its text. It is a plugin's, so even asking for that may fail."""
    try:
        return f"{type(error).__name__}: {error}".removesuffix(": ")
    except Exception:
        return type(error).__name__
