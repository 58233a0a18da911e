"""Computes a position from indices, and indices from a position, with `arith` ops."""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects import affine, arith
from pyasyncopt.dialects.arith.building import NSW, NSW_NUW, binary, select
from pyasyncopt.dialects.common.mixed_indices import mixed_values
from pyasyncopt.ir.attributes import TRUE, UNIT
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.traits import LOOP

LINEARIZATION: Final = Patterns()


def _strides(builder: Builder, op: Operation, overflow: Attribute) -> list[Value]:
    """Of each index but the last."""
    basis = mixed_values(op, "dynamic_basis", "static_basis")
    strides: list[Value] = []
    dynamic: Value | None = None
    static = 1
    for size in reversed(basis[len(basis) + 1 - len(op.group("multi_index")) :]):
        if isinstance(size, Value):
            dynamic = size if dynamic is None else binary(builder, arith.MULI, dynamic, size, overflow)
        else:
            static *= size
        if dynamic is not None and static == 1:
            strides.append(dynamic)
        else:
            factor = arith.constant_index(builder, static)
            strides.append(factor if dynamic is None else binary(builder, arith.MULI, dynamic, factor, overflow))
    return strides[::-1]


@LINEARIZATION.converts(affine.DELINEARIZE_INDEX)
def _delinearize(op: Operation, operands: list[Value], converter: Converter) -> bool:
    position = operands[0]
    if len(op.results) < 2:
        return converter.replace(op, operands[: len(op.results)])
    strides = _strides(converter, op, NSW_NUW)
    zero = arith.constant_index(converter, 0)
    indices = [binary(converter, arith.FLOORDIVSI, position, strides[0])]
    for stride, inner in zip(strides, [*strides[1:], None], strict=True):
        remainder = binary(converter, arith.REMSI, position, stride)
        is_negative = arith.compare(converter, "slt", remainder, zero)
        modulus = select(converter, is_negative, binary(converter, arith.ADDI, remainder, stride, NSW), remainder)
        indices.append(modulus if inner is None else binary(converter, arith.DIVSI, modulus, inner))
    return converter.replace(op, indices)


@LINEARIZATION.converts(affine.LINEARIZE_INDEX)
def _linearize(op: Operation, operands: list[Value], converter: Converter) -> bool:
    indices = op.group("multi_index")
    if not indices:
        return converter.replace_by(op, arith.constant_index(converter, 0))
    is_disjoint = op.attribute_view["disjoint"] in (UNIT, TRUE)
    strides = _strides(converter, op, NSW_NUW if is_disjoint else NSW)
    terms = [binary(converter, arith.MULI, indices[at], stride, NSW) for at, stride in enumerate(strides)]
    terms.append(indices[-1])
    # What changes least often is added first, so that it can be hoisted.
    first, *rest = sorted(range(len(terms)), key=lambda at: -_loops_outlived(indices[at], op))
    total = terms[first]
    for at in rest:
        total = binary(converter, arith.ADDI, total, terms[at], NSW)
    return converter.replace_by(op, total)


def _loops_outlived(value: Value, user: Operation) -> int:
    count = 0
    loop = user.enclosing(LOOP)
    while loop is not None and not any(region.contains(value.defining_block) for region in loop.regions):
        count += 1
        loop = loop.enclosing(LOOP)
    return count
