"""Symbols: naming them, finding them, and their invariants."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.ir.attributes import ArrayAttr, DictionaryAttr, DistinctAttr, StringAttr, SymbolRefAttr
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.families import DialectAttr
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.parts import walk_parts
from pyasyncopt.ir.traits import FOREIGN, FUNCTION, PUBLIC_DECLARATION, SYMBOL_TABLE

SYMBOL_NAME: Final = "sym_name"
VISIBILITY: Final = "sym_visibility"


def symbol_name(op: Operation) -> str | None:
    name = op.attribute_view.get(SYMBOL_NAME)
    if name is None and isinstance(op.foreign_properties, DictionaryAttr):
        name = op.foreign_properties.entries.get(SYMBOL_NAME)
    return name.value if isinstance(name, StringAttr) else None


def visibility(op: Operation) -> str:
    """One of "public", "private" and "nested"."""
    found = op.attribute_view.get(VISIBILITY)
    return found.value if isinstance(found, StringAttr) else "public"


def may_be_symbol_table(op: Operation) -> bool:
    return op.has(SYMBOL_TABLE) or (op.has(FOREIGN) and len(op.regions) == 1)


def nearest_symbol_table(op: Operation) -> Operation | None:
    """`op` or the nearest table around it. A foreign op that may be one hides what is outside."""
    table: Operation | None = op
    while table is not None and not may_be_symbol_table(table):
        table = table.parent_op
    return table


def holds_only_closed_ops(table: Operation) -> bool:
    """Whether it is a symbol table in which no value passes from one op to another."""
    if not table.has(SYMBOL_TABLE) or len(table.regions) != 1 or not table.regions[0].has_one_block:
        return False
    op = table.body.first
    while op is not None and not op.result_count:
        op = op.next
    return op is None and not table.body.arguments


def symbol_references(op: Operation) -> list[SymbolRefAttr]:
    """Those in the attributes of `op` itself, at any depth."""
    found: list[SymbolRefAttr] = []
    pending: list[Attribute] = list(reversed(op.attribute_view.values()))
    if op.foreign_properties is not None:
        pending.append(op.foreign_properties)
    while pending:
        attribute = pending.pop()
        if isinstance(attribute, SymbolRefAttr):
            found.append(attribute)
        elif isinstance(attribute, ArrayAttr):
            pending += reversed(attribute.values)
        elif isinstance(attribute, DictionaryAttr):
            pending += reversed(attribute.entries.values())
        elif isinstance(attribute, DistinctAttr):
            pending.append(attribute.referenced)
        elif isinstance(attribute, DialectAttr) and attribute.parameters:
            found += [part for part in walk_parts(attribute) if isinstance(part, SymbolRefAttr)]
    return found


def ops_in_scope(table: Operation) -> list[Operation]:
    """The ops whose references `table` resolves: all inside it, but not inside a nested table."""
    ops: list[Operation] = []
    pending = table.regions.copy()
    while pending:
        block = pending.pop().first
        while block is not None:
            op = block.first
            while op is not None:
                ops.append(op)
                if op.regions and not op.has(SYMBOL_TABLE):
                    pending += op.regions
                op = op.next
            block = block.next
    return ops


@final
class SymbolTables:
    """Finds symbols, indexing each table when it is first asked."""

    def __init__(self) -> None:
        self._tables: dict[Operation, dict[str, Operation]] = {}
        self._next_suffix: dict[Operation, int] = {}

    def symbols(self, table: Operation) -> dict[str, Operation]:
        symbols = self._tables.get(table)
        if symbols is None:
            symbols = self._tables[table] = {}
            for block in table.regions[0].blocks:
                for op in block.ops:
                    name = symbol_name(op)
                    if name is not None:
                        symbols.setdefault(name, op)
        return symbols

    def lookup_in(self, table: Operation, reference: SymbolRefAttr) -> Operation | None:
        found: Operation | None = table
        for name in reference.path:
            if found is None or not may_be_symbol_table(found):
                return None
            found = self.symbols(found).get(name)
        return found

    def lookup(self, user: Operation, reference: SymbolRefAttr) -> Operation | None:
        """What `reference` means at `user`.

        A foreign op with a region may or may not be a table, so both it and the tables around it are searched.
        """
        table = nearest_symbol_table(user)
        while table is not None:
            found = self.lookup_in(table, reference)
            outer = table.parent_op
            if found is not None or table.has(SYMBOL_TABLE) or outer is None:
                return found
            table = nearest_symbol_table(outer)
        return None

    def insert(self, table: Operation, symbol: Operation, before: Operation | None = None) -> str:
        """Adds the detached `symbol`, renamed to `name_0`, `name_1`, ... if its name is taken. Gives the name."""
        symbols = self.symbols(table)
        name = wanted = symbol.string(SYMBOL_NAME)
        while name in symbols:
            suffix = self._next_suffix.get(table, 0)
            self._next_suffix[table] = suffix + 1
            name = f"{wanted}_{suffix}"
        symbol.attributes[SYMBOL_NAME] = StringAttr.get(name)
        symbols[name] = symbol
        table.body.insert(symbol, before)
        return name


def verify_symbol(op: Operation) -> None:
    if SYMBOL_NAME not in op.attribute_view:
        constraint = op.definition.properties.get(SYMBOL_NAME)
        if constraint is not None and constraint.is_optional:
            return
    if symbol_name(op) is None:
        raise op.error(f"requires string attribute '{SYMBOL_NAME}'")
    declared = op.attribute_view.get(VISIBILITY)
    if declared is not None and not isinstance(declared, StringAttr):
        raise op.error(f"requires visibility attribute '{VISIBILITY}' to be a string attribute, but got {declared}")
    if visibility(op) not in ("public", "private", "nested"):
        raise op.error(f'visibility expected to be one of ["public", "private", "nested"], but got {declared}')
    if op.has(FUNCTION) and not op.has(PUBLIC_DECLARATION) and op.regions[0].is_empty and visibility(op) == "public":
        raise op.error("symbol declaration cannot have public visibility")
    parent = op.parent_op
    if parent is not None and not parent.has(SYMBOL_TABLE | FOREIGN):
        raise op.error("symbol's parent must have the SymbolTable trait")


def verify_symbol_table(table: Operation, users: list[Operation]) -> None:
    """`users` are the ops in its scope that have a check of their references."""
    if not table.regions[0].has_one_block:
        raise table.error("Operations with a 'SymbolTable' must have exactly one block")
    tables = SymbolTables()
    symbols = tables.symbols(table)
    for op in table.body.ops:
        name = symbol_name(op)
        if name is not None and symbols[name] is not op:
            raise op.plain_error(f"redefinition of symbol named '{name}'").note(
                symbols[name].location, "see existing symbol definition here"
            )
    try:
        _verify_uses(users, tables)
    except DiagnosticError:
        _verify_uses(ops_in_scope(table), tables)  # for the fault that mlir-opt meets first
        raise


def _verify_uses(ops: list[Operation], tables: SymbolTables) -> None:
    for op in ops:
        if op.definition.verify_symbol_uses is not None:
            op.definition.verify_symbol_uses(op, tables)
