"""What the unfoldings of a module's functions share: its symbols, and summaries of the code that they skip."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.analysis.unfolding.block_layout import BlockLayout
from pyasyncopt.ir.attributes import SymbolRefAttr
from pyasyncopt.ir.dialect import DialectType
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Region, Value
from pyasyncopt.ir.symbols import SymbolTables, symbol_name
from pyasyncopt.ir.traits import CALL, FOREIGN, FUNCTION

FUNCTIONS: Final = ("func.func", "async.func", "gpu.func")

_AWAITABLE_TYPES: Final = ("!async.token", "!async.value", "!async.group", "!gpu.async.token")
_ORDERING_OPS: Final = ("async.", "gpu.barrier", "gpu.all_reduce", "gpu.subgroup_reduce", "gpu.shuffle", "gpu.rotate")
# The functions of the runner's support library, which wait for nothing.
_RUNNER_FUNCTIONS: Final = ("print", "verifyMemRef", "rtclock", "nanoTime", "mlirAsyncRuntimePrintCurrentThreadId")
_MOST_CALL_DEPTH: Final = 16


def is_awaitable(type: Type) -> bool:
    return isinstance(type, DialectType) and str(type).startswith(_AWAITABLE_TYPES)


def has_body(function: Operation) -> bool:
    return function.name in FUNCTIONS and not function.regions[0].is_empty


def runner_function(function: Operation) -> str:
    """The name of the runner's function that `function` declares, or nothing."""
    name = (symbol_name(function) or "").removeprefix("_mlir_ciface_")
    return name if name.startswith(_RUNNER_FUNCTIONS) and not has_body(function) else ""


@final
class Program:
    def __init__(self, counts_references: bool) -> None:
        self.counts_references = counts_references
        self.entered: set[Operation] = set()  # the functions that were followed from a call
        self._symbols = SymbolTables()
        self._inputs: dict[Operation, list[Value]] = {}
        self._is_plain: dict[Operation, bool] = {}
        self._layouts: dict[Region, BlockLayout] = {}

    def layout(self, region: Region) -> BlockLayout:
        if region not in self._layouts:
            self._layouts[region] = BlockLayout(region)
        return self._layouts[region]

    def symbol(self, op: Operation, attribute: str) -> Operation | None:
        reference = op.attributes.get(attribute)
        return self._symbols.lookup(op, reference) if isinstance(reference, SymbolRefAttr) else None

    def inputs(self, op: Operation) -> list[Value]:
        """The operands of `op` and of the ops inside it, where they might be tokens."""
        if not op.regions:
            return op.operands
        if op not in self._inputs:
            operands = [value for inner in op.walk() for value in inner.operands if isinstance(value.type, DialectType)]
            self._inputs[op] = list(dict.fromkeys(operands))
        return self._inputs[op]

    def is_plain(self, op: Operation, call_depth: int = 0) -> bool:
        """Whether `op` is known to start nothing and to wait for nothing."""
        if not op.regions:
            return self._is_plain_itself(op, call_depth)
        if op not in self._is_plain:
            self._is_plain[op] = False  # for a function that calls itself
            inside = op.walk()[1 if op.has(FUNCTION) else 0 :]
            self._is_plain[op] = all(self._is_plain_itself(inner, call_depth) for inner in inside)
        return self._is_plain[op]

    def _is_plain_itself(self, op: Operation, call_depth: int) -> bool:
        if op.has(FOREIGN) or op.name.startswith(_ORDERING_OPS) or "asyncDependencies" in op.definition.groups:
            return False
        if not op.has(CALL):
            return True
        callee = self.symbol(op, "callee")
        if callee is None or not has_body(callee):
            return callee is not None and bool(runner_function(callee))
        return call_depth < _MOST_CALL_DEPTH and self.is_plain(callee, call_depth + 1)
