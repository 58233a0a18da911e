"""Which type stands for which after a conversion."""

from __future__ import annotations

from collections.abc import Callable
from typing import final

from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Value

Assemble = Callable[[Builder, list[Value], Type], Value | None]


@final
class TypeConverter:
    """`rule` gives the new type for an old one, which may be the same, or None if there is none.

    Where a block argument was taken apart, or replaced by something other than its new type, `assemble` is given the
    pieces and the old type. It builds the value of the new type, or returns None to have a cast.
    """

    def __init__(self, rule: Callable[[Type], Type | None], assemble: Assemble | None = None) -> None:
        self.assemble = assemble
        self._rule = rule
        self._known: dict[Type, Type | None] = {}

    def convert(self, type: Type) -> Type | None:
        found = self._known.get(type)
        if found is None and type not in self._known:
            found = self._known[type] = self._rule(type)
        return found

    def convert_all(self, types: list[Type]) -> list[Type] | None:
        """None unless each has a new type."""
        converted: list[Type] = []
        for type in types:
            new = self.convert(type)
            if new is None:
                return None
            converted.append(new)
        return converted

    def are_legal(self, values: list[Value]) -> bool:
        """Whether they all keep their types."""
        for value in values:  # noqa: SIM110 - a generator would be slow here
            if self.convert(value.type) is not value.type:
                return False
        return True
