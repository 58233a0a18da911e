"""The custom form of function-like ops: `private @name(%a: i32 {attrs}) -> f32 attributes {...} {body}`."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.dialects.common.functions import function_type
from pyasyncopt.ir.attributes import ArrayAttr, DictionaryAttr, StringAttr, TypeAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.symbols import SYMBOL_NAME, VISIBILITY
from pyasyncopt.ir.types import FunctionType
from pyasyncopt.syntax.lexer import VALUE_NAME
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.printer import Printer
from pyasyncopt.syntax.properties import drop_misfits
from pyasyncopt.syntax.state import Argument, OpState

SHOWN_IN_SIGNATURE: Final = [SYMBOL_NAME, VISIBILITY, "function_type", "arg_attrs", "res_attrs"]
_EMPTY: Final = DictionaryAttr.get({})


@final
class Signature:
    def __init__(self) -> None:
        self.arguments: list[Argument] = []
        self.is_variadic = False
        self.results: list[Type] = []
        self.result_attributes: list[Attribute | None] = []

    def add_to(self, state: OpState) -> None:
        inputs = [argument.type for argument in self.arguments]
        state.attributes["function_type"] = TypeAttr.get(FunctionType.get(inputs, self.results))
        add_dictionaries(state, "arg_attrs", [argument.attributes for argument in self.arguments])
        add_dictionaries(state, "res_attrs", self.result_attributes)


def add_dictionaries(state: OpState, name: str, dictionaries: list[Attribute | None]) -> None:
    for dictionary in dictionaries:
        if dictionary is not None and dictionary is not _EMPTY:
            state.attributes[name] = ArrayAttr.get([each or _EMPTY for each in dictionaries])
            return


# signature ::= `(` argument,* `...`? `)` (`->` (type | `(` (type attribute-dict?),* `)`))?
def parse_signature(parser: Parser, may_be_variadic: bool = False) -> Signature:
    signature = Signature()
    more = parser.open_list("(")
    while more:
        if signature.is_variadic:
            raise parser.custom_error("variadic arguments must be in the end of the argument list")
        signature.is_variadic = may_be_variadic and parser.accept("...")
        if not signature.is_variadic:
            signature.arguments.append(_parse_argument(parser, signature.arguments))
        more = parser.continue_list(")")
    if not parser.accept("->"):
        return signature
    if parser.token != "(":
        signature.results.append(parser.type())
        return signature
    more = parser.open_list("(")
    while more:
        signature.results.append(parser.type())
        signature.result_attributes.append(parser.optional_dictionary())
        more = parser.continue_list(")")
    return signature


def _parse_argument(parser: Parser, earlier: list[Argument]) -> Argument:
    start = parser.start
    if parser.kind == VALUE_NAME:
        argument = parser.argument(with_type=True, with_attributes=True)
        if earlier and not earlier[-1].name:
            raise parser.custom_error("expected type instead of SSA identifier", start)
        return argument
    if earlier and earlier[-1].name:
        raise parser.custom_error("expected SSA identifier", start)
    argument = Argument("", start, parser.type())
    argument.attributes = parser.optional_dictionary()
    argument.location = parser.optional_location()
    return argument


def parse_function(parser: Parser, state: OpState) -> None:
    if parser.token in ("public", "private", "nested"):
        state.attributes[VISIBILITY] = StringAttr.get(parser.take())
    state.attributes[SYMBOL_NAME] = StringAttr.get(parser.symbol_name())
    signature = parse_signature(parser)
    signature.add_to(state)
    repeated = _parse_attributes(parser, state) if parser.token == "attributes" else ""
    start, has_body = parser.start, parser.token == "{"
    body = state.add_region(parser.optional_region(signature.arguments))
    if has_body and body.is_empty:
        raise parser.custom_error("expected non-empty function body", start)
    if repeated:
        raise parser.custom_error(f"attribute '{repeated}' occurs more than once in the attribute list", state.offset)


def _parse_attributes(parser: Parser, state: OpState) -> str:
    """Gives the name of one that the signature has set already, or nothing."""
    start = parser.start
    parser.advance()
    attributes: dict[str, Attribute] = {}
    parser.attribute_dict(attributes)
    for name in (VISIBILITY, SYMBOL_NAME, "function_type"):
        if name in attributes:
            raise parser.custom_error(
                f"'{name}' is an inferred attribute and should not be specified in the explicit attribute dictionary",
                start,
            )
    repeated = min(attributes.keys() & state.attributes.keys(), default="")
    state.attributes.update(attributes)
    drop_misfits(state)
    return repeated


def _dictionary(op: Operation, name: str, index: int) -> Attribute | None:
    dictionaries = op.attribute_view.get(name)
    return dictionaries.values[index] if isinstance(dictionaries, ArrayAttr) else None


def print_signature(printer: Printer, op: Operation, is_variadic: bool = False) -> None:
    signature, body = function_type(op), op.regions[0]
    printer.write("(")
    for index, type in enumerate(signature.inputs):
        if index:
            printer.write(", ")
        if body.is_empty:
            printer.type(type)
            printer.optional_dictionary(_dictionary(op, "arg_attrs", index))
        else:
            printer.argument(body.arguments[index], attributes=_dictionary(op, "arg_attrs", index))
    if is_variadic:
        printer.write(", ..." if signature.inputs else "...")
    printer.write(")")
    results = signature.results
    if not results or (len(results) == 1 and (_dictionary(op, "res_attrs", 0) or _EMPTY) is _EMPTY):
        printer.optional_arrow_types(results)
        return
    for index, type in enumerate(results):
        printer.write(", " if index else " -> (")
        printer.type(type)
        printer.optional_dictionary(_dictionary(op, "res_attrs", index))
    printer.write(")")


def print_function(printer: Printer, op: Operation) -> None:
    printer.write(f" {op.string(VISIBILITY)} " if VISIBILITY in op.attribute_view else " ")
    printer.symbol_name(op.string(SYMBOL_NAME))
    print_signature(printer, op)
    printer.optional_attribute_dict(op, SHOWN_IN_SIGNATURE, keyword=True)
    if not op.regions[0].is_empty:
        printer.write(" ")
        printer.region(op.regions[0], entry_arguments=False)
