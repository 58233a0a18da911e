"""How a dialect declares its binary encodings, once for both reading and writing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Final, final

from pyasyncopt.bytecode.wire import BytecodeError, Cursor, Emitter
from pyasyncopt.ir.attributes import StringAttr
from pyasyncopt.ir.interned import Attribute, Type

if TYPE_CHECKING:
    from pyasyncopt.bytecode.numbering import Numbering
    from pyasyncopt.bytecode.tables import Tables


@final
class Field:
    """`read(cursor, tables)` gives a value, which `write(out, numbering, value)` puts back."""

    def __init__(self, read: Callable[[Cursor, Tables], Any], write: Callable[[Emitter, Numbering, Any], None]) -> None:
        self.read = read
        self.write = write

    def mapped(self, decode: Callable[[Any], Any], encode: Callable[[Any], Any]) -> Field:
        return Field(
            lambda cursor, tables: decode(self.read(cursor, tables)),
            lambda out, numbering, value: self.write(out, numbering, encode(value)),
        )


@final
class Encoding:
    """One binary form of a type or attribute. `subject` is its class, or its family if a dialect defines it.

    `build` makes one from the values of the `fields`. `parts` gives those values, or None if this form does not fit.
    """

    def __init__(
        self,
        subject: object,
        fields: Sequence[Field],
        build: Callable[..., Type | Attribute],
        parts: Callable[[Any], Sequence[object] | None],
    ) -> None:
        self.subject = subject
        self.fields = fields
        self.build = build
        self.parts = parts


@final
class Encodings:
    """The interface of a dialect that has binary forms, each listed at its code. All else is stored as text."""

    aspect: ClassVar[str] = "bytecode"

    def __init__(self, attributes: Sequence[Encoding] = (), types: Sequence[Encoding] = ()) -> None:
        self.attributes = attributes
        self.types = types
        self.by_subject: dict[object, list[tuple[int, Encoding]]] = {}
        for code, encoding in [*enumerate(attributes), *enumerate(types)]:
            self.by_subject.setdefault(encoding.subject, []).append((code, encoding))


@final
class NativeProperties:
    """The interface of an op with properties that mlir-opt holds as plain numbers. Each field gives the attribute."""

    aspect: ClassVar[str] = "bytecode"

    def __init__(self, **fields: Field) -> None:
        self.fields = fields


def of_kind(value: object, kind: type) -> Any:
    if not isinstance(value, kind):
        raise BytecodeError(f"expected {kind.__name__}, but got {type(value).__name__}")
    return value


def attribute(kind: type = Attribute) -> Field:
    return Field(
        lambda cursor, tables: of_kind(tables.attribute(cursor.number()), kind),
        lambda out, numbering, value: out.number(numbering.attribute(value)),
    )


def optional_attribute(kind: type = Attribute) -> Field:
    def read(cursor: Cursor, tables: Tables) -> object:
        index, is_present = cursor.flagged()
        return of_kind(tables.attribute(index), kind) if is_present else None

    def write(out: Emitter, numbering: Numbering, value: Attribute | None) -> None:
        out.flagged(0 if value is None else numbering.attribute(value), value is not None)

    return Field(read, write)


def type_(kind: type = Type) -> Field:
    return Field(
        lambda cursor, tables: of_kind(tables.type(cursor.number()), kind),
        lambda out, numbering, value: out.number(numbering.type(value)),
    )


def list_of(element: Field) -> Field:
    def write(out: Emitter, numbering: Numbering, values: Sequence[object]) -> None:
        out.number(len(values))
        for value in values:
            element.write(out, numbering, value)

    return Field(lambda cursor, tables: [element.read(cursor, tables) for _ in range(cursor.count())], write)


def tuple_of(*fields: Field) -> Field:
    def write(out: Emitter, numbering: Numbering, values: Sequence[object]) -> None:
        for field, value in zip(fields, values, strict=True):
            field.write(out, numbering, value)

    return Field(lambda cursor, tables: tuple([field.read(cursor, tables) for field in fields]), write)


def _write_blob(out: Emitter, numbering: Numbering, data: bytes) -> None:
    out.number(len(data))
    out.data += data


NUMBER: Final = Field(lambda cursor, tables: cursor.number(), lambda out, numbering, value: out.number(value))
SIGNED: Final = Field(lambda cursor, tables: cursor.signed(), lambda out, numbering, value: out.signed(value))
BOOLEAN: Final = Field(lambda cursor, tables: cursor.byte() != 0, lambda out, numbering, value: out.byte(int(value)))
BLOB: Final = Field(lambda cursor, tables: cursor.take(cursor.number()), _write_blob)
STRING: Final = Field(
    lambda cursor, tables: tables.string(cursor.number()),
    lambda out, numbering, value: out.number(numbering.string(value)),
)
ATTRIBUTE: Final = attribute()
OPTIONAL_ATTRIBUTE: Final = optional_attribute()
TYPE: Final = type_()
NAME: Final = attribute(StringAttr).mapped(lambda name: name.value, StringAttr.get)  # a string held as an attribute
