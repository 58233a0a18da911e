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


def _on_integers(mnemonic: str, operands: list[str] | None = None) -> OpDef:
    names = operands or ["operand"]
    return DIALECT.op(
        mnemonic,
        operands=dict.fromkeys(names, INTEGER_LIKE),
        results={"result": INTEGER_LIKE},
        traits=PURE,
        rules=[UNIFORM],
        syntax=f"{_listed(names)} attr-dict `:` type($result)",
    )


def _on_floats(mnemonic: str, operands: list[str] | None = None, operand_syntax: str = "") -> OpDef:
    names = operands or ["operand"]
    return DIALECT.op(
        mnemonic,
        operands=dict.fromkeys(names, FLOAT_LIKE),
        results={"result": FLOAT_LIKE},
        properties={"fastmath": FASTMATH_PROPERTY},
        traits=PURE,
        rules=[UNIFORM],
        syntax=f"{operand_syntax or _listed(names)} {FASTMATH_SYNTAX} attr-dict `:` type($result)",
    )


def _classification(mnemonic: str) -> OpDef:
    return DIALECT.op(
        mnemonic,
        operands={"operand": FLOAT_LIKE},
        results={"result": BOOL_LIKE},
        properties={"fastmath": FASTMATH_PROPERTY},
        traits=PURE,
        rules=[gives_bools_like("operand"), ELEMENTWISE],
        syntax="$operand attr-dict `:` type($operand)",
    )


ABSI: Final = _on_integers("absi")
CTLZ: Final = _on_integers("ctlz")
CTTZ: Final = _on_integers("cttz")
CTPOP: Final = _on_integers("ctpop")
IPOWI: Final = _on_integers("ipowi", ["lhs", "rhs"])

ABSF: Final = _on_floats("absf")
ACOS: Final = _on_floats("acos")
ACOSH: Final = _on_floats("acosh")
ASIN: Final = _on_floats("asin")
ASINH: Final = _on_floats("asinh")
ATAN: Final = _on_floats("atan")
ATANH: Final = _on_floats("atanh")
CBRT: Final = _on_floats("cbrt")
CEIL: Final = _on_floats("ceil")
COS: Final = _on_floats("cos")
COSH: Final = _on_floats("cosh")
ERF: Final = _on_floats("erf")
ERFC: Final = _on_floats("erfc")
EXP: Final = _on_floats("exp")
EXP2: Final = _on_floats("exp2")
EXPM1: Final = _on_floats("expm1")
FLOOR: Final = _on_floats("floor")
LOG: Final = _on_floats("log")
LOG10: Final = _on_floats("log10")
LOG1P: Final = _on_floats("log1p")
LOG2: Final = _on_floats("log2")
ROUND: Final = _on_floats("round")
ROUNDEVEN: Final = _on_floats("roundeven")
RSQRT: Final = _on_floats("rsqrt")
SIN: Final = _on_floats("sin")
SINH: Final = _on_floats("sinh")
SQRT: Final = _on_floats("sqrt")
TAN: Final = _on_floats("tan")
TANH: Final = _on_floats("tanh")
TRUNC: Final = _on_floats("trunc")
ATAN2: Final = _on_floats("atan2", ["lhs", "rhs"])
COPYSIGN: Final = _on_floats("copysign", ["lhs", "rhs"])
POWF: Final = _on_floats("powf", ["lhs", "rhs"])
FMA: Final = _on_floats("fma", ["a", "b", "c"])
CLAMPF: Final = _on_floats("clampf", ["value", "min", "max"], "$value `to` ` ` `[` $min `,` $max `]`")

ISFINITE: Final = _classification("isfinite")
ISINF: Final = _classification("isinf")
ISNAN: Final = _classification("isnan")
ISNORMAL: Final = _classification("isnormal")

SINCOS: Final = DIALECT.op(
    "sincos",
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
    operands={"lhs": FLOAT_LIKE, "rhs": INTEGER_LIKE},
    results={"result": FLOAT_LIKE},
    properties={"fastmath": FASTMATH_PROPERTY},
    traits=PURE,
    rules=[all_types_match("lhs", "result"), SAME_OPERANDS_AND_RESULT_SHAPE, ELEMENTWISE],
    syntax=f"$lhs `,` $rhs {FASTMATH_SYNTAX} attr-dict `:` type($lhs) `,` type($rhs)",
)
