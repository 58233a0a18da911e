"""Lists such as `(%a, %b : f32, i32)`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyasyncopt.ir.operation import Value, types_of

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer


# typed-operands ::= `(` ssa-use,* `:` type,+ `)`
def parse_typed_operands(parser: Parser, blame: int = -1) -> list[Value]:
    """`blame` is where to complain if the counts differ, if not at the first operand."""
    parser.expect("(")
    start = parser.start if blame < 0 else blame
    operands, types = parser.operands(), parser.colon_types()
    parser.expect(")")
    return parser.resolve_each(operands, types, start)


def print_typed_operands(printer: Printer, prefix: str, values: list[Value]) -> None:
    """Nothing for an empty list."""
    if values:
        printer.write(prefix + "(")
        printer.values(values)
        printer.write(" : ")
        printer.types(types_of(values))
        printer.write(")")
