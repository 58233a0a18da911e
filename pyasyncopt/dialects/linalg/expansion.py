"""`linalg.softmax` on memrefs as loops. Each row is read for its greatest element, raised, and divided by its sum."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects import arith, linalg, math, memref
from pyasyncopt.dialects.arith.building import binary
from pyasyncopt.dialects.scf.builders import for_loop
from pyasyncopt.ir.attributes import FloatAttr
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.ir.types import INDEX, FloatType

EXPANSIONS: Final = Patterns()


@EXPANSIONS.converts(linalg.SOFTMAX)
def _softmax(op: Operation, operands: list[Value], converter: Converter) -> bool:
    (input, output), axis = operands, op.integer("dimension")
    if not isinstance(input.type, MemRefType) or not isinstance(output.type, MemRefType):
        return False
    type = input.type.element
    if not isinstance(type, FloatType):
        return False
    zero, one = arith.constant_index(converter, 0), arith.constant_index(converter, 1)
    dims = [arith.constant_index(converter, dim) for dim in range(input.type.rank)]
    sizes = [converter.emit(memref.DIM, [input, dim], INDEX) for dim in dims]
    row: list[Value] = []
    for size in sizes[:axis] + sizes[axis + 1 :]:
        body = for_loop(converter, zero, size, one).body
        row += body.arguments
        converter.move_before(body.terminator)

    def along_row(start: Value, step: Callable[[list[Value], Value], Value]) -> Value:
        loop = for_loop(converter, zero, sizes[axis], one, [start])
        index, so_far = loop.body.arguments
        converter.move_before(loop.body.terminator)
        loop.body.terminator.set_operands([step([*row[:axis], index, *row[axis:]], so_far)])
        converter.move_after(loop)
        return loop.result

    def load(buffer: Value, at: list[Value]) -> Value:
        return converter.create(memref.LOAD, [buffer, at]).result

    def exponentiate(at: list[Value], total: Value) -> Value:
        power = converter.emit(math.EXP, [binary(converter, arith.SUBF, load(input, at), greatest)], type)
        converter.create(memref.STORE, [power, output, at])
        return binary(converter, arith.ADDF, total, power)

    def divide(at: list[Value], total: Value) -> Value:
        converter.create(memref.STORE, [binary(converter, arith.DIVF, load(output, at), total), output, at])
        return total

    least = arith.constant(converter, FloatAttr.get(type, float("-inf")))
    greatest = along_row(least, lambda at, so_far: binary(converter, arith.MAXNUMF, so_far, load(input, at)))
    along_row(along_row(arith.constant(converter, FloatAttr.get(type, 0.0)), exponentiate), divide)
    return converter.erase(op)
