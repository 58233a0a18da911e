"""Remembers the tokens that the lexer has met, by their characters packed into two numbers.

Most tokens of a file are repeats. Looking one up gives its kind and the same string as last time, already hashed: less
than half the work of scanning it and cutting out a new string.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

if TYPE_CHECKING:
    from mypy_extensions import i64

# Characters are renumbered so that each class of them is a range. White space is 0.
_WORD: Final = "-.$_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
_SIGILS: Final = "%!^@"
_SPACES: Final = " \t\r\n"
DASH: Final = 1
LAST_IN_WORD: Final = 66
LAST_SIGIL: Final = 70

LONGEST: Final = 18  # characters of seven bits in two numbers of 63
SLOTS: Final = 4093


def _renumbering() -> bytes:
    ranked = _WORD + _SIGILS
    ranked += "".join([chr(code) for code in range(128) if chr(code) not in ranked + _SPACES])
    return bytes([ranked.find(chr(code)) + 1 for code in range(256)])


_RENUMBERED: Final = _renumbering()


def codes_of(text: str) -> bytes:
    """One for each character. Any that is not ASCII counts as `?`."""
    return text.encode("ascii", "replace").translate(_RENUMBERED)


@final
class KnownToken:
    def __init__(self, low: i64, high: i64, kind: int, text: str) -> None:
        self.low = low
        self.high = high
        self.kind = kind
        self.text = text
        self.length = len(text)


TOKENS: Final[list[KnownToken]] = [KnownToken(0, 0, 0, "")] * SLOTS  # the latest token of each slot
