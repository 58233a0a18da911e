"""Assembly formats. One is tried on the compiler that will read it, so that the plugin holds none that fails."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Final

import pyasyncopt.extend  # noqa: F401 - defines the known directives
from pyasyncopt.dialects.builtin import DIALECT as BUILTIN
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.families import AttrDef
from pyasyncopt.ir.parameters import Declared
from pyasyncopt.syntax.format import format_of

_NAME: Final = r"\$(\w+)"
_LIST: Final = rf"custom<DynamicIndexList>\({_NAME}, ?{_NAME}"
_NO_TYPES: Final = r'(?:, ?"\{\}")?'
# The C++ overloads of `DynamicIndexList`, and the plugin's words for each.
_OVERLOADS: Final = {
    rf'{_LIST}{_NO_TYPES}(?:, ?"[^"]*::Square")?\)': r"custom<DynamicIndexList>($\1, $\2)",
    rf'{_LIST}{_NO_TYPES}, ?"[^"]*::Paren"\)': r'custom<DynamicIndexList>($\1, $\2, "(")',
    rf"{_LIST}, ?type\(\$\1\)\)": r"custom<TypedIndexList>($\1, $\2, type($\1))",
    rf"{_LIST}, ?{_NAME}\)": r"custom<ScalableIndexList>($\1, $\2, $\3)",
}
VALUES: Final = "a variadic operand"
TOKEN: Final = "a result of one known type"
_SIZES: Final = "DenseI64ArrayAttr"
# The arguments of each known directive, and what each name among them has to be. A property is given by its class.
_DIRECTIVES: Final = {
    "DynamicIndexList": (rf'{_NAME}, {_NAME}(?:, "\(")?', (VALUES, _SIZES)),
    "OptionalDynamicIndexList": (rf"{_NAME}, ?{_NAME}", (VALUES, _SIZES)),
    "TypedIndexList": (rf"{_NAME}, {_NAME}, type\(\$\w+\)", (VALUES, _SIZES)),
    "ScalableIndexList": (rf"{_NAME}, {_NAME}, {_NAME}", (VALUES, _SIZES, "DenseBoolArrayAttr")),
    "DimensionList": (_NAME, (_SIZES,)),
    "MNKDimensionList": (rf"{_NAME}, ?{_NAME}, ?{_NAME}", ("IntegerAttr",) * 3),
    "SymbolVisibility": (_NAME, ("StringAttr",)),
    "AsyncDependencies": (rf"type\({_NAME}\), ?{_NAME}", (TOKEN, VALUES)),
}


def tidy(syntax: str) -> str:
    """With one space between words, and none inside brackets. Literals stay as they are."""
    parts = syntax.split("`")
    for index in range(0, len(parts), 2):
        part = re.sub(r"\s+", " ", re.sub(r"//.*", "", parts[index]))
        parts[index] = re.sub(r"(?<=[(<]) | (?=[)>,^?])|(?<=[>\w]) (?=\((?:\$\w+|type\(\$\w+\))[,)])", "", part)
    return "`".join(parts).strip()


def check_family_format(syntax: str, parameters: Mapping[str, Declared]) -> None:
    """Raises ValueError for one that needs more than the format language."""
    AttrDef(BUILTIN, "", parameters=parameters, syntax=syntax).format()


@dataclass
class OpFormat:
    """An op's format in the plugin's words, with the groups and properties that its known directives name."""

    syntax: str
    index_lists: list[tuple[str, str]] = field(default_factory=list)
    arguments: list[tuple[str, str]] = field(default_factory=list)  # each name, and what it has to be
    token: str = ""
    dependencies: str = ""
    unknown_directive: str = ""


def read_op_format(text: str) -> OpFormat:
    format = OpFormat(tidy(text))
    for overload, words in _OVERLOADS.items():
        format.syntax = re.sub(overload, words, format.syntax)
    for use in re.finditer(r"custom ?< ?(\w+)", format.syntax):
        arguments, kinds = _DIRECTIVES.get(use[1], ("", ()))
        found = re.compile(rf">\({arguments}\)").match(format.syntax, use.end()) if kinds else None
        if found is None:
            format.unknown_directive = format.unknown_directive or use[1]
            continue
        format.arguments += zip(found.groups(), kinds, strict=True)
        if use[1].endswith("IndexList"):
            format.index_lists.append((found[1], found[2]))
        elif use[1] == "AsyncDependencies":
            format.token, format.dependencies = found.groups()
    return format


def op_format_fault(outline: OpDef, format: OpFormat) -> str:
    """Why an op that is declared like `outline` cannot have the `format`, or nothing."""
    if format.unknown_directive:
        return f"its syntax needs the C++ directive custom<{format.unknown_directive}>"
    outline.syntax = format.syntax
    try:
        format_of(outline)
    except ValueError as error:
        return "its syntax needs C++: " + str(error).partition("is wrong: ")[2]
    return ""
