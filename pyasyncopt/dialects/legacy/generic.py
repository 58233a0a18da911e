"""Old generic forms: the names of ops, and the names and kinds of what are now their properties."""

from __future__ import annotations

from contextlib import suppress
from typing import Final

from pyasyncopt.dialects.legacy import OldForms
from pyasyncopt.dialects.legacy.names import BODY_ENDS, former_op
from pyasyncopt.ir.attributes import (
    DenseArrayAttr,
    DictionaryAttr,
    StringAttr,
)
from pyasyncopt.ir.definition import SEGMENT_SIZES, OpDef
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.dialect import foreign_op
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.symbols import VISIBILITY
from pyasyncopt.ir.traits import FOREIGN, FUNCTION, SEGMENTED
from pyasyncopt.ir.types import I32
from pyasyncopt.syntax.lexer import END
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState

_MOST_SEGMENTS: Final = 1 << 20  # a splat can claim any length
_BUILTIN_NAMES: Final = ("func", "module", "unrealized_conversion_cast")


def find_renamed(parser: Parser, name: str) -> OpDef | None:
    """`name` is of no known op. The parser stands at the operands."""
    if name == "gpu.module_end" or (name in BODY_ENDS and parser.met_old_syntax):
        parser.met_old_syntax = True
        return foreign_op(name)
    former = former_op(name) if name in _BUILTIN_NAMES or "." in name else None
    if former is None:
        return None
    may_be_foreign = parser.allow_unregistered and (name in _BUILTIN_NAMES or name.startswith("std."))
    if may_be_foreign and not parser.met_old_syntax and not (name == "func" and _has_name_and_type(parser)):
        return None
    parser.met_old_syntax = True
    return former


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


def upgrade_generic_op(parser: Parser, state: OpState) -> None:
    """Leaves `state` as it is, for today's checks, unless something in it is old."""
    if state.definition.traits & FOREIGN:
        return
    written, properties = state.attributes, state.properties
    merged = {**written, **properties.entries} if isinstance(properties, DictionaryAttr) else written
    state.attributes = merged.copy()
    for upgrade in (
        _upgrade_segments,
        _upgrade_function,
        *(state.definition.interface(OldForms) or OldForms()).upgrades,
    ):
        upgrade(parser, state)
        parser.met_old_syntax |= state.attributes != merged
    if state.attributes == merged:
        state.attributes = written
    else:
        state.properties = None


def _upgrade_segments(parser: Parser, state: OpState) -> None:
    sizes = dense_integers(state.attributes.get("operand_segment_sizes"))
    if sizes is not None and state.definition.traits & SEGMENTED and (state.operands or not any(sizes)):
        del state.attributes["operand_segment_sizes"]
        state.set_segments(sizes)


def _upgrade_function(parser: Parser, state: OpState) -> None:
    if state.definition.traits & FUNCTION and "function_type" not in state.attributes and "type" in state.attributes:
        state.attributes["function_type"] = state.attributes.pop("type")
        if state.regions and state.regions[0].is_empty:
            state.attributes.setdefault(VISIBILITY, StringAttr.get("private"))


def dense_integers(attribute: Attribute | None) -> list[int] | None:
    if not isinstance(attribute, DenseElementsAttr) or attribute.type.element is not I32:
        return None
    count = attribute.type.element_count
    if count > _MOST_SEGMENTS:
        return None
    return list(attribute.values) * count if attribute.is_splat else list(attribute.values)


def has_segments(state: OpState) -> bool:
    return SEGMENT_SIZES in state.attributes or "operand_segment_sizes" in state.attributes


def old_segments(state: OpState, *lengths: int) -> list[int]:
    """The sizes of the operand groups, if there are as many as an earlier release had."""
    sizes = state.attributes.get(SEGMENT_SIZES) or state.attributes.get("operand_segment_sizes")
    return list(sizes.values) if isinstance(sizes, DenseArrayAttr) and len(sizes.values) in lengths else []
