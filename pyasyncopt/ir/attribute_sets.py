"""One dictionary for all the ops of a kind that have the same few attributes, which most ops do."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.ir.attributes import UNIT, DenseArrayAttr, IntegerAttr, TypeAttr
from pyasyncopt.ir.families import DialectAttr
from pyasyncopt.ir.interned import Attribute

_MOST_SETS: Final = 32  # for each kind of op; they are searched one by one, and never freed
_LONGEST_ARRAY: Final = 16


@final
class Signature:
    """The types of the operands, then of the results, of an op that was valid."""

    def __init__(self, operand_count: int, types: list[object], older: Signature | None) -> None:
        self.operand_count = operand_count
        self.types = types  # not `Type`, which compiled code would check at each look
        self.older = older


@final
class AttributeSet:
    """`entries` never changes, so what is worked out from it holds for every op that shares it."""

    def __init__(self, entries: dict[str, Attribute]) -> None:
        self.entries = entries
        self.first_value = _first_value(entries)  # tells most sets apart without a look at the dictionaries
        self.valid_signatures: Signature | None = None  # the verifier's latest findings
        self.shows_no_dictionary = False  # the declared syntax's finding
        self.operand_starts: list[int] | None = None
        self.next: AttributeSet | None = None


def _first_value(entries: dict[str, Attribute]) -> object:
    for attribute in entries.values():
        return attribute
    return None


def shared_set(empty: AttributeSet, entries: dict[str, Attribute], properties: set[str]) -> AttributeSet | None:
    """The set of `entries` in the chain that starts at `empty`. It is added if it has only small `properties`."""
    last, count, first_value = empty, 0, _first_value(entries)
    while last.next is not None:
        last, count = last.next, count + 1
        if last.first_value is first_value and last.entries == entries:
            return last
    if count >= _MOST_SETS:
        return None
    for name, attribute in entries.items():
        if not _is_small(attribute) or name not in properties:
            return None
    added = last.next = AttributeSet(entries.copy())
    return added


def _is_small(attribute: Attribute) -> bool:
    if isinstance(attribute, DenseArrayAttr):
        return len(attribute.values) <= _LONGEST_ARRAY
    return attribute is UNIT or isinstance(attribute, (IntegerAttr, DialectAttr, TypeAttr))
