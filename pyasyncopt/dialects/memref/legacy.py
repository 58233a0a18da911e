"""The old spellings of the `memref` dialect."""

from __future__ import annotations

from math import prod
from typing import Final

from pyasyncopt.dialects import arith
from pyasyncopt.dialects.legacy import old_custom_form, old_generic_form, once_read, retired
from pyasyncopt.dialects.legacy.generic import has_segments
from pyasyncopt.dialects.legacy.keywords import read_leading_keyword
from pyasyncopt.dialects.memref import (
    ALLOC,
    ALLOCA,
    ASSUME_ALIGNMENT,
    ATOMIC_RMW,
    ATOMIC_RMW_KIND,
    DIM,
    EXPAND_SHAPE,
    REINTERPRET_CAST,
    SUBVIEW,
)
from pyasyncopt.dialects.memref.dialect import DIALECT
from pyasyncopt.ir.attributes import (
    DYNAMIC,
    UNIT,
    ArrayAttr,
    IntegerAttr,
    i64_array,
)
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.constraints import ANY_RANKED_OR_UNRANKED_MEMREF, ANY_TENSOR
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import type_follows
from pyasyncopt.ir.shaped import MemRefType, ShapedType, TensorType, UnrankedTensorType
from pyasyncopt.ir.types import INDEX
from pyasyncopt.syntax.lexer import VALUE_NAME
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState

# In the order of their numbers up to MLIR 21.
_ATOMIC_KINDS: Final = "addf addi assign maximumf maxs maxu minimumf mins minu mulf muli ori andi maxnumf minnumf"

old_custom_form(ATOMIC_RMW)(read_leading_keyword)


def renumbered(kind: Attribute) -> Attribute:
    keywords = _ATOMIC_KINDS.split()
    if isinstance(kind, IntegerAttr) and 0 <= kind.value < len(keywords):
        return ATOMIC_RMW_KIND.get(keywords[kind.value])
    return kind


@old_generic_form(ATOMIC_RMW)
def renumber_atomic_kind(parser: Parser, state: OpState) -> None:
    if parser.met_old_syntax and "kind" in state.attributes:
        state.attributes["kind"] = renumbered(state.attributes["kind"])


@old_generic_form(ALLOC, ALLOCA)
def upgrade_allocation(parser: Parser, state: OpState) -> None:
    if parser.met_old_syntax and not has_segments(state) and state.result_types:
        type = state.result_types[0]
        sizes = min(type.dynamic_count if isinstance(type, MemRefType) else 0, len(state.operands))
        state.set_segments([sizes, len(state.operands) - sizes])


@old_generic_form(ASSUME_ALIGNMENT)
def upgrade_assume_alignment(parser: Parser, state: OpState) -> None:
    if not state.result_types and state.operands:
        state.result_types = [state.operands[0].type]
        parser.met_old_syntax |= state.properties is not None


@old_generic_form(REINTERPRET_CAST, SUBVIEW)
def upgrade_static_lists(parser: Parser, state: OpState) -> None:
    for name in ("static_offsets", "static_sizes", "static_strides"):
        entries = state.attributes.get(name)
        if isinstance(entries, ArrayAttr):
            values = [entry.value for entry in entries.values if isinstance(entry, IntegerAttr)]
            if len(values) == len(entries.values):
                is_sizes = name == "static_sizes"
                state.attributes[name] = i64_array([DYNAMIC if is_sizes and value == -1 else value for value in values])


# operand groups attribute-dict? `:` type `into` type. Dynamic sizes are computed once the file is read.
@old_custom_form(EXPAND_SHAPE)
def read_expand_shape(parser: Parser, state: OpState) -> bool:
    if parser.kind != VALUE_NAME:
        return False
    source = parser.operand()
    if parser.token != "[":
        return False
    state.attributes["reassociation"] = parser.attribute()
    if parser.token != ":" and parser.token != "{":
        return False
    parser.optional_attribute_dict(state)
    state.operands = [parser.resolve(source, parser.colon_type())]
    parser.expect_keyword("into")
    result = parser.type()
    state.result_types = [result]
    state.attributes["static_output_shape"] = i64_array(list(result.shape) if isinstance(result, ShapedType) else [])
    return True


@old_generic_form(EXPAND_SHAPE)
def upgrade_expand_shape(parser: Parser, state: OpState) -> None:
    result = state.result_types[0] if state.result_types else None
    if "static_output_shape" not in state.attributes and isinstance(result, ShapedType):
        state.attributes["static_output_shape"] = i64_array(list(result.shape))


@once_read(EXPAND_SHAPE)
def compute_output_shape(op: Operation) -> None:
    """A dynamic size was whatever the static ones of its group left over."""
    if len(op.operands) != 1 or len(op.results) != 1:
        return
    source, result, groups = op.operands[0], op.result.type, op.attributes.get("reassociation")
    if not isinstance(result, MemRefType) or not result.dynamic_count or not isinstance(groups, ArrayAttr):
        return
    builder = Builder.ahead_of(op)
    for axis, group in enumerate(groups.values):
        members = group.values if isinstance(group, ArrayAttr) else ()
        axes = [member.value for member in members if isinstance(member, IntegerAttr)]
        sizes = [result.shape[member] for member in axes if 0 <= member < result.rank]
        if sizes.count(DYNAMIC) > 1:
            raise op.error(
                f"without `output_shape` has no single meaning: dimension {axis} expands to several dynamic sizes"
            )
        if DYNAMIC in sizes:
            size = builder.create(DIM, [source, arith.constant_index(builder, axis)], [INDEX]).result
            divisor = prod([static for static in sizes if static != DYNAMIC])
            if divisor != 1:
                size = builder.create(arith.DIVSI, [size, arith.constant_index(builder, divisor)], [INDEX]).result
            op.set_operands([*op.operands, size])


def _tensor_like(memref: Type) -> Type:
    assert isinstance(memref, ShapedType)
    if not memref.has_rank:
        return UnrankedTensorType.get(memref.element)
    return TensorType.get(list(memref.shape), memref.element)


# These moved to the `bufferization` dialect.
_HOLDS_TENSOR: Final = type_follows(
    "the tensor has the shape and elements of the memref", "memref", "tensor", _tensor_like
)
TENSOR_LOAD: Final = retired(
    DIALECT,
    "tensor_load",
    operands={"memref": ANY_RANKED_OR_UNRANKED_MEMREF},
    results={"tensor": ANY_TENSOR},
    rules=[_HOLDS_TENSOR],
    syntax="$memref attr-dict `:` type($memref)",
)
BUFFER_CAST: Final = retired(
    DIALECT,
    "buffer_cast",
    operands={"tensor": ANY_TENSOR},
    results={"memref": ANY_RANKED_OR_UNRANKED_MEMREF},
    rules=[_HOLDS_TENSOR],
    syntax="$tensor attr-dict `:` type($memref)",
)
TENSOR_STORE: Final = retired(
    DIALECT,
    "tensor_store",
    operands={"tensor": ANY_TENSOR, "memref": ANY_RANKED_OR_UNRANKED_MEMREF},
    rules=[_HOLDS_TENSOR],
    syntax="$tensor `,` $memref attr-dict `:` type($memref)",
)
CLONE: Final = retired(
    DIALECT,
    "clone",
    operands={"input": ANY_RANKED_OR_UNRANKED_MEMREF},
    results={"output": ANY_RANKED_OR_UNRANKED_MEMREF},
    syntax="$input attr-dict `:` type($input) `to` type($output)",
)


@once_read(TENSOR_LOAD, BUFFER_CAST, TENSOR_STORE, CLONE)
def move_to_bufferization(op: Operation) -> None:
    from pyasyncopt.dialects import bufferization

    heir = {
        TENSOR_LOAD: bufferization.TO_TENSOR,
        BUFFER_CAST: bufferization.TO_BUFFER,
        TENSOR_STORE: bufferization.MATERIALIZE_IN_DESTINATION,
        CLONE: bufferization.CLONE,
    }[op.definition]
    attributes = {**op.attributes, "writable": UNIT} if op.definition is TENSOR_STORE else op.attributes
    op.replace_with(Builder.ahead_of(op).create(heir, op.operands, op.result_types, attributes).results)
