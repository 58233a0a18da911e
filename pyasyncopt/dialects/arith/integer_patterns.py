"""Canonicalization of integer sums and products. An op's patterns are tried from the largest match down."""

from __future__ import annotations

from pyasyncopt.dialects import arith
from pyasyncopt.dialects.arith.attributes import OVERFLOW
from pyasyncopt.dialects.arith.evaluation import uniform_integer
from pyasyncopt.dialects.arith.matching import filled, locate_at, may_feed_itself
from pyasyncopt.dialects.arith.semantics import integers_of
from pyasyncopt.ir.attributes import IntegerAttr
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import element_type
from pyasyncopt.ir.types import INDEX
from pyasyncopt.rewrite.rewriter import Rewriter


def _shared_flags(outer: Operation, inner: Operation) -> dict[str, Attribute]:
    """The flags of both ops, less those that their merged constant would break."""
    bits = OVERFLOW.bits(outer.attribute_view["overflowFlags"]) & OVERFLOW.bits(inner.attribute_view["overflowFlags"])
    for flag in ("nsw", "nuw"):
        if bits & OVERFLOW.cases[flag] and not _survives_merging(outer, inner, flag == "nsw"):
            bits &= ~OVERFLOW.cases[flag]
    return {"overflowFlags": OVERFLOW.from_bits(bits)}


def _as_line(op: Operation, is_signed: bool) -> tuple[int, int] | None:
    """`(slope, offset)` such that `op` is `slope * x + offset` before it wraps, if it has a constant operand."""
    lhs, rhs = op.operands[0].constant, op.operands[1].constant
    constant = rhs if isinstance(rhs, IntegerAttr) else lhs
    if not isinstance(constant, IntegerAttr):
        return None
    number = constant.value if is_signed else constant.unsigned
    if op.definition is arith.MULI:
        return number, 0
    if op.definition is arith.ADDI:
        return 1, number
    return (1, -number) if constant is rhs else (-1, number)


def _survives_merging(outer: Operation, inner: Operation, is_signed: bool) -> bool:
    """Whether one op with the merged constant stays in range wherever both of these did."""
    first, second = _as_line(inner, is_signed), _as_line(outer, is_signed)
    if first is None or second is None:
        return True
    integers = integers_of(outer.result.type)
    low, high = (integers.smallest, integers.largest) if is_signed else (0, integers.mask)
    slope, offset = first[0] * second[0], first[1] * second[0] + second[1]
    if outer.definition is arith.MULI:
        # With a factor that wraps only 0 stays in range, and -1 if the factor is just past the largest value.
        return not is_signed or slope != high + 1
    is_subtracted = slope == 1 and inner.definition is outer.definition is arith.SUBI and first[0] == 1
    if low <= (-offset if is_subtracted else offset) <= high:
        return True
    # The constant wraps, which does no harm only if the two ops overflow on every input.
    ends = sorted([first[0] * low + first[1], first[0] * high + first[1]])
    ends = sorted([second[0] * max(ends[0], low) + second[1], second[0] * min(ends[1], high) + second[1]])
    return ends[1] < low or ends[0] > high


def _first_constant(op: Operation, inner: Operation) -> Value | None:
    """mlir-opt locates a merged op there, rather than at `inner`."""
    for value in [op.operands[0], inner.operands[1], inner.operands[0]]:
        if value.constant is not None:
            return value
    return None


def _merge(
    rewriter: Rewriter,
    op: Operation,
    inner: Operation,
    definition: OpDef,
    lhs: Value | int,
    rhs: Value | int,
    keeps_flags: bool = True,
) -> bool:
    """Replaces `op`, which uses `inner`, with one op. An `int` operand becomes a constant."""
    if may_feed_itself(inner):
        return False
    locate_at(rewriter, [op.result, _first_constant(op, inner) or inner.result])
    type = op.result.type
    operands = [each if isinstance(each, Value) else arith.constant_int(rewriter, type, each) for each in [lhs, rhs]]
    flags = _shared_flags(op, inner) if keeps_flags else None
    rewriter.replace(op, rewriter.create(definition, operands, [type], flags).results)
    return True


@arith.ADDI.canonicalization
def add_constant_to_offset(op: Operation, rewriter: Rewriter) -> bool:
    """`(x + a) + c`, `(x - a) + c` and `(a - x) + c` need only one constant."""
    inner, c = op.operands[0].op, op.operands[1].constant_int
    if inner is None or c is None or (inner.definition is not arith.ADDI and inner.definition is not arith.SUBI):
        return False
    lhs, rhs = inner.operands[0], inner.operands[1]
    a = rhs.constant_int
    if a is not None:
        return _merge(rewriter, op, inner, arith.ADDI, lhs, c + a if inner.definition is arith.ADDI else c - a)
    a = lhs.constant_int
    return a is not None and inner.definition is arith.SUBI and _merge(rewriter, op, inner, arith.SUBI, a + c, rhs)


@arith.ADDI.canonicalization
def subtract_instead_of_negating(op: Operation, rewriter: Rewriter) -> bool:
    """`x + y * -1` is `x - y`."""
    for side in range(1, -1, -1):
        product = op.operands[side].defined_by(arith.MULI)
        if product is not None and uniform_integer(product.operands[1].constant) == -1:
            return _merge(rewriter, op, product, arith.SUBI, op.operands[1 - side], product.operands[0], False)
    return False


@arith.SUBI.canonicalization
def subtract_constant_from_offset(op: Operation, rewriter: Rewriter) -> bool:
    """`(x + a) - c`, `(x - a) - c` and `(a - x) - c` need only one constant."""
    inner, c = op.operands[0].op, op.operands[1].constant_int
    if inner is None or c is None or (inner.definition is not arith.ADDI and inner.definition is not arith.SUBI):
        return False
    lhs, rhs = inner.operands[0], inner.operands[1]
    a = rhs.constant_int
    if inner.definition is arith.ADDI:
        return a is not None and _merge(rewriter, op, inner, arith.ADDI, lhs, a - c, False)
    if a is not None:
        return _merge(rewriter, op, inner, arith.SUBI, lhs, a + c)
    a = lhs.constant_int
    return a is not None and _merge(rewriter, op, inner, arith.SUBI, a - c, rhs)


@arith.SUBI.canonicalization
def subtract_offset_from_constant(op: Operation, rewriter: Rewriter) -> bool:
    """`c - (x + a)`, `c - (x - a)` and `c - (a - x)` need only one constant."""
    inner, c = op.operands[1].op, op.operands[0].constant_int
    if inner is None or c is None or (inner.definition is not arith.ADDI and inner.definition is not arith.SUBI):
        return False
    lhs, rhs = inner.operands[0], inner.operands[1]
    a = rhs.constant_int
    if a is not None:
        return _merge(rewriter, op, inner, arith.SUBI, c - a if inner.definition is arith.ADDI else c + a, lhs)
    a = lhs.constant_int
    return a is not None and inner.definition is arith.SUBI and _merge(rewriter, op, inner, arith.ADDI, rhs, c - a)


@arith.SUBI.canonicalization
def cancel_minuend(op: Operation, rewriter: Rewriter) -> bool:
    """`(x - y) - x` is `0 - y`."""
    inner = op.operands[0].defined_by(arith.SUBI)
    if inner is None or inner.operands[0] is not op.operands[1] or filled(op.result.type, 0) is None:
        return False
    return _merge(rewriter, op, inner, arith.SUBI, 0, inner.operands[1])


@arith.MULI.canonicalization
def merge_constant_factors(op: Operation, rewriter: Rewriter) -> bool:
    inner, c = op.operands[0].defined_by(arith.MULI), op.operands[1].constant_int
    if inner is None or c is None:
        return False
    a = inner.operands[1].constant_int
    return a is not None and _merge(rewriter, op, inner, arith.MULI, inner.operands[0], a * c)


@arith.MULSI_EXTENDED.canonicalization
def spread_sign_of_product_by_one(op: Operation, rewriter: Rewriter) -> bool:
    """The high half of `x * 1` is the sign of `x`."""
    x = op.operands[0]
    if uniform_integer(op.operands[1].constant) != 1 or element_type(x.type) is INDEX:
        return False
    is_negative = arith.compare(rewriter, "slt", x, arith.constant_int(rewriter, x.type, 0))
    rewriter.replace(op, [x, rewriter.create(arith.EXTSI, [is_negative], [x.type]).result])
    return True


@arith.ADDUI_EXTENDED.canonicalization
@arith.MULSI_EXTENDED.canonicalization
@arith.MULUI_EXTENDED.canonicalization
def drop_unused_extension(op: Operation, rewriter: Rewriter) -> bool:
    if op.results[1].is_used:
        return False
    plain = arith.ADDI if op.definition is arith.ADDUI_EXTENDED else arith.MULI
    rewriter.replace(op, [rewriter.create(plain, op.operands).result, None])
    return True
