"""The plugin's types and attributes. Each is declared when it is first needed, so after those that it is made of."""

from __future__ import annotations

import re
from typing import Final

from pyasyncopt.extend import ANY_ATTR, attribute_named
from pyasyncopt.importer import constraints
from pyasyncopt.importer.cpp import number, plain, string
from pyasyncopt.importer.enums import case_of, cases_of, flag_options, keywords
from pyasyncopt.importer.formats import check_family_format, tidy
from pyasyncopt.importer.python import FAMILIES, Expression, Sentence, call, flat, literal, table
from pyasyncopt.importer.records import Record
from pyasyncopt.importer.translation import Translation
from pyasyncopt.importer.type_sets import Untranslatable
from pyasyncopt.ir.dialect import find_foreign_syntax
from pyasyncopt.ir.quoting import is_bare_identifier

_SIMPLE_PARAMETERS: Final = {
    **dict.fromkeys(["int", "int8_t", "int16_t", "int32_t"], "INT32"),
    **dict.fromkeys(["unsigned", "unsignedint", "uint8_t", "uint16_t", "uint32_t"], "UINT32"),
    **dict.fromkeys(["int64_t", "long", "APInt"], "INT64"),
    **dict.fromkeys(["uint64_t", "size_t"], "UINT64"),
    **dict.fromkeys(["StringRef", "std::string"], "TEXT"),
    "bool": "BOOLEAN",
    "AffineMap": "AFFINE_MAP",
    "Type": "ANY_TYPE",
    "ShapedType": "ANY_SHAPED",
    "VectorType": "ANY_VECTOR",
    "MemRefType": "ANY_MEMREF",
    "TensorType": "ANY_TENSOR",
    "RankedTensorType": "ANY_RANKED_TENSOR",
    "IntegerType": "ANY_INTEGER",
    "FloatType": "ANY_FLOAT",
    "FunctionType": "FUNCTION_TYPE",
}
_KINDS: Final = ("INT32", "UINT32", "INT64", "UINT64", "TEXT", "BOOLEAN", "AFFINE_MAP", "list_of(")
_ELEMENT_TRAITS: Final = {
    "VectorElementTypeInterface": "VECTOR_ELEMENT",
    "MemRefElementTypeInterface": "MEMREF_ELEMENT",
}


def declare_families(translation: Translation) -> None:
    for record in translation.records.instances("AttrOrTypeDef"):
        if record.text("mnemonic") and translation.is_imported(record.record("dialect")):
            _variable(translation, record)


def _variable(translation: Translation, record: Record) -> str:
    """Of the `DialectEnum` for an enumeration, and otherwise of the family."""
    if record not in translation.families:
        translation.families[record] = ""
        translation.families[record] = _declare(translation, record)
    if not translation.families[record]:
        raise Untranslatable  # it is made of itself
    return translation.families[record]


def _is_enum(record: Record) -> bool:
    is_plain = len(record.dag("parameters")) == 1 and "custom" not in record.text("assemblyFormat")
    return record.is_a("EnumAttr") and is_plain and not record.integer("hasCustomAssemblyFormat")


def constraint_of(translation: Translation, cpp: str) -> Expression:
    """For all the members of a dialect's class."""
    spelling, record = translation.spelling_of_class(cpp), translation.record_of_class(cpp, "AttrOrTypeDef")
    is_type = spelling.startswith("!")
    if record is None or not translation.is_imported(record.record("dialect")):
        lookup = call("type_named" if is_type else "attribute_named", literal(spelling[1:]))
        return translation.plugin.constant(spelling, lookup)
    variable = _variable(translation, record)
    if _is_enum(record) and record not in translation.kept_as_text:
        return f"{variable}.constraint"
    constraint = call("of_family" if is_type else "attr_of_family", variable, literal(spelling))
    return translation.plugin.constant(f"any_{variable}", constraint)


def member_of(translation: Translation, record: Record, value: int, keyword: str) -> Expression | None:
    """One case of an enumeration that is a dialect's attribute."""
    if translation.is_imported(record.record("dialect")):
        variable = _variable(translation, record)
        is_declared = _is_enum(record) and record not in translation.kept_as_text
        return call(f"{variable}.get", literal(keyword)) if is_declared else None
    name = f"{record.record('dialect').text('name')}.{record.text('mnemonic')}"
    family = attribute_named(name).family
    if family is None or len(family.declared) != 1:
        return None
    return call("parse_attribute", literal(str(family.get(value))))


def guessed_type(translation: Translation, record: Record) -> str:
    """Declares a buildable type that only C++ defines, under the mnemonic that its class suggests."""
    dialect = record.optional_record("dialect") if record.is_a("DialectType") and not record.is_a("TypeDef") else None
    found = re.fullmatch(
        r"(?:\$_builder\.getType<)?(?:\w+::)*([A-Za-z]\w*)Type(?:>\(\)|::get\([^,]*\))",
        plain(record.text("builderCall")),
    )
    if dialect is None or found is None or not translation.is_imported(dialect):
        return ""
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", found[1]).lower()
    mnemonic = words.replace("async_token", "async.token")
    declaration = call(f"{translation.dialects[dialect.text('name')]}.type", literal(mnemonic))
    todo = "only C++ has this type's mnemonic; this one is a guess from the name of its class."
    text = f"!{dialect.text('name')}.{mnemonic}"
    translation.type_variables[text] = translation.plugin.constant(f"{mnemonic}_type", declaration, todo)
    return text


def _declare(translation: Translation, record: Record) -> str:
    dialect, mnemonic = record.record("dialect"), record.text("mnemonic")
    owner = translation.dialects[dialect.text("name")]
    kind = "type" if record.is_a("TypeDef") else "attribute"
    traits = [_ELEMENT_TRAITS.get(trait.text("cppInterfaceName"), "") for trait in record.records("traits")]
    known = find_foreign_syntax(dialect.text("name"), mnemonic)
    alias = mnemonic if record.integer("genMnemonicAlias") else known and known.alias
    options: dict[str, Expression | None] = {
        "traits": " | ".join([trait for trait in traits if trait and kind == "type"]),
        "alias": literal(alias) if alias and isinstance(alias, str) else None,
    }
    translation.place = f"{mnemonic}_parameter"
    todo = "only C++ has its verifier." if record.integer("genVerifyDecl") else ""
    try:
        declaration = _declaration(translation, record, owner, kind, options)
    except (Untranslatable, ValueError):
        translation.kept_as_text.add(record)
        declaration = call(f"{owner}.{kind}", literal(mnemonic), syntax="AS_TEXT", **options)
        todo = "only C++ has its syntax, so it is kept as text."
    name = translation.plugin.new_name(translation.hint(dialect, f"{mnemonic}_{kind[:4]}"))
    translation.plugin.add(FAMILIES, declaration, name, todo)
    if kind == "type" and not record.dag("parameters") and is_bare_identifier(mnemonic):
        translation.type_variables[f"!{dialect.text('name')}.{mnemonic}"] = name
    return name


def _declaration(
    translation: Translation, record: Record, owner: str, kind: str, options: dict[str, Expression | None]
) -> Expression:
    mnemonic, syntax = literal(record.text("mnemonic")), tidy(record.text("assemblyFormat"))
    declared = record.dag("parameters")
    typed_by = [
        name for name, value in declared if isinstance(value, Record) and value.is_a("AttributeSelfTypeParameter")
    ]
    if record.integer("hasCustomAssemblyFormat") or (len(declared) > len(typed_by) and not syntax):
        raise Untranslatable
    check_family_format(syntax, dict.fromkeys([name for name, _ in declared], ANY_ATTR))
    if _is_enum(record):
        enum, name = record.record("enum"), declared[0][0]
        syntax = re.sub(r"\$\w+", "$value", syntax)
        return call(
            "DialectEnum",
            owner,
            mnemonic,
            cases_of(enum),
            summary=literal(enum.text("className") or name),
            syntax=None if syntax == "$value" else literal(syntax),
            **flag_options(enum),
        )
    namespace = record.text("cppNamespace") or record.record("dialect").text("cppNamespace")
    return call(
        f"{owner}.{kind}",
        mnemonic,
        parameters=table({name: _parameter(translation, value, namespace) for name, value in declared}),
        syntax=Sentence(syntax) if syntax else None,
        typed_by=literal(typed_by[0]) if typed_by and kind == "attribute" else None,
        **options,
    )


def _parameter(translation: Translation, declared: Record | str, namespace: str) -> Expression:
    if isinstance(declared, str):
        return _kind(translation, declared, namespace)
    if declared.is_a("AttributeSelfTypeParameter"):
        return "ANY_TYPE"
    cpp = declared.text("cppType")
    if declared.is_a("TypeConstraint"):
        return constraints.type_constraint(translation, declared)
    if declared.is_a("AttrConstraint"):
        return constraints.attribute_constraint(translation, declared)
    if (declared.text("parser") or declared.text("printer")) and not declared.is_a(
        "EnumParameter", "StringRefParameter"
    ):
        raise Untranslatable
    kind = flat(_kind(translation, cpp, namespace))
    if not declared.text("defaultValue"):
        return kind
    default = _default(translation, cpp, namespace, kind, declared.text("defaultValue"))
    is_enum = translation.record_of_class(cpp, "EnumInfo", "EnumAttrInfo", near=namespace) is not None
    is_kind = kind.startswith(_KINDS) or (kind.endswith(("_ATTR", ".constraint")) and not is_enum)
    return call(f"{kind if is_kind else f'parameter({kind})'}.optional", *([default] if default else []))


def _kind(translation: Translation, cpp: str, namespace: str) -> Expression:
    name = plain(cpp)
    if found := re.fullmatch(r"(ArrayRef|SmallVector|std::vector|std::optional)<(.*)>", name):
        inner = _kind(translation, found[2], namespace)
        return inner if found[1] == "std::optional" else call("list_of", inner)
    if name in _SIMPLE_PARAMETERS or name in constraints.ATTRIBUTE_CLASSES:
        return _SIMPLE_PARAMETERS.get(name) or constraints.ATTRIBUTE_CLASSES[name]
    record = translation.record_of_class(name, "AttrOrTypeDef", "EnumInfo", "EnumAttrInfo", near=namespace)
    if record is not None and not record.is_a("AttrOrTypeDef"):
        return translation.plugin.constant(record.text("className"), keywords(translation, record))
    if record is not None and translation.spelling_of_class(record.text("cppType")):
        return constraint_of(translation, record.text("cppType"))
    if found := re.search(r"(Type|Attr)(Interface)?$", name):
        return "ANY_TYPE" if found[1] == "Type" else "ANY_ATTR"
    raise Untranslatable


def _default(translation: Translation, cpp: str, namespace: str, kind: str, value: str) -> Expression | None:
    """None stands for a null or an empty optional."""
    is_blank = re.fullmatch(r"[\w:<>,]+\(\)|\{\}|std::nullopt|nullptr", plain(value)) is not None
    enum = translation.record_of_class(cpp, "EnumInfo", "EnumAttrInfo", near=namespace)
    if enum is not None:
        case = case_of(enum, value)
        return None if case is None else str(case.integer("value"))
    if kind.startswith("list_of("):
        return "()"
    if kind == "TEXT":
        return literal(string(value) or "")
    if kind in _KINDS and not plain(cpp).startswith("std::optional"):
        integer = 0 if is_blank else number(value)
        return None if integer is None else str(bool(integer) if kind == "BOOLEAN" else integer)
    found = re.fullmatch(r"([\w:]+)::get\((?:IntegerType::get\(\$_ctxt,(\d+)\)|\$_ctxt),(.*)\)", plain(value))
    if found is None:
        return None
    record = translation.record_of_class(found[1], "EnumAttr", near=namespace)
    case = None if record is None else case_of(record.record("enum"), found[3])
    if record is not None and case is not None:
        return member_of(translation, record, case.integer("value"), case.text("str"))
    text = constraints.value_text(found[1], f"i{found[2]}", found[3])
    return call("parse_attribute", literal(text)) if text else None
