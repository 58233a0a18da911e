"""Short words for the constraints that ODS builds from its classes, with summaries worded as it words them."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Final

from pyasyncopt.ir.attributes import ArrayAttr, DenseArrayAttr, FloatAttr, IntegerAttr, OpaqueAttr
from pyasyncopt.ir.constraints import (
    ANY_TYPE,
    INDEX_KIND,
    INTEGER_KIND,
    VECTOR_KIND,
    AttrConstraint,
    TypeConstraint,
    attr_of_family,
    dense_array_attr,
    of_family,
)
from pyasyncopt.ir.declarations import Rule
from pyasyncopt.ir.dialect import find_dialect
from pyasyncopt.ir.elements import ElementsAttr
from pyasyncopt.ir.families import DialectType
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import holds
from pyasyncopt.ir.shaped import ShapedType, VectorType, element_type
from pyasyncopt.ir.types import BF16, INDEX, SIGNED, SIGNLESS, FloatType, IntegerType, OpaqueType
from pyasyncopt.syntax.parsing import parse_type

ANY_FIXED_VECTOR: Final = TypeConstraint(
    "fixed-length vector of any type values",
    lambda type: isinstance(type, VectorType) and not any(type.scalable),
    kind=VECTOR_KIND,
)
ANY_SCALABLE_VECTOR: Final = TypeConstraint(
    "scalable vector of any type values",
    lambda type: isinstance(type, VectorType) and any(type.scalable),
    kind=VECTOR_KIND,
)
INTEGER_ATTR: Final = AttrConstraint("arbitrary integer attribute", lambda found: isinstance(found, IntegerAttr))
FLOAT_ATTR: Final = AttrConstraint("arbitrary float attribute", lambda found: isinstance(found, FloatAttr))
ELEMENTS_ATTR: Final = AttrConstraint("constant vector/tensor attribute", lambda found: isinstance(found, ElementsAttr))


def _in_words(type: Type) -> str:
    if isinstance(type, IntegerType):
        signedness = (
            "signless" if type.signedness == SIGNLESS else "signed" if type.signedness == SIGNED else "unsigned"
        )
        return f"{type.width}-bit {signedness} integer"
    if isinstance(type, FloatType):
        return (
            "bfloat16 type"
            if type is BF16
            else f"{type.width}-bit float"
            if str(type)[1:].isdigit()
            else f"{type} type"
        )
    return str(type)


def one_of(*spellings: str) -> TypeConstraint:
    """The types with these spellings. Custom syntax can leave out a single one."""
    types = [parse_type(spelling) for spelling in spellings]
    summary = " or ".join([_in_words(type) for type in types])
    if len(types) != 1:
        return TypeConstraint(summary, types.__contains__)
    kind = INTEGER_KIND if isinstance(types[0], IntegerType) else INDEX_KIND if types[0] is INDEX else None
    return TypeConstraint(summary, types.__contains__, only=types[0], kind=kind)


def shaped(
    container: TypeConstraint,
    element: TypeConstraint = ANY_TYPE,
    *,
    ranks: Collection[int] = (),
    least_rank: int = -1,
    counts: Collection[int] = (),
    shapes: Collection[tuple[int, ...]] = (),
    is_static: bool = False,
) -> TypeConstraint:
    """A `container` of `element`s that has one of the `ranks`, element `counts` and `shapes`, where those are given."""

    def accepts(type: Type) -> bool:
        if not isinstance(type, ShapedType) or not container.accepts(type) or not element.accepts(type.element):
            return False
        rank = type.rank if type.has_rank else -1
        if rank < least_rank or (ranks and rank not in ranks) or (shapes and type.shape not in shapes):
            return False
        return type.has_static_shape and (not counts or type.element_count in counts) if counts or is_static else True

    summary = container.summary.replace("any type", element.summary)
    for noun, choices in (("ranks", ranks), ("length", counts)):
        summary += f" of {noun} {'/'.join([str(choice) for choice in choices])}" if choices else ""
    return TypeConstraint(summary, accepts, kind=container.kind)


def described(
    constraint: TypeConstraint, summary: str, *, only: str = "", like: TypeConstraint | None = None
) -> TypeConstraint:
    """`constraint` under a new `summary`.

    `only` spells the type that stands where custom syntax gives none. Its members are read and written as those of
    `like` are, which for a dialect's type is without the mnemonic.
    """
    like = like or constraint
    built = parse_type(only) if only else constraint.only
    return TypeConstraint(summary, constraint.accepts, only=built, kind=like.kind, family=like.family)


def _is_text_of(member: object, name: str) -> bool:
    if not isinstance(member, (OpaqueType, OpaqueAttr)):
        return False
    return f"{member.dialect}.{member.body}".replace("<", " ").partition(" ")[0] == name


def type_named(name: str) -> TypeConstraint:
    """All the types of another dialect that have a name such as "llvm.ptr", be they declared or kept as text."""
    dialect_name, _, mnemonic = name.partition(".")
    dialect = find_dialect(dialect_name)
    if dialect is not None and mnemonic in dialect.types:
        return of_family(dialect.types[mnemonic], f"!{name}")
    return TypeConstraint(f"!{name}", lambda type: _is_text_of(type, name))


def attribute_named(name: str) -> AttrConstraint:
    """As `type_named`."""
    dialect_name, _, mnemonic = name.partition(".")
    dialect = find_dialect(dialect_name)
    if dialect is not None and mnemonic in dialect.attributes:
        return attr_of_family(dialect.attributes[mnemonic], f"#{name}")
    return AttrConstraint(f"#{name}", lambda attribute: _is_text_of(attribute, name))


def number_of(spelling: str) -> AttrConstraint:
    """An integer or a float of one type, which custom syntax leaves out."""
    type = parse_type(spelling)
    kind = FLOAT_ATTR if isinstance(type, FloatType) else INTEGER_ATTR
    return AttrConstraint(
        f"{_in_words(type)} attribute", kind.kind, lambda found: found.value_type() is type, value_type=type
    )


def dense_array_of(spelling: str) -> AttrConstraint:
    return dense_array_attr(parse_type(spelling))


def bounded(
    base: AttrConstraint,
    summary: str,
    *,
    least: int | None = None,
    most: int | None = None,
    among: Collection[int] = (),
) -> AttrConstraint:
    """Bounds the value of an integer, or the length of an array."""

    def is_within(attribute: Attribute) -> bool:
        if not isinstance(attribute, (IntegerAttr, ArrayAttr, DenseArrayAttr)):
            return True
        size = attribute.value if isinstance(attribute, IntegerAttr) else len(attribute.values)
        return (least is None or size >= least) and (most is None or size <= most) and (not among or size in among)

    return base.where(summary, is_within)


_ASPECTS: Final[dict[str, Callable[[Type], object]]] = {
    "element type": element_type,
    "shape": lambda type: type.shape if isinstance(type, ShapedType) else None,
    "rank": lambda type: type.rank if isinstance(type, ShapedType) else None,
    "element count": lambda type: type.element_count if isinstance(type, ShapedType) else None,
}


def all_match(aspect: str, *names: str) -> Rule:
    """The named operands, results and properties have one "shape", "rank", "element type" or "element count"."""
    measure = _ASPECTS[aspect]

    def match(op: Operation) -> bool:
        types = [value.type for name in names if name in op.definition.groups for value in op.group(name)[:1]]
        typed = [op.attributes[name].value_type() for name in names if name in op.attributes]
        # Only a dialect knows the shape of its own types.
        known = [type for type in [*types, *typed] if type and not isinstance(type, (DialectType, OpaqueType))]
        return len({measure(type) for type in known}) <= 1

    return holds(f"all of {{{', '.join(names)}}} have same {aspect}", match)


def part_of(type: Type, name: str) -> Type:
    """The type that is the parameter `name` of `type`, or else `type` itself, which its constraint will refuse."""
    part = type.parameter(name) if isinstance(type, DialectType) and name in type.definition.positions else None
    return part if isinstance(part, Type) else type
