"""Cuts text into tokens, one at a time."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.ir.diagnostics import DiagnosticError, error_at
from pyasyncopt.ir.locations import Source, SourceOffset
from pyasyncopt.ir.quoting import from_bytes, to_bytes
from pyasyncopt.syntax.token_memo import DASH, LAST_IN_WORD, LAST_SIGIL, LONGEST, SLOTS, TOKENS, KnownToken, codes_of

if TYPE_CHECKING:
    from mypy_extensions import i64

END: Final = 0
PUNCTUATION: Final = 1
KEYWORD: Final = 2  # any bare identifier, type names included
INTEGER: Final = 3
FLOAT: Final = 4
STRING: Final = 5
VALUE_NAME: Final = 6  # %x
BLOCK_NAME: Final = 7  # ^x
SYMBOL_NAME: Final = 8  # @x
HASH_NAME: Final = 9  # #x
BANG_NAME: Final = 10  # !x

_SINGLE_CHARACTER_TOKENS: Final = "(){}[]<>,:=+*?|-/"
_PLAIN_PUNCTUATION: Final = frozenset([*"(){}[]<>,:=+*|-", "->"])
_KEPT_BITS: Final = (1 << 56) - 1


def is_digit(code: int) -> bool:
    return ord("0") <= code <= ord("9")


def is_hex_digit(code: int) -> bool:
    return is_digit(code) or ord("a") <= code <= ord("f") or ord("A") <= code <= ord("F")


class Lexer:
    """Stands on one token: its `kind`, its spelling `token`, and its offsets `start` and `end` in `text`.

    `text` is the part of the source that is being read, ended by a NUL so that no loop needs a bounds check.
    """

    def __init__(self, source: Source, start: int, end: int) -> None:
        self.source = source
        self.base = start
        self.text = source.terminated if end - start == source.length else source.terminated[start:end] + "\0"
        self._codes = codes_of(self.text)
        self.kind = END
        self.token = ""
        self.start = 0
        self.end = 0

    def location(self, offset: int) -> SourceOffset:
        return SourceOffset(self.source, self.base + offset)

    def error_at(self, offset: int, message: str) -> DiagnosticError:
        return error_at(self.location(offset), message)

    def seek(self, offset: int) -> None:
        """Moves to the token at or after `offset`."""
        self.end = offset
        self.advance()

    def advance(self) -> None:
        """The key of a word is all its characters, and that of punctuation its first two."""
        codes = self._codes
        start: i64 = self.end
        low: i64 = codes[start]
        while low == 0:
            start += 1
            low = codes[start]
        high: i64 = 0
        end: i64 = start + 1
        if DASH < low <= LAST_SIGIL:
            code: i64 = codes[end]
            while 0 < code <= LAST_IN_WORD:
                high = (high & _KEPT_BITS) << 7 | low >> 56
                low = (low & _KEPT_BITS) << 7 | code
                end += 1
                code = codes[end]
        elif end < len(codes):
            low = low << 7 | codes[end]
        slot: i64 = (low ^ high) % SLOTS
        known = TOKENS[slot]
        if known.low == low and known.high == high and end - start <= LONGEST:
            self.kind = known.kind
            self.token = known.text
            self.start = start
            self.end = self.start + known.length
            return
        self._scan()
        if self.start == start and self._is_told_by_its_key(end):
            TOKENS[slot] = KnownToken(low, high, self.kind, self.token)

    def _is_told_by_its_key(self, word_end: int) -> bool:
        if self.kind == PUNCTUATION:
            return self.token in _PLAIN_PUNCTUATION and not (self.token == "{" and self.text[self.end] == "-")
        return self.end == word_end and self.end - self.start <= LONGEST

    def _scan(self) -> None:
        text = self.text
        start = self.end
        code = ord(text[start])
        while code <= ord(" ") or code == ord("/"):
            if code == ord(" ") or code == ord("\n") or code == ord("\t") or code == ord("\r"):
                start += 1
            elif code == ord("/") and ord(text[start + 1]) == ord("/"):
                start = self._comment_end(start)
            elif code == 0 and start < len(text) - 1:
                start += 1
            else:
                break
            code = ord(text[start])

        if code == ord("%"):
            self.kind = VALUE_NAME
            end = self._suffix_end(start, "invalid SSA name")
        elif ord("a") <= code <= ord("z") or ord("A") <= code <= ord("Z") or code == ord("_"):
            self.kind = KEYWORD
            end = self._identifier_end(start + 1, False)
        else:
            end = self._rarer_token_end(start, code)
        self.start = start
        self.end = end
        self.token = text[start:end]

    def _rarer_token_end(self, start: int, code: int) -> int:
        text = self.text
        if code == ord("!"):
            self.kind = BANG_NAME
            return self._suffix_end(start, "invalid type identifier")
        if is_digit(code):
            return self._number_end(start)
        if code == ord('"'):
            self.kind = STRING
            return self._string_end(start)
        if code == ord("@"):
            self.kind = SYMBOL_NAME
            return self._symbol_end(start)
        if code == ord("^"):
            self.kind = BLOCK_NAME
            return self._suffix_end(start, "invalid block name")
        if code == 0:
            self.kind = END
            return start
        self.kind = PUNCTUATION
        following = ord(text[start + 1])
        if code == ord("-") and following == ord(">"):
            return start + 2
        if following == ord("-") and text[start : start + 3] in ("{-#", "#-}"):
            return start + 3
        if code == ord("#"):
            self.kind = HASH_NAME
            return self._suffix_end(start, "invalid attribute name")
        if code == ord("."):
            if text[start : start + 3] != "...":
                raise self.error_at(start + 1, "expected three consecutive dots for an ellipsis")
            return start + 3
        if text[start] not in _SINGLE_CHARACTER_TOKENS:
            raise self.error_at(start, "unexpected character")
        return start + 1

    def _comment_end(self, start: int) -> int:
        end = self.text.find("\n", start)
        if end < 0:
            end = len(self.text) - 1
        carriage_return = self.text.find("\r", start, end)
        return end if carriage_return < 0 else carriage_return

    def _identifier_end(self, end: int, takes_dashes: bool) -> int:
        text = self.text
        while True:
            code = ord(text[end])
            if not (
                ord("a") <= code <= ord("z")
                or ord("0") <= code <= ord("9")
                or code == ord(".")
                or code == ord("_")
                or ord("A") <= code <= ord("Z")
                or code == ord("$")
                or (takes_dashes and code == ord("-"))
            ):
                return end
            end += 1

    def _digits_end(self, end: int) -> int:
        while is_digit(ord(self.text[end])):
            end += 1
        return end

    # suffix-id ::= digit+ | (letter | [$._-]) (letter | digit | [$._-])*
    def _suffix_end(self, start: int, complaint: str) -> int:
        if is_digit(ord(self.text[start + 1])):
            return self._digits_end(start + 1)
        end = self._identifier_end(start + 1, True)
        if end == start + 1:
            raise self.error_at(start, complaint)
        return end

    # symbol-ref-id ::= `@` (bare-id | string-literal)
    def _symbol_end(self, start: int) -> int:
        first = self.text[start + 1]
        if first == '"':
            return self._string_end(start + 1)
        if not (first.isascii() and first.isidentifier()):
            raise self.error_at(start + 1, "@ identifier expected to start with letter or '_'")
        return self._identifier_end(start + 1, False)

    # integer-literal ::= digit+ | `0x` hex-digit+
    # float-literal   ::= digit+ `.` digit* ([eE] [-+]? digit+)?
    def _number_end(self, start: int) -> int:
        text = self.text
        self.kind = INTEGER
        if text[start] == "0" and text[start + 1] == "x" and is_hex_digit(ord(text[start + 2])):
            end = start + 3
            while is_hex_digit(ord(text[end])):
                end += 1
            return end
        end = self._digits_end(start)
        if text[end] != ".":
            return end
        self.kind = FLOAT
        end = self._digits_end(end + 1)
        if text[end] in "eE":
            digits = end + 2 if text[end + 1] in "+-" else end + 1
            if is_digit(ord(text[digits])):
                return self._digits_end(digits)
        return end

    def _string_end(self, start: int) -> int:
        text = self.text
        end = start + 1
        while True:
            code = ord(text[end])
            if code == ord('"'):
                return end + 1
            if ord("\n") <= code <= ord("\f") or end == len(text) - 1:
                raise self.error_at(end, "expected '\"' in string literal")
            if code != ord("\\"):
                end += 1
            elif text[end + 1] in '"\\nt':
                end += 2
            elif is_hex_digit(ord(text[end + 1])) and is_hex_digit(ord(text[end + 2])):
                end += 3
            else:
                raise self.error_at(end, "unknown escape in string literal")


_ESCAPES: Final = {ord("n"): ord("\n"), ord("t"): ord("\t"), ord('"'): ord('"'), ord("\\"): ord("\\")}


def unquote(literal: str) -> str:
    """The value of a string token."""
    if "\\" not in literal:
        return literal[1:-1]
    data, value, index = to_bytes(literal[1:-1]), bytearray(), 0
    while index < len(data):
        if data[index] != ord("\\"):
            value.append(data[index])
            index += 1
        elif data[index + 1] in _ESCAPES:
            value.append(_ESCAPES[data[index + 1]])
            index += 2
        else:
            value.append(int(data[index + 1 : index + 3], 16))
            index += 3
    return from_bytes(bytes(value))
