"""The pieces of a declared syntax that stand for a part of the op: operands, types and properties."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, final

from pyasyncopt.ir.attributes import UNIT, i32_array
from pyasyncopt.ir.constraints import AttrConstraint
from pyasyncopt.ir.declarations import NESTED_VARIADIC, SINGLE, Group
from pyasyncopt.ir.operation import Operation, Value, types_of
from pyasyncopt.syntax.format_elements import Element, Variable
from pyasyncopt.syntax.format_frame import EVERY_GROUP, NO_OPERANDS, Frame
from pyasyncopt.syntax.lexer import VALUE_NAME
from pyasyncopt.syntax.properties import read_optional_property, read_property

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer


def _bounds(op: Operation, group: Group) -> tuple[int, int]:
    if group.position == EVERY_GROUP:
        return 0, op.result_count if group.is_result else len(op.operands)
    return op.bounds(group)


def _values(op: Operation, group: Group) -> list[Value]:
    start, end = _bounds(op, group)
    return (op.results if group.is_result else op.operands)[start:end]


def _flattened(group: Group, parsed: Any) -> Any:
    return [item for items in parsed for item in items] if group.arity == NESTED_VARIADIC else parsed


def _nested(op: Operation, group: Group) -> list[list[Value]]:
    values, lists, start = op.values_of(group), [], 0
    for size in op.integers(group.sizes_property):
        lists.append(values[start : start + size])
        start += size
    return lists


@final
class Operands(Variable):
    def __init__(self, group: Group, slot: int) -> None:
        super().__init__()
        self.group = group
        self.slot = slot

    def parse(self, parser: Parser, frame: Frame) -> None:
        group = self.group
        slot = frame.slots[self.slot]
        slot.offset = parser.start
        if group.arity == NESTED_VARIADIC:
            lists = parser.separated(lambda: parser.delimited_operands("(")) if parser.token == "(" else []
            self.store(frame, lists, slot.offset)
        elif group.is_list:
            slot.operands = parser.operands() if parser.kind == VALUE_NAME else NO_OPERANDS
        elif group.arity == SINGLE or parser.kind == VALUE_NAME:
            parser.read_operand(slot.operand, True)
            slot.has_operand = True

    def parse_optional(self, parser: Parser, frame: Frame) -> bool:
        self.parse(parser, frame)
        return frame.slots[self.slot].operand_count() > 0

    def print(self, printer: Printer, op: Operation) -> None:
        if self.group.arity == NESTED_VARIADIC:
            lists = [", ".join([value.label for value in values]) for values in _nested(op, self.group)]
            printer.write(", ".join([f"({text})" for text in lists]))
            return
        start, end = _bounds(op, self.group)
        for index in range(start, end):
            if index > start:
                printer.write(", ")
            printer.value(op.operands[index])

    def is_present(self, op: Operation) -> bool:
        start, end = _bounds(op, self.group)
        return end > start

    def get(self, op: Operation) -> object:
        group = self.group
        if not group.is_list:
            return op.first_of(group)
        return _nested(op, group) if group.arity == NESTED_VARIADIC else _values(op, group)

    def store(self, frame: Frame, parsed: Any, offset: int) -> None:
        group = self.group
        slot = frame.slots[self.slot]
        slot.offset = offset
        if group.is_list:
            slot.operands = _flattened(group, parsed)
        elif parsed is not None:
            slot.operand, slot.has_operand = parsed, True
        if group.arity == NESTED_VARIADIC:
            frame.state.attributes[group.sizes_property] = i32_array([len(operands) for operands in parsed])

    def load(self, frame: Frame) -> object:
        slot = frame.slots[self.slot]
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
        if group.arity == NESTED_VARIADIC:
            self.store(frame, parser.separated(parser.parenthesized_types) if parser.token == "(" else [], 0)
        elif group.is_list:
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
        if group.arity == NESTED_VARIADIC:
            lists = [printer.spelling.of_types(types_of(values)) for values in _nested(op, group)]
            printer.write(", ".join([f"({text})" for text in lists]))
            return
        start, end = _bounds(op, group)
        if group.arity == SINGLE and not self.qualified:
            printer.constrained_type(op.value_at(group, start).type, group.constraint)
            return
        for index in range(start, end):
            if index > start:
                printer.write(", ")
            printer.type(op.value_at(group, index).type)

    def is_present(self, op: Operation) -> bool:
        start, end = _bounds(op, self.group)
        return end > start

    def get(self, op: Operation) -> object:
        group = self.group
        if not group.is_list:
            value = op.first_of(group)
            return None if value is None else value.type
        if group.arity == NESTED_VARIADIC:
            return [types_of(values) for values in _nested(op, group)]
        return types_of(_values(op, group))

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
        printer.functional_type(types_of(_values(op, self.inputs.group)), types_of(_values(op, self.results.group)))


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
            start = parser.start
            frame.state.attributes[self.name] = parser.check_kind(parser.attribute(), self.constraint, start)
        else:
            frame.state.attributes[self.name] = read_property(parser, self.name, self.constraint)

    def parse_optional(self, parser: Parser, frame: Frame) -> bool:
        attribute = read_optional_property(parser, self.name, self.constraint)
        self.store(frame, attribute, 0)
        return attribute is not None

    def print(self, printer: Printer, op: Operation) -> None:
        attribute = op.attribute_view.get(self.name, self.constraint.default)
        if attribute is not None and self.qualified:
            printer.attribute(attribute)
        elif attribute is not None:
            printer.constrained_attribute(attribute, self.constraint)

    def is_present(self, op: Operation) -> bool:
        attribute = op.attribute_view.get(self.name)
        return attribute is not None and attribute is not self.constraint.default

    def get(self, op: Operation) -> object:
        return op.attribute_view.get(self.name)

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

    def parse_optional(self, parser: Parser, frame: Frame) -> bool:
        """At the start of its group it has no keyword, and is written `unit`."""
        if parser.accept("unit"):
            self.parse(parser, frame)
        return self.name in frame.state.attributes

    def print(self, printer: Printer, op: Operation) -> None:
        pass

    def is_present(self, op: Operation) -> bool:
        return self.name in op.attribute_view
