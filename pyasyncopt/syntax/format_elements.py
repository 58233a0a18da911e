"""The pieces that give a declared syntax its shape. Each reads and writes its own stretch of the text."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, final

from pyasyncopt.ir.operation import Operation
from pyasyncopt.syntax.format_frame import Frame

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer


class Element:
    """`lead` is the text that is written ahead of it.

    Sequences are linked rather than listed: compiled code checks the class of each item that it takes from a list.
    """

    def __init__(self) -> None:
        self.lead = ""
        self.next_parsed: Element | None = None
        self.next_printed: Element | None = None

    def parse(self, parser: Parser, frame: Frame) -> None:
        raise NotImplementedError

    def parse_optional(self, parser: Parser, frame: Frame) -> bool:
        """At the start of an optional group: reads the element if it is there, and says so."""
        raise NotImplementedError

    def print(self, printer: Printer, op: Operation) -> None:
        raise NotImplementedError

    def is_present(self, op: Operation) -> bool:
        return False


class Variable(Element):
    """An element that stands for a part of the op, and so can be an argument of a custom directive."""

    def get(self, op: Operation) -> object:
        raise NotImplementedError

    def store(self, frame: Frame, parsed: Any, offset: int) -> None:
        raise NotImplementedError

    def load(self, frame: Frame) -> object:
        """What was read for it, for a `ref`."""
        raise NotImplementedError


@final
class Sequence:
    def __init__(self, elements: list[Element]) -> None:
        self.elements = elements
        self.first_parsed: Element | None = None
        self.first_printed: Element | None = None
        for element in reversed(elements):
            if not isinstance(element, Space):
                element.next_parsed, self.first_parsed = self.first_parsed, element
            is_text = isinstance(element, Literal) or (isinstance(element, Space) and not element.is_newline)
            if is_text and self.first_printed is not None:
                self.first_printed.lead = element.lead + self.first_printed.lead
            else:
                element.next_printed, self.first_printed = self.first_printed, element

    def print(self, printer: Printer, op: Operation) -> None:
        element = self.first_printed
        while element is not None:
            if element.lead:
                printer.write(element.lead)
            element.print(printer, op)
            element = element.next_printed


def parse_from(element: Element | None, parser: Parser, frame: Frame) -> None:
    while element is not None:
        element.parse(parser, frame)
        element = element.next_parsed


@final
class Literal(Element):
    """Punctuation or a keyword. Its text is written as part of `lead`."""

    def __init__(self, token: str) -> None:
        super().__init__()
        self.token = token
        self.is_keyword = token[:1].isidentifier()

    def parse(self, parser: Parser, frame: Frame) -> None:
        if self.is_keyword:
            parser.expect_keyword(self.token)
        else:
            parser.expect(self.token)

    def parse_optional(self, parser: Parser, frame: Frame) -> bool:
        return parser.accept(self.token)

    def print(self, printer: Printer, op: Operation) -> None:
        pass


@final
class Space(Element):
    def __init__(self, is_newline: bool) -> None:
        super().__init__()
        self.is_newline = is_newline

    def parse(self, parser: Parser, frame: Frame) -> None:
        pass

    def print(self, printer: Printer, op: Operation) -> None:
        if self.is_newline:
            printer.newline()


@final
class Constant(Variable):
    """A string among the arguments of a custom directive."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text

    def get(self, op: Operation) -> object:
        return self.text

    def load(self, frame: Frame) -> object:
        return self.text


@final
class OptionalGroup(Element):
    """`(present...)?` or `(present...):(absent...)?`, written where the op has the `anchor`."""

    def __init__(self, present: list[Element], absent: list[Element], anchor: Element) -> None:
        super().__init__()
        self.present = Sequence(present)
        self.absent = Sequence(absent)
        self.anchor = anchor
        self.is_inverted = anchor in absent

    def parse(self, parser: Parser, frame: Frame) -> None:
        opening = self.present.first_parsed
        if opening is not None and opening.parse_optional(parser, frame):
            parse_from(opening.next_parsed, parser, frame)
        else:
            parse_from(self.absent.first_parsed, parser, frame)

    def print(self, printer: Printer, op: Operation) -> None:
        (self.present if self.anchor.is_present(op) != self.is_inverted else self.absent).print(printer, op)

    def is_present(self, op: Operation) -> bool:
        return self.anchor.is_present(op)


@final
class Clauses(Element):
    """`oilist`: optional clauses in any order, each opened by a keyword."""

    def __init__(self, clauses: dict[str, list[Element]]) -> None:
        super().__init__()
        self.clauses = {keyword: Sequence(elements) for keyword, elements in clauses.items()}

    def parse(self, parser: Parser, frame: Frame) -> None:
        seen: set[str] = set()
        while parser.token in self.clauses:
            keyword = parser.token
            if keyword in seen:
                complaint = f"`{keyword}` clause can appear at most once in the expansion of the oilist directive"
                raise parser.custom_error(complaint, frame.state.offset)
            seen.add(keyword)
            parse_from(self.clauses[keyword].first_parsed, parser, frame)

    def print(self, printer: Printer, op: Operation) -> None:
        for clause in self.clauses.values():
            if any(element.is_present(op) for element in clause.elements):
                clause.print(printer, op)


@final
class Custom(Element):
    """`custom<Name>(arguments)`; see `define_directive`."""

    def __init__(
        self,
        parse: Callable[..., tuple[Any, ...] | None],
        print: Callable[..., None],
        arguments: list[Variable],
        references: list[Variable],
    ) -> None:
        super().__init__()
        self._parse = parse
        self._print = print
        self.arguments = arguments
        self.references = references
        self.outputs = [argument for argument in arguments if argument not in references]

    def parse(self, parser: Parser, frame: Frame) -> None:
        self.parse_optional(parser, frame)

    def parse_optional(self, parser: Parser, frame: Frame) -> bool:
        start = parser.start
        if self.references:
            parsed = self._parse(parser, frame.state, *[reference.load(frame) for reference in self.references])
        else:
            parsed = self._parse(parser, frame.state)
        if parsed is None:
            return False
        for index, output in enumerate(self.outputs):
            output.store(frame, parsed[index], start)
        return True

    def print(self, printer: Printer, op: Operation) -> None:
        arguments = self.arguments
        if len(arguments) == 2:  # the usual case, and unpacking a list costs more than the printing
            self._print(printer, op, arguments[0].get(op), arguments[1].get(op))
        else:
            self._print(printer, op, *[argument.get(op) for argument in arguments])

    def is_present(self, op: Operation) -> bool:
        return any(argument.is_present(op) for argument in self.arguments)
