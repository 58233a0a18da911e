"""The old spellings of the `tensor` dialect."""

from __future__ import annotations

from pyasyncopt.dialects import linalg, tensor
from pyasyncopt.dialects.legacy import old_custom_form, old_generic_form, renamed
from pyasyncopt.dialects.legacy.shapes import lacked_output_shape, upgrade_static_lists
from pyasyncopt.dialects.tensor.dialect import DIALECT
from pyasyncopt.ir.shaped import ShapedType, TensorType
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState

renamed(DIALECT, "pack", linalg.PACK)
renamed(DIALECT, "unpack", linalg.UNPACK)
lacked_output_shape(tensor.EXPAND_SHAPE, tensor.DIM)
old_generic_form(tensor.EXTRACT_SLICE, tensor.INSERT_SLICE, tensor.PARALLEL_INSERT_SLICE, tensor.PAD)(
    upgrade_static_lists
)


# ssa-use,* attribute-dict? `:` element-type
@old_custom_form(tensor.FROM_ELEMENTS)
def read_from_elements(parser: Parser, state: OpState) -> bool:
    elements = parser.operands()
    parser.optional_attribute_dict(state)
    element = parser.colon_type()
    if isinstance(element, ShapedType) or not parser.met_old_syntax:
        return False
    state.operands = parser.resolve_all(elements, element)
    state.result_types = [TensorType.get([len(elements)], element)]
    return True
