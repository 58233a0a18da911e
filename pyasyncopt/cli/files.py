"""The command's input and output. An output file is replaced whole or not at all."""

from __future__ import annotations

import os
from typing import Final, final

from pyasyncopt.api.reading import decode
from pyasyncopt.cli.console import Console, read_fully, write_fully
from pyasyncopt.files import write_file
from pyasyncopt.ir.locations import Source
from pyasyncopt.ir.quoting import to_bytes

_STDIN: Final = 0
_STDOUT: Final = 1
_BUFFER_SIZE: Final = 4096  # mlir-opt's, so that `2>&1` puts short output after the diagnostics here too


class FileError(Exception):
    pass


def read_input(path: str) -> Source:
    name = "<stdin>" if path == "-" else path
    try:
        if path == "-":
            content = read_fully(_STDIN)
        else:
            with open(path, "rb") as file:
                content = file.read()
    except OSError as error:
        raise FileError(f"cannot open input file '{name}': {error.strerror}") from None
    return decode(name, content)


@final
class Output:
    """Standard output is written as it comes; a file only by `commit`."""

    def __init__(self, path: str, console: Console) -> None:
        self._path = path
        self._console = console
        self._is_watched = path == "-" and os.isatty(_STDOUT)
        self._pending = bytearray()

    def write(self, *pieces: str) -> None:
        """A large module comes in pieces, which spares two whole copies of it."""
        is_long = sum(map(len, pieces)) >= _BUFFER_SIZE
        for piece in pieces:
            self._pending += to_bytes(piece)
            if self._is_watched or is_long or len(self._pending) >= _BUFFER_SIZE:
                self.flush()

    def write_binary(self, content: bytes) -> None:
        if self._is_watched:
            raise FileError("bytecode would garble the terminal; name a file with -o")
        self._pending += content

    def flush(self) -> None:
        if self._path != "-" or not self._pending:
            return
        if self._is_watched:
            self._console.end_progress()
        pending, self._pending = self._pending, bytearray()
        try:
            write_fully(_STDOUT, pending)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise FileError(f"cannot write to standard output: {error.strerror}") from None

    def commit(self) -> None:
        if self._path == "-":
            self.flush()
            return
        try:
            write_file(self._path, self._pending)
        except OSError as error:
            action = "write" if error.filename is None else "open"
            raise FileError(f"cannot {action} output file '{self._path}': {error.strerror}") from None
