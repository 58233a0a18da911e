"""The attributes that hold the elements of a shaped value: dense, sparse, or kept in a resource."""

from __future__ import annotations

import struct
from typing import Final, final

from pyasyncopt.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr, spell_scalars, with_type, wrap_integer
from pyasyncopt.ir.interned import Attribute, Spelling, Type
from pyasyncopt.ir.interning import interning_table
from pyasyncopt.ir.quoting import keyword_or_string, quote
from pyasyncopt.ir.shaped import ShapedType
from pyasyncopt.ir.types import ComplexType, FloatType, IndexType, IntegerType, bit_width, is_unsigned

_MOST_ELEMENTS_LISTED: Final = 100  # more are printed as one hexadecimal string
_STRUCT_CODES: Final = {8: "b", 16: "h", 32: "i", 64: "q"}

_dense: Final[dict[tuple[ShapedType, bytes], DenseElementsAttr]] = interning_table()
_strings: Final[dict[tuple[ShapedType, tuple[str, ...]], DenseStringsAttr]] = interning_table()
_sparse: Final[dict[tuple[ShapedType, DenseElementsAttr, DenseAttr], SparseElementsAttr]] = interning_table()


class ElementsAttr(Attribute):
    def __init__(self, type: ShapedType) -> None:
        self.type = type

    def value_type(self) -> Type:
        return self.type


class DenseAttr(ElementsAttr):
    """`dense<...>`. A splat, whose elements are all equal, stores only one."""

    def __init__(self, type: ShapedType, is_splat: bool) -> None:
        super().__init__(type)
        self.is_splat = is_splat

    def spell_literal(self) -> str:
        """What stands between `dense<` and `>`."""
        raise NotImplementedError

    def spell(self, spelling: Spelling, elision: int) -> str:
        return with_type(f"dense<{self.spell_literal()}>", self.type, spelling, elision)

    def _in_brackets(self, elements: list[str]) -> str:
        if self.is_splat or not elements:
            return "".join(elements)
        for size in reversed(self.type.shape):
            elements = [f"[{', '.join(elements[row : row + size])}]" for row in range(0, len(elements), size)]
        return elements[0]


@final
class DenseElementsAttr(DenseAttr):
    """Numbers, in row-major order. `data` has each little-endian in whole bytes, and a complex one as its two parts."""

    def __init__(self, type: ShapedType, data: bytes, is_splat: bool) -> None:
        super().__init__(type, is_splat)
        self.data = data
        self._values: tuple[int, ...] | None = None

    @property
    def values(self) -> tuple[int, ...]:
        """Integers as `IntegerAttr` holds them, and floats as their bits. They take ten times the memory of `data`."""
        if self._values is None:
            self._values = tuple(unpack_scalars(scalar_type(self.type), self.data))
        return self._values

    @staticmethod
    def get(type: ShapedType, values: list[int]) -> DenseElementsAttr:
        """`values` holds every element, or one for a splat. Integers are wrapped around to their width."""
        scalar = scalar_type(type)
        if not isinstance(scalar, FloatType):
            values = [wrap_integer(scalar, value) for value in values]
        if bit_width(scalar) in _STRUCT_CODES:
            return DenseElementsAttr._interned(type, struct.pack(_struct_format(scalar, len(values)), *values))
        size, mask = _stored_size(scalar), (1 << bit_width(scalar)) - 1
        return DenseElementsAttr._interned(type, b"".join([(each & mask).to_bytes(size, "little") for each in values]))

    @staticmethod
    def _interned(type: ShapedType, data: bytes) -> DenseElementsAttr:
        first = data[: _stored_size(scalar_type(type)) * _parts_per_element(type)]
        is_splat = len(data) > 0 and data.endswith(first) and data == first * (len(data) // len(first))
        key = (type, first if is_splat else data)
        found = _dense.get(key)
        if found is None:
            found = _dense.setdefault(key, DenseElementsAttr(type, key[1], is_splat))
        return found

    @staticmethod
    def from_bytes(type: ShapedType, data: bytes) -> DenseElementsAttr | None:
        """From the little-endian form of every element or of one. None if `data` has neither size."""
        count, scalar = type.element_count, scalar_type(type)
        if _is_bit_packed(type):
            if len(data) == 1 and (count == 1 or data[0] == 0 or data[0] == 0xFF):
                return DenseElementsAttr.get(type, [1 if data[0] else 0])
            if len(data) != (count + 7) // 8:
                return None
            return DenseElementsAttr._interned(type, bytes([data[at >> 3] >> (at & 7) & 1 for at in range(count)]))
        element_size = (bit_width(scalar) + 7) // 8 * _parts_per_element(type)
        if len(data) != element_size and len(data) != element_size * count:
            return None
        if not element_size:  # A type without bits has one value.
            return DenseElementsAttr.get(type, [0] * _parts_per_element(type))
        if bit_width(scalar) % 8:  # The spare bits do not count.
            return DenseElementsAttr.get(type, unpack_scalars(scalar, data))
        return DenseElementsAttr._interned(type, data)

    def to_bytes(self) -> bytes:
        """The form that `from_bytes` reads."""
        if not _is_bit_packed(self.type):
            return self.data if bit_width(scalar_type(self.type)) else b""
        packed = bytearray((len(self.data) + 7) // 8)
        for index, bit in enumerate(self.data):
            packed[index >> 3] |= bit << (index & 7)
        return bytes(packed)

    def element(self, index: int) -> Attribute:
        """The element at a row-major `index`. A complex one is an array of its two parts."""
        if self.is_splat:
            index = 0
        if isinstance(self.type.element, ComplexType):
            return ArrayAttr.get([self._scalar(2 * index), self._scalar(2 * index + 1)])
        return self._scalar(index)

    def _scalar(self, position: int) -> Attribute:
        scalar, value = scalar_type(self.type), self.values[position]
        return FloatAttr.from_bits(scalar, value) if isinstance(scalar, FloatType) else IntegerAttr.get(scalar, value)

    def spell_literal(self) -> str:
        return self.spell_listing_up_to(_MOST_ELEMENTS_LISTED)

    def spell_listing_up_to(self, most: int) -> str:
        """All are listed if `most` is negative."""
        if not self.is_splat and self.type.element_count > most >= 0:
            return f'"0x{self.to_bytes().hex().upper()}"'
        return self.spell_listed()

    def spell_listed(self) -> str:
        texts = spell_scalars(scalar_type(self.type), self.values)
        if isinstance(self.type.element, ComplexType):
            texts = [f"({texts[real]},{texts[real + 1]})" for real in range(0, len(texts), 2)]
        return self._in_brackets(texts)


@final
class DenseStringsAttr(DenseAttr):
    """The elements of any type that is not a number are strings."""

    def __init__(self, type: ShapedType, values: tuple[str, ...]) -> None:
        super().__init__(type, len(values) == 1)
        self.values = values

    @staticmethod
    def get(type: ShapedType, values: list[str]) -> DenseStringsAttr:
        key = (type, tuple(values[:1] if len(set(values)) == 1 else values))
        return _strings.setdefault(key, DenseStringsAttr(type, key[1]))

    def spell_literal(self) -> str:
        return self._in_brackets([quote(value) for value in self.values])


@final
class SparseElementsAttr(ElementsAttr):
    """Each row of `indices` places one of `values`; all other elements are zero."""

    def __init__(self, type: ShapedType, indices: DenseElementsAttr, values: DenseAttr) -> None:
        super().__init__(type)
        self.indices = indices
        self.values = values

    @staticmethod
    def get(type: ShapedType, indices: DenseElementsAttr, values: DenseAttr) -> SparseElementsAttr:
        return _sparse.setdefault((type, indices, values), SparseElementsAttr(type, indices, values))

    def spell(self, spelling: Spelling, elision: int) -> str:
        is_empty = self.indices.type.element_count == 0
        literal = "" if is_empty else f"{self.indices.spell_listed()}, {self.values.spell_literal()}"
        return with_type(f"sparse<{literal}>", self.type, spelling, elision)


@final
class Resource:
    """A named blob in a file's metadata. `data` is None until the file defines it, which it need not."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.alignment = 0
        self.data: bytes | None = None
        self.attributes: dict[ShapedType, DenseResourceAttr] = {}


@final
class DenseResourceAttr(ElementsAttr):
    def __init__(self, type: ShapedType, resource: Resource) -> None:
        super().__init__(type)
        self.resource = resource

    @staticmethod
    def get(type: ShapedType, resource: Resource) -> DenseResourceAttr:
        return resource.attributes.setdefault(type, DenseResourceAttr(type, resource))

    def spell(self, spelling: Spelling, elision: int) -> str:
        spelling.used_resources.append(self)
        return with_type(f"dense_resource<{keyword_or_string(self.resource.name)}>", self.type, spelling, elision)


def scalar_type(type: ShapedType) -> Type:
    """The element type, or the type of its parts if it is complex."""
    element = type.element
    return element.element if isinstance(element, ComplexType) else element


def has_numeric_elements(type: ShapedType) -> bool:
    return isinstance(scalar_type(type), (IntegerType, IndexType, FloatType))


def unpack_scalars(scalar: Type, data: bytes) -> list[int]:
    """The values in little-endian `data`, where each takes whole bytes, as `DenseElementsAttr` holds them."""
    width, size = bit_width(scalar), _stored_size(scalar)
    if width in _STRUCT_CODES:
        return list(struct.unpack_from(_struct_format(scalar, len(data) // size), data))
    values = [int.from_bytes(data[start : start + size], "little") for start in range(0, len(data), size)]
    if isinstance(scalar, FloatType):
        return [value & ((1 << width) - 1) for value in values]
    return [wrap_integer(scalar, value) for value in values]


def _struct_format(scalar: Type, count: int) -> str:
    """Weights run to millions of elements, which `struct` converts without a loop of ours."""
    code = _STRUCT_CODES[bit_width(scalar)]
    return f"<{count}{code.upper() if isinstance(scalar, FloatType) or is_unsigned(scalar) else code}"


def _parts_per_element(type: ShapedType) -> int:
    return 2 if isinstance(type.element, ComplexType) else 1


def _stored_size(scalar: Type) -> int:
    return max((bit_width(scalar) + 7) // 8, 1)


def _is_bit_packed(type: ShapedType) -> bool:
    element = type.element
    return isinstance(element, IntegerType) and element.width == 1
