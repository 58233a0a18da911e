"""From the bytes of a file to verified IR."""

from __future__ import annotations

from typing import Final

import pyasyncopt.dialects  # noqa: F401 - registers them
from pyasyncopt.ir.diagnostics import error_at
from pyasyncopt.ir.headroom import DEEP_STACK, PAUSED_COLLECTOR
from pyasyncopt.ir.interning import note_input
from pyasyncopt.ir.locations import FileLocation, Source
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.quoting import from_bytes, to_bytes
from pyasyncopt.ir.verifier import verify
from pyasyncopt.syntax.parsing import parse_source

_BYTECODE: Final = b"ML\xefR"
_WIDE_ENCODINGS: Final = ("UTF-32LE", "UTF-32BE", "UTF-16LE", "UTF-16BE")  # UTF-32LE's mark starts with UTF-16LE's


def decode(name: str, content: str | bytes) -> Source:
    """Refuses what is plainly not MLIR. Bytes that are not UTF-8 are kept, for comments and strings."""
    try:
        head = (to_bytes(content) if isinstance(content, str) else content)[:8]
    except UnicodeEncodeError as error:
        line = error.object.count("\n", 0, error.start) + 1
        raise error_at(FileLocation.get(name, line, 0), "the input holds a lone surrogate, which is no text") from None
    if head.startswith(_BYTECODE):
        source = Source(name, "")
        source.bytecode = to_bytes(content) if isinstance(content, str) else content
        return source
    encoding = _wide_encoding(head)
    if encoding is not None:
        raise error_at(FileLocation.get(name, 0, 0), f"the input is encoded as {encoding}; save it as UTF-8")
    text = content if isinstance(content, str) else from_bytes(content)
    return Source(name, text.removeprefix("\ufeff"))


def _wide_encoding(head: bytes) -> str | None:
    """Told by a byte-order mark, or by the zero bytes that pad two ASCII characters."""
    if b"\0" not in head and not head.startswith((b"\xff\xfe", b"\xfe\xff")):
        return None
    for encoding in _WIDE_ENCODINGS:
        start = head.decode(encoding, "replace")[:2]
        if start.startswith("\ufeff") or (len(start) == 2 and start.isascii() and "\0" not in start):
            return encoding
    return None


def read_module(
    source: Source, start: int, end: int, allow_unregistered: bool, implicit_module: bool = True
) -> Operation:
    note_input(len(source.bytecode) or end - start)
    with DEEP_STACK, PAUSED_COLLECTOR:
        if source.bytecode:
            from pyasyncopt.bytecode.reader import read_bytecode

            module = read_bytecode(source.name, source.bytecode, allow_unregistered, implicit_module)
        else:
            module = parse_source(source, start, end, allow_unregistered, implicit_module)
        verify(module)
    return module
