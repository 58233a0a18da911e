"""Reads the names of values and blocks, and ties each use to its definition, which may come later."""

from __future__ import annotations

from typing import final

from pyasyncopt.ir.attributes import DictionaryAttr
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.locations import Source
from pyasyncopt.ir.operation import Block, Value
from pyasyncopt.ir.types import NONE
from pyasyncopt.syntax.attribute_parser import AttributeParser
from pyasyncopt.syntax.lexer import BLOCK_NAME, HASH_NAME, VALUE_NAME
from pyasyncopt.syntax.state import Argument, Operand


@final
class Binding:
    """What a name stands for at present. It outlives its scope, since the next function uses the same names."""

    def __init__(self) -> None:
        self.value: Value | None = None
        self.offset = 0  # of its definition, or of its first use while it has none
        self.earlier_in_scope: Binding | None = None


@final
class Scope:
    """The names that one region defines."""

    def __init__(self, outer: Scope | None) -> None:
        self.outer = outer
        self.latest_binding: Binding | None = None
        self.blocks: dict[str, Block] = {}
        self.undefined_blocks: dict[str, int] = {}  # with the offset of the first mention


def _key(name: str, number: int) -> str:
    return f"{name}#{number}" if number else name


def _is_placeholder(value: Value) -> bool:
    return value.op is None and value.block is None


class ScopeParser(AttributeParser):
    def __init__(self, source: Source, start: int, end: int, allow_unregistered: bool) -> None:
        super().__init__(source, start, end, allow_unregistered)
        self.scope = Scope(None)
        self._bindings: dict[str, Binding] = {}
        self.placeholders: set[Binding] = set()  # of the names that were used and are not yet defined

    def open_scope(self) -> None:
        self.scope = Scope(self.scope)

    def close_scope(self) -> None:
        scope = self.scope
        if scope.undefined_blocks:
            raise self._error_at_each(list(scope.undefined_blocks.values()), "reference to an undefined block")
        binding, scope.latest_binding = scope.latest_binding, None
        while binding is not None:
            earlier = binding.earlier_in_scope
            binding.value = binding.earlier_in_scope = None
            binding = earlier
        if scope.outer is not None:
            self.scope = scope.outer

    def check_all_defined(self) -> None:
        if self.placeholders:
            offsets = [binding.offset for binding in self.placeholders]
            raise self._error_at_each(offsets, "use of undeclared SSA value name")

    def _error_at_each(self, offsets: list[int], message: str) -> DiagnosticError:
        return DiagnosticError([self.error_at(offset, message).diagnostics[0] for offset in sorted(offsets)])

    def value_named(self, name: str) -> Value | None:
        binding = self._bindings.get(name)
        return None if binding is None else binding.value

    def binding(self, key: str) -> Binding:
        binding = self._bindings.get(key)
        if binding is None:
            binding = self._bindings[key] = Binding()
        return binding

    def define(self, name: str, number: int, offset: int, value: Value) -> None:
        key = _key(name, number)
        binding = self.binding(key)
        earlier = binding.value
        if earlier is not None:
            seen_at = self.location(binding.offset)
            if not _is_placeholder(earlier):
                error = self.error_at(offset, f"redefinition of SSA value '{name}'")
                raise error.note(seen_at, "previously defined here")
            if earlier.type is not value.type:
                error = self.error_at(offset, f"definition of SSA value '{name}#{number}' has type '{value.type}'")
                raise error.note(seen_at, f"previously used here with type '{earlier.type}'")
            earlier.replace_uses(value)
            self.placeholders.remove(binding)
        value.name = key
        binding.offset = offset
        binding.value = value
        binding.earlier_in_scope, self.scope.latest_binding = self.scope.latest_binding, binding

    def resolve(self, operand: Operand, type: Type) -> Value:
        binding = self.binding(_key(operand.name, operand.number))
        value = binding.value
        if value is not None:
            if value.type is not type:
                raise self.error_at(
                    operand.offset,
                    f"use of value '{operand.name}' expects different type than prior uses: '{type}' vs '{value.type}'",
                ).note(self.location(binding.offset), "prior use here")
            return value
        first = self.value_named(operand.name)
        if first is not None and not _is_placeholder(first):
            raise self.error_at(operand.offset, "reference to invalid result number")
        value = binding.value = Value(type, None, 0)
        binding.offset = operand.offset
        self.placeholders.add(binding)
        return value

    def resolve_all(self, operands: list[Operand], type: Type) -> list[Value]:
        return [self.resolve(operand, type) for operand in operands]

    def resolve_each(self, operands: list[Operand], types: list[Type], offset: int) -> list[Value]:
        """`offset` is where to complain if the counts differ."""
        if len(operands) != len(types):
            counts = f"got {len(operands)} operands and {len(types)} types"
            raise self.custom_error(f"number of operands and types do not match: {counts}", offset)
        return [self.resolve(operand, types[index]) for index, operand in enumerate(operands)]

    # ssa-use ::= ssa-id (`#` decimal-literal)?
    def operand(self, allow_number: bool = True) -> Operand:
        operand = Operand("", 0, 0)
        self.read_operand(operand, allow_number)
        return operand

    def read_operand(self, operand: Operand, allow_number: bool) -> None:
        if self.kind != VALUE_NAME:
            raise self.wrong_token("expected SSA operand")
        operand.name = self.token
        operand.number = 0
        operand.offset = self.start
        self.advance()
        if self.kind == HASH_NAME:
            if not allow_number:
                raise self.error("result number not allowed in argument list")
            digits = self.token[1:]
            if not digits.isdigit() or len(digits) > 10 or int(digits) >> 32:
                raise self.error("invalid SSA value result number")
            operand.number = int(digits)
            self.advance()

    def optional_operand(self) -> Operand | None:
        return self.operand() if self.kind == VALUE_NAME else None

    def operands(self) -> list[Operand]:
        """Any number, with commas between."""
        if self.kind != VALUE_NAME:
            return []
        operands = [self.operand()]
        while self.accept(","):
            operands.append(self.operand())
        return operands

    def delimited_operands(self, opener: str, count: int = -1) -> list[Operand]:
        """In `(...)` or `[...]`; exactly `count` if it is given."""
        start = self.start
        operands: list[Operand] = []
        more = self.open_list(opener, " in operand list")
        while more:
            operands.append(self.operand())
            more = self.continue_list(")" if opener == "(" else "]", " in operand list")
        if count >= 0 and len(operands) != count:
            raise self.custom_error(f"expected {count} operands", start)
        return operands

    def optional_delimited_operands(self, opener: str) -> list[Operand]:
        return self.delimited_operands(opener) if self.token == opener else []

    # argument ::= ssa-id (`:` type)? attribute-dict? trailing-location
    def argument(self, with_type: bool = False, with_attributes: bool = False) -> Argument:
        """Without a type in the text, the caller sets it before reading the region."""
        name = self.operand(allow_number=False)
        argument = Argument(name.name, name.offset, self.colon_type() if with_type else NONE)
        if with_attributes:
            argument.attributes = self.optional_dictionary()
        argument.location = self.optional_location()
        return argument

    def arguments(self, opener: str, with_type: bool = False) -> list[Argument]:
        return self.delimited(opener, lambda: self.argument(with_type), " in argument list")

    # assignment-list ::= `(` (argument `=` ssa-use (`,` argument `=` ssa-use)*)? `)`
    def assignments(self) -> tuple[list[Argument], list[Operand]]:
        arguments: list[Argument] = []
        operands: list[Operand] = []
        if self.token != "(":
            raise self.custom_error("expected '('")
        more = self.open_list("(")
        while more:
            arguments.append(self.argument())
            self.expect("=")
            operands.append(self.operand())
            more = self.continue_until(")")
        return arguments, operands

    def colon_type(self) -> Type:
        self.expect(":")
        return self.type()

    def colon_types(self) -> list[Type]:
        self.expect(":")
        return self.types()

    def optional_arrow_types(self) -> list[Type]:
        return self.result_types() if self.accept("->") else []

    def optional_dictionary(self) -> Attribute | None:
        if self.token != "{":
            return None
        entries: dict[str, Attribute] = {}
        self.attribute_dict(entries)
        return DictionaryAttr.get(entries)

    def successor(self) -> Block:
        if self.kind != BLOCK_NAME:
            raise self.wrong_token("expected block name")
        block = self.scope.blocks.get(self.token)
        if block is None:
            block = self.scope.blocks[self.token] = Block()
            self.scope.undefined_blocks[self.token] = self.start
        self.advance()
        return block

    def define_block(self) -> Block:
        name, start = self.token, self.start
        block = self.successor()
        if self.scope.undefined_blocks.pop(name, None) is None:
            raise self.error_at(start, f"redefinition of block '{name}'")
        return block
