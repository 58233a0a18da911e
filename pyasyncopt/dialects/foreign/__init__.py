"""The syntax of some attributes of mlir-opt's other dialects, one module for each dialect.

They stay text, and are not checked. Their syntax serves to write that text as mlir-opt does, so that the spellings of
one attribute are equal. Text that does not fit it is kept as it was written.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.builtin import DIALECT as BUILTIN
from pyasyncopt.ir.dialect import foreign_syntaxes
from pyasyncopt.ir.families import AttrDef, Parameters
from pyasyncopt.ir.interned import Spelling

if TYPE_CHECKING:
    from pyasyncopt.ir.parameters import Declared
    from pyasyncopt.syntax.attribute_parser import AttributeParser

STRUCT: Final = "`<` struct(params) `>`"
OPTIONAL_STRUCT: Final = "(`<` struct(params)^ `>`)?"


def declared(name: str, syntax: str, /, **parameters: Declared) -> AttrDef:
    foreign_syntaxes[name] = AttrDef(BUILTIN, name.partition(".")[2], parameters=parameters, syntax=syntax, name=name)
    return foreign_syntaxes[name]


def hand_written(
    name: str,
    parse: Callable[[AttributeParser], Parameters],
    spell: Callable[[Parameters, Spelling], str],
    alias: str = "",
) -> AttrDef:
    foreign_syntaxes[name] = AttrDef(BUILTIN, name.partition(".")[2], parse, spell, name=name, alias=alias)
    return foreign_syntaxes[name]
