"""The builtin types that have no shape."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, final

from pyasyncopt.ir.interned import Attribute, Spelling, Type
from pyasyncopt.ir.interning import interning_table
from pyasyncopt.ir.quoting import dialect_symbol
from pyasyncopt.numerics.floats import FORMATS, FloatFormat

# An integer type's signedness is the prefix of its name.
SIGNLESS: Final = "i"
SIGNED: Final = "si"
UNSIGNED: Final = "ui"

_integers: Final[dict[tuple[int, str], IntegerType]] = interning_table()
_complexes: Final[dict[Type, ComplexType]] = interning_table()
_tuples: Final[dict[tuple[Type, ...], TupleType]] = interning_table()
_functions: Final[dict[tuple[tuple[Type, ...], tuple[Type, ...]], FunctionType]] = interning_table()
_opaques: Final[dict[tuple[str, str, tuple[Attribute, ...]], OpaqueType]] = interning_table()


@final
class IntegerType(Type):
    def __init__(self, width: int, signedness: str) -> None:
        self.width = width
        self.signedness = signedness

    @staticmethod
    def get(width: int, signedness: str = SIGNLESS) -> IntegerType:
        found = _integers.get((width, signedness))
        if found is None:
            found = _integers.setdefault((width, signedness), IntegerType(width, signedness))
        return found

    def spell(self, spelling: Spelling) -> str:
        return f"{self.signedness}{self.width}"


@final
class IndexType(Type):
    def spell(self, spelling: Spelling) -> str:
        return "index"


@final
class NoneType(Type):
    def spell(self, spelling: Spelling) -> str:
        return "none"


@final
class FloatType(Type):
    def __init__(self, format: FloatFormat) -> None:
        self.format = format
        self.width = format.width

    @staticmethod
    def get(name: str) -> FloatType:
        return FLOAT_TYPES[name]

    def spell(self, spelling: Spelling) -> str:
        return self.format.name


@final
class ComplexType(Type):
    def __init__(self, element: Type) -> None:
        self.element = element

    @staticmethod
    def get(element: Type) -> ComplexType:
        found = _complexes.get(element)
        if found is None:
            found = _complexes.setdefault(element, ComplexType(element))
        return found

    def spell(self, spelling: Spelling) -> str:
        return f"complex<{spelling.of_type(self.element)}>"


@final
class TupleType(Type):
    def __init__(self, types: tuple[Type, ...]) -> None:
        self.types = types

    @staticmethod
    def get(types: list[Type]) -> TupleType:
        key = tuple(types)
        found = _tuples.get(key)
        if found is None:
            found = _tuples.setdefault(key, TupleType(key))
        return found

    def spell(self, spelling: Spelling) -> str:
        return f"tuple<{spelling.of_types(self.types)}>"


@final
class FunctionType(Type):
    """`inputs` and `results` are lists, so that they compare with an op's types; never change them."""

    def __init__(self, inputs: list[Type], results: list[Type]) -> None:
        self.inputs = inputs
        self.results = results

    @staticmethod
    def get(inputs: Sequence[Type], results: Sequence[Type]) -> FunctionType:
        key = (tuple(inputs), tuple(results))
        found = _functions.get(key)
        if found is None:
            found = _functions.setdefault(key, FunctionType(list(inputs), list(results)))
        return found

    def spell(self, spelling: Spelling) -> str:
        return f"({spelling.of_types(self.inputs)}) -> {spell_results(spelling, self.results)}"


def spell_results(spelling: Spelling, results: list[Type]) -> str:
    """What follows a `->`."""
    if len(results) == 1 and not isinstance(results[0], FunctionType):
        return spelling.of_type(results[0])
    return f"({spelling.of_types(results)})"


@final
class OpaqueType(Type):
    """A type of a dialect that is not known here, kept as its text."""

    def __init__(self, dialect: str, body: str, nested: tuple[Attribute, ...]) -> None:
        self.dialect = dialect
        self.body = body
        self.nested = nested  # one for each `NESTED_MARK` in `body`

    @staticmethod
    def get(dialect: str, body: str, nested: list[Attribute] | None = None) -> OpaqueType:
        key = (dialect, body, tuple(nested or []))
        found = _opaques.get(key)
        if found is None:
            found = _opaques.setdefault(key, OpaqueType(dialect, body, key[2]))
        return found

    def spell(self, spelling: Spelling) -> str:
        return dialect_symbol("!", self.dialect, spelling.of_body(self.body, self.nested))


FLOAT_TYPES: Final = {name: FloatType(format) for name, format in FORMATS.items()}
INDEX: Final = IndexType()
INDEX_WIDTH: Final = 64
NONE: Final = NoneType()
I1: Final = IntegerType.get(1)
I8: Final = IntegerType.get(8)
I16: Final = IntegerType.get(16)
I32: Final = IntegerType.get(32)
I64: Final = IntegerType.get(64)
BF16: Final = FloatType.get("bf16")
F16: Final = FloatType.get("f16")
F32: Final = FloatType.get("f32")
F64: Final = FloatType.get("f64")


def is_signless(type: Type) -> bool:
    return isinstance(type, IntegerType) and type.signedness == SIGNLESS


def is_unsigned(type: Type) -> bool:
    return isinstance(type, IntegerType) and type.signedness == UNSIGNED


def bit_width(type: Type) -> int:
    """The width of an integer, index or float type."""
    if isinstance(type, IntegerType):
        return type.width
    return type.width if isinstance(type, FloatType) else INDEX_WIDTH
