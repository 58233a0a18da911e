"""The pieces of a declared syntax. Each reads and writes its own part of an op."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final, final

from pyasyncopt.ir.attributes import UNIT, i32_array
from pyasyncopt.ir.constraints import AttrConstraint
from pyasyncopt.ir.declarations import NESTED_VARIADIC, SINGLE, Group
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Region, Value, types_of
from pyasyncopt.ir.traits import SEGMENTED, SINGLE_BLOCK
from pyasyncopt.syntax.format_frame import NO_OPERANDS, Frame
from pyasyncopt.syntax.lexer import BLOCK_NAME, VALUE_NAME
from pyasyncopt.syntax.properties import first_misfit, read_optional_property, read_property

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer

_NO_NAMES: Final[list[str]] = []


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


def _flattened(group: Group, parsed: Any) -> Any:
    return [item for items in parsed for item in items] if group.arity == NESTED_VARIADIC else parsed


def _nested(op: Operation, group: Group) -> list[list[Value]]:
    values, lists, start = op.values_of(group), [], 0
    for size in op.integers(group.sizes_property):
        lists.append(values[start : start + size])
        start += size
    return lists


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
class Operands(Variable):
    def __init__(self, group: Group) -> None:
        super().__init__()
        self.group = group

    def parse(self, parser: Parser, frame: Frame) -> None:
        group = self.group
        slot = frame.slots[group.position]
        slot.offset = parser.start
        if group.is_list:
            slot.operands = parser.operands() if parser.kind == VALUE_NAME else NO_OPERANDS
        elif group.arity == SINGLE or parser.kind == VALUE_NAME:
            parser.read_operand(slot.operand, True)
            slot.has_operand = True

    def parse_optional(self, parser: Parser, frame: Frame) -> bool:
        self.parse(parser, frame)
        return frame.slots[self.group.position].operand_count() > 0

    def print(self, printer: Printer, op: Operation) -> None:
        start, end = op.bounds(self.group)
        for index in range(start, end):
            if index > start:
                printer.write(", ")
            printer.value(op.operands[index])

    def is_present(self, op: Operation) -> bool:
        start, end = op.bounds(self.group)
        return end > start

    def get(self, op: Operation) -> object:
        group = self.group
        if not group.is_list:
            return op.first_of(group)
        return _nested(op, group) if group.arity == NESTED_VARIADIC else op.values_of(group)

    def store(self, frame: Frame, parsed: Any, offset: int) -> None:
        group = self.group
        slot = frame.slots[group.position]
        slot.offset = offset
        if group.is_list:
            slot.operands = _flattened(group, parsed)
        elif parsed is not None:
            slot.operand, slot.has_operand = parsed, True
        if group.arity == NESTED_VARIADIC:
            frame.state.attributes[group.sizes_property] = i32_array([len(operands) for operands in parsed])

    def load(self, frame: Frame) -> object:
        slot = frame.slots[self.group.position]
        if self.group.is_list:
            return slot.operands
        return slot.operand if slot.has_operand else None


@final
class Types(Variable):
    """`type($group)`. A `qualified` type keeps its mnemonic."""

    def __init__(self, group: Group, slot: int) -> None:
        super().__init__()
        self.group = group
        self.slot = slot
        self.qualified = False

    def parse(self, parser: Parser, frame: Frame) -> None:
        group, slot = self.group, frame.slots[self.slot]
        if group.is_list:
            slot.types = parser.types()
        elif group.arity == SINGLE and not self.qualified:
            slot.type = parser.constrained_type(group.constraint)
        elif group.arity == SINGLE or parser.at_type():
            slot.type = parser.type()

    def parse_optional(self, parser: Parser, frame: Frame) -> bool:
        if not parser.at_type():
            return False
        self.parse(parser, frame)
        return True

    def print(self, printer: Printer, op: Operation) -> None:
        group = self.group
        values = op.results if group.is_result else op.operands
        start, end = op.bounds(group)
        if group.arity == SINGLE and not self.qualified:
            printer.constrained_type(values[start].type, group.constraint)
            return
        for index in range(start, end):
            if index > start:
                printer.write(", ")
            printer.type(values[index].type)

    def is_present(self, op: Operation) -> bool:
        start, end = op.bounds(self.group)
        return end > start

    def get(self, op: Operation) -> object:
        group = self.group
        if not group.is_list:
            value = op.first_of(group)
            return None if value is None else value.type
        if group.arity == NESTED_VARIADIC:
            return [types_of(values) for values in _nested(op, group)]
        return types_of(op.values_of(group))

    def store(self, frame: Frame, parsed: Any, offset: int) -> None:
        if self.group.is_list:
            frame.slots[self.slot].types = _flattened(self.group, parsed)
        else:
            frame.slots[self.slot].type = parsed

    def load(self, frame: Frame) -> object:
        slot = frame.slots[self.slot]
        return slot.types or [] if self.group.is_list else slot.type


@final
class FunctionalType(Element):
    def __init__(self, inputs: Types, results: Types) -> None:
        super().__init__()
        self.inputs = inputs
        self.results = results

    def parse(self, parser: Parser, frame: Frame) -> None:
        signature = parser.signature()
        frame.slots[self.inputs.slot].types = signature.inputs
        frame.slots[self.results.slot].types = signature.results

    def print(self, printer: Printer, op: Operation) -> None:
        printer.functional_type(types_of(op.values_of(self.inputs.group)), types_of(op.values_of(self.results.group)))


@final
class Property(Variable):
    """`is_anchored` says that an optional group decides whether it is there."""

    def __init__(self, name: str, constraint: AttrConstraint) -> None:
        super().__init__()
        self.name = name
        self.constraint = constraint
        self.qualified = False
        self.is_anchored = False

    def parse(self, parser: Parser, frame: Frame) -> None:
        if self.constraint.is_optional and not self.is_anchored:
            self.parse_optional(parser, frame)
        elif self.qualified:
            frame.state.attributes[self.name] = parser.attribute()
        else:
            frame.state.attributes[self.name] = read_property(parser, self.name, self.constraint)

    def parse_optional(self, parser: Parser, frame: Frame) -> bool:
        attribute = read_optional_property(parser, self.name, self.constraint)
        self.store(frame, attribute, 0)
        return attribute is not None

    def print(self, printer: Printer, op: Operation) -> None:
        attribute = op.attributes.get(self.name, self.constraint.default)
        if attribute is not None and self.qualified:
            printer.attribute(attribute)
        elif attribute is not None:
            printer.constrained_attribute(attribute, self.constraint)

    def is_present(self, op: Operation) -> bool:
        attribute = op.attributes.get(self.name)
        return attribute is not None and attribute is not self.constraint.default

    def get(self, op: Operation) -> object:
        return op.attributes.get(self.name)

    def store(self, frame: Frame, parsed: Any, offset: int) -> None:
        if parsed is not None:
            frame.state.attributes[self.name] = parsed

    def load(self, frame: Frame) -> object:
        return frame.state.attributes.get(self.name)


@final
class Flag(Element):
    """A unit property, which the keyword before it says all about."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name

    def parse(self, parser: Parser, frame: Frame) -> None:
        frame.state.attributes[self.name] = UNIT

    def print(self, printer: Printer, op: Operation) -> None:
        pass

    def is_present(self, op: Operation) -> bool:
        return self.name in op.attributes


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
            is_bare = last is not None and not (last.operands or last.results or last.attributes)
            printer.region(region, terminator=not (is_bare and op.definition.implicit_terminator))

    def is_present(self, op: Operation) -> bool:
        return len(op.regions) > self.position if self.is_variadic else not op.regions[self.position].is_empty

    def get(self, op: Operation) -> object:
        return self._regions(op) if self.is_variadic else op.regions[self.position]

    def store(self, frame: Frame, parsed: Any, offset: int) -> None:
        if self.is_variadic:
            frame.state.regions = frame.state.regions + parsed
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

    def print(self, printer: Printer, op: Operation) -> None:
        for index in range(self.position, len(op.successors) if self.is_variadic else self.position + 1):
            if index > self.position:
                printer.write(", ")
            printer.successor(op.successors[index])

    def get(self, op: Operation) -> object:
        return op.successors[self.position :] if self.is_variadic else op.successors[self.position]

    def store(self, frame: Frame, parsed: Any, offset: int) -> None:
        frame.state.add_successors(parsed if self.is_variadic else [parsed])


@final
class AttributeDict(Element):
    """The attributes that the format does not show elsewhere, and that differ from their default."""

    def __init__(self, with_keyword: bool) -> None:
        super().__init__()
        self.with_keyword = with_keyword
        self.elided: list[str] = []
        self.defaults: list[tuple[str, Attribute]] = []

    def parse(self, parser: Parser, frame: Frame) -> None:
        start = parser.start
        if parser.accept("attributes") if self.with_keyword else parser.token == "{":
            attributes: dict[str, Attribute] = {}
            parser.attribute_dict(attributes)
            complaint = first_misfit(frame.state.definition, attributes)
            if complaint:
                raise parser.custom_error(complaint, start)
            frame.state.attributes.update(attributes)

    def print(self, printer: Printer, op: Operation) -> None:
        unshown = len(op.attributes) - int(op.has(SEGMENTED))
        if not unshown:
            return
        for name in self.elided:
            unshown -= int(name in op.attributes)
        defaults = [name for name, value in self.defaults if op.attributes.get(name) is value] if unshown else _NO_NAMES
        if unshown > len(defaults):
            printer.optional_attribute_dict(op, self.elided + defaults, self.with_keyword)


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
