"""The properties of an op in the order that TableGen gives them, which follows from the op's definition."""

from __future__ import annotations

from typing import Final

from pyasyncopt.bytecode import wire
from pyasyncopt.bytecode.fields import ATTRIBUTE, OPTIONAL_ATTRIBUTE, Field, NativeProperties
from pyasyncopt.bytecode.wire import BytecodeError, Cursor, Emitter, checked_index
from pyasyncopt.ir.attributes import DenseArrayAttr, i32_array
from pyasyncopt.ir.definition import RESULT_SEGMENT_SIZES, SEGMENT_SIZES, OpDef
from pyasyncopt.ir.traits import RESULT_SEGMENTED, SEGMENTED

Layout = list[tuple[str, Field]]

_LARGEST_SEGMENT: Final = (1 << 31) - 1


def layout_of(definition: OpDef, version: int) -> Layout:
    """Attributes by name, then native properties, then the sizes of segments."""
    native = definition.interface(NativeProperties)
    last = {} if native is None else dict(native.fields)
    fields = {
        name: OPTIONAL_ATTRIBUTE if constraint.is_optional or constraint.default is not None else ATTRIBUTE
        for name, constraint in definition.properties.items()
    }
    for trait, name, groups in [
        (SEGMENTED, SEGMENT_SIZES, definition.operands),
        (RESULT_SEGMENTED, RESULT_SEGMENT_SIZES, definition.results),
    ]:
        if definition.traits & trait and version >= wire.NATIVE_SEGMENTS:
            last[name] = _segment_sizes(len(groups))
        elif definition.traits & trait:
            fields[name] = ATTRIBUTE
    return [(name, fields[name]) for name in sorted(fields) if name not in last] + list(last.items())


def _segment_sizes(count: int) -> Field:
    def read(cursor: Cursor, tables: object) -> DenseArrayAttr:
        """Either all are listed, or those that are not zero, each with its position in its low bits."""
        sizes = [0] * count
        listed, is_sparse = cursor.flagged()
        bits = cursor.index(9, "segment width") if is_sparse and listed else 0
        for position in range(listed):
            size = cursor.number()
            if size >> bits > _LARGEST_SEGMENT:
                raise BytecodeError(f"a segment cannot have {size >> bits} values")
            sizes[checked_index(size % (1 << bits) if is_sparse else position, count, "segment")] = size >> bits
        return i32_array(sizes)

    def write(out: Emitter, numbering: object, sizes: DenseArrayAttr) -> None:
        out.flagged(count, False)
        for size in sizes.values:
            out.number(size)

    return Field(read, write)
