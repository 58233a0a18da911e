"""Assembly formats. One is tried on the compiler that will read it, so that the plugin holds none that fails."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Final

import pyasyncopt.dialects.common.directives  # noqa: F401 - defines those that are known
from pyasyncopt.dialects.builtin import DIALECT as BUILTIN
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.families import AttrDef
from pyasyncopt.ir.parameters import Declared
from pyasyncopt.syntax.format import format_of

_NAME: Final = r"\$(\w+)"
_INDEX_LIST: Final = rf'custom<(Optional)?DynamicIndexList>\({_NAME}, ?{_NAME}(?:, ?"[^"]*::(Paren|Square)")?\)'
_DEPENDENCIES: Final = rf"custom<AsyncDependencies>\(type\({_NAME}\), ?{_NAME}\)"
_DIMENSIONS: Final = rf"custom<DimensionList>\({_NAME}\)"


def tidy(syntax: str) -> str:
    """With one space between words, and none inside brackets. Literals stay as they are."""
    parts = syntax.split("`")
    for index in range(0, len(parts), 2):
        part = re.sub(r"\s+", " ", re.sub(r"//.*", "", parts[index]))
        parts[index] = re.sub(r"(?<=[(<]) | (?=[)>,^?])|(?<=[>\w]) (?=\((?:\$\w+|type\(\$\w+\))[,)])", "", part)
    return "`".join(parts).strip()


def check_family_format(syntax: str, parameters: Mapping[str, Declared]) -> None:
    """Raises ValueError for one that needs more than the format language."""
    AttrDef(BUILTIN, "", None, None, parameters, syntax, "", "", 0, "").format()


@dataclass
class OpFormat:
    """An op's format in the plugin's words, with the groups and properties that its known directives name."""

    syntax: str
    index_lists: list[tuple[str, str]] = field(default_factory=list)
    dimension_lists: list[str] = field(default_factory=list)
    token: str = ""
    dependencies: str = ""
    unknown_directive: str = ""


def read_op_format(text: str) -> OpFormat:
    format = OpFormat(tidy(text))

    def index_list(found: re.Match[str]) -> str:
        format.index_lists.append((found[2], found[3]))
        opener = ', "("' if found[4] == "Paren" else ""
        return f"custom<{found[1] or ''}DynamicIndexList>(${found[2]}, ${found[3]}{opener})"

    format.dimension_lists = re.findall(_DIMENSIONS, format.syntax)
    if found := re.search(_DEPENDENCIES, format.syntax):
        format.token, format.dependencies = found.groups()
    others = re.sub(f"{_INDEX_LIST}|{_DEPENDENCIES}|{_DIMENSIONS}", "", format.syntax)
    format.unknown_directive = next(iter(re.findall(r"custom ?< ?(\w+)", others)), "")
    format.syntax = re.sub(_INDEX_LIST, index_list, format.syntax)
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
