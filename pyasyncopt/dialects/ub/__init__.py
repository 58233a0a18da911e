"""The `ub` dialect: poison values and unreachable code."""

from __future__ import annotations

from typing import Final

from pyasyncopt.ir.constraints import ANY_TYPE, AttrConstraint
from pyasyncopt.ir.dialect import Dialect, is_unexplained
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.locations import Location
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.traits import CONSTANT, PURE, TERMINATOR

DIALECT: Final = Dialect("ub")

POISON_VALUE: Final = DIALECT.attribute("poison").get()

# Another dialect may define a kind of poison of its own.
_ANY_POISON: Final = AttrConstraint(
    "PoisonAttrInterface instance", lambda value: value is POISON_VALUE or is_unexplained(value)
)

POISON: Final = DIALECT.op(
    "poison",
    summary="A value that must not decide anything",
    results={"result": ANY_TYPE},
    properties={"value": _ANY_POISON.defaulting_to(POISON_VALUE)},
    traits=CONSTANT | PURE,
    syntax="attr-dict (`<` $value^ `>`)? `:` type($result)",
)

UNREACHABLE: Final = DIALECT.op(
    "unreachable", summary="Ends a block that is never reached", traits=TERMINATOR, syntax="attr-dict"
)


def _materialize(value: Attribute, type: Type, location: Location) -> Operation | None:
    return Operation(POISON, location, [], [type], {"value": value}) if value is POISON_VALUE else None


DIALECT.materialize_constant = _materialize
