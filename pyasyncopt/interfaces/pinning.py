"""What a conversion must leave alone."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar, final

from pyasyncopt.ir.operation import Operation


@final
class Pins:
    """For an op that is valid only while certain other `ops` stay as they are. They are converted once it is gone."""

    aspect: ClassVar[str] = ""

    def __init__(self, ops: Callable[[Operation], list[Operation]]) -> None:
        self.ops = ops
