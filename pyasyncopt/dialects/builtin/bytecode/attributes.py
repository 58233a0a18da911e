"""The builtin attributes, in the order of their codes. Affine maps, sets and strided layouts are stored as text."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.bytecode.fields import (
    ATTRIBUTE,
    BLOB,
    NAME,
    NUMBER,
    STRING,
    TYPE,
    Encoding,
    Field,
    attribute,
    list_of,
    tuple_of,
    type_,
)
from pyasyncopt.bytecode.wire import BytecodeError, Cursor, Emitter
from pyasyncopt.ir.attributes import (
    UNIT,
    ArrayAttr,
    DenseArrayAttr,
    DictionaryAttr,
    DistinctAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
    UnitAttr,
)
from pyasyncopt.ir.elements import (
    DenseAttr,
    DenseElementsAttr,
    DenseResourceAttr,
    DenseStringsAttr,
    SparseElementsAttr,
    has_numeric_elements,
    scalar_type,
    unpack_scalars,
)
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.locations import (
    UNKNOWN,
    CallSiteLocation,
    FileLocation,
    FusedLocation,
    Location,
    NameLocation,
    UnknownLocation,
)
from pyasyncopt.ir.shaped import ShapedType
from pyasyncopt.ir.types import I1, I64, INDEX, NONE, FloatType, IntegerType, bit_width
from pyasyncopt.syntax.elements_parser import sparse_complaint
from pyasyncopt.syntax.number_parser import MAX_LITERAL_BITS

if TYPE_CHECKING:
    from pyasyncopt.bytecode.numbering import Numbering
    from pyasyncopt.bytecode.tables import Tables

_LOCATION: Final = attribute(Location)
_SHAPED: Final = type_(ShapedType)
_RESOURCE: Final = Field(
    lambda cursor, tables: tables.resources[cursor.index(len(tables.resources), "resource")],
    lambda out, numbering, resource: out.number(numbering.resource(resource)),
)


def _expect(holds: bool, what: str) -> None:
    if not holds:
        raise BytecodeError(f"expected {what}")


def _dictionary(entries: list[tuple[str, Attribute]]) -> Attribute:
    named = dict(entries)
    _expect(len(named) == len(entries) and "" not in named, "each entry of a dictionary to have a name of its own")
    return DictionaryAttr.get(named)


def _read_number(cursor: Cursor, tables: Tables) -> tuple[Type, int]:
    """A type and as many bits as it has: in a byte, in one signed word, or in a list of words."""
    type = tables.type(cursor.number())
    _expect(type is INDEX or isinstance(type, (IntegerType, FloatType)), "the type of a number")
    width = bit_width(type)
    if width <= 8:
        return type, cursor.byte()
    words = [cursor.signed().to_bytes(8, "little", signed=True) for _ in range(cursor.count() if width > 64 else 1)]
    return type, int.from_bytes(b"".join(words), "little")


def _write_number(out: Emitter, numbering: Numbering, number: tuple[Type, int]) -> None:
    type, bits = number
    out.number(numbering.type(type))
    if bit_width(type) <= 8:
        out.byte(bits)
        return
    count = max((bits.bit_length() + 63) // 64, 1)
    if bit_width(type) > 64:
        out.number(count)
    data = bits.to_bytes(8 * count, "little")
    for start in range(0, len(data), 8):
        out.signed(int.from_bytes(data[start : start + 8], "little"))


_TYPED_NUMBER: Final = Field(_read_number, _write_number)


def _integer(number: tuple[Type, int]) -> Attribute:
    _expect(not isinstance(number[0], FloatType), "an integer type")
    integer = IntegerAttr.get(*number)
    _expect_printable([integer.value])
    return integer


def _expect_printable(values: list[int]) -> None:
    _expect(all(value.bit_length() <= MAX_LITERAL_BITS for value in values), f"at most {MAX_LITERAL_BITS} bits")


def _float(number: tuple[Type, int]) -> Attribute:
    type, bits = number
    if not isinstance(type, FloatType):
        raise BytecodeError("expected a float type")
    return FloatAttr.from_bits(type, type.format.canonical(bits % (1 << type.width)))


def _array(element: Type, size: int, data: bytes) -> Attribute:
    width = bit_width(element) if isinstance(element, (IntegerType, FloatType)) else 0
    _expect(width == 1 or (width > 0 and width % 8 == 0), "the elements of an array to be numbers of whole bytes")
    _expect(len(data) == size * ((width + 7) // 8), "the data of an array to match its size")
    values = unpack_scalars(element, data)
    if width > MAX_LITERAL_BITS:
        _expect_printable(values)
    return DenseArrayAttr.get(element, values)


def _array_parts(array: DenseArrayAttr) -> tuple[Type, int, bytes]:
    width = bit_width(array.element)
    pieces = [(value % (1 << width)).to_bytes((width + 7) // 8, "little") for value in array.values]
    return array.element, len(pieces), b"".join(pieces)


def _dense(type: ShapedType, data: bytes) -> Attribute:
    _expect(type.has_static_shape and has_numeric_elements(type), "dense numbers to have a static shape of numbers")
    dense = DenseElementsAttr.from_bytes(type, data)
    if dense is None:
        raise BytecodeError("expected the data of dense elements to match their type")
    if bit_width(scalar_type(type)) > MAX_LITERAL_BITS:
        _expect_printable(list(dense.values))
    return dense


def _dense_parts(dense: DenseElementsAttr) -> tuple[Type, bytes]:
    element, data = dense.type.element, bytes(dense.to_bytes())
    fills_byte = dense.is_splat and isinstance(element, IntegerType) and element.width == I1.width and data != b"\0"
    return dense.type, b"\xff" if fills_byte else data


def _read_strings(cursor: Cursor, tables: Tables) -> DenseStringsAttr:
    type, is_splat = _SHAPED.read(cursor, tables), cursor.number()
    _expect(type.has_static_shape and not has_numeric_elements(type), "dense strings to have a static shape")
    return DenseStringsAttr.get(
        type, [STRING.read(cursor, tables) for _ in range(1 if is_splat else type.element_count)]
    )


def _write_strings(out: Emitter, numbering: Numbering, strings: DenseStringsAttr) -> None:
    out.number(numbering.type(strings.type))
    out.number(int(strings.is_splat))
    for value in strings.values:
        out.number(numbering.string(value))


def _sparse(type: ShapedType, indices: DenseElementsAttr, values: DenseAttr) -> Attribute:
    _expect(type.has_static_shape and values.type.element is type.element, "sparse values to match their type")
    _expect(indices.type.element is I64, "sparse indices of type i64")
    complaint = sparse_complaint(type, indices, values.type)
    if complaint:
        raise BytecodeError(complaint)
    return SparseElementsAttr.get(type, indices, values)


def _place(file: str, *numbers: int) -> Attribute:
    """Three numbers are a range within one line."""
    _expect(len(numbers) <= 4 and max(numbers, default=0) < 1 << 32, "lines and columns")
    if len(numbers) == 3:
        return FileLocation.get(file, numbers[0], numbers[1], numbers[0], numbers[2])
    return FileLocation.get(file, *numbers, *[0] * (2 - len(numbers)))


def _is_point(place: FileLocation) -> bool:
    return place.line == place.end_line and place.column == place.end_column


def _flat_name(reference: SymbolRefAttr) -> str:
    _expect(len(reference.path) == 1, "a flat symbol reference")
    return reference.root


_FLAT_NAMES: Final = list_of(attribute(SymbolRefAttr).mapped(_flat_name, SymbolRefAttr.get))

ATTRIBUTES: Final = [
    Encoding(ArrayAttr, [list_of(ATTRIBUTE)], ArrayAttr.get, lambda a: [a.values]),
    Encoding(DictionaryAttr, [list_of(tuple_of(NAME, ATTRIBUTE))], _dictionary, lambda a: [list(a.entries.items())]),
    Encoding(StringAttr, [STRING], StringAttr.get, lambda a: [a.value] if a.type is NONE else None),
    Encoding(StringAttr, [STRING, TYPE], StringAttr.get, lambda a: (a.value, a.type)),
    Encoding(SymbolRefAttr, [NAME], SymbolRefAttr.get, lambda a: a.path if len(a.path) == 1 else None),
    Encoding(SymbolRefAttr, [NAME, _FLAT_NAMES], SymbolRefAttr.get, lambda a: (a.root, a.path[1:])),
    Encoding(TypeAttr, [TYPE], TypeAttr.get, lambda a: [a.value]),
    Encoding(UnitAttr, [], lambda: UNIT, lambda a: ()),
    Encoding(IntegerAttr, [_TYPED_NUMBER], _integer, lambda a: [(a.type, a.unsigned)]),
    Encoding(FloatAttr, [_TYPED_NUMBER], _float, lambda a: [(a.type, a.bits)]),
    Encoding(CallSiteLocation, [_LOCATION, _LOCATION], CallSiteLocation.get, lambda a: (a.callee, a.caller)),
    Encoding(
        FileLocation, [NAME, NUMBER, NUMBER], _place, lambda a: (a.file, a.line, a.column) if _is_point(a) else None
    ),
    Encoding(FusedLocation, [list_of(_LOCATION)], FusedLocation.get, lambda a: None if a.metadata else [a.locations]),
    Encoding(FusedLocation, [list_of(_LOCATION), ATTRIBUTE], FusedLocation.get, lambda a: (a.locations, a.metadata)),
    Encoding(NameLocation, [NAME, _LOCATION], NameLocation.get, lambda a: (a.name, a.child)),
    Encoding(UnknownLocation, [], lambda: UNKNOWN, lambda a: ()),
    Encoding(DenseResourceAttr, [_SHAPED, _RESOURCE], DenseResourceAttr.get, lambda a: (a.type, a.resource)),
    Encoding(DenseArrayAttr, [TYPE, NUMBER, BLOB], _array, _array_parts),
    Encoding(DenseElementsAttr, [_SHAPED, BLOB], _dense, _dense_parts),
    Encoding(DenseStringsAttr, [Field(_read_strings, _write_strings)], lambda strings: strings, lambda a: [a]),
    Encoding(
        SparseElementsAttr,
        [_SHAPED, attribute(DenseElementsAttr), attribute(DenseAttr)],
        _sparse,
        lambda a: (a.type, a.indices, a.values),
    ),
    Encoding(DistinctAttr, [ATTRIBUTE], DistinctAttr, lambda a: [a.referenced]),
    Encoding(
        FileLocation,
        [NAME, list_of(NUMBER)],
        lambda file, numbers: _place(file, *numbers),
        lambda a: (a.file, (a.line, a.column, a.end_line, a.end_column)),
    ),
]
