"""The kinds of parameter that a dialect's type or attribute can have: how each is read and written."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final, final

from pyasyncopt.ir.attributes import DenseArrayAttr, spell_extent
from pyasyncopt.ir.constraints import AttrConstraint, TypeConstraint
from pyasyncopt.ir.enums import Keywords
from pyasyncopt.ir.families import stripped
from pyasyncopt.ir.interned import Attribute, Spelling, Type
from pyasyncopt.ir.quoting import quote

if TYPE_CHECKING:
    from pyasyncopt.syntax.attribute_parser import AttributeParser


@final
class Parameter:
    """`read(parser)` gives a hashable value, and `spell(value, spelling)` its text. Errors call the kind `name`."""

    def __init__(
        self, name: str, read: Callable[[AttributeParser], Any], spell: Callable[[Any, Spelling], str]
    ) -> None:
        self.name = name
        self.read = read
        self.spell = spell
        self.is_optional = False
        self.default: object = None
        self.constraint: TypeConstraint | AttrConstraint | None = None

    def _variant(self, name: str, is_optional: bool, default: object) -> Parameter:
        variant = Parameter(name, self.read, self.spell)
        variant.is_optional, variant.default, variant.constraint = is_optional, default, self.constraint
        return variant

    def optional(self, default: object = None) -> Parameter:
        """One that the text leaves out where it is the `default`."""
        return self._variant(self.name, True, default)

    def named(self, name: str) -> Parameter:
        return self._variant(name, self.is_optional, self.default)

    def unmet_summary(self, value: object) -> str:
        """The summary of the constraint that `value` breaks, or nothing."""
        constraint = self.constraint
        if isinstance(constraint, TypeConstraint) and isinstance(value, Type):
            return "" if constraint.accepts(value) else constraint.summary
        if isinstance(constraint, AttrConstraint) and isinstance(value, Attribute):
            return "" if constraint.accepts(value) else constraint.summary
        return ""


Declared = Parameter | TypeConstraint | AttrConstraint | Keywords


def parameter(declared: Declared) -> Parameter:
    """The kind that a constraint or an enumeration stands for. A member of a known family loses its mnemonic."""
    if isinstance(declared, Parameter):
        return declared
    if isinstance(declared, Keywords):
        return _keyword_parameter(declared)
    return _type_parameter(declared) if isinstance(declared, TypeConstraint) else _attribute_parameter(declared)


def _keyword_parameter(keywords: Keywords) -> Parameter:
    return Parameter(keywords.name, keywords.read, lambda value, spelling: keywords.spell(value))


def _type_parameter(constraint: TypeConstraint) -> Parameter:
    def spell(type: Type, spelling: Spelling) -> str:
        return spelling.of_type(type) if constraint.family is None else stripped(type, spelling)

    kind = Parameter("::mlir::Type", lambda parser: parser.constrained_type(constraint), spell)
    kind.constraint = constraint
    return kind


def _attribute_parameter(constraint: AttrConstraint) -> Parameter:
    def spell(attribute: Attribute, spelling: Spelling) -> str:
        if constraint.array_of is not None and isinstance(attribute, DenseArrayAttr):
            return f"[{attribute.spell_values()}]"
        return spelling.of_attribute(attribute) if constraint.family is None else stripped(attribute, spelling)

    kind = Parameter("::mlir::Attribute", lambda parser: parser.attribute_of_kind(constraint), spell)
    kind.constraint = constraint
    kind.is_optional, kind.default = constraint.is_optional or constraint.default is not None, constraint.default
    return kind


def integer(name: str, width: int, is_signed: bool = True) -> Parameter:
    def read(parser: AttributeParser) -> int:
        start = parser.start
        value = parser.integer(width + 1)
        if value < -(1 << (width - 1)):
            raise parser.custom_error("integer value too large", start)
        value %= 1 << width
        return value - (1 << width) if is_signed and value >> (width - 1) else value

    return Parameter(name, read, lambda value, spelling: str(value))


def list_of(element: Declared, in_brackets: bool = False) -> Parameter:
    """A tuple, written `a, b` or `[a, b]`. Only the second can be empty."""
    kind = parameter(element)

    def read(parser: AttributeParser) -> tuple[object, ...]:
        def one() -> object:
            return kind.read(parser)

        return tuple(parser.delimited("[", one) if in_brackets else parser.separated(one))

    def spell(values: tuple[object, ...], spelling: Spelling) -> str:
        text = ", ".join([kind.spell(value, spelling) for value in values])
        return f"[{text}]" if in_brackets else text

    return Parameter(f"::llvm::ArrayRef<{kind.name}>", read, spell)


def _read_boolean(parser: AttributeParser) -> bool:
    start = parser.start
    value = parser.integer()
    if value not in (0, 1):
        raise parser.custom_error("integer value too large", start)
    return value == 1


INT32: Final = integer("int", 32)
INT64: Final = integer("int64_t", 64)
UINT32: Final = integer("unsigned", 32, False)
UINT64: Final = integer("uint64_t", 64, False)
BOOLEAN: Final = Parameter("bool", _read_boolean, lambda value, spelling: "true" if value else "false")
TEXT: Final = Parameter("::llvm::StringRef", lambda parser: parser.string(), lambda value, spelling: quote(value))
AFFINE_MAP: Final = Parameter("AffineMap", lambda parser: parser.affine_map(), lambda value, spelling: str(value))
# `4x?x`, for ahead of an element type.
DIMENSIONS: Final = Parameter(
    "::llvm::ArrayRef<int64_t>",
    lambda parser: tuple(parser.dimensions()),
    lambda shape, spelling: "".join([spell_extent(size) + "x" for size in shape]),
)
