"""Old generic forms: the names of ops, and the names and kinds of what are now their properties."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Final

from pyasyncopt.dialects.legacy.keywords import enum_attribute
from pyasyncopt.dialects.legacy.names import BODY_ENDS, current_name
from pyasyncopt.ir.attributes import (
    DYNAMIC,
    AffineMapAttr,
    ArrayAttr,
    DenseArrayAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    i32_array,
    i64_array,
)
from pyasyncopt.ir.definition import SEGMENT_SIZES, OpDef
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.dialect import find_op, foreign_op
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.shaped import MemRefType, ShapedType
from pyasyncopt.ir.symbols import VISIBILITY
from pyasyncopt.ir.traits import FUNCTION, SEGMENTED
from pyasyncopt.ir.types import I32, I64
from pyasyncopt.syntax.lexer import END
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState

_MOST_SEGMENTS: Final = 1 << 20  # a splat can claim any length
_BUILTIN_NAMES: Final = ("func", "module", "unrealized_conversion_cast")

# In the order of their old numbers.
_ATOMIC_KINDS: Final = "addf addi assign maximumf maxs maxu minimumf mins minu mulf muli ori andi"


def find_renamed(parser: Parser, name: str) -> OpDef | None:
    """`name` is of no known op. The parser stands at the operands."""
    if name == "gpu.module_end" or (name in BODY_ENDS and parser.met_old_syntax):
        parser.met_old_syntax = True
        return foreign_op(name)
    current = current_name(name)
    if current is None or (name not in _BUILTIN_NAMES and "." not in name):
        return None
    may_be_foreign = parser.allow_unregistered and (name in _BUILTIN_NAMES or name.startswith("std."))
    if may_be_foreign and not parser.met_old_syntax and not (name == "func" and _has_name_and_type(parser)):
        return None
    parser.met_old_syntax = True
    return find_op(current)


def _has_name_and_type(parser: Parser) -> bool:
    """Looks past the op's region, at its attributes."""
    start, depth = parser.start, 0
    outermost: set[str] = set()
    with suppress(DiagnosticError):  # the body of a foreign attribute need not be made of tokens
        while parser.kind != END and (depth or parser.token != ":"):
            depth += (parser.token in ("(", "{")) - (parser.token in (")", "}"))
            if depth == 1:
                outermost.add(parser.token)
            parser.advance()
    parser.seek(start)
    return {"sym_name", "type"} <= outermost


def upgrade_attributes(parser: Parser, state: OpState) -> None:
    """`state` is of a known op that was written without `<{...}>`."""
    before = state.attributes.copy()
    for upgrade in (_upgrade_segments, _upgrade_function, _UPGRADES.get(state.definition.name)):
        if upgrade is not None:
            upgrade(parser, state)
            parser.met_old_syntax |= state.attributes != before


def _upgrade_segments(parser: Parser, state: OpState) -> None:
    sizes = _dense_integers(state.attributes.get("operand_segment_sizes"))
    if sizes is not None and state.definition.traits & SEGMENTED and (state.operands or not any(sizes)):
        del state.attributes["operand_segment_sizes"]
        state.set_segments(sizes)


def _upgrade_function(parser: Parser, state: OpState) -> None:
    if state.definition.traits & FUNCTION and "function_type" not in state.attributes and "type" in state.attributes:
        state.attributes["function_type"] = state.attributes.pop("type")
        if state.regions and state.regions[0].is_empty:
            state.attributes.setdefault(VISIBILITY, StringAttr.get("private"))


def _dense_integers(attribute: Attribute | None) -> list[int] | None:
    if not isinstance(attribute, DenseElementsAttr) or attribute.type.element is not I32:
        return None
    count = attribute.type.element_count
    if count > _MOST_SEGMENTS:
        return None
    return list(attribute.values) * count if attribute.is_splat else list(attribute.values)


def _has_segments(state: OpState) -> bool:
    return SEGMENT_SIZES in state.attributes or "operand_segment_sizes" in state.attributes


def _old_segments(parser: Parser, state: OpState) -> list[int]:
    sizes = state.attributes.get(SEGMENT_SIZES)
    return list(sizes.values) if parser.met_old_syntax and isinstance(sizes, DenseArrayAttr) else []


def _upgrade_quoted_keyword(parser: Parser, state: OpState) -> None:
    for name in ("dimension", "mode", "op"):
        keyword = state.attributes.get(name)
        if isinstance(keyword, StringAttr) and name in state.definition.properties:
            with suppress(DiagnosticError):  # no release knew it, so today's complaint stands
                state.attributes[name] = enum_attribute(state, name, keyword.value)


def _upgrade_elementwise(parser: Parser, state: OpState) -> None:
    if "operation" in state.attributes and "opType" not in state.attributes:
        state.attributes["opType"] = state.attributes.pop("operation")


def _upgrade_constant(parser: Parser, state: OpState) -> None:
    """`std.constant` also named functions."""
    if parser.met_old_syntax and isinstance(state.attributes.get("value"), SymbolRefAttr):
        state.definition = find_op("func.constant") or state.definition


def _widen_count(parser: Parser, state: OpState) -> None:
    count = state.attributes.get("count")
    if isinstance(count, IntegerAttr) and count.type is I32:
        state.attributes["count"] = IntegerAttr.get(I64, count.value)


def _upgrade_allocation(parser: Parser, state: OpState) -> None:
    if parser.met_old_syntax and not _has_segments(state) and state.result_types:
        type = state.result_types[0]
        sizes = min(type.dynamic_count if isinstance(type, MemRefType) else 0, len(state.operands))
        state.set_segments([sizes, len(state.operands) - sizes])


def _upgrade_launch(parser: Parser, state: OpState) -> None:
    sizes = _old_segments(parser, state)
    if not _has_segments(state) and len(state.operands) in (6, 7):
        sizes = [0, *[1] * 6, len(state.operands) - 6]
    if len(sizes) == 8:
        state.set_segments([*sizes[:7], 0, 0, 0, sizes[7]])


def _upgrade_launch_func(parser: Parser, state: OpState) -> None:
    sizes = _old_segments(parser, state)
    if parser.met_old_syntax and not _has_segments(state) and len(state.operands) >= 6 and not state.result_types:
        sizes = [0, *[1] * 6, len(state.operands) - 6]
    if len(sizes) in (8, 9):
        shared_memory = sizes[7] if len(sizes) == 9 else 0
        state.set_segments([*sizes[:7], 0, 0, 0, shared_memory, sizes[-1], 0])


def _upgrade_fill(parser: Parser, state: OpState) -> None:
    if not _has_segments(state) and len(state.operands) == 2:
        state.set_segments([1, 1])


def _upgrade_static_lists(parser: Parser, state: OpState) -> None:
    for name in ("static_offsets", "static_sizes", "static_strides"):
        entries = state.attributes.get(name)
        if isinstance(entries, ArrayAttr):
            values = [entry.value for entry in entries.values if isinstance(entry, IntegerAttr)]
            if len(values) == len(entries.values):
                is_sizes = name == "static_sizes"
                state.attributes[name] = i64_array([DYNAMIC if is_sizes and value == -1 else value for value in values])


def _upgrade_switch(parser: Parser, state: OpState) -> None:
    sizes = _dense_integers(state.attributes.get("case_operand_segments"))
    if sizes is not None:
        state.attributes["case_operand_segments"] = i32_array(sizes)
    elif "case_operand_segments" not in state.attributes and len(groups := _old_segments(parser, state)) == 3:
        # MLIR 13 said where the operands of each case start.
        starts = _dense_integers(state.attributes.pop("case_operand_offsets", None)) or []
        ends = [*starts[1:], groups[2]]
        state.attributes["case_operand_segments"] = i32_array([end - at for at, end in zip(starts, ends, strict=False)])


def _upgrade_affine_for(parser: Parser, state: OpState) -> None:
    lower, upper = state.attributes.get("lower_bound"), state.attributes.get("upper_bound")
    if isinstance(lower, AffineMapAttr) and isinstance(upper, AffineMapAttr) and not _has_segments(state):
        state.attributes["lowerBoundMap"] = state.attributes.pop("lower_bound")
        state.attributes["upperBoundMap"] = state.attributes.pop("upper_bound")
        sizes = [bound.value.dim_count + bound.value.symbol_count for bound in (lower, upper)]
        state.set_segments([*sizes, len(state.operands) - sum(sizes)])


def _upgrade_expand_shape(parser: Parser, state: OpState) -> None:
    result = state.result_types[0] if state.result_types else None
    if "static_output_shape" not in state.attributes and isinstance(result, ShapedType):
        state.attributes["static_output_shape"] = i64_array(list(result.shape))


def _upgrade_assume_alignment(parser: Parser, state: OpState) -> None:
    if not state.result_types and state.operands:
        state.result_types = [state.operands[0].type]


def _renumbered(kind: Attribute) -> Attribute:
    from pyasyncopt.dialects.memref.atomics import ATOMIC_RMW_KIND

    keywords = _ATOMIC_KINDS.split()
    if isinstance(kind, IntegerAttr) and 0 <= kind.value < len(keywords):
        return ATOMIC_RMW_KIND.get(keywords[kind.value])
    return kind


def _renumber_atomic_kind(parser: Parser, state: OpState) -> None:
    if parser.met_old_syntax and "kind" in state.attributes:
        state.attributes["kind"] = _renumbered(state.attributes["kind"])


def _renumber_reductions(parser: Parser, state: OpState) -> None:
    kinds = state.attributes.get("reductions")
    if parser.met_old_syntax and isinstance(kinds, ArrayAttr):
        state.attributes["reductions"] = ArrayAttr.get([_renumbered(kind) for kind in kinds.values])


_UPGRADES: Final[dict[str, Callable[[Parser, OpState], None]]] = {
    "affine.for": _upgrade_affine_for,
    "affine.parallel": _renumber_reductions,
    "arith.constant": _upgrade_constant,
    "async.runtime.add_ref": _widen_count,
    "async.runtime.drop_ref": _widen_count,
    "cf.switch": _upgrade_switch,
    **{f"gpu.{name}": _upgrade_quoted_keyword for name in ("thread_id", "block_id", "block_dim", "grid_dim")},
    "gpu.all_reduce": _upgrade_quoted_keyword,
    "gpu.shuffle": _upgrade_quoted_keyword,
    "gpu.subgroup_mma_elementwise": _upgrade_elementwise,
    "gpu.launch": _upgrade_launch,
    "gpu.launch_func": _upgrade_launch_func,
    "linalg.fill": _upgrade_fill,
    "memref.alloc": _upgrade_allocation,
    "memref.alloca": _upgrade_allocation,
    "memref.assume_alignment": _upgrade_assume_alignment,
    "memref.atomic_rmw": _renumber_atomic_kind,
    "memref.expand_shape": _upgrade_expand_shape,
    "memref.reinterpret_cast": _upgrade_static_lists,
    "memref.subview": _upgrade_static_lists,
}
