"""Reductions of one row, masked or not, as LLVM's intrinsics."""

from __future__ import annotations

import math
from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects import arith, llvm, vector
from pyasyncopt.dialects.arith import building as scalars
from pyasyncopt.dialects.arith.attributes import FASTMATH
from pyasyncopt.dialects.llvm.lowering import building
from pyasyncopt.dialects.llvm.lowering.elementwise import fastmath_flags, has_foreign_floats
from pyasyncopt.dialects.vector.building import filled, identity_attr
from pyasyncopt.dialects.vector.dialect import is_scalable, vector_type
from pyasyncopt.dialects.vector.masks import masked_op, masking_op
from pyasyncopt.ir.attributes import FloatAttr
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.types import I32, INDEX, FloatType

REDUCTIONS: Final = Patterns()

# For each kind, LLVM's reduction, and the op or the comparison that brings in the accumulator.
_COMBINING: Final = {
    "add": ("add", llvm.ADD),
    "mul": ("mul", llvm.MUL),
    "and": ("and", llvm.AND),
    "or": ("or", llvm.OR),
    "xor": ("xor", llvm.XOR),
    "minnumf": ("fmin", llvm.MINNUM),
    "maxnumf": ("fmax", llvm.MAXNUM),
    "minimumf": ("fminimum", llvm.MINIMUM),
    "maximumf": ("fmaximum", llvm.MAXIMUM),
}
_EXTREMES: Final = {
    "minui": ("umin", "ule"),
    "minsi": ("smin", "sle"),
    "maxui": ("umax", "uge"),
    "maxsi": ("smax", "sge"),
}


@REDUCTIONS.converts(vector.REDUCTION)
def _plain(op: Operation, operands: list[Value], converter: Converter) -> bool:
    if masking_op(op) or has_foreign_floats(op):
        return False
    return converter.replace_by(op, _reduce(op, converter, operands[0], operands[1:]))


def _reduce(op: Operation, converter: Converter, row: Value, acc: list[Value]) -> Value:
    keyword = vector.KIND.keyword(op.attributes["kind"])
    type = vector_type(row).element
    if keyword in _EXTREMES:
        name, predicate = _EXTREMES[keyword]
        result = converter.emit(llvm.VECTOR_REDUCE[name], [row], type)
        for start in acc:
            result = building.select(converter, building.compare(converter, predicate, start, result), start, result)
        return result
    name, combiner = _COMBINING[keyword]
    flags: dict[str, Attribute] = {}
    if isinstance(type, FloatType):
        bits = FASTMATH.bits(op.attributes["fastmath"])
        bits |= FASTMATH.cases["reassoc"] if converter.flag("reassociate-fp-reductions") else 0
        flags["fastmathFlags"] = fastmath_flags(FASTMATH.from_bits(bits))
        if keyword in ("add", "mul"):
            start = acc[0] if acc else building.constant(converter, type, FloatAttr.get(type, float(keyword == "mul")))
            return converter.emit(llvm.VECTOR_REDUCE[f"f{name}"], [start, row], type, flags)
    result = converter.emit(llvm.VECTOR_REDUCE[name], [row], type, flags)
    for start in acc:
        result = converter.emit(combiner, [result, start] if flags else [start, result], type)
    return result


@REDUCTIONS.converts(vector.MASK)
def _masked(mask: Operation, operands: list[Value], converter: Converter) -> bool:
    op = masked_op(mask)
    if op is None or op.definition is not vector.REDUCTION or has_foreign_floats(op):
        return False
    row, *acc = [converter.as_type(each, building.lowered_type(converter, each.type)) for each in op.operands]
    keyword, type = vector.KIND.keyword(op.attributes["kind"]), vector_type(row)
    neutral = identity_attr(op.attributes["kind"], type.element)
    name = (_EXTREMES.get(keyword) or _COMBINING[keyword])[0]
    if isinstance(type.element, FloatType) and keyword in ("add", "mul"):
        name = f"f{name}"
    if name not in llvm.VP_REDUCE:
        idle = filled(type, neutral)
        assert idle is not None
        row = building.select(converter, operands[0], row, building.constant(converter, type, idle))
        return converter.replace_by(mask, _reduce(op, converter, row, acc))
    if isinstance(type.element, FloatType) and name == "fmin":
        neutral = FloatAttr.get(type.element, -math.nan)  # the one that mlir-opt picks
    start = acc[0] if acc else building.constant(converter, type.element, neutral)
    length = building.integer(converter, I32, type.shape[0] if type.rank else 1)
    if is_scalable(type):
        scale = scalars.cast(converter, arith.INDEX_CAST, converter.emit(vector.VSCALE, [], INDEX), I32)
        length = scalars.binary(converter, arith.MULI, length, scale)
    inputs = [start, row, operands[0], length]
    return converter.replace_by(mask, converter.emit(llvm.VP_REDUCE[name], inputs, type.element))
