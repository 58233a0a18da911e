"""Old keywords: those that were strings, and those whose meaning was later split in two."""

from __future__ import annotations

from collections.abc import Container
from typing import Final

from pyasyncopt.ir.diagnostics import DiagnosticError, error_at
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.locations import Source
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.quoting import quote
from pyasyncopt.ir.types import FloatType
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState

RENAMED_KEYWORDS: Final = {"max": "maxsi", "min": "minsi", "maxf": "maximumf", "minf": "minimumf"}


def read_renamed(parser: Parser, found: tuple[str, Container[str]]) -> str | None:
    """`found` is a keyword, and the ones that are allowed in its place today."""
    keyword, allowed = found
    current = RENAMED_KEYWORDS.get(keyword)
    if current is None or current not in allowed:
        return None
    parser.met_old_syntax = True
    return current


def refuse_float_extremum(op: Operation) -> None:
    """The `max` or `min` of this `gpu.all_reduce` was read as that of integers."""
    from pyasyncopt.dialects.gpu.collectives import REDUCTION

    for keyword in ("max", "min"):
        is_old = op.attributes.get("op") is REDUCTION.get(RENAMED_KEYWORDS[keyword])
        if is_old and any(isinstance(type, FloatType) for type in op.operand_types):
            raise error_at(
                op.location,
                f"the old reduction '{keyword}' has no single meaning for floats: write '{keyword}imumf' if a NaN is "
                f"to propagate, or '{keyword}numf' if it is to be ignored",
            )


def enum_attribute(state: OpState, name: str, keyword: str) -> Attribute:
    """The value of the op's property `name` that `keyword` stands for."""
    parser = Parser(Source("", keyword), 0, len(keyword), False)
    try:
        parser.advance()
        return parser.constrained_attribute(name, state.definition.properties[name])
    except DiagnosticError:
        raise error_at(state.location, f"'{state.definition.name}' op has no {name} {quote(keyword)}") from None
