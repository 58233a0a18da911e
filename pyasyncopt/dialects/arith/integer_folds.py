"""Folds of the integer ops. The constant operand of a commutative op has been moved to the right."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import arith
from pyasyncopt.dialects.arith.attributes import OVERFLOW
from pyasyncopt.dialects.arith.evaluation import elements_of, evaluate, is_one, uniform_integer
from pyasyncopt.dialects.arith.matching import filled
from pyasyncopt.dialects.arith.semantics import integers_of
from pyasyncopt.dialects.ub import POISON_VALUE
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.rewrite.folding import Constants

_NO_WRAP_FLAGS: Final = {arith.DIVSI: OVERFLOW.cases["nsw"], arith.DIVUI: OVERFLOW.cases["nuw"]}


def _other_operand(value: Value, definition: OpDef, known: Value) -> Value | None:
    """`x`, if `value` is the given op of `x` and `known`, in either order."""
    op = value.defined_by(definition)
    if op is None:
        return None
    if op.operands[1] is known:
        return op.operands[0]
    return op.operands[1] if op.operands[0] is known else None


def _minuend(value: Value, subtrahend: Value) -> Value | None:
    difference = value.defined_by(arith.SUBI)
    return difference.operands[0] if difference is not None and difference.operands[1] is subtrahend else None


def _complementing_mask(value: Value, of: Value) -> Attribute | None:
    """The -1, if `value` is `xori(of, -1)`."""
    xor = value.defined_by(arith.XORI)
    if xor is None or xor.operands[0] is not of:
        return None
    mask = xor.operands[1].constant
    return mask if uniform_integer(mask) == -1 else None


@arith.ADDI.folder
def fold_add(op: Operation, constants: Constants) -> object:
    lhs, rhs = op.operands[0], op.operands[1]
    if uniform_integer(constants[1]) == 0:
        return lhs
    return _minuend(lhs, rhs) or _minuend(rhs, lhs) or evaluate(op, constants)


@arith.SUBI.folder
def fold_subtract(op: Operation, constants: Constants) -> object:
    lhs, rhs = op.operands[0], op.operands[1]
    if lhs is rhs:
        return filled(lhs.type, 0)
    if uniform_integer(constants[1]) == 0:
        return lhs
    return _other_operand(lhs, arith.ADDI, rhs) or evaluate(op, constants)


@arith.MULI.folder
def fold_multiply(op: Operation, constants: Constants) -> object:
    lhs, rhs = op.operands[0], op.operands[1]
    if uniform_integer(constants[1]) == 0:
        return rhs
    return lhs if is_one(constants[1], rhs.type) else evaluate(op, constants)


@arith.ADDUI_EXTENDED.folder
def fold_add_with_carry(op: Operation, constants: Constants) -> object:
    no_carry = filled(op.results[1].type, 0) if uniform_integer(constants[1]) == 0 else None
    return evaluate(op, constants) if no_carry is None else [op.operands[0], no_carry]


@arith.MULSI_EXTENDED.folder
@arith.MULUI_EXTENDED.folder
def fold_extended_product(op: Operation, constants: Constants) -> object:
    lhs = op.operands[0]
    if uniform_integer(constants[1]) == 0:
        return [constants[1], constants[1]]
    if op.definition is arith.MULUI_EXTENDED and is_one(constants[1], lhs.type):
        return [lhs, filled(lhs.type, 0)]
    return evaluate(op, constants)


@arith.DIVSI.folder
@arith.DIVUI.folder
def fold_divide(op: Operation, constants: Constants) -> object:
    lhs, rhs = op.operands[0], op.operands[1]
    if is_one(constants[1], rhs.type):
        return lhs
    product = lhs.defined_by(arith.MULI)
    if product is not None and OVERFLOW.bits(product.attribute_view["overflowFlags"]) & _NO_WRAP_FLAGS[op.definition]:
        return _other_operand(lhs, arith.MULI, rhs) or evaluate(op, constants)
    return evaluate(op, constants)


@arith.CEILDIVUI.folder
@arith.FLOORDIVSI.folder
def fold_rounded_divide(op: Operation, constants: Constants) -> object:
    return op.operands[0] if is_one(constants[1], op.result.type) else evaluate(op, constants)


@arith.CEILDIVSI.folder
def fold_ceil_divide(op: Operation, constants: Constants) -> object:
    if is_one(constants[1], op.result.type):
        return op.operands[0]
    if constants[0] is None or constants[1] is None:
        return evaluate(op, constants)
    integers = integers_of(op.result.type)
    # mlir-opt negates the operands, and so gives up on the smallest value.
    return evaluate(
        op, constants, lambda a, b: None if a and integers.smallest in (a, b) else integers.ceil_divide(a, b)
    )


@arith.REMSI.folder
@arith.REMUI.folder
def fold_remainder(op: Operation, constants: Constants) -> object:
    type = op.result.type
    return filled(type, 0) if is_one(constants[1], type) else evaluate(op, constants)


@arith.ANDI.folder
def fold_and(op: Operation, constants: Constants) -> object:
    lhs, rhs, mask = op.operands[0], op.operands[1], uniform_integer(constants[1])
    if mask == 0:
        return rhs
    if mask == -1:
        return lhs
    if _complementing_mask(rhs, lhs) or _complementing_mask(lhs, rhs):
        return filled(lhs.type, 0)
    if _other_operand(lhs, arith.ANDI, rhs):
        return lhs
    return rhs if _other_operand(rhs, arith.ANDI, lhs) else evaluate(op, constants)


@arith.ORI.folder
def fold_or(op: Operation, constants: Constants) -> object:
    lhs, rhs, mask = op.operands[0], op.operands[1], uniform_integer(constants[1])
    if mask == 0:
        return lhs
    if mask == -1:
        return constants[1]
    if _complementing_mask(rhs, lhs):
        return _other_operand(rhs, arith.XORI, lhs)
    return _other_operand(lhs, arith.XORI, rhs) if _complementing_mask(lhs, rhs) else evaluate(op, constants)


@arith.XORI.folder
def fold_xor(op: Operation, constants: Constants) -> object:
    lhs, rhs = op.operands[0], op.operands[1]
    if uniform_integer(constants[1]) == 0:
        return lhs
    if lhs is rhs:
        return filled(lhs.type, 0)
    return _other_operand(lhs, arith.XORI, rhs) or _other_operand(rhs, arith.XORI, lhs) or evaluate(op, constants)


@arith.SHLI.folder
@arith.SHRSI.folder
@arith.SHRUI.folder
def fold_shift(op: Operation, constants: Constants) -> object:
    if uniform_integer(constants[1]) == 0:
        return op.operands[0]
    if constants[0] is None or POISON_VALUE in constants:
        return None
    # Like mlir-opt, looks only at the last amount. A shift too far elsewhere is poison, for which any value will do.
    amounts = elements_of(constants[1], op.result.type)
    return evaluate(op, constants) if amounts and integers_of(op.result.type).can_shift_by(amounts[-1]) else None


@arith.MAXSI.folder
@arith.MAXUI.folder
@arith.MINSI.folder
@arith.MINUI.folder
def fold_extreme(op: Operation, constants: Constants) -> object:
    lhs, rhs, bound = op.operands[0], op.operands[1], uniform_integer(constants[1])
    if lhs is rhs:
        return rhs
    if bound is not None:
        integers, definition = integers_of(lhs.type), op.definition
        is_signed = definition is arith.MAXSI or definition is arith.MINSI
        is_maximum = definition is arith.MAXSI or definition is arith.MAXUI
        if bound == (integers.largest if is_signed else -1):
            return rhs if is_maximum else lhs
        if bound == (integers.smallest if is_signed else 0):
            return lhs if is_maximum else rhs
    return evaluate(op, constants)
