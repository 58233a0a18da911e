"""`complex` ops as real arithmetic on their parts, and a complex number as a struct of `llvm`."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.driver import convert
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.conversion.target import Target
from pyasyncopt.dialects import arith, math
from pyasyncopt.dialects import complex as ops
from pyasyncopt.dialects.arith import building as scalars
from pyasyncopt.dialects.arith.attributes import DIALECT as ARITH
from pyasyncopt.dialects.complex import part_type
from pyasyncopt.dialects.complex.formulas import FORMULAS, Complex, Real
from pyasyncopt.dialects.llvm.lowering import TO_LLVM, building
from pyasyncopt.ir.attributes import FloatAttr
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.types import ComplexType, FloatType, IntegerType, bit_width

_EXPANSIONS: Final = Patterns()
_PATTERNS: Final = Patterns()
TO_LLVM.include(_PATTERNS)


@final
class _Ops:
    """The `Arithmetic` that makes ops."""

    def __init__(self, builder: Builder, part: FloatType) -> None:
        self.builder = builder
        self.part = part

    def constant(self, number: float) -> Value:
        return arith.constant(self.builder, FloatAttr.get(self.part, float(number)))

    def apply(self, step: str, *operands: Value) -> Value:
        if step in arith.CMPF_PREDICATE.attributes:
            return scalars.compare_floats(self.builder, step, *operands)
        kind = ARITH.ops.get(f"arith.{step}") or math.DIALECT.ops[f"math.{step}"]
        return self.builder.create(kind, operands, [self.part if kind is arith.SITOFP else operands[-1].type]).result

    def split(self, value: Value) -> Complex | Real:
        if not isinstance(value.type, ComplexType):
            return Real(self, value)
        return Complex(*[Real(self, self.builder.create(kind, [value]).result) for kind in (ops.RE, ops.IM)])


@_EXPANSIONS.converts(*FORMULAS)
def _expand(op: Operation, operands: list[Value], converter: Converter) -> bool:
    part = part_type(operands[0].type)
    assert isinstance(part, FloatType)
    result = FORMULAS[op.definition](*map(_Ops(converter, part).split, operands))
    if isinstance(result, Real):
        return converter.replace_by(op, result.value)
    return converter.replace_by(op, converter.emit(ops.CREATE, [result.re.value, result.im.value], op.result.type))


@_EXPANSIONS.converts(ops.BITCAST)
def _bitcast(op: Operation, operands: list[Value], converter: Converter) -> bool:
    """The real part has the low bits."""
    value, target = operands[0], op.result.type
    part = part_type(value.type if isinstance(value.type, ComplexType) else target)
    width = bit_width(part)
    half, whole = IntegerType.get(width), IntegerType.get(2 * width)
    shift = arith.constant_int(converter, whole, width)
    if isinstance(value.type, ComplexType):
        parts = [
            converter.emit(arith.BITCAST, [converter.emit(kind, [value], part)], half) for kind in (ops.RE, ops.IM)
        ]
        low, high = [converter.emit(arith.EXTUI, [each], whole) for each in parts]
        bits = scalars.binary(converter, arith.ORI, low, scalars.binary(converter, arith.SHLI, high, shift))
        return converter.replace_by(op, converter.emit(arith.BITCAST, [bits], target))
    bits = converter.emit(arith.BITCAST, [value], whole)
    halves = [bits, scalars.binary(converter, arith.SHRUI, bits, shift)]
    parts = [converter.emit(arith.BITCAST, [converter.emit(arith.TRUNCI, [each], half)], part) for each in halves]
    return converter.replace_by(op, converter.emit(ops.CREATE, parts, target))


def expand_formulas(root: Operation) -> None:
    """Leaves only the ops that make a number or take one apart."""
    convert(root, Target(unknown=[*FORMULAS, ops.BITCAST], others=True), _EXPANSIONS)


@_PATTERNS.converts(ops.CREATE)
def _create(op: Operation, operands: list[Value], converter: Converter) -> bool:
    pair = building.poison(converter, building.lowered_type(converter, op.result.type))
    for position, part in enumerate(operands):
        pair = building.insert(converter, pair, part, [position])
    return converter.replace_by(op, pair)


@_PATTERNS.converts(ops.RE, ops.IM)
def _part(op: Operation, operands: list[Value], converter: Converter) -> bool:
    return converter.replace_by(op, building.extract(converter, operands[0], [int(op.definition is ops.IM)]))


@_PATTERNS.converts(ops.CONSTANT)
def _constant(op: Operation, operands: list[Value], converter: Converter) -> bool:
    type = building.lowered_type(converter, op.result.type)
    return converter.replace_by(op, building.constant(converter, type, op.attributes["value"]))
