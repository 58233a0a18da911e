"""What a conversion must leave alone."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar, final

from pyasyncopt.ir.operation import Operation


@final
class Pins:
    """For an op that is valid only while certain other `ops` stay as they are. They are converted once it is gone.

    `behind` gives the ops that one of those relies on in its turn.
    """

    aspect: ClassVar[str] = ""

    def __init__(
        self, ops: Callable[[Operation], list[Operation]], behind: Callable[[Operation], list[Operation]] | None = None
    ) -> None:
        self.ops = ops
        self.behind = behind
