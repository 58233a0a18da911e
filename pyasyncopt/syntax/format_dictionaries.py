"""The pieces of a declared syntax that hold whatever attributes the others do not show."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, final

from pyasyncopt.ir.attributes import DictionaryAttr
from pyasyncopt.ir.definition import SEGMENT_SIZES
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.traits import SEGMENTED
from pyasyncopt.syntax.format_elements import Element, Variable
from pyasyncopt.syntax.format_frame import Frame
from pyasyncopt.syntax.properties import checked_properties, first_misfit

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer

_NO_NAMES: Final[list[str]] = []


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
        shared = op.shared_attributes
        if shared is not None and shared.shows_no_dictionary:
            return
        attributes = op.attribute_view
        unshown = len(attributes) - int(op.has(SEGMENTED))
        for name in self.elided:
            unshown -= int(name in attributes)
        defaults = [name for name, value in self.defaults if attributes.get(name) is value] if unshown else _NO_NAMES
        if unshown > len(defaults):
            printer.optional_attribute_dict(op, self.elided + defaults, self.with_keyword)
        elif shared is not None:
            shared.shows_no_dictionary = True


@final
class OtherAttributes(Variable):
    """`attr-dict` as the argument of a custom directive, which reads and writes it as a `dict`."""

    def __init__(self, dictionary: AttributeDict) -> None:
        super().__init__()
        self.dictionary = dictionary

    def get(self, op: Operation) -> object:
        shown = [*self.dictionary.elided, SEGMENT_SIZES]
        return {name: attribute for name, attribute in op.attribute_view.items() if name not in shown}

    def store(self, frame: Frame, parsed: Any, offset: int) -> None:
        frame.state.attributes.update(parsed)

    def load(self, frame: Frame) -> object:
        return frame.state.attributes


@final
class PropertyDict(Element):
    """The properties of `names` that differ from their default."""

    def __init__(self, with_defaults: bool) -> None:
        super().__init__()
        self.with_defaults = with_defaults
        self.names: list[str] = []

    def parse(self, parser: Parser, frame: Frame) -> None:
        if parser.accept("<"):
            state = frame.state
            state.properties = given = parser.attribute()
            parser.expect(">")
            state.attributes.update(checked_properties(state, given))
            state.properties = None

    def print(self, printer: Printer, op: Operation) -> None:
        properties = op.definition.properties
        shown = {name: op.attribute_view[name] for name in self.names if name in op.attribute_view}
        if not self.with_defaults:
            shown = {name: attribute for name, attribute in shown.items() if attribute is not properties[name].default}
        if shown:
            printer.write(f"<{printer.spelling.of_attribute(DictionaryAttr.get(shown))}>")
