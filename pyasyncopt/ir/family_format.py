"""The declared syntax of a dialect's type or attribute, in the language of ODS's formats for them.

`<` `keyword`            a literal; ` ` is a space, and `` the lack of one
$name                    a parameter; qualified($name) keeps the mnemonic of a dialect's type or attribute
params                   all the parameters, between commas
struct($a, $b)           `a = ..., b = ...`, read in any order; also struct(params)
(... $name^ ...)?        an optional group, there if its ^anchor is not the default; (...):(...)? has an else
custom<Name>($a, ref($b))  a hand-written part; see `Family.directive`
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, final

from pyasyncopt.ir.constraints import AttrConstraint, TypeConstraint
from pyasyncopt.ir.enums import Keywords
from pyasyncopt.ir.families import Family, Parameters
from pyasyncopt.ir.family_pieces import Choice, Directive, Listed, Piece, Struct, Token, Variable, spell_all
from pyasyncopt.ir.format_reader import FormatReader
from pyasyncopt.ir.interned import Spelling, Type
from pyasyncopt.ir.parameters import Parameter, parameter

if TYPE_CHECKING:
    from pyasyncopt.syntax.attribute_parser import AttributeParser


@final
class FamilyFormat:
    def __init__(self, family: Family, variables: list[Variable], pieces: list[Piece]) -> None:
        self.family = family
        self.variables = variables
        self.pieces = pieces

    def complete(self, named: dict[str, object]) -> Parameters:
        wrong = [name for name in named if name not in self.family.positions]
        wrong += [each.name for each in self.variables if not each.kind.is_optional and each.name not in named]
        if wrong:
            raise TypeError(f"parameter '{wrong[0]}' of '{self.family.name}' is missing or unknown")
        return tuple([named.get(variable.name, variable.kind.default) for variable in self.variables])

    def parse(self, parser: AttributeParser, type: Type) -> Parameters:
        start = parser.start
        values: list[Any] = [variable.kind.default for variable in self.variables]
        if self.family.typed_by:
            values[self.family.positions[self.family.typed_by]] = type
        for piece in self.pieces:
            piece.parse(parser, values)
        for variable in self.variables:
            summary = variable.kind.unmet_summary(values[variable.position])
            if summary:
                raise parser.custom_error(f"failed to verify '{variable.name}': {summary}", start)
        return tuple(values)

    def spell(self, parameters: Parameters, spelling: Spelling) -> str:
        return spell_all(self.pieces, parameters, spelling)


def compile_format(family: Family) -> FamilyFormat:
    compiler = _Compiler(family)
    pieces = compiler.sequence()
    if compiler.words:
        raise compiler.mistake("it must be well bracketed")
    unshown = [name for name in family.declared if name not in compiler.shown and name != family.typed_by]
    if unshown and not family.is_hand_written:
        raise compiler.mistake(f"it leaves out '${unshown[0]}'")
    return FamilyFormat(family, [compiler.variable_named(name) for name in family.declared], pieces)


@final
class _Compiler(FormatReader):
    def __init__(self, family: Family) -> None:
        super().__init__(f"{family.dialect}.{family.mnemonic}", family.syntax)
        self.family = family
        self.anchor: Piece | None = None
        self.shown: set[str] = set()

    def sequence(self) -> list[Piece]:
        pieces: list[Piece] = []
        while not self.at_end_of_sequence():
            pieces.append(self.piece())
            if self.accept("^"):
                self.anchor = pieces[-1]
        return pieces

    def piece(self) -> Piece:
        if self.words[-1].startswith("`"):
            token = self.take()[1:].replace("\\n", "")
            after_punctuation = self.after_punctuation
            text = self.literal_text(token)
            if token.isspace():  # which, unlike an op's, leaves this as it was
                self.after_punctuation = after_punctuation
            return Token(token.strip(), text)
        if self.accept("("):
            return self.choice()
        piece: Piece
        if self.accept("params"):
            piece = Listed(self.all_variables())
        elif self.accept("struct"):
            piece = self.struct()
        else:
            piece = self.directive() if self.accept("custom") else self.variable()
        piece.lead = self.variable_lead()
        return piece

    def swap_anchor(self, anchor: Piece | None) -> Piece | None:
        previous, self.anchor = self.anchor, anchor
        return previous

    def choice(self) -> Piece:
        outer_anchor, spacing = self.swap_anchor(None), (self.wants_space, self.after_punctuation)
        present = self.sequence()
        self.expect(")")
        self.wants_space, self.after_punctuation = spacing
        absent: list[Piece] = []
        if self.accept(":"):
            self.expect("(")
            absent = self.sequence()
            self.expect(")")
        self.expect("?")
        anchor = self.swap_anchor(outer_anchor)
        if anchor is None:
            raise self.mistake("an optional group needs an anchor")
        if all(isinstance(piece, Token) and not piece.token for piece in present):
            raise self.mistake("an optional group cannot be empty")
        return Choice(present, absent, anchor)

    def struct(self) -> Piece:
        members: dict[str, Piece] = {}
        self.expect("(")
        while not self.accept(")"):
            if self.accept("params"):
                members.update({variable.name: variable for variable in self.all_variables()})
            elif self.accept("custom"):
                directive = self.directive()
                members[directive.outputs[0].name] = directive
            else:
                variable = self.variable()
                members[variable.name] = variable
            self.accept(",")
        return Struct(members)

    def directive(self) -> Directive:
        self.expect("<")
        name = self.take()
        if name not in self.family.directives:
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
        parse, spell = self.family.directives[name]
        return Directive(parse, spell, arguments, references)

    def all_variables(self) -> list[Variable]:
        return [self.variable_named(name) for name in self.family.declared if name != self.family.typed_by]

    def variable(self) -> Variable:
        if not self.accept("qualified"):
            return self.variable_named(self.take()[1:])
        self.expect("(")
        variable = self.variable()
        variable.is_qualified = True
        self.expect(")")
        return variable

    def variable_named(self, name: str) -> Variable:
        family = self.family
        if name not in family.declared:
            raise self.mistake(f"'${name}' is no parameter")
        given: Mapping[str, object] = family.declared  # a plugin's annotations are not checked
        if not isinstance(given[name], (Parameter, TypeConstraint, AttrConstraint, Keywords)):
            raise self.mistake(f"'${name}' is declared as {given[name]!r}, which is no kind of parameter")
        self.shown.add(name)
        return Variable(family.name, name, family.positions[name], parameter(family.declared[name]))
