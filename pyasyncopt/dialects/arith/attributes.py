"""The dialect's record, and the flags and predicates that its ops carry."""

from __future__ import annotations

from typing import Final

from pyasyncopt.ir.dialect import Dialect
from pyasyncopt.ir.enums import DialectEnum, Enumeration
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.types import I32

DIALECT: Final = Dialect("arith")

FASTMATH: Final = DialectEnum(
    DIALECT,
    "fastmath",
    {"fast": 127, "none": 0, "reassoc": 1, "nnan": 2, "ninf": 4, "nsz": 8, "arcp": 16, "contract": 32, "afn": 64},
    summary="Floating point fast math flags",
    enum_name="::mlir::arith::FastMathFlags",
    attribute_name="Arith_FastMathAttr",
    in_brackets=True,
    flags=True,
)
OVERFLOW: Final = DialectEnum(
    DIALECT,
    "overflow",
    {"none": 0, "nsw": 1, "nuw": 2},
    summary="Integer overflow arith flags",
    enum_name="::mlir::arith::IntegerOverflowFlags",
    attribute_name="Arith_IntegerOverflowAttr",
    in_brackets=True,
    flags=True,
    separator=", ",
)
FASTMATH_PROPERTY: Final = FASTMATH.constraint.defaulting_to(FASTMATH.get("none"))
OVERFLOW_PROPERTY: Final = OVERFLOW.constraint.defaulting_to(OVERFLOW.get("none"))
FASTMATH_SYNTAX: Final = "(`fastmath` `` $fastmath^)?"
OVERFLOW_SYNTAX: Final = "(`overflow` `` $overflowFlags^)?"

CMPI_PREDICATE: Final = Enumeration(["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"])
CMPF_PREDICATE: Final = Enumeration(
    ["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true"]
)
ROUNDING_MODE: Final = Enumeration(
    ["to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"],
    I32,
    summary="Floating point rounding mode",
)


def _predicate_pairs(pairs: dict[str, str]) -> dict[Attribute, Attribute]:
    both_ways = {**pairs, **{second: first for first, second in pairs.items()}}
    return {CMPI_PREDICATE.get(first): CMPI_PREDICATE.get(second) for first, second in both_ways.items()}


EQ: Final = CMPI_PREDICATE.get("eq")
NE: Final = CMPI_PREDICATE.get("ne")
_INVERSES: Final = _predicate_pairs({"eq": "ne", "slt": "sge", "sle": "sgt", "ult": "uge", "ule": "ugt"})
SWAPPED: Final = _predicate_pairs({"eq": "eq", "ne": "ne", "slt": "sgt", "sle": "sge", "ult": "ugt", "ule": "uge"})


def inverse_predicate(predicate: Attribute) -> Attribute:
    """The predicate of `arith.cmpi` that holds exactly where this one does not."""
    return _INVERSES[predicate]


def allows(op: Operation, *flags: str) -> bool:
    """Whether `op` has all these fast-math flags."""
    given = op.attribute_view.get("fastmath")
    return given is not None and all(FASTMATH.bits(given) & FASTMATH.cases[flag] for flag in flags)
