"""The resources of a file: the blobs of `dense_resource`, and the entries of other tools."""

from __future__ import annotations

from typing import Final

from pyasyncopt.bytecode.numbering import Numbering
from pyasyncopt.bytecode.tables import Tables
from pyasyncopt.bytecode.wire import BytecodeError, Cursor, Emitter
from pyasyncopt.ir.elements import Resource
from pyasyncopt.ir.quoting import is_bare_identifier, quote
from pyasyncopt.syntax.lexer import unquote
from pyasyncopt.syntax.resources import ResourceGroups, spell_blob

_BLOB: Final = 0
_BOOLEAN: Final = 1
_STRING: Final = 2
_LARGEST_ALIGNMENT: Final = 1 << 20  # each blob may cost this much padding


def read_resources(offsets: Cursor, data: Cursor, tables: Tables) -> ResourceGroups:
    """Gives the external ones, and leaves the blobs in `tables`."""
    external: ResourceGroups = {}
    for _ in range(offsets.count()):
        owner = tables.string(offsets.number())
        if not is_bare_identifier(owner):
            raise BytecodeError(f"{quote(owner)} cannot own resources")
        for key, kind, entry in _group(offsets, data, tables):
            if entry.remaining:
                external.setdefault(owner, []).append((key, _spelled(kind, entry, tables)))
    while offsets.remaining:
        dialect = tables.dialect(offsets)
        for key, kind, entry in _group(offsets, data, tables):
            if dialect != "builtin" or kind != _BLOB:
                raise BytecodeError(f"unexpected resource {quote(key)} for dialect '{dialect}'")
            resource = tables.resources_by_name.setdefault(key, Resource(key))
            tables.resources.append(resource)
            if entry.remaining:
                resource.alignment, resource.data = _read_blob(entry)
    return external


def _group(offsets: Cursor, data: Cursor, tables: Tables) -> list[tuple[str, int, Cursor]]:
    entries: list[tuple[str, int, Cursor]] = []
    for _ in range(offsets.count()):
        key, size = tables.string(offsets.number()), offsets.number()
        entries.append((key, offsets.byte(), data.part(size)))
    return entries


def _read_blob(entry: Cursor) -> tuple[int, bytes]:
    alignment, size = entry.number(), entry.number()
    entry.align(alignment)
    return alignment if size else 0, entry.take(size)


def _spelled(kind: int, entry: Cursor, tables: Tables) -> str:
    if kind == _BOOLEAN:
        return "true" if entry.byte() else "false"
    if kind == _STRING:
        return quote(tables.string(entry.number()))
    if kind != _BLOB:
        raise BytecodeError(f"unknown kind of resource: {kind}")
    return spell_blob(*_read_blob(entry))


def write_resources(external: ResourceGroups, numbering: Numbering, with_data: bool) -> tuple[Emitter, Emitter]:
    """The offsets and the data."""
    offsets, data = Emitter(), Emitter()

    def list_entry(key: str, start: int, kind: int) -> None:
        offsets.number(numbering.string(key))
        offsets.number(len(data.data) - start)
        offsets.byte(kind)

    offsets.number(len(external))
    for owner, entries in external.items():
        offsets.number(numbering.string(owner))
        offsets.number(len(entries))
        for key, text in entries:
            start = len(data.data)
            list_entry(key, start, _write_external(data, text, numbering))
    if numbering.resources:
        offsets.number(numbering.dialect("builtin"))
        offsets.number(len(numbering.resources))
    for resource in numbering.resources:
        start = len(data.data)
        if with_data and resource.data is not None:
            _write_blob(data, resource.alignment, resource.data)
        list_entry(resource.name, start, _BLOB)
    return offsets, data


def _write_external(out: Emitter, text: str, numbering: Numbering) -> int:
    if text in ("true", "false"):
        out.byte(int(text == "true"))
        return _BOOLEAN
    blob = _blob_in(text)
    if blob is None:
        out.number(numbering.string(unquote(text)))
        return _STRING
    _write_blob(out, int.from_bytes(blob[:4], "little"), blob[4:])
    return _BLOB


def _blob_in(text: str) -> bytes | None:
    try:
        return bytes.fromhex(text[3:-1]) if text.startswith('"0x') else None
    except ValueError:
        return None


def _write_blob(out: Emitter, alignment: int, data: bytes) -> None:
    if alignment > _LARGEST_ALIGNMENT:
        raise BytecodeError(f"a resource's alignment of {alignment} is above the limit of {_LARGEST_ALIGNMENT}")
    out.number(alignment or 1)
    out.number(len(data))
    out.align(alignment or 1)
    out.data += data
