"""Folds and patterns. A fold must give the same result on a 32-bit and on a 64-bit target."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import index
from pyasyncopt.dialects.arith.matching import may_feed_itself
from pyasyncopt.dialects.index.semantics import METHODS, binary_function, scalar_function
from pyasyncopt.ir.attributes import IntegerAttr, bool_attr
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.traits import COMMUTATIVE
from pyasyncopt.ir.types import I1, INDEX
from pyasyncopt.numerics.integers import Integers, UndefinedResult
from pyasyncopt.rewrite.folding import Constants
from pyasyncopt.rewrite.rewriter import Rewriter

_NARROW: Final = Integers.of(32)
_WIDE: Final = Integers.of(64)
_SHIFTS: Final = {index.SHL, index.SHRS, index.SHRU}
_SIGNED_DIVISIONS: Final = {index.DIVS, index.CEILDIVS, index.FLOORDIVS}
_EXTREMES: Final = {index.MAXS, index.MAXU, index.MINS, index.MINU}


def _compute(op: Operation, integers: Integers, lhs: int, rhs: int) -> int:
    lhs, rhs = integers.wrap(lhs), integers.wrap(rhs)
    if rhs == -1 and op.definition in _SIGNED_DIVISIONS:
        return integers.subtract(0, lhs)  # an overflow on the narrow target does not hold the fold back
    return int(binary_function(op, integers)(lhs, rhs))


def _evaluate(op: Operation, constants: Constants) -> IntegerAttr | None:
    lhs, rhs = constants[0], constants[1]
    if not isinstance(lhs, IntegerAttr) or not isinstance(rhs, IntegerAttr):
        return None
    if op.definition in _SHIFTS and rhs.unsigned >= _NARROW.width:
        return None
    try:
        wide, narrow = _compute(op, _WIDE, lhs.value, rhs.value), _compute(op, _NARROW, lhs.value, rhs.value)
    except UndefinedResult:
        return None
    return IntegerAttr.get(op.result.type, wide) if _NARROW.wrap(wide) == narrow else None


def _fold_binary(op: Operation, constants: Constants) -> object:
    folded, definition, rhs = _evaluate(op, constants), op.definition, op.operands[1].constant_int
    if folded is not None:
        return folded
    if definition is index.MUL and rhs in (0, 1):
        return op.operands[0] if rhs else constants[1]
    return op.operands[0] if rhs == 0 and (definition is index.ADD or definition is index.SUB) else None


@index.CASTS.folder
@index.CASTU.folder
def fold_cast(op: Operation, constants: Constants) -> object:
    """Only to the types that the dialect has constants of, neither of which depends on the target."""
    value, type, cast = constants[0], op.result.type, scalar_function(op)
    if not isinstance(value, IntegerAttr) or cast is None or (type is not INDEX and type is not I1):
        return None
    return IntegerAttr.get(type, cast(value.value))


def _range_ends(extreme: Operation, bound: int, integers: Integers, is_signed: bool) -> tuple[int, int]:
    """The least and the greatest result of a minimum or maximum with `bound`, in a signed or an unsigned order."""
    definition = extreme.definition
    is_extreme_signed = definition is index.MINS or definition is index.MAXS
    least, greatest = (integers.smallest, integers.largest) if is_extreme_signed else (0, -1)
    low, high = (least, bound) if definition is index.MINS or definition is index.MINU else (bound, greatest)
    if is_signed == is_extreme_signed or (low < 0) == (high < 0):
        return low, high
    return (integers.smallest, integers.largest) if is_signed else (0, -1)


def _compare_range(op: Operation, extreme: Operation, bound: int, rhs: int, integers: Integers) -> bool | None:
    """The result of the comparison `op`, if it is the same for every result of `extreme`."""
    bound, rhs = integers.wrap(bound), integers.wrap(rhs)
    predicate = index.PREDICATE.keyword(op.attributes["pred"])
    if predicate not in ("eq", "ne"):
        low, high = _range_ends(extreme, bound, integers, predicate.startswith("s"))
        at_low = _compute(op, integers, low, rhs)
        return at_low != 0 if at_low == _compute(op, integers, high, rhs) else None
    low, high = _range_ends(extreme, bound, integers, True)
    if low == high:
        return _compute(op, integers, low, rhs) != 0
    if low <= rhs <= high:
        return None
    low, high = _range_ends(extreme, bound, integers, False)
    return predicate == "ne" if integers.ult(rhs, low) or integers.ugt(rhs, high) else None


@index.CMP.folder
def fold_compare(op: Operation, constants: Constants) -> object:
    folded, extreme, rhs = _evaluate(op, constants), op.operands[0].op, op.operands[1].constant_int
    if folded is not None:
        return folded
    bound = extreme.operands[1].constant_int if extreme is not None and extreme.definition in _EXTREMES else None
    if extreme is not None and bound is not None and rhs is not None:
        wide = _compare_range(op, extreme, bound, rhs, _WIDE)
        if wide is not None and wide == _compare_range(op, extreme, bound, rhs, _NARROW):
            return bool_attr(wide)
    return bool_attr(_compute(op, _WIDE, 0, 0) != 0) if op.operands[0] is op.operands[1] else None


@index.CMP.canonicalization
def compare_instead_of_subtracting(op: Operation, rewriter: Rewriter) -> bool:
    """`x - y` is 0 where `x` is `y`. Its sign tells nothing of their order, since it may wrap."""
    if index.PREDICATE.keyword(op.attributes["pred"]) not in ("eq", "ne"):
        return False
    zero_is_right = op.operands[1].constant_int == 0
    difference = op.operands[0 if zero_is_right else 1].defined_by(index.SUB)
    if difference is None or may_feed_itself(difference) or (not zero_is_right and op.operands[0].constant_int != 0):
        return False
    operands = difference.operands if zero_is_right else difference.operands[::-1]
    rewriter.replace_with_new(op, index.CMP, operands, None, {"pred": op.attributes["pred"]})
    return True


def _merge_constants(op: Operation, rewriter: Rewriter) -> bool:
    """`(x + a) + c` is `x + (c + a)`, and so for the other associative ops."""
    inner = op.operands[0].defined_by(op.definition)
    if inner is None or may_feed_itself(inner):
        return False
    merged = _evaluate(op, [op.operands[1].constant, inner.operands[1].constant])
    if merged is None:
        return False
    constant = rewriter.create(index.CONSTANT, [], None, {"value": merged})
    rewriter.replace_with_new(op, op.definition, [inner.operands[0], constant.result])
    return True


for binary in METHODS:
    binary.folder(_fold_binary)
    if binary.traits & COMMUTATIVE:
        binary.canonicalization(_merge_constants)
