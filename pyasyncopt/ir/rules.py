"""Invariants on types that many ops share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.declarations import AFTER_CONSTRAINTS, WITH_CONSTRAINTS, Rule, TypeLink
from pyasyncopt.ir.diagnostics import quoted_types
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value, types_of
from pyasyncopt.ir.shaped import (
    ShapedType,
    TensorType,
    VectorType,
    element_type,
    have_compatible_shapes,
    is_memref,
)


def holds(
    summary: str,
    predicate: Callable[[Operation], object],
    links: list[TypeLink] | None = None,
    *,
    is_local: bool = False,
) -> Rule:
    """Fails with "failed to verify that `summary`"."""

    def verify(op: Operation) -> None:
        if not predicate(op):
            raise op.error(f"failed to verify that {summary}")

    return Rule(verify, WITH_CONSTRAINTS, links, is_local=is_local)


def _type_of(op: Operation, name: str) -> Type | None:
    """Of the first value in the group `name`, or of that property."""
    group = op.definition.groups.get(name)
    if group is None:
        attribute = op.attribute_view.get(name)
        return None if attribute is None else attribute.value_type()
    value = op.first_of(group)
    return None if value is None else value.type


def all_types_match(*names: str) -> Rule:
    """The named operands, results and properties have one type. Of a variadic group, the first counts."""

    def match(op: Operation) -> bool:
        common: Type | None = None
        for name in names:
            type = _type_of(op, name)
            if common is None:
                common = type
            elif type is not None and type is not common:
                return False
        return True

    links = [TypeLink(source, target) for source in names for target in names]
    return holds(f"all of {{{', '.join(names)}}} have same type", match, links, is_local=True)


def type_follows(summary: str, source: str, target: str, derive: Callable[[Type], Type]) -> Rule:
    """The type of `target` is `derive` of the type of `source`, where both are present."""

    def match(op: Operation) -> bool:
        source_type, target_type = _type_of(op, source), _type_of(op, target)
        return source_type is None or target_type is None or derive(source_type) is target_type

    return holds(summary, match, [TypeLink(source, target, derive)], is_local=True)


def _all_of_type(values: list[Value], type: Type) -> bool:
    for value in values:  # noqa: SIM110 - a generator would be slow here
        if value.type is not type:
            return False
    return True


def _has_one_type(op: Operation) -> bool:
    type = op.result.type
    return _all_of_type(op.operands, type) and _all_of_type(op.results, type)


def _encoding(type: Type) -> object:
    return type.encoding if isinstance(type, TensorType) else None


def _verify_same_type(op: Operation) -> None:
    if _has_one_type(op):
        return
    first = op.result.type
    for type in op.result_types + op.operand_types:
        if element_type(type) is not element_type(first) or not have_compatible_shapes(type, first):
            raise op.error("requires the same type for all operands and results")
        if _encoding(first) is not None and _encoding(type) is not _encoding(first):
            raise op.error("requires the same encoding for all operands and results")


def _verify_same_operand_types(op: Operation) -> None:
    if op.operands and not _all_of_type(op.operands, op.operands[0].type):
        raise op.error("requires all operands to have the same type")


def are_compatible_shapes(types: list[Type]) -> bool:
    """Whether all the `types` may have one shape at run time; so do types that all have none."""
    shaped = [type for type in types if isinstance(type, ShapedType)]
    if len(shaped) != len(types):
        return not shaped
    if len({isinstance(type, VectorType) and any(type.scalable) for type in shaped}) > 1:
        return False
    shapes = [type.shape for type in shaped if type.has_rank]
    if len({len(shape) for shape in shapes}) > 1:
        return False
    return all(len(set(sizes) - {DYNAMIC}) <= 1 for sizes in zip(*shapes, strict=True))


def _has_no_shapes(op: Operation) -> bool:
    for operand in op.operands:
        if isinstance(operand.type, ShapedType):
            return False
    for result in op.results:  # noqa: SIM110 - a generator would be slow here
        if isinstance(result.type, ShapedType):
            return False
    return True


def _verify_same_shape(op: Operation) -> None:
    if not _has_no_shapes(op) and not are_compatible_shapes(op.operand_types + op.result_types):
        raise op.error("requires the same shape for all operands and results")


def _verify_same_element_type(op: Operation) -> None:
    if len({element_type(type) for type in op.operand_types + op.result_types}) > 1:
        raise op.error("requires the same element type for all operands and results")


def _mappable(values: list[Value]) -> list[Type]:
    return [type for type in types_of(values) if isinstance(type, ShapedType) and not is_memref(type)]


def _verify_elementwise(op: Operation) -> None:
    if _has_no_shapes(op):
        return
    operands, results = _mappable(op.operands), _mappable(op.results)
    if results and not operands:
        raise op.error("if a result is non-scalar, then at least one operand must be non-scalar")
    if operands and not results:
        raise op.error("if an operand is non-scalar, then there must be at least one non-scalar result")
    if operands and len(results) != op.result_count:
        raise op.error("if an operand is non-scalar, then all results must be non-scalar")
    if len({type(found) for found in operands + results}) > 1 or not are_compatible_shapes(operands + results):
        raise op.error("all non-scalar operands/results must have the same shape and base type")


def cast_between(are_compatible: Callable[[Type, Type], bool]) -> Rule:
    """For an op of one operand and one result."""

    def verify(op: Operation) -> None:
        source, target = op.operands[0].type, op.result.type
        if not are_compatible(source, target):
            raise op.error(f"operand type '{source}' and result type '{target}' are cast incompatible")

    return Rule(verify, is_local=True)


def verify_result_types(op: Operation, inferred: list[Type]) -> None:
    """For a region verifier of an op whose results follow from the rest of it."""
    if inferred != op.result_types:
        error = op.error(
            f"inferred type(s) {quoted_types(inferred)} are incompatible with "
            f"return type(s) of operation {quoted_types(op.result_types)}"
        )
        error.diagnostics.extend(op.error("failed to infer returned types").diagnostics)
        raise error


SAME_OPERANDS_AND_RESULT_TYPE: Final = Rule(
    _verify_same_type,
    AFTER_CONSTRAINTS,
    [TypeLink(source, target) for source in ("operands", "results") for target in ("operands", "results")],
    is_local=True,
)
SAME_OPERAND_TYPES: Final = Rule(
    _verify_same_operand_types, AFTER_CONSTRAINTS, [TypeLink("operands", "operands")], is_local=True
)
SAME_OPERANDS_AND_RESULT_SHAPE: Final = Rule(_verify_same_shape, is_local=True)
SAME_OPERANDS_AND_RESULT_ELEMENT_TYPE: Final = Rule(_verify_same_element_type, is_local=True)
ELEMENTWISE: Final = Rule(_verify_elementwise, is_local=True)
