"""The custom form of `cf.switch`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.cf.ops import SWITCH, case_properties, case_values
from pyasyncopt.ir.constraints import ANY_INTEGER
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Block, Operation, Value, types_of
from pyasyncopt.ir.types import I64, bit_width
from pyasyncopt.syntax.state import Operand, OpState

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer

_CASE_PROPERTIES: Final = ["case_operand_segments", "case_values"]


# destination ::= `:` successor (`(` operands `:` types `)`)?
def _parse_destination(parser: Parser, operands: list[Operand], types: list[Type]) -> Block:
    parser.expect(":")
    block = parser.successor()
    if parser.accept("("):
        operands += parser.operands()
        types += parser.colon_types()
        parser.expect(")")
    return block


# switch ::= ssa-use `:` type `,` `[` `default` destination (`,` integer destination)* `]` attribute-dict?
@SWITCH.parser
def _parse_switch(parser: Parser, state: OpState) -> None:
    flag = parser.operand()
    parser.expect(":")
    type = parser.constrained_type(ANY_INTEGER)
    parser.expect(",")
    parser.expect("[")
    start = parser.start
    parser.expect_keyword("default")
    default_operands: list[Operand] = []
    default_types: list[Type] = []
    state.successors = [_parse_destination(parser, default_operands, default_types)]
    values: list[int] = []
    counts: list[int] = []
    operands: list[Operand] = []
    types: list[Type] = []
    while parser.accept(","):
        values.append(parser.integer(65 if type is I64 else 64))  # a negative i64 is printed unsigned
        before = len(operands)
        state.successors.append(_parse_destination(parser, operands, types))
        counts.append(len(operands) - before)
    parser.expect("]")
    parser.optional_attribute_dict(state)
    state.attributes.update(case_properties(type, values, counts))
    state.set_segments([1, len(default_operands), len(operands)])
    state.operands = [parser.resolve(flag, type)]
    state.operands += parser.resolve_each(default_operands, default_types, start)
    state.operands += parser.resolve_each(operands, types, start)


def _print_destination(printer: Printer, label: str, block: Block, operands: list[Value]) -> None:
    printer.newline()
    printer.write(f"  {label}: ")
    printer.successor(block)
    if operands:
        printer.write("(")
        printer.values(operands)
        printer.write(" : ")
        printer.types(types_of(operands))
        printer.write(")")


@SWITCH.custom_form_test
def _switch_fits(op: Operation) -> bool:
    """Cases are read as 64-bit integers."""
    return bit_width(op.operands[0].type) <= 64 or all(0 <= value < 1 << 63 for value in case_values(op))


@SWITCH.printer
def _print_switch(printer: Printer, op: Operation) -> None:
    flag, values = op.operands[0], case_values(op)
    printer.write(f" {flag.label} : ")
    printer.type(flag.type)
    printer.write(", [")
    _print_destination(printer, "default", op.successors[0], op.group("defaultOperands"))
    operands, counts, start = op.group("caseOperands"), op.integers("case_operand_segments"), 0
    for index, value in enumerate(values):
        printer.write(",")
        label = str(value % (1 << bit_width(flag.type)))
        _print_destination(printer, label, op.successors[index + 1], operands[start : start + counts[index]])
        start += counts[index]
    if "case_values" in op.attributes:
        printer.newline()
    printer.write("]")
    printer.optional_attribute_dict(op, _CASE_PROPERTIES)
