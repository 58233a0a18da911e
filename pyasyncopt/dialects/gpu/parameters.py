"""Reads the parameters of the dialect's attributes."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.dialect import AttrDef, DialectAttr
from pyasyncopt.ir.interned import Attribute

if TYPE_CHECKING:
    from pyasyncopt.syntax.attribute_parser import AttributeParser

A = TypeVar("A", bound=Attribute)
T = TypeVar("T")


def parameter(parser: AttributeParser, read: Callable[[], T], owner: str, name: str, kind: str) -> T:
    """What `read` gives. Its failure gains a second error, which says what the parameter should have been."""
    try:
        return read()
    except DiagnosticError as failure:
        summary = parser.custom_error(f"failed to parse {owner} parameter '{name}' which is to be a `{kind}`")
        raise parser.also(failure, summary) from None


def attribute_parameter(parser: AttributeParser, kind: type[A], owner: str, name: str) -> A:
    def read() -> A:
        start = parser.start
        found = parser.attribute()
        if not isinstance(found, kind):
            raise parser.custom_error("invalid kind of attribute specified", start)
        return found

    return parameter(parser, read, owner, name, kind.__name__)


def member_of(parser: AttributeParser, family: AttrDef) -> DialectAttr:
    """An attribute of `family`, with or without its mnemonic."""
    if not parser.token.startswith("#"):
        return family.get(*family.parse_parameters(parser))
    start = parser.start
    found = parser.attribute()
    if not isinstance(found, DialectAttr) or found.definition is not family:
        raise parser.custom_error("invalid kind of attribute specified", start)
    return found


# struct ::= name `=` value (`,` name `=` value)*
def struct(parser: AttributeParser, readers: dict[str, Callable[[], object]], needs_all: bool) -> dict[str, object]:
    """Parameters by name, in any order."""
    found: dict[str, object] = {}
    while True:
        name = parser.optional_keyword()
        if name is None:
            raise parser.also(
                parser.custom_error("expected valid keyword"),
                parser.custom_error("expected a parameter name in struct"),
            )
        parser.expect("=")
        if name in found or name not in readers:
            raise parser.custom_error(f"duplicate or unknown struct parameter name: {name}")
        found[name] = readers[name]()
        if needs_all and len(found) < len(readers):
            parser.expect(",")
        elif needs_all or not parser.accept(","):
            return found
