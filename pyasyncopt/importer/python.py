"""Lays out the plugin's Python. Whatever comes from the records enters it through `literal` or `Plugin.new_name`."""

from __future__ import annotations

import keyword
import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Final

from pyasyncopt import edit, extend

_WIDTH: Final = 120
_INDENT: Final = "    "
_HEAD: Final = '''"""A plugin for pyasyncopt, written by -import-dialect. Load it with -load-plugin, and edit it freely.

Each TODO marks something that only the dialect's C++ says.
"""
'''
DIALECTS: Final = "Dialects"
FAMILIES: Final = "Types, attributes and constraints"
OPS: Final = "Ops"


@dataclass(frozen=True)
class Nested:
    """`head item, item tail`, which is broken into lines where it is too long. Without a `tail` it is a prefix."""

    head: str
    items: tuple[Expression, ...]
    tail: str


@dataclass(frozen=True)
class Sentence:
    """A string that may be broken at its spaces."""

    text: str


Expression = str | Nested | Sentence


def literal(text: str) -> str:
    escaped = text.encode("unicode_escape").decode("ascii")
    return '"' + escaped.replace('"', '\\"') + '"'


def call(function: str, *arguments: Expression, **named: Expression | None) -> Nested:
    """Named arguments that are None or empty are left out."""
    keywords = [Nested(f"{name}=", (value,), "") for name, value in named.items() if value]
    return Nested(f"{function}(", (*arguments, *keywords), ")")


def listed(items: Iterable[Expression]) -> Nested:
    return Nested("[", tuple(items), "]")


def listed_if_any(items: Sequence[Expression]) -> Nested | None:
    return listed(items) if items else None


def table(entries: dict[str, Expression]) -> Nested | None:
    items = [Nested(f"{literal(key)}: ", (value,), "") for key, value in entries.items()]
    return Nested("{", tuple(items), "}") if items else None


def flat(expression: Expression) -> str:
    if isinstance(expression, Nested):
        return expression.head + ", ".join([flat(item) for item in expression.items]) + expression.tail
    return expression if isinstance(expression, str) else literal(expression.text)


def _filled(items: tuple[Expression, ...], indent: str) -> list[str]:
    lines = [f"{indent}{flat(items[0])},"]
    for item in items[1:]:
        if len(lines[-1]) + len(flat(item)) + 2 > _WIDTH:
            lines.append(f"{indent}{flat(item)},")
        else:
            lines[-1] += f" {flat(item)},"
    return lines


def _laid_out(prefix: str, expression: Expression, suffix: str, indent: str) -> list[str]:
    line = indent + prefix + flat(expression) + suffix
    if len(line) <= _WIDTH or isinstance(expression, str):
        return [line]
    if isinstance(expression, Sentence):
        room = max(_WIDTH - len(indent + prefix + suffix) - 4, 20)
        pieces = textwrap.wrap(
            expression.text, room, drop_whitespace=False, break_long_words=False, break_on_hyphens=False
        )
        lines = [indent + ("" if index else prefix) + literal(piece) for index, piece in enumerate(pieces or [""])]
        return [*lines[:-1], lines[-1] + suffix]
    if not expression.tail:
        return _laid_out(prefix + expression.head, expression.items[0], suffix, indent)
    if all(isinstance(item, str) and item.startswith('"') for item in expression.items) and len(expression.items) > 3:
        return [
            indent + prefix + expression.head,
            *_filled(expression.items, indent + _INDENT),
            indent + expression.tail + suffix,
        ]
    inner = [line for item in expression.items for line in _laid_out("", item, ",", indent + _INDENT)]
    return [indent + prefix + expression.head, *inner, indent + expression.tail + suffix]


class Plugin:
    def __init__(self) -> None:
        self._sections: dict[str, list[str]] = {DIALECTS: [], FAMILIES: [], OPS: []}
        self._taken = {*extend.__all__, *edit.__all__, "type"}
        self._next_numbers: dict[str, int] = {}
        self._defined: dict[tuple[str, str], str] = {}

    def new_name(self, hint: str, is_constant: bool = True) -> str:
        words = re.findall(r"[A-Za-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z])", "_", hint))
        stem = "_".join(words[:8])[:60]
        stem = stem if stem[:1].isalpha() else f"x_{stem}"
        name = stem = stem.upper() if is_constant else stem.lower()
        while name in self._taken or keyword.iskeyword(name):
            self._next_numbers[stem] = self._next_numbers.get(stem, 1) + 1
            name = f"{stem}_{self._next_numbers[stem]}"
        self._taken.add(name)
        return name

    def add(self, section: str, expression: Expression, name: str = "", todo: str = "") -> None:
        """A statement, under a comment if there is something `todo`."""
        lines = self._sections[section]
        if name and section == OPS and lines:
            lines.append("")
        comment = literal(f"TODO: {todo}")[1:-1]
        lines += textwrap.wrap(comment, _WIDTH, initial_indent="# ", subsequent_indent="# ") if todo else []
        lines += _laid_out(f"{name} = " if name else "", expression, "", "")

    def constant(self, hint: str, expression: Expression, todo: str = "") -> str:
        """The name of a constant for `expression`, which is defined once."""
        key = (flat(expression), todo)
        if key not in self._defined:
            self._defined[key] = self.new_name(hint)
            self.add(FAMILIES, expression, self._defined[key], todo)
        return self._defined[key]

    def text(self) -> str:
        body = "".join(
            [f"\n# {title}\n\n" + "\n".join(lines) + "\n" for title, lines in self._sections.items() if lines]
        )
        used = set(re.findall(r'"(?:[^"\\]|\\.)*"|#.*|(?<![\w.])(\w+)\b(?!=)', body))
        imports: list[str] = []
        for module in (edit, extend):
            names = [name for name in module.__all__ if name in used]
            used -= set(names)
            line = f"from {module.__name__} import {', '.join(names)}"
            if len(line) > _WIDTH:
                line = "\n".join([f"from {module.__name__} import (", *[f"{_INDENT}{name}," for name in names], ")"])
            imports += [line + "\n"] if names else []
        return _HEAD + "\n" + "".join(imports) + body
