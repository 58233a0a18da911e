"""Declared syntax: an op's parser and printer, from one string in the language of ODS's assembly formats.

    `:` `keyword`            a literal; ` ` is a space, `` the lack of one, and `\\n` a new line
    $name                    an operand group, property, region or successor
    type($name)              the types of a group; qualified(type($name)) keeps a dialect type's mnemonic
    functional-type($a, $b)  (inputs) -> results
    attr-dict                the other attributes; also attr-dict-with-keyword
    (... $name^ ...)?        an optional group, there if the op has its ^anchor; (...):(...)? has an else
    oilist(`a` ... | `b` ...)  optional clauses in any order
    custom<Name>(...)        a hand-written part; ref(...) passes it something that was read before

Spaces are placed by ODS's rules. `operands` and `results` name the group of an op that has only one.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final, final

from pyasyncopt.ir.constraints import UNIT_ATTR
from pyasyncopt.ir.declarations import Group
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.syntax.compiled_format import Format, TypeSource
from pyasyncopt.syntax.format_elements import (
    AttributeDict,
    Clauses,
    Custom,
    Element,
    Literal,
    OptionalGroup,
    Space,
    Variable,
)
from pyasyncopt.syntax.format_frame import slot_of
from pyasyncopt.syntax.format_variables import Flag, FunctionalType, Operands, Property, Regions, Successors, Types

if TYPE_CHECKING:
    pass

_directives: Final[dict[str, tuple[Callable[..., tuple[Any, ...] | None], Callable[..., None]]]] = {}


def define_directive(name: str, parse: Callable[..., tuple[Any, ...] | None], print: Callable[..., None]) -> None:
    """Defines `custom<name>(arguments)`.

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


def _words(syntax: str) -> list[str]:
    words: list[str] = []
    for index, part in enumerate(syntax.split("`")):
        if index % 2:
            words.append("`" + part)
            continue
        for mark in "()<>,^?:|":
            part = part.replace(mark, f" {mark} ")
        words += part.split()
    return words


@final
class _Compiler:
    """A mistake in a format is the programmer's, and raises ValueError."""

    def __init__(self, definition: OpDef) -> None:
        self.definition = definition
        self.words = _words(definition.syntax)[::-1]
        self.shown: set[str] = set()  # the properties, and the groups whose types the text holds
        self.attribute_dict: AttributeDict | None = None
        self.anchor: Element | None = None
        self.optional_depth = 0
        self.wants_space = True
        self.after_punctuation = False

    def compile(self) -> Format:
        definition = self.definition
        elements = self.sequence()
        if self.words or self.attribute_dict is None:
            raise self.mistake("it must be well bracketed and hold attr-dict")
        self.shown.update([group.sizes_property for group in definition.operands])
        for name, constraint in definition.properties.items():
            if name in self.shown:
                self.attribute_dict.elided.append(name)
            elif constraint.default is not None:
                self.attribute_dict.defaults.append((name, constraint.default))
        operands = [self.type_source(group) for group in definition.operands]
        if definition.infer_results is not None and not any(group.name in self.shown for group in definition.results):
            return Format(elements, operands, None)
        return Format(elements, operands, [self.type_source(group) for group in definition.results])

    def type_source(self, group: Group) -> TypeSource:
        definition = self.definition
        if group.name in self.shown:
            return TypeSource(definition, group, True, None)
        for link in definition.links_to(group):
            if link.source in self.shown:
                return TypeSource(definition, group, False, link)
        if group.constraint.only is None:
            raise self.mistake(f"nothing gives the type of '{group.name}'")
        return TypeSource(definition, group, False, None)

    def mistake(self, why: str) -> ValueError:
        return ValueError(f"the syntax of '{self.definition.name}' is wrong: {why}")

    def accept(self, word: str) -> bool:
        if self.words and self.words[-1] == word:
            self.words.pop()
            return True
        return False

    def expect(self, word: str) -> None:
        if not self.accept(word):
            raise self.mistake(f"expected '{word}'")

    def sequence(self) -> list[Element]:
        elements: list[Element] = []
        while self.words and self.words[-1] not in (")", "|"):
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
        element: Element
        if self.accept("custom"):
            element = self.custom()
        elif self.accept("functional-type"):
            element = self.functional_type()
        else:
            element = self.variable()
        if isinstance(element, Property) and element.constraint is UNIT_ATTR and self.optional_depth:
            return Flag(element.name)
        element.lead = " " if self.wants_space or not self.after_punctuation else ""
        self.wants_space, self.after_punctuation = True, False
        return element

    def literal(self, token: str) -> Element:
        if token in ("\\n", "\n"):
            return Space(True)
        if not token.strip():
            space = Space(False)
            space.lead = token
            self.wants_space, self.after_punctuation = False, not token
            return space
        literal = Literal(token)
        hugs_previous = len(token) == 1 and token in (">)}]," if self.after_punctuation else "<>(){}[],")
        literal.lead = " " + token if self.wants_space and not hugs_previous else token
        self.wants_space, self.after_punctuation = token not in ("<", "(", "{", "["), not literal.is_keyword
        return literal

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
        return OptionalGroup(present, absent, anchor)

    def clauses(self) -> Element:
        clauses: dict[str, list[Element]] = {}
        self.expect("(")
        self.optional_depth += 1
        while not clauses or self.accept("|"):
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
        name = self.words.pop()
        if name not in _directives:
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
            self.accept(",")
        parse, print = _directives[name]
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
        if len(groups) != 1:
            raise self.mistake(f"'{word}' needs the op to have one such group")
        return groups[0]

    def types(self) -> Types:
        word = self.words.pop()
        group = self.group(word)
        if group is None:
            raise self.mistake(f"'{word}' is no operand or result")
        self.shown.add(group.name)
        return Types(group, slot_of(self.definition, group))

    def variable(self) -> Variable:
        word = self.words.pop()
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
            return Operands(group)
        if name in definition.properties:
            self.shown.add(name)
            property = Property(name, definition.properties[name])
            property.is_anchored = self.optional_depth > 0
            return property
        if name in definition.regions:
            return Regions(list(definition.regions).index(name), definition.regions[name].is_variadic)
        if name in definition.successors:
            position = list(definition.successors).index(name)
            is_last = position == len(definition.successors) - 1
            return Successors(position, is_last and definition.has_variadic_successors)
        raise self.mistake(f"'{word}' is nothing that the op has")
