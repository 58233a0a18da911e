"""The elements that a DMA moves, for `memref` and `affine` alike."""

from __future__ import annotations

from collections.abc import Sequence

from pyasyncopt.interfaces.memory import Access, Span
from pyasyncopt.interfaces.terms import ceil_divide
from pyasyncopt.ir.attributes import IntegerAttr
from pyasyncopt.ir.operation import Value
from pyasyncopt.ir.shaped import MemRefType


def transfer_accesses(source: Access, target: Access, count: Value, strided: Sequence[Value]) -> list[Access]:
    """`count` elements on from each end. `strided` is nothing, or a stride and the elements for each stride."""
    dense = spread = [Span(count, flat=1)]
    if strided:
        stride, chunk = strided
        spread = [Span(ceil_divide(count, chunk), flat=stride), Span(chunk, flat=1)]
    if stride_is_the_sources(source.memref, target.memref):
        return [source._replace(spans=spread), target._replace(spans=dense)]
    return [source._replace(spans=dense), target._replace(spans=spread)]


def stride_is_the_sources(source: Value, target: Value) -> bool:
    """The stride is that of the slower memory, which is the one with the lower number."""
    return _space_number(source) <= _space_number(target)


def _space_number(memref: Value) -> int:
    space = memref.type.memory_space if isinstance(memref.type, MemRefType) else None
    return space.value if isinstance(space, IntegerAttr) else 0
