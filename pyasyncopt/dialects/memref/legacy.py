"""The old spellings of the `memref` dialect."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.legacy import old_custom_form, old_generic_form, once_read, retired
from pyasyncopt.dialects.legacy.generic import has_segments
from pyasyncopt.dialects.legacy.keywords import read_leading_keyword
from pyasyncopt.dialects.legacy.shapes import lacked_output_shape, tensor_like, upgrade_static_lists
from pyasyncopt.dialects.memref import (
    ALLOC,
    ALLOCA,
    ASSUME_ALIGNMENT,
    ATOMIC_RMW,
    ATOMIC_RMW_KIND,
    DIM,
    EXPAND_SHAPE,
    RANK,
    REINTERPRET_CAST,
    SUBVIEW,
)
from pyasyncopt.dialects.memref.dialect import DIALECT
from pyasyncopt.ir.attributes import (
    UNIT,
    IntegerAttr,
)
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.constraints import ANY_RANKED_OR_UNRANKED_MEMREF, ANY_TENSOR
from pyasyncopt.ir.dialect import find_op
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import type_follows
from pyasyncopt.ir.shaped import MemRefType, is_tensor
from pyasyncopt.ir.types import INDEX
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


old_generic_form(REINTERPRET_CAST, SUBVIEW)(upgrade_static_lists)
lacked_output_shape(EXPAND_SHAPE, DIM)


# source (`,` index)? attribute-dict? `:` tensor-type
@old_custom_form(DIM, RANK)
def read_tensor_query(parser: Parser, state: OpState) -> bool:
    """Up to MLIR 13 they took tensors too."""
    operands = parser.operands()
    parser.optional_attribute_dict(state)
    type = parser.colon_type()
    heir = find_op(f"tensor.{state.definition.short_name}") if is_tensor(type) and parser.met_old_syntax else None
    if heir is None:
        return False
    state.definition, state.result_types = heir, [INDEX]
    state.operands = parser.resolve_all(operands[:1], type) + parser.resolve_all(operands[1:], INDEX)
    return True


# These moved to the `bufferization` dialect.
_HOLDS_TENSOR: Final = type_follows(
    "the tensor has the shape and elements of the memref", "memref", "tensor", tensor_like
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
