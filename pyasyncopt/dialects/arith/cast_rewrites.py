"""Folds and patterns of the casts, and of the bitwise ops that an extension can move past."""

from __future__ import annotations

from pyasyncopt.dialects import arith
from pyasyncopt.dialects.arith.attributes import EQ, NE, OVERFLOW, allows
from pyasyncopt.dialects.arith.constraints import element_width
from pyasyncopt.dialects.arith.evaluation import evaluate, uniform_integer
from pyasyncopt.dialects.arith.matching import locate_at, may_feed_itself
from pyasyncopt.dialects.arith.semantics import integers_of, reals_of
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import ShapedType
from pyasyncopt.numerics.floats import NEAREST_EVEN, FloatFormat
from pyasyncopt.numerics.reals import Real
from pyasyncopt.rewrite.folding import Constants
from pyasyncopt.rewrite.rewriter import Rewriter


def _extension(value: Value) -> Operation | None:
    return value.defined_by(arith.EXTSI) or value.defined_by(arith.EXTUI)


def _bypass(op: Operation, inner: Operation) -> Operation:
    op.set_operand(0, inner.operands[0])
    return op


@arith.EXTSI.folder
@arith.EXTUI.folder
def fold_extend(op: Operation, constants: Constants) -> object:
    inner = op.operands[0].defined_by(op.definition)
    return evaluate(op, constants) if inner is None else _bypass(op, inner)


@arith.TRUNCI.folder
def fold_truncate(op: Operation, constants: Constants) -> object:
    inner = _extension(op.operands[0]) or op.operands[0].defined_by(arith.TRUNCI)
    if inner is None:
        return evaluate(op, constants)
    source = inner.operands[0]
    if element_width(source.type) <= element_width(op.result.type):
        return source if source.type is op.result.type else None
    if inner.definition is arith.TRUNCI:
        # A flag now speaks for the bits that `inner` cut off, too. Under `nsw` they equal a bit that `nuw` clears.
        promised = OVERFLOW.bits(inner.attributes["overflowFlags"])
        if not promised & OVERFLOW.cases["nsw"]:
            op.attributes["overflowFlags"] = _flags_among(op, promised)
    return _bypass(op, inner)


def _flags_among(op: Operation, allowed: int) -> Attribute:
    return OVERFLOW.from_bits(OVERFLOW.bits(op.attributes["overflowFlags"]) & allowed)


def _evaluate_if_exact(op: Operation, constants: Constants) -> object:
    source, target = reals_of(op.operands[0].type), reals_of(op.result.type)

    def convert(value: Real) -> Real | None:
        result = target.convert(source, NEAREST_EVEN, value)
        return result if source.to_bits(source.convert(target, NEAREST_EVEN, result)) == source.to_bits(value) else None

    return None if constants[0] is None else evaluate(op, constants, convert)


@arith.EXTF.folder
def fold_extend_float(op: Operation, constants: Constants) -> object:
    inner = op.operands[0].defined_by(arith.TRUNCF)
    if (
        inner is not None
        and inner.operands[0].type is op.result.type
        and allows(op, "contract")
        and allows(inner, "contract")
    ):
        return inner.operands[0]
    return _evaluate_if_exact(op, constants)


def _holds_all_of(wide: FloatFormat, narrow: FloatFormat) -> bool:
    in_range = wide.min_exponent <= narrow.min_exponent and narrow.max_exponent <= wide.max_exponent
    return in_range and narrow.precision <= wide.precision


@arith.TRUNCF.folder
def fold_truncate_float(op: Operation, constants: Constants) -> object:
    inner = op.operands[0].defined_by(arith.EXTF)
    if inner is None:
        return _evaluate_if_exact(op, constants)
    source = inner.operands[0]
    if not _holds_all_of(reals_of(inner.result.type).format, reals_of(source.type).format):
        return None
    if element_width(source.type) > element_width(op.result.type):
        return _bypass(op, inner)
    return source if source.type is op.result.type else None


@arith.SITOFP.folder
@arith.UITOFP.folder
@arith.INDEX_CAST.folder
@arith.INDEX_CASTUI.folder
def fold_total_cast(op: Operation, constants: Constants) -> object:
    return evaluate(op, constants)


@arith.FPTOSI.folder
@arith.FPTOUI.folder
def fold_float_to_integer(op: Operation, constants: Constants) -> object:
    source, target = reals_of(op.operands[0].type), integers_of(op.result.type)
    low, high = (target.smallest, target.largest) if op.definition is arith.FPTOSI else (0, target.mask)

    def convert(value: Real) -> int | None:
        result = source.to_integer(value)
        return result if result is not None and low <= result <= high else None

    return evaluate(op, constants, convert)


@arith.BITCAST.folder
def fold_bitcast(op: Operation, constants: Constants) -> object:
    is_evaluated = isinstance(constants[0], DenseElementsAttr) or not isinstance(op.result.type, ShapedType)
    folded = evaluate(op, constants) if is_evaluated else None
    return folded or (op.operands[0] if op.operands[0].type is op.result.type else None)


def _recast(rewriter: Rewriter, op: Operation, inner: Operation | None, definition: OpDef | None = None) -> bool:
    """Replaces `op` and the cast `inner` before it with one cast, by default of the kind of `inner`."""
    if inner is None or may_feed_itself(inner):
        return False
    locate_at(rewriter, [op.result, inner.result])
    rewriter.replace(op, rewriter.create(definition or inner.definition, inner.operands, op.result_types).results)
    return True


@arith.EXTSI.canonicalization
def extend_unsigned_at_once(op: Operation, rewriter: Rewriter) -> bool:
    """After a zero extension the sign bit is clear."""
    return _recast(rewriter, op, op.operands[0].defined_by(arith.EXTUI))


@arith.BITCAST.canonicalization
def bitcast_at_once(op: Operation, rewriter: Rewriter) -> bool:
    return _recast(rewriter, op, op.operands[0].defined_by(arith.BITCAST))


@arith.INDEX_CAST.canonicalization
@arith.INDEX_CASTUI.canonicalization
def index_cast_at_once(op: Operation, rewriter: Rewriter) -> bool:
    """A cast there and back is dropped only if it loses no bits."""
    operand = op.operands[0]
    inner = operand.defined_by(op.definition)
    if inner is not None and inner.operands[0].type is op.result.type:
        if element_width(operand.type) < element_width(op.result.type):
            return False
        rewriter.replace(op, [inner.operands[0]])
        return True
    extension = arith.EXTSI if op.definition is arith.INDEX_CAST else arith.EXTUI
    return _recast(rewriter, op, operand.defined_by(extension), op.definition)


@arith.TRUNCF.canonicalization
def convert_integer_at_once(op: Operation, rewriter: Rewriter) -> bool:
    inner = op.operands[0].defined_by(arith.SITOFP) or op.operands[0].defined_by(arith.UITOFP)
    if inner is None or "roundingmode" in op.attributes:
        return False
    wide, narrow = reals_of(inner.result.type).format, reals_of(op.result.type).format
    # Rounding twice is not rounding once. So the first step must be exact, as far up as the narrow type reaches.
    magnitude_bits = element_width(inner.operands[0].type) - (inner.definition is arith.SITOFP)
    is_exact = min(magnitude_bits, narrow.max_exponent + 1) <= min(wide.precision, wide.max_exponent)
    return is_exact and _recast(rewriter, op, inner)


@arith.TRUNCI.canonicalization
def extend_less(op: Operation, rewriter: Rewriter) -> bool:
    inner = _extension(op.operands[0])
    if inner is None or element_width(inner.operands[0].type) >= element_width(op.result.type):
        return False
    return _recast(rewriter, op, inner)


@arith.TRUNCI.canonicalization
def shift_in_zeros(op: Operation, rewriter: Rewriter) -> bool:
    """The copies of the sign bit do not matter if exactly they are cut off."""
    shift = op.operands[0].defined_by(arith.SHRSI)
    if shift is None:
        return False
    amount = shift.operands[1].constant
    if amount is None or uniform_integer(amount) != element_width(shift.result.type) - element_width(op.result.type):
        return False
    locate_at(rewriter, [op.result, shift.operands[1]])
    exact = {name: value for name, value in shift.attributes.items() if name == "isExact"}
    shifted = rewriter.create(arith.SHRUI, [shift.operands[0], arith.constant(rewriter, amount)], None, exact)
    flags = {"overflowFlags": _flags_among(op, OVERFLOW.cases["nuw"])}  # zeros are no copies of the sign
    rewriter.replace(op, rewriter.create(arith.TRUNCI, shifted.results, op.result_types, flags).results)
    return True


def _like_extensions(op: Operation) -> list[Operation] | None:
    """The ops that extend both operands in one way from one type."""
    lhs, rhs = _extension(op.operands[0]), _extension(op.operands[1])
    if lhs is None or rhs is None or lhs.definition is not rhs.definition:
        return None
    return [lhs, rhs] if lhs.operands[0].type is rhs.operands[0].type else None


@arith.ANDI.canonicalization
@arith.ORI.canonicalization
@arith.XORI.canonicalization
def extend_after_bitwise_op(op: Operation, rewriter: Rewriter) -> bool:
    extensions = _like_extensions(op)
    if extensions is None:
        return False
    locate_at(rewriter, [op.result, *op.operands])
    narrow = rewriter.create(op.definition, [extension.operands[0] for extension in extensions])
    rewriter.replace(op, rewriter.create(extensions[0].definition, narrow.results, op.result_types).results)
    return True


@arith.CMPI.canonicalization
def compare_before_extension(op: Operation, rewriter: Rewriter) -> bool:
    predicate = op.attributes["predicate"]
    extensions = _like_extensions(op) if predicate is EQ or predicate is NE else None
    if extensions is None:
        return False
    locate_at(rewriter, [op.result, *op.operands])
    operands = [extension.operands[0] for extension in extensions]
    rewriter.replace(op, rewriter.create(arith.CMPI, operands, None, {"predicate": predicate}).results)
    return True
