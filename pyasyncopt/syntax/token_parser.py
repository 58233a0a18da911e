"""The first layer of the parser: single tokens, lists, errors and the nesting limit."""

from __future__ import annotations

from collections.abc import Callable, Container
from typing import TYPE_CHECKING, Final, TypeVar

from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.locations import Source
from pyasyncopt.syntax.lexer import END, INTEGER, KEYWORD, PUNCTUATION, STRING, SYMBOL_NAME, Lexer, unquote

if TYPE_CHECKING:
    from pyasyncopt.ir.interned import Attribute, Type
    from pyasyncopt.ir.operation import Block
    from pyasyncopt.syntax.old_spellings import OldSpellings

MAX_NESTING: Final = 512  # regions, types and attributes together; compiled recursion has no guard of its own
MAX_LITERAL_DIGITS: Final = 4000  # converting decimal digits takes quadratic time

_CLOSERS: Final = {"(": ")", "[": "]", "<": ">", "{": "}"}
_legacy_loaders: Final[list[Callable[[], OldSpellings]]] = []

T = TypeVar("T")


def register_legacy(load: Callable[[], OldSpellings]) -> None:
    """`load` is called only where today's reading fails."""
    _legacy_loaders.append(load)


def old_spellings() -> OldSpellings:
    return _legacy_loaders[-1]()


class TokenParser(Lexer):
    """Methods named `optional_*` and `accept` consume nothing where they do not match; the others raise."""

    def __init__(self, source: Source, start: int, end: int, allow_unregistered: bool) -> None:
        super().__init__(source, start, end)
        self.allow_unregistered = allow_unregistered
        self.depth = 0
        self.met_old_syntax = False
        self.once_upgraded: set[Callable[[Block], None]] = set()  # the last steps that this old file needs
        self.custom_op = ""  # the op whose own syntax is being read

    def type(self) -> Type:
        raise NotImplementedError

    def attribute(self, type: Type | None = None) -> Attribute:
        raise NotImplementedError

    def renamed_keyword(self, keyword: str, allowed: Container[str]) -> str | None:
        """The one of the `allowed` keywords that was once spelled `keyword`."""
        return old_spellings().renamed_keyword(self, keyword, allowed)

    def error(self, message: str) -> DiagnosticError:
        """An error at the current token."""
        return self.error_at(self._error_offset(), message)

    def wrong_token(self, message: str) -> DiagnosticError:
        """An error just past the last good token, where the missing one belongs."""
        text = self.text
        end = self._error_offset()
        while True:
            while end > 0 and text[end - 1] in " \t":
                end -= 1
            if end == 0:
                return self.error(message)
            if text[end - 1] not in "\n\r":
                return self.error_at(end, message)
            end -= 1
            comment = text.find("//", text.rfind("\n", 0, end) + 1, end)
            if comment >= 0:
                end = comment

    def custom_error(self, message: str, offset: int = -1) -> DiagnosticError:
        """An error of a dialect's own syntax, at `offset` or the current token. Inside an op it names the op."""
        prefix = f"custom op '{self.custom_op}' " if self.custom_op else ""
        return self.error_at(self.start if offset < 0 else offset, prefix + message)

    def _error_offset(self) -> int:
        return max(self.start - 1, 0) if self.kind == END else self.start

    def enter(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.error(f"nesting is deeper than the limit of {MAX_NESTING} levels")

    def leave(self) -> None:
        self.depth -= 1

    def accept(self, token: str) -> bool:
        """Consumes the punctuation or keyword `token` if it is next."""
        if self.token != token:
            return False
        self.advance()
        return True

    def expect(self, punctuation: str, message: str = "") -> None:
        if self.token != punctuation:
            raise self.wrong_token(message or f"expected '{punctuation}'")
        self.advance()

    def expect_keyword(self, keyword: str, context: str = "") -> None:
        if self.token != keyword:
            raise self.custom_error(f"expected '{keyword}'{context}")
        self.advance()

    def take(self) -> str:
        """Consumes the current token and gives its spelling."""
        token = self.token
        self.advance()
        return token

    def optional_keyword(self) -> str | None:
        return self.take() if self.kind == KEYWORD else None

    def keyword(self) -> str:
        if self.kind != KEYWORD:
            raise self.custom_error("expected valid keyword")
        return self.take()

    def optional_string(self) -> str | None:
        return unquote(self.take()) if self.kind == STRING else None

    def string(self) -> str:
        if self.kind != STRING:
            raise self.custom_error("expected string")
        return unquote(self.take())

    def optional_symbol_name(self) -> str | None:
        if self.kind != SYMBOL_NAME:
            return None
        name = self.take()[1:]
        return unquote(name) if name.startswith('"') else name

    def symbol_name(self) -> str:
        name = self.optional_symbol_name()
        if name is None:
            raise self.custom_error("expected valid '@'-identifier for symbol name")
        return name

    def integer_value(self) -> int:
        """The value of the current integer token, which stays unconsumed."""
        if len(self.token) > MAX_LITERAL_DIGITS:
            raise self.error(f"integer literal is longer than the limit of {MAX_LITERAL_DIGITS} digits")
        return int(self.token, 16) if self.token.startswith("0x") else int(self.token)

    def optional_integer(self, width: int = 64) -> int | None:
        """A signed integer of at most `width` bits; `true` and `false` count."""
        start = self.start
        if self.token == "true" or self.token == "false":
            return int(self.take() == "true")
        is_negative = self.accept("-")
        if self.kind != INTEGER:
            if is_negative:
                raise self.wrong_token("expected integer value")
            return None
        value = -self.integer_value() if is_negative else self.integer_value()
        self.advance()
        if not -(1 << (width - 1)) <= value < 1 << (width - 1):
            raise self.custom_error("integer value too large", start)
        return value

    def integer(self, width: int = 64) -> int:
        value = self.optional_integer(width)
        if value is None:
            raise self.custom_error("expected integer value")
        return value

    def open_list(self, opener: str, context: str = "") -> bool:
        """Consumes `opener`, and says whether an element follows. An empty list is consumed whole."""
        if self.token != opener:
            raise self.wrong_token(f"expected '{opener}'{context}")
        self.advance()
        return self.kind != PUNCTUATION or not self.accept(_CLOSERS[opener])

    def continue_list(self, closer: str, context: str = "") -> bool:
        """After an element: consumes a comma and says that another follows, or consumes `closer`."""
        if self.accept(","):
            return True
        if self.token != closer:
            raise self.wrong_token(f"expected '{closer}'{context}")
        self.advance()
        return False

    def separated(self, element: Callable[[], T]) -> list[T]:
        """element (`,` element)*"""
        elements = [element()]
        while self.accept(","):
            elements.append(element())
        return elements

    def delimited(self, opener: str, element: Callable[[], T], context: str = "") -> list[T]:
        """opener (element (`,` element)*)? closer"""
        elements: list[T] = []
        more = self.open_list(opener, context)
        while more:
            elements.append(element())
            more = self.continue_list(_CLOSERS[opener], context)
        return elements
