"""Old spellings of types and attributes."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from pyasyncopt.dialects.legacy import FormerNames
from pyasyncopt.ir.affine import AffineMap
from pyasyncopt.ir.attributes import DYNAMIC, AffineMapAttr, StridedLayoutAttr
from pyasyncopt.ir.dialect import Dialect
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.syntax.attribute_parser import AttributeParser
from pyasyncopt.syntax.lexer import END, STRING, unquote
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.symbol_parser import SymbolParser
from pyasyncopt.syntax.token_parser import TokenParser

T = TypeVar("T")


# `!t = type i32`
def read_type_alias(parser: TokenParser) -> Type:
    parser.advance()
    parser.met_old_syntax = True
    return parser.type()


# `offset` `:` extent `,` `strides` `:` `[` extent,* `]`
def read_strides(parser: AttributeParser, shape: list[int] | None) -> Attribute:
    parser.advance()
    parser.expect(":", "expected colon after `offset` keyword")
    offset = parser.extent()
    parser.expect(",", "expected comma after offset value")
    parser.expect("strides", "expected `strides` keyword after offset specification")
    parser.expect(":", "expected colon after `strides` keyword")
    strides = parser.delimited("[", parser.extent)
    parser.met_old_syntax = True
    if offset == 0 and shape is not None and DYNAMIC not in shape[1:] and strides == _contiguous_strides(shape):
        return AffineMapAttr.get(AffineMap.identity(len(shape)))
    return StridedLayoutAttr.get(offset, strides)


def _contiguous_strides(shape: list[int]) -> list[int]:
    strides = [1] * len(shape)
    for axis in range(len(shape) - 1, 0, -1):
        strides[axis - 1] = strides[axis] * shape[axis]
    return strides


# `#gpu<"dim x">`
def _read_quoted_attribute(parser: SymbolParser, dialect: Dialect) -> Attribute | None:
    family = dialect.attributes.get(unquote(parser.token).partition(" ")[0])
    if family is None:
        return None
    start = parser.base + parser.start + 1 + len(family.mnemonic)
    inner = Parser(parser.source, start, parser.base + parser.end - 1, False)
    inner.advance()
    parameters = family.parse_parameters(inner)
    if inner.kind != END:
        return None
    parser.met_old_syntax = True
    return family.get(*parameters)


def read_retired_type(parser: AttributeParser, dialect: Dialect) -> Type | None:
    return _read_retired(parser, (dialect.interface(FormerNames) or FormerNames()).types)


def read_retired_attribute(parser: AttributeParser, dialect: Dialect) -> Attribute | None:
    if parser.kind == STRING:
        return _read_quoted_attribute(parser, dialect)
    return _read_retired(parser, (dialect.interface(FormerNames) or FormerNames()).attributes)


def _read_retired(parser: AttributeParser, readers: dict[str, Callable[[AttributeParser], T]]) -> T | None:
    read = readers.get(parser.token)
    if read is None:
        return None
    parser.met_old_syntax = True
    parser.context_uses += 1
    parser.enter()
    parser.advance()
    found = read(parser)
    parser.leave()
    return found
