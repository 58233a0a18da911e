"""`-symbol-dce`: erases the symbols that cannot be seen from outside and that nothing live refers to."""

from __future__ import annotations

from typing import final

from pyasyncopt.ir.attributes import SymbolRefAttr
from pyasyncopt.ir.dialect import is_known_dialect
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.symbols import SymbolTables, ops_in_scope, symbol_name, symbol_references, visibility
from pyasyncopt.ir.traits import FOREIGN, SYMBOL, SYMBOL_TABLE
from pyasyncopt.passes.context import PassContext


def run(op: Operation, context: PassContext) -> None:
    if not op.has(SYMBOL_TABLE):
        raise op.error(" was scheduled to run under SymbolDCE, but does not define a symbol table")
    liveness = _Liveness()
    liveness.mark_table(op, op.parent is None or _is_hidden(op))
    erased = 0
    for table in op.walk(post_order=True):
        if table.has(SYMBOL_TABLE):
            for member in table.body.ops:
                if _is_symbol(member) and member not in liveness.live:
                    member.erase()
                    erased += 1
    context.count("num-dce'd", "Number of symbols DCE'd", erased)


def _is_symbol(op: Operation) -> bool:
    return op.has(SYMBOL) and symbol_name(op) is not None


def _is_hidden(table: Operation) -> bool:
    return not _is_symbol(table) or visibility(table) == "private"


def _is_unknown_table(op: Operation) -> bool:
    """As in mlir-opt, the ops of its own dialects are none: a reference inside one keeps its symbol alive."""
    if not op.has(FOREIGN) or len(op.regions) != 1:
        return False
    dialect = op.name.partition(".")[0]
    return dialect != "test" and not is_known_dialect(dialect)


@final
class _Liveness:
    def __init__(self) -> None:
        self.live: set[Operation] = set()
        self._tables = SymbolTables()

    def mark_table(self, table: Operation, is_hidden: bool) -> None:
        """If `table` is hidden from outside, so are its symbols of "nested" visibility."""
        pending: list[Operation] = []
        for op in table.body.ops:
            if not _is_symbol(op):
                pending.append(op)
            elif visibility(op) == "public" or (visibility(op) == "nested" and not is_hidden):
                self._mark(op, pending)
        while pending:
            op = pending.pop()
            if op.has(SYMBOL_TABLE):
                self.mark_table(op, is_hidden or _is_hidden(op))
            else:
                pending += [
                    inner for region in op.regions for block in region.blocks for inner in block.ops if inner.regions
                ]
            parent = op.parent_op
            if parent is not None and parent.has(SYMBOL_TABLE):
                self._mark_referenced(op, parent, pending)

    def _mark(self, symbol: Operation, pending: list[Operation]) -> None:
        if symbol not in self.live:
            self.live.add(symbol)
            pending.append(symbol)

    def _mark_referenced(self, op: Operation, table: Operation, pending: list[Operation]) -> None:
        for user in [op] if op.has(SYMBOL_TABLE) else [op, *ops_in_scope(op)]:
            if _is_unknown_table(user):
                raise op.plain_error(
                    "operation contains potentially unknown symbol table, "
                    "meaning that we can't reliable compute symbol uses"
                )
            for reference in symbol_references(user):
                for symbol in self._resolve(table, reference):
                    self._mark(symbol, pending)

    def _resolve(self, table: Operation, reference: SymbolRefAttr) -> list[Operation]:
        """The symbol, after the tables on the way to it. Nothing if there is no such symbol."""
        path: list[Operation] = []
        for name in reference.path:
            symbol = self._tables.symbols(table).get(name) if table.has(SYMBOL_TABLE) else None
            if symbol is None:
                return []
            path.append(symbol)
            table = symbol
        return path
