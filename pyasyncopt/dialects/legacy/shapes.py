"""Old forms that memrefs and tensors had in common."""

from __future__ import annotations

from math import prod

from pyasyncopt.dialects import arith
from pyasyncopt.dialects.legacy import old_custom_form, old_generic_form, once_read
from pyasyncopt.ir.attributes import DYNAMIC, ArrayAttr, IntegerAttr, i64_array
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import ShapedType, TensorType, UnrankedTensorType
from pyasyncopt.ir.types import INDEX
from pyasyncopt.syntax.lexer import VALUE_NAME
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState


def tensor_like(memref: Type) -> Type:
    assert isinstance(memref, ShapedType)
    if not memref.has_rank:
        return UnrankedTensorType.get(memref.element)
    return TensorType.get(list(memref.shape), memref.element)


def upgrade_static_lists(parser: Parser, state: OpState) -> None:
    """They were arrays of integer attributes, in which a dynamic size was -1."""
    for name in state.definition.properties:
        entries = state.attributes.get(name)
        if name.startswith("static_") and isinstance(entries, ArrayAttr):
            values = [entry.value for entry in entries.values if isinstance(entry, IntegerAttr)]
            if len(values) == len(entries.values):
                is_sizes = name not in ("static_offsets", "static_strides")
                state.attributes[name] = i64_array([DYNAMIC if is_sizes and value == -1 else value for value in values])


def lacked_output_shape(expand_shape: OpDef, dim: OpDef) -> None:
    old_custom_form(expand_shape)(_read_expand_shape)
    old_generic_form(expand_shape)(_upgrade_expand_shape)
    once_read(expand_shape)(lambda op: compute_output_shape(op, dim))


# operand groups attribute-dict? `:` type `into` type. Dynamic sizes are computed once the file is read.
def _read_expand_shape(parser: Parser, state: OpState) -> bool:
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


def _upgrade_expand_shape(parser: Parser, state: OpState) -> None:
    result = state.result_types[0] if state.result_types else None
    if "static_output_shape" not in state.attributes and isinstance(result, ShapedType):
        state.attributes["static_output_shape"] = i64_array(list(result.shape))


def compute_output_shape(op: Operation, dim: OpDef) -> None:
    """A dynamic size was whatever the static ones of its group left over."""
    if len(op.operands) != 1 or len(op.results) != 1:
        return
    source, result, groups = op.operands[0], op.result.type, op.attributes.get("reassociation")
    if not isinstance(result, ShapedType) or not result.dynamic_count or not isinstance(groups, ArrayAttr):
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
            size = builder.create(dim, [source, arith.constant_index(builder, axis)], [INDEX]).result
            divisor = prod([static for static in sizes if static != DYNAMIC])
            if divisor != 1:
                size = builder.create(arith.DIVSI, [size, arith.constant_index(builder, divisor)], [INDEX]).result
            op.set_operands([*op.operands, size])
