"""Recognizes the C++ that ODS's own classes generate for types and values."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Final

from pyasyncopt.ir.types import FLOAT_TYPES

_CONTEXT: Final = r"(?:\$_ctxt|\$_(?:builder|self)\.getContext\(\))"
_SIMPLE_CLASSES: Final = {
    "BFloat16Type": "bf16",
    "FloatTF32Type": "tf32",
    "IndexType": "index",
    "NoneType": "none",
    **{f"Float{name[1:]}Type": name for name in FLOAT_TYPES if name.startswith("f")},
}


def plain(cpp: str) -> str:
    """Without white space, casts of `$_self`, and the namespaces that go without saying."""
    cpp = re.sub(r"(?<![\w>])(::)?((mlir|llvm)::)+|(?<![\w>])::", "", re.sub(r"\s+", "", cpp))
    return re.sub(r"\bcast<[\w:]+>\(\$_self\)|\$_self\.cast<[\w:]+>\(\)", "$_self", cpp).rstrip(";")


def simple_type(class_name: str) -> str:
    """The text of the one type of a builtin class, or nothing."""
    return _SIMPLE_CLASSES.get(class_name, "")


def built_type(builder: str, spelling_of_class: Callable[[str], str]) -> str:
    """The text of the type that a `builderCall` makes, or nothing."""
    call = plain(builder)
    if found := re.fullmatch(r"\$_builder\.get(I\d+|B?F\d+|Index|None)Type\(\)", call):
        return found[1].lower()
    if found := re.fullmatch(rf"(?:\$_builder\.getIntegerType\(|IntegerType::get\({_CONTEXT},)(\d+)(,.*)?\)", call):
        signedness = found[2] or ""
        return (
            "" if not signedness else "u" if "false" in signedness or "Unsigned" in signedness else "s"
        ) + f"i{found[1]}"
    if found := re.fullmatch(r"VectorType::get\(\{([\d,]+)\},(.*)\)", call):
        element = built_type(found[2], spelling_of_class)
        return element and f"vector<{found[1].replace(',', 'x')}x{element}>"
    if found := re.fullmatch(r"LLVM::LLVMStructType::getLiteral\(.*?,\{(.*)\}\)", call):
        members = [built_type(member, spelling_of_class) for member in found[1].split(",")]
        return f"!llvm.struct<({', '.join(members)})>" if all(members) else ""
    found = re.fullmatch(r"\$_builder\.getType<([\w:]+)>\((\d*)\)", call)
    found = found or re.fullmatch(rf"([\w:]+)::get\({_CONTEXT},?(\d*)\)", call)
    if found is None:
        return ""
    spelling = simple_type(found[1]) or spelling_of_class(found[1])
    return spelling and spelling + (f"<{found[2]}>" if found[2] else "")


def number(cpp: str) -> int | None:
    text = re.sub(r"static_cast<\w+>\((.*)\)", r"\1", plain(cpp))
    if text in ("true", "false"):
        return int(text == "true")
    found = re.fullmatch(r"(-?(?:0x[0-9a-fA-F]{1,16}|0|[1-9]\d{0,19}))[uUlL]*", text)
    return None if found is None else int(found[1], 0)


def string(cpp: str) -> str | None:
    found = re.fullmatch(r'"([^"\\]*)"', cpp.strip())
    return None if found is None else found[1]
