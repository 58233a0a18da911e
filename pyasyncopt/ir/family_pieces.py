"""The pieces of a type's or attribute's declared syntax. Each reads into, and writes from, the list of parameters."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final, final

from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.families import Parameters
from pyasyncopt.ir.interned import Attribute, Spelling, Type
from pyasyncopt.ir.parameters import Parameter

if TYPE_CHECKING:
    from pyasyncopt.syntax.attribute_parser import AttributeParser

_FOLLOWERS: Final = (">", ")", "]", "}", ",", ":", "")  # no parameter starts with one of these


class Piece:
    """`lead` is the text that is written ahead of it."""

    def __init__(self) -> None:
        self.lead = ""

    def parse(self, parser: AttributeParser, values: list[Any]) -> None:
        raise NotImplementedError

    def parse_optional(self, parser: AttributeParser, values: list[Any]) -> bool:
        """At the start of an optional group: reads the piece if it is there, and says so."""
        if parser.token in _FOLLOWERS:
            return False
        self.parse(parser, values)
        return True

    def spell(self, values: Parameters, spelling: Spelling) -> str:
        return ""

    def is_optional(self) -> bool:
        return False

    def is_present(self, values: Parameters) -> bool:
        return True


def spell_all(pieces: list[Piece], values: Parameters, spelling: Spelling) -> str:
    return "".join([piece.lead + piece.spell(values, spelling) for piece in pieces if piece.is_present(values)])


@final
class Token(Piece):
    """Punctuation, a keyword, or nothing where it is only white space."""

    def __init__(self, token: str, text: str) -> None:
        super().__init__()
        self.token = token
        self.lead = text

    def parse(self, parser: AttributeParser, values: list[Any]) -> None:
        if self.token[:1].isidentifier():
            parser.expect_keyword(self.token)
        elif self.token:
            parser.expect(self.token)

    def parse_optional(self, parser: AttributeParser, values: list[Any]) -> bool:
        return parser.accept(self.token)


@final
class Variable(Piece):
    def __init__(self, owner: str, name: str, position: int, kind: Parameter) -> None:
        super().__init__()
        self.owner = owner
        self.name = name
        self.position = position
        self.kind = kind
        self.is_qualified = False
        self.is_announced = False  # by its name, or by the start of its group, so that it cannot be left out

    def parse(self, parser: AttributeParser, values: list[Any]) -> None:
        if self.kind.is_optional and not self.is_announced and parser.token in _FOLLOWERS:
            return
        try:
            values[self.position] = self.kind.read(parser)
        except DiagnosticError as failure:
            summary = f"failed to parse {self.owner} parameter '{self.name}' which is to be a `{self.kind.name}`"
            raise parser.also(failure, parser.custom_error(summary)) from None

    def spell(self, values: Parameters, spelling: Spelling) -> str:
        value = values[self.position]
        if self.is_qualified and isinstance(value, Type):
            return spelling.of_type(value)
        if self.is_qualified and isinstance(value, Attribute):
            return spelling.of_attribute(value)
        return self.kind.spell(value, spelling)

    def is_optional(self) -> bool:
        return self.kind.is_optional

    def is_present(self, values: Parameters) -> bool:
        return not self.kind.is_optional or bool(values[self.position] != self.kind.default)


def _announce(pieces: list[Piece]) -> None:
    for piece in pieces:
        if isinstance(piece, Variable):
            piece.is_announced = True


@final
class Listed(Piece):
    """`params`"""

    def __init__(self, variables: list[Variable]) -> None:
        super().__init__()
        self.variables = variables

    def parse(self, parser: AttributeParser, values: list[Any]) -> None:
        for index, variable in enumerate(self.variables):
            if index and not all(later.is_optional() for later in self.variables[index:]):
                parser.expect(",")
            elif index and not parser.accept(","):
                return
            variable.parse(parser, values)

    def spell(self, values: Parameters, spelling: Spelling) -> str:
        return ", ".join([each.spell(values, spelling) for each in self.variables if each.is_present(values)])

    def is_present(self, values: Parameters) -> bool:
        return any(variable.is_present(values) for variable in self.variables)


@final
class Struct(Piece):
    def __init__(self, members: dict[str, Piece]) -> None:
        super().__init__()
        self.members = members
        self.required = [name for name, member in members.items() if not member.is_optional()]
        _announce(list(members.values()))

    def parse(self, parser: AttributeParser, values: list[Any]) -> None:
        seen: list[str] = []
        more = bool(self.required) or parser.token[:1].isidentifier()
        while more:
            seen.append(self._parse_member(parser, values, seen))
            if len(self.required) < len(self.members):
                more = parser.accept(",")
            else:
                more = len(seen) < len(self.members)
                if more:
                    parser.expect(",")
        for name in self.required:
            if name not in seen:
                raise parser.custom_error(f"struct is missing required parameter: {name}")

    def _parse_member(self, parser: AttributeParser, values: list[Any], seen: list[str]) -> str:
        name = parser.optional_keyword()
        if name is None:
            raise parser.also(
                parser.custom_error("expected valid keyword"),
                parser.custom_error("expected a parameter name in struct"),
            )
        parser.expect("=")
        if name in seen or name not in self.members:
            raise parser.custom_error(f"duplicate or unknown struct parameter name: {name}")
        self.members[name].parse(parser, values)
        return name

    def spell(self, values: Parameters, spelling: Spelling) -> str:
        shown = [name for name, member in self.members.items() if not member.is_optional() or _is_set(member, values)]
        return ", ".join([f"{name} = {self.members[name].spell(values, spelling)}" for name in shown])

    def is_present(self, values: Parameters) -> bool:
        return any(_is_set(member, values) for member in self.members.values())


@final
class Directive(Piece):
    def __init__(
        self,
        parse: Callable[..., Parameters | None],
        spell: Callable[..., str],
        arguments: list[Variable],
        references: list[Variable],
    ) -> None:
        super().__init__()
        self._parse = parse
        self._spell = spell
        self.arguments = arguments
        self.references = references
        self.outputs = [argument for argument in arguments if argument not in references]

    def parse(self, parser: AttributeParser, values: list[Any]) -> None:
        self.parse_optional(parser, values)

    def parse_optional(self, parser: AttributeParser, values: list[Any]) -> bool:
        parsed = self._parse(parser, *[values[reference.position] for reference in self.references])
        if parsed is None:
            return False
        for index, output in enumerate(self.outputs):
            values[output.position] = parsed[index]
        return True

    def spell(self, values: Parameters, spelling: Spelling) -> str:
        return self._spell(spelling, *[values[argument.position] for argument in self.arguments])

    def is_optional(self) -> bool:
        return all(output.is_optional() for output in self.outputs)


def _is_set(piece: Piece, values: Parameters) -> bool:
    """Whether an anchor or a struct's member is to be shown. On its own a directive always is."""
    if isinstance(piece, Directive):
        return any(output.is_present(values) for output in piece.outputs)
    return piece.is_present(values)


@final
class Choice(Piece):
    """`(present...)?` or `(present...):(absent...)?`"""

    def __init__(self, present: list[Piece], absent: list[Piece], anchor: Piece) -> None:
        super().__init__()
        self.present = present
        self.absent = absent
        self.anchor = anchor
        self.is_inverted = anchor in absent
        self.parsed = [piece for piece in present if not isinstance(piece, Token) or piece.token]
        _announce(present + absent)

    def parse(self, parser: AttributeParser, values: list[Any]) -> None:
        for piece in self.parsed[1:] if self.parsed[0].parse_optional(parser, values) else self.absent:
            piece.parse(parser, values)

    def spell(self, values: Parameters, spelling: Spelling) -> str:
        is_shown = _is_set(self.anchor, values) != self.is_inverted
        return spell_all(self.present if is_shown else self.absent, values, spelling)
