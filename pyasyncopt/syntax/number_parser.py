"""Reads integer and float literals as values of a given type."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.ir.attributes import DenseArrayAttr, FloatAttr, IntegerAttr, wrap_integer
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.types import F64, I64, SIGNED, FloatType, IndexType, IntegerType, bit_width, is_unsigned
from pyasyncopt.syntax.lexer import FLOAT, HASH_NAME, INTEGER
from pyasyncopt.syntax.token_parser import MAX_LITERAL_DIGITS
from pyasyncopt.syntax.type_parser import TypeParser

MAX_LITERAL_BITS: Final = 4 * MAX_LITERAL_DIGITS


@final
class Literal:
    """A token, and whether a minus came before it. What it means depends on a type that comes later."""

    def __init__(self, kind: int, token: str, start: int, is_negative: bool) -> None:
        self.kind = kind
        self.token = token
        self.start = start
        self.is_negative = is_negative


class NumberParser(TypeParser):
    def literal(self, is_negative: bool) -> Literal:
        """Consumes the current token."""
        if len(self.token) > MAX_LITERAL_DIGITS and (self.kind == INTEGER or self.kind == FLOAT):
            noun = "integer" if self.kind == INTEGER else "float"
            raise self.error(f"{noun} literal is longer than the limit of {MAX_LITERAL_DIGITS} digits")
        literal = Literal(self.kind, self.token, self.start, is_negative)
        self.advance()
        return literal

    # number ::= `-`? (integer-literal | float-literal) (`:` type)?
    def number_attribute(self, type: Type | None) -> Attribute:
        is_negative = self.accept("-")
        if self.kind != INTEGER and self.kind != FLOAT:
            raise self.wrong_token("expected constant integer or floating point value")
        literal = self.literal(is_negative)
        if type is None:
            type = self.type() if self.accept(":") else (I64 if literal.kind == INTEGER else F64)
        if isinstance(type, FloatType):
            return FloatAttr.from_bits(type, self.float_bits(literal, type))
        if literal.kind == FLOAT:
            raise self.error("floating point value not valid for specified type")
        if not isinstance(type, (IntegerType, IndexType)):
            raise self.error_at(literal.start, "integer literal not valid for specified type")
        if is_negative and is_unsigned(type):
            raise self.error_at(literal.start, "negative integer literal not valid for unsigned integer type")
        value = integer_in_range(literal, type)
        if value is None:
            raise self.error_at(literal.start, "integer constant out of range for attribute")
        return IntegerAttr.get(type, value)

    def float_bits(self, literal: Literal, type: FloatType) -> int:
        """A decimal literal goes through a double whatever the type, as in MLIR. A hexadecimal one is the bits."""
        if literal.kind == FLOAT:
            value = float(literal.token)
            return type.format.from_float(-value if literal.is_negative else value)
        if literal.kind != INTEGER:
            raise self.error_at(literal.start, "expected floating point literal")
        if not literal.token.startswith("0x"):
            failure = self.error_at(literal.start, "unexpected decimal integer literal for a floating point value")
            raise failure.note(self.location(literal.start), "add a trailing dot to make the literal a float")
        if literal.is_negative:
            raise self.error_at(literal.start, "hexadecimal float literal should not have a leading minus")
        bits = int(literal.token, 16)
        if bits.bit_length() > type.width:
            raise self.error_at(literal.start, "hexadecimal float constant out of range for type")
        return type.format.canonical(bits)

    def check_printable(self, value: int, start: int) -> None:
        """Refuses a value that was short to write but would be too long to print."""
        if value.bit_length() > MAX_LITERAL_BITS:
            raise self.error_at(start, f"integer is longer than the limit of {MAX_LITERAL_DIGITS} digits")

    # dense-array ::= `array` `<` type (`:` number (`,` number)*)? `>`
    def dense_array(self) -> DenseArrayAttr:
        self.advance()
        self.expect("<", "expected '<' after 'array'")
        element = self._array_element_type()
        values: list[int] = []
        if not self.accept(">"):
            self.expect(":", "expected ':' after dense array type")
            values.append(self._array_element(element))
            while self.accept(","):
                values.append(self._array_element(element))
            self.expect(">", "expected '>' to close an array attribute")
        return DenseArrayAttr.get(element, values)

    def _array_element_type(self) -> Type:
        start = self.start
        self.enter()
        try:
            element = self.type()
        except DiagnosticError as failure:
            raise self.also(failure, self.error_at(start, "expected an integer or floating point type")) from None
        self.leave()
        if not isinstance(element, (IntegerType, FloatType)):
            raise self.error_at(start, f"expected integer or float type, got: '{element}'")
        if bit_width(element) != 1 and bit_width(element) % 8:
            raise self.error_at(start, "element type bitwidth must be a multiple of 8")
        return element

    def _array_element(self, element: Type) -> int:
        is_negative = self.accept("-")
        if isinstance(element, FloatType):
            return self.float_bits(self.literal(is_negative), element)
        if self.token == "true" or self.token == "false":
            if bit_width(element) != 1:
                raise self.error("expected i1 type for 'true' or 'false' values")
            return 1 if self.take() == "true" else 0
        if self.kind != INTEGER:
            raise self.error("expected integer literal")
        literal = self.literal(is_negative)
        if bit_width(element) == 1:
            raise self.error("expected 'true' or 'false' values for i1 type")
        value = integer_in_range(literal, element)
        if value is None:
            raise self.error("integer constant out of range")
        value = wrap_integer(element, value)
        self.check_printable(value, literal.start)
        return value

    def dense_array_body(self, element: Type) -> DenseArrayAttr:
        """`[1, 2]`: the form of a dense array in an op's own syntax, where its type is known."""
        if self.kind == HASH_NAME:
            start = self.start
            aliased = self.attribute()
            if not isinstance(aliased, DenseArrayAttr) or aliased.element is not element:
                raise self.custom_error("invalid kind of attribute specified", start)
            return aliased
        values: list[int] = []
        more = self.open_list("[")
        while more:
            if isinstance(element, FloatType):
                values.append(self._array_element(element))
            else:
                values.append(self.integer(max(bit_width(element), 2)))
            more = self.continue_list("]")
        return DenseArrayAttr.get(element, values)


def integer_in_range(literal: Literal, type: Type) -> int | None:
    """The value of an integer literal, if it fits `type`. A signless type takes both signed and unsigned values."""
    magnitude = int(literal.token, 16) if literal.token.startswith("0x") else int(literal.token)
    width = bit_width(type)
    if literal.is_negative:
        return -magnitude if magnitude > 0 and (magnitude - 1).bit_length() < width else None
    if not isinstance(type, IntegerType) or type.signedness == SIGNED:
        width -= 1
    return magnitude if magnitude == 0 or magnitude.bit_length() <= width else None
