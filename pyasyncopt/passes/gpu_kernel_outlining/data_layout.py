"""Reads the `data-layout-str` option."""

from __future__ import annotations

from pyasyncopt.dialects.foreign.dlti import DATA_LAYOUT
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
    DATA_LAYOUT.parse_parameters(parser)  # for its errors, since any text passes as an attribute
    if parser.kind != END:
        raise parser.error("expected the end of the data layout")
    parser.seek(0)
    return parser.attribute()
