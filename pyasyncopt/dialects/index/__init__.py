"""The `index` dialect: arithmetic on the target's native integers, whose width is not known yet."""

from __future__ import annotations

from typing import Final

from pyasyncopt.ir.attributes import IntegerAttr
from pyasyncopt.ir.constraints import ANY_INTEGER, BOOL_ATTR, I1_TYPE, INDEX_ATTR, INDEX_TYPE, any_of
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.dialect import Dialect
from pyasyncopt.ir.enums import DialectEnum
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.locations import Location
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import cast_between
from pyasyncopt.ir.traits import COMMUTATIVE, NO_EFFECTS, PURE
from pyasyncopt.ir.traits import CONSTANT as IS_CONSTANT
from pyasyncopt.ir.types import I1, INDEX

DIALECT: Final = Dialect("index")

PREDICATE: Final = DialectEnum(
    DIALECT,
    "cmp_predicate",
    {"eq": 0, "ne": 1, "slt": 2, "sle": 3, "sgt": 4, "sge": 5, "ult": 6, "ule": 7, "ugt": 8, "uge": 9},
    summary="index comparison predicate kind",
    enum_name="::mlir::index::IndexCmpPredicate",
    attribute_name="IndexCmpPredicateAttr",
)


def _binary(mnemonic: str, summary: str, traits: int) -> OpDef:
    return DIALECT.op(
        mnemonic,
        summary=summary,
        operands={"lhs": INDEX_TYPE, "rhs": INDEX_TYPE},
        results={"result": INDEX_TYPE},
        traits=traits,
        syntax="$lhs `,` $rhs attr-dict",
    )


ADD: Final = _binary("add", "Sum", PURE | COMMUTATIVE)
SUB: Final = _binary("sub", "Difference", PURE)
MUL: Final = _binary("mul", "Product", PURE | COMMUTATIVE)
DIVS: Final = _binary("divs", "Signed quotient, rounded toward zero", NO_EFFECTS)
DIVU: Final = _binary("divu", "Unsigned quotient", NO_EFFECTS)
CEILDIVS: Final = _binary("ceildivs", "Signed quotient, rounded up", NO_EFFECTS)
CEILDIVU: Final = _binary("ceildivu", "Unsigned quotient, rounded up", NO_EFFECTS)
FLOORDIVS: Final = _binary("floordivs", "Signed quotient, rounded down", NO_EFFECTS)
REMS: Final = _binary("rems", "Signed remainder", NO_EFFECTS)
REMU: Final = _binary("remu", "Unsigned remainder", NO_EFFECTS)
MAXS: Final = _binary("maxs", "Signed maximum", PURE | COMMUTATIVE)
MAXU: Final = _binary("maxu", "Unsigned maximum", PURE | COMMUTATIVE)
MINS: Final = _binary("mins", "Signed minimum", PURE | COMMUTATIVE)
MINU: Final = _binary("minu", "Unsigned minimum", PURE | COMMUTATIVE)
SHL: Final = _binary("shl", "Left shift", PURE)
SHRS: Final = _binary("shrs", "Right shift that keeps the sign", PURE)
SHRU: Final = _binary("shru", "Right shift that brings in zeros", PURE)
AND: Final = _binary("and", "Bitwise and", PURE | COMMUTATIVE)
OR: Final = _binary("or", "Bitwise or", PURE | COMMUTATIVE)
XOR: Final = _binary("xor", "Bitwise exclusive or", PURE | COMMUTATIVE)


def _cast(mnemonic: str, summary: str) -> OpDef:
    integer_or_index = any_of([ANY_INTEGER, INDEX_TYPE])
    return DIALECT.op(
        mnemonic,
        summary=summary,
        operands={"input": integer_or_index},
        results={"output": integer_or_index},
        traits=PURE,
        rules=[cast_between(lambda source, target: (source is INDEX) != (target is INDEX))],
        syntax="$input attr-dict `:` type($input) `to` type($output)",
    )


CASTS: Final = _cast("casts", "To or from an integer, signed")
CASTU: Final = _cast("castu", "To or from an integer, unsigned")

CMP: Final = DIALECT.op(
    "cmp",
    summary="Compares indices",
    operands={"lhs": INDEX_TYPE, "rhs": INDEX_TYPE},
    results={"result": I1_TYPE},
    properties={"pred": PREDICATE.constraint},
    traits=PURE,
    syntax="`` $pred `(` $lhs `,` $rhs `)` attr-dict",
)

SIZEOF: Final = DIALECT.op(
    "sizeof",
    summary="The bits of an index on the target",
    results={"result": INDEX_TYPE},
    traits=PURE,
    syntax="attr-dict",
)

CONSTANT: Final = DIALECT.op(
    "constant",
    summary="An index",
    results={"result": INDEX_TYPE},
    properties={"value": INDEX_ATTR},
    traits=IS_CONSTANT | PURE,
    syntax="attr-dict $value",
)
CONSTANT.result_names(lambda op: [f"idx{op.integer('value')}"])

BOOL_CONSTANT: Final = DIALECT.op(
    "bool.constant",
    summary="True or false",
    results={"result": I1_TYPE},
    properties={"value": BOOL_ATTR},
    traits=IS_CONSTANT | PURE,
    syntax="attr-dict $value",
)
BOOL_CONSTANT.result_names(lambda op: ["true" if op.integer("value") else "false"])


def _materialize(value: Attribute, type: Type, location: Location) -> Operation | None:
    if not isinstance(value, IntegerAttr) or value.type is not type or (type is not INDEX and type is not I1):
        return None
    return Operation(CONSTANT if type is INDEX else BOOL_CONSTANT, location, [], [type], {"value": value})


DIALECT.materialize_constant = _materialize
