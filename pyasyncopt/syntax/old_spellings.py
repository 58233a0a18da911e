"""What the parser asks about the spellings of earlier releases. `dialects.legacy` answers."""

from __future__ import annotations

from collections.abc import Container
from typing import Protocol

from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.dialect import Dialect
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Block
from pyasyncopt.syntax.attribute_parser import AttributeParser
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState
from pyasyncopt.syntax.token_parser import TokenParser


class OldSpellings(Protocol):
    """Each hook is called only where today's reading has failed or is about to. None means that today's error stands.

    A form that cannot be today's sets `parser.met_old_syntax`, and has the whole file read again as old. Only then do
    the forms that are also valid today, such as `"std.br"` where unregistered ops are allowed, take their old meaning.
    """

    def read_type_alias(self, parser: TokenParser) -> Type:
        """At the keyword `type`, after `!name =`."""

    def read_strides(self, parser: AttributeParser, shape: list[int] | None) -> Attribute:
        """At the keyword `offset`, in a memref type of that `shape`."""

    def read_retired_attribute(self, parser: AttributeParser, dialect: Dialect) -> Attribute | None:
        """At a mnemonic that `dialect` does not have, or at a string that is the whole body of an attribute."""

    def read_retired_type(self, parser: AttributeParser, dialect: Dialect) -> Type | None:
        """At a mnemonic that `dialect` does not have."""

    def renamed_keyword(self, parser: TokenParser, keyword: str, allowed: Container[str]) -> str | None:
        """The one of the `allowed` keywords that `keyword` is today."""

    def read_custom_op(self, parser: Parser, failed: OpState) -> OpState | None:
        """`failed` is today's attempt."""

    def read_stray_operands(self, parser: Parser, block: Block, start: int) -> bool:
        """What stands at `start` is no list of results, but may be the rest of the last op in `block`."""

    def find_renamed(self, parser: Parser, name: str) -> OpDef | None:
        """`name`, in generic form, is of no known op. The parser stands at the operands."""

    def upgrade_generic_op(self, parser: Parser, state: OpState) -> None:
        """`state` is of a known op, whose attributes or results may not be today's."""

    def note_terminator(self, parser: Parser, op: OpDef, terminator: OpDef) -> None:
        """A region of `op` ends in another `terminator` than its implicit one."""

    def upgrade_file(self, top: Block) -> None:
        """Once an old file is read, and before it is verified."""
