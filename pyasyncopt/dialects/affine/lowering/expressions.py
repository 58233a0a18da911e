"""Computes affine expressions with `arith` ops."""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects import affine, arith
from pyasyncopt.dialects.affine.dialect import map_of
from pyasyncopt.dialects.arith.building import NSW, binary, select
from pyasyncopt.ir.affine import AffineMap
from pyasyncopt.ir.affine_expr import ADD, CONSTANT, DIM, FLOOR_DIV, MOD, MUL, SYMBOL, AffineExpr
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.diagnostics import error_at
from pyasyncopt.ir.operation import Operation, Value

EXPRESSIONS: Final = Patterns()


def expand(builder: Builder, expr: AffineExpr, inputs: list[Value], dim_count: int) -> Value:
    """`inputs` are the dimensions and then the symbols."""
    kind = expr.kind
    if kind == CONSTANT:
        return arith.constant_index(builder, expr.value)
    if kind in (DIM, SYMBOL):
        return inputs[expr.value if kind == DIM else dim_count + expr.value]
    if kind not in (ADD, MUL) and expr.rhs.kind == CONSTANT and expr.rhs.value <= 0:
        operation = "modulo" if kind == MOD else "division"
        raise error_at(builder.location, f"{operation} by non-positive value is not supported")
    lhs, rhs = expand(builder, expr.lhs, inputs, dim_count), expand(builder, expr.rhs, inputs, dim_count)
    if kind == ADD:
        return binary(builder, arith.ADDI, lhs, rhs)
    if kind == MUL:
        return binary(builder, arith.MULI, lhs, rhs, NSW)
    if kind == MOD:
        remainder = binary(builder, arith.REMSI, lhs, rhs)
        is_negative = arith.compare(builder, "slt", remainder, arith.constant_index(builder, 0))
        return select(builder, is_negative, binary(builder, arith.ADDI, remainder, rhs), remainder)
    return _floor_quotient(builder, lhs, rhs) if kind == FLOOR_DIV else _ceiling_quotient(builder, lhs, rhs)


def _floor_quotient(builder: Builder, lhs: Value, rhs: Value) -> Value:
    """For a negative `lhs` it is `-1 - (-1 - lhs) / rhs`."""
    zero, minus_one = arith.constant_index(builder, 0), arith.constant_index(builder, -1)
    is_negative = arith.compare(builder, "slt", lhs, zero)
    dividend = select(builder, is_negative, binary(builder, arith.SUBI, minus_one, lhs), lhs)
    quotient = binary(builder, arith.DIVSI, dividend, rhs)
    return select(builder, is_negative, binary(builder, arith.SUBI, minus_one, quotient), quotient)


def _ceiling_quotient(builder: Builder, lhs: Value, rhs: Value) -> Value:
    """For a positive `lhs` it is `(lhs - 1) / rhs + 1`, and otherwise `-(-lhs / rhs)`."""
    zero, one = arith.constant_index(builder, 0), arith.constant_index(builder, 1)
    is_low = arith.compare(builder, "sle", lhs, zero)
    dividend = select(builder, is_low, binary(builder, arith.SUBI, zero, lhs), binary(builder, arith.SUBI, lhs, one))
    quotient = binary(builder, arith.DIVSI, dividend, rhs)
    negated = binary(builder, arith.SUBI, zero, quotient)
    return select(builder, is_low, negated, binary(builder, arith.ADDI, quotient, one))


def expand_map(builder: Builder, map: AffineMap, inputs: list[Value]) -> list[Value]:
    return [expand(builder, result, inputs, map.dim_count) for result in map.results]


def extreme(builder: Builder, kind: OpDef, map: AffineMap, inputs: list[Value]) -> Value:
    """The least or the greatest result of `map`, by `arith.minsi` or `arith.maxsi`."""
    best, *others = expand_map(builder, map, inputs)
    for other in others:
        best = binary(builder, kind, best, other)
    return best


@EXPRESSIONS.converts(affine.APPLY, affine.MIN, affine.MAX)
def _compute(op: Operation, operands: list[Value], converter: Converter) -> bool:
    kind = arith.MINSI if op.definition is affine.MIN else arith.MAXSI
    return converter.replace_by(op, extreme(converter, kind, map_of(op), operands))
