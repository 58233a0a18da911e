"""Reads the `data-layout-str` option."""

from __future__ import annotations

from pyasyncopt.ir.attributes import OpaqueAttr
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.locations import Source
from pyasyncopt.syntax.attribute_parser import AttributeParser
from pyasyncopt.syntax.lexer import END


# data-layout ::= `#dlti.dl_spec` `<` (entry (`,` entry)*)? `>`
def parse_data_layout(text: str) -> Attribute:
    """The layout as a foreign attribute, spelled as mlir-opt would print it."""
    parser = AttributeParser(Source("data-layout-str", text), 0, len(text), allow_unregistered=True)
    parser.seek(0)
    if not parser.accept("#dlti.dl_spec"):
        raise parser.error("expected a data layout, as in '#dlti.dl_spec<index = 32 : i32>'")
    entries = parser.delimited("<", lambda: _entry(parser))
    if parser.kind != END:
        raise parser.error("expected the end of the data layout")
    return OpaqueAttr.get("dlti", f"dl_spec<{', '.join(entries)}>")


# entry ::= key `=` attribute | `#dlti.dl_entry` `<` key `,` attribute `>`
# key   ::= type | string
def _entry(parser: AttributeParser) -> str:
    is_wrapped = parser.accept("#dlti.dl_entry")
    if is_wrapped:
        parser.expect("<")
    key = parser.attribute()
    parser.expect("," if is_wrapped else "=")
    value = parser.attribute()
    if is_wrapped:
        parser.expect(">")
    return f"{key} = {value}"
