"""The old spellings of `nvgpu`."""

from __future__ import annotations

from pyasyncopt.dialects.legacy import old_generic_form
from pyasyncopt.dialects.legacy.generic import old_segments
from pyasyncopt.dialects.nvgpu import DEVICE_ASYNC_COPY
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState


@old_generic_form(DEVICE_ASYNC_COPY)
def add_no_source_count(parser: Parser, state: OpState) -> None:
    """MLIR 15 read as many elements as it wrote."""
    sizes = old_segments(state, 4)
    if sizes and "numElements" in state.attributes:
        state.attributes["dstElements"] = state.attributes.pop("numElements")
        state.set_segments([*sizes, 0])
