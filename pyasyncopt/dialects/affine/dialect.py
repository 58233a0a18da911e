"""The dialect, and how its ops write a map or a set together with its operands."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from pyasyncopt.ir.affine import AffineMap
from pyasyncopt.ir.attributes import AffineMapAttr
from pyasyncopt.ir.dialect import Dialect
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.types import INDEX

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import Operand

DIALECT: Final = Dialect("affine")


def map_of(op: Operation, name: str = "map") -> AffineMap:
    return op.attribute(name, AffineMapAttr).value


# inputs ::= `(` ssa-uses `)` (`[` ssa-uses `]`)?
def parse_inputs(parser: Parser) -> tuple[list[Value], int]:
    """The dimensions and then the symbols, with the number of dimensions."""
    dims = parser.delimited_operands("(")
    return parser.resolve_all(dims + parser.optional_delimited_operands("["), INDEX), len(dims)


def print_inputs(printer: Printer, inputs: list[Value], dim_count: int) -> None:
    printer.write("(")
    printer.values(inputs[:dim_count])
    printer.write(")")
    if len(inputs) > dim_count:
        printer.write("[")
        printer.values(inputs[dim_count:])
        printer.write("]")


@final
class InlineInputs:
    """Collects the values of expressions that name them in place, as in `[%i + symbol(%n)]`."""

    def __init__(self, parser: Parser) -> None:
        self._parser = parser
        self.dims: list[Operand] = []
        self.symbols: list[Operand] = []

    def read(self, is_symbol: bool) -> None:
        (self.symbols if is_symbol else self.dims).append(self._parser.operand())

    def resolve(self) -> list[Value]:
        return self._parser.resolve_all(self.dims + self.symbols, INDEX)


def spell_inline(map: AffineMap, inputs: list[Value]) -> list[str]:
    """The results of `map`, with its `inputs` named in place."""
    dims = [value.label for value in inputs[: map.dim_count]]
    symbols = [f"symbol({value.label})" for value in inputs[map.dim_count :]]
    return [result.text(dims, symbols) for result in map.results]
