"""What the unfoldings of a module's functions share: its symbols, and summaries of the code that they skip."""

from __future__ import annotations

from enum import IntEnum
from typing import Final, final

from pyasyncopt.analysis.unfolding.block_layout import BlockLayout
from pyasyncopt.dialects import gpu
from pyasyncopt.ir.attributes import SymbolRefAttr
from pyasyncopt.ir.dialect import DialectType
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Region, Value
from pyasyncopt.ir.symbols import SymbolTables, symbol_name
from pyasyncopt.ir.traits import CALL, FOREIGN, FUNCTION

FUNCTIONS: Final = ("func.func", "async.func", "gpu.func")

_AWAITABLE_TYPES: Final = ("!async.token", "!async.value", "!async.group", "!gpu.async.token")
_ORDERING_OPS: Final = ("async.", "gpu.barrier", "gpu.all_reduce", "gpu.subgroup_reduce", "gpu.shuffle", "gpu.rotate")
_WAITING_OPS: Final = ("async.await", "async.runtime.await", "async.coro.suspend")
# The functions of the runner's support library, which wait for nothing.
_RUNNER_FUNCTIONS: Final = ("print", "verifyMemRef", "rtclock", "nanoTime", "mlirAsyncRuntimePrintCurrentThreadId")
_MOST_CALL_DEPTH: Final = 16


class Effect(IntEnum):
    """What code can do to the order of events. Each includes those before it."""

    NONE = 0
    STARTS = 1  # It starts work or signals, and whoever runs it goes on at once.
    WAITS = 2  # for the tokens that it is given or makes
    UNKNOWN = 3  # It may be a lock, or wait for all that the device has been given.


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
        self._effects: dict[Operation, Effect] = {}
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

    def is_plain(self, op: Operation) -> bool:
        return self.effect(op) is Effect.NONE

    def effect(self, op: Operation, call_depth: int = 0) -> Effect:
        """The strongest of `op` and of the ops inside it."""
        if not op.regions:
            return self._own_effect(op, call_depth)
        if op not in self._effects:
            self._effects[op] = Effect.UNKNOWN  # for a function that calls itself
            effect, pending = Effect.NONE, [(op, False)]
            while pending and effect is not Effect.UNKNOWN:
                inner, is_apart = pending.pop()
                own = Effect.NONE if inner is op and op.has(FUNCTION) else self._own_effect(inner, call_depth)
                effect = max(effect, Effect.STARTS if is_apart and own is Effect.WAITS else own)
                is_apart |= inner.name == "async.execute"
                blocks = [block for region in inner.regions for block in region.blocks]
                pending += [(child, is_apart) for block in blocks for child in block.ops]
            self._effects[op] = effect
        return self._effects[op]

    def _own_effect(self, op: Operation, call_depth: int) -> Effect:
        if op.has(FOREIGN) or (op.definition is gpu.LAUNCH_FUNC and op.group("asyncObject")):
            return Effect.UNKNOWN
        if gpu.takes_dependencies(op):
            return Effect.WAITS if gpu.token_of(op) is None else Effect.STARTS
        if op.name.startswith(_WAITING_OPS):
            return Effect.WAITS
        effect = Effect.STARTS if op.name.startswith(_ORDERING_OPS) else Effect.NONE
        if not op.has(CALL):
            return effect
        callee = self.symbol(op, "callee")
        if callee is not None and has_body(callee) and call_depth < _MOST_CALL_DEPTH:
            return max(effect, self.effect(callee, call_depth + 1))
        return effect if callee is not None and runner_function(callee) else Effect.UNKNOWN
