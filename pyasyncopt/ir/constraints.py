"""Constraints on types, attributes and regions. Each carries the words that its error is made from."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final, final

from pyasyncopt.ir.attributes import (
    UNIT,
    AffineMapAttr,
    ArrayAttr,
    DenseArrayAttr,
    DictionaryAttr,
    IntegerAttr,
    IntegerSetAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
)
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.shaped import (
    MemRefType,
    ShapedType,
    TensorType,
    UnrankedMemRefType,
    VectorType,
    is_memref,
    is_tensor,
)
from pyasyncopt.ir.types import (
    I1,
    I32,
    I64,
    INDEX,
    NONE,
    FloatType,
    FunctionType,
    IntegerType,
    bit_width,
    is_signless,
)

if TYPE_CHECKING:
    from pyasyncopt.ir.dialect import AttrDef, TypeDef
    from pyasyncopt.ir.enums import Enumeration

_MOST_VERDICTS: Final = 512  # each keeps its type alive


@final
class TypeConstraint:
    """A set of types.

    - `only`: its one member, which custom syntax can then leave out.
    - `kind`: the wider set outside which custom syntax refuses a type at once; its summary is the kind's name, or "".
    - `family`: the dialect type that all members are. Custom syntax writes them without the mnemonic.
    """

    def __init__(
        self,
        summary: str,
        predicate: Callable[[Type], object],
        *,
        only: Type | None = None,
        kind: TypeConstraint | None = None,
        family: TypeDef | None = None,
    ) -> None:
        self.summary = summary
        self.only = only
        self.kind = kind
        self.family = family
        self._predicate = predicate
        self._last_accepted = only
        self._accepted: set[Type] = set()

    def accepts(self, type: Type) -> bool:
        # Verdicts are remembered, because this runs for every operand and the predicate may be uncompiled.
        if type is self._last_accepted:
            return True
        if type not in self._accepted:
            if not self._predicate(type):
                return False
            if len(self._accepted) > _MOST_VERDICTS:
                self._accepted.clear()
            self._accepted.add(type)
        self._last_accepted = type
        return True


def exactly(type: Type, summary: str, kind: TypeConstraint | None = None) -> TypeConstraint:
    return TypeConstraint(summary, lambda other: other is type, only=type, kind=kind)


def of_family(family: TypeDef, summary: str) -> TypeConstraint:
    kind = TypeConstraint(f"{family.dialect}.{family.mnemonic}", family.matches)
    only = None if family.has_syntax or family.declared else family.get()
    return TypeConstraint(summary, family.matches, only=only, kind=kind, family=family)


def any_of(options: list[TypeConstraint], summary: str = "") -> TypeConstraint:
    return TypeConstraint(
        summary or " or ".join([option.summary for option in options]),
        lambda type: any(option.accepts(type) for option in options),
    )


def shaped_of(container: TypeConstraint, element: TypeConstraint, summary: str) -> TypeConstraint:
    return TypeConstraint(
        summary,
        lambda type: container.accepts(type) and isinstance(type, ShapedType) and element.accepts(type.element),
        kind=container.kind,
    )


def like(element: TypeConstraint, summary: str) -> TypeConstraint:
    """An `element`, or a vector or tensor of them."""
    return TypeConstraint(
        summary,
        lambda type: element.accepts(type.element if isinstance(type, ShapedType) and not is_memref(type) else type),
    )


INTEGER_KIND: Final = TypeConstraint("builtin.integer", lambda type: isinstance(type, IntegerType))
FLOAT_KIND: Final = TypeConstraint("", lambda type: isinstance(type, FloatType))
INDEX_KIND: Final = TypeConstraint("builtin.index", lambda type: type is INDEX)
VECTOR_KIND: Final = TypeConstraint("builtin.vector", lambda type: isinstance(type, VectorType))
MEMREF_KIND: Final = TypeConstraint("builtin.memref", lambda type: isinstance(type, MemRefType))
UNRANKED_MEMREF_KIND: Final = TypeConstraint(
    "builtin.unranked_memref", lambda type: isinstance(type, UnrankedMemRefType)
)
BASE_MEMREF_KIND: Final = TypeConstraint("", is_memref)
TENSOR_KIND: Final = TypeConstraint("", is_tensor)
RANKED_TENSOR_KIND: Final = TypeConstraint("builtin.tensor", lambda type: isinstance(type, TensorType))
SHAPED_KIND: Final = TypeConstraint("", lambda type: isinstance(type, ShapedType))
FUNCTION_KIND: Final = TypeConstraint("builtin.function", lambda type: isinstance(type, FunctionType))

ANY_TYPE: Final = TypeConstraint("any type", lambda type: True)
INDEX_TYPE: Final = exactly(INDEX, "index", INDEX_KIND)
I1_TYPE: Final = exactly(I1, "1-bit signless integer", INTEGER_KIND)
I32_TYPE: Final = exactly(I32, "32-bit signless integer", INTEGER_KIND)
I64_TYPE: Final = exactly(I64, "64-bit signless integer", INTEGER_KIND)
ANY_INTEGER: Final = TypeConstraint("integer", INTEGER_KIND.accepts, kind=INTEGER_KIND)
ANY_SIGNLESS_INTEGER: Final = TypeConstraint("signless integer", is_signless, kind=INTEGER_KIND)
SIGNLESS_INTEGER_OR_INDEX: Final = any_of([ANY_SIGNLESS_INTEGER, INDEX_TYPE])
ANY_FLOAT: Final = TypeConstraint("floating-point", FLOAT_KIND.accepts, kind=FLOAT_KIND)
ANY_VECTOR: Final = TypeConstraint("vector of any type values", VECTOR_KIND.accepts, kind=VECTOR_KIND)
ANY_MEMREF: Final = TypeConstraint("memref of any type values", MEMREF_KIND.accepts, kind=MEMREF_KIND)
ANY_UNRANKED_MEMREF: Final = TypeConstraint(
    "unranked.memref of any type values", UNRANKED_MEMREF_KIND.accepts, kind=UNRANKED_MEMREF_KIND
)
ANY_RANKED_OR_UNRANKED_MEMREF: Final = TypeConstraint(
    "ranked or unranked memref of any type values", is_memref, kind=BASE_MEMREF_KIND
)
ANY_SHAPED: Final = TypeConstraint("shaped of any type values", SHAPED_KIND.accepts, kind=SHAPED_KIND)
ANY_TENSOR: Final = TypeConstraint("tensor of any type values", is_tensor, kind=TENSOR_KIND)
ANY_RANKED_TENSOR: Final = TypeConstraint(
    "ranked tensor of any type values", RANKED_TENSOR_KIND.accepts, kind=RANKED_TENSOR_KIND
)
FUNCTION_TYPE: Final = TypeConstraint("function type", FUNCTION_KIND.accepts, kind=FUNCTION_KIND)
BOOL_LIKE: Final = like(I1_TYPE, "bool-like")
FLOAT_LIKE: Final = like(ANY_FLOAT, "floating-point-like")


@final
class AttrConstraint:
    """A set of attributes: those of one `kind` that also meet `predicate`. One of another kind is not even read.

    The other arguments shorten the property in custom syntax:

    - `value_type`: the type that all members have, which is left out.
    - `family`: the dialect attribute that all members are, whose mnemonic is left out.
    - `enumeration`: the members are integers, written as its keywords.
    - `array_of`: the members are dense arrays of this element, written `[1, 2]`.
    - `is_symbol_name`: the members are strings, written `@name`.
    """

    def __init__(
        self,
        summary: str,
        kind: Callable[[Attribute], object],
        predicate: Callable[[Attribute], object] | None = None,
        *,
        kind_name: str = "",
        value_type: Type | None = None,
        family: AttrDef | None = None,
        enumeration: Enumeration | None = None,
        array_of: Type | None = None,
        is_symbol_name: bool = False,
    ) -> None:
        self.summary = summary
        self.kind = kind
        self.predicate = predicate
        self.kind_name = kind_name
        self.value_type = value_type
        self.family = family
        self.enumeration = enumeration
        self.array_of = array_of
        self.is_symbol_name = is_symbol_name
        self.is_optional = False
        self.default: Attribute | None = None
        self._last_accepted: Attribute | None = None

    def accepts(self, attribute: Attribute) -> bool:
        if attribute is not self._last_accepted:
            if not self.kind(attribute) or (self.predicate is not None and not self.predicate(attribute)):
                return False
            self._last_accepted = attribute
        return True

    def _variant(self, summary: str, predicate: Callable[[Attribute], object] | None) -> AttrConstraint:
        return AttrConstraint(
            summary,
            self.kind,
            predicate,
            kind_name=self.kind_name,
            value_type=self.value_type,
            family=self.family,
            enumeration=self.enumeration,
            array_of=self.array_of,
            is_symbol_name=self.is_symbol_name,
        )

    def where(self, summary: str, predicate: Callable[[Attribute], object]) -> AttrConstraint:
        """The members that also meet `predicate`, under a new `summary`."""
        return self._variant(summary, lambda attribute: self.accepts(attribute) and predicate(attribute))

    def optional(self, default: Attribute | None = None) -> AttrConstraint:
        """A property that may be absent. Custom syntax leaves it out where it is the `default`."""
        variant = self._variant(self.summary, self.predicate)
        variant.is_optional = True
        variant.default = default
        return variant

    def defaulting_to(self, default: Attribute) -> AttrConstraint:
        """A property that is filled in where it is absent, and so shows in the generic form."""
        variant = self._variant(self.summary, self.predicate)
        variant.default = default
        return variant


def integer_attr(type: Type) -> AttrConstraint:
    return AttrConstraint(
        "index attribute" if type is INDEX else f"{bit_width(type)}-bit signless integer attribute",
        lambda attribute: isinstance(attribute, IntegerAttr),
        lambda attribute: attribute.value_type() is type,
        kind_name="builtin.integer",
        value_type=type,
    )


def integer_where(base: AttrConstraint, words: str, predicate: Callable[[int], bool]) -> AttrConstraint:
    """As in `integer_where(I64_ATTR, "whose value is positive", lambda value: value > 0)`."""
    return base.where(
        f"{base.summary} {words}", lambda attribute: isinstance(attribute, IntegerAttr) and predicate(attribute.value)
    )


def dense_array_attr(element: Type) -> AttrConstraint:
    return AttrConstraint(
        f"{element} dense array attribute",
        lambda attribute: isinstance(attribute, DenseArrayAttr) and attribute.element is element,
        array_of=element,
    )


def array_attr_of(element: AttrConstraint, summary: str) -> AttrConstraint:
    return ARRAY_ATTR.where(
        summary, lambda array: isinstance(array, ArrayAttr) and all(element.accepts(value) for value in array.values)
    )


def type_attr_of(constraint: TypeConstraint, summary: str) -> AttrConstraint:
    return TYPE_ATTR.where(summary, lambda found: isinstance(found, TypeAttr) and constraint.accepts(found.value))


def attr_of_family(family: AttrDef, summary: str) -> AttrConstraint:
    return AttrConstraint(summary, family.matches, kind_name=f"{family.dialect}.{family.mnemonic}", family=family)


def _of_class(kind: type[Attribute], summary: str, kind_name: str, value_type: Type | None = None) -> AttrConstraint:
    return AttrConstraint(summary, lambda found: isinstance(found, kind), kind_name=kind_name, value_type=value_type)


ANY_ATTR: Final = AttrConstraint("any attribute", lambda attribute: True)
TYPED_ATTR: Final = AttrConstraint("TypedAttr instance", lambda attribute: attribute.value_type() is not None)
UNIT_ATTR: Final = AttrConstraint("unit attribute", lambda attribute: attribute is UNIT).optional()
BOOL_ATTR: Final = AttrConstraint(
    "bool attribute", lambda attribute: isinstance(attribute, IntegerAttr) and attribute.type is I1, value_type=I1
)
I32_ATTR: Final = integer_attr(I32)
I64_ATTR: Final = integer_attr(I64)
INDEX_ATTR: Final = integer_attr(INDEX)
STRING_ATTR: Final = _of_class(StringAttr, "string attribute", "builtin.string", NONE)
SYMBOL_NAME_ATTR: Final = AttrConstraint("string attribute", STRING_ATTR.kind, is_symbol_name=True)
SYMBOL_REF_ATTR: Final = _of_class(SymbolRefAttr, "symbol reference attribute", "builtin.symbol_ref", NONE)
FLAT_SYMBOL_REF_ATTR: Final = AttrConstraint(
    "flat symbol reference attribute",
    lambda attribute: isinstance(attribute, SymbolRefAttr) and len(attribute.path) == 1,
    value_type=NONE,
)
TYPE_ATTR: Final = _of_class(TypeAttr, "any type attribute", "builtin.type", NONE)
ARRAY_ATTR: Final = _of_class(ArrayAttr, "array attribute", "builtin.array", NONE)
DICTIONARY_ATTR: Final = _of_class(DictionaryAttr, "dictionary of named attribute values", "builtin.dictionary", NONE)
DICTIONARY_ARRAY_ATTR: Final = array_attr_of(DICTIONARY_ATTR, "Array of dictionary attributes")
AFFINE_MAP_ATTR: Final = _of_class(AffineMapAttr, "AffineMap attribute", "builtin.affine_map")
INTEGER_SET_ATTR: Final = _of_class(IntegerSetAttr, "IntegerSet attribute", "builtin.integer_set")
I32_ARRAY_ATTR: Final = dense_array_attr(I32)
I64_ARRAY_ATTR: Final = dense_array_attr(I64)


@final
class RegionConstraint:
    """How many blocks a region has; a `most` of -1 is no bound. A variadic one stands for any number of regions."""

    def __init__(self, summary: str, least: int, most: int, is_variadic: bool = False) -> None:
        self.summary = summary
        self.least = least
        self.most = most
        self.is_variadic = is_variadic

    def variadic(self) -> RegionConstraint:
        return RegionConstraint(self.summary, self.least, self.most, True)


ANY_REGION: Final = RegionConstraint("any region", 0, -1)
ONE_BLOCK: Final = RegionConstraint("region with 1 blocks", 1, 1)
AT_MOST_ONE_BLOCK: Final = RegionConstraint("region with at most 1 blocks", 0, 1)
