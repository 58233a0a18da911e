"""One dictionary for all the ops of a kind that have the same few attributes, which most ops do."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.ir.attributes import UNIT, DenseArrayAttr, IntegerAttr, TypeAttr
from pyasyncopt.ir.families import DialectAttr
from pyasyncopt.ir.interned import Attribute, Type

_MOST_SETS: Final = 8  # for each kind of op; they are searched one by one, and never freed
_LONGEST_ARRAY: Final = 16


@final
class AttributeSet:
    """`entries` never changes, so what is worked out from it holds for every op that shares it."""

    def __init__(self, entries: dict[str, Attribute]) -> None:
        self.entries = entries
        self.meets_constraints = False  # the verifier's finding
        self.accepted_types: list[Type] | None = None  # of the operands of the op that it last passed
        self.shows_no_dictionary = False  # the declared syntax's finding
        self.operand_starts: list[int] | None = None
        self.next: AttributeSet | None = None


def shared_set(empty: AttributeSet, entries: dict[str, Attribute], properties: set[str]) -> AttributeSet | None:
    """The set of `entries` in the chain that starts at `empty`. It is added if it has only small `properties`."""
    last, count = empty, 0
    while last.next is not None:
        last, count = last.next, count + 1
        if last.entries == entries:
            return last
    if count == _MOST_SETS:
        return None
    for name, attribute in entries.items():
        if name not in properties or not _is_small(attribute):
            return None
    added = last.next = AttributeSet(entries.copy())
    return added


def _is_small(attribute: Attribute) -> bool:
    if isinstance(attribute, DenseArrayAttr):
        return len(attribute.values) <= _LONGEST_ARRAY
    return attribute is UNIT or isinstance(attribute, (IntegerAttr, DialectAttr, TypeAttr))
