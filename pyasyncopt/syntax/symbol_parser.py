"""Reads what starts with `!` or `#`: aliases, and the types and attributes of dialects, known or not."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, cast, final

from pyasyncopt.ir.attributes import OpaqueAttr, TypeAttr
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.dialect import Dialect, find_dialect, find_foreign_syntax, foreign_dialects, needs_no_flag
from pyasyncopt.ir.families import AS_TEXT, AttrDef, DialectAttr, Family, Parameters
from pyasyncopt.ir.interned import NESTED_MARK, WITH_TYPE, Attribute, Spelling, Type
from pyasyncopt.ir.locations import Source
from pyasyncopt.ir.quoting import evenly_spaced, quote
from pyasyncopt.ir.types import NONE, OpaqueType
from pyasyncopt.syntax.affine_parser import AffineParser
from pyasyncopt.syntax.growth import MAX_GROWTH, Growth
from pyasyncopt.syntax.lexer import BANG_NAME, KEYWORD
from pyasyncopt.syntax.token_parser import MAX_NESTING, old_spellings

if TYPE_CHECKING:
    from pyasyncopt.syntax.attribute_parser import AttributeParser

_OPENERS: Final = {">": "<", "]": "[", ")": "(", "}": "{"}
_UNREGISTERED: Final = (
    "created with unregistered dialect. If this is intended, please call allowUnregisteredDialects() on the "
    "MLIRContext, or use -allow-unregistered-dialect with the MLIR opt tool used"
)


@final
class _Alias:
    """`depth` is that of the text with every alias in it written out. A type is held as a `TypeAttr`."""

    def __init__(self, value: Attribute, growth: Growth, depth: int) -> None:
        self.value = value
        self.growth = growth
        self.depth = depth


@final
class _DialectSymbol:
    """The parts of `!dialect.body` or `!dialect<body>`, as offsets. Errors about the whole point at `anchor`."""

    def __init__(self, dialect: str, anchor: int, body_start: int, body_end: int, end: int) -> None:
        self.dialect = dialect
        self.anchor = anchor
        self.body_start = body_start
        self.body_end = body_end
        self.end = end


@final
class _Marking(Spelling):
    """Writes a mark for each type and attribute, and adds them to `nested`."""

    def __init__(self, nested: list[Attribute]) -> None:
        super().__init__()
        self.nested = nested

    def of_type(self, type: Type) -> str:
        return self.of_attribute(TypeAttr.get(type))

    def of_attribute(self, attribute: Attribute, elision: int = WITH_TYPE) -> str:
        self.nested.append(attribute)
        return NESTED_MARK


class SymbolParser(AffineParser):
    def __init__(self, source: Source, start: int, end: int, allow_unregistered: bool) -> None:
        super().__init__(source, start, end, allow_unregistered)
        self.aliases: dict[str, _Alias] = {}  # by name, sigil included
        self.in_alias_definition = False
        self.context_uses = 0  # counts what was read that could mean something else in another input
        self._growth = Growth()
        self._used_depth = 0
        self._memories: dict[Family, dict[Any, Any]] = {}
        self._bracket_ends: dict[int, int] = {}  # so that nested bodies are scanned once, not once a level
        self._misfits: set[int] = set()  # so that the syntax of a nested foreign attribute fails only once

    def memory_of(self, family: Family) -> dict[Any, Any]:
        """Where a family keeps what holds in this input only, such as the bodies of named structs."""
        self.context_uses += 1
        return self._memories.setdefault(family, {})

    # alias-definition ::= `#` name `=` attribute | `!` name `=` type
    def alias_definition(self) -> None:
        name, start, is_type = self.token, self.start, self.kind == BANG_NAME
        noun = "type" if is_type else "attribute"
        if name in self.aliases:
            raise self.error(f"redefinition of {noun} alias id '{name[1:]}'")
        if "." in name:
            raise self.error(f"{noun} names with a '.' are reserved for dialect-defined names")
        self.advance()
        self.expect("=", f"expected '=' in {noun} alias definition")
        self.in_alias_definition = True
        self._growth, self._used_depth = Growth(), 0
        value = TypeAttr.get(self._aliased_type()) if is_type else self.attribute()
        self.in_alias_definition = False
        self._growth.add(Growth(self.start - start))
        if not self._growth.settle(value, MAX_GROWTH + len(self.text)):
            raise self.error_at(start, f"alias expands to more than the limit of {MAX_GROWTH} characters")
        if self._used_depth > MAX_NESTING:
            raise self.error_at(start, f"nesting is deeper than the limit of {MAX_NESTING} levels")
        self.aliases[name] = _Alias(value, self._growth, self._used_depth)

    def _aliased_type(self) -> Type:
        old = old_spellings().read_type_alias(self) if self.token == "type" else None
        return self.type() if old is None else old

    def _use_alias(self, alias: _Alias) -> Attribute:
        self.context_uses += 1
        if self.in_alias_definition:
            self._growth.add(alias.growth)
            self._used_depth = max(self._used_depth, self._levels_above(alias) + alias.depth)
        return alias.value

    def _levels_above(self, alias: _Alias) -> int:
        """A link from one node of debug information to the next takes the parser three levels, and counts as one."""
        is_node = isinstance(alias.value, DialectAttr) and alias.value.definition.alias != ""
        return max(self.depth - 2, 1) if is_node else self.depth

    def _at_alias(self) -> bool:
        return "." not in self.token and self.text[self.end] != "<"

    def _alias(self) -> Attribute:
        name = self.take()
        alias = self.aliases.get(name)
        if alias is None:
            raise self.wrong_token(f"undefined symbol alias id '{name[1:]}'")
        return self._use_alias(alias)

    # extended-type ::= `!` alias | `!` dialect `.` name body? | `!` dialect body
    def extended_type(self) -> Type:
        if self._at_alias():
            return cast(TypeAttr, self._alias()).value
        symbol = self._dialect_symbol()
        dialect = find_dialect(symbol.dialect)
        if dialect is not None and (dialect.types or not dialect.partial):
            self.seek(symbol.body_start)
            definition = dialect.types.get(self.token)
            if definition is not None:
                return definition.get(*self._parameters(definition, symbol))
            if not dialect.partial:
                old = old_spellings().read_retired_type(cast("AttributeParser", self), dialect)
                if old is None:
                    raise self._unknown_type(dialect)
                self.seek(symbol.end)
                return old
        if not self._admits(symbol):
            spelling = f'!{quote(symbol.dialect)}<"{self.text[symbol.body_start : symbol.body_end]}">'
            raise self.error_at(symbol.anchor, f"`{spelling}` type {_UNREGISTERED}")
        nested: list[Attribute] = []
        return OpaqueType.get(symbol.dialect, self._opaque_body(symbol, nested), nested)

    # extended-attribute ::= `#` alias | (`#` dialect `.` name body? | `#` dialect body) (`:` type)?
    def extended_attribute(self, expected: Type | None) -> Attribute:
        start = self.start
        attribute = self._alias() if self._at_alias() else self._dialect_attribute(expected or NONE)
        if expected is not None:
            actual = attribute.value_type()
            if actual is not None and actual is not expected:
                raise self.error_at(
                    start, f"attribute type different than expected: expected '{expected}', but got '{actual}'"
                )
        return attribute

    def _dialect_attribute(self, type: Type) -> Attribute:
        symbol = self._dialect_symbol()
        self.seek(symbol.end)
        if self.accept(":"):
            type = self.type()
            symbol.end = self.start
        dialect = find_dialect(symbol.dialect)
        if dialect is not None and (dialect.attributes or not dialect.partial):
            self.seek(symbol.body_start)
            definition = dialect.attributes.get(self.token)
            if definition is not None and definition.syntax == AS_TEXT:
                return self._text_attribute(definition, symbol, type)
            if definition is not None:
                return definition.get(*self._parameters(definition, symbol, type))
            old = old_spellings().read_retired_attribute(cast("AttributeParser", self), dialect)
            if old is not None:
                self.seek(symbol.end)
                return old
            if not dialect.partial:
                raise self._unknown_attribute(dialect)
        if not self._admits(symbol):
            spelling = f'#{quote(symbol.dialect)}<"{self.text[symbol.body_start : symbol.body_end]}">'
            raise self.error_at(symbol.anchor, f"{spelling} : '{type}' attribute {_UNREGISTERED}")
        syntax = self._foreign_syntax(symbol)
        nested: list[Attribute] = []
        body = None if syntax is None else self._respelled(syntax, symbol, nested)
        if syntax is None or body is None:
            return OpaqueAttr.get(symbol.dialect, self._opaque_body(symbol, nested), type, nested)
        attribute = OpaqueAttr.get(symbol.dialect, syntax.mnemonic + body, type, nested)
        attribute.alias_stem = syntax.alias_stem(attribute)
        return attribute

    def _text_attribute(self, definition: AttrDef, symbol: _DialectSymbol, type: Type) -> Attribute:
        """Of a family that is kept as text. The parser stands at the mnemonic."""
        syntax, body_start = self._foreign_syntax(symbol), self.end
        nested: list[Attribute] = []
        body = None if syntax is None else self._respelled(syntax, symbol, nested)
        if body is None:
            symbol.body_start = body_start
            body = self._opaque_body(symbol, nested)
        if type is not NONE:
            return definition.get(body, tuple(nested), type)
        return definition.get(body, tuple(nested)) if body else definition.get()

    def _foreign_syntax(self, symbol: _DialectSymbol) -> AttrDef | None:
        if symbol.body_start in self._misfits:
            return None
        mnemonic = self.text[symbol.body_start : self._identifier_end(symbol.body_start, True)]
        return find_foreign_syntax(symbol.dialect, mnemonic)

    def _respelled(self, syntax: AttrDef, symbol: _DialectSymbol, nested: list[Attribute]) -> str | None:
        """As `_opaque_body`, after the mnemonic and in mlir-opt's spelling. None if the text does not fit."""
        depth = self.depth
        try:
            self.seek(symbol.body_start)
            parameters = self._parameters(syntax, symbol)
        except DiagnosticError:
            self.depth = depth
            self._misfits.add(symbol.body_start)
            return None
        return syntax.spell_parameters(parameters, _Marking(nested))

    def _parameters(self, definition: Family, symbol: _DialectSymbol, type: Type = NONE) -> Parameters:
        if definition.syntax == AS_TEXT:
            symbol.body_start = self.end
            return self._text_parameters(symbol)
        custom_op, self.custom_op = self.custom_op, ""
        self.enter()
        self.advance()
        try:
            parameters = definition.parse_parameters(cast("AttributeParser", self), type)
        finally:
            self.custom_op = custom_op
        self.leave()
        self.seek(symbol.end)
        return parameters

    def bracketed_text(self) -> Parameters:
        """The parameters of a family that is kept as text, where its mnemonic is left out."""
        if self.token != "<":
            raise self.custom_error("expected '<', or the name of the dialect and the mnemonic")
        start = self.start
        end = self._body_end(start)
        return self._text_parameters(_DialectSymbol("", start, start, end, end))

    def _text_parameters(self, symbol: _DialectSymbol) -> Parameters:
        nested: list[Attribute] = []
        body = self._opaque_body(symbol, nested)
        return (body, tuple(nested)) if body else ()

    def _unknown_type(self, dialect: Dialect) -> DiagnosticError:
        if not dialect.types:
            return self.error_at(self.start, f"dialect '{dialect.name}' provides no type parsing hook")
        if self.kind != KEYWORD:
            return self.error_at(self.start, "expected valid keyword")
        if dialect.builtin_type_inside and cast("AttributeParser", self).at_type():
            return self.error(dialect.builtin_type_inside)
        return self.error(dialect.unknown_type.format(self.token))

    def _unknown_attribute(self, dialect: Dialect) -> DiagnosticError:
        if not dialect.attributes:
            return self.error_at(self.start, f"dialect '{dialect.name}' provides no attribute parsing hook")
        if self.kind != KEYWORD:
            return self.error_at(self.start, "expected valid keyword")
        return self.error(f"unknown attribute `{self.token}` in dialect `{dialect.name}`")

    def _admits(self, symbol: _DialectSymbol) -> bool:
        if not symbol.dialect.replace("$", "_").isidentifier() or symbol.dialect.startswith("$"):
            raise self.error_at(symbol.anchor, f"invalid dialect namespace '{quote(symbol.dialect)}'")
        self.context_uses += 1
        return self.allow_unregistered or needs_no_flag(symbol.dialect)

    def _dialect_symbol(self) -> _DialectSymbol:
        start, name_end = self.start, self.end
        dialect, dot, _ = self.token[1:].partition(".")
        end = self._body_end(name_end) if self.text[name_end] == "<" else name_end
        if not dot:
            return _DialectSymbol(dialect, start, name_end + 1, end - 1, end)
        body_start = start + len(dialect) + 2
        return _DialectSymbol(dialect, body_start, body_start, end, end)

    def _body_end(self, offset: int) -> int:
        """The offset past the `>` that closes the `<` at `offset`. Between them only brackets and strings count."""
        if offset in self._bracket_ends:
            return self._bracket_ends[offset]
        text = self.text
        self.seek(offset)
        open_brackets: list[int] = []
        while True:
            character = text[offset]
            offset += 1
            if character in "<[({":
                open_brackets.append(offset - 1)
            elif character in ">])}\0":
                innermost = open_brackets.pop()
                if text[innermost] != _OPENERS.get(character):
                    raise self.error(f"unbalanced '{text[innermost]}' character in pretty dialect name")
                if not open_brackets:
                    return offset
                self._bracket_ends[innermost] = offset
            elif character == "-" and text[offset] == ">":
                offset += 1
            elif character == '"':
                self.seek(offset - 1)
                offset = self.end

    def _opaque_body(self, symbol: _DialectSymbol, nested: list[Attribute]) -> str:
        """The body's text, with a mark in place of each thing that only this input can resolve.

        Alias definitions are not printed and distinct attributes are renumbered, so the text alone would lose them.
        """
        text = self.text
        pieces: list[str] = []
        copied = offset = symbol.body_start
        while offset < symbol.body_end:
            character, end = text[offset], offset + 1
            found: Attribute | None = None
            if character == '"':
                end = self._string_end(offset)
            elif character == "#" or character == "!":
                end = self._identifier_end(end, True)
                alias = self.aliases.get(text[offset:end])
                if alias is not None and text[end] != "<":
                    found = self._use_alias(alias)
            elif character == "d" and text.startswith("distinct[", offset) and text[offset - 1] in "<[(,=: ":
                self.seek(offset)
                found = self.attribute()
                end = self.start
            if found is not None:
                pieces.append(text[copied:offset])
                nested.append(found)
                copied = end
            offset = end
        pieces.append(text[copied : symbol.body_end])
        self.seek(symbol.end)
        body = NESTED_MARK.join(pieces)
        # mlir-opt parses the bodies in its own dialects, so white space tells no two of them apart.
        return evenly_spaced(body) if symbol.dialect in foreign_dialects else body
