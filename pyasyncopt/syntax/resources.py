"""Writes the `{-# ... #-}` trailer that holds a file's resources."""

from __future__ import annotations

from pyasyncopt.ir.elements import DenseResourceAttr
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.quoting import keyword_or_string

# For each owner, its keys and their values as they are written.
ResourceGroups = dict[str, list[tuple[str, str]]]


def spell_blob(alignment: int, data: bytes) -> str:
    return f'"0x{(alignment.to_bytes(4, "little") + data).hex().upper()}"'


def resource_trailer(used: list[Attribute], external: ResourceGroups) -> str:
    """The text that follows the IR's last line, given a spelling's `used_resources`. Empty if there is none."""
    resources = dict.fromkeys([attribute.resource for attribute in used if isinstance(attribute, DenseResourceAttr)])
    blobs = [(each.name, spell_blob(each.alignment, each.data)) for each in resources if each.data is not None]
    sections = [_section("dialect_resources", {"builtin": blobs}), _section("external_resources", external)]
    body = ",\n".join([section for section in sections if section])
    return "\n{-#\n" + body + "\n#-}\n" if body else ""


def _section(name: str, groups: ResourceGroups) -> str:
    parts: list[str] = []
    for owner, entries in groups.items():
        if entries:
            lines = ",\n".join([f"      {keyword_or_string(key)}: {value}" for key, value in entries])
            parts.append(f"    {owner}: {{\n{lines}\n    }}")
    return f"  {name}: {{\n" + ",\n".join(parts) + "\n  }" if parts else ""
