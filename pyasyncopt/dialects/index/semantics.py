"""What each op computes, for folding and for running alike."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import index
from pyasyncopt.dialects.arith.semantics import ScalarFunction, sign_extension, zero_extension
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.types import INDEX_WIDTH
from pyasyncopt.numerics.integers import Integers

# The method of `Integers` that each op is.
METHODS: Final[dict[OpDef, str]] = {
    index.ADD: "add",
    index.SUB: "subtract",
    index.MUL: "multiply",
    index.DIVS: "divide",
    index.DIVU: "divide_unsigned",
    index.CEILDIVS: "ceil_divide",
    index.CEILDIVU: "ceil_divide_unsigned",
    index.FLOORDIVS: "floor_divide",
    index.REMS: "remainder",
    index.REMU: "remainder_unsigned",
    index.MAXS: "maximum",
    index.MAXU: "maximum_unsigned",
    index.MINS: "minimum",
    index.MINU: "minimum_unsigned",
    index.SHL: "shift_left",
    index.SHRS: "shift_right",
    index.SHRU: "shift_right_unsigned",
    index.AND: "bitwise_and",
    index.OR: "bitwise_or",
    index.XOR: "bitwise_xor",
}


def binary_function(op: Operation, integers: Integers) -> ScalarFunction:
    """An op of two operands, on a target whose indices are `integers`."""
    name = index.PREDICATE.keyword(op.attributes["pred"]) if op.definition is index.CMP else METHODS[op.definition]
    function: ScalarFunction = getattr(integers, name)
    return function


def scalar_function(op: Operation) -> ScalarFunction | None:
    """As `arith`'s, on a 64-bit target."""
    if op.definition is index.CASTS:
        return sign_extension(op)
    if op.definition is index.CASTU:
        return zero_extension(op)
    if op.definition is index.SIZEOF:
        return lambda: INDEX_WIDTH
    return binary_function(op, Integers.of(INDEX_WIDTH)) if op.operands else None
