"""Folds `tensor.cast` into the ops around it. A dialect can use this without loading `tensor`."""

from __future__ import annotations

from typing import ClassVar, final

from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.dialect import find_op
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Region, Value, types_of
from pyasyncopt.ir.shaped import TensorType, is_tensor
from pyasyncopt.rewrite.retyping import would_verify
from pyasyncopt.rewrite.rewriter import Rewriter


def is_as_static(type: Type, other: Type) -> bool:
    """Whether `type` tells all that `other` tells of a tensor."""
    if not isinstance(type, TensorType) or not isinstance(other, TensorType):
        return False
    if (type.element, type.rank, type.encoding) != (other.element, other.rank, other.encoding):
        return False
    return all(size != DYNAMIC or known == DYNAMIC for size, known in zip(type.shape, other.shape, strict=True))


def cast_source(value: Value) -> Value | None:
    return value.op.operands[0] if value.op is not None and value.op.name == "tensor.cast" else None


def before_forgetting(value: Value) -> Value:
    """The source of a cast that only forgets sizes; any other value is itself."""
    source = cast_source(value)
    return source if source is not None and is_as_static(source.type, value.type) else value


def cast_to(builder: Builder, value: Value, type: Type) -> Value:
    if value.type is type:
        return value
    cast = find_op("tensor.cast")
    assert cast is not None
    return builder.create(cast, [value], [type]).result


def replace_casting(rewriter: Rewriter, op: Operation, values: list[Value]) -> bool:
    """Gives True, for a pattern to return."""
    rewriter.replace(op, [cast_to(rewriter, values[result.index], result.type) for result in op.results])
    return True


def rebuilt(rewriter: Rewriter, op: Operation, operands: list[Value], result_types: list[Type]) -> Operation:
    """An op like `op`, which takes its regions. Each group of operands keeps its length."""
    regions = [Region() for _ in op.regions]
    new = rewriter.insert(Operation(op.definition, op.location, operands, result_types, op.attributes.copy(), regions))
    for region, old in zip(regions, op.regions, strict=True):
        region.take_blocks(old)
    return new


@final
class Destinations:
    """Each result is a tensor of the operand `group`, with some elements changed."""

    aspect: ClassVar[str] = "rewrites"

    def __init__(self, group: str) -> None:
        self.group = group


def destination_of(result: Value) -> Value | None:
    destinations = None if result.op is None else result.op.definition.interface(Destinations)
    if result.op is None or destinations is None:
        return None
    return result.op.group(destinations.group)[result.index]


def _result_types(op: Operation, operand_types: list[Type]) -> list[Type]:
    destinations = op.definition.interface(Destinations)
    assert destinations is not None
    start, end = op.bounds(op.definition.groups[destinations.group])
    return [type for type in operand_types[start:end] if is_tensor(type)]


def accepts_types(op: Operation, operand_types: list[Type]) -> bool:
    """For an op with `Destinations`: whether it would be valid with operands of these types."""
    return would_verify(op, operand_types, _result_types(op, operand_types))


def with_operands(rewriter: Rewriter, op: Operation, operands: list[Value]) -> Operation:
    """For an op with `Destinations`, whose results take the types of the new ones."""
    return rebuilt(rewriter, op, operands, _result_types(op, types_of(operands)))


def absorb_operand_casts(op: Operation, rewriter: Rewriter) -> bool:
    operands = [before_forgetting(operand) for operand in op.operands]
    if operands == op.operands or not accepts_types(op, types_of(operands)):
        return False
    return replace_casting(rewriter, op, with_operands(rewriter, op, operands).results)


def passes_destinations(definition: OpDef, group: str) -> None:
    """For an op with `Destinations` that works the same on a tensor of any more static type."""
    definition.implements(Destinations(group))
    definition.patterns.append(absorb_operand_casts)
