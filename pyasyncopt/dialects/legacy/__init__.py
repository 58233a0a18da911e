"""The spellings of MLIR 12 to 21, read as today's.

This package has what concerns no one dialect, and the words in which each dialect's `legacy` aspect states the rest:

- `renamed`: an op had another name.
- `retired`: an op is gone. It is read as it was declared, and a `once_read` function replaces it.
- `retired_type`, `retired_attribute`: one is gone, and is read as another.
- `old_custom_form`, `old_generic_form`: an op was written in another way.
- `old_terminator`: an op's regions ended in another op.
- `once_read`: an old form spans several ops, or takes several today.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar, TypeVar

from pyasyncopt.ir.constraints import AttrConstraint, RegionConstraint, TypeConstraint
from pyasyncopt.ir.declarations import Arity, Rule
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.dialect import Dialect
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.syntax.attribute_parser import AttributeParser
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState

Read = TypeVar("Read", bound=Callable[[Parser, OpState], bool])
ReadType = TypeVar("ReadType", bound=Callable[[AttributeParser], Type])
ReadAttribute = TypeVar("ReadAttribute", bound=Callable[[AttributeParser], Attribute])
Upgrade = TypeVar("Upgrade", bound=Callable[[Parser, OpState], None])
Finish = TypeVar("Finish", bound=Callable[[Operation], None])


class FormerNames:
    """Of a dialect: the op behind each name that it no longer has, and the reader of each such type or attribute."""

    aspect: ClassVar[str] = "legacy"

    def __init__(self) -> None:
        self.ops: dict[str, OpDef] = {}
        self.types: dict[str, Callable[[AttributeParser], Type]] = {}
        self.attributes: dict[str, Callable[[AttributeParser], Attribute]] = {}


class OldForms:
    """Of an op. The decorators below explain the lists."""

    aspect: ClassVar[str] = "legacy"

    def __init__(self) -> None:
        self.readers: list[tuple[str, Callable[[Parser, OpState], bool]]] = []
        self.upgrades: list[Callable[[Parser, OpState], None]] = []
        self.finishers: list[Callable[[Operation], None]] = []
        self.terminators: list[OpDef] = []
        self.is_retired = False


def _forms(op: OpDef) -> OldForms:
    forms = op.interface(OldForms) or OldForms()
    op.implements(forms)
    return forms


def renamed(dialect: Dialect, mnemonic: str, op: OpDef) -> None:
    """`op` used to be `mnemonic` in `dialect`."""
    names = dialect.interface(FormerNames) or FormerNames()
    names.ops[f"{dialect.name}.{mnemonic}"] = op
    dialect.implements(names)


def retired(
    dialect: Dialect,
    mnemonic: str,
    *,
    operands: dict[str, TypeConstraint | Arity] | None = None,
    results: dict[str, TypeConstraint | Arity] | None = None,
    properties: dict[str, AttrConstraint] | None = None,
    regions: dict[str, RegionConstraint] | None = None,
    rules: list[Rule] | None = None,
    syntax: str = "",
) -> OpDef:
    """Declares an op as `Dialect.op` does, for old files only. It is verified before its `once_read` sees it."""
    op = OpDef(f"{dialect.name}.{mnemonic}", dialect, 0)
    op.declare(operands or {}, results or {}, properties or {}, regions or {}, {})
    op.adopt(rules or [], None)
    op.syntax = syntax
    _forms(op).is_retired = True
    renamed(dialect, mnemonic, op)
    return op


def retired_type(dialect: Dialect, mnemonic: str) -> Callable[[ReadType], ReadType]:
    """`read(parser)` starts after the mnemonic, and gives today's type."""

    def register(read: ReadType) -> ReadType:
        names = dialect.interface(FormerNames) or FormerNames()
        names.types[mnemonic] = read
        dialect.implements(names)
        return read

    return register


def retired_attribute(dialect: Dialect, mnemonic: str) -> Callable[[ReadAttribute], ReadAttribute]:
    """As `retired_type`."""

    def register(read: ReadAttribute) -> ReadAttribute:
        names = dialect.interface(FormerNames) or FormerNames()
        names.attributes[mnemonic] = read
        dialect.implements(names)
        return read

    return register


def old_terminator(op: OpDef, terminator: OpDef) -> None:
    _forms(op).terminators.append(terminator)


def old_custom_form(*ops: OpDef, written: str = "") -> Callable[[Read], Read]:
    """`read(parser, state)` starts after the op's name, and says whether it found the old form.

    It is tried where today's syntax has failed, or the name is an old one; with `written`, only after that name.
    """

    def register(read: Read) -> Read:
        for op in ops:
            _forms(op).readers.append((written, read))
        return read

    return register


def old_generic_form(*ops: OpDef) -> Callable[[Upgrade], Upgrade]:
    """`upgrade(parser, state)` mends an op in generic form, with its properties among `state.attributes`.

    Any change marks the file as old. A form that is also valid today must wait for `parser.met_old_syntax`.
    """

    def register(upgrade: Upgrade) -> Upgrade:
        for op in ops:
            _forms(op).upgrades.append(upgrade)
        return upgrade

    return register


def once_read(*ops: OpDef) -> Callable[[Finish], Finish]:
    """`finish(op)` gets each such op of an old file, inner ones first. Only a retired op has been verified."""

    def register(finish: Finish) -> Finish:
        for op in ops:
            _forms(op).finishers.append(finish)
        return finish

    return register
