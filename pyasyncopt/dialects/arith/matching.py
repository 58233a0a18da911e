"""Small steps that the dialect's folds and patterns share."""

from __future__ import annotations

from pyasyncopt.dialects.arith.constants import integer_like
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.locations import Fusion
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import ShapedType
from pyasyncopt.ir.traits import FOREIGN, GRAPH_REGIONS
from pyasyncopt.rewrite.rewriter import Rewriter


def filled(type: Type, value: int) -> Attribute | None:
    """`value` in every element; no constant has a dynamic shape."""
    return None if isinstance(type, ShapedType) and not type.has_static_shape else integer_like(type, value)


def may_feed_itself(op: Operation) -> bool:
    """Whether `op` uses a result of itself or of a later op, as a graph region allows.

    Looking through such an op could go round a cycle for ever.
    """
    owner = op.parent_op
    if owner is None or not owner.has(GRAPH_REGIONS | FOREIGN):
        return False
    return any(
        value.op is not None and value.op.parent is op.parent and not value.op.is_before(op) for value in op.operands
    )


def locate_at(rewriter: Rewriter, matched: list[Value]) -> None:
    """What replaces several values has the locations of them all."""
    rewriter.location = Fusion([value.location for value in matched])
