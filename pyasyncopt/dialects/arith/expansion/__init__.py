"""Spells out the rounding divisions, minima and maxima with divisions, comparisons and selects."""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects import arith
from pyasyncopt.dialects.arith.attributes import FASTMATH
from pyasyncopt.dialects.arith.building import binary, cast, compare_floats, select
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import element_type
from pyasyncopt.ir.types import IntegerType, bit_width

DIVISIONS: Final = Patterns()
EXTREMES: Final = Patterns()

_INTEGER_EXTREMES: Final = {arith.MAXSI: "sgt", arith.MAXUI: "ugt", arith.MINSI: "slt", arith.MINUI: "ult"}
_FLOAT_EXTREMES: Final = {arith.MAXIMUMF: "ugt", arith.MAXNUMF: "ugt", arith.MINIMUMF: "ult", arith.MINNUMF: "ult"}

EXPANDED: Final = [arith.CEILDIVUI, arith.CEILDIVSI, arith.FLOORDIVSI, *_INTEGER_EXTREMES, *_FLOAT_EXTREMES]


@DIVISIONS.converts(arith.CEILDIVUI)
def _ceildivui(op: Operation, operands: list[Value], converter: Converter) -> bool:
    lhs, rhs = op.operands
    zero = arith.constant_int(converter, lhs.type, 0)
    is_zero = arith.compare(converter, "eq", lhs, zero)
    one = arith.constant_int(converter, lhs.type, 1)
    quotient = binary(converter, arith.DIVUI, binary(converter, arith.SUBI, lhs, one), rhs)
    return converter.replace_by(op, select(converter, is_zero, zero, binary(converter, arith.ADDI, quotient, one)))


@DIVISIONS.converts(arith.CEILDIVSI)
def _ceildivsi(op: Operation, operands: list[Value], converter: Converter) -> bool:
    lhs, rhs = op.operands
    zero, one = arith.constant_int(converter, lhs.type, 0), arith.constant_int(converter, lhs.type, 1)
    quotient, is_inexact = _divide(converter, lhs, rhs)
    rounds = binary(converter, arith.ANDI, is_inexact, _compare_signs(converter, "eq", lhs, rhs, zero))
    return converter.replace_by(op, select(converter, rounds, binary(converter, arith.ADDI, quotient, one), quotient))


@DIVISIONS.converts(arith.FLOORDIVSI)
def _floordivsi(op: Operation, operands: list[Value], converter: Converter) -> bool:
    lhs, rhs = op.operands
    quotient, is_inexact = _divide(converter, lhs, rhs)
    zero = arith.constant_int(converter, lhs.type, 0)
    rounds = binary(converter, arith.ANDI, is_inexact, _compare_signs(converter, "ne", lhs, rhs, zero))
    lower = binary(converter, arith.ADDI, quotient, arith.constant_int(converter, lhs.type, -1))
    return converter.replace_by(op, select(converter, rounds, lower, quotient))


def _divide(converter: Converter, lhs: Value, rhs: Value) -> tuple[Value, Value]:
    """The quotient rounded towards zero, and whether there is a remainder."""
    quotient = binary(converter, arith.DIVSI, lhs, rhs)
    return quotient, arith.compare(converter, "ne", lhs, binary(converter, arith.MULI, quotient, rhs))


def _compare_signs(converter: Converter, predicate: str, lhs: Value, rhs: Value, zero: Value) -> Value:
    signs = [arith.compare(converter, "slt", value, zero) for value in (lhs, rhs)]
    return arith.compare(converter, predicate, signs[0], signs[1])


@EXTREMES.converts(*_INTEGER_EXTREMES)
def _integer_extreme(op: Operation, operands: list[Value], converter: Converter) -> bool:
    lhs, rhs = operands
    wins = arith.compare(converter, _INTEGER_EXTREMES[op.definition], lhs, rhs)
    return converter.replace_by(op, select(converter, wins, lhs, rhs))


@EXTREMES.converts(*_FLOAT_EXTREMES)
def _float_extreme(op: Operation, operands: list[Value], converter: Converter) -> bool:
    lhs, rhs = operands
    # An unordered comparison picks `lhs` if either is NaN.
    chosen = select(converter, compare_floats(converter, _FLOAT_EXTREMES[op.definition], lhs, rhs), lhs, rhs)
    keeps_nan = op.definition in (arith.MAXIMUMF, arith.MINIMUMF)
    if keeps_nan and not FASTMATH.bits(op.attributes["fastmath"]) & FASTMATH.cases["nsz"]:
        chosen = select(converter, compare_floats(converter, "oeq", lhs, rhs), _among_equals(op, converter), chosen)
    suspect = rhs if keeps_nan else lhs
    is_nan = compare_floats(converter, "uno", suspect, suspect)
    return converter.replace_by(op, select(converter, is_nan, rhs, chosen))


def _among_equals(op: Operation, converter: Converter) -> Value:
    """Equal floats can differ only in the sign of zero, and -0 counts as the smaller."""
    element = element_type(op.result.type)
    lhs, rhs = [cast(converter, arith.BITCAST, value, IntegerType.get(bit_width(element))) for value in op.operands]
    bits = binary(converter, arith.ANDI if op.definition is arith.MAXIMUMF else arith.ORI, lhs, rhs)
    return cast(converter, arith.BITCAST, bits, element)
