"""The bodies of named ops, which their custom form leaves out.

Scalar ops are found by name, so that `math` and `complex` load only for a body that uses them.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyasyncopt.dialects.linalg.dialect import TYPE_FN
from pyasyncopt.dialects.linalg.structured import INDEX, YIELD, scalar_type
from pyasyncopt.ir import types
from pyasyncopt.ir.attributes import FloatAttr, IntegerAttr
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.dialect import find_op
from pyasyncopt.ir.effects import is_effect_free
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Region, Value
from pyasyncopt.ir.types import F64, I32, I64, ComplexType, FloatType, IntegerType
from pyasyncopt.syntax.state import OpState

# The op for each function on complex numbers, floats, integers and booleans.
_BINARY: Final = {
    "add": ("complex.add", "arith.addf", "arith.addi", "arith.ori"),
    "sub": ("complex.sub", "arith.subf", "arith.subi", ""),
    "mul": ("complex.mul", "arith.mulf", "arith.muli", "arith.andi"),
    "div": ("complex.div", "arith.divf", "arith.divsi", ""),
    "div_unsigned": ("", "", "arith.divui", ""),
    "max_signed": ("", "arith.maximumf", "arith.maxsi", "arith.maxsi"),
    "min_signed": ("", "arith.minimumf", "arith.minsi", "arith.minsi"),
    "max_unsigned": ("", "", "arith.maxui", ""),
    "min_unsigned": ("", "", "arith.minui", ""),
    "powf": ("", "math.powf", "", ""),
}
_KINDS: Final = ("complex numbers", "floats", "integers", "bools")


class UnsupportedTypes(Exception):
    """The body's function is not defined on its operands."""


class Body:
    """Builds one body. `arguments` stand for the op's operands, the output last."""

    def __init__(self, builder: Builder, arguments: list[Value], attributes: dict[str, Attribute]) -> None:
        self.builder = builder
        self.arguments = arguments
        self.attributes = attributes

    def emit(self, name: str, type: Type, *operands: Value, **attributes: Attribute) -> Value:
        definition = find_op(name)
        assert definition is not None
        return self.builder.create(definition, operands, [type], attributes).result

    def constant(self, attribute: IntegerAttr | FloatAttr) -> Value:
        return self.emit("arith.constant", attribute.type, value=attribute)

    def apply(self, function: str, *operands: Value) -> Value:
        if len(operands) == 1:
            return self._unary(function, operands[0])
        if len(operands) == 2:
            return self._binary(function, operands[0], operands[1])
        return self.emit(f"arith.{function}", operands[1].type, *operands)

    def _unary(self, function: str, value: Value) -> Value:
        type = value.type
        if not isinstance(type, FloatType):
            raise UnsupportedTypes("unsupported non numeric type")
        if function == "reciprocal":
            return self.apply("div", self.constant(FloatAttr.get(type, 1.0)), value)
        if function == "square":
            return self.apply("mul", value, value)
        return self.emit({"abs": "math.absf", "negf": "arith.negf"}.get(function, f"math.{function}"), type, value)

    def _binary(self, function: str, left: Value, right: Value) -> Value:
        first, second = left.type, right.type
        kinds = (ComplexType, FloatType, IntegerType)
        if type(first) is not type(second) or type(first) not in kinds:
            raise UnsupportedTypes(
                "Cannot build binary Linalg operation: expects allComplex, allFloatingPoint, or allInteger, "
                f"got '{first}' and '{second}'"
            )
        are_bools = all(isinstance(each, IntegerType) and each.width == 1 for each in (first, second))
        kind = 3 if are_bools else kinds.index(type(first))
        if _BINARY[function][kind]:
            return self.emit(_BINARY[function][kind], first, left, right)
        name, _, sign = function.partition("_")
        complaint = f"unsigned {name} not on uint" if sign == "unsigned" else f"{name} with {_KINDS[kind]}"
        raise UnsupportedTypes(f"unsupported operation: {complaint}")

    def to_output(self, value: Value, unsigned: bool = False) -> Value:
        unsigned = unsigned or self.attributes.get("cast") is TYPE_FN.get("cast_unsigned")
        return self.cast(value, self.arguments[-1].type, unsigned)

    def cast(self, value: Value, target: Type, unsigned: bool = False) -> Value:
        """The value itself, where no op converts it."""
        if isinstance(target, ComplexType) and value.type is not target:
            return self._to_complex(value, target, unsigned)
        name = _conversion(value.type, target, "ui" if unsigned else "si")
        return self.emit(f"arith.{name}", target, value) if name else value

    def _to_complex(self, value: Value, target: ComplexType, unsigned: bool) -> Value:
        source, part = value.type, target.element
        if not isinstance(part, FloatType):
            return value
        if isinstance(source, ComplexType) and isinstance(source.element, FloatType):
            parts = [self.emit(name, source.element, value) for name in ("complex.re", "complex.im")]
            return self.emit("complex.create", target, *[self.cast(each, part) for each in parts])
        if isinstance(source, (FloatType, IntegerType)):
            real = self.cast(value, part, unsigned)
            return self.emit("complex.create", target, real, self.constant(FloatAttr.get(part, 0.0)))
        return value


def _conversion(source: Type, target: Type, sign: str) -> str:
    if isinstance(target, IntegerType):
        if isinstance(source, IntegerType) and source.width != target.width:
            return f"ext{sign}" if source.width < target.width else "trunci"
        return f"fpto{sign}" if isinstance(source, FloatType) else "index_cast" if source is types.INDEX else ""
    if isinstance(target, FloatType):
        if isinstance(source, FloatType) and types.bit_width(source) != types.bit_width(target):
            return "extf" if types.bit_width(source) < types.bit_width(target) else "truncf"
        return f"{sign}tofp" if isinstance(source, IntegerType) else ""
    return ""


Formula = Callable[[Body], Value]


def build_body(formula: Formula, op: Operation | OpState) -> Region:
    """Its ops have the location of `op`, where mlir-opt gives them none, so that an error in one has a place."""
    region = Region()
    block = region.add_block([scalar_type(operand.type) for operand in op.operands])
    builder = Builder.at_end(block, op.location)
    builder.create(YIELD, [formula(Body(builder, block.arguments, op.attributes))])
    return region


def has_body(op: Operation, formula: Formula) -> bool:
    """Whether the op's body computes the formula and does nothing else. Its constants may have been hoisted."""
    try:
        model = build_body(formula, op).entry
    except UnsupportedTypes:
        return False

    def is_same(value: Value, wanted: Value) -> bool:
        if wanted.op is None:
            return value.block is op.body and value.index == wanted.index
        if value.op is None or value.op.definition is not wanted.op.definition or value.type is not wanted.type:
            return False
        return value.op.attributes == wanted.op.attributes and all(map(is_same, value.op.operands, wanted.op.operands))

    terminator = op.body.terminator
    if terminator.attributes or len(terminator.operands) != 1 or not all(map(is_effect_free, op.body.ops)):
        return False
    # Folding changes the body of the random numbers beyond recognition.
    return formula is random_number or is_same(terminator.operands[0], model.terminator.operands[0])


def first_input(body: Body) -> Value:
    return body.arguments[0]


def converted_input(body: Body) -> Value:
    return body.to_output(body.arguments[0])


def function_of_inputs(function: str) -> Formula:
    return lambda body: body.apply(function, *body.arguments[:-1])


def multiply_add(body: Body) -> Value:
    left, right, total = body.arguments
    return body.apply("add", total, body.apply("mul", body.to_output(left), body.to_output(right)))


def quantized_multiply_add(body: Body) -> Value:
    left, right, left_zero, right_zero, total = body.arguments
    left = body.apply("sub", body.to_output(left), body.to_output(left_zero))
    right = body.apply("sub", body.to_output(right), body.to_output(right_zero))
    return body.apply("add", total, body.apply("mul", left, right))


def pooled_by(function: str) -> Formula:
    unsigned = function.endswith("_unsigned")
    return lambda body: body.apply(function, body.arguments[-1], body.to_output(body.arguments[0], unsigned))


def random_number(body: Body) -> Value:
    """Two rounds of a linear congruential generator on the indices, scaled to lie between the two bounds."""
    least, most, state, _ = body.arguments

    def number(value: int, type: Type) -> Value:
        return body.cast(body.constant(IntegerAttr.get(I64, value)), type)

    def index(loop: int) -> Value:
        return body.cast(body.emit(INDEX.name, types.INDEX, dim=IntegerAttr.get(I64, loop)), I32)

    offset, column, row = number(2**31 - 1, F64), index(1), index(0)
    for position in (row, column):
        state = body.apply("mul", body.apply("add", position, state), number(1103515245, I32))
        state = body.apply("add", state, number(12345, I32))
    positive = body.apply("add", offset, body.cast(state, F64))
    scale = body.apply("mul", body.apply("sub", most, least), body.constant(FloatAttr.get(F64, 2.3283064e-10)))
    return body.to_output(body.apply("add", body.apply("mul", positive, scale), least))
