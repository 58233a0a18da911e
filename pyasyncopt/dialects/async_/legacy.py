"""The old spellings of the `async` dialect."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.async_ import CREATE_GROUP, EXECUTE, GROUP, RUNTIME_ADD_REF, RUNTIME_DROP_REF
from pyasyncopt.dialects.async_.types import DIALECT
from pyasyncopt.dialects.legacy import old_custom_form, old_generic_form, once_read, renamed
from pyasyncopt.ir.attributes import (
    IntegerAttr,
)
from pyasyncopt.ir.diagnostics import error_at
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.types import I32, I64
from pyasyncopt.syntax.lexer import VALUE_NAME
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState

renamed(DIALECT, "region", EXECUTE)
renamed(DIALECT, "add_ref", RUNTIME_ADD_REF)
renamed(DIALECT, "drop_ref", RUNTIME_DROP_REF)

_GROUP_WITHOUT_SIZE: Final = (
    "'async.create_group' without a size is the syntax of MLIR 12, and has no single meaning today: write "
    "`async.create_group %size : !async.group`, with the number of members that will be added"
)


# `async.region` region attribute-dict? `:` `(` `)` `->` type
@old_custom_form(EXECUTE, written="async.region")
def read_region(parser: Parser, state: OpState) -> bool:
    parser.met_old_syntax = True
    state.add_region(parser.region())
    parser.optional_attribute_dict(state)
    parser.expect(":")
    state.result_types = parser.signature().results.copy()
    state.set_segments([0, 0])
    return True


# Nothing follows the name. It is refused once the file is read, like its generic form.
@old_custom_form(CREATE_GROUP)
def read_group_without_size(parser: Parser, state: OpState) -> bool:
    state.result_types = [GROUP]
    return "\n" in parser.text[state.offset : parser.start] or parser.token in ("}", "loc")


@once_read(CREATE_GROUP)
def refuse_group_without_size(op: Operation) -> None:
    if not op.operands:
        raise error_at(op.location, _GROUP_WITHOUT_SIZE)


# operand `{` `count` `=` integer `:` `i32` `}` `:` type
@old_custom_form(RUNTIME_ADD_REF, RUNTIME_DROP_REF)
def read_narrow_count(parser: Parser, state: OpState) -> bool:
    if parser.kind != VALUE_NAME:
        return False
    operand = parser.operand()
    parser.optional_attribute_dict(state)
    count = state.attributes.get("count")
    if not isinstance(count, IntegerAttr) or count.type is not I32:
        return False
    state.attributes["count"] = IntegerAttr.get(I64, count.value)
    state.operands = [parser.resolve(operand, parser.colon_type())]
    return True


@old_generic_form(RUNTIME_ADD_REF, RUNTIME_DROP_REF)
def widen_count(parser: Parser, state: OpState) -> None:
    count = state.attributes.get("count")
    if isinstance(count, IntegerAttr) and count.type is I32:
        state.attributes["count"] = IntegerAttr.get(I64, count.value)
