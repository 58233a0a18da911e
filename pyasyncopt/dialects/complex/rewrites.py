"""The folds and canonicalization patterns of `complex`. One that may change a result needs the flags that allow it."""

from __future__ import annotations

from pyasyncopt.dialects import arith
from pyasyncopt.dialects import complex as ops
from pyasyncopt.dialects.arith.attributes import allows
from pyasyncopt.ir.attributes import ArrayAttr, FloatAttr
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.types import ComplexType
from pyasyncopt.rewrite.folding import Constants
from pyasyncopt.rewrite.rewriter import Rewriter


def _equals(constant: Attribute | None, number: float) -> bool:
    parts = constant.values if isinstance(constant, ArrayAttr) else ()
    return [part.value for part in parts if isinstance(part, FloatAttr)] == [number, 0]


@ops.CREATE.folder
def fold_create(op: Operation, constants: Constants) -> Value | None:
    real, imaginary = op.operands[0].defined_by(ops.RE), op.operands[1].defined_by(ops.IM)
    if real is None or imaginary is None or real.operands[0] is not imaginary.operands[0]:
        return None
    return real.operands[0]


def fold_part(op: Operation, constants: Constants) -> Value | Attribute | None:
    index, maker = int(op.definition is ops.IM), op.operands[0].defined_by(ops.CREATE)
    if isinstance(constants[0], ArrayAttr):
        return constants[0].values[index]
    return None if maker is None else maker.operands[index]


def negate_part(op: Operation, rewriter: Rewriter) -> bool:
    negation = op.operands[0].defined_by(ops.NEG)
    maker = None if negation is None else negation.operands[0].defined_by(ops.CREATE)
    if maker is not None:
        rewriter.replace_with_new(op, arith.NEGF, [maker.operands[op.definition is ops.IM]])
    return maker is not None


def fold_involution(op: Operation, constants: Constants) -> Value | None:
    inner = op.operands[0].defined_by(op.definition)
    return None if inner is None else inner.operands[0]


@ops.ADD.folder
def fold_sum(op: Operation, constants: Constants) -> Value | None:
    for term, other in (op.operands, op.operands[::-1]):
        difference = term.defined_by(ops.SUB)
        if difference is not None and difference.operands[1] is other and allows(op, "reassoc", "nsz"):
            return difference.operands[0]
    return op.operands[0] if _equals(constants[1], 0) and allows(op, "nsz") else None


@ops.SUB.folder
def fold_difference(op: Operation, constants: Constants) -> Value | None:
    total, zero = op.operands[0].defined_by(ops.ADD), constants[1]
    if total is not None and total.operands[1] is op.operands[1] and allows(op, "reassoc", "nsz"):
        return total.operands[0]
    is_exact = isinstance(zero, ArrayAttr) and all(
        isinstance(part, FloatAttr) and not part.bits for part in zero.values
    )
    return op.operands[0] if is_exact or (_equals(zero, 0) and allows(op, "nsz")) else None


def fold_by_one(op: Operation, constants: Constants) -> Value | None:
    """An infinite part would make the other a NaN."""
    return op.operands[0] if _equals(constants[1], 1) and allows(op, "nnan", "nsz") else None


@ops.EXP.folder
def fold_exp(op: Operation, constants: Constants) -> Value | None:
    """The reverse does not hold, as a logarithm's angle wraps around."""
    logarithm = op.operands[0].defined_by(ops.LOG)
    return logarithm.operands[0] if logarithm is not None and allows(op, "reassoc") else None


@ops.BITCAST.folder
def fold_bitcast(op: Operation, constants: Constants) -> Value | None:
    return op.operands[0] if op.operands[0].type is op.result.type else None


def cast_once(op: Operation, rewriter: Rewriter) -> bool:
    earlier = op.operands[0].defined_by(ops.BITCAST)
    if earlier is None and op.definition is ops.BITCAST:
        earlier = op.operands[0].defined_by(arith.BITCAST)
    if earlier is None or earlier is op:
        return False
    source, type = earlier.operands[0], op.result.type
    complexes = isinstance(source.type, ComplexType) + isinstance(type, ComplexType)
    if complexes == 2 and source.type is not type:
        return False
    rewriter.replace_with_new(op, ops.BITCAST if complexes else arith.BITCAST, [source])
    return True


for _definition in (ops.RE, ops.IM):
    _definition.folder(fold_part)
    _definition.canonicalization(negate_part)
for _definition in (ops.NEG, ops.CONJ):
    _definition.folder(fold_involution)
for _definition in (ops.MUL, ops.DIV):
    _definition.folder(fold_by_one)
for _definition in (ops.BITCAST, arith.BITCAST):
    _definition.canonicalization(cast_once)
