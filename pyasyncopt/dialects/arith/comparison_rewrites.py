"""Folds and patterns of `arith.cmpi` and `arith.cmpf`."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import arith
from pyasyncopt.dialects.arith.attributes import CMPF_PREDICATE, CMPI_PREDICATE, EQ, NE, SWAPPED, inverse_predicate
from pyasyncopt.dialects.arith.constraints import element_width
from pyasyncopt.dialects.arith.evaluation import evaluate, is_one, uniform_float, uniform_integer
from pyasyncopt.dialects.arith.matching import filled, locate_at
from pyasyncopt.dialects.arith.semantics import CMPF_OUTCOMES, integers_of, reals_of
from pyasyncopt.dialects.ub import POISON_VALUE
from pyasyncopt.ir.attributes import TRUE, FloatAttr, bool_attr
from pyasyncopt.ir.operation import Operation
from pyasyncopt.numerics.floats import FloatFormat
from pyasyncopt.numerics.reals import EQUAL, GREATER, LESS, UNORDERED
from pyasyncopt.rewrite.folding import Constants
from pyasyncopt.rewrite.rewriter import Rewriter

_REFLEXIVE: Final = {CMPI_PREDICATE.get(keyword) for keyword in ["eq", "sle", "sge", "ule", "uge"]}
_INTEGER_RELATIONS: Final = {LESS: "lt", LESS | EQUAL: "le", GREATER: "gt", GREATER | EQUAL: "ge"}


@arith.CMPI.folder
def fold_compare_integers(op: Operation, constants: Constants) -> object:
    lhs, rhs, predicate = op.operands[0], op.operands[1], op.attribute_view["predicate"]
    if lhs is rhs:
        return filled(op.result.type, int(predicate in _REFLEXIVE))
    if predicate is NE and uniform_integer(constants[1]) == 0:
        extension = lhs.defined_by(arith.EXTSI) or lhs.defined_by(arith.EXTUI)
        source = lhs if extension is None else extension.operands[0]
        if element_width(source.type) == 1:
            return source
    if predicate is EQ and is_one(constants[1], rhs.type) and element_width(lhs.type) == 1:
        return lhs
    if constants[0] is None:
        return None
    if constants[1] is None:
        op.attributes["predicate"] = SWAPPED[predicate]
        op.set_operand(0, rhs)
        op.set_operand(1, lhs)
        return op
    return None if POISON_VALUE in constants else evaluate(op, constants)


@arith.XORI.canonicalization
def negate_predicate(op: Operation, rewriter: Rewriter) -> bool:
    comparison = op.operands[0].defined_by(arith.CMPI)
    if comparison is None or op.operands[1].constant is not TRUE:
        return False
    locate_at(rewriter, [op.result, comparison.result])
    predicate = inverse_predicate(comparison.attribute_view["predicate"])
    rewriter.replace(op, rewriter.create(arith.CMPI, comparison.operands, None, {"predicate": predicate}).results)
    return True


def _outcomes(op: Operation) -> int:
    return CMPF_OUTCOMES[CMPF_PREDICATE.keyword(op.attribute_view["predicate"])]


@arith.CMPF.folder
def fold_compare_floats(op: Operation, constants: Constants) -> object:
    for constant in constants:
        if isinstance(constant, FloatAttr) and constant.type.format.is_nan(constant.bits):
            return bool_attr(_outcomes(op) & UNORDERED != 0)
    if isinstance(constants[0], FloatAttr) and isinstance(constants[1], FloatAttr):
        return evaluate(op, constants)
    return None


def _rounding_may_matter(fmt: FloatFormat, bound: int, width: int, value_bits: int) -> bool:
    """Whether converting an integer may move it to or past the float `bound`."""
    if width <= fmt.precision or fmt.is_zero(bound):
        return False
    if fmt.is_infinite(bound):
        return fmt.max_exponent < value_bits
    _, mantissa, exponent = fmt.decode(bound)
    return fmt.precision <= exponent + mantissa.bit_length() - 1 <= value_bits


def _decide(rewriter: Rewriter, op: Operation, outcomes: int) -> bool:
    rewriter.replace(op, [arith.constant(rewriter, bool_attr(outcomes != 0))])
    return True


@arith.CMPF.canonicalization
def compare_before_conversion(op: Operation, rewriter: Rewriter) -> bool:
    """An integer that is converted only to be compared with a constant is compared as an integer."""
    conversion = op.operands[0].defined_by(arith.SITOFP) or op.operands[0].defined_by(arith.UITOFP)
    constant = op.operands[1].constant
    if conversion is None or not isinstance(constant, FloatAttr) or constant.type.format.is_nan(constant.bits):
        return False
    source, is_signed = conversion.operands[0], conversion.definition is arith.SITOFP
    integers, reals, bound = integers_of(source.type), reals_of(constant.type), uniform_float(constant)
    if _rounding_may_matter(reals.format, constant.bits, integers.width, integers.width - is_signed):
        return False

    outcomes = _outcomes(op) & ~UNORDERED
    if outcomes in (0, LESS | EQUAL | GREATER):
        return _decide(rewriter, op, outcomes)
    low, high = (integers.smallest, integers.largest) if is_signed else (0, integers.mask)
    if reals.order(reals.from_integer(high), bound) == LESS:
        return _decide(rewriter, op, outcomes & LESS)
    if reals.order(reals.from_integer(low), bound) == GREATER:
        return _decide(rewriter, op, outcomes & GREATER)
    whole = reals.to_integer(bound)
    if whole is None or not low <= whole <= high:
        return False

    # An integer equal to `whole` compares with a fractional bound as `whole` does.
    at_whole = reals.order(reals.from_integer(whole), bound)
    if at_whole != EQUAL and outcomes not in _INTEGER_RELATIONS:
        return _decide(rewriter, op, outcomes & at_whole)
    outcomes = outcomes & ~EQUAL | (EQUAL if outcomes & at_whole else 0)
    if outcomes in _INTEGER_RELATIONS:
        predicate = ("s" if is_signed else "u") + _INTEGER_RELATIONS[outcomes]
    else:
        predicate = "eq" if outcomes == EQUAL else "ne"
    rewriter.replace(op, [arith.compare(rewriter, predicate, source, arith.constant_int(rewriter, source.type, whole))])
    return True
