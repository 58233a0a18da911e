"""Folds of the ops whose operands are constant. Like mlir-opt, it leaves alone what the C library does not compute."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import math
from pyasyncopt.dialects.arith.constraints import element_width
from pyasyncopt.dialects.arith.evaluation import elements_of, evaluate, uniform_float
from pyasyncopt.dialects.arith.semantics import integers_of, reals_of
from pyasyncopt.dialects.math.semantics import scalar_function
from pyasyncopt.dialects.ub import POISON_VALUE
from pyasyncopt.ir.operation import Operation
from pyasyncopt.rewrite.folding import Constants

_NEVER_FOLDED: Final = {math.CBRT, math.CLAMPF, math.FMA, math.FPOWI, math.RSQRT, math.SINCOS}
_CLASSIFICATIONS: Final = {math.ISFINITE, math.ISINF, math.ISNAN, math.ISNORMAL}
_OF_ANY_WIDTH: Final = {math.ABSF, math.CEIL, math.COPYSIGN, math.FLOOR, math.ROUNDEVEN}
_ON_INTEGERS: Final = {math.ABSI, math.CTLZ, math.CTPOP, math.CTTZ}
_OF_POSITIVE_NUMBERS: Final = {math.LOG, math.LOG2, math.LOG10, math.LOG1P, math.SQRT}
_POWER_BUDGET: Final = 1 << 30  # a power takes a squaring, quadratic in the width, for each bit of its exponent


def _fold(op: Operation, constants: Constants) -> object:
    return evaluate(op, constants, scalar_function(op)) if any(constants) else None


def _fold_classification(op: Operation, constants: Constants) -> object:
    return None if uniform_float(constants[0]) is None else _fold(op, constants)


def _fold_library_call(op: Operation, constants: Constants) -> object:
    if POISON_VALUE in constants:
        return POISON_VALUE
    type = op.result.type
    if element_width(type) not in (32, 64):
        return None
    if op.definition in _OF_POSITIVE_NUMBERS:
        reals = reals_of(type)
        for value in elements_of(constants[0], type) or []:
            if reals.is_negative(reals.add(value, 1.0) if op.definition is math.LOG1P else value):
                return None
    return _fold(op, constants)


def _fold_power(op: Operation, constants: Constants) -> object:
    integers = integers_of(op.result.type)
    most_bits = _POWER_BUDGET // max(integers.width, 1) ** 2
    return evaluate(op, constants, lambda x, n: integers.power(x, n) if n < 0 or n.bit_length() <= most_bits else None)


for definition in math.DIALECT.ops.values():
    if definition is math.IPOWI:
        definition.folder(_fold_power)
    elif definition in _CLASSIFICATIONS:
        definition.folder(_fold_classification)
    elif definition in _OF_ANY_WIDTH or definition in _ON_INTEGERS:
        definition.folder(_fold)
    elif definition not in _NEVER_FOLDED:
        definition.folder(_fold_library_call)
