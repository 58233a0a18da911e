"""The encoding of a sparse tensor, in its usual form: with no slices, symbols or named levels."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.foreign import hand_written
from pyasyncopt.ir.affine import AffineMap
from pyasyncopt.ir.families import Parameters
from pyasyncopt.ir.interned import Attribute, Spelling

if TYPE_CHECKING:
    from pyasyncopt.syntax.attribute_parser import AttributeParser

_PROPERTIES: Final = ("nonunique", "nonordered", "soa")
_WIDTHS: Final = ("posWidth", "crdWidth")
_VALUES: Final = ("explicitVal", "implicitVal")


# level-type ::= `:` keyword (`[` integer `,` integer `]`)? (`(` property (`,` property)* `)`)?
def _parse_level_type(parser: AttributeParser) -> str:
    parser.expect(":")
    text = parser.keyword()
    if parser.token == "[":
        text += str(parser.delimited("[", parser.integer))
    given = parser.delimited("(", parser.keyword) if parser.token == "(" else []
    if not set(given) <= set(_PROPERTIES):
        raise parser.error("unknown level property")
    return f"{text}({', '.join([each for each in _PROPERTIES if each in given])})" if given else text


# encoding ::= `<` `{` `map` `=` dimensions `->` `(` (sum level-type),* `)` (`,` key `=` value)* `}` `>`
def _parse_encoding(parser: AttributeParser) -> Parameters:
    for token in ("<", "{", "map", "="):
        parser.expect(token)
    level_types: list[str] = []
    map = parser.affine_map_with_suffixes(lambda: level_types.append(_parse_level_type(parser)))
    details: dict[str, int | Attribute] = {}
    while parser.accept(",") and parser.token in _WIDTHS + _VALUES:
        key = parser.take()
        parser.expect("=")
        details[key] = parser.integer() if key in _WIDTHS else parser.attribute()
    parser.expect("}")
    parser.expect(">")
    return map, tuple(level_types), tuple(details.items())


def _spell_encoding(parameters: Parameters, spelling: Spelling) -> str:
    map: AffineMap = parameters[0]
    level_types, details = parameters[1], dict(parameters[2])
    dimensions = ", ".join([f"d{index}" for index in range(map.dim_count)])
    levels = ", ".join([f"{index} : {type}" for index, type in zip(map.results, level_types, strict=True)])
    parts = [f"map = ({dimensions}) -> ({levels})"]
    parts += [f"{key} = {details[key]}" for key in _WIDTHS if details.get(key)]
    parts += [f"{key} = {spelling.of_attribute(details[key])}" for key in _VALUES if key in details]
    return f"<{{ {', '.join(parts)} }}>"


hand_written("sparse_tensor.encoding", _parse_encoding, _spell_encoding, alias="sparse")
