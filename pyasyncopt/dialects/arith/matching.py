"""Small steps that the dialect's folds and patterns share."""

from __future__ import annotations

from pyasyncopt.dialects.arith.constants import integer_like
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.locations import FusedLocation
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import ShapedType
from pyasyncopt.rewrite.rewriter import Rewriter


def filled(type: Type, value: int) -> Attribute | None:
    """`value` in every element; no constant has a dynamic shape."""
    return None if isinstance(type, ShapedType) and not type.has_static_shape else integer_like(type, value)


def locate_at(rewriter: Rewriter, matched: list[Operation]) -> None:
    """What replaces several ops has the locations of them all."""
    rewriter.location = FusedLocation.get([op.location for op in matched])
