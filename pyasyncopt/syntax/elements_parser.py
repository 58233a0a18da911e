"""Reads dense and sparse elements."""

from __future__ import annotations

from typing import final

from pyasyncopt.ir.elements import (
    DenseAttr,
    DenseElementsAttr,
    DenseStringsAttr,
    SparseElementsAttr,
    has_numeric_elements,
    scalar_type,
)
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.shaped import ShapedType, TensorType
from pyasyncopt.ir.types import I64, ComplexType, FloatType, bit_width, is_unsigned
from pyasyncopt.syntax.lexer import FLOAT, INTEGER, KEYWORD, STRING, unquote
from pyasyncopt.syntax.number_parser import Literal, NumberParser, integer_in_range


@final
class _Elements:
    """The literals of `dense<...>`, and the shape of their brackets, which is empty if there are none."""

    def __init__(self) -> None:
        self.literals: list[Literal] = []
        self.shape: list[int] = []
        self.is_one_string = False


class ElementsParser(NumberParser):
    # dense-elements ::= `dense` `<` elements? `>` `:` shaped-type
    def dense_elements(self, type: Type | None) -> DenseAttr:
        start = self.start
        self.advance()
        self.expect("<", "expected '<' after 'dense'")
        elements = _Elements() if self.token == ">" else self._elements()
        self.expect(">")
        return self._dense_attribute(elements, self._elements_type(type, start), start)

    # sparse-elements ::= `sparse` `<` (elements `,` elements)? `>` `:` shaped-type
    def sparse_elements(self, type: Type | None) -> SparseElementsAttr:
        start = self.start
        self.advance()
        self.expect("<", "Expected '<' after 'sparse'")
        rows, elements = _Elements(), _Elements()
        if self.token != ">":
            rows = self._elements()
            self.expect(",")
            elements = self._elements()
        self.expect(">")
        shaped = self._elements_type(type, start)
        index_shape = rows.shape or [len(rows.literals[:1]), shaped.rank]
        indices = self._numbers(rows, TensorType.get(index_shape, I64), start)
        values = self._dense_attribute(
            elements, TensorType.get(elements.shape or index_shape[:1], shaped.element), start
        )
        complaint = sparse_complaint(shaped, indices, values.type)
        if complaint:
            raise self.error_at(start, complaint)
        return SparseElementsAttr.get(shaped, indices, values)

    def _elements_type(self, type: Type | None, start: int) -> ShapedType:
        if type is None:
            self.expect(":")
            type = self.type()
        if not isinstance(type, ShapedType):
            raise self.error_at(start, "elements literal must be a shaped type")
        if not type.has_static_shape:
            raise self.error_at(start, "elements literal type must have static shape")
        return type

    # elements ::= element | `[` (elements (`,` elements)*)? `]`
    def _elements(self) -> _Elements:
        elements = _Elements()
        elements.is_one_string = self.kind == STRING
        if self.token == "[":
            elements.shape = self._element_list(elements.literals)
        else:
            self._element(elements.literals)
        return elements

    def _element_list(self, literals: list[Literal]) -> list[int]:
        self.enter()
        size = 0
        inner_shape: list[int] | None = None
        more = self.open_list("[")
        while more:
            shape: list[int] | None = None
            if self.token == "[":
                shape = self._element_list(literals)
            else:
                self._element(literals)
            if size and shape != inner_shape:
                raise self.error("tensor literal is invalid; ranks are not consistent between elements")
            inner_shape = shape
            size += 1
            more = self.continue_list("]")
        self.leave()
        return [size, *(inner_shape or [])]

    # element ::= `-`? number | `true` | `false` | string | `(` element `,` element `)`
    def _element(self, literals: list[Literal]) -> None:
        kind = self.kind
        if kind in (INTEGER, FLOAT, STRING) or self.token == "true" or self.token == "false":
            literals.append(self.literal(False))
        elif self.accept("-"):
            if self.kind != INTEGER and self.kind != FLOAT:
                raise self.error("expected integer or floating point literal")
            literals.append(self.literal(True))
        elif self.accept("("):
            self.enter()
            self._element(literals)
            self.expect(",", "expected ',' between complex elements")
            self._element(literals)
            self.expect(")", "expected ')' after complex elements")
            self.leave()
        else:
            raise self.error("expected element literal of primitive type")

    def _dense_attribute(self, elements: _Elements, type: ShapedType, start: int) -> DenseAttr:
        if has_numeric_elements(type):
            if elements.is_one_string:
                return self._packed_numbers(elements.literals[0], type, start)
            return self._numbers(elements, type, start)
        self._check_count(elements, type, start)
        for literal in elements.literals:
            if literal.kind != STRING:
                raise self.error_at(start, f"expected string token, got {literal.token}")
        return DenseStringsAttr.get(type, [unquote(literal.token) for literal in elements.literals])

    def _packed_numbers(self, literal: Literal, type: ShapedType, start: int) -> DenseElementsAttr:
        data = hex_bytes(literal.token)
        if data is None:
            raise self.error_at(literal.start, "expected string containing hex digits starting with `0x`")
        attribute = DenseElementsAttr.from_bytes(type, data)
        if attribute is None:
            raise self.error_at(start, f"elements hex data size is invalid for provided type: '{type}'")
        if bit_width(scalar_type(type)) > 128:
            for value in attribute.values:
                self.check_printable(value, start)
        return attribute

    def _numbers(self, elements: _Elements, type: ShapedType, start: int) -> DenseElementsAttr:
        self._check_count(elements, type, start)
        scalar = scalar_type(type)
        if isinstance(scalar, FloatType):
            return DenseElementsAttr.get(type, [self.float_bits(literal, scalar) for literal in elements.literals])
        return DenseElementsAttr.get(type, [self._integer_element(literal, scalar) for literal in elements.literals])

    def _check_count(self, elements: _Elements, type: ShapedType, start: int) -> None:
        if elements.shape and tuple(elements.shape) != type.shape:
            raise self.error_at(
                start, f"inferred shape of elements literal ({elements.shape}) does not match type ({list(type.shape)})"
            )
        count = len(elements.literals)
        if count == 0:
            if 0 not in type.shape:
                raise self.error_at(start, f"parsed zero elements, but type ('{type}') expected at least 1")
            return
        parts = 2 if isinstance(type.element, ComplexType) else 1
        expected = parts * type.element_count if elements.shape else parts
        if count != expected:
            culprit = type if elements.shape else type.element
            raise self.error_at(start, f"parsed {count} elements, but type ('{culprit}') expected {expected} elements")

    def _integer_element(self, literal: Literal, type: Type) -> int:
        if literal.is_negative and is_unsigned(type):
            raise self.error_at(literal.start, "expected unsigned integer elements, but parsed negative value")
        if literal.kind == FLOAT:
            raise self.error_at(literal.start, "expected integer elements, but parsed floating-point")
        if literal.kind == KEYWORD:
            if bit_width(type) != 1:
                raise self.error_at(literal.start, "expected i1 type for 'true' or 'false' values")
            return 1 if literal.token == "true" else 0
        value = integer_in_range(literal, type) if literal.kind == INTEGER else None
        if value is None:
            raise self.error_at(literal.start, "integer constant out of range for type")
        return value


def hex_bytes(token: str) -> bytes | None:
    """The bytes that a string token such as `"0x01FF"` spells, if it is one."""
    if not token.startswith('"0x'):
        return None
    try:
        data = bytes.fromhex(token[3:-1])
    except ValueError:
        return None
    return data if 2 * len(data) == len(token) - 4 else None  # `fromhex` lets spaces pass


def sparse_complaint(type: ShapedType, indices: DenseElementsAttr, values: ShapedType) -> str:
    if values.rank != 1:
        return "expected 1-d tensor for sparse element values"
    shape, rank = indices.type.shape, type.rank
    if shape != (values.shape[0], rank) and not (rank == 1 and shape == values.shape):
        return (
            f"expected shape ({list(type.shape)}); inferred shape of indices literal ({list(shape)}); "
            f"inferred shape of values literal ({list(values.shape)})"
        )
    for row in range(1 if indices.is_splat else shape[0]):
        signed = indices.values * rank if indices.is_splat else indices.values[row * rank : (row + 1) * rank]
        index = [coordinate % (1 << 64) for coordinate in signed]
        if any(coordinate >= size for coordinate, size in zip(index, type.shape, strict=True)):
            return f"sparse index #{row} is not contained within the value shape, with index={index}, and type='{type}'"
    return ""
