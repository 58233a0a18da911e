"""After how many iterations a loop is back at the same buffers, and the same tokens.

This is a guess from the look of the loop. A wrong one costs precision only.
"""

from __future__ import annotations

from math import lcm
from typing import Final

from pyasyncopt.interfaces.control import Choice
from pyasyncopt.interfaces.integers import Arithmetic
from pyasyncopt.interfaces.memory import Formulas, accesses_of
from pyasyncopt.interfaces.order import awaitable
from pyasyncopt.interfaces.region_flow import flow_edges
from pyasyncopt.interfaces.terms import Binary, Number, Operator
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import is_memref
from pyasyncopt.ir.types import INDEX, IntegerType

_LONGEST_PERIOD: Final = 12


def period_of(loop: Operation, most: int) -> int:
    period, moduli = 1, {modulus for op in loop.walk() for modulus in _moduli(op)}
    of_data, of_tokens = _rotations(loop)
    for factor in [*of_data, *sorted(moduli), *of_tokens]:
        if lcm(period, factor) <= min(most, _LONGEST_PERIOD):
            period = lcm(period, factor)
    return period


def _rotations(loop: Operation) -> tuple[list[int], list[int]]:
    """The lengths of the rings in which it hands its data on, and of the queues for its tokens."""
    given: dict[Value, Value] = {}
    for edge in flow_edges(loop):
        if edge.branch is not loop and edge.target >= 0:
            given.update(zip(edge.inputs, edge.operands, strict=False))
    of_data, of_tokens = [], [1]
    for start in sorted(loop.regions[0].arguments, key=lambda value: not is_memref(value.type)):
        value, steps = start, 0
        while value in given and steps <= 2 * _LONGEST_PERIOD and not (steps and value is start):
            value, steps = given[value], steps + 1
        length = max(steps // len(loop.regions), 1)
        if awaitable(start.type):
            of_tokens.append(length)
        elif value is start:
            of_data.append(length)
        elif start.type is INDEX or isinstance(start.type, IntegerType):
            of_data += [2] * _may_toggle(value)
    return of_data, [max(of_tokens)]


def _may_toggle(following: Value) -> bool:
    """As `1 - argument` does, and a counter does not."""
    op = following.op
    arithmetic = None if op is None else op.definition.interface(Arithmetic)
    if op is None or arithmetic is None:
        return False
    formula = arithmetic.formula(op)
    if not isinstance(formula, Binary):
        return True
    return formula.operator is not Operator.MODULO and not (isinstance(formula.lhs, Value) and formula.lhs.op is None)


def _moduli(op: Operation) -> list[int]:
    """The small constants by which `op` itself takes a remainder."""
    arithmetic, formulas, choice = (
        op.definition.interface(Arithmetic),
        op.definition.interface(Formulas),
        op.definition.interface(Choice),
    )
    numbers: list[Number | None] = [index for access in accesses_of(op) or () for index in access.at or ()]
    numbers += [arithmetic.formula(op)] if arithmetic else formulas.of(op) if formulas else []
    numbers += [condition for condition, _ in choice.cases(op)] if choice else []
    moduli = []
    for number in numbers:
        if isinstance(number, Binary):
            numbers += [number.lhs, number.rhs]
            modulus = number.rhs.constant_int if isinstance(number.rhs, Value) else number.rhs
            if number.operator is Operator.MODULO and isinstance(modulus, int) and 1 < modulus <= _LONGEST_PERIOD:
                moduli.append(modulus)
    return moduli
