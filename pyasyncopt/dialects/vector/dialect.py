"""The dialect's record, its keywords, and the constraints and rules that its ops share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyasyncopt.ir.constraints import ANY_VECTOR, VECTOR_KIND, TypeConstraint
from pyasyncopt.ir.declarations import Rule
from pyasyncopt.ir.dialect import Dialect
from pyasyncopt.ir.enums import DialectEnum
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.rules import holds
from pyasyncopt.ir.shaped import VectorType, element_type
from pyasyncopt.ir.types import I1, INDEX, FloatType, IntegerType

DIALECT: Final = Dialect("vector")

_KINDS: Final = "add mul minui minsi minnumf maxui maxsi maxnumf and or xor maximumf minimumf"
KIND: Final = DialectEnum(
    DIALECT,
    "kind",
    {keyword: number for number, keyword in enumerate(_KINDS.split())},
    summary="Kind of combining function for contractions and reductions",
    enum_name="::mlir::vector::CombiningKind",
    attribute_name="Vector_CombiningKindAttr",
    in_brackets=True,
)
ADD: Final = KIND.get("add")

POISON_INDEX: Final = -1  # as a position, it stands for no element


def can_combine(kind: Attribute, element: Type) -> bool:
    keyword = KIND.keyword(kind)
    if isinstance(element, FloatType):
        return keyword in ("add", "mul") or keyword.endswith("f")
    return (element is INDEX or isinstance(element, IntegerType)) and not keyword.endswith("f")


def vector_type(value: Value) -> VectorType:
    """The type of a value that is known to be a vector."""
    type = value.type
    assert isinstance(type, VectorType)
    return type


def shape_of(type: Type) -> tuple[int, ...]:
    """A scalar has the shape of a vector of rank 0."""
    return type.shape if isinstance(type, VectorType) else ()


def is_scalable(type: Type) -> bool:
    return isinstance(type, VectorType) and any(type.scalable)


def with_axes(type: VectorType, axes: Sequence[int]) -> VectorType:
    """The vector whose dimensions are those `axes` of `type`."""
    return VectorType.get([type.shape[axis] for axis in axes], type.element, [type.scalable[axis] for axis in axes])


def with_sizes(type: VectorType, shape: Sequence[int]) -> VectorType:
    return VectorType.get(list(shape), type.element, list(type.scalable))


def part_type(type: VectorType, depth: int) -> Type:
    """What a position of `depth` indices selects."""
    return type.element if depth >= type.rank else with_axes(type, range(depth, type.rank))


def spell_size(type: VectorType, axis: int) -> str:
    return f"[{type.shape[axis]}]" if type.scalable[axis] else str(type.shape[axis])


def vectors(summary: str, *, ranked: bool = False, fixed: bool = False, of: Type | None = None) -> TypeConstraint:
    """`ranked` leaves out rank 0, and `fixed` the scalable ones."""

    def accepts(type: Type) -> bool:
        if not isinstance(type, VectorType) or (of is not None and type.element is not of):
            return False
        return not (ranked and type.rank == 0) and not (fixed and any(type.scalable))

    return TypeConstraint(summary, accepts, kind=VECTOR_KIND)


RANKED_VECTOR: Final = vectors(ANY_VECTOR.summary, ranked=True)
FIXED_VECTOR: Final = vectors("fixed-length vector of any type values", fixed=True)
ANY_MASK: Final = vectors("vector of 1-bit signless integer values", of=I1)
RANKED_MASK: Final = vectors(ANY_MASK.summary, ranked=True, of=I1)


def keeps_element(operand: str, position: int = 0) -> Rule:
    """The operand at `position`, which the error calls `operand`, has the element type of the result."""

    def match(op: Operation) -> bool:
        return element_type(op.operands[position].type) is element_type(op.results[0].type)

    return holds(f"{operand} and result have same element type", match)
