"""The old spellings of the `affine` dialect."""

from __future__ import annotations

from pyasyncopt.dialects.affine import DELINEARIZE_INDEX, FOR, PARALLEL, YIELD
from pyasyncopt.dialects.affine.dialect import DIALECT
from pyasyncopt.dialects.legacy import old_generic_form, renamed
from pyasyncopt.dialects.legacy.generic import has_segments
from pyasyncopt.dialects.memref.legacy import renumbered
from pyasyncopt.ir.attributes import (
    DYNAMIC,
    AffineMapAttr,
    ArrayAttr,
    i64_array,
)
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState

renamed(DIALECT, "terminator", YIELD)


@old_generic_form(FOR)
def upgrade_affine_for(parser: Parser, state: OpState) -> None:
    lower, upper = state.attributes.get("lower_bound"), state.attributes.get("upper_bound")
    if isinstance(lower, AffineMapAttr) and isinstance(upper, AffineMapAttr) and not has_segments(state):
        state.attributes["lowerBoundMap"] = state.attributes.pop("lower_bound")
        state.attributes["upperBoundMap"] = state.attributes.pop("upper_bound")
        sizes = [bound.value.dim_count + bound.value.symbol_count for bound in (lower, upper)]
        state.set_segments([*sizes, len(state.operands) - sum(sizes)])


@old_generic_form(PARALLEL)
def renumber_reductions(parser: Parser, state: OpState) -> None:
    kinds = state.attributes.get("reductions")
    if parser.met_old_syntax and isinstance(kinds, ArrayAttr):
        state.attributes["reductions"] = ArrayAttr.get([renumbered(kind) for kind in kinds.values])


@old_generic_form(DELINEARIZE_INDEX)
def upgrade_basis(parser: Parser, state: OpState) -> None:
    """The whole basis was operands."""
    if len(state.operands) == len(state.result_types) + 1:
        state.attributes.setdefault("static_basis", i64_array([DYNAMIC] * len(state.result_types)))
