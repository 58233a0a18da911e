"""The old spellings of `xegpu`."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.common.mixed_indices import parse_mixed
from pyasyncopt.dialects.common.vocabulary import INTEGER_ATTR
from pyasyncopt.dialects.legacy import old_custom_form, old_generic_form, once_read, retired_attribute
from pyasyncopt.dialects.xegpu import CONVERT_LAYOUT
from pyasyncopt.dialects.xegpu.types import BLOCK_ENCODING, DIALECT, LAYOUT, MEMORY_SPACE, SCATTER_ENCODING
from pyasyncopt.ir.attributes import TRUE
from pyasyncopt.ir.constraints import BOOL_ATTR, I32_ARRAY_ATTR, AttrConstraint
from pyasyncopt.ir.families import AttrDef
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.types import INDEX
from pyasyncopt.syntax.attribute_parser import AttributeParser
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState


def _struct(mnemonic: str, **parameters: AttrConstraint) -> AttrDef:
    return AttrDef(DIALECT, mnemonic, parameters=parameters, syntax="`<` struct(params) `>`")


_WORK_ITEMS: Final = _struct("sg_map", wi_layout=I32_ARRAY_ATTR, wi_data=I32_ARRAY_ATTR)
_ENCODING: Final = _struct(
    "tdesc_attr",
    memory_scope=MEMORY_SPACE.constraint.optional(MEMORY_SPACE.get("global")),
    array_length=INTEGER_ATTR.optional(BLOCK_ENCODING.make().parameter("array_length")),
    boundary_check=BOOL_ATTR.optional(TRUE),
    scattered=BOOL_ATTR.optional(),
)


@retired_attribute(DIALECT, "memory_scope")
def read_memory_scope(parser: AttributeParser) -> Attribute:
    return MEMORY_SPACE.from_bits(MEMORY_SPACE.keywords.read(parser))


@retired_attribute(DIALECT, "sg_map")
def read_work_items(parser: AttributeParser) -> Attribute:
    layout, data = _WORK_ITEMS.parse_parameters(parser)
    return LAYOUT.make(lane_layout=layout, lane_data=data)


@retired_attribute(DIALECT, "tdesc_attr")
def read_encoding(parser: AttributeParser) -> Attribute:
    space, length, is_checked, is_scattered = _ENCODING.parse_parameters(parser)
    return (
        SCATTER_ENCODING.make(memory_space=space)
        if is_scattered is TRUE
        else BLOCK_ENCODING.get(space, length, is_checked)
    )


# source `[` offsets `]` `,` `[` shape `]` `,` `[` strides `]`, where the last two had no keywords
@old_custom_form(DIALECT.ops["xegpu.create_nd_tdesc"])
def read_unnamed_lists(parser: Parser, state: OpState) -> bool:
    source, indices, sizes = parser.operand(), [], [1]
    for name in ("offsets", "shape", "strides"):
        if (name != "offsets" and not parser.accept(",")) or parser.token != "[":
            return False
        operands, state.attributes[f"const_{name}"] = parse_mixed(parser, state)
        indices += operands
        sizes.append(len(operands))
    parser.optional_attribute_dict(state)
    state.operands = [parser.resolve(source, parser.colon_type()), *parser.resolve_all(indices, INDEX)]
    state.set_segments(sizes)
    parser.expect("->")
    state.result_types = [parser.type()]
    return True


def _rename_layouts(attributes: dict[str, Attribute]) -> None:
    for old, new in (("srcMap", "input_layout"), ("resMap", "target_layout")):
        if old in attributes and new not in attributes:
            attributes[new] = attributes.pop(old)


old_generic_form(CONVERT_LAYOUT)(lambda parser, state: _rename_layouts(state.attributes))
once_read(CONVERT_LAYOUT)(lambda op: _rename_layouts(op.attributes))
