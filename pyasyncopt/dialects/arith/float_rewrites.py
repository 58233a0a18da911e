"""Folds and patterns of the float ops. Each keeps the sign of zero, unless a flag says that it does not matter."""

from __future__ import annotations

from math import inf

from pyasyncopt.dialects import arith
from pyasyncopt.dialects.arith.attributes import allows
from pyasyncopt.dialects.arith.evaluation import evaluate, uniform_float
from pyasyncopt.dialects.arith.matching import locate_at, may_feed_itself
from pyasyncopt.dialects.arith.semantics import reals_of
from pyasyncopt.ir.operation import Operation
from pyasyncopt.rewrite.folding import Constants
from pyasyncopt.rewrite.rewriter import Rewriter


@arith.NEGF.folder
def fold_negate(op: Operation, constants: Constants) -> object:
    inner = op.operands[0].defined_by(arith.NEGF)
    return evaluate(op, constants) if inner is None else inner.operands[0]


@arith.ADDF.folder
@arith.SUBF.folder
def fold_sum(op: Operation, constants: Constants) -> object:
    """`x + -0.0` and `x - 0.0` are `x`."""
    rhs = uniform_float(constants[1])
    if rhs == 0.0 and reals_of(op.result.type).is_negative(rhs) == (op.definition is arith.ADDF):
        return op.operands[0]
    return evaluate(op, constants)


@arith.MULF.folder
def fold_multiply(op: Operation, constants: Constants) -> object:
    rhs = uniform_float(constants[1])
    if rhs == 1.0:
        return op.operands[0]
    if rhs == 0.0 and allows(op, "nnan", "nsz"):
        return op.operands[1]
    return evaluate(op, constants)


@arith.DIVF.folder
def fold_divide(op: Operation, constants: Constants) -> object:
    return op.operands[0] if uniform_float(constants[1]) == 1.0 else evaluate(op, constants)


@arith.REMF.folder
def fold_remainder(op: Operation, constants: Constants) -> object:
    return evaluate(op, constants)


@arith.MAXIMUMF.folder
@arith.MINIMUMF.folder
def fold_extreme(op: Operation, constants: Constants) -> object:
    neutral = -inf if op.definition is arith.MAXIMUMF else inf
    if op.operands[0] is op.operands[1] or uniform_float(constants[1]) == neutral:
        return op.operands[0]
    return evaluate(op, constants)


@arith.MAXNUMF.folder
@arith.MINNUMF.folder
def fold_extreme_number(op: Operation, constants: Constants) -> object:
    rhs = uniform_float(constants[1])
    if op.operands[0] is op.operands[1] or (rhs is not None and reals_of(op.result.type).is_nan(rhs)):
        return op.operands[0]
    return evaluate(op, constants)


@arith.MULF.canonicalization
@arith.DIVF.canonicalization
def cancel_negations(op: Operation, rewriter: Rewriter) -> bool:
    """`-x * -y` is `x * y`."""
    lhs, rhs = op.operands[0].defined_by(arith.NEGF), op.operands[1].defined_by(arith.NEGF)
    if lhs is None or rhs is None or may_feed_itself(lhs):
        return False
    locate_at(rewriter, [op.result, *op.operands])
    flags = {"fastmath": op.attribute_view["fastmath"]}
    rewriter.replace(op, rewriter.create(op.definition, lhs.operands + rhs.operands, None, flags).results)
    return True
