"""Constants and elementwise ops: `arith`, `math`, `index` and `ub`. The arithmetic is the one that folding uses."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from itertools import repeat
from typing import Any, Final

from pyasyncopt.dialects.arith.semantics import method_of
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import ShapedType, element_type, is_memref
from pyasyncopt.ir.types import FloatType, bit_width
from pyasyncopt.runtime.assembler import Assembler, prepares, refuse
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.values import constant_value, from_bits, is_scalar, to_bits, zero_of

Function = Callable[..., Any]

_INFINITY: Final = float("inf")
_NAN: Final = float("nan")

# The kinds of atomic update and of reduction: the method that combines two values, and what a reduction starts from.
_COMBINERS: Final[dict[str, tuple[str, Callable[[int], float]]]] = {
    name: (method, identity)
    for names, method, identity in [
        ("add addi addf", "add", lambda width: 0),
        ("mul muli mulf", "multiply", lambda width: 1),
        ("and andi", "bitwise_and", lambda width: -1),
        ("or ori", "bitwise_or", lambda width: 0),
        ("xor xori", "bitwise_xor", lambda width: 0),
        ("maxs maxsi", "maximum", lambda width: 1 << (width - 1)),
        ("mins minsi", "minimum", lambda width: (1 << (width - 1)) - 1),
        ("maxu maxui", "maximum_unsigned", lambda width: 0),
        ("minu minui", "minimum_unsigned", lambda width: -1),
        ("maximumf", "maximum", lambda width: -_INFINITY),
        ("minimumf", "minimum", lambda width: _INFINITY),
        ("maxnumf", "maximum_number", lambda width: _NAN),
        ("minnumf", "minimum_number", lambda width: _NAN),
    ]
    for name in names.split()
}


def combiner(kind: str, type: Type) -> Function:
    """What an atomic update or a reduction of `kind` makes of the old value and a new one."""
    if kind == "assign":
        return lambda old, new: new
    if not is_scalar(element_type(type)) or (kind.endswith("f") and not isinstance(element_type(type), FloatType)):
        raise Fault(f"cannot run '{kind}' on values of type '{type}'")
    function = method_of(type, _COMBINERS[kind][0])
    return _lifted(function, [True, True], 1) if isinstance(type, ShapedType) else function


def identity_of(kind: str, type: Type) -> Any:
    if kind == "assign":
        return zero_of(type)
    element = element_type(type)
    value = _COMBINERS[kind][1](bit_width(element))
    scalar = float(value) if isinstance(element, FloatType) else from_bits(element, int(value))
    return (scalar,) * len(zero_of(type)) if isinstance(type, ShapedType) else scalar


@prepares("arith.constant", "index.constant", "index.bool.constant")
def _constant(assembler: Assembler, op: Operation) -> None:
    assembler.define(op.result, constant_value(op.attributes["value"], op.result.type))


@prepares("ub.poison")
def _poison(assembler: Assembler, op: Operation) -> None:
    assembler.define(op.result, zero_of(op.result.type))


@prepares("ub.unreachable")
def _unreachable(assembler: Assembler, op: Operation) -> None:
    assembler.fault("ub.unreachable is reached")


@prepares("arith", "math", "index")
def _elementwise(assembler: Assembler, op: Operation) -> None:
    function = import_module(f"pyasyncopt.dialects.{op.name.partition('.')[0]}.semantics").scalar_function(op)
    if function is None:
        return refuse(assembler, op)
    has_lanes = [isinstance(type, ShapedType) for type in op.operand_types]
    if op.name == "arith.select" and not has_lanes[0]:
        return assembler.evaluate(function)
    if any(is_memref(type) for type in op.operand_types):
        raise Fault(f"cannot run '{op.name}' on memrefs")
    return assembler.evaluate(_lifted(function, has_lanes, len(op.results)) if any(has_lanes) else function)


def _lifted(function: Function, has_lanes: list[bool], result_count: int) -> Function:
    def on_each_lane(*operands: Any) -> Any:
        lanes = tuple(map(function, *[value if has_lanes[at] else repeat(value) for at, value in enumerate(operands)]))
        return lanes if result_count == 1 else [tuple([lane[at] for lane in lanes]) for at in range(result_count)]

    return on_each_lane


@prepares("builtin.unrealized_conversion_cast")
def _conversion_cast(assembler: Assembler, op: Operation) -> None:
    """Runs where the types hold the same bits, like `index` and `i64`, or `ui8` and `i8`."""
    if op.operand_types == op.result_types:
        return assembler.assign(op.operands, op.results)
    if len(op.operands) == len(op.results) == 1:
        source, target = op.operands[0].type, op.result.type
        if is_scalar(source) and is_scalar(target) and bit_width(source) == bit_width(target):
            return assembler.evaluate(lambda value: from_bits(target, to_bits(source, value)))
    return refuse(assembler, op)
