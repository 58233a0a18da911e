"""Declared syntax: an op's parser and printer, from one string in the language of ODS's assembly formats.

    `:` `keyword`            a literal; ` ` is a space, `` the lack of one, and `\\n` a new line
    $name                    an operand group, property, region or successor
    type($name)              the types of a group; qualified(type($name)) keeps a dialect type's mnemonic
    functional-type($a, $b)  (inputs) -> results
    attr-dict                the other attributes; also attr-dict-with-keyword
    prop-dict                the other properties, as `<{...}>`; also prop-dict-with-defaults
    (... $name^ ...)?        an optional group, there if the op has its ^anchor; (...):(...)? has an else
    oilist(`a` ... | `b` ...)  optional clauses in any order
    custom<Name>(...)        a hand-written part; ref(...) passes it something that was read before, and "x" a string

Spaces are placed by ODS's rules. `operands`, `results`, `regions` and `successors` stand for all of them.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, final

from pyasyncopt.ir.constraints import ANY_TYPE, UNIT_ATTR
from pyasyncopt.ir.declarations import Group, Variadic
from pyasyncopt.ir.definition import RESULT_SEGMENT_SIZES, OpDef
from pyasyncopt.ir.format_reader import FormatReader
from pyasyncopt.syntax.compiled_format import Format, TypeSource
from pyasyncopt.syntax.format_dictionaries import AttributeDict, OtherAttributes, PropertyDict
from pyasyncopt.syntax.format_elements import (
    Clauses,
    Constant,
    Custom,
    Element,
    Literal,
    OptionalGroup,
    Space,
    Variable,
)
from pyasyncopt.syntax.format_frame import EVERY_GROUP, slot_of
from pyasyncopt.syntax.format_regions import Regions, Successors
from pyasyncopt.syntax.format_variables import Flag, FunctionalType, Operands, Property, Types

_directives: Final[dict[str, tuple[Callable[..., tuple[Any, ...] | None], Callable[..., None]]]] = {}


def define_directive(name: str, parse: Callable[..., tuple[Any, ...] | None], print: Callable[..., None]) -> None:
    """Defines `custom<name>(arguments)`. Under the `name` "dialect.Name" it is for the ops of that dialect only.

    `parse(parser, state, *references)` returns a tuple with an entry for each argument that is no `ref`, or None if it
    opens an optional group and is not there. `print(printer, op, *arguments)` gets all the arguments. A single
    operand, type, property, region or successor is itself, an absent one is None, and a variadic group is a list.
    """
    _directives[name] = (parse, print)


def format_of(definition: OpDef) -> Format:
    format = definition.format
    if format is None:
        format = definition.format = _Compiler(definition).compile()
    return format


@final
class _Compiler(FormatReader):
    def __init__(self, definition: OpDef) -> None:
        super().__init__(definition.name, definition.syntax)
        self.definition = definition
        self.shown: set[str] = set()  # the properties, and the groups whose types the text holds
        self.attribute_dict: AttributeDict | None = None
        self.anchor: Element | None = None
        self.optional_depth = 0
        self.property_dict: PropertyDict | None = None
        self.has_totals = False  # `operands` or `results` stands for several groups

    def compile(self) -> Format:
        definition = self.definition
        elements = self.sequence()
        if self.words or self.attribute_dict is None:
            raise self.mistake("it must be well bracketed and hold attr-dict")
        self.shown.update([group.sizes_property for group in definition.operands])
        self.shown.add(RESULT_SEGMENT_SIZES)
        if self.property_dict is not None:
            self.property_dict.names = [name for name in sorted(definition.properties) if name not in self.shown]
        for name, constraint in definition.properties.items():
            if name in self.shown or self.property_dict is not None:
                self.attribute_dict.elided.append(name)
            elif constraint.default is not None:
                self.attribute_dict.defaults.append((name, constraint.default))
        operands = [self.type_source(group) for group in definition.operands]
        if definition.infer_results is not None and not any(group.name in self.shown for group in definition.results):
            return Format(elements, operands, None, self.has_totals)
        return Format(elements, operands, [self.type_source(group) for group in definition.results], self.has_totals)

    def type_source(self, group: Group) -> TypeSource:
        definition = self.definition
        if group.name in self.shown:
            return TypeSource(definition, group, True, None)
        for link in definition.links_to(group):
            if link.source in self.shown:
                return TypeSource(definition, group, False, link)
        if group.constraint.only is not None:
            return TypeSource(definition, group, False, None)
        for link in definition.links_to(group):
            if link.source in definition.groups and definition.groups[link.source].constraint.only is not None:
                return TypeSource(definition, group, False, link)
        raise self.mistake(f"nothing gives the type of '{group.name}'")

    def sequence(self) -> list[Element]:
        elements: list[Element] = []
        while not self.at_end_of_sequence():
            elements.append(self.element())
            if self.accept("^"):
                self.anchor = elements[-1]
        return elements

    def element(self) -> Element:
        word = self.words[-1]
        if word.startswith("`"):
            return self.literal(self.words.pop()[1:])
        if self.accept("("):
            return self.optional_group()
        if self.accept("oilist"):
            return self.clauses()
        if word.startswith("attr-dict"):
            self.attribute_dict = AttributeDict(self.words.pop() != "attr-dict")
            self.after_punctuation = False
            return self.attribute_dict
        if word.startswith("prop-dict"):
            self.property_dict = PropertyDict(self.take() != "prop-dict")
            self.property_dict.lead, self.after_punctuation = " ", False
            return self.property_dict
        element: Element
        if self.accept("custom"):
            element = self.custom()
        elif self.accept("functional-type"):
            element = self.functional_type()
        else:
            element = self.variable()
        if isinstance(element, Constant):
            raise self.mistake("a string can only be an argument of a directive")
        if isinstance(element, Property) and element.constraint is UNIT_ATTR and self.optional_depth:
            return Flag(element.name)
        element.lead = self.variable_lead()
        return element

    def literal(self, token: str) -> Element:
        if token in ("\\n", "\n"):
            return Space(True)
        element = Literal(token) if token.strip() else Space(False)
        element.lead = self.literal_text(token)
        return element

    def swap_anchor(self, anchor: Element | None) -> Element | None:
        previous, self.anchor = self.anchor, anchor
        return previous

    def optional_group(self) -> Element:
        outer_anchor = self.swap_anchor(None)
        self.optional_depth += 1
        present = self.sequence()
        self.expect(")")
        absent: list[Element] = []
        if self.accept(":"):
            self.expect("(")
            absent = self.sequence()
            self.expect(")")
        self.expect("?")
        self.optional_depth -= 1
        anchor = self.swap_anchor(outer_anchor)
        if anchor is None:
            raise self.mistake("an optional group needs an anchor")
        read = [element for element in present if not isinstance(element, Space)]
        if not read or not isinstance(read[0], (Literal, Custom, Variable, Flag)):
            raise self.mistake("an optional group must start with a literal, a variable or a directive")
        return OptionalGroup(present, absent, anchor)

    def clauses(self) -> Element:
        clauses: dict[str, list[Element]] = {}
        self.expect("(")
        self.optional_depth += 1
        while not clauses or self.accept("|"):
            if not self.words or not self.words[-1].startswith("`"):
                raise self.mistake("a clause must start with a keyword")
            keyword = self.words[-1][1:]
            clauses[keyword] = self.sequence()
            for element in clauses[keyword]:
                if isinstance(element, Property):
                    element.is_anchored = False  # after its keyword, an optional one may still be absent
        self.optional_depth -= 1
        self.expect(")")
        return Clauses(clauses)

    def custom(self) -> Element:
        self.expect("<")
        name = self.take()
        directive = _directives.get(f"{self.definition.name.partition('.')[0]}.{name}") or _directives.get(name)
        if directive is None:
            raise self.mistake(f"there is no directive '{name}'")
        self.expect(">")
        self.expect("(")
        arguments: list[Variable] = []
        references: list[Variable] = []
        while not self.accept(")"):
            if self.accept("ref"):
                self.expect("(")
                references.append(self.variable())
                arguments.append(references[-1])
                self.expect(")")
            else:
                arguments.append(self.variable())
                if isinstance(arguments[-1], Constant):
                    references.append(arguments[-1])
            self.accept(",")
        parse, print = directive
        return Custom(parse, print, arguments, references)

    def functional_type(self) -> Element:
        self.expect("(")
        inputs = self.types()
        self.expect(",")
        results = self.types()
        self.expect(")")
        return FunctionalType(inputs, results)

    def group(self, word: str) -> Group | None:
        if word not in ("operands", "results"):
            return self.definition.groups.get(word[1:])
        groups = self.definition.operands if word == "operands" else self.definition.results
        if len(groups) == 1:
            return groups[0]
        self.has_totals = True
        return Group(word, Variadic(ANY_TYPE), EVERY_GROUP, word == "results")

    def types(self) -> Types:
        word = self.take()
        group = self.group(word)
        if group is None:
            raise self.mistake(f"'{word}' is no operand or result")
        self.shown.add(group.name)
        if group.position == EVERY_GROUP:
            self.shown.update(
                [each.name for each in (self.definition.results if group.is_result else self.definition.operands)]
            )
        types = Types(group, slot_of(self.definition, group))
        types.qualified = not word.startswith("$")
        return types

    def variable(self) -> Variable:
        word = self.take()
        if word.startswith('"'):
            return Constant(word[1:])
        if word == "attr-dict":
            self.attribute_dict = AttributeDict(False)
            return OtherAttributes(self.attribute_dict)
        if word != "type" and word != "qualified":
            return self.named_variable(word)
        self.expect("(")
        variable: Variable = self.types() if word == "type" else self.variable()
        self.expect(")")
        if word == "qualified" and isinstance(variable, (Types, Property)):
            variable.qualified = True
        return variable

    def named_variable(self, word: str) -> Variable:
        definition, name = self.definition, word[1:]
        group = self.group(word)
        if group is not None and not group.is_result:
            return Operands(group, slot_of(definition, group))
        if name in definition.properties:
            self.shown.add(name)
            property = Property(name, definition.properties[name])
            property.is_anchored = self.optional_depth > 0
            return property
        if word == "regions":
            return Regions(0, True)
        if word == "successors":
            return Successors(0, True)
        if name in definition.regions:
            return Regions(list(definition.regions).index(name), definition.regions[name].is_variadic)
        if name in definition.successors:
            position = list(definition.successors).index(name)
            is_last = position == len(definition.successors) - 1
            return Successors(position, is_last and definition.has_variadic_successors)
        raise self.mistake(f"'{word}' is nothing that the op has")
