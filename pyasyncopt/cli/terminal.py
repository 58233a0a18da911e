"""Standard error on a terminal: coloured diagnostics, and progress on long work. rich is imported at the first."""

from __future__ import annotations

from functools import cached_property
from threading import RLock, Timer
from typing import TYPE_CHECKING, Final

from pyasyncopt.cli.console import Console
from pyasyncopt.cli.messages import Message
from pyasyncopt.ir.diagnostics import ERROR, NOTE, REMARK, WARNING
from pyasyncopt.ir.quoting import to_bytes

if TYPE_CHECKING:
    import rich.console
    import rich.status
    import rich.text

_PATIENCE: Final = 2.0  # seconds of silence before progress is shown
_STYLES: Final = {ERROR: "bold red", WARNING: "bold magenta", NOTE: "bold cyan", REMARK: "bold blue"}


class Terminal(Console):
    def __init__(self) -> None:
        self._lock = RLock()
        self._activity = ""
        self._timer: Timer | None = None
        self._status: rich.status.Status | None = None

    @cached_property
    def _rich(self) -> rich.console.Console:
        from rich.console import Console as RichConsole

        return RichConsole(stderr=True, soft_wrap=True)

    def write(self, text: str) -> None:
        self.end_progress()
        super().write(text)

    def show(self, messages: list[Message]) -> None:
        self.end_progress()
        if self._rich.no_color:
            super().show(messages)
            return
        for message in messages:
            line = _text(f"{message.place}: ", "bold") + _text(f"{message.severity}: ", _STYLES[message.severity])
            self._rich.print(line + _text(message.text, "" if message.severity == NOTE else "bold"))
            if message.source_line is not None:
                self._rich.print(_text(message.source_line))
            if message.caret is not None:
                self._rich.print(_text(message.caret, "bold green"))

    def progress(self, activity: str) -> None:
        with self._lock:
            self._activity = activity
            if self._status is not None:
                self._status.update(_text(activity))
            elif self._timer is None:
                self._timer = Timer(_PATIENCE, self._start_spinner)
                self._timer.daemon = True
                self._timer.start()

    def _start_spinner(self) -> None:
        with self._lock:
            if self._timer is not None and self._status is None:
                self._status = self._rich.status(_text(self._activity))
                self._status.start()

    def end_progress(self) -> None:
        with self._lock:
            if self._timer is not None:
                self._timer.cancel()
            if self._status is not None:
                self._status.stop()
            self._timer = self._status = None


def _text(content: str, style: str = "") -> rich.text.Text:
    """Never read as markup."""
    from rich.text import Text

    return Text.assemble((to_bytes(content).decode("utf-8", "replace"), style))
