"""Syntax that many dialects share. Importing this module defines the directives below for all of them.

custom<DynamicIndexList>($values, $static)          `[%a, 4]`; a third argument "(" gives `(%a, 4)`
custom<OptionalDynamicIndexList>($values, $static)  the same, or nothing where the property is absent
custom<DimensionList>($sizes)                       `4x?x8`
custom<AsyncDependencies>(type($token), $after)     `async [%a, %b]`, with the token type that the op declares
"""

from __future__ import annotations

import pyasyncopt.dialects.common.async_syntax  # noqa: F401 - defines custom<AsyncDependencies>
from pyasyncopt.dialects.common.mixed_indices import parse_mixed, print_mixed
from pyasyncopt.ir.attributes import DYNAMIC, DenseArrayAttr, i64_array, spell_extent
from pyasyncopt.ir.declarations import Rule
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.syntax.format import define_directive
from pyasyncopt.syntax.lexer import INTEGER
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.printer import Printer
from pyasyncopt.syntax.state import Operand, OpState


def index_list(group: str, static: str) -> Rule:
    """The operand `group` has a value for each dynamic entry of the property `static`."""

    def verify(op: Operation) -> None:
        wanted = op.integers(static).count(DYNAMIC) if static in op.attributes else 0
        if len(op.group(group)) != wanted:
            raise op.error(f"expected {wanted} dynamic {group} values")

    return Rule(verify)


def _parse_optional_list(parser: Parser, state: OpState) -> tuple[list[Operand], DenseArrayAttr | None]:
    return parse_mixed(parser, state) if parser.token == "[" else ([], None)


def _print_optional_list(printer: Printer, op: Operation, values: list[Value], static: DenseArrayAttr | None) -> None:
    if static is not None and static.values:
        print_mixed(printer, op, values, static)


# dimension-list ::= `[` `]` | (size | `?`) (`x` (size | `?`))*
def _parse_dimensions(parser: Parser, state: OpState) -> tuple[DenseArrayAttr]:
    if parser.accept("["):
        parser.expect("]")
        return (i64_array([]),)
    if parser.kind != INTEGER and parser.token != "?":
        raise parser.custom_error(
            'Failed parsing dimension list. Did you mean an empty list? It must be denoted by "[]".'
        )
    return (i64_array(parser.bare_dimensions()),)


def _print_dimensions(printer: Printer, op: Operation, sizes: DenseArrayAttr | None) -> None:
    printer.write("x".join([spell_extent(size) for size in (() if sizes is None else sizes.values)]) or "[]")


define_directive("OptionalDynamicIndexList", _parse_optional_list, _print_optional_list)
define_directive("DimensionList", _parse_dimensions, _print_dimensions)
