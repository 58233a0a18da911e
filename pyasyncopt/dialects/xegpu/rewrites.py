"""The one fold of `xegpu`."""

from __future__ import annotations

from pyasyncopt.dialects.xegpu import CONVERT_LAYOUT
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value


@CONVERT_LAYOUT.folder
def fold_same_layout(op: Operation, constants: list[Attribute | None]) -> Value | None:
    return op.value("source") if op.attributes["input_layout"] is op.attributes["target_layout"] else None
