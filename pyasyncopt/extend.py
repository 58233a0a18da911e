"""The public means to define dialects, patterns and passes: those that the built-in ones use."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyasyncopt.ir.constraints import (
    ANY_ATTR,
    ANY_FLOAT,
    ANY_INTEGER,
    ANY_MEMREF,
    ANY_REGION,
    ANY_TYPE,
    I64_ATTR,
    INDEX_TYPE,
    ONE_BLOCK,
    STRING_ATTR,
    UNIT_ATTR,
    AttrConstraint,
    TypeConstraint,
    exactly,
    of_family,
)
from pyasyncopt.ir.declarations import ALLOCATE, FREE, READ, WRITE, Effect, Optional, Variadic
from pyasyncopt.ir.dialect import Dialect
from pyasyncopt.ir.rules import SAME_OPERANDS_AND_RESULT_TYPE, all_types_match
from pyasyncopt.ir.traits import COMMUTATIVE, ISOLATED, NO_TERMINATOR, PURE, RECURSIVE_EFFECTS, TERMINATOR
from pyasyncopt.passes.context import PassContext
from pyasyncopt.passes.options import Option
from pyasyncopt.passes.table import ANY, PASSES, PassDef, PassFunction

__all__ = [
    "ALLOCATE",
    "ANY_ATTR",
    "ANY_FLOAT",
    "ANY_INTEGER",
    "ANY_MEMREF",
    "ANY_REGION",
    "ANY_TYPE",
    "COMMUTATIVE",
    "FREE",
    "I64_ATTR",
    "INDEX_TYPE",
    "ISOLATED",
    "NO_TERMINATOR",
    "ONE_BLOCK",
    "PURE",
    "READ",
    "RECURSIVE_EFFECTS",
    "SAME_OPERANDS_AND_RESULT_TYPE",
    "STRING_ATTR",
    "TERMINATOR",
    "UNIT_ATTR",
    "WRITE",
    "AttrConstraint",
    "Dialect",
    "Effect",
    "Option",
    "Optional",
    "PassContext",
    "TypeConstraint",
    "Variadic",
    "all_types_match",
    "define_pass",
    "exactly",
    "of_family",
]


def define_pass(
    name: str, summary: str, options: Sequence[Option] = (), *, anchor: str = ANY
) -> Callable[[PassFunction], PassFunction]:
    """A decorator that makes a function the pass `-name`. `anchor` is the op that it runs on, if not any."""

    def register(function: PassFunction) -> PassFunction:
        if name in PASSES:
            raise ValueError(f"there is a pass named '{name}' already")
        title = name.title().replace("-", "")
        PASSES[name] = PassDef(name, title, summary, options, anchor=anchor, function=function)
        return function

    return register
