"""The `math` dialect: elementary functions, rounding and bit counting."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.arith.attributes import FASTMATH_PROPERTY, FASTMATH_SYNTAX
from pyasyncopt.dialects.arith.constants import materialize
from pyasyncopt.dialects.arith.constraints import INTEGER_LIKE, UNIFORM, gives_bools_like
from pyasyncopt.ir.constraints import BOOL_LIKE, FLOAT_LIKE
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.dialect import Dialect
from pyasyncopt.ir.rules import ELEMENTWISE, SAME_OPERANDS_AND_RESULT_SHAPE, all_types_match
from pyasyncopt.ir.traits import PURE

DIALECT: Final = Dialect("math")
DIALECT.materialize_constant = materialize


def _listed(names: list[str]) -> str:
    return " `,` ".join([f"${name}" for name in names])


def _on_integers(mnemonic: str, summary: str, operands: list[str] | None = None) -> OpDef:
    names = operands or ["operand"]
    return DIALECT.op(
        mnemonic,
        summary=summary,
        operands=dict.fromkeys(names, INTEGER_LIKE),
        results={"result": INTEGER_LIKE},
        traits=PURE,
        rules=[UNIFORM],
        syntax=f"{_listed(names)} attr-dict `:` type($result)",
    )


def _on_floats(mnemonic: str, summary: str, operands: list[str] | None = None, operand_syntax: str = "") -> OpDef:
    names = operands or ["operand"]
    return DIALECT.op(
        mnemonic,
        summary=summary,
        operands=dict.fromkeys(names, FLOAT_LIKE),
        results={"result": FLOAT_LIKE},
        properties={"fastmath": FASTMATH_PROPERTY},
        traits=PURE,
        rules=[UNIFORM],
        syntax=f"{operand_syntax or _listed(names)} {FASTMATH_SYNTAX} attr-dict `:` type($result)",
    )


def _classification(mnemonic: str, summary: str) -> OpDef:
    return DIALECT.op(
        mnemonic,
        summary=summary,
        operands={"operand": FLOAT_LIKE},
        results={"result": BOOL_LIKE},
        properties={"fastmath": FASTMATH_PROPERTY},
        traits=PURE,
        rules=[gives_bools_like("operand"), ELEMENTWISE],
        syntax="$operand attr-dict `:` type($operand)",
    )


ABSI: Final = _on_integers("absi", "Magnitude of an integer")
CTLZ: Final = _on_integers("ctlz", "Number of leading zero bits")
CTTZ: Final = _on_integers("cttz", "Number of trailing zero bits")
CTPOP: Final = _on_integers("ctpop", "Number of one bits")
IPOWI: Final = _on_integers("ipowi", "An integer to an integer power", ["lhs", "rhs"])

ABSF: Final = _on_floats("absf", "Magnitude of a float")
ACOS: Final = _on_floats("acos", "Inverse cosine")
ACOSH: Final = _on_floats("acosh", "Inverse hyperbolic cosine")
ASIN: Final = _on_floats("asin", "Inverse sine")
ASINH: Final = _on_floats("asinh", "Inverse hyperbolic sine")
ATAN: Final = _on_floats("atan", "Inverse tangent")
ATANH: Final = _on_floats("atanh", "Inverse hyperbolic tangent")
CBRT: Final = _on_floats("cbrt", "Cube root")
CEIL: Final = _on_floats("ceil", "Rounds up")
COS: Final = _on_floats("cos", "Cosine")
COSH: Final = _on_floats("cosh", "Hyperbolic cosine")
ERF: Final = _on_floats("erf", "Error function")
ERFC: Final = _on_floats("erfc", "1 - erf(x)")
EXP: Final = _on_floats("exp", "e to a power")
EXP2: Final = _on_floats("exp2", "2 to a power")
EXPM1: Final = _on_floats("expm1", "exp(x) - 1")
FLOOR: Final = _on_floats("floor", "Rounds down")
LOG: Final = _on_floats("log", "Natural logarithm")
LOG10: Final = _on_floats("log10", "Logarithm to base 10")
LOG1P: Final = _on_floats("log1p", "log(1 + x)")
LOG2: Final = _on_floats("log2", "Logarithm to base 2")
ROUND: Final = _on_floats("round", "Rounds to nearest, ties away from zero")
ROUNDEVEN: Final = _on_floats("roundeven", "Rounds to nearest, ties to even")
RSQRT: Final = _on_floats("rsqrt", "1 / sqrt(x)")
SIN: Final = _on_floats("sin", "Sine")
SINH: Final = _on_floats("sinh", "Hyperbolic sine")
SQRT: Final = _on_floats("sqrt", "Square root")
TAN: Final = _on_floats("tan", "Tangent")
TANH: Final = _on_floats("tanh", "Hyperbolic tangent")
TRUNC: Final = _on_floats("trunc", "Rounds toward zero")
ATAN2: Final = _on_floats("atan2", "The angle of a point, given y and x", ["lhs", "rhs"])
COPYSIGN: Final = _on_floats("copysign", "One magnitude with another's sign", ["lhs", "rhs"])
POWF: Final = _on_floats("powf", "A float to a float power", ["lhs", "rhs"])
FMA: Final = _on_floats("fma", "a * b + c, rounded once", ["a", "b", "c"])
CLAMPF: Final = _on_floats(
    "clampf", "Keeps a float between two bounds", ["value", "min", "max"], "$value `to` ` ` `[` $min `,` $max `]`"
)

ISFINITE: Final = _classification("isfinite", "Whether it is neither infinite nor NaN")
ISINF: Final = _classification("isinf", "Whether it is infinite")
ISNAN: Final = _classification("isnan", "Whether it is NaN")
ISNORMAL: Final = _classification("isnormal", "Whether it is finite, and neither zero nor subnormal")

SINCOS: Final = DIALECT.op(
    "sincos",
    summary="Sine and cosine together",
    operands={"operand": FLOAT_LIKE},
    results={"sin": FLOAT_LIKE, "cos": FLOAT_LIKE},
    properties={"fastmath": FASTMATH_PROPERTY},
    traits=PURE,
    rules=[all_types_match("operand", "sin", "cos"), ELEMENTWISE],
    syntax=f"$operand {FASTMATH_SYNTAX} attr-dict `:` type($operand)",
)
SINCOS.result_names(lambda op: ["sin", "cos"])

FPOWI: Final = DIALECT.op(
    "fpowi",
    summary="A float to an integer power",
    operands={"lhs": FLOAT_LIKE, "rhs": INTEGER_LIKE},
    results={"result": FLOAT_LIKE},
    properties={"fastmath": FASTMATH_PROPERTY},
    traits=PURE,
    rules=[all_types_match("lhs", "result"), SAME_OPERANDS_AND_RESULT_SHAPE, ELEMENTWISE],
    syntax=f"$lhs `,` $rhs {FASTMATH_SYNTAX} attr-dict `:` type($lhs) `,` type($rhs)",
)
