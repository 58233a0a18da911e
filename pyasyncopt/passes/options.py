"""Typed options, of passes and of the command, read as LLVM reads them."""

from __future__ import annotations

from typing import Final, final

BOOLEAN: Final = "boolean"
INTEGER: Final = "int"
UNSIGNED: Final = "uint"
REAL: Final = "number"  # finite, and not negative
STRING: Final = "string"
LIST: Final = "list"  # of strings, joined by commas

_TRUE: Final = ("", "1", "true", "True", "TRUE")
_FALSE: Final = ("0", "false", "False", "FALSE")


@final
class Option:
    """Values are kept as text, in one spelling each. `kind` is the default's, unless given."""

    def __init__(
        self, name: str, default: bool | int | str, summary: str, *, kind: str = "", choices: tuple[str, ...] = ()
    ) -> None:
        self.name = name
        self.default = str(default).lower() if isinstance(default, bool) else str(default)
        self.summary = summary
        self.kind = kind or (BOOLEAN if isinstance(default, bool) else INTEGER if isinstance(default, int) else STRING)
        self.choices = choices

    def read(self, text: str) -> str:
        """Raises `ValueError` if `text` is no value of this option."""
        if self.kind == BOOLEAN:
            if text not in _TRUE + _FALSE:
                raise self.refusal(f"'{text}' is invalid value for boolean argument! Try 0 or 1")
            return "true" if text in _TRUE else "false"
        if self.kind in (INTEGER, UNSIGNED):
            number = _integer(text)
            if number is None or not (0 if self.kind == UNSIGNED else -(2**63)) <= number < 2**63:
                raise self.refusal(f"'{text}' value invalid for {self.kind} argument!")
            return str(number)
        if self.kind == REAL and not _is_real(text):
            raise self.refusal(f"'{text}' value invalid for a number that is not negative!")
        if self.choices and text not in self.choices:
            raise self.refusal(f"Cannot find option named '{text}'! Try {' or '.join(self.choices)}")
        return text

    def refusal(self, reason: str) -> ValueError:
        return ValueError(f"for the {self.spelling} option: {reason}")

    @property
    def spelling(self) -> str:
        return ("-" if len(self.name) == 1 else "--") + self.name

    @property
    def placeholder(self) -> str:
        """What stands for the value in help."""
        return "" if self.kind == BOOLEAN else f"<{'|'.join(self.choices) or self.kind}>"


def _is_real(text: str) -> bool:
    try:
        return 0 <= float(text) < float("inf")
    except ValueError:
        return False


def _integer(text: str) -> int | None:
    digits = text.removeprefix("-")
    if not (digits.isascii() and digits.isalnum()):
        return None
    try:
        return int(text, 8 if digits.isdigit() and digits[0] == "0" else 0)
    except ValueError:
        return None
