"""Ops that give the same memory another type, or promise something about it."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.memref.dialect import DIALECT, is_power_of_two, named
from pyasyncopt.dialects.memref.layout import strides_and_offset
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.constraints import ANY_MEMREF, ANY_RANKED_OR_UNRANKED_MEMREF, I32_ATTR, integer_where
from pyasyncopt.ir.declarations import Rule, Variadic
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import (
    SAME_OPERANDS_AND_RESULT_ELEMENT_TYPE,
    SAME_OPERANDS_AND_RESULT_SHAPE,
    SAME_OPERANDS_AND_RESULT_TYPE,
    cast_between,
    verify_result_types,
)
from pyasyncopt.ir.shaped import MemRefType, UnrankedMemRefType, have_compatible_shapes
from pyasyncopt.ir.traits import PURE, VIEW


def can_cast(source: Type, target: Type) -> bool:
    assert isinstance(source, (MemRefType, UnrankedMemRefType)) and isinstance(target, (MemRefType, UnrankedMemRefType))
    if source.element is not target.element or source.memory_space is not target.memory_space:
        return False
    if isinstance(source, MemRefType) and isinstance(target, MemRefType):
        return have_compatible_shapes(source, target) and _have_compatible_layouts(source, target)
    return source.has_rank or target.has_rank


def _have_compatible_layouts(source: MemRefType, target: MemRefType) -> bool:
    if source.layout is target.layout:
        return True
    before, after = strides_and_offset(source), strides_and_offset(target)
    if before is None or after is None:
        return False
    pairs = zip([*before[0], before[1]], [*after[0], after[1]], strict=True)
    return all(old == new or DYNAMIC in (old, new) for old, new in pairs)


def _differ_only_in_memory_space(source: Type, target: Type) -> bool:
    if isinstance(source, MemRefType) and isinstance(target, MemRefType):
        return source.element is target.element and source.layout is target.layout and source.shape == target.shape
    if isinstance(source, UnrankedMemRefType) and isinstance(target, UnrankedMemRefType):
        return source.element is target.element
    return False


def _cast(mnemonic: str, summary: str, rules: list[Rule]) -> OpDef:
    return DIALECT.op(
        mnemonic,
        summary=summary,
        operands={"source": ANY_RANKED_OR_UNRANKED_MEMREF},
        results={"dest": ANY_RANKED_OR_UNRANKED_MEMREF},
        traits=PURE | VIEW,
        rules=rules,
        syntax="$source attr-dict `:` type($source) `to` type($dest)",
    )


CAST: Final = named(
    _cast(
        "cast",
        "The same memref, with more or less of its shape and layout in its type",
        [cast_between(can_cast), SAME_OPERANDS_AND_RESULT_SHAPE],
    )
)
MEMORY_SPACE_CAST: Final = _cast(
    "memory_space_cast",
    "The same memref, in another memory space",
    [cast_between(_differ_only_in_memory_space), SAME_OPERANDS_AND_RESULT_ELEMENT_TYPE, SAME_OPERANDS_AND_RESULT_SHAPE],
)
MEMORY_SPACE_CAST.result_names(lambda op: ["memspacecast"])

ASSUME_ALIGNMENT: Final = DIALECT.op(
    "assume_alignment",
    summary="The same memref, promised to be aligned",
    operands={"memref": ANY_MEMREF},
    properties={"alignment": integer_where(I32_ATTR, "whose value is positive", lambda value: value > 0)},
    results={"result": ANY_MEMREF},
    traits=PURE | VIEW,
    rules=[SAME_OPERANDS_AND_RESULT_TYPE],
    syntax="$memref `,` $alignment attr-dict `:` type($memref)",
)
ASSUME_ALIGNMENT.result_names(lambda op: ["assume_align"])
ASSUME_ALIGNMENT.region_verifier(lambda op: verify_result_types(op, op.operand_types))


@ASSUME_ALIGNMENT.verifier
def _verify_alignment(op: Operation) -> None:
    if not is_power_of_two(op.integer("alignment")):
        raise op.error("alignment must be power of 2")


DISTINCT_OBJECTS: Final = DIALECT.op(
    "distinct_objects",
    summary="The same memrefs, promised not to overlap",
    operands={"operands": Variadic(ANY_MEMREF)},
    results={"results": Variadic(ANY_MEMREF)},
    traits=PURE,
    syntax="$operands attr-dict `:` type($operands)",
)


@DISTINCT_OBJECTS.result_inference
def _types_of_operands(types: list[Type], attributes: dict[str, Attribute]) -> list[Type]:
    return types


@DISTINCT_OBJECTS.verifier
def _verify_distinct_objects(op: Operation) -> None:
    if op.operand_types != op.result_types:
        raise op.error("operand types and result types must match")
    if not op.operands:
        raise op.error("expected at least one operand")
