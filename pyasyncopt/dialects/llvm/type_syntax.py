"""The text of the dialect's types. Inside one of them, the others go without their `!llvm.`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, cast, final

from pyasyncopt.dialects.llvm import types
from pyasyncopt.dialects.llvm.dialect import DIALECT
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.families import DialectType, Parameters
from pyasyncopt.ir.interned import Spelling, Type
from pyasyncopt.ir.parameters import UINT32, UINT64
from pyasyncopt.ir.quoting import quote
from pyasyncopt.syntax.lexer import BANG_NAME, INTEGER, KEYWORD, STRING
from pyasyncopt.syntax.token_parser import old_spellings

if TYPE_CHECKING:
    from pyasyncopt.syntax.attribute_parser import AttributeParser

_NO_VALUES: Final = (types.VOID, types.LABEL, types.METADATA, types.TOKEN)


@final
class _NamedStructs:
    """Within one input, a name stands for one struct."""

    def __init__(self) -> None:
        self.defined: dict[str, Parameters] = {}
        self.enclosing: list[str] = []


def _named_structs(parser: AttributeParser) -> _NamedStructs:
    return cast(_NamedStructs, parser.memory_of(types.STRUCT).setdefault(None, _NamedStructs()))


def parse_nested(parser: AttributeParser) -> Type:
    if parser.at_type():
        return parser.type()
    start = parser.start
    family = DIALECT.types.get(parser.token)
    if family is None:
        old = old_spellings().read_retired_type(parser, DIALECT)
        if old is None:
            raise parser.error_at(start, DIALECT.unknown_type.format(parser.keyword()))
        return old
    parser.advance()
    parser.enter()
    parameters = family.parse_parameters(parser)
    parser.leave()
    return family.get(*parameters)


def spell_nested(spelling: Spelling, type: Type) -> str:
    if isinstance(type, DialectType) and types.is_compatible(type):
        return type.definition.mnemonic + type.definition.spell_parameters(type.parameters, spelling)
    return spelling.of_type(type)


def _is_storable(type: Type) -> bool:
    return type not in _NO_VALUES and not types.FUNCTION.matches(type)


# ptr ::= (`<` integer `>`)?
def _parse_pointer(parser: AttributeParser) -> Parameters:
    if not parser.accept("<"):
        return ()
    if parser.kind in (KEYWORD, BANG_NAME):
        from pyasyncopt.dialects.llvm.legacy.typed_pointers import read_pointer

        return read_pointer(parser)
    space = UINT32.read(parser)
    parser.expect(">")
    return (space,) if space else ()


def _spell_pointer(parameters: Parameters, spelling: Spelling) -> str:
    return f"<{parameters[0]}>" if parameters else ""


# array ::= `<` integer `x` type `>`
def _parse_array(parser: AttributeParser) -> Parameters:
    start = parser.start
    parser.expect("<")
    size = UINT64.read(parser)
    parser.expect_keyword("x")
    element = parse_nested(parser)
    parser.expect(">")
    if not _is_storable(element):
        raise parser.error_at(start, f"invalid array element type: '{element}'")
    return (element, size)


def _spell_array(parameters: Parameters, spelling: Spelling) -> str:
    return f"<{parameters[1]} x {spell_nested(spelling, parameters[0])}>"


# struct ::= `<` (string `,`)? (`opaque` | `packed`? `(` type,* `)`) `>` | `<` string `>`
def _parse_struct(parser: AttributeParser) -> Parameters:
    start = parser.start
    parser.expect("<")
    if parser.kind == STRING:
        return _parse_named_struct(parser, parser.string())
    if parser.token == "opaque":
        raise parser.error("only identified structs can be opaque")
    packed = parser.accept("packed")
    return (_parse_members(parser, start), packed, None)


def _parse_named_struct(parser: AttributeParser, name: str) -> Parameters:
    structs = _named_structs(parser)
    if parser.token == ">":
        if name not in structs.enclosing:
            raise parser.error("struct without a body only allowed in a recursive struct")
        parser.advance()
        return cast(DialectType, types.back_reference(name)).parameters
    parser.expect(",")
    start = parser.start
    if parser.accept("opaque"):
        parser.expect(">")
        if structs.defined.setdefault(name, (None, False, name))[0] is not None:
            raise parser.error_at(start, "redeclaring defined struct as opaque")
        return (None, False, name)
    if name in structs.enclosing:
        raise parser.error("identifier already used for an enclosing struct")
    packed = parser.accept("packed")
    if parser.token == "(":
        start = _offset_of_members(parser, start)
    structs.enclosing.append(name)
    try:
        parameters = (_parse_members(parser, start), packed, name)
    finally:
        structs.enclosing.pop()
    earlier = structs.defined.setdefault(name, parameters)
    if earlier[0] is None or _outline(earlier) != _outline(parameters):
        raise parser.error_at(start, "identified type already used with a different body")
    return parameters


def _offset_of_members(parser: AttributeParser, if_none: int) -> int:
    opener = parser.start
    parser.advance()
    offset = if_none if parser.token == ")" else parser.start
    parser.seek(opener)
    return offset


def _outline(struct: Parameters) -> object:
    """The body with only the names of the named structs in it, which a recursive one spells in several ways."""
    return [_type_outline(member) for member in struct[0]], struct[1]


def _type_outline(type: Type) -> object:
    if types.ARRAY.matches(type):
        return _type_outline(types.array_element(type)), types.array_size(type)
    if not types.STRUCT.matches(type):
        return type
    name = types.struct_name(type)
    return _outline(cast(DialectType, type).parameters) if name is None else name


def _parse_members(parser: AttributeParser, blamed: int) -> tuple[Type, ...]:
    members = parser.delimited("(", lambda: parse_nested(parser))
    parser.expect(">")
    for member in members:
        if not _is_storable(member):
            raise parser.error_at(blamed, f"invalid LLVM structure element type: '{member}'")
    return tuple(members)


def _spell_struct(parameters: Parameters, spelling: Spelling) -> str:
    members, packed, name = parameters
    if packed is None:
        return f"<{quote(name)}>"
    label = "" if name is None else quote(name) + ", "
    if members is None:
        return f"<{label}opaque>"
    return f"<{label}{'packed ' if packed else ''}({', '.join([spell_nested(spelling, each) for each in members])})>"


# func ::= `<` type `(` type,* (`,` `...`)? `)` `>`
def _parse_function(parser: AttributeParser) -> Parameters:
    start = parser.start
    parser.expect("<")
    result = parse_nested(parser)
    inputs: list[Type] = []
    variadic = False
    more = parser.open_list("(")
    while more:
        variadic = parser.accept("...")
        if variadic:
            parser.expect(")")
            break
        inputs.append(parse_nested(parser))
        more = parser.continue_list(")")
    parser.expect(">")
    complaint = function_complaint(result, inputs)
    if complaint:
        raise parser.error_at(start, complaint)
    return cast(DialectType, types.function(result, inputs, variadic)).parameters


def function_complaint(result: Type, inputs: list[Type]) -> str:
    if result is types.LABEL or result is types.METADATA or types.FUNCTION.matches(result):
        return f"invalid function result type: '{result}'"
    for input in inputs:
        if input is types.VOID or types.FUNCTION.matches(input):
            return f"invalid function argument type: '{input}'"
    return ""


def _spell_function(parameters: Parameters, spelling: Spelling) -> str:
    signature, variadic = parameters
    inputs = [spell_nested(spelling, input) for input in signature.inputs] + (["..."] if variadic else [])
    return f"<{spell_nested(spelling, signature.results[0]) if signature.results else 'void'} ({', '.join(inputs)})>"


# target ::= `<` string (`,` type)* (`,` integer)* `>`
def _parse_target(parser: AttributeParser) -> Parameters:
    parser.expect("<")
    name = parser.string()
    nested: list[Type] = []
    integers: list[int] = []
    while parser.accept(","):
        if parser.kind == INTEGER or parser.token == "-":
            integers.append(UINT32.read(parser))
            continue
        failure = parser.error("failed to parse parameter list for target extension type")
        if integers:
            raise failure
        try:
            nested.append(parse_nested(parser))
        except DiagnosticError as cause:
            raise parser.also(cause, failure) from None
    parser.expect(">")
    return (name, tuple(nested), tuple(integers))


def _spell_target(parameters: Parameters, spelling: Spelling) -> str:
    name, nested, integers = parameters
    return f"<{', '.join([quote(name), *[spelling.of_type(type) for type in nested], *map(str, integers)])}>"


types.POINTER.written_by(_parse_pointer, _spell_pointer)
types.ARRAY.written_by(_parse_array, _spell_array)
types.STRUCT.written_by(_parse_struct, _spell_struct)
types.FUNCTION.written_by(_parse_function, _spell_function)
types.TARGET.written_by(_parse_target, _spell_target)
