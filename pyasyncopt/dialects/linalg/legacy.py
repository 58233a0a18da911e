"""The old spellings of the `linalg` dialect."""

from __future__ import annotations

from pyasyncopt.dialects.legacy import old_custom_form, old_generic_form
from pyasyncopt.dialects.legacy.generic import has_segments
from pyasyncopt.dialects.linalg import FILL
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.dialect import find_op
from pyasyncopt.ir.operation import Region
from pyasyncopt.ir.shaped import ShapedType
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState


# `(` value `,` output `)` attribute-dict? `:` type `,` type (`->` type)?. MLIR 12 had the output first.
@old_custom_form(FILL)
def read_fill(parser: Parser, state: OpState) -> bool:
    if parser.token != "(":
        return False
    start = parser.start
    operands = parser.delimited_operands("(", 2)
    parser.optional_attribute_dict(state)
    state.operands = parser.resolve_each(operands, parser.colon_types(), start)
    if isinstance(state.operands[0].type, ShapedType) and not isinstance(state.operands[1].type, ShapedType):
        state.operands.reverse()
    state.result_types = parser.optional_arrow_types()
    state.set_segments([1, 1])
    scalar = state.operands[0].type
    body = state.add_region(Region()).add_block([scalar, scalar], state.location)
    terminator = find_op("linalg.yield")
    assert terminator is not None
    Builder.at_end(body, state.location).create(terminator, body.arguments[:1], [])
    return True


@old_generic_form(FILL)
def upgrade_fill(parser: Parser, state: OpState) -> None:
    if not has_segments(state) and len(state.operands) == 2:
        state.set_segments([1, 1])
