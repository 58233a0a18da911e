"""Up to MLIR 15, positions and masks were arrays of attributes, such as `[0 : index]`."""

from __future__ import annotations

from pyasyncopt.dialects import llvm
from pyasyncopt.dialects.legacy import old_custom_form, old_generic_form
from pyasyncopt.dialects.llvm.aggregates import part_type_at, shuffled_type_by
from pyasyncopt.ir.attributes import ArrayAttr, DenseArrayAttr, IntegerAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.types import I32, I64
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState


def _as_dense(listed: Attribute | None, element: Type) -> DenseArrayAttr | None:
    if not isinstance(listed, ArrayAttr):
        return None
    numbers = [entry.value for entry in listed.values if isinstance(entry, IntegerAttr) and -1 <= entry.value < 1 << 31]
    return DenseArrayAttr.get(element, numbers) if len(numbers) == len(listed.values) else None


@old_generic_form(llvm.EXTRACTVALUE, llvm.INSERTVALUE, llvm.SHUFFLEVECTOR)
def _make_dense(parser: Parser, state: OpState) -> None:
    name, element = ("mask", I32) if state.definition is llvm.SHUFFLEVECTOR else ("position", I64)
    dense = _as_dense(state.attributes.get(name), element)
    if dense is not None:
        state.attributes[name] = dense


# (value `,`)? container array attribute-dict? `:` container-type
@old_custom_form(llvm.EXTRACTVALUE, llvm.INSERTVALUE)
def _read_position(parser: Parser, state: OpState) -> bool:
    operands = parser.operands()
    position = _as_dense(parser.attribute(), I64)
    if position is None:
        return False
    parser.optional_attribute_dict(state)
    container = parser.colon_type()
    (part,) = part_type_at(parser, state, container, position)
    is_insertion = state.definition is llvm.INSERTVALUE
    state.operands = parser.resolve_each(operands, [part, container] if is_insertion else [container], state.offset)
    if is_insertion:
        state.operands.reverse()  # the text has the value first
    state.result_types = [container if is_insertion else part]
    state.attributes["position"] = position
    return True


# vector `,` vector array attribute-dict? `:` type `,` type
@old_custom_form(llvm.SHUFFLEVECTOR)
def _read_mask(parser: Parser, state: OpState) -> bool:
    operands = parser.operands()
    mask = _as_dense(parser.attribute(), I32)
    parser.optional_attribute_dict(state)
    vectors = parser.colon_types()
    if mask is None or len(vectors) != 2:
        return False
    state.operands = parser.resolve_each(operands, vectors, state.offset)
    state.result_types = [*shuffled_type_by(parser, state, vectors[0], mask)]
    state.attributes["mask"] = mask
    return True
