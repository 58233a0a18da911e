"""Spells out the scaling casts, and casts to and from narrow floats as work on their bits."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects import arith
from pyasyncopt.dialects.arith.building import binary, cast, compare_floats, select
from pyasyncopt.ir.attributes import FloatAttr
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import ShapedType, element_type, with_element_type
from pyasyncopt.ir.types import BF16, F32, I8, I16, I32, FloatType, IntegerType, bit_width

E8M0: Final = FloatType.get("f8E8M0FNU")
E2M1: Final = FloatType.get("f4E2M1FN")
_I4: Final = IntegerType.get(4)
_MANTISSA_BITS: Final = 23  # of f32
_E2M1_VALUES: Final = [0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0]  # by their bits

NARROW_CASTS: Final = Patterns()


@final
class _Bits:
    """Makes ops in the shape of the operand of the cast `op`."""

    def __init__(self, op: Operation, converter: Converter) -> None:
        self.source, self.target = element_type(op.operands[0].type), element_type(op.result.type)
        self._op = op
        self._converter = converter
        self._flags = {name: op.attributes[name] for name in ("fastmath",) if name in op.attributes}

    def number(self, element: Type, value: int) -> Value:
        return arith.constant_int(self._converter, with_element_type(self._op.result.type, element), value)

    def real(self, value: float) -> Value:
        number, type = FloatAttr.get(F32, value), with_element_type(self._op.result.type, F32)
        splat: Attribute = DenseElementsAttr.get(type, [number.bits]) if isinstance(type, ShapedType) else number
        return arith.constant(self._converter, splat)

    def apply(self, kind: OpDef, lhs: Value, rhs: Value) -> Value:
        return binary(self._converter, kind, lhs, rhs)

    def cast(self, kind: OpDef, value: Value, element: Type) -> Value:
        return cast(self._converter, kind, value, element)

    def choose(self, predicate: str, lhs: Value, rhs: Value, if_true: Value, if_false: Value) -> Value:
        return select(self._converter, arith.compare(self._converter, predicate, lhs, rhs), if_true, if_false)

    def resized(self, value: Value, element: Type) -> Value:
        """A float of another width."""
        growth = bit_width(element) - bit_width(element_type(value.type))
        kind = arith.EXTF if growth > 0 else arith.TRUNCF
        return cast(self._converter, kind, value, element, self._flags) if growth else value

    def finish(self, bits: Value, element: Type) -> bool:
        result = self.resized(self.cast(arith.BITCAST, bits, element), self.target)
        return self._converter.replace_by(self._op, result)


@NARROW_CASTS.converts(arith.EXTF)
def _extend(op: Operation, operands: list[Value], converter: Converter) -> bool:
    bits = _Bits(op, converter)
    if bits.source is BF16 and bits.target is F32:
        wide = bits.cast(arith.EXTUI, bits.cast(arith.BITCAST, operands[0], I16), I32)
        return bits.finish(bits.apply(arith.SHLI, wide, bits.number(I32, 16)), F32)
    if bits.source is E8M0:
        exponent = bits.cast(arith.BITCAST, operands[0], I8)
        narrow_nan, nan, shift = bits.number(I8, -1), bits.number(I32, -1), bits.number(I32, _MANTISSA_BITS)
        power = bits.apply(arith.SHLI, bits.cast(arith.EXTUI, exponent, I32), shift)
        return bits.finish(bits.choose("eq", exponent, narrow_nan, nan, power), F32)
    return bits.source is E2M1 and bits.finish(_widen_e2m1(bits, bits.cast(arith.BITCAST, operands[0], _I4)), F32)


def _widen_e2m1(bits: _Bits, nibble: Value) -> Value:
    zero, one, two, four, seven = [bits.number(_I4, value) for value in (0, 1, 2, 4, 7)]
    size = bits.apply(arith.ANDI, nibble, seven)
    shift = bits.number(I32, 20)
    low = bits.choose("eq", size, one, zero, bits.apply(arith.SHLI, size, two))  # 0.5 is subnormal
    middle = bits.apply(arith.SHLI, bits.cast(arith.EXTUI, low, I32), shift)
    nothing, from_two, from_half = [bits.number(I32, value) for value in (0, 0x40000000, 0x3F000000)]
    large = bits.choose("uge", size, four, from_two, from_half)
    high = bits.choose("eq", size, zero, nothing, large)
    minus = bits.number(I32, 1 << 31)
    sign = bits.choose("uge", nibble, bits.number(_I4, 8), minus, nothing)
    return bits.apply(arith.ADDI, bits.apply(arith.ADDI, middle, high), sign)


@NARROW_CASTS.converts(arith.TRUNCF)
def _truncate(op: Operation, operands: list[Value], converter: Converter) -> bool:
    bits = _Bits(op, converter)
    if "roundingmode" in op.attributes:
        return False
    if bits.source is F32 and bits.target is BF16:
        return bits.finish(_round_to_bf16(bits, operands[0], converter), BF16)
    if bits.target is E8M0:
        word = bits.cast(arith.BITCAST, bits.resized(operands[0], F32), I32)
        exponent = bits.apply(arith.SHRUI, word, bits.number(I32, _MANTISSA_BITS))
        return bits.finish(bits.cast(arith.TRUNCI, exponent, I8), E8M0)
    return bits.target is E2M1 and bits.finish(_round_to_e2m1(bits, bits.resized(operands[0], F32), converter), E2M1)


def _round_to_bf16(bits: _Bits, value: Value, converter: Converter) -> Value:
    """Adds just under half a unit, or half of one to an odd number, so that ties go to the even."""
    is_nan = compare_floats(converter, "une", value, value)
    under_half, nan = bits.number(I32, 0x7FFF), bits.number(I16, 0x7FC0)
    shift, one = bits.number(I32, 16), bits.number(I32, 1)
    word = bits.cast(arith.BITCAST, value, I32)
    parity = bits.apply(arith.ANDI, bits.apply(arith.SHRUI, word, shift), one)
    rounded = bits.apply(arith.ADDI, word, bits.apply(arith.ADDI, parity, under_half))
    return select(converter, is_nan, nan, bits.cast(arith.TRUNCI, bits.apply(arith.SHRUI, rounded, shift), I16))


def _round_to_e2m1(bits: _Bits, value: Value, converter: Converter) -> Value:
    """Compares with each midpoint between two of its eight magnitudes. Ties go to the even."""
    word = bits.cast(arith.BITCAST, value, I32)
    size = bits.cast(arith.BITCAST, bits.apply(arith.ANDI, word, bits.number(I32, 0x7FFFFFFF)), F32)
    code = bits.number(_I4, 0)
    for above in range(1, len(_E2M1_VALUES)):
        midpoint = bits.real((_E2M1_VALUES[above - 1] + _E2M1_VALUES[above]) / 2)
        reaches = compare_floats(converter, "ugt" if above % 2 else "uge", size, midpoint)
        code = select(converter, reaches, bits.number(_I4, above), code)
    sign = bits.choose("slt", word, bits.number(I32, 0), bits.number(_I4, 8), bits.number(_I4, 0))
    return bits.apply(arith.ORI, code, sign)


@NARROW_CASTS.converts(arith.SCALING_EXTF, arith.SCALING_TRUNCF)
def _scale(op: Operation, operands: list[Value], converter: Converter) -> bool:
    """Only the exponent of the scale counts."""
    bits = _Bits(op, converter)
    value, scale = operands
    if bit_width(element_type(scale.type)) >= 16:
        scale = bits.resized(scale, E8M0)
    if element_type(scale.type) is not E8M0:
        return False
    flags = {name: op.attributes[name] for name in ("fastmath",) if name in op.attributes}
    if op.definition is arith.SCALING_EXTF:
        scale = bits.resized(scale, bits.target)
        product = converter.create(arith.MULF, [bits.resized(value, bits.target), scale], None, flags)
        return converter.replace(op, product.results)
    quotient = converter.create(arith.DIVF, [value, bits.resized(scale, bits.source)], None, flags).result
    properties = {name: op.attributes[name] for name in op.definition.properties if name in op.attributes}
    return converter.replace_by(op, cast(converter, arith.TRUNCF, quotient, bits.target, properties))
