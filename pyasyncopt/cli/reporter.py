"""Decides what becomes of each diagnostic, and so of the exit status."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from pyasyncopt.cli.arguments import Arguments
from pyasyncopt.cli.console import Console
from pyasyncopt.cli.messages import Formatter
from pyasyncopt.ir.diagnostics import ERROR, REMARK, WARNING, Diagnostic
from pyasyncopt.ir.locations import Source, SourceOffset

if TYPE_CHECKING:
    from pyasyncopt.cli.expectations import Expectations

_HIDDEN: Final = {"errors": (WARNING, REMARK), "warnings": (REMARK,), "remarks": ()}


@final
class Reporter:
    def __init__(self, source: Source, arguments: Arguments, console: Console) -> None:
        self._source = source
        self._console = console
        self._formatter = Formatter(
            source, arguments.is_on("mlir-print-op-on-diagnostic"), arguments.is_on("mlir-print-debuginfo")
        )
        self._hidden = _HIDDEN[arguments.text("mlir-diagnostic-verbosity-level")]
        self._shows_notes = not arguments.is_on("mlir-disable-diagnostic-notes")
        self._failed = False
        self._expectations: Expectations | None = None
        if arguments.has("verify-diagnostics"):
            from pyasyncopt.cli import expectations

            only_expected = arguments.text("verify-diagnostics") == "only-expected"
            self._expectations = expectations.Expectations(source, only_expected, self._formatter, console.show)

    def report(self, diagnostic: Diagnostic) -> None:
        if self._expectations is not None:
            self._expectations.check(diagnostic)
        elif diagnostic.severity not in self._hidden:
            self._failed |= diagnostic.severity == ERROR
            messages = self._formatter.messages(diagnostic)
            self._console.show(messages if self._shows_notes else messages[:1])

    def warn_at(self, offset: int, text: str) -> None:
        """About the file rather than its IR, so that no expectation is needed."""
        self._console.show([self._formatter.message(SourceOffset(self._source, offset), WARNING, text)])

    def finish(self) -> bool:
        """Whether the command succeeded."""
        return not self._failed if self._expectations is None else self._expectations.finish()
