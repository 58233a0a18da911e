"""The old spellings of the `gpu` dialect."""

from __future__ import annotations

from contextlib import suppress

from pyasyncopt.dialects.gpu import (
    ALL_REDUCE,
    BLOCK_DIM,
    BLOCK_ID,
    GRID_DIM,
    LAUNCH,
    LAUNCH_FUNC,
    ROTATE,
    SHUFFLE,
    SUBGROUP_MMA_ELEMENTWISE,
    THREAD_ID,
)
from pyasyncopt.dialects.gpu.collectives import REDUCTION
from pyasyncopt.dialects.legacy import old_custom_form, old_generic_form, once_read
from pyasyncopt.dialects.legacy.generic import has_segments, old_segments
from pyasyncopt.dialects.legacy.keywords import enum_attribute, read_leading_keyword
from pyasyncopt.ir.attributes import (
    StringAttr,
)
from pyasyncopt.ir.diagnostics import DiagnosticError, error_at
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.types import I1, I32, FloatType
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState

old_custom_form(ALL_REDUCE)(read_leading_keyword)


@once_read(ALL_REDUCE)
def refuse_float_extremum(op: Operation) -> None:
    """The `max` or `min` of this `gpu.all_reduce` was read as that of integers."""
    for keyword in ("max", "min"):
        is_old = op.attributes.get("op") is REDUCTION.get(f"{keyword}si")
        if is_old and any(isinstance(type, FloatType) for type in op.operand_types):
            raise error_at(
                op.location,
                f"the old reduction '{keyword}' has no single meaning for floats: write '{keyword}imumf' if a NaN is "
                f"to propagate, or '{keyword}numf' if it is to be ignored",
            )


# value `,` offset `,` width mode `:` type
@old_custom_form(SHUFFLE)
def read_shuffle(parser: Parser, state: OpState) -> bool:
    operands = parser.operands()
    if len(operands) != 3 or parser.token not in ("xor", "up", "down", "idx"):
        return False
    state.attributes["mode"] = enum_attribute(state, "mode", parser.take())
    type = parser.colon_type()
    state.operands = parser.resolve_each(operands, [type, I32, I32], state.offset)
    state.result_types = [type, I1]
    return True


@old_generic_form(THREAD_ID, BLOCK_ID, BLOCK_DIM, GRID_DIM, ALL_REDUCE, SHUFFLE)
def upgrade_quoted_keyword(parser: Parser, state: OpState) -> None:
    for name in ("dimension", "mode", "op"):
        keyword = state.attributes.get(name)
        if isinstance(keyword, StringAttr) and name in state.definition.properties:
            with suppress(DiagnosticError):  # no release knew it, so today's complaint stands
                state.attributes[name] = enum_attribute(state, name, keyword.value)


@old_generic_form(SUBGROUP_MMA_ELEMENTWISE)
def upgrade_elementwise(parser: Parser, state: OpState) -> None:
    if "operation" in state.attributes and "opType" not in state.attributes:
        state.attributes["opType"] = state.attributes.pop("operation")


@old_generic_form(LAUNCH)
def upgrade_launch(parser: Parser, state: OpState) -> None:
    sizes = old_segments(state, 8)
    if not has_segments(state) and len(state.operands) in (6, 7):
        sizes = [0, *[1] * 6, len(state.operands) - 6]
    if sizes:
        state.set_segments([*sizes[:7], 0, 0, 0, sizes[7]])


@old_generic_form(LAUNCH_FUNC)
def upgrade_launch_func(parser: Parser, state: OpState) -> None:
    sizes = old_segments(state, 8, 9)
    if parser.met_old_syntax and not has_segments(state) and len(state.operands) >= 6 and not state.result_types:
        sizes = [0, *[1] * 6, len(state.operands) - 6]
    if sizes:
        shared_memory = sizes[7] if len(sizes) == 9 else 0
        state.set_segments([*sizes[:7], 0, 0, 0, shared_memory, sizes[-1], 0])


# value `,` offset `,` width attribute-dict? `:` type. The offset and the width were values, which had to be constants.
@old_custom_form(ROTATE)
def read_rotate(parser: Parser, state: OpState) -> bool:
    operands = parser.operands()
    if len(operands) != 3:
        return False
    parser.optional_attribute_dict(state)
    type = parser.colon_type()
    state.operands = parser.resolve_each(operands, [type, I32, I32], state.offset)
    state.result_types = [type, I1]
    return ROTATE.operands[0].constraint.accepts(type)  # no release took another


@once_read(ROTATE)
def adopt_rotation(op: Operation) -> None:
    constants = [operand.constant for operand in op.operands[1:]]
    if len(constants) == 2 and constants[0] is not None and constants[1] is not None:
        op.attributes.update(offset=constants[0], width=constants[1])
        op.set_operands(op.operands[:1])
