"""Tells the spaces between pass options from those inside quotes or braces. pyparsing is slow to import."""

from __future__ import annotations

from typing import Final

import pyparsing as pp

# options ::= word*;  word ::= (plain | quoted | `{` balanced `}`)+, with no space between the pieces
_PIECE: Final = pp.Regex(r"\"[^\"]*\"|'[^']*'|[^\s{\"']+") | pp.nested_expr("{", "}")
_OPTIONS: Final = pp.ZeroOrMore(pp.original_text_for(_PIECE + pp.ZeroOrMore(~pp.White() + _PIECE))).parse_with_tabs()


def split_options(options: str) -> list[str]:
    """Raises `ValueError` at a quote or brace that is not closed."""
    try:
        return list(_OPTIONS.parse_string(options, parse_all=True))
    except pp.ParseBaseException as error:
        raise ValueError(f"<Pass-Options-Parser>: expected an option at '{options[error.loc :]}'") from None
