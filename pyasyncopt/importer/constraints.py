"""The plugin's constraints on types, attributes and regions."""

from __future__ import annotations

import re
from typing import Final

from pyasyncopt.edit import parse_attribute, parse_type
from pyasyncopt.importer import families
from pyasyncopt.importer.cpp import built_type, number, plain, string
from pyasyncopt.importer.enums import case_of, integer_enumeration
from pyasyncopt.importer.python import Expression, Nested, Sentence, call, flat, literal
from pyasyncopt.importer.records import Record
from pyasyncopt.importer.translation import Translation
from pyasyncopt.importer.type_sets import PredicateReader, TypeSet, Untranslatable, classes_in, expression_of
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.quoting import quote

_ANYTHING: Final = "only C++ says what this is, so it accepts anything."
_LOOSE: Final = "only C++ says the rest of this constraint, which accepts anything of its kind."
_LONGEST_INLINE: Final = 40
_LONGEST_SUMMARY: Final = 100
_DENSE_ARRAYS: Final = {f"Dense{name}ArrayAttr": name.lower() for name in ("I8", "I16", "I32", "I64", "F32", "F64")}
_DENSE_ARRAYS["DenseBoolArrayAttr"] = "i1"
ATTRIBUTE_CLASSES: Final = {
    "Attribute": "ANY_ATTR",
    "TypedAttr": "TYPED_ATTR",
    "UnitAttr": "UNIT_ATTR",
    "BoolAttr": "BOOL_ATTR",
    "IntegerAttr": "INTEGER_ATTR",
    "FloatAttr": "FLOAT_ATTR",
    "StringAttr": "STRING_ATTR",
    "TypeAttr": "TYPE_ATTR",
    "ArrayAttr": "ARRAY_ATTR",
    "DictionaryAttr": "DICTIONARY_ATTR",
    "SymbolRefAttr": "SYMBOL_REF_ATTR",
    "FlatSymbolRefAttr": "FLAT_SYMBOL_REF_ATTR",
    "AffineMapAttr": "AFFINE_MAP_ATTR",
    "IntegerSetAttr": "INTEGER_SET_ATTR",
    **dict.fromkeys(
        ["ElementsAttr", "DenseElementsAttr", "DenseIntElementsAttr", "DenseFPElementsAttr"], "ELEMENTS_ATTR"
    ),
    **{name: f"dense_array_of({literal(element)})" for name, element in _DENSE_ARRAYS.items()},
}
_NUMBER_ATTRS: Final = {"i32": "I32_ATTR", "i64": "I64_ATTR", "index": "INDEX_ATTR"}


def _hint(translation: Translation, record: Record) -> str:
    """One without a name is called after the first place that has it."""
    return translation.place if record.is_anonymous else record.name


def only_type(translation: Translation, record: Record) -> str:
    """The text of the type that the constraint can build, or nothing."""
    builder = record.text("builderCall")
    text = built_type(builder, translation.spelling_of_class) or families.guessed_type(translation, record)
    if text.startswith("!") and text[1:].partition(".")[0] in translation.dialects:
        return text if text in translation.type_variables else ""
    try:
        return text and str(parse_type(text))
    except DiagnosticError:
        return ""


def type_constraint(translation: Translation, record: Record) -> Expression:
    if ("type", record) not in translation.done:
        translation.done["type", record] = _type_constraint(translation, record)
    return translation.done["type", record]


def _type_constraint(translation: Translation, record: Record) -> Expression:
    only, todo = only_type(translation, record), ""
    try:
        types = PredicateReader(translation).read(record.record("predicate"))
    except Untranslatable:
        types, todo = (TypeSet(types=(only,)), "") if only else (TypeSet(), _ANYTHING)
    expression = expression_of(types, {cpp: families.constraint_of(translation, cpp) for cpp in classes_in(types)})
    is_whole_family = types.family != "" and types == TypeSet(family=types.family)
    if is_whole_family and (record.is_a("TypeDef") or only in ("!gpu.async.token", "!async.token")):
        return expression
    cpp = record.text("cppType") or record.text("cppClassName")
    is_stripped = translation.spelling_of_class(cpp).startswith("!")
    is_plain = types in (TypeSet(kind=types.kind), TypeSet(types=types.types)) and not todo and not is_stripped
    if (
        is_plain
        and types.types[:2] == ((only,) if only else types.types[:2])
        and len(flat(expression)) <= _LONGEST_INLINE
    ):
        return "INDEX_TYPE" if only == "index" else expression
    summary = record.text("summary") or "type"
    if len(summary) > _LONGEST_SUMMARY and not (todo or only or is_stripped):
        return translation.plugin.constant(_hint(translation, record), expression)  # it words its own summary
    described = call(
        "described",
        expression,
        Sentence(summary),
        only=literal(only) if only and types.types != (only,) else None,
        like=families.constraint_of(translation, cpp) if is_stripped else None,
    )
    return translation.plugin.constant(_hint(translation, record), described, todo)


def layers_of(record: Record) -> list[Record]:
    """The constraint, then each that it wraps."""
    base = record.optional_record("baseAttr") or record.optional_record("baseProperty")
    return [record, *([] if base is None else layers_of(base))]


def _value_type(translation: Translation, record: Record) -> str:
    value_type = record.optional_record("valueType")
    return "" if value_type is None else only_type(translation, value_type)


def property_constraint(translation: Translation, record: Record) -> Expression:
    """With whether it may be absent, and its default."""
    constraint = flat(attribute_constraint(translation, record))
    if constraint == "UNIT_ATTR":
        return constraint
    default = _default(translation, layers_of(record)[-1], record.text("defaultValue"))
    is_optional = record.is_a("Attr") and record.integer("isOptional")
    if default and not is_optional:
        return call(f"{constraint}.defaulting_to", default)
    if is_optional or record.text("defaultValue"):
        return call(f"{constraint}.optional", *([default] if default else []))
    return constraint


def attribute_constraint(translation: Translation, record: Record) -> Expression:
    if ("attribute", record) not in translation.done:
        translation.done["attribute", record] = _attribute_constraint(translation, record)
    return translation.done["attribute", record]


def _attribute_constraint(translation: Translation, record: Record) -> Expression:
    if record.is_a("Property"):
        return native_property(translation, record) or "ANY_ATTR"
    if record.is_a("EnumAttrInfo"):
        return integer_enumeration(translation, record) + ".constraint"
    if record.is_a("ConfinedAttr"):
        return _confined(translation, record)
    base = record.optional_record("baseAttr")
    if base is not None:
        return attribute_constraint(translation, base)
    if record.name == "SymbolNameAttr":
        return "SYMBOL_NAME_ATTR"
    summary, storage = Sentence(record.text("summary") or "attribute"), plain(record.text("storageType") or "Attribute")
    element = record.optional_record("elementAttr")
    if element is not None and storage == "ArrayAttr":
        array = call("array_attr_of", attribute_constraint(translation, element), summary)
        return translation.plugin.constant(_hint(translation, record), array)
    value_type = _value_type(translation, record)
    if value_type and storage in ("IntegerAttr", "FloatAttr"):
        return _NUMBER_ATTRS.get(value_type) or call("number_of", literal(value_type))
    if storage in ATTRIBUTE_CLASSES and (storage != "Attribute" or record.name == "AnyAttr"):
        return ATTRIBUTE_CLASSES[storage]
    if translation.spelling_of_class(storage).startswith("#"):
        return families.constraint_of(translation, storage)
    return translation.plugin.constant(
        _hint(translation, record), call("AttrConstraint", summary, "lambda attribute: True"), _ANYTHING
    )


def native_property(translation: Translation, record: Record) -> Expression | None:
    """A property that is no attribute in C++ is held as the attribute that its generic form shows."""
    base = layers_of(record)[-1]
    if base.is_a("EnumProp"):
        return integer_enumeration(translation, base.record("enum")) + ".constraint"
    if base.name == "UnitProp":
        return "UNIT_ATTR"
    storage = plain(base.text("storageType"))
    simple = {"bool": "BOOL_ATTR", "std::string": "STRING_ATTR"}
    if found := re.fullmatch(r"(SmallVector<)?u?int(32|64)_t>?", storage):
        return ATTRIBUTE_CLASSES[f"DenseI{found[2]}ArrayAttr"] if found[1] else f"I{found[2]}_ATTR"
    return simple.get(storage)


def _confined(translation: Translation, record: Record) -> Expression:
    bounds: dict[str, Expression] = {}
    todo = ""
    for part in record.records("attrConstraints"):
        words = part.text("summary")
        if found := re.fullmatch(
            r"(?:whose (min|max)imum value is|with (at least|at most|exactly)) (-?\d{1,19})( elements)?", words
        ):
            for side in {"min": ["least"], "at least": ["least"], "exactly": ["least", "most"]}.get(
                found[1] or found[2], ["most"]
            ):
                bounds[side] = str(int(found[3]))
        elif words in ("whose value is positive", "whose value is non-negative"):
            bounds["least"] = "1" if words.endswith("positive") else "0"
        elif found := re.fullmatch(r"whose value is one of \{(\d{1,19}(?:, \d{1,19})*)\}", words):
            bounds["among"] = Nested("[", tuple([str(int(each)) for each in found[1].split(",")]), "]")
        else:
            todo = _LOOSE
    base = attribute_constraint(translation, record.record("baseAttr"))
    return translation.plugin.constant(
        _hint(translation, record), call("bounded", base, Sentence(record.text("summary")), **bounds), todo
    )


def _default(translation: Translation, base: Record, cpp: str) -> Expression | None:
    if not cpp:
        return None
    enum = base if base.is_a("EnumAttrInfo") else base.optional_record("enum")
    if enum is not None:
        case = case_of(enum, cpp)
        if case is None:
            return None
        if base.is_a("AttrDef"):
            return families.member_of(translation, base, case.integer("value"), case.text("str"))
        return call(f"{integer_enumeration(translation, enum)}.get", literal(case.text("str")))
    storage = plain(base.text("storageType"))
    width = re.fullmatch(r"u?int(32|64)_t", storage)
    text = value_text(storage, f"i{width[1]}" if width else _value_type(translation, base), cpp)
    return call("parse_attribute", literal(text)) if text else None


def value_text(storage: str, value_type: str, cpp: str) -> str:
    """The attribute of the class `storage` that holds the C++ value `cpp`, or nothing."""
    value, text = number(cpp), ""
    items = re.fullmatch(r"\{([-\d,]*)\}", plain(cpp))
    if storage in ("BoolAttr", "bool"):
        text = "" if value is None else "true" if value else "false"
    elif storage == "FloatAttr" and (found := re.fullmatch(r"(-?\d+)(\.\d*)?(e-?\d+)?f?", plain(cpp))):
        text = f"{found[1]}{found[2] or '.0'}{found[3] or ''} : {value_type}"
    elif value is not None:
        text = f"{value} : {value_type}"
    elif storage in ("StringAttr", "std::string") and string(cpp) is not None:
        text = quote(string(cpp) or "")
    elif items and storage in _DENSE_ARRAYS:
        text = f"array<{_DENSE_ARRAYS[storage]}{items[1] and ': '}{items[1]}>"
    elif items and storage == "ArrayAttr":
        text = f"[{items[1]}]"
    try:
        return text and str(parse_attribute(text))
    except DiagnosticError:
        return ""


def region_constraint(record: Record) -> Expression:
    inner = record.text("summary")
    found = re.fullmatch(r"region with (at most |at least )?(\d{1,9}) blocks", inner)
    constraint = "ANY_REGION"
    if found:
        least, most = 0 if found[1] == "at most " else int(found[2]), -1 if found[1] == "at least " else int(found[2])
        constraint = "ONE_BLOCK" if least == most == 1 else f"RegionConstraint({literal(inner)}, {least}, {most})"
    return constraint + (".variadic()" if record.is_a("VariadicRegion") else "")
