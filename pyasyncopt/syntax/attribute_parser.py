"""Reads attributes."""

from __future__ import annotations

from typing import Final

from pyasyncopt.ir.attributes import (
    DYNAMIC,
    UNIT,
    AffineMapAttr,
    ArrayAttr,
    DictionaryAttr,
    DistinctAttr,
    IntegerSetAttr,
    StridedLayoutAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
    bool_attr,
)
from pyasyncopt.ir.constraints import AttrConstraint, TypeConstraint
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.locations import Source
from pyasyncopt.ir.types import NONE
from pyasyncopt.syntax.lexer import BANG_NAME, FLOAT, HASH_NAME, INTEGER, KEYWORD, STRING, SYMBOL_NAME, unquote
from pyasyncopt.syntax.location_parser import LocationParser

# MLIR leaves `array`, `strided` and `distinct` out of these, so that they can be keywords of an op's own syntax.
_OPTIONAL_ATTRIBUTE_STARTS: Final = frozenset(
    ["[", "{", "-", "true", "false", "unit", "loc", "affine_map", "affine_set", "dense", "dense_resource", "sparse"]
)


class AttributeParser(LocationParser):
    def __init__(self, source: Source, start: int, end: int, allow_unregistered: bool) -> None:
        super().__init__(source, start, end, allow_unregistered)
        self.repeated_attribute = ""  # a name that `attribute_dict` read and its dictionary already had
        self._distinct: dict[int, DistinctAttr] = {}

    def attribute(self, type: Type | None = None) -> Attribute:
        """Where the `type` of its value is given, the attribute is written without it."""
        kind = self.kind
        if kind in (INTEGER, FLOAT) or self.token == "-":
            return self.number_attribute(type)
        if kind == SYMBOL_NAME:
            return self.symbol_reference()
        self.enter()
        if kind == STRING:
            value = self.string()
            if type is None:
                type = self.type() if self.accept(":") else NONE
            attribute: Attribute = StringAttr.get(value, type)
        elif kind == HASH_NAME:
            attribute = self.extended_attribute(type)
        elif self.token == "[":
            attribute = self._array()
        elif self.token == "{":
            entries: dict[str, Attribute] = {}
            self.attribute_dict(entries)
            attribute = DictionaryAttr.get(entries)
        else:
            attribute = self._keyword_attribute(type)
        self.leave()
        return attribute

    def optional_attribute(self, type: Type | None = None) -> Attribute | None:
        kind = self.kind
        is_literal = kind in (INTEGER, FLOAT, STRING, SYMBOL_NAME, HASH_NAME)
        if is_literal or self.token in _OPTIONAL_ATTRIBUTE_STARTS or self.at_type():
            return self.attribute(type)
        return None

    def constrained_type(self, constraint: TypeConstraint) -> Type:
        """A type of the constraint's kind, which may be written without its mnemonic."""
        start = self.start
        family = constraint.family
        if family is not None and family.has_syntax and self.kind != BANG_NAME:
            self.enter()
            parameters = family.parse_parameters(self)
            self.leave()
            return family.get(*parameters)
        type = self.type()
        kind = constraint.kind
        if kind is not None and not kind.accepts(type):
            detail = f": expected {kind.summary}, but found '{type}'" if kind.summary else ""
            raise self.custom_error(f"invalid kind of type specified{detail}", start)
        return type

    def attribute_of_kind(self, constraint: AttrConstraint, type: Type | None = None) -> Attribute:
        """An attribute of the constraint's kind, which may be written without its mnemonic."""
        start, family = self.start, constraint.family
        if self.kind != HASH_NAME:
            if family is not None and family.has_syntax:
                self.enter()
                parameters = family.parse_parameters(self)
                self.leave()
                return family.get(*parameters)
            if constraint.array_of is not None:
                return self.dense_array_body(constraint.array_of)
        return self.check_kind(self.attribute(type), constraint, start)

    def check_kind(self, attribute: Attribute, constraint: AttrConstraint, start: int) -> Attribute:
        if not constraint.accepts(attribute) and not constraint.kind(attribute):
            raise self.custom_error("invalid kind of attribute specified", start)
        return attribute

    def _keyword_attribute(self, type: Type | None) -> Attribute:
        keyword = self.token
        if keyword == "array":
            return self.dense_array()
        if keyword == "true" or keyword == "false":
            return bool_attr(self.take() == "true")
        if self.at_type():
            return TypeAttr.get(self.type())
        if keyword == "dense":
            return self.dense_elements(type)
        if keyword == "affine_map" or keyword == "affine_set":
            return self._affine_attribute()
        if keyword == "strided":
            return self._strided_layout()
        if keyword == "loc":
            return self.location_attribute()
        if keyword == "sparse":
            return self.sparse_elements(type)
        if keyword == "dense_resource":
            return self.dense_resource(type)
        if keyword == "distinct":
            return self._distinct_attribute(type)
        self.expect("unit", "expected attribute value")
        return UNIT

    # array ::= `[` (attribute (`,` attribute)*)? `]`
    def _array(self) -> ArrayAttr:
        values: list[Attribute] = []
        more = self.open_list("[")
        while more:
            values.append(self.attribute())
            more = self.continue_until("]")
        return ArrayAttr.get(values)

    # attribute-dict ::= `{` (entry (`,` entry)*)? `}`
    # entry          ::= (bare-id | string) (`=` attribute)?
    def attribute_dict(self, into: dict[str, Attribute]) -> None:
        entries: dict[str, Attribute] = {} if into else into
        more = self.open_list("{", " in attribute dictionary")
        while more:
            if self.kind != KEYWORD and self.kind != STRING:
                raise self.wrong_token("expected attribute name")
            name = self.token if self.kind == KEYWORD else unquote(self.token)
            if not name:
                raise self.error("expected valid attribute name")
            if name in entries:
                raise self.error(f"duplicate key '{name}' in dictionary attribute")
            self.advance()
            entries[name] = self.attribute() if self.accept("=") else UNIT
            more = self.continue_list("}", " in attribute dictionary")
        if entries is not into:
            for name, value in entries.items():
                if name in into:
                    self.repeated_attribute = name
                into[name] = value

    # symbol-reference ::= symbol-name (`::` symbol-name)*
    def symbol_reference(self) -> SymbolRefAttr:
        root = self.symbol_name()
        nested: list[str] = []
        while self.token == ":":
            colon = self.start
            self.advance()
            if not self.accept(":"):
                self.seek(colon)
                break
            if self.kind != SYMBOL_NAME:
                raise self.error("expected nested symbol reference identifier")
            nested.append(self.symbol_name())
        return SymbolRefAttr.get(root, nested)

    # affine-attribute ::= `affine_map` `<` affine-map `>` | `affine_set` `<` integer-set `>`
    def _affine_attribute(self) -> Attribute:
        is_map = self.take() == "affine_map"
        noun = "affine map" if is_map else "integer set"
        self.expect("<", f"expected '<' in {noun}")
        attribute = AffineMapAttr.get(self.affine_map()) if is_map else IntegerSetAttr.get(self.integer_set())
        self.expect(">", f"expected '>' in {noun}")
        return attribute

    # strided-layout ::= `strided` `<` `[` (extent (`,` extent)*)? `]` (`,` `offset` `:` extent)? `>`
    def _strided_layout(self) -> StridedLayoutAttr:
        self.advance()
        self.expect("<", "expected '<' after 'strided'")
        strides = self.delimited("[", self.extent)
        offset = 0
        if not self.accept(">"):
            self.expect(",")
            self.expect("offset", "expected 'offset' after comma")
            self.expect(":", "expected ':' after 'offset'")
            offset = self.extent()
            self.expect(">")
        return StridedLayoutAttr.get(offset, strides)

    # extent ::= `?` | `-`? integer
    def extent(self) -> int:
        if self.accept("?"):
            return DYNAMIC
        start = self.start
        is_negative = self.accept("-")
        if self.kind != INTEGER or self.integer_value().bit_length() > 63:
            raise self.error_at(start, "expected a 64-bit signed integer or '?'")
        value = self.integer_value()
        self.advance()
        return -value if is_negative else value

    # distinct ::= `distinct` `[` integer `]` `<` attribute? `>`
    def _distinct_attribute(self, type: Type | None) -> DistinctAttr:
        start = self.start
        self.advance()
        self.expect("[", "expected '[' after 'distinct'")
        if self.kind != INTEGER:
            raise self.wrong_token("expected distinct ID")
        number = self.integer_value()
        self.advance()
        if number.bit_length() > 64:
            raise self.error("expected an unsigned 64-bit integer")
        self.expect("]", "expected ']' to close distinct ID")
        self.expect("<", "expected '<' after distinct ID")
        try:
            referenced = UNIT if self.token == ">" else self.attribute(type)
        except DiagnosticError as failure:
            raise self.also(failure, self.error("expected attribute")) from None
        self.expect(">", "expected '>' to close distinct attribute")
        self.context_uses += 1
        distinct = self._distinct.setdefault(number, DistinctAttr(referenced))
        if distinct.referenced is not referenced:
            raise self.error_at(
                start, f"referenced attribute does not match previous definition: {distinct.referenced}"
            )
        return distinct
