"""`index` ops as ops of `llvm`."""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects import index, llvm
from pyasyncopt.dialects.llvm.lowering import TO_LLVM, building
from pyasyncopt.dialects.llvm.lowering.building import binary, compare, select
from pyasyncopt.dialects.llvm.lowering.elementwise import Counterpart
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.types import bit_width

PATTERNS: Final = Patterns()
TO_LLVM.include(PATTERNS)

_COUNTERPARTS: Final = {
    index.ADD: llvm.ADD,
    index.SUB: llvm.SUB,
    index.MUL: llvm.MUL,
    index.DIVS: llvm.SDIV,
    index.DIVU: llvm.UDIV,
    index.REMS: llvm.SREM,
    index.REMU: llvm.UREM,
    index.MAXS: llvm.SMAX,
    index.MAXU: llvm.UMAX,
    index.MINS: llvm.SMIN,
    index.MINU: llvm.UMIN,
    index.SHL: llvm.SHL,
    index.SHRS: llvm.ASHR,
    index.SHRU: llvm.LSHR,
    index.AND: llvm.AND,
    index.OR: llvm.OR,
    index.XOR: llvm.XOR,
}
for _source, _target in _COUNTERPARTS.items():
    PATTERNS.add(_source, Counterpart(_target).lower)


@PATTERNS.converts(index.CONSTANT, index.BOOL_CONSTANT, index.SIZEOF)
def _constant(op: Operation, operands: list[Value], converter: Converter) -> bool:
    type = building.lowered_type(converter, op.result.type)
    value = bit_width(type) if op.definition is index.SIZEOF else op.integer("value")
    return converter.replace_by(op, building.integer(converter, type, value))


@PATTERNS.converts(index.CMP)
def _compare(op: Operation, operands: list[Value], converter: Converter) -> bool:
    return converter.replace_by(op, compare(converter, index.PREDICATE.keyword(op.attribute_view["pred"]), *operands))


@PATTERNS.converts(index.CASTS, index.CASTU)
def _cast(op: Operation, operands: list[Value], converter: Converter) -> bool:
    type = building.lowered_type(converter, op.result.type)
    extension = llvm.SEXT if op.definition is index.CASTS else llvm.ZEXT
    return converter.replace_by(op, building.resize(converter, operands[0], type, extension))


@PATTERNS.converts(index.CEILDIVU)
def _ceildivu(op: Operation, operands: list[Value], converter: Converter) -> bool:
    lhs, rhs = operands
    zero, one = building.integer(converter, lhs.type, 0), building.integer(converter, lhs.type, 1)
    quotient = binary(converter, llvm.UDIV, binary(converter, llvm.SUB, lhs, one), rhs)
    rounded = binary(converter, llvm.ADD, quotient, one)
    return converter.replace_by(op, select(converter, compare(converter, "eq", lhs, zero), zero, rounded))


@PATTERNS.converts(index.CEILDIVS, index.FLOORDIVS)
def _round_signed_quotient(op: Operation, operands: list[Value], converter: Converter) -> bool:
    """Corrects the quotient afterwards. mlir-opt adjusts the dividend first, which overflows near the least index."""
    lhs, rhs = operands
    is_ceiling = op.definition is index.CEILDIVS
    zero, step = (
        building.integer(converter, lhs.type, 0),
        building.integer(converter, lhs.type, 1 if is_ceiling else -1),
    )
    quotient = binary(converter, llvm.SDIV, lhs, rhs)
    is_inexact = compare(converter, "ne", lhs, binary(converter, llvm.MUL, quotient, rhs))
    is_on_that_side = compare(converter, "sge" if is_ceiling else "slt", binary(converter, llvm.XOR, lhs, rhs), zero)
    rounds = binary(converter, llvm.AND, is_inexact, is_on_that_side)
    return converter.replace_by(op, select(converter, rounds, binary(converter, llvm.ADD, quotient, step), quotient))
