"""The attributes that describe a program's source to a debugger, and the intrinsics that tie them to values."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.llvm import dwarf
from pyasyncopt.dialects.llvm.constraints import ANY_POINTER, COMPATIBLE
from pyasyncopt.dialects.llvm.dialect import DIALECT
from pyasyncopt.dialects.llvm.enums import numbered
from pyasyncopt.dialects.llvm.records import (
    DISTINCT,
    MAYBE_STRING,
    MAYBE_TRUE,
    MAYBE_UINT32,
    MAYBE_UINT64,
    any_of_families,
    keyword,
    many,
    maybe,
    one,
    record,
)
from pyasyncopt.ir.constraints import ANY_ATTR, STRING_ATTR, TypeConstraint, array_attr_of
from pyasyncopt.ir.enums import Keywords
from pyasyncopt.ir.families import AttrDef, Parameters
from pyasyncopt.ir.interned import Spelling
from pyasyncopt.ir.parameters import BOOLEAN, UINT32, UINT64, Declared, Parameter
from pyasyncopt.ir.quoting import quote
from pyasyncopt.syntax.lexer import KEYWORD, STRING

if TYPE_CHECKING:
    from pyasyncopt.syntax.attribute_parser import AttributeParser


def _dwarf_name(known: dict[str, int], noun: str) -> Parameter:
    """One of DWARF's constants, kept as its name."""

    def read(parser: AttributeParser) -> str:
        start, name = parser.start, parser.keyword()
        if name not in known:
            raise parser.custom_error(f"invalid debug info debug info {noun} name: {name}", start)
        return name

    return Parameter("unsigned", read, lambda name, spelling: name)


def _flags(name: str, summary: str, cases: str, synonyms: dict[str, int]) -> Parameter:
    """`cases` gives the place of each bit. Several flags are written in one string."""
    single = {flag: 1 << place for flag, place in numbered(cases).items()}
    bits = {**synonyms, **single}
    flags = Keywords(name, bits, flags=True, separator="|")
    flags.summary = summary

    def read(parser: AttributeParser) -> int:
        if parser.kind != STRING:
            return flags.read(parser)
        start, text, union = parser.start, parser.string(), 0
        for flag in text.split("|"):
            if flag.strip() not in bits:
                raise parser.custom_error(f"expected one of [{', '.join(bits)}] for {summary}, got: {text}", start)
            union |= bits[flag.strip()]
        return union

    def spell(value: int, spelling: Spelling) -> str:
        groups = [flag for flag, union in synonyms.items() if union.bit_count() > 1 and value & union == union]
        rest = value & ~sum(bits[flag] for flag in groups)
        text = "|".join(groups + [flag for flag, bit in single.items() if rest & bit])
        return quote(text) if len(groups) + rest.bit_count() > 1 else text

    return Parameter(name, read, spell).optional(0)


_TAG: Final = _dwarf_name(dwarf.TAGS, "tag").optional()
_ENCODING: Final = _dwarf_name(dwarf.ENCODINGS, "encoding")
_OPERATION: Final = _dwarf_name(dwarf.OPERATIONS, "operation encoding")
_FLAGS: Final = _flags(
    "DIFlags",
    "LLVM DI flags",
    """Private Protected FwdDecl AppleBlock ReservedBit4 Virtual Artificial Explicit Prototyped ObjcClassComplete
    ObjectPointer Vector StaticMember LValueReference RValueReference ExportSymbols SingleInheritance
    MultipleInheritance=16 VirtualInheritance=16 IntroducedVirtual=18 BitField NoReturn TypePassByValue=22
    TypePassByReference EnumClass Thunk NonTrivial BigEndian LittleEndian AllCallsDescribed""",
    {"Zero": 0, "Bit0": 1, "Bit1": 2, "Public": 3},
)
_SUBPROGRAM_FLAGS: Final = _flags(
    "DISubprogramFlags",
    "LLVM DISubprogram flags",
    """Virtual PureVirtual LocalToUnit Definition Optimized Pure Elemental Recursive MainSubprogram Deleted
    ObjCDirect=11""",
    {},
)


# operation ::= keyword (`(` (integer | keyword),+ `)`)?
def _parse_operation(parser: AttributeParser) -> Parameters:
    name = _OPERATION.read(parser)

    def argument() -> object:
        is_encoding = name == "DW_OP_LLVM_convert" and parser.kind == KEYWORD
        return _ENCODING.read(parser) if is_encoding else UINT64.read(parser)

    arguments = parser.delimited("(", argument) if parser.token == "(" else []
    if name == "DW_OP_LLVM_convert" and len(arguments) == 2:
        arguments[1] = next((key for key, number in dwarf.ENCODINGS.items() if number == arguments[1]), arguments[1])
    return (name, tuple(arguments))


def _spell_operation(parameters: Parameters, spelling: Spelling) -> str:
    name, arguments = parameters
    return f"{name}({', '.join(map(str, arguments))})" if arguments else str(name)


# Only bytecode holds an operation as an attribute of its own.
EXPRESSION_ELEMENT: Final = DIALECT.attribute(
    "di_expression_elem", _parse_operation, lambda parameters, spelling: " " + _spell_operation(parameters, spelling)
)
_EXPRESSION: Final = DIALECT.attribute(
    "di_expression",
    parameters={"operations": many(Parameter("DIExpressionElemAttr", _parse_operation, _spell_operation))},
    syntax="`<` (`[` $operations^ `]`):(``)? `>`",
    name="LLVM_DIExpressionAttr",
)


def _node(mnemonic: str, has_alias: bool = True, /, **fields: Declared) -> AttrDef:
    return record(f"di_{mnemonic}", f"LLVM_DI{mnemonic.title().replace('_', '')}Attr", has_alias, **fields)


_TYPES: Final = "di_null_type di_basic_type di_composite_type di_derived_type di_string_type di_subroutine_type"
_SCOPES: Final = """di_common_block di_compile_unit di_composite_type di_file di_lexical_block di_lexical_block_file
    di_module di_namespace di_subprogram"""
_VARIABLES: Final = "di_global_variable di_local_variable"
_OTHERS: Final = "di_annotation di_imported_entity di_label di_subrange di_generic_subrange"
_TYPE: Final = any_of_families(_TYPES)
_SCOPE: Final = any_of_families(_SCOPES)
_NODE: Final = any_of_families(f"{_TYPES} {_SCOPES} {_VARIABLES} {_OTHERS}")
_BOUND: Final = ANY_ATTR.optional()

DIALECT.attribute("di_null_type", alias="di_null_type")
_FILE: Final = DIALECT.attribute(
    "di_file",
    parameters={"name": STRING_ATTR, "directory": STRING_ATTR},
    syntax="`<` $name `in` $directory `>`",
    name="LLVM_DIFileAttr",
    alias="di_file",
)
_PLACE: Final[dict[str, Declared]] = {"file": maybe(_FILE), "line": MAYBE_UINT32}
_RECURSIVE: Final[dict[str, Declared]] = {"recId": DISTINCT.optional(), "isRecSelf": MAYBE_TRUE}

_node("annotation", False, name=STRING_ATTR, value=STRING_ATTR)
_node("subrange", False, count=_BOUND, lowerBound=_BOUND, upperBound=_BOUND, stride=_BOUND)
_node("generic_subrange", False, count=_BOUND, lowerBound=ANY_ATTR, upperBound=_BOUND, stride=ANY_ATTR)
_node("basic_type", tag=_TAG, name=STRING_ATTR, sizeInBits=MAYBE_UINT64, encoding=_ENCODING.optional())
_node(
    "composite_type",
    **_RECURSIVE,
    tag=_TAG,
    name=MAYBE_STRING,
    **_PLACE,
    scope=_SCOPE.optional(),
    baseType=_TYPE.optional(),
    flags=_FLAGS,
    sizeInBits=MAYBE_UINT64,
    alignInBits=MAYBE_UINT64,
    **dict.fromkeys(["dataLocation", "rank", "allocated", "associated"], maybe(_EXPRESSION)),
    elements=many(_NODE),
)
_node(
    "derived_type",
    tag=_TAG,
    name=MAYBE_STRING,
    baseType=_TYPE.optional(),
    sizeInBits=MAYBE_UINT64,
    alignInBits=MAYBE_UINT32,
    offsetInBits=MAYBE_UINT64,
    dwarfAddressSpace=UINT32.optional(),
    extraData=_NODE.optional(),
)
_node(
    "string_type",
    tag=_TAG,
    name=STRING_ATTR,
    sizeInBits=MAYBE_UINT64,
    alignInBits=MAYBE_UINT32,
    stringLength=any_of_families(_VARIABLES).optional(),
    stringLengthExp=maybe(_EXPRESSION),
    stringLocationExp=maybe(_EXPRESSION),
    encoding=_ENCODING.optional(),
)
_SIGNATURE: Final = _node(
    "subroutine_type",
    callingConvention=_dwarf_name(dwarf.CONVENTIONS, "calling convention").optional(),
    types=many(_TYPE),
)
_UNIT: Final = _node(
    "compile_unit",
    id=DISTINCT,
    sourceLanguage=_dwarf_name(dwarf.LANGUAGES, "language"),
    file=one(_FILE),
    producer=MAYBE_STRING,
    isOptimized=BOOLEAN,
    emissionKind=keyword("DIEmissionKind", "LLVM debug emission kind", "None Full LineTablesOnly DebugDirectivesOnly"),
    nameTableKind=keyword("DINameTableKind", "LLVM debug name table kind", "Default GNU None Apple").optional(0),
    splitDebugFilename=MAYBE_STRING,
)
SUBPROGRAM: Final = _node(
    "subprogram",
    **_RECURSIVE,
    id=DISTINCT.optional(),
    compileUnit=maybe(_UNIT),
    scope=_SCOPE.optional(),
    name=MAYBE_STRING,
    linkageName=MAYBE_STRING,
    **_PLACE,
    scopeLine=MAYBE_UINT32,
    subprogramFlags=_SUBPROGRAM_FLAGS,
    type=maybe(_SIGNATURE),
    retainedNodes=many(_NODE),
    annotations=many(_NODE),
)
_node("lexical_block", scope=_SCOPE, **_PLACE, column=MAYBE_UINT32)
_node("lexical_block_file", scope=_SCOPE, file=maybe(_FILE), discriminator=UINT32)
_node("namespace", name=MAYBE_STRING, scope=_SCOPE.optional(), exportSymbols=BOOLEAN)
_node(
    "module",
    file=maybe(_FILE),
    scope=_SCOPE.optional(),
    **dict.fromkeys(["name", "configMacros", "includePath", "apinotes"], MAYBE_STRING),
    line=MAYBE_UINT32,
    isDecl=MAYBE_TRUE,
)
_node("imported_entity", tag=_TAG, scope=_SCOPE, entity=_NODE, **_PLACE, name=MAYBE_STRING, elements=many(_NODE))
_LABEL: Final = _node("label", scope=_SCOPE, name=MAYBE_STRING, **_PLACE)
_LOCAL: Final = _node(
    "local_variable",
    scope=_SCOPE,
    name=MAYBE_STRING,
    **_PLACE,
    arg=MAYBE_UINT32,
    alignInBits=MAYBE_UINT32,
    type=_TYPE.optional(),
    flags=_FLAGS,
)
_GLOBAL: Final = _node(
    "global_variable",
    scope=_SCOPE.optional(),
    name=MAYBE_STRING,
    linkageName=MAYBE_STRING,
    file=one(_FILE),
    line=UINT32,
    type=_TYPE,
    isLocalToUnit=MAYBE_TRUE,
    isDefined=MAYBE_TRUE,
    alignInBits=MAYBE_UINT32,
)
_node("common_block", scope=_SCOPE, decl=maybe(_GLOBAL), name=STRING_ATTR, **_PLACE)
VARIABLE_EXPRESSIONS: Final = array_attr_of(
    one(_node("global_variable_expression", var=one(_GLOBAL), expr=maybe(_EXPRESSION))),
    "an array of variable expressions",
).optional()


def _variable_intrinsic(mnemonic: str, summary: str, operand: str, type: TypeConstraint) -> None:
    DIALECT.op(
        f"intr.dbg.{mnemonic}",
        summary=summary,
        operands={operand: type},
        properties={"varInfo": one(_LOCAL), "locationExpr": one(_EXPRESSION).defaulting_to(_EXPRESSION.get(()))},
        syntax=f"qualified($varInfo) (qualified($locationExpr)^)? `=` ${operand} `:` qualified(type(${operand})) "
        "attr-dict",
    )


_variable_intrinsic("declare", "Says where a source variable lives", "addr", ANY_POINTER)
_variable_intrinsic("value", "Says what a source variable now holds", "value", COMPATIBLE)
DIALECT.op(
    "intr.dbg.label", summary="Marks a source label", properties={"label": one(_LABEL)}, syntax="$label attr-dict"
)
