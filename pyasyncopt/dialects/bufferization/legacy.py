"""The old spellings of the `bufferization` dialect."""

from __future__ import annotations

from pyasyncopt.dialects.bufferization import ALLOC_TENSOR, DIALECT, TO_BUFFER, TO_TENSOR
from pyasyncopt.dialects.legacy import old_custom_form, old_generic_form, once_read, renamed
from pyasyncopt.dialects.legacy.generic import old_segments
from pyasyncopt.dialects.legacy.shapes import tensor_like
from pyasyncopt.ir.attributes import UNIT
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import is_memref
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState

renamed(DIALECT, "to_memref", TO_BUFFER)


# ssa-use keyword* attribute-dict? `:` memref-type
@old_custom_form(TO_BUFFER, written="bufferization.to_memref")
@old_custom_form(TO_TENSOR)
def read_with_one_type(parser: Parser, state: OpState) -> bool:
    operand = parser.operand()
    for keyword in state.definition.properties:
        if parser.accept(keyword):
            state.attributes[keyword] = UNIT
    parser.optional_attribute_dict(state)
    buffer = parser.colon_type()
    if not is_memref(buffer) or parser.token == "to":
        return False
    source, result = (buffer, tensor_like(buffer)) if state.definition is TO_TENSOR else (tensor_like(buffer), buffer)
    state.operands, state.result_types = [parser.resolve(operand, source)], [result]
    return True


@old_generic_form(ALLOC_TENSOR)
def add_no_size_hint(parser: Parser, state: OpState) -> None:
    if sizes := old_segments(state, 2):
        state.set_segments([*sizes, 0])


@once_read(ALLOC_TENSOR)
def drop_escape(op: Operation) -> None:
    """It told an earlier bufferization whether to free the buffer."""
    op.attributes.pop("bufferization.escape", None)
