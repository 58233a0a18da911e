"""The `arith` dialect: integer and float arithmetic, casts and comparisons, on scalars or element by element."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.arith.attributes import CMPF_PREDICATE as CMPF_PREDICATE
from pyasyncopt.dialects.arith.attributes import CMPI_PREDICATE as CMPI_PREDICATE
from pyasyncopt.dialects.arith.attributes import (
    DIALECT,
    FASTMATH,
    FASTMATH_PROPERTY,
    FASTMATH_SYNTAX,
    OVERFLOW_PROPERTY,
    OVERFLOW_SYNTAX,
    ROUNDING_MODE,
)
from pyasyncopt.dialects.arith.attributes import inverse_predicate as inverse_predicate
from pyasyncopt.dialects.arith.constants import CONSTANT as CONSTANT
from pyasyncopt.dialects.arith.constants import constant as constant
from pyasyncopt.dialects.arith.constants import constant_index as constant_index
from pyasyncopt.dialects.arith.constants import constant_int as constant_int
from pyasyncopt.dialects.arith.constraints import (
    ANY_CAST,
    BIT_CASTABLE,
    FIXED_WIDTH_INTEGER_LIKE,
    INDEX_CASTABLE,
    INTEGER_LIKE,
    KEEPS_WIDTH,
    NARROWS,
    SAME_TENSOR_DIMENSIONS,
    TO_OR_FROM_INDEX,
    UNIFORM,
    WIDENS,
    gives_bools_like,
)
from pyasyncopt.dialects.arith.select import SELECT as SELECT
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.constraints import BOOL_LIKE, FLOAT_LIKE, UNIT_ATTR, AttrConstraint, TypeConstraint
from pyasyncopt.ir.declarations import Rule
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.rules import (
    ELEMENTWISE,
    SAME_OPERAND_TYPES,
    SAME_OPERANDS_AND_RESULT_SHAPE,
    all_types_match,
)
from pyasyncopt.ir.traits import COMMUTATIVE, IDEMPOTENT, NO_EFFECTS, PURE


class _Flags:
    """Properties that are written after the operands."""

    def __init__(self, properties: dict[str, AttrConstraint], syntax: str) -> None:
        self.properties = properties
        self.syntax = syntax


_NO_FLAGS: Final = _Flags({}, "")
_OVERFLOW: Final = _Flags({"overflowFlags": OVERFLOW_PROPERTY}, OVERFLOW_SYNTAX)
_EXACT: Final = _Flags({"isExact": UNIT_ATTR}, "(`exact` $isExact^)?")
_FASTMATH: Final = _Flags({"fastmath": FASTMATH_PROPERTY}, FASTMATH_SYNTAX)
_OPTIONAL_FASTMATH: Final = _Flags({"fastmath": FASTMATH.constraint.optional()}, FASTMATH_SYNTAX)
_ROUNDING: Final = _Flags(
    {"roundingmode": ROUNDING_MODE.constraint.optional(), **_OPTIONAL_FASTMATH.properties},
    f"($roundingmode^)? {FASTMATH_SYNTAX}",
)


def _binary(
    mnemonic: str, summary: str, traits: int, flags: _Flags = _NO_FLAGS, values: TypeConstraint = INTEGER_LIKE
) -> OpDef:
    return DIALECT.op(
        mnemonic,
        summary=summary,
        operands={"lhs": values, "rhs": values},
        results={"result": values},
        properties=flags.properties,
        traits=traits,
        rules=[UNIFORM],
        syntax=f"$lhs `,` $rhs {flags.syntax} attr-dict `:` type($result)",
    )


def _float_binary(mnemonic: str, summary: str, traits: int) -> OpDef:
    return _binary(mnemonic, summary, traits, _FASTMATH, FLOAT_LIKE)


ADDI: Final = _binary("addi", "Integer sum", PURE | COMMUTATIVE, _OVERFLOW)
SUBI: Final = _binary("subi", "Integer difference", PURE, _OVERFLOW)
MULI: Final = _binary("muli", "Integer product", PURE | COMMUTATIVE, _OVERFLOW)
DIVUI: Final = _binary("divui", "Unsigned quotient", NO_EFFECTS, _EXACT)
DIVSI: Final = _binary("divsi", "Signed quotient, rounded toward zero", NO_EFFECTS, _EXACT)
CEILDIVUI: Final = _binary("ceildivui", "Unsigned quotient, rounded up", NO_EFFECTS)
CEILDIVSI: Final = _binary("ceildivsi", "Signed quotient, rounded up", NO_EFFECTS)
FLOORDIVSI: Final = _binary("floordivsi", "Signed quotient, rounded down", PURE)
REMUI: Final = _binary("remui", "Unsigned remainder", PURE)
REMSI: Final = _binary("remsi", "Signed remainder", PURE)
ANDI: Final = _binary("andi", "Bitwise and", PURE | COMMUTATIVE | IDEMPOTENT)
ORI: Final = _binary("ori", "Bitwise or", PURE | COMMUTATIVE | IDEMPOTENT)
XORI: Final = _binary("xori", "Bitwise exclusive or", PURE | COMMUTATIVE)
SHLI: Final = _binary("shli", "Left shift", PURE, _OVERFLOW)
SHRUI: Final = _binary("shrui", "Right shift that brings in zeros", PURE, _EXACT)
SHRSI: Final = _binary("shrsi", "Right shift that keeps the sign", PURE, _EXACT)
MAXSI: Final = _binary("maxsi", "Signed maximum", PURE | COMMUTATIVE)
MAXUI: Final = _binary("maxui", "Unsigned maximum", PURE | COMMUTATIVE)
MINSI: Final = _binary("minsi", "Signed minimum", PURE | COMMUTATIVE)
MINUI: Final = _binary("minui", "Unsigned minimum", PURE | COMMUTATIVE)

ADDF: Final = _float_binary("addf", "Float sum", PURE | COMMUTATIVE)
SUBF: Final = _float_binary("subf", "Float difference", PURE)
MULF: Final = _float_binary("mulf", "Float product", PURE | COMMUTATIVE)
DIVF: Final = _float_binary("divf", "Float quotient", PURE)
REMF: Final = _float_binary("remf", "Float remainder", PURE)
MAXIMUMF: Final = _float_binary("maximumf", "Maximum, or NaN if either is", PURE | COMMUTATIVE)
MINIMUMF: Final = _float_binary("minimumf", "Minimum, or NaN if either is", PURE | COMMUTATIVE)
MAXNUMF: Final = _float_binary("maxnumf", "Maximum that passes over a NaN", PURE | COMMUTATIVE)
MINNUMF: Final = _float_binary("minnumf", "Minimum that passes over a NaN", PURE | COMMUTATIVE)

NEGF: Final = DIALECT.op(
    "negf",
    summary="Float negation",
    operands={"operand": FLOAT_LIKE},
    results={"result": FLOAT_LIKE},
    properties=_FASTMATH.properties,
    traits=PURE,
    rules=[UNIFORM],
    syntax=f"$operand {FASTMATH_SYNTAX} attr-dict `:` type($result)",
)

ADDUI_EXTENDED: Final = DIALECT.op(
    "addui_extended",
    summary="Unsigned sum and its carry",
    operands={"lhs": INTEGER_LIKE, "rhs": INTEGER_LIKE},
    results={"sum": INTEGER_LIKE, "overflow": BOOL_LIKE},
    traits=PURE | COMMUTATIVE,
    rules=[all_types_match("lhs", "rhs", "sum"), ELEMENTWISE],
    syntax="$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)",
)
ADDUI_EXTENDED.result_names(lambda op: ["sum", "overflow"])


def _extended_product(mnemonic: str, summary: str) -> OpDef:
    definition = DIALECT.op(
        mnemonic,
        summary=summary,
        operands={"lhs": INTEGER_LIKE, "rhs": INTEGER_LIKE},
        results={"low": INTEGER_LIKE, "high": INTEGER_LIKE},
        traits=PURE | COMMUTATIVE,
        rules=[all_types_match("lhs", "rhs", "low", "high"), ELEMENTWISE],
        syntax="$lhs `,` $rhs attr-dict `:` type($lhs)",
    )
    definition.result_names(lambda op: ["low", "high"])
    return definition


MULSI_EXTENDED: Final = _extended_product("mulsi_extended", "Both halves of a signed product")
MULUI_EXTENDED: Final = _extended_product("mului_extended", "Both halves of an unsigned product")


def _cast(
    mnemonic: str, summary: str, source: TypeConstraint, target: TypeConstraint, pair: Rule, flags: _Flags = _NO_FLAGS
) -> OpDef:
    return DIALECT.op(
        mnemonic,
        summary=summary,
        operands={"in": source},
        results={"out": target},
        properties=flags.properties,
        traits=PURE,
        rules=[SAME_TENSOR_DIMENSIONS, SAME_OPERANDS_AND_RESULT_SHAPE, pair, ELEMENTWISE],
        syntax=f"$in {flags.syntax} attr-dict `:` type($in) `to` type($out)",
    )


EXTUI: Final = _cast("extui", "Widens with zeros", FIXED_WIDTH_INTEGER_LIKE, FIXED_WIDTH_INTEGER_LIKE, WIDENS)
EXTSI: Final = _cast("extsi", "Widens with the sign", FIXED_WIDTH_INTEGER_LIKE, FIXED_WIDTH_INTEGER_LIKE, WIDENS)
TRUNCI: Final = _cast(
    "trunci", "Drops the high bits", FIXED_WIDTH_INTEGER_LIKE, FIXED_WIDTH_INTEGER_LIKE, NARROWS, _OVERFLOW
)
EXTF: Final = _cast("extf", "Widens a float", FLOAT_LIKE, FLOAT_LIKE, WIDENS, _OPTIONAL_FASTMATH)
TRUNCF: Final = _cast("truncf", "Rounds to a narrower float", FLOAT_LIKE, FLOAT_LIKE, NARROWS, _ROUNDING)
UITOFP: Final = _cast("uitofp", "Unsigned integer to float", FIXED_WIDTH_INTEGER_LIKE, FLOAT_LIKE, ANY_CAST)
SITOFP: Final = _cast("sitofp", "Signed integer to float", FIXED_WIDTH_INTEGER_LIKE, FLOAT_LIKE, ANY_CAST)
FPTOUI: Final = _cast("fptoui", "Float to unsigned integer", FLOAT_LIKE, FIXED_WIDTH_INTEGER_LIKE, ANY_CAST)
FPTOSI: Final = _cast("fptosi", "Float to signed integer", FLOAT_LIKE, FIXED_WIDTH_INTEGER_LIKE, ANY_CAST)
INDEX_CAST: Final = _cast("index_cast", "To or from `index`, signed", INDEX_CASTABLE, INDEX_CASTABLE, TO_OR_FROM_INDEX)
INDEX_CASTUI: Final = _cast(
    "index_castui", "To or from `index`, unsigned", INDEX_CASTABLE, INDEX_CASTABLE, TO_OR_FROM_INDEX
)
BITCAST: Final = _cast("bitcast", "The same bits as another type", BIT_CASTABLE, BIT_CASTABLE, KEEPS_WIDTH)


def _scaling_cast(mnemonic: str, summary: str, pair: Rule, flags: _Flags) -> OpDef:
    return DIALECT.op(
        mnemonic,
        summary=summary,
        operands={"in": FLOAT_LIKE, "scale": FLOAT_LIKE},
        results={"out": FLOAT_LIKE},
        properties=flags.properties,
        traits=PURE,
        rules=[SAME_TENSOR_DIMENSIONS, pair, ELEMENTWISE],
        syntax=f"$in `,` $scale {flags.syntax} attr-dict `:` type($in) `,` type($scale) `to` type($out)",
    )


SCALING_EXTF: Final = _scaling_cast(
    "scaling_extf", "Widens a float, and multiplies it by a scale", WIDENS, _OPTIONAL_FASTMATH
)
SCALING_TRUNCF: Final = _scaling_cast(
    "scaling_truncf", "Divides a float by a scale, and narrows it", NARROWS, _ROUNDING
)


def _comparison(mnemonic: str, summary: str, predicate: AttrConstraint, values: TypeConstraint, flags: _Flags) -> OpDef:
    return DIALECT.op(
        mnemonic,
        summary=summary,
        operands={"lhs": values, "rhs": values},
        results={"result": BOOL_LIKE},
        properties={"predicate": predicate, **flags.properties},
        traits=PURE,
        rules=[gives_bools_like("lhs"), SAME_OPERAND_TYPES, ELEMENTWISE],
        syntax=f"$predicate `,` $lhs `,` $rhs {flags.syntax} attr-dict `:` type($lhs)",
    )


CMPI: Final = _comparison("cmpi", "Compares integers", CMPI_PREDICATE.constraint, INTEGER_LIKE, _NO_FLAGS)
CMPF: Final = _comparison("cmpf", "Compares floats", CMPF_PREDICATE.constraint, FLOAT_LIKE, _FASTMATH)


def compare(builder: Builder, predicate: str, lhs: Value, rhs: Value) -> Value:
    """An `arith.cmpi`."""
    return builder.create(CMPI, [lhs, rhs], None, {"predicate": CMPI_PREDICATE.get(predicate)}).result


@MULI.result_names
def name_scalable_size(op: Operation) -> list[str]:
    """`%c4_vscale`, for a constant times `vector.vscale`."""
    for factor, scale in (op.operands, op.operands[::-1]):
        if scale.op is not None and scale.op.name == "vector.vscale" and factor.constant_int is not None:
            return [f"c{factor.constant_int}_vscale"]
    return []
