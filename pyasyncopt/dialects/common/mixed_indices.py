"""Lists such as `[%a, 4, %b]`, whose entries are numbers or values.

An op holds one as an operand group with the values, and a dense array property that has `DYNAMIC` in their places.
Importing this module defines `custom<DynamicIndexList>($group, $static)`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyasyncopt.ir.attributes import DYNAMIC, DenseArrayAttr, i64_array
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import ShapedType
from pyasyncopt.syntax.format import define_directive
from pyasyncopt.syntax.state import Operand, OpState

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer

Mixed = int | Value


def filled_in(values: list[Value], static: tuple[int, ...]) -> list[Mixed]:
    dynamic = iter(values)
    return [next(dynamic) if number == DYNAMIC else number for number in static]


def mixed_values(op: Operation, group: str, static: str) -> list[Mixed]:
    return filled_in(op.group(group), op.attribute(static, DenseArrayAttr).values)


def split_mixed(entries: list[Mixed]) -> tuple[list[Value], DenseArrayAttr]:
    """The operands and the property."""
    values = [entry for entry in entries if isinstance(entry, Value)]
    return values, i64_array([DYNAMIC if isinstance(entry, Value) else entry for entry in entries])


def set_mixed_values(op: Operation, group: str, static: str, entries: list[Mixed]) -> None:
    values, op.attributes[static] = split_mixed(entries)
    op.set_group(group, values)


def constant_folded(entry: Mixed) -> Mixed:
    """The number, for a value that is a constant."""
    number = entry.constant_int if isinstance(entry, Value) else None
    return entry if number is None or number == DYNAMIC else number


def verify_mixed_values(op: Operation, noun: str, count: int, group: str, static: str) -> None:
    """The list has `count` entries, and an operand for each dynamic one."""
    numbers = op.integers(static)
    if len(numbers) != count:
        raise op.plain_error(f"expected {count} {noun} values, got {len(numbers)}")
    if len(op.group(group)) != numbers.count(DYNAMIC):
        raise op.plain_error(f"expected {numbers.count(DYNAMIC)} dynamic {noun} values")


# mixed-list ::= opener ((ssa-use | integer) (`,` (ssa-use | integer))*)? closer
def parse_mixed(parser: Parser, state: OpState, opener: str = "[") -> tuple[list[Operand], DenseArrayAttr]:
    operands: list[Operand] = []
    numbers: list[int] = []

    def entry() -> None:
        operand = parser.optional_operand()
        is_scalable = parser.accept("[")  # only vector ops give it a meaning
        if operand is not None:
            operands.append(operand)
        numbers.append(parser.integer() if operand is None else DYNAMIC)
        if is_scalable:
            parser.expect("]")

    try:
        parser.delimited(opener, entry, " in dynamic index list")
    except DiagnosticError as error:
        error.diagnostics += parser.custom_error("expected SSA value or integer", state.offset).diagnostics
        raise
    return operands, i64_array(numbers)


def spell_mixed(entries: list[Mixed]) -> str:
    """Without the brackets."""
    return ", ".join([entry.label if isinstance(entry, Value) else str(entry) for entry in entries])


def print_mixed(
    printer: Printer, op: Operation, values: list[Value], static: DenseArrayAttr | None, opener: str = "["
) -> None:
    text = "" if static is None else spell_mixed(filled_in(values, static.values))
    printer.write(f"[{text}]" if opener == "[" else f"({text})")


def static_values(entries: list[Mixed]) -> list[int]:
    return [DYNAMIC if isinstance(entry, Value) else entry for entry in entries]


def constant_size(entry: Mixed) -> Mixed:
    """As `constant_folded`, but for a negative number, which no type can hold."""
    number = constant_folded(entry)
    return entry if isinstance(number, int) and number < 0 else number


def constant_sizes(type: ShapedType, dynamic: list[Value]) -> list[Mixed]:
    """All the sizes of a type whose dynamic ones are given."""
    return [constant_size(entry) for entry in filled_in(dynamic, type.shape)]


define_directive("DynamicIndexList", parse_mixed, print_mixed)
