"""The custom forms of `llvm.call`, `llvm.invoke` and `llvm.call_intrinsic`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from pyasyncopt.dialects.common.function_syntax import add_dictionaries
from pyasyncopt.dialects.llvm import enums, types
from pyasyncopt.dialects.llvm.branches import parse_destination, print_destination
from pyasyncopt.dialects.llvm.calls import CALL, CALL_INTRINSIC, INVOKE, call_arguments
from pyasyncopt.ir.attributes import ArrayAttr, DictionaryAttr, StringAttr, i32_array
from pyasyncopt.ir.constraints import STRING_ATTR, SYMBOL_REF_ATTR, TYPE_ATTR
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value, types_of
from pyasyncopt.syntax.format import define_directive
from pyasyncopt.syntax.lexer import STRING, VALUE_NAME
from pyasyncopt.syntax.state import Operand, OpState

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer

_SHOWN: Final = ["op_bundle_sizes", "op_bundle_tags", "arg_attrs", "res_attrs"]
_SHOWN_BY_INVOKE: Final = [*_SHOWN, "callee", "var_callee_type", "CConv"]
_SHOWN_BY_CALL: Final = [*_SHOWN_BY_INVOKE, "TailCallKind"]


@final
class _Bundles:
    def __init__(self, offset: int) -> None:
        self.offset = offset
        self.tags: list[Attribute] = []
        self.operands: list[list[Operand]] = []
        self.types: list[list[Type]] = []


# bundles ::= (`[` (string `(` (operands `:` types)? `)`),* `]`)?
def _parse_bundles(parser: Parser) -> _Bundles:
    bundles = _Bundles(parser.start)
    more = parser.token == "[" and parser.open_list("[")
    while more:
        if parser.kind != STRING:
            raise parser.also(parser.custom_error("expected string"), parser.custom_error("expect operand bundle tag"))
        bundles.tags.append(StringAttr.get(parser.string()))
        has_operands = parser.open_list("(")
        bundles.operands.append(parser.operands() if has_operands else [])
        bundles.types.append(parser.colon_types() if has_operands else [])
        if has_operands:
            parser.expect(")")
        more = parser.continue_list("]")
    return bundles


def _print_bundles(printer: Printer, op: Operation) -> None:
    operands, sizes, start = op.group("op_bundle_operands"), op.integers("op_bundle_sizes"), 0
    for index, size in enumerate(sizes):
        printer.write(f"{', ' if index else '['}{op.attribute('op_bundle_tags', ArrayAttr).values[index]}(")
        if size:
            printer.values(operands[start : start + size])
            printer.write(" : ")
            printer.types(types_of(operands[start : start + size]))
        printer.write(")")
        start += size
    printer.write("]")


def _read_bundles(parser: Parser, state: OpState) -> tuple[object, ...]:
    bundles = _parse_bundles(parser)
    return (bundles.operands, bundles.types, ArrayAttr.get(bundles.tags) if bundles.tags else None)


def _write_bundles(printer: Printer, op: Operation, operands: list[object], types: object, tags: object) -> None:
    if operands:
        printer.write(" ")
        _print_bundles(printer, op)


define_directive("llvm.Bundles", _read_bundles, _write_bundles)


# callee ::= (symbol-ref | ssa-use) `(` operands `)`
def _parse_callee(parser: Parser, state: OpState) -> list[Operand]:
    if parser.kind == VALUE_NAME:
        return [parser.operand(), *parser.delimited_operands("(")]
    state.attributes["callee"] = parser.constrained_attribute("callee", SYMBOL_REF_ATTR)
    return parser.delimited_operands("(")


def _parse_variadic_type(parser: Parser, state: OpState) -> None:
    if parser.accept("vararg"):
        parser.expect("(")
        state.attributes["var_callee_type"] = parser.constrained_attribute("var_callee_type", TYPE_ATTR)
        parser.expect(")")


def _parse_attributed_types(parser: Parser, state: OpState, name: str) -> list[Type]:
    found: list[Type] = []
    dictionaries: list[Attribute | None] = []
    more = parser.open_list("(")
    while more:
        found.append(parser.type())
        dictionaries.append(parser.optional_dictionary())
        more = parser.continue_list(")")
    add_dictionaries(state, name, dictionaries)
    return found


def _no_signature(parser: Parser, start: int, is_direct: bool) -> DiagnosticError:
    wanted = "direct call to have 1 trailing types" if is_direct else "trailing function type"
    return parser.custom_error(f"expected {wanted}", start)


# signature ::= `:` (type `,`)? `(` (type attribute-dict?),* `)` `->` (type | `(` (type attribute-dict?),* `)`)
def _parse_signature(parser: Parser, state: OpState, operands: list[Operand], is_direct: bool) -> None:
    start = parser.start
    parser.expect(":")
    inputs: list[Type] = [] if is_direct else [parser.type()]
    if not is_direct and not parser.accept(","):
        raise parser.custom_error("expected indirect call to have 2 trailing types", start)
    try:
        inputs += _parse_attributed_types(parser, state, "arg_attrs")
        has_arrow = parser.accept("->")
        if has_arrow:
            is_list = parser.token == "("
            state.result_types = _parse_attributed_types(parser, state, "res_attrs") if is_list else [parser.type()]
    except DiagnosticError as cause:
        raise parser.also(cause, _no_signature(parser, start, is_direct)) from None
    if not has_arrow:
        raise _no_signature(parser, start, is_direct)
    if len(state.result_types) > 1:
        raise parser.custom_error("expected function with 0 or 1 result", start)
    if types.VOID in state.result_types:
        raise parser.custom_error("expected a non-void result type", start)
    state.operands = parser.resolve_each(operands, inputs, state.offset)


# tail ::= bundles attribute-dict? signature
def _parse_tail(parser: Parser, state: OpState, operands: list[Operand], forwarded: list[list[Value]]) -> None:
    is_direct = "callee" in state.attributes or state.definition is CALL_INTRINSIC
    bundles = _parse_bundles(parser)
    parser.optional_attribute_dict(state)
    _parse_signature(parser, state, operands, is_direct)
    bundled: list[Value] = []
    for index, names in enumerate(bundles.operands):
        if len(names) != len(bundles.types[index]):
            raise parser.custom_error(
                f"expected {len(names)} types for operand bundle operands for operand bundle #{index}, "
                f"but actually got {len(bundles.types[index])}",
                bundles.offset,
            )
        bundled += parser.resolve_each(names, bundles.types[index], bundles.offset)
    if bundles.tags:
        state.attributes["op_bundle_tags"] = ArrayAttr.get(bundles.tags)
    state.attributes["op_bundle_sizes"] = i32_array([len(names) for names in bundles.operands])
    state.set_segments([len(operands), *[len(values) for values in forwarded], len(bundled)])
    for values in [*forwarded, bundled]:
        state.operands += values


# call ::= cconv? tail-call-kind? callee (`vararg` `(` type `)`)? tail
@CALL.parser
def _parse_call(parser: Parser, state: OpState) -> None:
    state.attributes["CConv"] = enums.optional_keyword(parser, enums.CONVENTION, "ccc")
    state.attributes["TailCallKind"] = enums.optional_keyword(parser, enums.TAIL_CALL, "none")
    operands = _parse_callee(parser, state)
    _parse_variadic_type(parser, state)
    _parse_tail(parser, state, operands, [])


# invoke ::= cconv? callee `to` destination `unwind` destination (`vararg` `(` type `)`)? tail
@INVOKE.parser
def _parse_invoke(parser: Parser, state: OpState) -> None:
    state.attributes["CConv"] = enums.optional_keyword(parser, enums.CONVENTION, "ccc")
    operands = _parse_callee(parser, state)
    forwarded: list[list[Value]] = []
    for keyword in ("to", "unwind"):
        parser.expect_keyword(keyword)
        start = parser.start
        names: list[list[Operand]] = []
        given: list[list[Type]] = []
        state.add_successors([parse_destination(parser, names, given)])
        forwarded.append(parser.resolve_each(names[0], given[0], start))
    _parse_variadic_type(parser, state)
    _parse_tail(parser, state, operands, forwarded)


# call-intrinsic ::= string `(` operands `)` tail
@CALL_INTRINSIC.parser
def _parse_intrinsic(parser: Parser, state: OpState) -> None:
    state.attributes["intrin"] = parser.constrained_attribute("intrin", STRING_ATTR)
    _parse_tail(parser, state, parser.delimited_operands("("), [])


def _print_callee(printer: Printer, op: Operation, callee: Attribute | None, arguments: list[Value]) -> None:
    printer.write(" ")
    if callee is None:
        printer.value(op.operands[0])
    else:
        printer.attribute(callee)
    printer.write("(")
    printer.values(arguments)
    printer.write(")")


def _print_attributed_types(printer: Printer, values: list[Value], dictionaries: Attribute | None) -> None:
    printer.write("(")
    for index, value in enumerate(values):
        if index:
            printer.write(", ")
        printer.type(value.type)
        if isinstance(dictionaries, ArrayAttr) and index < len(dictionaries.values):
            printer.optional_dictionary(dictionaries.values[index])
    printer.write(")")


def _print_tail(printer: Printer, op: Operation, arguments: list[Value], shown: list[str]) -> None:
    attributes = op.attribute_view
    if "var_callee_type" in attributes and op.definition is not CALL_INTRINSIC:
        printer.write(" vararg(")
        printer.attribute(attributes["var_callee_type"])
        printer.write(")")
    if "op_bundle_tags" in attributes and op.integers("op_bundle_sizes"):
        printer.write(" ")
        _print_bundles(printer, op)
    enums.print_attributes(printer, op, shown)
    printer.write(" : ")
    if "callee" not in attributes and op.definition is not CALL_INTRINSIC:
        printer.type(op.operands[0].type)
        printer.write(", ")
    _print_attributed_types(printer, arguments, attributes.get("arg_attrs"))
    printer.write(" -> ")
    dictionaries = attributes.get("res_attrs")
    first = dictionaries.values[0] if isinstance(dictionaries, ArrayAttr) and dictionaries.values else None
    if op.result_count and not (isinstance(first, DictionaryAttr) and first.entries):
        printer.type(op.result.type)
    else:
        _print_attributed_types(printer, op.results, dictionaries)


@CALL.printer
def _print_call(printer: Printer, op: Operation) -> None:
    printer.write(enums.spell_keyword(op, "CConv", enums.CONVENTION, "ccc"))
    printer.write(enums.spell_keyword(op, "TailCallKind", enums.TAIL_CALL, "none"))
    arguments = call_arguments(op)
    _print_callee(printer, op, op.attribute_view.get("callee"), arguments)
    _print_tail(printer, op, arguments, _SHOWN_BY_CALL)


@INVOKE.printer
def _print_invoke(printer: Printer, op: Operation) -> None:
    printer.write(enums.spell_keyword(op, "CConv", enums.CONVENTION, "ccc"))
    arguments = call_arguments(op)
    _print_callee(printer, op, op.attribute_view.get("callee"), arguments)
    printer.write(" to ")
    print_destination(printer, op.successors[0], op.group("normalDestOperands"))
    printer.write(" unwind ")
    print_destination(printer, op.successors[1], op.group("unwindDestOperands"))
    _print_tail(printer, op, arguments, _SHOWN_BY_INVOKE)


@CALL_INTRINSIC.printer
def _print_intrinsic(printer: Printer, op: Operation) -> None:
    arguments = call_arguments(op)
    _print_callee(printer, op, op.attribute_view["intrin"], arguments)
    _print_tail(printer, op, arguments, [*_SHOWN, "intrin"])
