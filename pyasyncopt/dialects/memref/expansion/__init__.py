"""Spells out views and `memref.realloc` with simpler `memref` ops."""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects import arith, memref, scf
from pyasyncopt.dialects.arith.building import binary
from pyasyncopt.dialects.common.mixed_indices import Mixed, split_mixed
from pyasyncopt.dialects.memref.expansion.metadata import RESOLVERS, Metadata, as_reinterpret_cast, reinterpret
from pyasyncopt.dialects.memref.layout import ranked_type, with_strides
from pyasyncopt.dialects.scf.iteration import as_value
from pyasyncopt.ir.attributes import DYNAMIC, i64_array
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.ir.types import INDEX

EXPANSIONS: Final = Patterns()


@EXPANSIONS.converts(*RESOLVERS)
def _view(op: Operation, operands: list[Value], converter: Converter) -> bool:
    view = as_reinterpret_cast(converter, op)
    return view is not None and converter.replace_by(op, view)


@EXPANSIONS.converts(memref.RESHAPE)
def _reshape(op: Operation, operands: list[Value], converter: Converter) -> bool:
    (source, shape), type = operands, op.result.type
    if not isinstance(type, MemRefType):
        return False
    sizes: list[Mixed] = list(type.shape)
    strides: list[Mixed] = [1] * type.rank
    for dim in reversed(range(type.rank)):
        if type.shape[dim] == DYNAMIC:
            size = converter.create(memref.LOAD, [shape, arith.constant_index(converter, dim)]).result
            sizes[dim] = size = size if size.type is INDEX else converter.emit(arith.INDEX_CAST, [size], INDEX)
        else:
            size = arith.constant_index(converter, type.shape[dim])
        stride = strides[dim]
        if dim and isinstance(stride, int) and type.shape[dim] != DYNAMIC:
            strides[dim - 1] = stride * type.shape[dim]
        elif dim:
            strides[dim - 1] = binary(converter, arith.MULI, as_value(converter, stride), size)
    return converter.replace_by(op, reinterpret(converter, type, Metadata(source, 0, sizes, strides)))


@EXPANSIONS.converts(memref.REALLOC)
def _reallocate(op: Operation, operands: list[Value], converter: Converter) -> bool:
    """A buffer that does not grow is kept."""
    source, type = operands[0], ranked_type(op.result)
    old_size: Mixed = ranked_type(source).shape[0]
    if old_size == DYNAMIC:
        old_size = converter.emit(memref.DIM, [source, arith.constant_index(converter, 0)], INDEX)
    new_size = operands[1] if len(operands) > 1 else type.shape[0]
    grows = arith.compare(converter, "ult", as_value(converter, old_size), as_value(converter, new_size))
    choice = scf.if_then(converter, grows, [type])
    if_grown, if_kept = [region.entry.terminator for region in choice.regions]

    converter.move_before(if_grown)
    alignment = {name: op.attributes[name] for name in ("alignment",) if name in op.attributes}
    larger = converter.create(memref.ALLOC, [operands[1:]], [type], alignment).result
    sizes, static_sizes = split_mixed([old_size])
    extents: dict[str, Attribute] = {
        "static_offsets": i64_array([0]),
        "static_sizes": static_sizes,
        "static_strides": i64_array([1]),
    }
    start_type = with_strides(type, list(static_sizes.values), [1], 0)
    start = converter.create(memref.SUBVIEW, [larger, None, sizes], [start_type], extents).result
    converter.create(memref.COPY, [source, start], [])
    if converter.options.get("emit-deallocs") != "false":
        converter.create(memref.DEALLOC, [source], [])
    if_grown.set_operands([larger])

    converter.move_before(if_kept)
    if_kept.set_operands([reinterpret(converter, type, Metadata(source, 0, [new_size], [1]))])
    return converter.replace(op, choice.results)
