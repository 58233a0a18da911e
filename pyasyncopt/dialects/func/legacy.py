"""The old spellings of the `func` dialect."""

from __future__ import annotations

from pyasyncopt.dialects.func import FUNC
from pyasyncopt.dialects.legacy import old_custom_form
from pyasyncopt.ir.attributes import (
    StringAttr,
)
from pyasyncopt.ir.symbols import VISIBILITY
from pyasyncopt.syntax.lexer import SYMBOL_NAME
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState


# A declaration without a visibility was private.
@old_custom_form(FUNC, written="func")
@old_custom_form(FUNC, written="builtin.func")
def read_function(parser: Parser, state: OpState) -> bool:
    parser.met_old_syntax |= parser.kind == SYMBOL_NAME or parser.token in ("public", "private", "nested")
    parser.op_syntax(state)
    if state.regions[0].is_empty:
        state.attributes.setdefault(VISIBILITY, StringAttr.get("private"))
    return True
