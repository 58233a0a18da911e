"""The integer ops that `arith` and `index` have alike, as terms."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Final

from pyasyncopt.interfaces import terms
from pyasyncopt.interfaces.integers import Arithmetic
from pyasyncopt.interfaces.terms import Number
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.types import IntegerType

Formula = Callable[..., Number | None]

_NARROWEST: Final = 32  # Narrower integers wrap around too soon to be taken for unbounded.


def same(value: Value) -> Number:
    return value


def least(lhs: Value, rhs: Value) -> Number:
    return terms.minimum([lhs, rhs])


def greatest(lhs: Value, rhs: Value) -> Number:
    return terms.maximum([lhs, rhs])


def low_bits(value: Value, mask: Value) -> Number | None:
    bits = mask.constant_int
    return terms.modulo(value, bits + 1) if bits is not None and bits > 0 and not bits & (bits + 1) else None


def shifted_left(value: Value, distance: Value) -> Number | None:
    bits = distance.constant_int
    return terms.multiply(value, 1 << bits) if bits is not None and 0 <= bits < _NARROWEST else None


def shifted_right(value: Value, distance: Value) -> Number | None:
    bits = distance.constant_int
    return terms.floor_divide(value, 1 << bits) if bits is not None and 0 <= bits < _NARROWEST else None


def state_arithmetic(
    definitions: Iterable[OpDef],
    function: Callable[[Operation], Callable[..., object] | None],
    signed: Mapping[OpDef, Formula],
    natural: Mapping[OpDef, Formula],
    unsigned: Mapping[OpDef, Formula],
) -> None:
    """The `signed` formulas hold for any operands, and the others for those that are not negative."""
    formulas = {**signed, **natural, **unsigned}

    def formula(op: Operation) -> Number | None:
        stated = formulas.get(op.definition)
        types = [*op.operand_types, *op.result_types]
        is_narrow = any(isinstance(type, IntegerType) and type.width < _NARROWEST for type in types)
        return None if stated is None or is_narrow else stated(*op.operands)

    for definition in definitions:
        is_unsigned = definition in unsigned
        definition.implements(Arithmetic(function, formula, is_unsigned or definition in natural, is_unsigned))
