"""The `builtin` dialect: the module, and the cast that stands in during a conversion."""

from __future__ import annotations

from typing import Final

from pyasyncopt.ir.constraints import ANY_TYPE, ONE_BLOCK, STRING_ATTR, SYMBOL_NAME_ATTR
from pyasyncopt.ir.declarations import Variadic
from pyasyncopt.ir.dialect import Dialect
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.traits import (
    AFFINE_SCOPE,
    GRAPH_REGIONS,
    ISOLATED,
    NO_REGION_ARGUMENTS,
    NO_TERMINATOR,
    PURE,
    SINGLE_BLOCK,
    SYMBOL,
    SYMBOL_TABLE,
)

DIALECT: Final = Dialect("builtin")

MODULE_TRAITS: Final = (
    SYMBOL | SYMBOL_TABLE | ISOLATED | SINGLE_BLOCK | NO_TERMINATOR | NO_REGION_ARGUMENTS | GRAPH_REGIONS
)

MODULE: Final = DIALECT.op(
    "module",
    summary="A symbol table that holds other ops",
    properties={"sym_name": SYMBOL_NAME_ATTR.optional(), "sym_visibility": STRING_ATTR.optional()},
    regions={"bodyRegion": ONE_BLOCK},
    traits=MODULE_TRAITS | AFFINE_SCOPE,
    syntax="($sym_name^)? attr-dict-with-keyword $bodyRegion",
    default_dialect="builtin",
)


@MODULE.verifier
def verify_module(op: Operation) -> None:
    for name in sorted(op.attributes):
        if "." not in name and name not in MODULE.properties:
            raise op.error(f"can only contain attributes with dialect-prefixed names, found: '{name}'")


UNREALIZED_CONVERSION_CAST: Final = DIALECT.op(
    "unrealized_conversion_cast",
    summary="Stands between the old and new types in an unfinished conversion",
    operands={"inputs": Variadic(ANY_TYPE)},
    results={"outputs": Variadic(ANY_TYPE)},
    traits=PURE,
    syntax="($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict",
)


@UNREALIZED_CONVERSION_CAST.local_verifier
def verify_cast(op: Operation) -> None:
    if not op.results:
        raise op.error("expected at least one result for cast operation")


@UNREALIZED_CONVERSION_CAST.folder
def fold_cast(op: Operation, constants: list[Attribute | None]) -> list[Value] | None:
    """A cast to the same types, or back to what the cast before it came from, is no cast."""
    if op.operand_types == op.result_types:
        return op.operands.copy()
    earlier = op.operands[0].defined_by(UNREALIZED_CONVERSION_CAST) if op.operands else None
    if earlier is not None and earlier.results == op.operands and earlier.operand_types == op.result_types:
        return earlier.operands.copy()
    return None
