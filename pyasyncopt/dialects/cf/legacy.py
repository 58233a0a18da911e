"""The old spellings of the `cf` dialect."""

from __future__ import annotations

from pyasyncopt.dialects.cf import SWITCH
from pyasyncopt.dialects.legacy import old_generic_form
from pyasyncopt.dialects.legacy.generic import dense_integers, old_segments
from pyasyncopt.ir.attributes import (
    i32_array,
)
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState


@old_generic_form(SWITCH)
def upgrade_switch(parser: Parser, state: OpState) -> None:
    sizes = dense_integers(state.attributes.get("case_operand_segments"))
    if sizes is not None:
        state.attributes["case_operand_segments"] = i32_array(sizes)
    elif (
        "case_operand_segments" not in state.attributes and parser.met_old_syntax and (groups := old_segments(state, 3))
    ):
        # MLIR 13 said where the operands of each case start.
        starts = dense_integers(state.attributes.pop("case_operand_offsets", None)) or []
        ends = [*starts[1:], groups[2]]
        state.attributes["case_operand_segments"] = i32_array([end - at for at, end in zip(starts, ends, strict=False)])
