"""Directives that other projects' dialects often have, and no built-in one needs.

custom<TypedIndexList>($values, $static, type($values))  `[%a : i32, 4]`
custom<ScalableIndexList>($values, $static, $flags)      `[[%a], [4], 8]`
custom<MNKDimensionList>($m, $n, $k)                     `16x16x4`, as three `i32` properties
custom<SymbolVisibility>($visibility)                    `private`; without the property, `public`
"""

from __future__ import annotations

from pyasyncopt.dialects.common.mixed_indices import filled_in, spell_mixed
from pyasyncopt.ir.attributes import DYNAMIC, DenseArrayAttr, IntegerAttr, StringAttr, i64_array
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.types import I1, I32
from pyasyncopt.syntax.format import define_directive
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.printer import Printer
from pyasyncopt.syntax.state import Operand, OpState


def _parse_index(parser: Parser, operands: list[Operand]) -> int:
    operand = parser.optional_operand()
    if operand is None:
        return parser.integer()
    operands.append(operand)
    return DYNAMIC


def _parse_typed_list(parser: Parser, state: OpState) -> tuple[list[Operand], DenseArrayAttr, list[Type]]:
    operands: list[Operand] = []
    types: list[Type] = []

    def entry() -> int:
        number = _parse_index(parser, operands)
        if len(types) < len(operands):
            types.append(parser.colon_type())
        return number

    return operands, i64_array(parser.delimited("[", entry)), types


def _print_typed_list(
    printer: Printer, op: Operation, values: list[Value], static: DenseArrayAttr | None, types: list[Type]
) -> None:
    printer.write("[")
    for position, entry in enumerate(filled_in(values, () if static is None else static.values)):
        printer.write((", " if position else "") + spell_mixed([entry]))
        if isinstance(entry, Value):
            printer.write(" : ")
            printer.type(entry.type)
    printer.write("]")


def _parse_scalable_list(parser: Parser, state: OpState) -> tuple[list[Operand], DenseArrayAttr, DenseArrayAttr]:
    operands: list[Operand] = []
    flags: list[int] = []

    def entry() -> int:
        flags.append(int(parser.accept("[")))
        number = _parse_index(parser, operands)
        if flags[-1]:
            parser.expect("]")
        return number

    return operands, i64_array(parser.delimited("[", entry)), DenseArrayAttr.get(I1, flags)


def _print_scalable_list(
    printer: Printer, op: Operation, values: list[Value], static: DenseArrayAttr | None, flags: DenseArrayAttr | None
) -> None:
    entries = [spell_mixed([entry]) for entry in filled_in(values, () if static is None else static.values)]
    scalable = {position for position, flag in enumerate(() if flags is None else flags.values) if flag}
    printer.write(f"[{', '.join([f'[{text}]' if at in scalable else text for at, text in enumerate(entries)])}]")


def _parse_matrix_sizes(parser: Parser, state: OpState) -> tuple[IntegerAttr, ...]:
    start = parser.start
    sizes = parser.bare_dimensions() if parser.token[:1].isdigit() else []
    if len(sizes) != 3 or not all(0 <= size < 1 << 31 for size in sizes):
        raise parser.custom_error("expected 3 dimensions in MNK dimension list", start)
    return tuple([IntegerAttr.get(I32, size) for size in sizes])


def _print_matrix_sizes(printer: Printer, op: Operation, *sizes: IntegerAttr) -> None:
    printer.write("x".join([str(size.value) for size in sizes]))


def _parse_visibility(parser: Parser, state: OpState) -> tuple[StringAttr | None]:
    return (StringAttr.get(parser.take()) if parser.token in ("public", "private", "nested") else None,)


def _print_visibility(printer: Printer, op: Operation, visibility: StringAttr | None) -> None:
    printer.write("public" if visibility is None else visibility.value)


define_directive("TypedIndexList", _parse_typed_list, _print_typed_list)
define_directive("ScalableIndexList", _parse_scalable_list, _print_scalable_list)
define_directive("MNKDimensionList", _parse_matrix_sizes, _print_matrix_sizes)
define_directive("SymbolVisibility", _parse_visibility, _print_visibility)
