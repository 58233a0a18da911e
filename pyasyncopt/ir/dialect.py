"""Dialects, the types and attributes that they define, and the registry that loads them on first use."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Final, final

from pyasyncopt.ir import entry_points
from pyasyncopt.ir.attributes import OpaqueAttr
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.families import AttrDef as AttrDef
from pyasyncopt.ir.families import DialectAttr as DialectAttr
from pyasyncopt.ir.families import DialectType as DialectType
from pyasyncopt.ir.families import Parameters as Parameters
from pyasyncopt.ir.families import TypeDef as TypeDef
from pyasyncopt.ir.implementer import Implementer
from pyasyncopt.ir.interned import Attribute, Spelling, Type
from pyasyncopt.ir.loading import LOADING, Aspects, load
from pyasyncopt.ir.traits import FOREIGN

if TYPE_CHECKING:
    from pyasyncopt.ir.constraints import AttrConstraint, RegionConstraint, TypeConstraint
    from pyasyncopt.ir.declarations import Arity, Effect, Rule
    from pyasyncopt.ir.locations import Location
    from pyasyncopt.ir.operation import Operation
    from pyasyncopt.ir.parameters import Declared
    from pyasyncopt.syntax.attribute_parser import AttributeParser

_modules: Final[dict[str, str]] = {}
_dialects: Final[dict[str, Dialect]] = {}
foreign_dialects: Final[set[str]] = set()
foreign_syntaxes: Final[dict[str, AttrDef]] = {}  # of foreign attributes, by their full name
_foreign_modules: Final[dict[str, str]] = {}
_foreign_ops: Final[dict[str, OpDef]] = {}


@final
class Dialect(Implementer):
    """A namespace of ops, types and attributes. Making one registers it.

    Its aspects (`rewrites`, `meaning`, `execution` and so on) are modules of `package`, each imported on first need.
    `rewrites` names the module of its folds and patterns, if that is elsewhere.
    Of a `partial` dialect only a few ops are known; the others count as foreign.
    """

    def __init__(self, name: str, *, package: str = "", rewrites: str = "", partial: bool = False) -> None:
        if name in _dialects or (name in _modules and _modules[name] not in sys.modules):
            raise ValueError(f"there already is a dialect '{name}'")
        super().__init__(Aspects(package or _modules.get(name, "")))
        if rewrites:
            self.aspects.elsewhere["rewrites"] = rewrites
        self.name = name
        self.partial = partial
        self.allows_unknown_ops = False  # in generic form, where they count as foreign and need no flag
        self.ops: dict[str, OpDef] = {}
        self.types: dict[str, TypeDef] = {}
        self.attributes: dict[str, AttrDef] = {}
        # Checks a `dialect.name = value` attribute on any op.
        self.verify_attribute: Callable[[Operation, str, Attribute], None] | None = None
        # The same on an argument of a function, given its type; or on a result, where the flag is set.
        self.verify_signature_attribute: Callable[[Operation, str, Attribute, Type, bool], None] | None = None
        # Makes the detached op that stands for a folded constant, if the dialect can.
        self.materialize_constant: Callable[[Attribute, Type, Location], Operation | None] | None = None
        self.unknown_type = f"unknown  type `{{}}` in dialect `{name}`"  # the error, with a gap for the mnemonic
        self.builtin_type_inside = ""  # the error for a mnemonic that starts a builtin type, if it has its own
        self._has_rewrites = False
        _dialects[name] = self

    def load_rewrites(self) -> None:
        if not self._has_rewrites:  # asked for each op that is rewritten
            self._has_rewrites = self.aspects.load("rewrites")

    def op(
        self,
        mnemonic: str,
        *,
        summary: str = "",
        operands: dict[str, TypeConstraint | Arity] | None = None,
        results: dict[str, TypeConstraint | Arity] | None = None,
        properties: dict[str, AttrConstraint] | None = None,
        regions: dict[str, RegionConstraint] | None = None,
        successors: dict[str, str] | None = None,
        traits: int = 0,
        rules: Sequence[Rule] | None = None,
        effects: Sequence[Effect] | None = None,
        parents: Sequence[str] | None = None,
        implicit_terminator: str = "",
        syntax: str = "",
        default_dialect: str = "",
    ) -> OpDef:
        """Defines an op; `OpDef` explains the arguments."""
        definition = OpDef(f"{self.name}.{mnemonic}", self, traits)
        definition.declare(operands or {}, results or {}, properties or {}, regions or {}, successors or {})
        definition.adopt(list(rules or ()), None if effects is None else list(effects))
        definition.summary = summary
        definition.parents = list(parents or ())
        definition.implicit_terminator = implicit_terminator
        definition.syntax = syntax
        definition.default_dialect = default_dialect
        self.ops[definition.name] = definition
        return definition

    def type(
        self,
        mnemonic: str,
        parse: Callable[[AttributeParser], Parameters] | None = None,
        spell: Callable[[Parameters, Spelling], str] | None = None,
        *,
        parameters: Mapping[str, Declared] | None = None,
        syntax: str = "",
        name: str = "",
        alias: str | Callable[[Any], str] = "",
        traits: int = 0,
    ) -> TypeDef:
        """Defines a family of types; `ir.families.Family` explains the arguments."""
        definition = TypeDef(self, mnemonic, parse, spell, parameters, syntax, name, alias, traits)
        self.types[mnemonic] = definition
        return definition

    def attribute(
        self,
        mnemonic: str,
        parse: Callable[[AttributeParser], Parameters] | None = None,
        spell: Callable[[Parameters, Spelling], str] | None = None,
        *,
        parameters: Mapping[str, Declared] | None = None,
        syntax: str = "",
        name: str = "",
        alias: str | Callable[[Any], str] = "",
        typed_by: str = "",
    ) -> AttrDef:
        """Defines a family of attributes; `ir.families.Family` explains the arguments."""
        definition = AttrDef(self, mnemonic, parse, spell, parameters, syntax, name, alias, typed_by=typed_by)
        self.attributes[mnemonic] = definition
        return definition


def register_lazily(name: str, module: str) -> None:
    """Says that importing `module` defines the dialect `name`."""
    _modules[name] = module


def register_foreign_dialects(names: list[str]) -> None:
    """Names dialects that exist elsewhere, so that their custom syntax is not taken for a misspelling."""
    foreign_dialects.update(names)


def register_foreign_syntax(dialect: str, module: str) -> None:
    """Says that importing `module` adds attributes of `dialect` to `foreign_syntaxes`."""
    _foreign_modules[dialect] = module


def find_foreign_syntax(dialect: str, mnemonic: str) -> AttrDef | None:
    if dialect not in _foreign_modules:
        return None
    load(_foreign_modules[dialect])
    return foreign_syntaxes.get(f"{dialect}.{mnemonic}")


def is_built_in(name: str) -> bool:
    return name in _modules


def is_known_elsewhere(name: str) -> bool:
    """Whether mlir-opt has a dialect `name` of which some or all ops are foreign here."""
    dialect = find_dialect(name)
    return name in foreign_dialects if dialect is None else dialect.partial


def is_unexplained(attribute: Attribute) -> bool:
    """Whether it is foreign or a plugin's, so that nothing says which interfaces it has in C++."""
    if isinstance(attribute, DialectAttr):
        return not is_built_in(attribute.definition.dialect)
    return isinstance(attribute, OpaqueAttr)


def needs_no_flag(name: str) -> bool:
    """Whether mlir-opt takes the dialect's foreign ops, types and attributes without `-allow-unregistered-dialect`."""
    return name == "test" or is_known_elsewhere(name)


def dialect_names() -> list[str]:
    return sorted({*_modules, *_dialects})


def find_dialect(name: str) -> Dialect | None:
    if name in _modules:
        load(_modules[name])
        return _dialects.get(name)
    with LOADING:  # a plugin may be halfway through defining it
        if name not in _dialects:
            entry_points.load_offered(entry_points.DIALECTS, name)
        return _dialects.get(name)


def find_op(name: str) -> OpDef | None:
    dialect = find_dialect(name.partition(".")[0])
    return None if dialect is None else dialect.ops.get(name)


def unknown_op(name: str, allow_unregistered: bool) -> OpDef | None:
    """What stands for an op that `find_op` does not know, or None if it takes `-allow-unregistered-dialect`."""
    dialect_name, _, mnemonic = name.partition(".")
    dialect = find_dialect(dialect_name)
    if dialect is not None and dialect.allows_unknown_ops:
        return foreign_op(name)
    if dialect is not None and not dialect.partial and mnemonic:
        return OpDef(name, dialect, FOREIGN)  # for the verifier to refuse
    return foreign_op(name) if allow_unregistered or needs_no_flag(dialect_name) else None


def foreign_op(name: str) -> OpDef:
    """The definition of an op about which nothing is known."""
    found = _foreign_ops.get(name)
    if found is None:
        found = _foreign_ops[name] = OpDef(name, None, FOREIGN)
    return found


def is_known_dialect(name: str) -> bool:
    """Whether it is defined here, or is one of mlir-opt's others."""
    return name in foreign_dialects or find_dialect(name) is not None
