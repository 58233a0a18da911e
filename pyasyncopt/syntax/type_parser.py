"""Reads types."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, cast

from pyasyncopt.ir.attributes import (
    DYNAMIC,
    AffineMapAttr,
    DictionaryAttr,
    IntegerAttr,
    OpaqueAttr,
    StridedLayoutAttr,
    StringAttr,
)
from pyasyncopt.ir.families import MEMREF_ELEMENT, VECTOR_ELEMENT, DialectAttr, DialectType
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.interning import cache
from pyasyncopt.ir.locations import Source
from pyasyncopt.ir.shaped import MemRefType, TensorType, UnrankedMemRefType, UnrankedTensorType, VectorType, is_memref
from pyasyncopt.ir.types import (
    FLOAT_TYPES,
    INDEX,
    NONE,
    ComplexType,
    FloatType,
    FunctionType,
    IndexType,
    IntegerType,
    OpaqueType,
    TupleType,
)
from pyasyncopt.syntax.lexer import BANG_NAME, INTEGER, KEYWORD
from pyasyncopt.syntax.symbol_parser import SymbolParser
from pyasyncopt.syntax.token_parser import old_spellings

if TYPE_CHECKING:
    from pyasyncopt.syntax.attribute_parser import AttributeParser

_MAX_INTEGER_WIDTH: Final = (1 << 24) - 1
_LONGEST_REMEMBERED: Final = 256
_COMPOSITE_KEYWORDS: Final = frozenset(["memref", "tensor", "vector", "complex", "tuple"])

# A file repeats a few types many times, so each is read once and then known by its text.
_one_token_types: Final[dict[str, Type]] = {"index": INDEX, "none": NONE, **FLOAT_TYPES}
_bracketed_types: Final[dict[str, Type]] = cache()


class TypeParser(SymbolParser):
    def __init__(self, source: Source, start: int, end: int, allow_unregistered: bool) -> None:
        super().__init__(source, start, end, allow_unregistered)
        self._local_types: dict[str, Type] = {}  # those whose text has its meaning only in this input

    def optional_attribute(self, type: Type | None = None) -> Attribute | None:
        raise NotImplementedError

    def type(self) -> Type:
        simple = _one_token_types.get(self.token)
        if simple is not None and (self.kind == KEYWORD or ord(self.text[self.end]) != ord("<")):
            self.advance()
            return simple
        if self.token == "(":
            return self.function_type()
        if ord(self.text[self.end]) != ord("<"):
            return self._one_token_type()
        return self._bracketed_type()

    def at_type(self) -> bool:
        token = self.token
        if self.kind == KEYWORD:
            return token in _one_token_types or token in _COMPOSITE_KEYWORDS or _signedness(token) != ""
        return self.kind == BANG_NAME or token == "("

    # types ::= type (`,` type)*
    def types(self) -> list[Type]:
        types = [self.type()]
        while self.accept(","):
            types.append(self.type())
        return types

    # parenthesized-types ::= `(` types? `)`
    def parenthesized_types(self) -> list[Type]:
        self.expect("(")
        if self.accept(")"):
            return []
        types = self.types()
        self.expect(")")
        return types

    # result-types ::= parenthesized-types | non-function-type
    def result_types(self) -> list[Type]:
        return self.parenthesized_types() if self.token == "(" else [self.type()]

    # function-type ::= parenthesized-types `->` result-types
    def function_type(self) -> FunctionType:
        self.enter()
        inputs = self.parenthesized_types()
        self.expect("->", "expected '->' in function type")
        results = self.result_types()
        self.leave()
        return FunctionType.get(inputs, results)

    def _one_token_type(self) -> Type:
        token, context_uses = self.token, self.context_uses
        type = self._new_type()
        if self.context_uses == context_uses and token not in _COMPOSITE_KEYWORDS and not _has_parameters(type):
            _one_token_types[token] = type
        return type

    def _bracketed_type(self) -> Type:
        text, start = self.text, self.start
        close = text.find(">", self.end, start + _LONGEST_REMEMBERED)
        while close >= 0:
            spelling = text[start : close + 1]
            known = _bracketed_types.get(spelling)
            # An alias definition has to count the aliases that it uses, so it takes no short cut past them.
            if known is None and not self.in_alias_definition:
                known = self._local_types.get(spelling)
                self.context_uses += 0 if known is None else 1
            if known is not None:
                self.seek(close + 1)
                return known
            close = text.find(">", close + 1, start + _LONGEST_REMEMBERED)
        context_uses = self.context_uses
        type = self._new_type()
        if self.start - start <= _LONGEST_REMEMBERED:
            spelling = text[start : self.start].rstrip()
            if spelling.endswith(">") and "//" not in spelling:
                (_bracketed_types if self.context_uses == context_uses else self._local_types)[spelling] = type
        return type

    def _new_type(self) -> Type:
        if self.kind == BANG_NAME:
            return self.extended_type()
        keyword, start = self.token, self.start
        if keyword not in _COMPOSITE_KEYWORDS:
            return self._integer_type()
        self.enter()
        self.advance()
        self.expect("<", f"expected '<' in {keyword} type")
        if keyword == "memref":
            type = self._memref_type(start)
        elif keyword == "tensor":
            type = self._tensor_type()
        elif keyword == "vector":
            type = self._vector_type(start)
        else:
            type = self._complex_type() if keyword == "complex" else self._tuple_type()
        self.leave()
        return type

    # integer-type ::= (`i` | `si` | `ui`) digit+
    def _integer_type(self) -> Type:
        signedness = _signedness(self.token)
        if not signedness:
            raise self.wrong_token("expected non-function type")
        digits = self.token[len(signedness) :].lstrip("0") or "0"
        if len(digits) > 10 or int(digits) >> 32:
            raise self.error("invalid integer width")
        if int(digits) > _MAX_INTEGER_WIDTH:
            raise self.error(f"integer bitwidth is limited to {_MAX_INTEGER_WIDTH} bits")
        self.advance()
        return IntegerType.get(int(digits), signedness)

    # complex-type ::= `complex` `<` type `>`
    def _complex_type(self) -> Type:
        element_start = self.start
        element = self.type()
        self.expect(">", "expected '>' in complex type")
        if not isinstance(element, (FloatType, IntegerType)):
            raise self.error_at(element_start, "invalid element type for complex")
        return ComplexType.get(element)

    # tuple-type ::= `tuple` `<` types? `>`
    def _tuple_type(self) -> Type:
        types = [] if self.token == ">" else self.types()
        self.expect(">", "expected '>' in tuple type")
        return TupleType.get(types)

    # vector-type ::= `vector` `<` ((size | `[` size `]`) `x`)* type `>`
    def _vector_type(self, start: int) -> Type:
        shape: list[int] = []
        scalable: list[bool] = []
        while self.kind == INTEGER or self.token == "[":
            scalable.append(self.accept("["))
            shape.append(self._size())
            if scalable[-1]:
                self.advance()
                if self.token != "]":
                    raise self.wrong_token("missing ']' closing scalable dimension")
            self._skip_to_next_dimension()
        element = self.type()
        self.expect(">", "expected '>' in vector type")
        if not isinstance(element, (IntegerType, IndexType, FloatType, OpaqueType)) and not _has(
            element, VECTOR_ELEMENT
        ):
            raise self.error_at(start, "failed to verify 'elementType': VectorElementTypeInterface instance")
        if 0 in shape:
            sizes = ", ".join([str(size) for size in shape])
            raise self.error_at(start, f"vector types must have positive constant sizes but got {sizes}")
        return VectorType.get(shape, element, scalable)

    # tensor-type ::= `tensor` `<` shape type (`,` attribute)? `>`
    def _tensor_type(self) -> Type:
        shape = self._shape()
        element_start = self.start
        element = self.type()
        encoding = self.optional_attribute() if self.accept(",") else None
        self.expect(">", "expected '>' in tensor type")
        if not _is_element(element) and not isinstance(element, DialectType):
            raise self.error_at(element_start, "invalid tensor element type")
        if shape is not None:
            return TensorType.get(shape, element, encoding)
        if encoding is not None:
            raise self.error("cannot apply encoding to unranked tensor")
        return UnrankedTensorType.get(element)

    # memref-type ::= `memref` `<` shape type (`,` layout)? (`,` memory-space)? `>`
    def _memref_type(self, start: int) -> Type:
        shape = self._shape()
        element_start = self.start
        element = self.type()
        if not _is_element(element) and not is_memref(element) and not _has(element, MEMREF_ELEMENT):
            raise self.error_at(element_start, "invalid memref element type")
        layout, space = (None, None) if self.accept(">") else self._layout_and_space(shape)
        if shape is not None:
            self._check_layout(layout, len(shape), start)
        if not (space is None or isinstance(space, (IntegerAttr, StringAttr, DictionaryAttr, DialectAttr, OpaqueAttr))):
            raise self.error_at(start, "unsupported memory space Attribute")
        if shape is None:
            return UnrankedMemRefType.get(element, space)
        return MemRefType.get(shape, element, layout, space)

    def _layout_and_space(self, shape: list[int] | None) -> tuple[Attribute | None, Attribute | None]:
        self.expect(",", "expected ',' or '>' in memref type")
        if self.token == ">":
            raise self.wrong_token("expected list element")
        layout: Attribute | None = None
        space: Attribute | None = None
        while True:
            old = old_spellings().read_strides(cast("AttributeParser", self), shape) if self.token == "offset" else None
            attribute = self.attribute() if old is None else old
            # Nothing says what a foreign attribute is, but only a layout has something after it.
            if isinstance(attribute, (AffineMapAttr, StridedLayoutAttr)) or (
                isinstance(attribute, OpaqueAttr) and self.token == ","
            ):
                if shape is None:
                    raise self.error("cannot have affine map for unranked memref type")
                if space is not None:
                    raise self.error("expected memory space to be last in memref type")
                layout = attribute
            elif space is not None:
                raise self.error("multiple memory spaces specified in memref type")
            else:
                space = attribute
            if not self.accept(","):
                self.expect(">", "expected ',' or '>'")
                return layout, space

    def _check_layout(self, layout: Attribute | None, rank: int, start: int) -> None:
        if isinstance(layout, AffineMapAttr) and layout.value.dim_count != rank:
            raise self.error_at(
                start, f"memref layout mismatch between rank and affine map: {rank} != {layout.value.dim_count}"
            )
        if isinstance(layout, StridedLayoutAttr) and len(layout.strides) != rank:
            raise self.error_at(start, "expected the number of strides to match the rank")

    # shape ::= `*` `x` | dimensions
    def _shape(self) -> list[int] | None:
        if self.token != "*":
            return self.dimensions()
        self._skip_to_next_dimension()
        return None

    # dimensions ::= ((size | `?`) `x`)*
    def dimensions(self, allow_dynamic: bool = True) -> list[int]:
        shape: list[int] = []
        while self.kind == INTEGER or self.token == "?":
            if self.token == "?" and not allow_dynamic:
                raise self.error("expected static shape")
            shape.append(DYNAMIC if self.token == "?" else self._size())
            self._skip_to_next_dimension()
        return shape

    # bare-dimensions ::= (size | `?`) (`x` (size | `?`))*
    def bare_dimensions(self) -> list[int]:
        shape: list[int] = []
        while True:
            shape.append(DYNAMIC if self.token == "?" else self._size())
            if self.text[self.end] != "x":
                self.advance()
                if self.kind != KEYWORD or not self.token.startswith("x"):
                    return shape
                self.seek(self.start + 1)
            else:
                self.seek(self.end + 1)

    def _size(self) -> int:
        """The value of the current token, which stays unconsumed."""
        if self.token.startswith("0x"):
            self.end = self.start + 1  # `0xf32` is no hexadecimal number here
            return 0
        if self.kind != INTEGER or self.integer_value().bit_length() > 63:
            raise self.error("invalid dimension")
        return self.integer_value()

    def _skip_to_next_dimension(self) -> None:
        """Consumes the current token and the `x` after it, which would be read as the start of a longer word."""
        if self.text[self.end] == "x":
            self.seek(self.end + 1)
            return
        self.advance()
        if self.kind != KEYWORD or not self.token.startswith("x"):
            raise self.wrong_token("expected 'x' in dimension list")
        self.seek(self.start + 1)


def _signedness(token: str) -> str:
    """The prefix of an integer type's name; nothing if `token` is no such name."""
    prefix = token.rstrip("0123456789")
    return prefix if prefix in ("i", "si", "ui") and prefix != token else ""


def _has_parameters(type: Type) -> bool:
    """Whether a dialect's parser may have looked past the name."""
    return isinstance(type, DialectType) and len(type.parameters) > 0


def _has(type: Type, trait: int) -> bool:
    return isinstance(type, DialectType) and type.definition.traits & trait != 0


def _is_element(type: Type) -> bool:
    """Whether both tensors and memrefs can hold it. A foreign type gets the benefit of the doubt."""
    return isinstance(type, (IntegerType, IndexType, FloatType, ComplexType, VectorType, OpaqueType))
