"""Lowers ops that work element by element. A vector of several dimensions is an array, which is done row by row."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product
from typing import Final, final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.dialects.arith.attributes import FASTMATH, OVERFLOW
from pyasyncopt.dialects.llvm import enums, types
from pyasyncopt.dialects.llvm.lowering import building
from pyasyncopt.ir.attributes import IntegerAttr
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import VectorType, element_type
from pyasyncopt.ir.types import I32, FloatType

_MOST_ROWS: Final = 1 << 16
_OVERFLOW_FLAGS: Final = [IntegerAttr.get(I32, bits) for bits in range(4)]  # `llvm` has the same bits


def fastmath_flags(flags: Attribute) -> Attribute:
    """`#llvm.fastmath` for `#arith.fastmath`."""
    bits = FASTMATH.bits(flags)
    if not bits:
        return enums.EXACT_MATH
    names = [name for name, mask in FASTMATH.cases.items() if bits & mask and name != "fast"]
    return enums.FASTMATH.from_bits(sum([enums.FASTMATH.cases[name] for name in names]))


def converted_attributes(op: Operation, kind: OpDef) -> dict[str, Attribute]:
    """Those of `op`, with the flags of `arith` as an op of this `kind` has them."""
    attributes = op.attribute_view.copy()
    if "overflowFlags" in op.definition.properties:
        attributes["overflowFlags"] = _OVERFLOW_FLAGS[OVERFLOW.bits(attributes["overflowFlags"])]
    elif "fastmath" in attributes and "fastmath" in op.definition.properties and "fastmathFlags" in kind.properties:
        attributes["fastmathFlags"] = fastmath_flags(attributes.pop("fastmath"))
    return attributes


def has_foreign_floats(op: Operation) -> bool:
    """Whether it works on floats that LLVM only holds as integers, and cannot compute with."""
    for value in op.operands + op.results:
        element = element_type(value.type)
        if isinstance(element, FloatType) and not types.is_float(element):
            return True
    return False


def by_rows(
    op: Operation, operands: list[Value], converter: Converter, compute: Callable[[list[Value], Type], Value]
) -> bool:
    """Replaces `op` by what `compute` makes of scalars or one-dimensional vectors, and the type that it is to give."""
    type = converter.types.convert(op.result.type)
    if type is None:
        return False
    row_type: Type = type
    while types.ARRAY.matches(row_type) and isinstance(op.result.type, VectorType):
        row_type = types.array_element(row_type)
    return all_by_rows(op, operands, converter, lambda rows: [compute(rows, row_type)])


def all_by_rows(
    op: Operation, operands: list[Value], converter: Converter, compute: Callable[[list[Value]], list[Value]]
) -> bool:
    """The same for an op with any number of results, which have one shape, and LLVM types."""
    shaped = op.result.type
    if not isinstance(shaped, VectorType) or shaped.rank < 2:
        return converter.replace(op, compute(operands))
    if shaped.element_count // shaped.shape[-1] > _MOST_ROWS:
        raise op.error(f"has more than {_MOST_ROWS} rows, each of which would be an op of its own")
    wholes = [building.poison(converter, building.lowered_type(converter, type)) for type in op.result_types]
    for position in product(*[range(size) for size in shaped.shape[:-1]]):
        rows = [
            building.extract(converter, operand, list(position)) if types.ARRAY.matches(operand.type) else operand
            for operand in operands
        ]
        for at, row in enumerate(compute(rows)):
            wholes[at] = building.insert(converter, wholes[at], row, list(position))
    return converter.replace(op, wholes)


@final
class Counterpart:
    """Its method `lower` is the pattern for an op that LLVM has too. `kind` is that op.

    `extra` are properties that only it has. Unless it `computes`, it serves for floats of any type.
    """

    def __init__(self, kind: OpDef, extra: dict[str, Attribute] | None = None, computes: bool = True) -> None:
        self._kind = kind
        self._extra = extra
        self._computes = computes

    def lower(self, op: Operation, operands: list[Value], converter: Converter) -> bool:
        result = op.result.type
        type = converter.types.convert(result)
        keeps_types = type is result and operands[0].type is op.operands[0].type
        if type is None or (self._computes and not keeps_types and has_foreign_floats(op)):
            return False
        kind = self._kind
        attributes = converted_attributes(op, kind)
        if self._extra is not None:
            attributes.update(self._extra)
        if isinstance(result, VectorType) and result.rank > 1:
            return _repeat_by_rows(op, operands, converter, kind, attributes)
        return converter.replace_by(op, converter.emit(kind, operands, type, attributes))


def _repeat_by_rows(
    op: Operation, operands: list[Value], converter: Converter, kind: OpDef, attributes: dict[str, Attribute]
) -> bool:
    return by_rows(op, operands, converter, lambda rows, type: converter.emit(kind, rows, type, attributes.copy()))
