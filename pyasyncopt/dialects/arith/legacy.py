"""The old spellings of the `arith` dialect."""

from __future__ import annotations

from pyasyncopt.dialects.arith import CONSTANT, MAXIMUMF, MINIMUMF
from pyasyncopt.dialects.arith.attributes import DIALECT
from pyasyncopt.dialects.legacy import old_generic_form, renamed
from pyasyncopt.ir.attributes import (
    SymbolRefAttr,
)
from pyasyncopt.ir.dialect import find_op
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState

# These two always propagated NaN.
renamed(DIALECT, "maxf", MAXIMUMF)
renamed(DIALECT, "minf", MINIMUMF)


@old_generic_form(CONSTANT)
def upgrade_constant(parser: Parser, state: OpState) -> None:
    """`std.constant` also named functions."""
    if parser.met_old_syntax and isinstance(state.attributes.get("value"), SymbolRefAttr):
        state.definition = find_op("func.constant") or state.definition
