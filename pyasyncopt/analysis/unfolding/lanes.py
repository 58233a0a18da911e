"""Works out masks and vectors of indices, lane by lane, from the ops that make them."""

from __future__ import annotations

from typing import Final

from pyasyncopt.analysis.unfolding.scalars import Scalar
from pyasyncopt.analysis.unfolding.trace import Mask
from pyasyncopt.analysis.unfolding.walker import Walker
from pyasyncopt.analysis.unfolding.witnesses import TRUE
from pyasyncopt.interfaces.integers import Arithmetic
from pyasyncopt.interfaces.memory import LaneFormulas
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.operation import Value
from pyasyncopt.ir.shaped import VectorType, element_type
from pyasyncopt.ir.types import INDEX, IntegerType

_MOST_DEPTH: Final = 5  # of the ops that one vector is computed by


def lanes_of(walker: Walker, vector: Value, count: int, depth: int = 0) -> list[int]:
    """In row-major order. Empty if they are not all known."""
    type, element, op = vector.type, element_type(vector.type), vector.op
    if op is None or not isinstance(type, VectorType) or type.element_count != count or depth > _MOST_DEPTH:
        return []
    if element is not INDEX and not isinstance(element, IntegerType):
        return []
    if isinstance(constant := vector.constant, DenseElementsAttr):
        return list(constant.values) * (count if constant.is_splat else 1)
    if isinstance(mask := walker.get(vector), Mask) and len(mask.bounds) == 1:
        return [TRUE if lane < bound else 0 for bound in _numbers(walker, mask.bounds) for lane in range(count)]
    if (formulas := op.definition.interface(LaneFormulas)) is not None:
        return _numbers(walker, walker.numbers(formulas.of(op)))
    if (arithmetic := op.definition.interface(Arithmetic)) is None or op.result_count != 1:
        return []
    operands = [lanes_of(walker, operand, count, depth + 1) for operand in op.operands]
    results = [arithmetic.result_of(op, lane) for lane in zip(*operands, strict=False)]
    walker.fuel -= len(results)
    return [] if None in results else [result or 0 for result in results]


def _numbers(walker: Walker, scalars: list[Scalar]) -> list[int]:
    walker.wishes.size(*scalars)
    numbers = [scalar for scalar in scalars if isinstance(scalar, int)]
    return numbers if len(numbers) == len(scalars) else []
