"""The types that arithmetic takes, and the pairs of types that each cast goes between."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyasyncopt.ir.constraints import (
    ANY_FLOAT,
    ANY_SIGNLESS_INTEGER,
    MEMREF_KIND,
    SIGNLESS_INTEGER_OR_INDEX,
    TypeConstraint,
    any_of,
    like,
    shaped_of,
)
from pyasyncopt.ir.declarations import AFTER_CONSTRAINTS, Rule
from pyasyncopt.ir.diagnostics import quoted_types
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import (
    ELEMENTWISE,
    SAME_OPERANDS_AND_RESULT_TYPE,
    are_compatible_shapes,
    holds,
    type_follows,
    verify_result_types,
)
from pyasyncopt.ir.shaped import ShapedType, TensorType, UnrankedTensorType, element_type, with_element_type
from pyasyncopt.ir.types import I1, INDEX, bit_width


def _like_or_memref(element: TypeConstraint, summary: str) -> TypeConstraint:
    return any_of([like(element, ""), shaped_of(MEMREF_KIND, element, "")], summary)


INTEGER_LIKE: Final = like(SIGNLESS_INTEGER_OR_INDEX, "signless-integer-like")
FIXED_WIDTH_INTEGER_LIKE: Final = like(ANY_SIGNLESS_INTEGER, "signless-fixed-width-integer-like")
INDEX_CASTABLE: Final = _like_or_memref(
    SIGNLESS_INTEGER_OR_INDEX, "signless-integer-like or memref of signless-integer"
)
BIT_CASTABLE: Final = _like_or_memref(
    any_of([ANY_SIGNLESS_INTEGER, ANY_FLOAT]), "signless-integer-or-float-like or memref of signless-integer or float"
)


def bools_like(type: Type) -> Type:
    return with_element_type(type, I1)


def element_width(type: Type) -> int:
    return bit_width(element_type(type))


def gives_bools_like(operand: str) -> Rule:
    return type_follows("result type has i1 element type and same shape as operands", operand, "result", bools_like)


def _verify_uniform(op: Operation) -> None:
    type = op.result.type
    for operand in op.operands:
        if operand.type is not type:
            SAME_OPERANDS_AND_RESULT_TYPE.verify(op)
            ELEMENTWISE.verify(op)
            verify_result_types(op, [op.operands[0].type])


# An elementwise op of one type throughout. Nearly every op has just that, and then needs no further look.
UNIFORM: Final = Rule(_verify_uniform, AFTER_CONSTRAINTS, SAME_OPERANDS_AND_RESULT_TYPE.links, is_local=True)


def _tensor_shape(type: Type) -> object:
    if isinstance(type, UnrankedTensorType):
        return type  # mlir-opt refuses casts of these, unless they change nothing
    return type.shape if isinstance(type, TensorType) else ()


SAME_TENSOR_DIMENSIONS: Final = holds(
    "input and output have the same tensor dimensions",
    lambda op: _tensor_shape(op.operands[0].type) == _tensor_shape(op.result.type),
)


def _have_one_layout(source: Type, target: Type) -> bool:
    if isinstance(source, TensorType) and isinstance(target, TensorType) and source.encoding is not target.encoding:
        return False
    return are_compatible_shapes([source, target])


def _cast(are_compatible_elements: Callable[[Type, Type], bool]) -> Rule:
    def verify(op: Operation) -> None:
        source, target = op.operands[0].type, op.result.type
        is_shaped = isinstance(source, ShapedType) or isinstance(target, ShapedType)
        if not are_compatible_elements(element_type(source), element_type(target)) or (
            is_shaped and not _have_one_layout(source, target)
        ):
            operands = f"type{'s' if len(op.operands) > 1 else ''} {quoted_types(op.operand_types)}"
            raise op.error(f"operand {operands} and result type '{target}' are cast incompatible")

    return Rule(verify, is_local=True)


ANY_CAST: Final = _cast(lambda source, target: True)
WIDENS: Final = _cast(lambda source, target: bit_width(source) < bit_width(target))
NARROWS: Final = _cast(lambda source, target: bit_width(source) > bit_width(target))
KEEPS_WIDTH: Final = _cast(lambda source, target: bit_width(source) == bit_width(target))
TO_OR_FROM_INDEX: Final = _cast(lambda source, target: (source is INDEX) != (target is INDEX))
