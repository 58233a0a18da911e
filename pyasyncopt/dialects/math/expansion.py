"""Spells out the `math` ops that neither LLVM nor the C library has."""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.driver import convert
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.conversion.target import Target
from pyasyncopt.dialects import arith, math, scf
from pyasyncopt.dialects.arith.building import binary, cast, select
from pyasyncopt.dialects.math.lowering.library import TO_LIBRARY, element_by_element
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import ShapedType, element_type
from pyasyncopt.ir.types import F64, bit_width

EXPANSIONS: Final = Patterns()

_IN_THE_LIBRARY: Final = [math.ACOSH, math.ASINH, math.ATANH, math.CBRT, math.ERF, math.ERFC, math.EXPM1, math.LOG1P]

EXPANSIONS.add(math.IPOWI, element_by_element)


@EXPANSIONS.converts(math.CLAMPF)
def _clamp(op: Operation, operands: list[Value], converter: Converter) -> bool:
    value, least, most = operands
    return converter.replace_by(
        op, binary(converter, arith.MAXIMUMF, binary(converter, arith.MINIMUMF, value, most), least)
    )


@EXPANSIONS.converts(math.FPOWI)
def _float_power(op: Operation, operands: list[Value], converter: Converter) -> bool:
    """As a power of floats, wide enough to hold the exponent. LLVM's own takes only a scalar of 32 bits."""
    base, element = operands[0], element_type(op.result.type)
    is_narrow = bit_width(element) < F64.width
    if is_narrow:
        base = cast(converter, arith.EXTF, base, F64)
    power = binary(converter, math.POWF, base, cast(converter, arith.SITOFP, operands[1], element_type(base.type)))
    return converter.replace_by(op, cast(converter, arith.TRUNCF, power, element) if is_narrow else power)


@EXPANSIONS.converts(math.IPOWI)
def _integer_power(op: Operation, operands: list[Value], converter: Converter) -> bool:
    """Squares and multiplies, a step for each bit. That is right for a negative power of 1 and -1; others give 0."""
    (base, exponent), type = operands, op.result.type
    if isinstance(type, ShapedType):
        return False
    zero, one = arith.constant_int(converter, type, 0), arith.constant_int(converter, type, 1)
    first, last, step = [arith.constant_index(converter, number) for number in (0, bit_width(type), 1)]
    loop = scf.for_loop(converter, first, last, step, [one, base, exponent])
    _, power, square, rest = loop.body.arguments
    converter.move_before(loop.body.terminator)
    is_odd = arith.compare(converter, "ne", binary(converter, arith.ANDI, rest, one), zero)
    power = select(converter, is_odd, binary(converter, arith.MULI, power, square), power)
    square, rest = binary(converter, arith.MULI, square, square), binary(converter, arith.SHRUI, rest, one)
    loop.body.terminator.set_operands([power, square, rest])
    converter.move_before(op)
    is_fraction = arith.compare(converter, "ugt", converter.emit(math.ABSI, [base], type), one)
    vanishes = binary(converter, arith.ANDI, is_fraction, arith.compare(converter, "slt", exponent, zero))
    return converter.replace_by(op, select(converter, vanishes, zero, loop.results[0]))


def expand_all_but_intrinsics(root: Operation) -> None:
    """Leaves only the ops that LLVM computes in full precision, and that a C library is sure to serve."""
    target = Target(unknown=[*_IN_THE_LIBRARY, math.IPOWI, math.FPOWI, math.CLAMPF], others=True)
    convert(root, target, Patterns(EXPANSIONS, TO_LIBRARY))
