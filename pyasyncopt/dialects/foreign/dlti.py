"""Data layouts and descriptions of targets. Each is a list of entries."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.foreign import declared, hand_written
from pyasyncopt.ir.attributes import OpaqueAttr
from pyasyncopt.ir.constraints import ANY_ATTR
from pyasyncopt.ir.families import Parameters
from pyasyncopt.ir.interned import NESTED_MARK, Attribute, Spelling
from pyasyncopt.ir.parameters import BOOLEAN, UINT64

if TYPE_CHECKING:
    from pyasyncopt.syntax.attribute_parser import AttributeParser


# entry ::= key `=` attribute | `#dlti.dl_entry` `<` key `,` attribute `>`
# key   ::= type | string
def _parse_entry(parser: AttributeParser) -> tuple[Attribute, ...]:
    first = parser.attribute()
    if isinstance(first, OpaqueAttr) and first.body == f"dl_entry<{NESTED_MARK}, {NESTED_MARK}>":
        return first.nested
    parser.expect("=")
    return first, parser.attribute()


def _parse_entries(parser: AttributeParser) -> Parameters:
    return tuple(parser.delimited("<", lambda: _parse_entry(parser)))


def _spell_entries(entries: Parameters, spelling: Spelling) -> str:
    spelled = [f"{spelling.of_attribute(key)} = {spelling.of_attribute(value)}" for key, value in entries]
    return f"<{', '.join(spelled)}>"


declared("dlti.dl_entry", "`<` params `>`", key=ANY_ATTR, value=ANY_ATTR)
declared(
    "dlti.function_pointer_alignment",
    "`<` $alignment `,` `function_dependent` `=` $function_dependent `>`",
    alignment=UINT64,
    function_dependent=BOOLEAN,
)
DATA_LAYOUT: Final = hand_written("dlti.dl_spec", _parse_entries, _spell_entries)
for _mnemonic in ("map", "target_system_spec", "target_device_spec"):
    hand_written(f"dlti.{_mnemonic}", _parse_entries, _spell_entries)
