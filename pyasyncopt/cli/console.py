"""Standard error, as plain text. `terminal` has the variant for people."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import Final

from pyasyncopt.cli.messages import Message
from pyasyncopt.ir.quoting import to_bytes

_STDERR: Final = 2
_READ_SIZE: Final = 1 << 20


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
        try:
            rest = rest[os.write(descriptor, rest) :]
        except BlockingIOError:
            _wait([], [descriptor])


def read_fully(descriptor: int) -> bytes:
    """Python's streams take a pause in a non-blocking input for its end."""
    pieces: list[bytes] = []
    while not pieces or pieces[-1]:
        try:
            pieces.append(os.read(descriptor, _READ_SIZE))
        except BlockingIOError:
            _wait([descriptor], [])
    return b"".join(pieces)


def _wait(readers: list[int], writers: list[int]) -> None:
    from select import select

    select(readers, writers, [])
