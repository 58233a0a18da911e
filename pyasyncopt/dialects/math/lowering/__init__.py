"""`math` ops as LLVM's intrinsics, where it has them."""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects import llvm, math
from pyasyncopt.dialects.llvm import types
from pyasyncopt.dialects.llvm.lowering import TO_LLVM, building
from pyasyncopt.dialects.llvm.lowering.elementwise import (
    Counterpart,
    all_by_rows,
    by_rows,
    converted_attributes,
    has_foreign_floats,
)
from pyasyncopt.ir.attributes import FALSE, FloatAttr, IntegerAttr
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import VectorType, element_type
from pyasyncopt.ir.types import I32, FloatType

PATTERNS: Final = Patterns()  # those that mlir-opt has
TO_LLVM.include(PATTERNS)

_COUNTERPARTS: Final = {
    math.ACOS: llvm.ACOS,
    math.ASIN: llvm.ASIN,
    math.ATAN: llvm.ATAN,
    math.ATAN2: llvm.ATAN2,
    math.COS: llvm.COS,
    math.COSH: llvm.COSH,
    math.SIN: llvm.SIN,
    math.SINH: llvm.SINH,
    math.TAN: llvm.TAN,
    math.TANH: llvm.TANH,
    math.EXP: llvm.EXP,
    math.EXP2: llvm.EXP2,
    math.LOG: llvm.LOG,
    math.LOG2: llvm.LOG2,
    math.LOG10: llvm.LOG10,
    math.SQRT: llvm.SQRT,
    math.FMA: llvm.FMA,
    math.COPYSIGN: llvm.COPYSIGN,
    math.CTPOP: llvm.CTPOP,
    math.CEIL: llvm.CEIL,
    math.FLOOR: llvm.FLOOR,
    math.ROUND: llvm.ROUND,
    math.ROUNDEVEN: llvm.ROUNDEVEN,
    math.TRUNC: llvm.FTRUNC,
    math.ABSF: llvm.FABS,
    math.POWF: llvm.POW,
}
# The masks of `llvm.intr.is.fpclass`.
_CLASSES: Final = {math.ISNAN: 0x003, math.ISFINITE: 0x1F8, math.ISINF: 0x204, math.ISNORMAL: 0x108}

for _source, _target in _COUNTERPARTS.items():
    PATTERNS.add(_source, Counterpart(_target).lower)
PATTERNS.add(math.CTLZ, Counterpart(llvm.CTLZ, {"is_zero_poison": FALSE}).lower)
PATTERNS.add(math.CTTZ, Counterpart(llvm.CTTZ, {"is_zero_poison": FALSE}).lower)
PATTERNS.add(math.ABSI, Counterpart(llvm.ABS, {"is_int_min_poison": FALSE}).lower)

_POWI: Final = Counterpart(llvm.POWI)


@PATTERNS.converts(math.FPOWI)
def _integer_power(op: Operation, operands: list[Value], converter: Converter) -> bool:
    """LLVM's exponent is a scalar."""
    return not isinstance(op.result.type, VectorType) and _POWI.lower(op, operands, converter)


@TO_LLVM.converts(math.ISINF, math.ISNORMAL)
@PATTERNS.converts(math.ISNAN, math.ISFINITE)
def _classify(op: Operation, operands: list[Value], converter: Converter) -> bool:
    kind, mask = llvm.IS_FPCLASS, IntegerAttr.get(I32, _CLASSES[op.definition])
    return not has_foreign_floats(op) and by_rows(
        op, operands, converter, lambda rows, type: converter.emit(kind, rows, type, {"bit": mask})
    )


@PATTERNS.converts(math.SINCOS)
def _sine_and_cosine(op: Operation, operands: list[Value], converter: Converter) -> bool:
    def compute(angle: list[Value]) -> list[Value]:
        type = types.struct([angle[0].type] * 2)
        pair = converter.emit(llvm.SINCOS, angle, type, converted_attributes(op, llvm.SINCOS))
        return [building.extract(converter, pair, [at]) for at in (0, 1)]

    return not has_foreign_floats(op) and all_by_rows(op, operands, converter, compute)


def _one(converter: Converter, type: Type) -> Value:
    element = element_type(type)
    assert isinstance(element, FloatType)
    one = FloatAttr.get(element, 1.0)
    value: Attribute = DenseElementsAttr.get(type, [one.bits]) if isinstance(type, VectorType) else one
    return building.constant(converter, type, value)


@PATTERNS.converts(math.EXPM1, math.LOG1P, math.RSQRT)
def _by_definition(op: Operation, operands: list[Value], converter: Converter) -> bool:
    def apply(kind: OpDef, *values: Value) -> Value:
        return converter.emit(kind, list(values), values[0].type, converted_attributes(op, kind))

    def compute(rows: list[Value], type: Type) -> Value:
        one = _one(converter, type)
        if op.definition is math.EXPM1:
            return apply(llvm.FSUB, apply(llvm.EXP, rows[0]), one)
        if op.definition is math.LOG1P:
            return apply(llvm.LOG, apply(llvm.FADD, one, rows[0]))
        return apply(llvm.FDIV, one, apply(llvm.SQRT, rows[0]))

    must_be_exact = op.definition is math.LOG1P and converter.options.get("approximate-log1p") == "false"
    return not must_be_exact and not has_foreign_floats(op) and by_rows(op, operands, converter, compute)
