"""Lets an op use the source of a `memref.cast` in place of its result."""

from __future__ import annotations

from pyasyncopt.dialects.memref.casts import CAST
from pyasyncopt.dialects.memref.layout import ranked_type, strides_and_offset
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.rewrite.retyping import would_verify


def fold_cast_operands(op: Operation, constants: list[Attribute | None]) -> Operation | None:
    """A folder for an op that works the same on any ranked memref."""
    return bypass_casts(op, None)


def bypass_casts(op: Operation, kept: Value | None) -> Operation | None:
    """Gives `op` if any operand other than `kept` was a cast of a ranked memref."""
    sources: dict[int, Value] | None = None
    for index, operand in enumerate(op.operands):
        source = ranked_cast_source(operand)
        if source is not None and operand is not kept:
            sources = sources or {}
            sources[index] = source
    if sources is None:
        return None
    types = [sources.get(index, operand).type for index, operand in enumerate(op.operands)]
    if not would_verify(op, types, op.result_types):
        return None
    for index, source in sources.items():
        op.set_operand(index, source)
    return op


def ranked_cast_source(value: Value) -> Value | None:
    cast = value.defined_by(CAST)
    if cast is None or cast.operands[0] is value or not isinstance(cast.operands[0].type, MemRefType):
        return None
    return cast.operands[0]


def more_static_source(value: Value) -> Value | None:
    """The source of a cast that only forgets sizes, strides or the offset."""
    source = ranked_cast_source(value)
    if source is None or not isinstance(value.type, MemRefType):
        return None
    return source if only_forgets(ranked_type(source), value.type) else None


def only_forgets(source: MemRefType, target: MemRefType) -> bool:
    before, after = _extents(source), _extents(target)
    if before is None or after is None:
        return False
    return not any(old == DYNAMIC and new != DYNAMIC for old, new in zip(before, after, strict=True))


def _extents(type: MemRefType) -> list[int] | None:
    layout = strides_and_offset(type)
    return None if layout is None else [*type.shape, *layout[0], layout[1]]
