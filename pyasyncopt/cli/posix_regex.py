"""Compiles POSIX extended regular expressions with `re`, whose dialect differs in brackets and escapes."""

from __future__ import annotations

import re
import string
from typing import Final

_CLASSES: Final = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": re.escape(string.punctuation),
    "space": r" \t-\r",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}
_DIFFERENT: Final = re.compile(r"\\(?P<escaped>[^1-9])|\[(?P<negated>\^?)(?P<members>\]?(?:\[:\w+:\]|[^\]])*)\]")
_MEMBER: Final = re.compile(r"\[:(\w+):\]|[^-]")


def compile_posix(expression: str) -> re.Pattern[str]:
    """Raises `ValueError` if it is invalid."""
    try:
        return re.compile(_DIFFERENT.sub(_translate, expression), re.DOTALL)
    except (re.error, OverflowError) as error:
        raise ValueError(f"invalid regex: {getattr(error, 'msg', error)}") from None


def _translate(match: re.Match[str]) -> str:
    if match["escaped"]:
        return re.escape(match["escaped"])
    return f"[{match['negated']}{_MEMBER.sub(_translate_member, match['members'])}]"


def _translate_member(match: re.Match[str]) -> str:
    if not match[1]:
        return re.escape(match[0])
    if match[1] not in _CLASSES:
        raise re.error("invalid character class")
    return _CLASSES[match[1]]
