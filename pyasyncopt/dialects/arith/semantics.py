"""What each op computes from scalars, for folding and for running alike.

Integers are signed, so `true` is -1. Floats are as `numerics.reals` holds them.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Final

from pyasyncopt.dialects import arith
from pyasyncopt.dialects.arith.attributes import CMPF_PREDICATE, CMPI_PREDICATE
from pyasyncopt.dialects.arith.constraints import element_width
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import element_type
from pyasyncopt.ir.types import FloatType
from pyasyncopt.numerics.floats import FORMATS, NEAREST_EVEN, TOWARD_ZERO
from pyasyncopt.numerics.integers import Integers
from pyasyncopt.numerics.reals import EQUAL, GREATER, LESS, UNORDERED, Real, Reals

ScalarFunction = Callable[..., Any]

# The method of `Integers` or `Reals` that each op is.
METHODS: Final[dict[OpDef, str]] = {
    arith.ADDI: "add",
    arith.SUBI: "subtract",
    arith.MULI: "multiply",
    arith.ADDUI_EXTENDED: "add_with_carry",
    arith.MULSI_EXTENDED: "multiply_extended",
    arith.MULUI_EXTENDED: "multiply_extended_unsigned",
    arith.DIVSI: "divide",
    arith.DIVUI: "divide_unsigned",
    arith.CEILDIVSI: "ceil_divide",
    arith.CEILDIVUI: "ceil_divide_unsigned",
    arith.FLOORDIVSI: "floor_divide",
    arith.REMSI: "remainder",
    arith.REMUI: "remainder_unsigned",
    arith.ANDI: "bitwise_and",
    arith.ORI: "bitwise_or",
    arith.XORI: "bitwise_xor",
    arith.SHLI: "shift_left",
    arith.SHRSI: "shift_right",
    arith.SHRUI: "shift_right_unsigned",
    arith.MAXSI: "maximum",
    arith.MAXUI: "maximum_unsigned",
    arith.MINSI: "minimum",
    arith.MINUI: "minimum_unsigned",
    arith.NEGF: "negate",
    arith.ADDF: "add",
    arith.SUBF: "subtract",
    arith.MULF: "multiply",
    arith.DIVF: "divide",
    arith.REMF: "remainder",
    arith.MAXIMUMF: "maximum",
    arith.MINIMUMF: "minimum",
    arith.MAXNUMF: "maximum_number",
    arith.MINNUMF: "minimum_number",
}

_RELATIONS: Final = {
    "eq": EQUAL,
    "gt": GREATER,
    "ge": GREATER | EQUAL,
    "lt": LESS,
    "le": LESS | EQUAL,
    "ne": LESS | GREATER,
}
CMPF_OUTCOMES: Final = {
    "false": 0,
    "true": LESS | EQUAL | GREATER | UNORDERED,
    "ord": LESS | EQUAL | GREATER,
    "uno": UNORDERED,
    **{f"o{name}": outcomes for name, outcomes in _RELATIONS.items()},
    **{f"u{name}": outcomes | UNORDERED for name, outcomes in _RELATIONS.items()},
}


def integers_of(type: Type) -> Integers:
    return Integers.of(element_width(type))


def reals_of(type: Type) -> Reals:
    element = element_type(type)
    assert isinstance(element, FloatType)
    return Reals.of(element.format)


def method_of(type: Type, name: str) -> ScalarFunction:
    """The method of `Integers` or `Reals` for the elements of `type`."""
    is_float = isinstance(element_type(type), FloatType)
    method: ScalarFunction = getattr(reals_of(type) if is_float else integers_of(type), name)
    return method


def sign_extension(op: Operation) -> ScalarFunction:
    """Or truncation, where the result is narrower."""
    return integers_of(op.result.type).wrap


def zero_extension(op: Operation) -> ScalarFunction:
    mask, wrap = integers_of(op.operands[0].type).mask, sign_extension(op)
    return lambda value: wrap(value & mask)


def _unsigned_to_float(op: Operation) -> ScalarFunction:
    mask, target = integers_of(op.operands[0].type).mask, reals_of(op.result.type)
    return lambda value: target.from_integer(value & mask)


def _float_to_integer(op: Operation) -> ScalarFunction:
    source, target = reals_of(op.operands[0].type), integers_of(op.result.type)
    # What does not fit is poison, for which any value will do.
    return lambda value: target.wrap(source.to_integer(value) or 0)


def _rounding(op: Operation) -> int:
    return op.integer("roundingmode") if "roundingmode" in op.attribute_view else NEAREST_EVEN


def _float_to_float(op: Operation) -> ScalarFunction:
    return partial(reals_of(op.result.type).convert, reals_of(op.operands[0].type), _rounding(op))


def _scale_as(target: Reals, op: Operation) -> Callable[[Real], Real]:
    """Only the exponent of a scale counts."""
    source, exponents = reals_of(op.operands[1].type), Reals.of(FORMATS["f8E8M0FNU"])

    def scale(value: Real) -> Real:
        power = exponents.convert(source, TOWARD_ZERO, source.absolute(value))
        return target.convert(exponents, NEAREST_EVEN, power)

    return scale


def _extend_and_scale(op: Operation) -> ScalarFunction:
    target = reals_of(op.result.type)
    extend, scale = _float_to_float(op), _scale_as(target, op)
    return lambda value, factor: target.multiply(extend(value), scale(factor))


def _scale_and_truncate(op: Operation) -> ScalarFunction:
    source = reals_of(op.operands[0].type)
    truncate, scale = _float_to_float(op), _scale_as(source, op)
    return lambda value, factor: truncate(source.divide(value, scale(factor)))


def _bitcast(op: Operation) -> ScalarFunction:
    source, target = element_type(op.operands[0].type), element_type(op.result.type)
    to_bits = method_of(source, "to_bits" if isinstance(source, FloatType) else "unsigned")
    from_bits = method_of(target, "from_bits" if isinstance(target, FloatType) else "wrap")
    return lambda value: from_bits(to_bits(value))


def _compare_integers(op: Operation) -> ScalarFunction:
    return method_of(op.operands[0].type, CMPI_PREDICATE.keyword(op.attribute_view["predicate"]))


def _compare_floats(op: Operation) -> ScalarFunction:
    outcomes = CMPF_OUTCOMES[CMPF_PREDICATE.keyword(op.attribute_view["predicate"])]
    return partial(reals_of(op.operands[0].type).compare, outcomes)


def _select(condition: int, if_true: object, if_false: object) -> object:
    return if_true if condition else if_false


_PREPARERS: Final[dict[OpDef, Callable[[Operation], ScalarFunction]]] = {
    arith.EXTSI: sign_extension,
    arith.TRUNCI: sign_extension,
    arith.INDEX_CAST: sign_extension,
    arith.EXTUI: zero_extension,
    arith.INDEX_CASTUI: zero_extension,
    arith.SITOFP: lambda op: reals_of(op.result.type).from_integer,
    arith.UITOFP: _unsigned_to_float,
    arith.FPTOSI: _float_to_integer,
    arith.FPTOUI: _float_to_integer,
    arith.EXTF: _float_to_float,
    arith.TRUNCF: _float_to_float,
    arith.SCALING_EXTF: _extend_and_scale,
    arith.SCALING_TRUNCF: _scale_and_truncate,
    arith.BITCAST: _bitcast,
    arith.CMPI: _compare_integers,
    arith.CMPF: _compare_floats,
    arith.SELECT: lambda op: _select,
}


def scalar_function(op: Operation) -> ScalarFunction | None:
    """From the operands' elements to the result's, or a tuple for two results. It may raise `UndefinedResult`."""
    method = METHODS.get(op.definition)
    if method is not None:
        return method_of(op.operands[0].type, method)
    prepare = _PREPARERS.get(op.definition)
    return None if prepare is None else prepare(op)
