"""Old keywords: those that were strings, and those whose meaning was later split in two."""

from __future__ import annotations

from pyasyncopt.ir.diagnostics import DiagnosticError, error_at
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.locations import Source
from pyasyncopt.ir.quoting import quote
from pyasyncopt.ir.types import FloatType
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState


def current_reduction(keyword: str, type: Type, state: OpState) -> str:
    """Of `gpu.all_reduce`."""
    if keyword not in ("max", "min"):
        return keyword
    if isinstance(type, FloatType):
        raise error_at(
            state.location,
            f"the old reduction '{keyword}' has no single meaning for floats: write '{keyword}imumf' if a NaN is to "
            f"propagate, or '{keyword}numf' if it is to be ignored",
        )
    return keyword + "si"


def current_atomic_kind(keyword: str) -> str:
    return {"maxf": "maximumf", "minf": "minimumf"}.get(keyword, keyword)


def enum_attribute(state: OpState, name: str, keyword: str) -> Attribute:
    """The value of the op's property `name` that `keyword` stands for."""
    parser = Parser(Source("", keyword), 0, len(keyword), False)
    try:
        parser.advance()
        return parser.constrained_attribute(name, state.definition.properties[name])
    except DiagnosticError:
        raise error_at(state.location, f"'{state.definition.name}' op has no {name} {quote(keyword)}") from None
