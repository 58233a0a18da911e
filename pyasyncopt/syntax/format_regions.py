"""The pieces of a declared syntax that stand for regions and successors."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, final

from pyasyncopt.ir.operation import Operation, Region
from pyasyncopt.ir.traits import SINGLE_BLOCK
from pyasyncopt.syntax.format_elements import Variable
from pyasyncopt.syntax.format_frame import Frame
from pyasyncopt.syntax.lexer import BLOCK_NAME

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer


@final
class Regions(Variable):
    """One region, or all from `position` on."""

    def __init__(self, position: int, is_variadic: bool) -> None:
        super().__init__()
        self.position = position
        self.is_variadic = is_variadic

    def parse(self, parser: Parser, frame: Frame) -> None:
        if not self.is_variadic:
            regions = [parser.region()]
        else:
            regions = parser.separated(parser.region) if parser.token == "{" else []
        state = frame.state
        for region in regions:
            if state.definition.implicit_terminator:
                parser.ensure_terminator(region, state)
            elif state.definition.traits & SINGLE_BLOCK and region.is_empty:
                region.add_block()
        self.store(frame, regions if self.is_variadic else regions[0], 0)

    def parse_optional(self, parser: Parser, frame: Frame) -> bool:
        if parser.token != "{":
            return False
        self.parse(parser, frame)
        return True

    def _regions(self, op: Operation) -> list[Region]:
        return op.regions[self.position :] if self.is_variadic else [op.regions[self.position]]

    def print(self, printer: Printer, op: Operation) -> None:
        for index, region in enumerate(self._regions(op)):
            if index:
                printer.write(", ")
            last = None if region.first is None else region.first.last
            is_bare = last is not None and not (last.operands or last.result_count or last.attribute_view)
            printer.region(region, terminator=not (is_bare and op.definition.implicit_terminator))

    def is_present(self, op: Operation) -> bool:
        return len(op.regions) > self.position if self.is_variadic else not op.regions[self.position].is_empty

    def get(self, op: Operation) -> object:
        return self._regions(op) if self.is_variadic else op.regions[self.position]

    def store(self, frame: Frame, parsed: Any, offset: int) -> None:
        if self.is_variadic:
            frame.state.regions = frame.state.regions[: self.position] + parsed
        else:
            frame.state.regions[self.position] = parsed

    def load(self, frame: Frame) -> object:
        return frame.state.regions[self.position]


@final
class Successors(Variable):
    """One successor, or all from `position` on. They must appear in the order of the definition."""

    def __init__(self, position: int, is_variadic: bool) -> None:
        super().__init__()
        self.position = position
        self.is_variadic = is_variadic

    def parse(self, parser: Parser, frame: Frame) -> None:
        if not self.is_variadic:
            frame.state.add_successors([parser.successor()])
        elif parser.kind == BLOCK_NAME:
            frame.state.add_successors(parser.separated(parser.successor))

    def parse_optional(self, parser: Parser, frame: Frame) -> bool:
        if parser.kind != BLOCK_NAME:
            return False
        self.parse(parser, frame)
        return True

    def is_present(self, op: Operation) -> bool:
        return len(op.successors) > self.position

    def print(self, printer: Printer, op: Operation) -> None:
        for index in range(self.position, len(op.successors) if self.is_variadic else self.position + 1):
            if index > self.position:
                printer.write(", ")
            printer.successor(op.successors[index])

    def get(self, op: Operation) -> object:
        return op.successors[self.position :] if self.is_variadic else op.successors[self.position]

    def store(self, frame: Frame, parsed: Any, offset: int) -> None:
        frame.state.add_successors(parsed if self.is_variadic else [parsed])
