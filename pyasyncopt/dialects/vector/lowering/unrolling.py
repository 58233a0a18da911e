"""What the patterns that take a vector row by row share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from math import prod
from typing import Final

from pyasyncopt.dialects import arith, ub
from pyasyncopt.dialects.vector import building
from pyasyncopt.dialects.vector.dialect import vector_type
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import VectorType
from pyasyncopt.rewrite.greedy import GreedyConfig, Pattern, rewrite_greedily
from pyasyncopt.rewrite.rewriter import Rewriter

MOST_UNROLLED: Final = 1 << 12
_MOST_ROUNDS: Final = 8  # each allows many times the changes of the last

Position = tuple[int, ...]


def unroll(root: Operation, patterns: dict[OpDef, list[Pattern]]) -> None:
    """The greedy driver gives up after so many changes for each op, which one large vector can exceed."""
    config = GreedyConfig(top_down=False, region_simplify="aggressive", patterns=patterns)
    for _ in range(_MOST_ROUNDS):
        if rewrite_greedily(root, config):
            break


def positions(op: Operation, shape: Sequence[int]) -> list[Position]:
    if prod(shape) > MOST_UNROLLED:
        raise op.error(f"would be unrolled more than {MOST_UNROLLED} times")
    return list(product(*map(range, shape)))


def has_rows(type: VectorType) -> bool:
    """Several dimensions, of which only the last may be scalable."""
    return type.rank > 1 and not any(type.scalable[:-1])


def part(builder: Builder, value: Value, position: Position) -> Value:
    return building.extract(builder, value, position) if position else value


def of_rows(builder: Builder, op: Operation, type: VectorType, row_at: Callable[[Position], Value]) -> Value:
    """A vector of `type`, put together from its innermost rows."""
    if type.rank < 2:
        return row_at(())
    whole = builder.create(ub.POISON, [], [type]).result
    for position in positions(op, type.shape[:-1]):
        whole = building.insert(builder, row_at(position), whole, position)
    return whole


def becomes_rows(rewriter: Rewriter, op: Operation, row_at: Callable[[Position], Value]) -> bool:
    rewriter.replace(op, [of_rows(rewriter, op, vector_type(op.result), row_at)])
    return True


def shifted(builder: Builder, index: Value, distance: int | Value) -> Value:
    if isinstance(distance, int):
        distance = arith.constant_index(builder, distance)
    return builder.create(arith.ADDI, [index, distance]).result
