"""A conversion cast runs where the types hold the same bits, like `index` and `i64`, or `ui8` and `i8`."""

from __future__ import annotations

from pyasyncopt.dialects import builtin
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import ShapedType
from pyasyncopt.ir.types import bit_width
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.elementwise import Elementwise
from pyasyncopt.runtime.registry import prepares
from pyasyncopt.runtime.statements import refusal
from pyasyncopt.runtime.values import from_bits, is_array, is_scalar, scalar_of, to_bits


@prepares(builtin.UNREALIZED_CONVERSION_CAST)
def _conversion_cast(assembler: Assembler, op: Operation) -> None:
    if op.operand_types == op.result_types:
        return assembler.assign(op.operands, op.results)
    if len(op.operands) != 1 or len(op.results) != 1:
        raise refusal(op)
    source, target = op.operands[0].type, op.result.type
    if isinstance(source, ShapedType) and isinstance(target, ShapedType) and is_array(source) and is_array(target):
        source, target = (scalar_of(source), scalar_of(target)) if source.shape == target.shape else (source, target)
    if not (is_scalar(source) and is_scalar(target) and bit_width(source) == bit_width(target)):
        raise refusal(op)
    function = Elementwise([source], [target], lambda value: from_bits(target, to_bits(source, value)))
    assembler.apply(function, assembler.registers(op.operands), assembler.registers(op.results))
    return None
