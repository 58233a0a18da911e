"""The plugin's enumerations."""

from __future__ import annotations

from pyasyncopt.importer.python import Expression, Nested, call, listed, literal, table
from pyasyncopt.importer.records import Record
from pyasyncopt.importer.translation import Translation


def _is_flags(enum: Record) -> bool:
    return enum.is_a("BitEnumBase", "BitEnumAttr")


def cases_of(enum: Record) -> Expression:
    cases = enum.records("enumerants")
    if _is_flags(enum):
        groups = [case for case in cases if case.integer("value").bit_count() > 1]
        bits = [case for case in cases if case not in groups]
        cases = groups[::-1] + bits if enum.integer("printBitEnumPrimaryGroups") else bits + groups
    if [case.integer("value") for case in cases] == list(range(len(cases))):
        return listed([literal(case.text("str")) for case in cases])
    return table({case.text("str"): str(case.integer("value")) for case in cases}) or "{}"


def flag_options(enum: Record) -> dict[str, Expression]:
    return {"flags": "True", "separator": literal(enum.raw_text("separator") or "|")} if _is_flags(enum) else {}


def case_of(enum: Record, cpp: str) -> Record | None:
    """The case that C++ such as `Mode::Fast` names."""
    symbol = cpp.rpartition("::")[2].strip(" )")
    return next((case for case in enum.records("enumerants") if case.text("symbol") == symbol), None)


def keywords(translation: Translation, enum: Record) -> Nested:
    return call("Keywords", literal(enum.text("className")), cases_of(enum), **flag_options(enum))


def integer_enumeration(translation: Translation, enum: Record) -> str:
    width = min(max(enum.integer("bitwidth"), 0), 64) or 32
    declaration = call(
        "Enumeration",
        cases_of(enum),
        f"I{width}" if width in (32, 64) else f"IntegerType.get({width})",
        separator=flag_options(enum).get("separator"),
    )
    return translation.plugin.constant(enum.text("className"), declaration)
