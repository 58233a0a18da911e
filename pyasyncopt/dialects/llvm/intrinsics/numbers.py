"""The intrinsics that compute on integers and floats."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.llvm import types
from pyasyncopt.dialects.llvm.dialect import DIALECT
from pyasyncopt.dialects.llvm.enums import FAST, numbered
from pyasyncopt.dialects.llvm.intrinsics.table import CALL_LIKE, I1_ATTR, intrinsic
from pyasyncopt.ir.attributes import IntegerAttr
from pyasyncopt.ir.constraints import I32_ATTR, AttrConstraint
from pyasyncopt.ir.declarations import Rule
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.enums import Enumeration
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import SAME_OPERAND_TYPES, SAME_OPERANDS_AND_RESULT_TYPE
from pyasyncopt.ir.shaped import element_type
from pyasyncopt.ir.traits import PURE

_ONE_TYPE: Final = [SAME_OPERANDS_AND_RESULT_TYPE]


def _of_floats(name: str, summary: str, operands: str = "in") -> OpDef:
    signature = "".join([f"{operand}:floats " for operand in operands.split()]) + "-> any"
    return intrinsic(name, summary, signature, CALL_LIKE, properties=FAST, traits=PURE, rules=_ONE_TYPE)


def _of_integers(name: str, summary: str, operands: str = "a b") -> OpDef:
    signature = "".join([f"{operand}:ints " for operand in operands.split()]) + "-> any"
    return intrinsic(name, summary, signature, CALL_LIKE, traits=PURE, rules=_ONE_TYPE)


def _mixed(name: str, summary: str, operands: str, properties: dict[str, AttrConstraint] | None = None) -> OpDef:
    return intrinsic(name, summary, f"{operands} -> any", CALL_LIKE, properties=properties, traits=PURE)


FABS: Final = _of_floats("fabs", "The magnitude of a float")
CEIL: Final = _of_floats("ceil", "Rounds up")
FLOOR: Final = _of_floats("floor", "Rounds down")
FTRUNC: Final = _of_floats("trunc", "Rounds toward zero")
ROUND: Final = _of_floats("round", "Rounds to the nearest whole number, halves away from zero")
ROUNDEVEN: Final = _of_floats("roundeven", "Rounds to the nearest whole number, halves to even")
RINT: Final = _of_floats("rint", "Rounds in the current mode")
NEARBYINT: Final = _of_floats("nearbyint", "Rounds in the current mode, and signals nothing")
SQRT: Final = _of_floats("sqrt", "The square root")
EXP: Final = _of_floats("exp", "e to a power")
EXP2: Final = _of_floats("exp2", "2 to a power")
EXP10: Final = _of_floats("exp10", "10 to a power")
LOG: Final = _of_floats("log", "The natural logarithm")
LOG2: Final = _of_floats("log2", "The logarithm to base 2")
LOG10: Final = _of_floats("log10", "The logarithm to base 10")
SIN: Final = _of_floats("sin", "The sine")
COS: Final = _of_floats("cos", "The cosine")
TAN: Final = _of_floats("tan", "The tangent")
ASIN: Final = _of_floats("asin", "The arc sine")
ACOS: Final = _of_floats("acos", "The arc cosine")
ATAN: Final = _of_floats("atan", "The arc tangent")
SINH: Final = _of_floats("sinh", "The hyperbolic sine")
COSH: Final = _of_floats("cosh", "The hyperbolic cosine")
TANH: Final = _of_floats("tanh", "The hyperbolic tangent")
ATAN2: Final = _of_floats("atan2", "The angle of a point", "a b")
COPYSIGN: Final = _of_floats("copysign", "One float's magnitude with another's sign", "a b")
POW: Final = _of_floats("pow", "A float to a power", "a b")
MAXNUM: Final = _of_floats("maxnum", "The greater float, ignoring a NaN", "a b")
MINNUM: Final = _of_floats("minnum", "The lesser float, ignoring a NaN", "a b")
MAXIMUM: Final = _of_floats("maximum", "The greater float, or NaN", "a b")
MINIMUM: Final = _of_floats("minimum", "The lesser float, or NaN", "a b")
FMA: Final = _of_floats("fma", "Multiplies and adds, with one rounding", "a b c")
FMULADD: Final = _of_floats("fmuladd", "Multiplies and adds, fused if that is faster", "a b c")
POWI: Final = _mixed("powi", "A float to an integer power", "val:floats power:int", FAST)
LDEXP: Final = _mixed("ldexp", "Scales a float by a power of two", "val:floats power:int", FAST)
FREXP: Final = _mixed("frexp", "A float's fraction and exponent", "val:floats", FAST)
SINCOS: Final = _mixed("sincos", "The sine and the cosine", "val:floats", FAST)
_mixed("lround", "Rounds to a `long`, halves away from zero", "val:floats")
_mixed("llround", "Rounds to a `long long`, halves away from zero", "val:float")
_mixed("lrint", "Rounds to a `long` in the current mode", "val:floats")
_mixed("llrint", "Rounds to a `long long` in the current mode", "val:floats")
IS_FPCLASS: Final = intrinsic(
    "is.fpclass", "Whether a float is of certain kinds", "in:floats -> any", properties={"bit": I32_ATTR}, traits=PURE
)


@SINCOS.verifier
def _verify_pair(op: Operation) -> None:
    operand, result = op.operands[0].type, op.result.type
    if not types.STRUCT.matches(result) or types.members(result) != (operand, operand):
        raise op.error(
            "expected result type to be an homogeneous struct with two elements matching the operand type, "
            f"but got '{result}'"
        )


BITREVERSE: Final = _of_integers("bitreverse", "Reverses the bits", "in")
BSWAP: Final = _of_integers("bswap", "Reverses the bytes", "in")
CTPOP: Final = _of_integers("ctpop", "Counts the bits that are set", "in")
SMAX: Final = _of_integers("smax", "The greater signed integer")
SMIN: Final = _of_integers("smin", "The lesser signed integer")
UMAX: Final = _of_integers("umax", "The greater unsigned integer")
UMIN: Final = _of_integers("umin", "The lesser unsigned integer")
FSHL: Final = _of_integers("fshl", "Shifts a pair of integers left, and keeps the high one", "a b c")
FSHR: Final = _of_integers("fshr", "Shifts a pair of integers right, and keeps the low one", "a b c")
ABS: Final = intrinsic(
    "abs", "The magnitude of an integer", "in:ints -> any", properties={"is_int_min_poison": I1_ATTR}, traits=PURE
)


def _zero_count(name: str, end: str) -> OpDef:
    summary, properties = f"Counts the {end} zero bits", {"is_zero_poison": I1_ATTR}
    return intrinsic(name, summary, "in:ints -> any", properties=properties, traits=PURE, rules=_ONE_TYPE)


CTLZ: Final = _zero_count("ctlz", "leading")
CTTZ: Final = _zero_count("cttz", "trailing")


def _verify_same_elements(op: Operation) -> None:
    if element_type(op.operands[0].type) is not element_type(op.operands[1].type):
        raise op.error("requires the same element type for all operands")


def _define_for_sign(prefix: str, sign: str) -> None:
    for name, verb in (("add", "Adds"), ("sub", "Subtracts"), ("shl", "Shifts")):
        _of_integers(f"{prefix}{name}.sat", f"{verb} {sign} integers, stopping at the type's bounds")
    for name, verb in (("add", "Adds"), ("sub", "Subtracts"), ("mul", "Multiplies")):
        summary = f"{verb} {sign} integers, and says whether that overflowed"
        rules = [Rule(_verify_same_elements)]
        intrinsic(f"{prefix}{name}.with.overflow", summary, "a:ints b:ints -> any", traits=PURE, rules=rules)
    summary = f"-1, 0 or 1, as two {sign} integers compare"
    intrinsic(f"{prefix}cmp", summary, "a:ints b:ints -> ints", CALL_LIKE, traits=PURE, rules=[SAME_OPERAND_TYPES])


_define_for_sign("s", "signed")
_define_for_sign("u", "unsigned")
UADD_WITH_OVERFLOW: Final = DIALECT.ops["llvm.intr.uadd.with.overflow"]

ROUNDING_MODE: Final = Enumeration(numbered("towardzero tonearest upward downward tonearestaway dynamic=7 invalid=-1"))
EXCEPTION_BEHAVIOR: Final = Enumeration(["ignore", "maytrap", "strict"], summary="LLVM Exception Behavior")
_VALID_ROUNDING: Final = ROUNDING_MODE.constraint.where(
    "LLVM Rounding Mode whose minimum value is 0", lambda mode: isinstance(mode, IntegerAttr) and mode.value >= 0
)


def _constrained(name: str, rounds: bool = True) -> OpDef:
    properties = {"roundingmode": _VALID_ROUNDING} if rounds else {}
    properties["fpExceptionBehavior"] = EXCEPTION_BEHAVIOR.constraint
    return intrinsic(
        f"experimental.constrained.{name}",
        f"`{name}` in a given floating-point environment",
        "arg_0:any -> any",
        f"$arg_0 ${' $'.join(properties)} attr-dict `:` type($arg_0) `to` type(results)",
        properties=properties,
        traits=PURE,
    )


CONSTRAINED_FPTRUNC: Final = _constrained("fptrunc")
_constrained("uitofp")
_constrained("sitofp")
_constrained("fpext", rounds=False)
