"""Standard error, as plain text. `terminal` has the variant for people."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import Final

from pyasyncopt.cli.messages import Message
from pyasyncopt.ir.quoting import to_bytes

_STDERR: Final = 2


class Console:
    def write(self, text: str) -> None:
        with suppress(OSError):  # there is nowhere left to complain
            write_fully(_STDERR, to_bytes(text))

    def show(self, messages: list[Message]) -> None:
        self.write("".join([str(message) for message in messages]))

    def progress(self, activity: str) -> None:
        """Says what the command is busy with."""

    def end_progress(self) -> None:
        pass


def open_console() -> Console:
    if not os.isatty(_STDERR):
        return Console()
    from pyasyncopt.cli.terminal import Terminal

    return Terminal()


def write_fully(descriptor: int, content: bytes | bytearray) -> None:
    """Bypasses Python's streams, which would try a failed write again at exit, with a traceback."""
    rest = memoryview(content)
    while rest:
        rest = rest[os.write(descriptor, rest) :]
