"""Turns the predicate of a type constraint into a set of types, and that into the plugin's words for it."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, Final

from pyasyncopt.importer.cpp import plain, simple_type
from pyasyncopt.importer.python import Expression, call, listed, listed_if_any, literal
from pyasyncopt.importer.records import Record
from pyasyncopt.importer.translation import Translation

_MOST_STEPS: Final = 5000  # shared records can make a predicate exponentially larger than its file
# A later one is narrower than an earlier one, where both can hold.
_KINDS: Final = {
    "isa<ShapedType>($_self)": "ANY_SHAPED",
    "isa<BaseMemRefType>($_self)": "ANY_RANKED_OR_UNRANKED_MEMREF",
    "isa<MemRefType>($_self)": "ANY_MEMREF",
    "isa<UnrankedMemRefType>($_self)": "ANY_UNRANKED_MEMREF",
    "isa<TensorType>($_self)": "ANY_TENSOR",
    "isa<RankedTensorType>($_self)": "ANY_RANKED_TENSOR",
    "isa<VectorType>($_self)": "ANY_VECTOR",
    "isa<FixedVectorType>($_self)": "ANY_FIXED_VECTOR",
    "isa<ScalableVectorType>($_self)": "ANY_SCALABLE_VECTOR",
    "isa<FunctionType>($_self)": "FUNCTION_TYPE",
    "isa<FloatType>($_self)": "ANY_FLOAT",
    "isa<IntegerType>($_self)": "ANY_INTEGER",
    "$_self.isSignlessIntOrIndex()": "SIGNLESS_INTEGER_OR_INDEX",
    "$_self.isSignlessInteger()": "ANY_SIGNLESS_INTEGER",
}
_NARROWNESS: Final = {"": -1, **{kind: index for index, kind in enumerate(_KINDS.values())}}
_INTEGER_PREFIXES: Final = {"Signless": ("i",), "Signed": ("si",), "Unsigned": ("ui",), "": ("i", "si", "ui")}
_CHOICES: Final = ("types", "ranks", "counts", "shapes")


class Untranslatable(Exception):
    pass


@dataclass(frozen=True)
class TypeSet:
    """The types that meet every field that is not empty. One of each of the `_CHOICES` has to hold."""

    kind: str = ""
    family: str = ""  # the C++ class of a dialect's type
    types: tuple[str, ...] = ()
    ranks: tuple[int, ...] = ()
    counts: tuple[int, ...] = ()
    shapes: tuple[tuple[int, ...], ...] = ()
    least_rank: int = -1
    is_static: bool = False
    element: TypeSet | None = None
    alternatives: tuple[TypeSet, ...] = ()


ANYTHING: Final = TypeSet()


class PredicateReader:
    def __init__(self, translation: Translation) -> None:
        self._translation = translation
        self._steps = 0

    def read(self, predicate: Record) -> TypeSet:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise Untranslatable
        if predicate.is_a("CPred"):
            return self._leaf(plain(predicate.text("predExpr")))
        children = predicate.records("children")
        if predicate.is_a("And"):
            return reduce(_both, [self.read(child) for child in children], ANYTHING)
        if predicate.is_a("Or") and children:
            return _either([self.read(child) for child in children])
        if predicate.is_a("Concat") and len(children) == 1 and children[0].is_a("SubstLeaves"):
            is_of_element = plain(predicate.text("suffix")) == ";}($_self.getElementType())"
            if is_of_element and children[0].text("replacement") == "elementType":
                return self._of_element(children[0])
        replacement = predicate.text("replacement")
        is_shaped = re.search("(Shaped|Vector|Tensor|MemRef)Type", replacement) is not None
        if is_shaped and plain(replacement) == "$_self.getElementType()":
            return self._of_element(predicate)
        raise Untranslatable

    def _of_element(self, substitution: Record) -> TypeSet:
        element = reduce(_both, [self.read(child) for child in substitution.records("children")], ANYTHING)
        return TypeSet(element=None if element == ANYTHING else element)

    def _leaf(self, cpp: str) -> TypeSet:
        cpp = re.sub(r"^\((.*)\)$", r"\1", cpp)
        cpp = re.sub(r"^\$_self\.isa(<.*>)\(\)$", r"isa\1($_self)", cpp)
        if cpp in _KINDS or cpp == "true":
            return TypeSet(kind=_KINDS.get(cpp, ""))
        if found := re.fullmatch(r"\$_self\.is(Signless|Signed|Unsigned|)Integer\((\d{1,6})\)", cpp):
            return TypeSet(types=tuple([prefix + found[2] for prefix in _INTEGER_PREFIXES[found[1]]]))
        if found := re.fullmatch(r"\$_self\.is(B?F16|T?F32|F64|F80|F128|Index)\(\)", cpp):
            return TypeSet(types=(found[1].lower(),))
        if found := re.fullmatch(r"isa<([\w:]+)>\(\$_self\)", cpp):
            if simple_type(found[1]):
                return TypeSet(types=(simple_type(found[1]),))
            if self._translation.spelling_of_class(found[1]).startswith("!"):
                return TypeSet(family=found[1])
        if found := re.fullmatch(r"\$_self\.getAddressSpace\(\)==(\d{1,6})", cpp):
            return TypeSet(family="LLVM::LLVMPointerType", types=(f"!llvm.ptr<{found[1]}>",))
        return _shape_leaf(cpp)


def _shape_leaf(cpp: str) -> TypeSet:
    if cpp in ("$_self.hasRank()", "$_self.hasStaticShape()"):
        return TypeSet(least_rank=0, is_static="Static" in cpp)
    if found := re.fullmatch(r"\$_self\.getRank\(\)(==|>=|>|<=)(\d{1,2})", cpp):
        rank = int(found[2])
        if found[1] in ("==", "<="):
            return TypeSet(ranks=tuple(range(rank if found[1] == "==" else 0, rank + 1)))
        return TypeSet(least_rank=rank + (found[1] == ">"))
    if found := re.fullmatch(r"\$_self\.getNumElements\(\)==(\d{1,18})", cpp):
        return TypeSet(counts=(int(found[1]),))
    if found := re.fullmatch(r"\$_self\.getShape\(\)==ArrayRef<int64_t>\(\{(\d{1,18}(?:,\d{1,18})*)\}\)", cpp):
        return TypeSet(shapes=(tuple([int(size) for size in found[1].split(",")]),))
    raise Untranslatable


def _with(types: TypeSet, field: str, choices: Any) -> TypeSet:
    return replace(types, **{field: choices})


def _both(first: TypeSet, second: TypeSet) -> TypeSet:
    if first == ANYTHING or second == ANYTHING:
        return second if first == ANYTHING else first
    if first.alternatives or second.alternatives:
        pairs = [(a, b) for a in first.alternatives or (first,) for b in second.alternatives or (second,)]
        if len(pairs) > 100:
            raise Untranslatable
        return _either([_both(a, b) for a, b in pairs])
    both = replace(
        first,
        kind=max(first.kind, second.kind, key=_NARROWNESS.__getitem__),
        family=first.family or second.family,
        least_rank=max(first.least_rank, second.least_rank),
        is_static=first.is_static or second.is_static,
        element=_both(first.element, second.element)
        if first.element and second.element
        else first.element or second.element,
    )
    for field in _CHOICES:
        ours, theirs = getattr(first, field), getattr(second, field)
        common = tuple([each for each in ours if each in theirs]) if ours and theirs else ours or theirs
        if ours and not common:
            raise Untranslatable
        both = _with(both, field, common)
    return both


def _joined(first: TypeSet, second: TypeSet) -> TypeSet | None:
    """The union of two sets that differ in one choice only."""
    for field in _CHOICES:
        ours, theirs = getattr(first, field), getattr(second, field)
        if ours and theirs and _with(first, field, theirs) == second:
            return _with(first, field, tuple(dict.fromkeys(ours + theirs)))
    if first.element and second.element and replace(first, element=second.element) == second:
        return replace(first, element=_either([first.element, second.element]))
    return first if first == second else None


def _either(options: list[TypeSet]) -> TypeSet:
    alternatives: list[TypeSet] = []
    for option in [each for given in options for each in given.alternatives or (given,)]:
        joined = _joined(alternatives[-1], option) if alternatives else None
        alternatives[len(alternatives) - (joined is not None) :] = [joined or option]
    if ANYTHING in alternatives:
        return ANYTHING
    return alternatives[0] if len(alternatives) == 1 else TypeSet(alternatives=tuple(alternatives))


def expression_of(types: TypeSet, families: dict[str, Expression]) -> Expression:
    """`families` has the constraint for each class that `classes_in` gives."""
    if types.alternatives:
        return call("any_of", listed([expression_of(each, families) for each in types.alternatives]))
    if types.types:
        return call("one_of", *[literal(text) for text in types.types])
    if types.family:
        return families[types.family]
    if types == TypeSet(kind=types.kind):
        return types.kind or "ANY_TYPE"
    return call(
        "shaped",
        types.kind or "ANY_SHAPED",
        *([] if types.element is None else [expression_of(types.element, families)]),
        ranks=listed_if_any([str(rank) for rank in types.ranks if rank >= types.least_rank]),
        least_rank=None if types.ranks or types.shapes or types.least_rank < 0 else str(types.least_rank),
        counts=listed_if_any([str(count) for count in types.counts]),
        shapes=listed_if_any([str(shape) for shape in types.shapes]),
        is_static="True" if types.is_static else None,
    )


def classes_in(types: TypeSet) -> list[str]:
    inner = [*types.alternatives, *([] if types.element is None else [types.element])]
    return [types.family] * bool(types.family) + [name for each in inner for name in classes_in(each)]
