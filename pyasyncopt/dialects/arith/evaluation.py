"""Evaluates an elementwise op on constant operands: scalars, splats, or element by element."""

from __future__ import annotations

from typing import Any, Final

from pyasyncopt.dialects.arith.constraints import element_width
from pyasyncopt.dialects.arith.semantics import ScalarFunction, reals_of, scalar_function
from pyasyncopt.dialects.ub import POISON_VALUE
from pyasyncopt.ir.attributes import FloatAttr, IntegerAttr
from pyasyncopt.ir.elements import DenseElementsAttr, SparseElementsAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import ShapedType, element_type
from pyasyncopt.ir.types import FloatType, IntegerType
from pyasyncopt.numerics.integers import WIDEST_FOLDED, UndefinedResult
from pyasyncopt.numerics.reals import Real
from pyasyncopt.rewrite.folding import Constants

# A short text must not cost unbounded time or memory.
_MOST_SPARSE_ELEMENTS: Final = 1 << 16
_MOST_BITS_OF_WIDE_ELEMENTS: Final = 1 << 24


def uniform_integer(constant: Attribute | None) -> int | None:
    """The value of an integer, or of every element of a splat. The constant must not hold floats."""
    if isinstance(constant, IntegerAttr):
        return constant.value
    return constant.values[0] if isinstance(constant, DenseElementsAttr) and constant.is_splat else None


def is_one(constant: Attribute | None, type: Type) -> bool:
    """`true` counts."""
    value = uniform_integer(constant)
    return value == 1 or (value == -1 and element_width(type) == 1)


def uniform_float(constant: Attribute | None) -> Real | None:
    if isinstance(constant, FloatAttr):
        return reals_of(constant.type).from_bits(constant.bits)
    if isinstance(constant, DenseElementsAttr) and constant.is_splat:
        return reals_of(constant.type).from_bits(constant.values[0])
    return None


def _expand(sparse: SparseElementsAttr) -> list[int] | None:
    values, indices, shape = sparse.values, sparse.indices, sparse.type.shape
    if not isinstance(values, DenseElementsAttr) or sparse.type.element_count > _MOST_SPARSE_ELEMENTS:
        return None
    elements = [0] * sparse.type.element_count
    # Backwards, because the first mention of an element counts.
    for entry in reversed(range(values.type.element_count)):
        position = 0
        for axis, size in enumerate(shape):
            position = position * size + indices.values[0 if indices.is_splat else entry * len(shape) + axis]
        elements[position] = values.values[0 if values.is_splat else entry]
    return elements


def _stored(constant: Attribute | None) -> list[int] | None:
    if isinstance(constant, (IntegerAttr, FloatAttr)):
        return [constant.value if isinstance(constant, IntegerAttr) else constant.bits]
    if isinstance(constant, DenseElementsAttr):
        return list(constant.values)
    return _expand(constant) if isinstance(constant, SparseElementsAttr) else None


def elements_of(constant: Attribute | None, type: Type) -> list[Any] | None:
    """As scalar functions take them. A scalar or a splat has one."""
    stored = _stored(constant)
    if stored is None or not isinstance(element_type(type), FloatType):
        return stored
    reals = reals_of(type)
    return [reals.from_bits(bits) for bits in stored]


def attribute_of(elements: list[Any], type: Type) -> Attribute:
    if isinstance(element_type(type), FloatType):
        reals = reals_of(type)
        elements = [reals.format.canonical(reals.to_bits(element)) for element in elements]
    if isinstance(type, ShapedType):
        return DenseElementsAttr.get(type, elements)
    return FloatAttr.from_bits(type, elements[0]) if isinstance(type, FloatType) else IntegerAttr.get(type, elements[0])


def _apply(function: ScalarFunction, op: Operation, constants: Constants) -> list[Any] | None:
    columns: list[list[Any]] = []
    count = 1
    for index, constant in enumerate(constants):
        column = elements_of(constant, op.operands[index].type)
        if column is None:
            return None
        columns.append(column)
        if len(column) != 1:
            count = len(column)
    return list(map(function, *[column * count if len(column) == 1 else column for column in columns]))


def evaluate(op: Operation, constants: Constants, function: ScalarFunction | None = None) -> object:
    """What `op` folds to if an operand is poison or all are constant; else None.

    `function` is by default that of an `arith` op. Where it gives None or is undefined, nothing is folded.
    """
    is_known = True
    for constant in constants:
        if constant is POISON_VALUE:
            return [constant] * op.result_count
        if constant is None:
            is_known = False
    if not is_known or _is_too_wide(op.result.type):
        return None
    function = function or scalar_function(op)
    assert function is not None
    try:
        return _evaluate(op, constants, function)
    except UndefinedResult:
        return None


def _is_too_wide(type: Type) -> bool:
    element = element_type(type)
    if not isinstance(element, IntegerType) or element.width <= 128:
        return False
    count = type.element_count if isinstance(type, ShapedType) and type.has_static_shape else 1
    return element.width > WIDEST_FOLDED or count * element.width > _MOST_BITS_OF_WIDE_ELEMENTS


def _evaluate(op: Operation, constants: Constants, function: ScalarFunction) -> object:
    first, last, type = constants[0], constants[-1], op.result.type
    if (
        len(constants) == 2
        and op.result_count == 1
        and isinstance(first, IntegerAttr)
        and isinstance(last, IntegerAttr)
    ):
        # Most folds are of two integers, which need none of the lists below.
        value = function(first.value, last.value)
        return None if value is None else IntegerAttr.get(type, value)
    elements = _apply(function, op, constants)
    if elements is None or None in elements or (isinstance(type, ShapedType) and not type.has_static_shape):
        return None
    if op.result_count == 1:
        return attribute_of(elements, type)
    return [attribute_of([pair[result.index] for pair in elements], result.type) for result in op.results]
