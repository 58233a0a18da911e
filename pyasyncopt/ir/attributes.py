"""The builtin attributes, apart from locations and elements."""

from __future__ import annotations

from itertools import accumulate
from typing import Final, final

from pyasyncopt.ir.affine import AffineMap, IntegerSet
from pyasyncopt.ir.interned import WITH_TYPE, WITHOUT_DEFAULT_TYPE, WITHOUT_TYPE, Attribute, Spelling, Type
from pyasyncopt.ir.interning import interning_table
from pyasyncopt.ir.quoting import dialect_symbol, keyword_or_string, quote, symbol_name, to_bytes
from pyasyncopt.ir.types import F64, I1, I32, I64, NONE, FloatType, bit_width, is_unsigned
from pyasyncopt.numerics.float_text import format_float

DYNAMIC: Final = -(1 << 63)  # a size, stride or offset that is written `?`
_MOST_BITS_FOR_STR: Final = 2000

_integers: Final[dict[tuple[Type, int], IntegerAttr]] = interning_table()
_floats: Final[dict[tuple[Type, int], FloatAttr]] = interning_table()
_strings: Final[dict[str, StringAttr]] = interning_table()
_typed_strings: Final[dict[tuple[str, Type], StringAttr]] = interning_table()
_types: Final[dict[Type, TypeAttr]] = interning_table()
_arrays: Final[dict[tuple[Attribute, ...], ArrayAttr]] = interning_table()
_dense_arrays: Final[dict[tuple[Type, tuple[int, ...]], DenseArrayAttr]] = interning_table()
_dictionaries: Final[dict[tuple[tuple[str, Attribute], ...], DictionaryAttr]] = interning_table()
_symbols: Final[dict[tuple[str, ...], SymbolRefAttr]] = interning_table()
_maps: Final[dict[AffineMap, AffineMapAttr]] = interning_table()
_sets: Final[dict[IntegerSet, IntegerSetAttr]] = interning_table()
_layouts: Final[dict[tuple[int, tuple[int, ...]], StridedLayoutAttr]] = interning_table()
_opaques: Final[dict[tuple[str, str, Type, tuple[Attribute, ...]], OpaqueAttr]] = interning_table()


def with_type(text: str, type: Type, spelling: Spelling, elision: int) -> str:
    return text if elision == WITHOUT_TYPE or type is NONE else f"{text} : {spelling.of_type(type)}"


def spell_extent(extent: int) -> str:
    return "?" if extent == DYNAMIC else str(extent)


def wrap_integer(type: Type, value: int) -> int:
    """`value` wrapped around to the width of an integer or index type: signed, unless the type is unsigned."""
    width = bit_width(type)
    if is_unsigned(type):
        return value if value >= 0 and value.bit_length() <= width else value & ((1 << width) - 1)
    if value.bit_length() < width:
        return value
    value &= (1 << width) - 1
    return value - (1 << width) if width and value >> (width - 1) else value


def spell_integer(value: int) -> str:
    """`str(value)`, without Python's limit on the number of digits."""
    if value.bit_length() <= _MOST_BITS_FOR_STR:
        return str(value)
    low_digits = value.bit_length() // 7
    high, low = divmod(abs(value), 10**low_digits)
    return ("-" if value < 0 else "") + spell_integer(high) + spell_integer(low).zfill(low_digits)


def spell_scalars(type: Type, values: tuple[int, ...]) -> list[str]:
    """The elements of a dense attribute or array, given floats as their bits."""
    if isinstance(type, FloatType):
        return [format_float(type.format, bits) for bits in values]
    if bit_width(type) == 1:
        return ["true" if value else "false" for value in values]
    return [spell_integer(value) for value in values]


@final
class UnitAttr(Attribute):
    def spell(self, spelling: Spelling, elision: int) -> str:
        return "unit"


@final
class IntegerAttr(Attribute):
    """`value` is signed unless the type is unsigned, so `true` is -1."""

    def __init__(self, type: Type, value: int) -> None:
        self.type = type
        self.value = value

    @staticmethod
    def get(type: Type, value: int) -> IntegerAttr:
        """Wraps `value` around to the width of `type`."""
        value = wrap_integer(type, value)
        found = _integers.get((type, value))
        if found is None:
            found = _integers.setdefault((type, value), IntegerAttr(type, value))
        return found

    @property
    def unsigned(self) -> int:
        return self.value if self.value >= 0 else self.value + (1 << bit_width(self.type))

    def value_type(self) -> Type:
        return self.type

    def spell(self, spelling: Spelling, elision: int) -> str:
        if self.type is I1:
            return "true" if self.value else "false"
        if elision == WITHOUT_DEFAULT_TYPE and self.type is I64:
            return str(self.value)
        return with_type(spell_integer(self.value), self.type, spelling, elision)


@final
class FloatAttr(Attribute):
    def __init__(self, type: FloatType, bits: int) -> None:
        self.type = type
        self.bits = bits

    @staticmethod
    def get(type: FloatType, value: float) -> FloatAttr:
        return FloatAttr.from_bits(type, type.format.from_float(value))

    @staticmethod
    def from_bits(type: FloatType, bits: int) -> FloatAttr:
        found = _floats.get((type, bits))
        if found is None:
            found = _floats.setdefault((type, bits), FloatAttr(type, bits))
        return found

    @property
    def value(self) -> float:
        return self.type.format.to_float(self.bits)

    def value_type(self) -> Type:
        return self.type

    def spell(self, spelling: Spelling, elision: int) -> str:
        text = format_float(self.type.format, self.bits)
        if elision == WITHOUT_DEFAULT_TYPE and self.type is F64 and not text.startswith("0x"):
            return text
        return with_type(text, self.type, spelling, elision)


@final
class StringAttr(Attribute):
    def __init__(self, value: str, type: Type) -> None:
        self.value = value
        self.type = type

    @staticmethod
    def get(value: str, type: Type = NONE) -> StringAttr:
        if type is not NONE:
            return _typed_strings.setdefault((value, type), StringAttr(value, type))
        found = _strings.get(value)
        if found is None:
            found = _strings.setdefault(value, StringAttr(value, NONE))
        return found

    def value_type(self) -> Type:
        return self.type

    def spell(self, spelling: Spelling, elision: int) -> str:
        return with_type(quote(self.value), self.type, spelling, elision)


@final
class TypeAttr(Attribute):
    def __init__(self, value: Type) -> None:
        self.value = value

    @staticmethod
    def get(value: Type) -> TypeAttr:
        found = _types.get(value)
        if found is None:
            found = _types.setdefault(value, TypeAttr(value))
        return found

    def spell(self, spelling: Spelling, elision: int) -> str:
        return spelling.of_type(self.value)


@final
class ArrayAttr(Attribute):
    def __init__(self, values: tuple[Attribute, ...]) -> None:
        self.values = values

    @staticmethod
    def get(values: list[Attribute]) -> ArrayAttr:
        key = tuple(values)
        found = _arrays.get(key)
        if found is None:
            found = _arrays.setdefault(key, ArrayAttr(key))
        return found

    def spell(self, spelling: Spelling, elision: int) -> str:
        return "[" + ", ".join([spelling.of_attribute(value, WITHOUT_DEFAULT_TYPE) for value in self.values]) + "]"


@final
class DenseArrayAttr(Attribute):
    """`array<i32: 1, 2>`. Floats are held as their bits."""

    def __init__(self, element: Type, values: tuple[int, ...]) -> None:
        self.element = element
        self.values = values
        self._running_totals: list[int] | None = None

    @staticmethod
    def get(element: Type, values: list[int]) -> DenseArrayAttr:
        key = (element, tuple(values))
        found = _dense_arrays.get(key)
        if found is None:
            found = _dense_arrays.setdefault(key, DenseArrayAttr(element, key[1]))
        return found

    def running_totals(self) -> list[int]:
        """0, then the sum so far after each value: where each segment starts, if the values are their sizes."""
        if self._running_totals is None:
            self._running_totals = list(accumulate(self.values, initial=0))
        return self._running_totals

    def spell_values(self) -> str:
        return ", ".join(spell_scalars(self.element, self.values))

    def spell(self, spelling: Spelling, elision: int) -> str:
        return f"array<{spelling.of_type(self.element)}{': ' if self.values else ''}{self.spell_values()}>"


@final
class DictionaryAttr(Attribute):
    """`entries` is sorted by name; never change it."""

    def __init__(self, entries: dict[str, Attribute]) -> None:
        self.entries = entries

    @staticmethod
    def get(entries: dict[str, Attribute]) -> DictionaryAttr:
        key = tuple([(name, entries[name]) for name in sorted_names(list(entries))])
        found = _dictionaries.get(key)
        if found is None:
            found = _dictionaries.setdefault(key, DictionaryAttr(dict(key)))
        return found

    def spell(self, spelling: Spelling, elision: int) -> str:
        return spell_entries(spelling, self.entries, list(self.entries))


def sorted_names(names: list[str]) -> list[str]:
    return sorted(names, key=to_bytes) if len(names) > 1 else names


def spell_entries(spelling: Spelling, entries: dict[str, Attribute], names: list[str]) -> str:
    """`{a = 1, b}` for the given `names`, in their order."""
    parts: list[str] = []
    for name in names:
        value, key = entries[name], keyword_or_string(name)
        parts.append(key if value is UNIT else f"{key} = {spelling.of_attribute(value, WITH_TYPE)}")
    return f"{{{parts[0] if len(parts) == 1 else ', '.join(parts)}}}"


@final
class SymbolRefAttr(Attribute):
    """`@a::@b` has the path `("a", "b")`."""

    def __init__(self, path: tuple[str, ...]) -> None:
        self.path = path

    @staticmethod
    def get(root: str, nested: list[str] | None = None) -> SymbolRefAttr:
        key = (root, *nested) if nested else (root,)
        found = _symbols.get(key)
        if found is None:
            found = _symbols.setdefault(key, SymbolRefAttr(key))
        return found

    @property
    def root(self) -> str:
        return self.path[0]

    def spell(self, spelling: Spelling, elision: int) -> str:
        return "::".join([symbol_name(name) for name in self.path])


@final
class AffineMapAttr(Attribute):
    def __init__(self, value: AffineMap) -> None:
        self.value = value

    @staticmethod
    def get(value: AffineMap) -> AffineMapAttr:
        found = _maps.get(value)
        if found is None:
            found = _maps.setdefault(value, AffineMapAttr(value))
        return found

    def spell(self, spelling: Spelling, elision: int) -> str:
        return f"affine_map<{self.value}>"


@final
class IntegerSetAttr(Attribute):
    def __init__(self, value: IntegerSet) -> None:
        self.value = value

    @staticmethod
    def get(value: IntegerSet) -> IntegerSetAttr:
        found = _sets.get(value)
        if found is None:
            found = _sets.setdefault(value, IntegerSetAttr(value))
        return found

    def spell(self, spelling: Spelling, elision: int) -> str:
        return f"affine_set<{self.value}>"


@final
class StridedLayoutAttr(Attribute):
    def __init__(self, offset: int, strides: tuple[int, ...]) -> None:
        self.offset = offset
        self.strides = strides

    @staticmethod
    def get(offset: int, strides: list[int]) -> StridedLayoutAttr:
        key = (offset, tuple(strides))
        found = _layouts.get(key)
        if found is None:
            found = _layouts.setdefault(key, StridedLayoutAttr(offset, key[1]))
        return found

    def spell(self, spelling: Spelling, elision: int) -> str:
        strides = ", ".join([spell_extent(stride) for stride in self.strides])
        return f"strided<[{strides}], offset: {spell_extent(self.offset)}>" if self.offset else f"strided<[{strides}]>"


@final
class DistinctAttr(Attribute):
    """The one attribute that is not interned: each is unlike any other."""

    def __init__(self, referenced: Attribute) -> None:
        self.referenced = referenced

    def spell(self, spelling: Spelling, elision: int) -> str:
        number = spelling.distinct_ids.setdefault(self, len(spelling.distinct_ids))
        return f"distinct[{number}]<{'' if self.referenced is UNIT else spelling.of_attribute(self.referenced)}>"


@final
class OpaqueAttr(Attribute):
    """An attribute of a dialect that is not known here, kept as its text."""

    def __init__(self, dialect: str, body: str, type: Type, nested: tuple[Attribute, ...]) -> None:
        self.dialect = dialect
        self.body = body
        self.nested = nested  # one for each `NESTED_MARK` in `body`
        self.type = type
        self.alias_stem = ""  # of the `#name` that the printer gives it

    @staticmethod
    def get(dialect: str, body: str, type: Type = NONE, nested: list[Attribute] | None = None) -> OpaqueAttr:
        key = (dialect, body, type, tuple(nested or []))
        found = _opaques.get(key)
        if found is None:
            found = _opaques.setdefault(key, OpaqueAttr(dialect, body, type, key[3]))
        return found

    def value_type(self) -> Type:
        return self.type

    def spell(self, spelling: Spelling, elision: int) -> str:
        text = dialect_symbol("#", self.dialect, spelling.of_body(self.body, self.nested))
        return with_type(text, self.type, spelling, elision)


UNIT: Final = UnitAttr()
TRUE: Final = IntegerAttr.get(I1, 1)
FALSE: Final = IntegerAttr.get(I1, 0)


def bool_attr(value: bool) -> IntegerAttr:
    return TRUE if value else FALSE


def i32_array(values: list[int]) -> DenseArrayAttr:
    return DenseArrayAttr.get(I32, values)


def i64_array(values: list[int]) -> DenseArrayAttr:
    return DenseArrayAttr.get(I64, values)
