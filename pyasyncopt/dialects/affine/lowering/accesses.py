"""Affine accesses become plain ones, at computed indices."""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects import affine, memref, vector
from pyasyncopt.dialects.affine.dialect import map_of
from pyasyncopt.dialects.affine.lowering.expressions import expand_map
from pyasyncopt.ir.operation import Operation, Value

ACCESSES: Final = Patterns()

_COUNTERPARTS: Final = {
    affine.LOAD: memref.LOAD,
    affine.STORE: memref.STORE,
    affine.PREFETCH: memref.PREFETCH,
    affine.VECTOR_LOAD: vector.LOAD,
    affine.VECTOR_STORE: vector.STORE,
}


@ACCESSES.converts(*_COUNTERPARTS)
def _access(op: Operation, operands: list[Value], converter: Converter) -> bool:
    kind, inputs = _COUNTERPARTS[op.definition], op.group("indices")
    indices = expand_map(converter, map_of(op), inputs)
    properties = {name: op.attributes[name] for name in op.definition.properties if name != "map"}
    new = converter.create(kind, operands[: len(operands) - len(inputs)] + indices, op.result_types, properties)
    return converter.replace(op, new.results)


def _element(op: Operation, role: str, operands: list[Value], converter: Converter) -> list[Value]:
    """Takes a memref and the inputs of its map off the front of `operands`, and gives it with its indices."""
    map = map_of(op, f"{role}_map")
    buffer, *inputs = operands[: 1 + map.input_count]
    del operands[: 1 + map.input_count]
    return [buffer, *expand_map(converter, map, inputs)]


@ACCESSES.converts(affine.DMA_START)
def _start_transfer(op: Operation, operands: list[Value], converter: Converter) -> bool:
    source, destination, tag = [_element(op, role, operands, converter) for role in ("src", "dst", "tag")]
    count, *stride = operands
    converter.create(memref.DMA_START, [*source, *destination, count, *tag, *stride], [])
    return converter.erase(op)


@ACCESSES.converts(affine.DMA_WAIT)
def _await_transfer(op: Operation, operands: list[Value], converter: Converter) -> bool:
    converter.create(memref.DMA_WAIT, _element(op, "tag", operands, converter) + operands, [])
    return converter.erase(op)
