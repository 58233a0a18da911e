"""The types and attributes that dialects define."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final, final

from pyasyncopt.ir.interned import Attribute, Spelling, Type
from pyasyncopt.ir.quoting import dialect_symbol

if TYPE_CHECKING:
    from pyasyncopt.syntax.attribute_parser import AttributeParser

Parameters = tuple[Any, ...]


class Mnemonic:
    """A family of types or attributes, such as `!async.value<...>`.

    `parse` reads what follows the mnemonic and gives the parameters; `spell` writes them back. A family without
    parameters needs neither.
    """

    def __init__(
        self,
        dialect: str,
        mnemonic: str,
        parse: Callable[[AttributeParser], Parameters] | None,
        spell: Callable[[Parameters, Spelling], str] | None,
    ) -> None:
        self.dialect = dialect
        self.mnemonic = mnemonic
        self._parse = parse
        self._spell = spell

    def parse_parameters(self, parser: AttributeParser) -> Parameters:
        return () if self._parse is None else self._parse(parser)

    def spell_parameters(self, parameters: Parameters, spelling: Spelling) -> str:
        return "" if self._spell is None else self._spell(parameters, spelling)

    def spell_qualified(self, sigil: str, parameters: Parameters, spelling: Spelling) -> str:
        return dialect_symbol(sigil, self.dialect, self.mnemonic + self.spell_parameters(parameters, spelling))


_dialect_types: Final[dict[tuple[TypeDef, Parameters], DialectType]] = {}
_dialect_attributes: Final[dict[tuple[AttrDef, Parameters], DialectAttr]] = {}


@final
class TypeDef(Mnemonic):
    def get(self, *parameters: object) -> DialectType:
        found = _dialect_types.get((self, parameters))
        if found is None:
            found = _dialect_types[self, parameters] = DialectType(self, parameters)
        return found

    def matches(self, type: Type) -> bool:
        return isinstance(type, DialectType) and type.definition is self


@final
class AttrDef(Mnemonic):
    def get(self, *parameters: object) -> DialectAttr:
        found = _dialect_attributes.get((self, parameters))
        if found is None:
            found = _dialect_attributes[self, parameters] = DialectAttr(self, parameters)
        return found

    def matches(self, attribute: Attribute) -> bool:
        return isinstance(attribute, DialectAttr) and attribute.definition is self


@final
class DialectType(Type):
    def __init__(self, definition: TypeDef, parameters: Parameters) -> None:
        self.definition = definition
        self.parameters = parameters

    def spell(self, spelling: Spelling) -> str:
        return self.definition.spell_qualified("!", self.parameters, spelling)


@final
class DialectAttr(Attribute):
    def __init__(self, definition: AttrDef, parameters: Parameters) -> None:
        self.definition = definition
        self.parameters = parameters

    def spell(self, spelling: Spelling, elision: int) -> str:
        return self.definition.spell_qualified("#", self.parameters, spelling)
