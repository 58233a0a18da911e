"""`arith` ops as ops of `llvm`."""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects import arith, llvm
from pyasyncopt.dialects.arith.attributes import ROUNDING_MODE
from pyasyncopt.dialects.arith.expansion import DIVISIONS
from pyasyncopt.dialects.llvm import types
from pyasyncopt.dialects.llvm.lowering import TO_LLVM, building
from pyasyncopt.dialects.llvm.lowering.elementwise import Counterpart, all_by_rows, by_rows
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import element_type, is_memref, with_element_type
from pyasyncopt.ir.types import I1, IntegerType, bit_width

PATTERNS: Final = Patterns(DIVISIONS)
TO_LLVM.include(PATTERNS)

_COUNTERPARTS: Final = {
    arith.ADDI: llvm.ADD,
    arith.SUBI: llvm.SUB,
    arith.MULI: llvm.MUL,
    arith.DIVUI: llvm.UDIV,
    arith.DIVSI: llvm.SDIV,
    arith.REMUI: llvm.UREM,
    arith.REMSI: llvm.SREM,
    arith.ANDI: llvm.AND,
    arith.ORI: llvm.OR,
    arith.XORI: llvm.XOR,
    arith.SHLI: llvm.SHL,
    arith.SHRUI: llvm.LSHR,
    arith.SHRSI: llvm.ASHR,
    arith.ADDF: llvm.FADD,
    arith.SUBF: llvm.FSUB,
    arith.MULF: llvm.FMUL,
    arith.DIVF: llvm.FDIV,
    arith.REMF: llvm.FREM,
    arith.NEGF: llvm.FNEG,
    arith.EXTUI: llvm.ZEXT,
    arith.EXTSI: llvm.SEXT,
    arith.TRUNCI: llvm.TRUNC,
    arith.EXTF: llvm.FPEXT,
    arith.UITOFP: llvm.UITOFP,
    arith.SITOFP: llvm.SITOFP,
    arith.FPTOUI: llvm.FPTOUI,
    arith.FPTOSI: llvm.FPTOSI,
    arith.CMPI: llvm.ICMP,  # the predicates have the same numbers
    arith.CMPF: llvm.FCMP,
    arith.MAXSI: llvm.SMAX,
    arith.MAXUI: llvm.UMAX,
    arith.MINSI: llvm.SMIN,
    arith.MINUI: llvm.UMIN,
    arith.MAXIMUMF: llvm.MAXIMUM,
    arith.MINIMUMF: llvm.MINIMUM,
    arith.MAXNUMF: llvm.MAXNUM,
    arith.MINNUMF: llvm.MINNUM,
}
_BITCAST: Final = Counterpart(llvm.BITCAST, computes=False)
_FPTRUNC: Final = Counterpart(llvm.FPTRUNC)

for _source, _target in _COUNTERPARTS.items():
    PATTERNS.add(_source, Counterpart(_target).lower)
PATTERNS.add(arith.SELECT, Counterpart(llvm.SELECT, computes=False).lower)


@PATTERNS.converts(arith.CONSTANT)
def _constant(op: Operation, operands: list[Value], converter: Converter) -> bool:
    type = converter.types.convert(op.result.type)
    if type is None or is_memref(op.result.type):
        return False
    return converter.replace_by(op, converter.emit(llvm.CONSTANT, operands, type, op.attribute_view.copy()))


@PATTERNS.converts(arith.BITCAST)
def _bitcast(op: Operation, operands: list[Value], converter: Converter) -> bool:
    if converter.types.convert(op.result.type) is operands[0].type:
        return converter.replace(op, operands)
    return _BITCAST.lower(op, operands, converter)


@PATTERNS.converts(arith.INDEX_CAST, arith.INDEX_CASTUI)
def _index_cast(op: Operation, operands: list[Value], converter: Converter) -> bool:
    source, target = [converter.types.convert(element_type(value.type)) for value in (op.operands[0], op.result)]
    if source is target:
        return converter.replace(op, operands)
    extension = llvm.SEXT if op.definition is arith.INDEX_CAST else llvm.ZEXT
    return not is_memref(op.result.type) and by_rows(
        op, operands, converter, lambda rows, type: building.resize(converter, rows[0], type, extension)
    )


@PATTERNS.converts(arith.TRUNCF)
def _truncf(op: Operation, operands: list[Value], converter: Converter) -> bool:
    if "roundingmode" not in op.attribute_view:
        return _FPTRUNC.lower(op, operands, converter)
    mode = ROUNDING_MODE.keyword(op.attribute_view["roundingmode"]).replace("_", "").replace("nearesteven", "nearest")
    constraints: dict[str, Attribute] = {
        "roundingmode": llvm.ROUNDING_MODE.get(mode),
        "fpExceptionBehavior": llvm.EXCEPTION_BEHAVIOR.get("ignore"),
    }
    return Counterpart(llvm.CONSTRAINED_FPTRUNC, constraints).lower(op, operands, converter)


@PATTERNS.converts(arith.ADDUI_EXTENDED)
def _add_with_carry(op: Operation, operands: list[Value], converter: Converter) -> bool:
    def compute(terms: list[Value]) -> list[Value]:
        type = types.struct([terms[0].type, with_element_type(terms[0].type, I1)])
        pair = converter.emit(llvm.UADD_WITH_OVERFLOW, terms, type)
        return [building.extract(converter, pair, [at]) for at in (0, 1)]

    return all_by_rows(op, operands, converter, compute)


@PATTERNS.converts(arith.MULSI_EXTENDED, arith.MULUI_EXTENDED)
def _multiply_in_full(op: Operation, operands: list[Value], converter: Converter) -> bool:
    extension = llvm.SEXT if op.definition is arith.MULSI_EXTENDED else llvm.ZEXT

    def compute(factors: list[Value]) -> list[Value]:
        type = factors[0].type
        width = bit_width(element_type(type))
        wide = with_element_type(type, IntegerType.get(2 * width))
        product = converter.emit(llvm.MUL, [converter.emit(extension, [factor], wide) for factor in factors], wide)
        low = converter.emit(llvm.TRUNC, [product], type)
        high = building.binary(converter, llvm.LSHR, product, building.integer(converter, wide, width))
        return [low, converter.emit(llvm.TRUNC, [high], type)]

    return all_by_rows(op, operands, converter, compute)
