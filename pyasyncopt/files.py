"""Writes files so that each is replaced whole or not at all."""

from __future__ import annotations

import os
import stat
from contextlib import suppress


def write_file(path: str | os.PathLike[str], content: bytes | bytearray) -> None:
    """Follows links and keeps the file's mode. Raises `OSError`, and then leaves a regular file as it was."""
    path = os.fspath(path)
    target = os.path.realpath(path)
    if not os.path.exists(path):
        _replace(target if os.path.islink(path) else path, content, None)
    elif os.path.isfile(target) and not os.path.abspath(path).startswith(("/dev/fd/", "/dev/stdout", "/proc/")):
        os.close(os.open(target, os.O_WRONLY))  # a read-only file is refused, though its folder allows replacing it
        _replace(target, content, stat.S_IMODE(os.stat(target).st_mode))
    else:  # a device, a pipe, or a file that the caller holds open
        with open(path, "ab") as file:
            file.write(content)


def _replace(path: str, content: bytes | bytearray, mode: int | None) -> None:
    temporary = os.path.join(os.path.dirname(path), f".pyasyncopt-{os.urandom(6).hex()}")
    try:
        with open(temporary, "xb") as file:
            if mode is not None:
                os.chmod(temporary, mode)
            file.write(content)
        os.replace(temporary, path)
    finally:
        with suppress(FileNotFoundError):
            os.remove(temporary)
