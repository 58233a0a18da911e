"""How far a type or attribute grows when the aliases in it are written out, which can double it at each level."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.ir.families import DialectAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.locations import Location

MAX_GROWTH: Final = 1 << 22  # characters by which an alias, written out in full, may outgrow the input


@final
class Growth:
    """`full` is the size with every alias written out. `short` leaves out what the printer gives a dialect's alias."""

    def __init__(self, size: int = 0) -> None:
        self.full = size
        self.short = size

    def add(self, part: Growth) -> None:
        self.full += part.full
        self.short += part.short

    def settle(self, value: Type | Attribute, limit: int) -> bool:
        """Says whether `value`, whose parts have all been added, is within the limit.

        Debug information is a graph that real programs take far past any limit. It passes, and is never written out.
        """
        if isinstance(value, DialectAttr) and value.definition.alias_stem(value):
            fits, self.short = self.short <= limit, 1
            if self.full > limit:
                value.needs_alias, self.full = True, 1
            return fits
        return (self.short if isinstance(value, Location) else self.full) <= limit
