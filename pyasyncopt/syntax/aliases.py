"""The printer's spelling of types and attributes: remembered, and shortened with aliases such as `#map`."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.ir.attributes import UNIT, AffineMapAttr, DistinctAttr, IntegerSetAttr, OpaqueAttr, with_type
from pyasyncopt.ir.elements import DenseAttr, DenseElementsAttr, ElementsAttr, SparseElementsAttr
from pyasyncopt.ir.families import DialectAttr, DialectType
from pyasyncopt.ir.interned import WITH_TYPE, Attribute, Spelling, Type
from pyasyncopt.ir.locations import Location
from pyasyncopt.ir.types import TupleType

_LONGEST_INLINE_TUPLE: Final = 16


@final
class _Entry:
    """`depth` orders the definitions of aliases: it exceeds the depth of every alias that the text holds."""

    def __init__(self, subject: Type | Attribute, stem: str) -> None:
        self.subject = subject
        self.stem = stem
        self.alias = ""
        self.depth = 1 if stem else 0
        self.text = ""
        self.elision = -1  # that `text` was spelled with
        self.parts: list[_Entry] = []
        self.may_trail = True  # only the trailing locations of ops use it, so it may be defined after them


def _dialect_stem(sigil: str, name: str) -> str:
    return sigil + name + ("_" if name[-1].isdigit() else "") if name else ""


def _stem(subject: Type | Attribute) -> str:
    if isinstance(subject, DialectType):
        return _dialect_stem("!", subject.definition.alias_stem(subject))
    if isinstance(subject, DialectAttr):
        return _dialect_stem("#", subject.definition.alias_stem(subject))
    if isinstance(subject, OpaqueAttr):
        return _dialect_stem("#", subject.alias_stem)
    if isinstance(subject, AffineMapAttr):
        return "#map"
    if isinstance(subject, IntegerSetAttr):
        return "#set"
    if isinstance(subject, Location):
        return "#loc"
    if isinstance(subject, DistinctAttr) and subject.referenced is not UNIT:
        return "#distinct"
    return "!tuple" if isinstance(subject, TupleType) and len(subject.types) > _LONGEST_INLINE_TUPLE else ""


@final
class PrinterSpelling(Spelling):
    """Aliases are numbered as they are met. `settle` renumbers them as mlir-opt does, which mostly changes nothing."""

    def __init__(self, use_aliases: bool) -> None:
        super().__init__()
        self.use_aliases = use_aliases
        self.most_elements: int | None = None
        self.most_listed: int | None = None
        self._entries: dict[object, _Entry] = {}
        self._aliased: list[_Entry] = []
        self._counts: dict[str, int] = {}
        self._enclosing: _Entry | None = None
        self._is_trailing = False
        self._is_settled = False
        self._awaits_aliases = False

    def of_type(self, type: Type) -> str:
        if type.plain_text:
            return type.plain_text
        entry = self._meet(type)
        if entry.elision < 0:
            self._spell(entry, WITH_TYPE)
            if self._makes_aliases() and not entry.depth and not self.distinct_ids and not self.used_resources:
                type.plain_text = entry.text
        return entry.alias or entry.text

    def of_attribute(self, attribute: Attribute, elision: int = WITH_TYPE) -> str:
        entry = self._meet(attribute)
        # What a settled alias stands for waits for its definition, where its distinct attributes get their numbers.
        if entry.elision != elision and not (self._is_settled and entry.alias):
            self._spell(entry, elision)
        return entry.alias or entry.text

    def alias_of(self, attribute: Attribute) -> str:
        if not self.use_aliases:
            return ""
        self.of_attribute(attribute)
        return self._entries[attribute].alias

    def of_unaliased(self, attribute: Attribute) -> str:
        """For the places that give rise to no alias, though they use those that there are."""
        if not self.use_aliases:
            return self.of_attribute(attribute)
        if self._is_settled:
            return self._without_pinning(attribute)
        trial = PrinterSpelling(True)
        text = trial.of_attribute(attribute)
        if trial._aliased or trial.distinct_ids or trial.used_resources:
            self._awaits_aliases = True
        return text

    def _without_pinning(self, attribute: Attribute) -> str:
        self._is_trailing = True
        text = self.of_attribute(attribute)
        self._is_trailing = False
        return text

    def of_op_location(self, location: Location) -> str:
        text = self._without_pinning(location)
        return f"loc({text})" if self.use_aliases else text

    def of_argument_location(self, location: Location) -> str:
        entry = self._meet(location)
        if entry.elision != WITH_TYPE:
            self._spell(entry, WITH_TYPE)
        return entry.text

    def _meet(self, subject: Type | Attribute) -> _Entry:
        entry = self._entries.get(subject)
        if entry is None:
            entry = self._entries[subject] = _Entry(subject, _stem(subject) if self._makes_aliases() else "")
            if entry.stem:
                self._aliased.append(entry)
                entry.alias = self._next_alias(entry.stem)
        if self._enclosing is not None:
            self._enclosing.parts.append(entry)
        if entry.may_trail and not self._is_trailing:
            self._pin(entry)
        return entry

    def _makes_aliases(self) -> bool:
        return self.use_aliases and not self._is_settled

    def _pin(self, entry: _Entry) -> None:
        if entry.may_trail:
            entry.may_trail = False
            for part in entry.parts:
                self._pin(part)

    def _spell(self, entry: _Entry, elision: int) -> None:
        outer, self._enclosing = self._enclosing, entry
        subject = entry.subject
        entry.parts = []
        self.enter()
        if isinstance(subject, Type):
            entry.text = subject.spell(self)
        elif self.most_elements is not None and isinstance(subject, ElementsAttr) and self._is_too_large(subject):
            entry.text = with_type("dense_resource<__elided__>", subject.type, self, elision)
        elif self.most_listed is not None and isinstance(subject, DenseElementsAttr):
            entry.text = with_type(
                f"dense<{subject.spell_listing_up_to(self.most_listed)}>", subject.type, self, elision
            )
        else:
            entry.text = subject.spell(self, elision)
        self.leave()
        entry.elision = elision
        self._enclosing = outer
        for part in entry.parts:
            if part.depth:
                entry.depth = max(entry.depth, part.depth + 1)

    def _is_too_large(self, elements: ElementsAttr) -> bool:
        if isinstance(elements, SparseElementsAttr):
            return self._is_too_large(elements.indices) or self._is_too_large(elements.values)
        limit = self.most_elements
        if limit is None or not isinstance(elements, DenseAttr):
            return False
        return not elements.is_splat and elements.type.element_count > limit

    def _next_alias(self, stem: str) -> str:
        count = self._counts.get(stem, 0)
        self._counts[stem] = count + 1
        return f"{stem}{count or ''}"

    def settle(self) -> bool:
        """Fixes the aliases, and says whether what was spelled so far still holds."""
        self._aliased.sort(key=lambda entry: (entry.depth, entry.stem))
        self._counts.clear()
        # Distinct attributes and resources are numbered in the order of the final text, where aliases come first.
        holds = not self.distinct_ids and not self.used_resources and not self._awaits_aliases
        self._is_settled = True
        for entry in self._aliased:
            alias = self._next_alias(entry.stem)
            holds = holds and alias == entry.alias
            entry.alias = alias
        if not holds:
            self.distinct_ids.clear()
            self.used_resources.clear()
            for entry in self._entries.values():
                entry.elision = -1
        return holds

    def definitions(self, trailing: bool) -> str:
        lines: list[str] = []
        self._is_trailing = trailing
        for entry in self._aliased:
            if entry.may_trail == trailing:
                self._spell(entry, WITH_TYPE)
                lines.append(f"{entry.alias} = {entry.text}\n")
        self._is_trailing = False
        return "".join(lines)
