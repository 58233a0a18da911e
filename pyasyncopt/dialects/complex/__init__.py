"""The `complex` dialect: arithmetic on complex numbers."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.arith.attributes import FASTMATH, FASTMATH_PROPERTY, FASTMATH_SYNTAX
from pyasyncopt.dialects.arith.constants import materialize
from pyasyncopt.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr
from pyasyncopt.ir.constraints import (
    ANY_ATTR,
    ANY_FLOAT,
    ANY_SIGNLESS_INTEGER,
    ANY_TYPE,
    ARRAY_ATTR,
    I1_TYPE,
    TypeConstraint,
)
from pyasyncopt.ir.declarations import Rule
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.dialect import Dialect
from pyasyncopt.ir.families import Parameters
from pyasyncopt.ir.interned import WITHOUT_TYPE, Attribute, Spelling, Type
from pyasyncopt.ir.locations import Location
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import SAME_OPERANDS_AND_RESULT_TYPE, all_types_match, type_follows
from pyasyncopt.ir.traits import CONSTANT as CONSTANT_LIKE
from pyasyncopt.ir.traits import PURE
from pyasyncopt.ir.types import ComplexType, FloatType, IntegerType, bit_width
from pyasyncopt.syntax.attribute_parser import AttributeParser

DIALECT: Final = Dialect("complex")

_KIND: Final = TypeConstraint("builtin.complex", lambda type: isinstance(type, ComplexType))
_ANY_COMPLEX: Final = TypeConstraint("complex-type", _KIND.accepts, kind=_KIND)
_OF_FLOATS: Final = TypeConstraint(
    "complex type with floating-point elements",
    lambda type: isinstance(type, ComplexType) and isinstance(type.element, FloatType),
    kind=_KIND,
)


def part_type(type: Type) -> Type:
    """The type of the real and the imaginary part."""
    assert isinstance(type, ComplexType)
    return type.element


# number ::= `<` `:` float-type float `,` float `>`
def _parse_number(parser: AttributeParser) -> Parameters:
    parser.expect("<")
    parser.expect(":")
    start = parser.start
    type = parser.type()
    if not isinstance(type, FloatType):
        raise parser.custom_error("element type of the complex attribute must be float like type.", start)
    real = parser.number_attribute(type)
    parser.expect(",")
    imaginary = parser.number_attribute(type)
    parser.expect(">")
    return real, imaginary, ComplexType.get(type)


def _spell_number(parameters: Parameters, spelling: Spelling) -> str:
    real, imaginary = [spelling.of_attribute(part, WITHOUT_TYPE) for part in parameters[:2]]
    return f"<:{parameters[2].element} {real}, {imaginary}>"


NUMBER: Final = DIALECT.attribute(
    "number",
    _parse_number,
    _spell_number,
    parameters={"real": ANY_ATTR, "imag": ANY_ATTR, "type": _ANY_COMPLEX},
    typed_by="type",
)


def _has_part(name: str, noun: str) -> Rule:
    return type_follows(f"complex element type matches {noun} type", "complex", name, part_type)


def _unary(mnemonic: str, summary: str, part: str = "") -> OpDef:
    """With `part`, the result is a real number of that name."""
    return DIALECT.op(
        mnemonic,
        summary=summary,
        operands={"complex": _OF_FLOATS},
        results={part: ANY_FLOAT} if part else {"result": _OF_FLOATS},
        properties={"fastmath": FASTMATH_PROPERTY},
        traits=PURE,
        rules=[_has_part(part, "result") if part else SAME_OPERANDS_AND_RESULT_TYPE],
        syntax=f"$complex {FASTMATH_SYNTAX} attr-dict `:` type($complex)",
    )


def _binary(mnemonic: str, summary: str) -> OpDef:
    return DIALECT.op(
        mnemonic,
        summary=summary,
        operands={"lhs": _OF_FLOATS, "rhs": _OF_FLOATS},
        results={"result": _OF_FLOATS},
        properties={"fastmath": FASTMATH_PROPERTY},
        traits=PURE,
        rules=[SAME_OPERANDS_AND_RESULT_TYPE],
        syntax=f"$lhs `,` $rhs {FASTMATH_SYNTAX} attr-dict `:` type($result)",
    )


def _comparison(mnemonic: str, summary: str) -> OpDef:
    return DIALECT.op(
        mnemonic,
        summary=summary,
        operands={"lhs": _OF_FLOATS, "rhs": _OF_FLOATS},
        results={"result": I1_TYPE},
        traits=PURE,
        rules=[all_types_match("lhs", "rhs")],
        syntax="$lhs `,` $rhs attr-dict `:` type($lhs)",
    )


ABS: Final = _unary("abs", "The distance from zero.", "result")
ANGLE: Final = _unary("angle", "The angle from the positive real axis.", "result")
IM: Final = _unary("im", "The imaginary part.", "imaginary")
RE: Final = _unary("re", "The real part.", "real")
CONJ: Final = _unary("conj", "The number with its imaginary part negated.")
COS: Final = _unary("cos", "The cosine.")
EXP: Final = _unary("exp", "e to the power of the number.")
EXPM1: Final = _unary("expm1", "e to the power of the number, less 1.")
LOG: Final = _unary("log", "The natural logarithm.")
LOG1P: Final = _unary("log1p", "The natural logarithm of 1 plus the number.")
NEG: Final = _unary("neg", "The number with both parts negated.")
RSQRT: Final = _unary("rsqrt", "1 over the square root.")
SIGN: Final = _unary("sign", "The number over its distance from zero; zero for zero.")
SIN: Final = _unary("sin", "The sine.")
SQRT: Final = _unary("sqrt", "The principal square root.")
TAN: Final = _unary("tan", "The tangent.")
TANH: Final = _unary("tanh", "The hyperbolic tangent.")
ADD: Final = _binary("add", "The sum.")
ATAN2: Final = _binary("atan2", "The arc tangent of a quotient.")
DIV: Final = _binary("div", "The quotient.")
MUL: Final = _binary("mul", "The product.")
POW: Final = _binary("pow", "The first number to the power of the second.")
SUB: Final = _binary("sub", "The difference.")
EQ: Final = _comparison("eq", "Whether both parts are equal.")
NEQ: Final = _comparison("neq", "Whether either part differs.")

POWI: Final = DIALECT.op(
    "powi",
    summary="A number to the power of a signed integer.",
    operands={"lhs": _OF_FLOATS, "rhs": ANY_SIGNLESS_INTEGER},
    results={"result": _OF_FLOATS},
    properties={"fastmath": FASTMATH.constraint.optional()},
    traits=PURE,
    rules=[all_types_match("lhs", "result")],
    syntax=f"$lhs `,` $rhs {FASTMATH_SYNTAX} attr-dict `:` type($result) `,` type($rhs)",
)

CREATE: Final = DIALECT.op(
    "create",
    summary="The number with the given real and imaginary parts.",
    operands={"real": ANY_FLOAT, "imaginary": ANY_FLOAT},
    results={"complex": _OF_FLOATS},
    traits=PURE,
    rules=[
        all_types_match("real", "imaginary"),
        _has_part("real", "real operand"),
        _has_part("imaginary", "imaginary operand"),
    ],
    syntax="$real `,` $imaginary attr-dict `:` type($complex)",
)

CONSTANT: Final = DIALECT.op(
    "constant",
    summary="A number given by an array of its two parts.",
    results={"complex": _ANY_COMPLEX},
    properties={"value": ARRAY_ATTR},
    traits=CONSTANT_LIKE | PURE,
    syntax="$value attr-dict `:` type($complex)",
)
CONSTANT.result_names(lambda op: ["cst"])


@CONSTANT.verifier
def verify_constant(op: Operation) -> None:
    parts, element = op.attribute("value", ArrayAttr).values, part_type(op.result.type)
    if len(parts) != 2:
        raise op.error("requires 'value' to be a complex constant, represented as array of two values")
    if not all(isinstance(part, (FloatAttr, IntegerAttr)) for part in parts):
        raise op.error("requires attribute's elements to be float or integer attributes")
    real, imaginary = [part.value_type() for part in parts]
    if real is not element or imaginary is not element:
        raise op.error(
            f"requires attribute's element types ('{real}', '{imaginary}') to match the element type of the op's "
            f"return type ('{element}')"
        )


def _materialize(value: Attribute, type: Type, location: Location) -> Operation | None:
    if not isinstance(value, ArrayAttr) or not isinstance(type, ComplexType):
        return materialize(value, type, location)
    fits = [part.value_type() for part in value.values] == [type.element] * 2
    return Operation(CONSTANT, location, [], [type], {"value": value}) if fits else None


DIALECT.materialize_constant = _materialize

BITCAST: Final = DIALECT.op(
    "bitcast",
    summary="Reads the bits of a complex number as an integer or a float, or the reverse.",
    operands={"operand": ANY_TYPE},
    results={"result": ANY_TYPE},
    traits=PURE,
    syntax="$operand attr-dict `:` type($operand) `to` type($result)",
)


@BITCAST.verifier
def verify_bitcast(op: Operation) -> None:
    source, result = op.operands[0].type, op.result.type
    if source is result:
        return
    for noun, type in (("operand", source), ("result", result)):
        if not isinstance(type, (IntegerType, FloatType, ComplexType)):
            raise op.error(f"{noun} must be int/float/complex")
    if isinstance(source, ComplexType) == isinstance(result, ComplexType):
        raise op.error("requires that either input or output has a complex type")
    if _width(source) != _width(result):
        raise op.error("casting bitwidths do not match")


def _width(type: Type) -> int:
    return 2 * bit_width(type.element) if isinstance(type, ComplexType) else bit_width(type)
