"""The types and attributes that dialects define. A family is all that share a mnemonic, such as `!async.value`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Final, TypeVar, final

from pyasyncopt.ir.attributes import with_type
from pyasyncopt.ir.diagnostics import DeclarationError, error_at
from pyasyncopt.ir.implementer import Implementer
from pyasyncopt.ir.interned import WITHOUT_TYPE, Attribute, Spelling, Type
from pyasyncopt.ir.interning import interning_table
from pyasyncopt.ir.locations import UNKNOWN
from pyasyncopt.ir.quoting import dialect_symbol
from pyasyncopt.ir.types import NONE

if TYPE_CHECKING:
    from pyasyncopt.ir.dialect import Dialect
    from pyasyncopt.ir.family_format import FamilyFormat
    from pyasyncopt.ir.parameters import Declared
    from pyasyncopt.syntax.attribute_parser import AttributeParser

Parameters = tuple[Any, ...]
Verify = TypeVar("Verify", bound="Callable[..., str | None]")

# The syntax of a family whose members are kept as text. Their parameters are that text, the attributes nested in it,
# and the type that follows it, as far as they have these.
AS_TEXT: Final = "..."

# The traits of a family.
VECTOR_ELEMENT: Final = 1 << 0
MEMREF_ELEMENT: Final = 1 << 1


class Family(Implementer):
    """`Dialect.type` and `Dialect.attribute` make one from:

    - `parameters`: for each name a constraint on types or attributes, `Keywords`, or a kind of `ir.parameters`.
    - `syntax`: what follows the mnemonic, in the language of `ir.family_format`.
    - `parse`, `spell`: in place of `syntax`. The first gives the tuple of parameters, and the second writes it.
    - `name`: what mlir-opt's errors call the family.
    - `alias`: the stem of the `#name` that the printer gives to each member, or a function of the member for it.
    - `typed_by`: the parameter that is an attribute's `: type`. Unless `syntax` shows it, it is read from there.
    """

    def __init__(
        self,
        dialect: Dialect,
        mnemonic: str,
        parse: Callable[[AttributeParser], Parameters] | None = None,
        spell: Callable[[Parameters, Spelling], str] | None = None,
        parameters: Mapping[str, Declared] | None = None,
        syntax: str = "",
        name: str = "",
        alias: str | Callable[[Any], str] = "",
        traits: int = 0,
        typed_by: str = "",
    ) -> None:
        super().__init__(dialect.aspects)
        self.dialect = dialect.name
        self.mnemonic = mnemonic
        self.declared = parameters or {}
        self.positions = {key: position for position, key in enumerate(self.declared)}
        self.syntax = syntax
        self.name = name or f"{dialect.name}.{mnemonic}"
        self.alias = alias
        self.traits = traits
        self.typed_by = typed_by
        self.directives: dict[str, tuple[Callable[..., Parameters | None], Callable[..., str]]] = {}
        self.has_syntax = parse is not None or syntax != ""
        self._parse = parse
        self._spell = spell
        self._checks: list[Callable[..., object]] = []
        self._format: FamilyFormat | None = None

    @property
    def is_hand_written(self) -> bool:
        return self._parse is not None

    def verifier(self, verify: Verify) -> Verify:
        """A decorator. `verify(*parameters)` says what is wrong with those that were read, or returns None."""
        self._checks.append(verify)
        return verify

    def written_by(
        self, parse: Callable[[AttributeParser], Parameters], spell: Callable[[Parameters, Spelling], str]
    ) -> None:
        """Gives `parse` and `spell` later, for families whose syntax needs each other."""
        self._parse, self._spell, self.has_syntax = parse, spell, True

    def directive(self, name: str, parse: Callable[..., Parameters | None], spell: Callable[..., str]) -> None:
        """Defines `custom<name>(arguments)` for `syntax`.

        `parse(parser, *references)` returns a tuple with an entry for each argument that is no `ref`, or None if it
        opens an optional group and is not there. `spell(spelling, *arguments)` returns the text.
        """
        self.directives[name] = (parse, spell)

    def format(self) -> FamilyFormat:
        if self._format is None:
            from pyasyncopt.ir.family_format import compile_format

            self._format = compile_format(self)
        return self._format

    def complete(self, named: dict[str, object]) -> Parameters:
        """All the parameters in order, with defaults for those that `named` leaves out."""
        return self.format().complete(named)

    def parse_parameters(self, parser: AttributeParser, type: Type = NONE) -> Parameters:
        """Reads what follows the mnemonic, and verifies it. `type` is the one that trails an attribute."""
        start = parser.start
        if self._parse is not None:
            parameters = self._parse(parser)
            try:
                hash(parameters)
            except TypeError:
                raise DeclarationError(f"the parameters of '{self.name}' must be hashable, as tuples are") from None
        elif self.syntax == AS_TEXT:
            parameters = parser.bracketed_text()
        else:
            parameters = self.format().parse(parser, type) if self.syntax or self.declared else ()
        for check in self._checks:
            complaint = check(*parameters)
            if complaint:
                raise parser.custom_error(str(complaint), start)
        return parameters

    def spell_parameters(self, parameters: Parameters, spelling: Spelling) -> str:
        if self._spell is not None:
            return self._spell(parameters, spelling)
        if self.syntax == AS_TEXT:
            return spelling.of_body(parameters[0], parameters[1]) if parameters else ""
        return self.format().spell(parameters, spelling) if self.syntax else ""

    def spell_qualified(self, sigil: str, parameters: Parameters, spelling: Spelling) -> str:
        return dialect_symbol(sigil, self.dialect, self.mnemonic + self.spell_parameters(parameters, spelling))

    def without_mnemonic(self, text: str) -> str:
        """The parameters in the `text` of a member. An alias stays, and so does a member that has none to show."""
        end = len(self.dialect) + 1
        if not text.startswith(self.dialect, 1) or text[end : end + 1] not in (".", "<"):
            return text
        return text[end + 1 + len(self.mnemonic) : -1 if text[end] == "<" else len(text)] or text

    def alias_stem(self, member: Type | Attribute) -> str:
        return self.alias if isinstance(self.alias, str) else self.alias(member)


_dialect_types: Final[dict[tuple[TypeDef, Parameters], DialectType]] = interning_table()
_dialect_attributes: Final[dict[tuple[AttrDef, Parameters], DialectAttr]] = interning_table()


@final
class TypeDef(Family):
    def get(self, *parameters: object) -> DialectType:
        found = _dialect_types.get((self, parameters))
        if found is None:
            found = _dialect_types.setdefault((self, parameters), DialectType(self, parameters))
        return found

    def make(self, **named: object) -> DialectType:
        """`get`, by name and with defaults."""
        return self.get(*self.complete(named))

    def matches(self, type: Type) -> bool:
        return isinstance(type, DialectType) and type.definition is self


@final
class AttrDef(Family):
    def get(self, *parameters: object) -> DialectAttr:
        found = _dialect_attributes.get((self, parameters))
        if found is None:
            found = _dialect_attributes.setdefault((self, parameters), DialectAttr(self, parameters))
        return found

    def make(self, **named: object) -> DialectAttr:
        """`get`, by name and with defaults."""
        return self.get(*self.complete(named))

    def matches(self, attribute: Attribute) -> bool:
        return isinstance(attribute, DialectAttr) and attribute.definition is self


@final
class DialectType(Type):
    def __init__(self, definition: TypeDef, parameters: Parameters) -> None:
        self.definition = definition
        self.parameters = parameters

    def parameter(self, name: str) -> Any:
        return self.parameters[self.definition.positions[name]]

    def spell(self, spelling: Spelling) -> str:
        return self.definition.spell_qualified("!", self.parameters, spelling)


@final
class DialectAttr(Attribute):
    def __init__(self, definition: AttrDef, parameters: Parameters) -> None:
        self.definition = definition
        self.parameters = parameters
        self.needs_alias = False  # it is too large to be written out in full

    def parameter(self, name: str) -> Any:
        return self.parameters[self.definition.positions[name]]

    def value_type(self) -> Type | None:
        type: Type | None = None
        if self.definition.typed_by:
            type = self.parameter(self.definition.typed_by)
        elif self.definition.syntax == AS_TEXT and len(self.parameters) == 3:
            type = self.parameters[2]
        return type

    def spell(self, spelling: Spelling, elision: int) -> str:
        if self.needs_alias and not spelling.use_aliases:
            name = f"#{self.definition.dialect}.{self.definition.mnemonic}"
            raise error_at(UNKNOWN, f"a {name} is too large to be written without aliases")
        text = self.definition.spell_qualified("#", self.parameters, spelling)
        return with_type(text, self.value_type() or NONE, spelling, elision)


def stripped(member: Type | Attribute, spelling: Spelling) -> str:
    """The text of a type or attribute, for a place that implies its mnemonic."""
    if isinstance(member, Type):
        text = spelling.of_type(member)
        return member.definition.without_mnemonic(text) if isinstance(member, DialectType) else text
    if isinstance(member, DialectAttr):
        return member.definition.without_mnemonic(spelling.of_attribute(member, WITHOUT_TYPE))
    return spelling.of_attribute(member)
