"""How ops, types, attributes and dialects come to have interfaces.

An interface is a class, and implementing it is attaching an instance. Its class attribute `aspect` names the module
of a dialect that does the attaching, which is imported when the interface is first asked for.
"""

from __future__ import annotations

from typing import Final, TypeVar, cast

from pyasyncopt.ir.loading import Aspects

Interface = TypeVar("Interface")

NO_ASPECTS: Final = Aspects("")


class Implementer:
    def __init__(self, aspects: Aspects = NO_ASPECTS) -> None:
        self.aspects = aspects
        self._implementations: dict[object, object] = {}

    def implements(self, *implementations: object) -> None:
        """Each stands for its class and the bases of that, in place of any earlier one."""
        for implementation in implementations:
            if not hasattr(implementation, "aspect") or isinstance(implementation, type):
                raise TypeError(f"expected an instance of an interface, but got {implementation!r}")
            for interface in type(implementation).__mro__[:-1]:
                self._implementations[interface] = implementation

    def interface(self, interface: type[Interface]) -> Interface | None:
        self.aspects.load(getattr(interface, "aspect"))  # noqa: B009 - no base class, which compiled could not have
        return cast("Interface | None", self._implementations.get(interface))
