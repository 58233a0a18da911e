"""The pieces of a declared syntax. Each reads and writes its own part of an op."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final, final

from pyasyncopt.ir.attributes import UNIT, i32_array
from pyasyncopt.ir.constraints import AttrConstraint
from pyasyncopt.ir.declarations import NESTED_VARIADIC, OPTIONAL, SINGLE, Group
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Region, Value, types_of
from pyasyncopt.ir.traits import SINGLE_BLOCK
from pyasyncopt.syntax.lexer import BLOCK_NAME, VALUE_NAME
from pyasyncopt.syntax.properties import first_misfit, read_optional_property, read_property
from pyasyncopt.syntax.state import Operand, OpState

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer

_NO_OPERANDS: Final[list[Operand]] = []
_NO_TYPES: Final[list[Type]] = []


@final
class Frame:
    """What a format has read of one op: operands by group, and types by group with the results' after the operands'."""

    def __init__(self, state: OpState) -> None:
        definition = state.definition
        self.state = state
        self.operands = [_NO_OPERANDS] * len(definition.operands)
        self.offsets = [state.offset] * len(definition.operands)
        self.types = [_NO_TYPES] * (len(definition.operands) + len(definition.results))


def type_slot(definition: OpDef, group: Group) -> int:
    return group.position + (len(definition.operands) if group.is_result else 0)


class Element:
    """`lead` is the white space that is written ahead of it."""

    def __init__(self) -> None:
        self.lead = ""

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


def print_all(elements: list[Element], printer: Printer, op: Operation) -> None:
    for element in elements:
        if element.lead:
            printer.write(element.lead)
        element.print(printer, op)


def _as_declared(group: Group, items: list[Any]) -> object:
    if group.arity == SINGLE or group.arity == OPTIONAL:
        return items[0] if items else None
    return items


def _as_list(group: Group, parsed: Any) -> Any:
    if group.arity == SINGLE or group.arity == OPTIONAL:
        return [] if parsed is None else [parsed]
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
        frame.offsets[group.position] = parser.start
        if group.arity == SINGLE or (group.arity == OPTIONAL and parser.kind == VALUE_NAME):
            frame.operands[group.position] = [parser.operand()]
        elif group.arity != OPTIONAL:
            frame.operands[group.position] = parser.operands()

    def parse_optional(self, parser: Parser, frame: Frame) -> bool:
        self.parse(parser, frame)
        return len(frame.operands[self.group.position]) > 0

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
        return _nested(op, group) if group.arity == NESTED_VARIADIC else _as_declared(group, op.values_of(group))

    def store(self, frame: Frame, parsed: Any, offset: int) -> None:
        group = self.group
        frame.offsets[group.position] = offset
        frame.operands[group.position] = _as_list(group, parsed)
        if group.arity == NESTED_VARIADIC:
            frame.state.attributes[group.sizes_property] = i32_array([len(operands) for operands in parsed])

    def load(self, frame: Frame) -> object:
        return _as_declared(self.group, frame.operands[self.group.position])


@final
class Types(Variable):
    """`type($group)`. A `qualified` type keeps its mnemonic."""

    def __init__(self, group: Group, slot: int) -> None:
        super().__init__()
        self.group = group
        self.slot = slot
        self.qualified = False

    def parse(self, parser: Parser, frame: Frame) -> None:
        if self.group.arity == SINGLE:
            frame.types[self.slot] = [
                parser.type() if self.qualified else parser.constrained_type(self.group.constraint)
            ]
        elif self.group.arity != OPTIONAL:
            frame.types[self.slot] = parser.types()
        elif parser.at_type():
            frame.types[self.slot] = [parser.type()]

    def parse_optional(self, parser: Parser, frame: Frame) -> bool:
        if not parser.at_type():
            return False
        self.parse(parser, frame)
        return True

    def print(self, printer: Printer, op: Operation) -> None:
        group = self.group
        if group.arity == SINGLE and not self.qualified:
            values = op.results if group.is_result else op.operands
            printer.constrained_type(values[op.bounds(group)[0]].type, group.constraint)
        else:
            printer.types(types_of(op.values_of(group)))

    def is_present(self, op: Operation) -> bool:
        start, end = op.bounds(self.group)
        return end > start

    def get(self, op: Operation) -> object:
        if self.group.arity == NESTED_VARIADIC:
            return [types_of(values) for values in _nested(op, self.group)]
        return _as_declared(self.group, types_of(op.values_of(self.group)))

    def store(self, frame: Frame, parsed: Any, offset: int) -> None:
        frame.types[self.slot] = _as_list(self.group, parsed)

    def load(self, frame: Frame) -> object:
        return _as_declared(self.group, frame.types[self.slot])


@final
class FunctionalType(Element):
    def __init__(self, inputs: Types, results: Types) -> None:
        super().__init__()
        self.inputs = inputs
        self.results = results

    def parse(self, parser: Parser, frame: Frame) -> None:
        signature = parser.signature()
        frame.types[self.inputs.slot] = signature.inputs
        frame.types[self.results.slot] = signature.results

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
        self.defaults: dict[str, Attribute] = {}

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
        if not op.attributes:
            return
        elided = self.elided
        if self.defaults:
            elided = elided + [name for name, value in self.defaults.items() if op.attributes.get(name) is value]
        printer.optional_attribute_dict(op, elided, self.with_keyword)


@final
class OptionalGroup(Element):
    """`(present...)?` or `(present...):(absent...)?`, written where the op has the `anchor`."""

    def __init__(self, present: list[Element], absent: list[Element], anchor: Element, is_inverted: bool) -> None:
        super().__init__()
        self.present = present
        self.absent = absent
        self.anchor = anchor
        self.is_inverted = is_inverted
        parsed = [element for element in present if not isinstance(element, Space)]
        self.opening = parsed[0]
        self.rest = parsed[1:]

    def parse(self, parser: Parser, frame: Frame) -> None:
        for element in self.rest if self.opening.parse_optional(parser, frame) else self.absent:
            element.parse(parser, frame)

    def print(self, printer: Printer, op: Operation) -> None:
        print_all(self.present if self.anchor.is_present(op) != self.is_inverted else self.absent, printer, op)

    def is_present(self, op: Operation) -> bool:
        return self.anchor.is_present(op)


@final
class Clauses(Element):
    """`oilist`: optional clauses in any order, each opened by a keyword."""

    def __init__(self, clauses: dict[str, list[Element]]) -> None:
        super().__init__()
        self.clauses = clauses

    def parse(self, parser: Parser, frame: Frame) -> None:
        seen: set[str] = set()
        while parser.token in self.clauses:
            keyword = parser.token
            if keyword in seen:
                complaint = f"`{keyword}` clause can appear at most once in the expansion of the oilist directive"
                raise parser.custom_error(complaint, frame.state.offset)
            seen.add(keyword)
            for element in self.clauses[keyword]:
                element.parse(parser, frame)

    def print(self, printer: Printer, op: Operation) -> None:
        for elements in self.clauses.values():
            if any(element.is_present(op) for element in elements):
                print_all(elements, printer, op)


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
        self._print(printer, op, *[argument.get(op) for argument in self.arguments])

    def is_present(self, op: Operation) -> bool:
        return any(argument.is_present(op) for argument in self.arguments)
