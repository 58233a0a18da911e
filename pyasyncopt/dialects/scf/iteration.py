"""The bounds of loops, and how often they run."""

from __future__ import annotations

from pyasyncopt.dialects import arith
from pyasyncopt.dialects.arith.attributes import OVERFLOW
from pyasyncopt.dialects.common.mixed_indices import Mixed, mixed_values
from pyasyncopt.dialects.scf.ops import FORALL, FORALL_LISTS
from pyasyncopt.ir.attributes import IntegerAttr
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.operation import Operation, Value


def bounds_of(op: Operation) -> list[list[Mixed]]:
    """The lower bounds, the upper bounds and the steps of a `scf.parallel` or `scf.forall`."""
    if op.definition is FORALL:
        return [mixed_values(op, group, static) for group, static in FORALL_LISTS]
    return [[*op.group(name)] for name in ("lowerBound", "upperBound", "step")]


def as_value(builder: Builder, entry: Mixed) -> Value:
    return entry if isinstance(entry, Value) else arith.constant_index(builder, entry)


def trip_count(lower: Mixed, upper: Mixed, step: Mixed, is_signed: bool = True) -> int | None:
    """None if it is not known. A step that is not positive is invalid, and counts as no iteration."""
    stride = _known(step, is_signed)
    if lower is upper or (stride is not None and stride <= 0):
        return 0
    distance = _distance(lower, upper, is_signed)
    if distance is not None and distance <= 0:
        return 0
    return None if distance is None or stride is None else -(-distance // stride)


def _known(entry: Mixed, is_signed: bool) -> int | None:
    if isinstance(entry, int):
        return entry
    constant = entry.constant
    if not isinstance(constant, IntegerAttr):
        return None
    return constant.value if is_signed else constant.unsigned


def _distance(lower: Mixed, upper: Mixed, is_signed: bool) -> int | None:
    start = _known(lower, is_signed)
    if start is not None:
        end = _known(upper, is_signed)
        return None if end is None else end - start
    addition = upper.defined_by(arith.ADDI) if isinstance(upper, Value) else None
    if addition is None or addition.operands[0] is not lower:
        return None
    flags = OVERFLOW.bits(addition.attribute_view["overflowFlags"])
    cannot_wrap = flags & OVERFLOW.cases["nsw" if is_signed else "nuw"]
    return _known(addition.operands[1], is_signed) if cannot_wrap else None
