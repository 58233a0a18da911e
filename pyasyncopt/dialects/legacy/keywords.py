"""Old keywords: those that were strings, and those whose meaning was later split in two."""

from __future__ import annotations

from collections.abc import Container
from typing import Final

from pyasyncopt.ir.diagnostics import DiagnosticError, error_at
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.locations import Source
from pyasyncopt.ir.quoting import quote
from pyasyncopt.syntax.lexer import STRING, unquote
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState
from pyasyncopt.syntax.token_parser import TokenParser

_RENAMED: Final = {"max": "maxsi", "min": "minsi", "maxf": "maximumf", "minf": "minimumf"}
# Unlike the ops and the atomics of those names, the reductions of vectors ignored NaN.
_RENAMED_REDUCTIONS: Final = {**_RENAMED, "maxf": "maxnumf", "minf": "minnumf"}


def renamed_keyword(parser: TokenParser, keyword: str, allowed: Container[str]) -> str | None:
    current = (_RENAMED if "assign" in allowed else _RENAMED_REDUCTIONS).get(keyword)
    if current is None or current not in allowed:
        return None
    parser.met_old_syntax = True
    return current


def read_leading_keyword(parser: Parser, state: OpState) -> bool:
    """The old custom form of an op whose first word was renamed."""
    current = _RENAMED.get(unquote(parser.token) if parser.kind == STRING else parser.token)
    if current is None:
        return False
    parser.token = f'"{current}"' if parser.kind == STRING else current
    parser.op_syntax(state)
    return True


def enum_attribute(state: OpState, name: str, keyword: str) -> Attribute:
    """The value of the op's property `name` that `keyword` stands for."""
    parser = Parser(Source("", keyword), 0, len(keyword), False)
    try:
        parser.advance()
        return parser.constrained_attribute(name, state.definition.properties[name])
    except DiagnosticError:
        raise error_at(state.location, f"'{state.definition.name}' op has no {name} {quote(keyword)}") from None
