"""`async [%a, %b]`. Importing this module defines `custom<AsyncDependencies>(type($token), $dependencies)`."""

from __future__ import annotations

from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.families import DialectType
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.syntax.format import define_directive
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.printer import Printer
from pyasyncopt.syntax.state import Operand, OpState


def _token_type(definition: OpDef) -> Type | None:
    """The token is the last result that can have only one type, which is a dialect's."""
    for group in reversed(definition.results):
        if isinstance(group.constraint.only, DialectType):
            return group.constraint.only
    return None


# async-dependencies ::= `async`? (`[` tokens `]`)?
def parse_dependencies(parser: Parser, state: OpState) -> tuple[Type | None, list[Operand]]:
    if parser.token != "async":
        return None, parser.optional_delimited_operands("[")
    if not state.named_results:
        raise parser.custom_error("needs to be named when marked 'async'")
    parser.advance()
    return _token_type(state.definition), parser.optional_delimited_operands("[")


def print_dependencies(printer: Printer, op: Operation, token: Type | None, tokens: list[Value]) -> None:
    if tokens:
        printer.write("[" if token is None else "async [")
        printer.values(tokens)
        printer.write("]")
    elif token is not None:
        printer.write("async")


define_directive("AsyncDependencies", parse_dependencies, print_dependencies)
