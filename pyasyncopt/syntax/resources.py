"""Writes the `{-# ... #-}` trailer that holds a file's resources."""

from __future__ import annotations

from pyasyncopt.ir.elements import DenseResourceAttr
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.quoting import keyword_or_string

# For each owner, its keys and their values as they are written.
ResourceGroups = dict[str, list[tuple[str, str]]]


def spell_blob(alignment: int, data: bytes) -> str:
    return f'"0x{(alignment.to_bytes(4, "little") + data).hex().upper()}"'


def resource_trailer(used: list[Attribute], external: ResourceGroups, longest: int | None = None) -> str:
    """The text that follows the IR's last line, given a spelling's `used_resources`. Empty if there is none.

    Entries whose text is longer than `longest` are left out.
    """
    resources = dict.fromkeys([attribute.resource for attribute in used if isinstance(attribute, DenseResourceAttr)])
    blobs = [(each.name, spell_blob(each.alignment, each.data)) for each in resources if each.data is not None]
    sections = [
        _section("dialect_resources", {"builtin": blobs}, longest),
        _section("external_resources", external, longest),
    ]
    body = ",\n".join([section for section in sections if section])
    return "\n{-#\n" + body + "\n#-}\n" if blobs or any(external.values()) else ""


def _section(name: str, groups: ResourceGroups, longest: int | None) -> str:
    parts: list[str] = []
    for owner, given in groups.items():
        entries = [entry for entry in given if longest is None or len(entry[1]) <= longest]
        if entries:
            lines = ",\n".join([f"      {keyword_or_string(key)}: {value}" for key, value in entries])
            parts.append(f"    {owner}: {{\n{lines}\n    }}")
    return f"  {name}: {{\n" + ",\n".join(parts) + "\n  }" if parts else ""
