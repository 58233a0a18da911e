"""What the analyses of a module's functions share: who calls whom, and what code can do to the order of events."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cached_property
from typing import Final, NamedTuple, final

from pyasyncopt.analysis.block_layout import BlockLayout
from pyasyncopt.interfaces.control import Asserts, Call, CountedLoop, Function, Selects, WhileLoop
from pyasyncopt.interfaces.kernels import AwaitsCopies, Collective, CommitsCopies, Kernel, Launch, StartsCopy
from pyasyncopt.interfaces.memory import (
    Access,
    Allocates,
    Allocation,
    Formulas,
    Release,
    View,
    Views,
    accesses_of,
    allocations_of,
    releases_of,
)
from pyasyncopt.interfaces.order import Asynchronous, EndsTransfer, StartsTransfer, Waits, awaitable
from pyasyncopt.interfaces.signals import CountsReferences, Suspends
from pyasyncopt.interfaces.terms import Number
from pyasyncopt.ir.attributes import SymbolRefAttr
from pyasyncopt.ir.declarations import READ, WRITE
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.effects import own_effects
from pyasyncopt.ir.families import DialectType
from pyasyncopt.ir.operation import Operation, Region, Value
from pyasyncopt.ir.shaped import is_memref
from pyasyncopt.ir.symbols import SymbolTables, symbol_name
from pyasyncopt.ir.traits import CONSTANT, SYMBOL

ATOMIC: Final = READ | WRITE

# The functions of the runner's support library, which wait for nothing.
_RUNNER_FUNCTIONS: Final = ("print", "verifyMemRef", "rtclock", "nanoTime", "mlirAsyncRuntimePrintCurrentThreadId")
_MOST_CALL_DEPTH: Final = 16


class Effect(IntEnum):
    """What code can do to the order of events. Each includes those before it."""

    NONE = 0
    STARTS = 1  # It starts work or signals, and whoever runs it goes on at once.
    WAITS = 2  # for the tokens that it is given or makes, a transfer, or another's atomic update
    UNKNOWN = 3  # It may be a lock, or wait for all that the device has been given.


_EFFECTS: Final[dict[type, Effect]] = {
    **dict.fromkeys([Waits, Suspends, EndsTransfer, AwaitsCopies], Effect.WAITS),
    **dict.fromkeys([Collective, StartsTransfer, StartsCopy, CommitsCopies], Effect.STARTS),
}


def has_body(function: Operation) -> bool:
    return bool(function.regions) and not function.regions[0].is_empty and implements(function, Function)


def is_async_function(function: Operation) -> bool:
    stated = function.definition.interface(Function)
    return stated is not None and stated.is_async


def implements(op: Operation, *interfaces: type) -> bool:
    return any(op.definition.interface(interface) is not None for interface in interfaces)


def is_opaque(op: Operation) -> bool:
    """Whether nothing is known of what running `op` does, registered or not."""
    return not (op.has(SYMBOL) or implements(op, Call, Asynchronous, Waits)) and accesses_of(op) is None


def is_atomic(op: Operation) -> bool:
    return any(access.kind == ATOMIC for access in accesses_of(op) or ())


def is_task(op: Operation) -> bool:
    """Whether its region runs once beside whoever starts it, on the host or on a device."""
    work = op.definition.interface(Asynchronous)
    return work is not None and len(op.regions) == 1 and not implements(op, Launch)


def is_parallel(op: Operation) -> bool:
    loop = op.definition.interface(CountedLoop)
    return loop is not None and loop.is_parallel


def _is_concurrent(op: Operation) -> bool:
    has_tokens = any(awaitable(value.type) for value in op.results)
    return has_tokens or is_parallel(op) or implements(op, Asynchronous, Kernel, *_EFFECTS)


def writes_output(op: Operation) -> bool:
    return not implements(op, Asserts) and (WRITE, None) in (own_effects(op) or ())


def runner_accesses(call: Operation, callee: Operation | None) -> list[Access] | None:
    """What `call` reads, if it calls one of the runner's functions."""
    name = "" if callee is None or has_body(callee) else (symbol_name(callee) or "").removeprefix("_mlir_ciface_")
    if not name.startswith(_RUNNER_FUNCTIONS):
        return None
    reads = name.startswith(("printMemref", "verifyMemRef")) and "Shape" not in name
    return [Access(READ, value) for value in call.operands if reads and is_memref(value.type)]


class Statements(NamedTuple):
    """What an op says of memory. `accesses` is None if that is nothing."""

    accesses: Sequence[Access] | None
    releases: Sequence[Release]
    allocations: Sequence[Allocation]
    views: Sequence[View]
    formulas: Sequence[Number | None]


@final
class Program:
    def __init__(self, root: Operation) -> None:
        self.ops = root.walk()
        self.functions = [op for op in self.ops if has_body(op)]
        self.has_main = any(symbol_name(function) == "main" for function in self.functions)
        self._symbols = SymbolTables()
        self._inputs: dict[Operation, list[Value]] = {}
        self._statements: dict[Operation, Statements] = {}
        self._captures: dict[Operation, list[Value] | None] = {}
        self._effects: dict[Operation, Effect] = {}
        self._stated_effects: dict[OpDef, Effect] = {}
        self._only_meets: dict[Operation, bool] = {}
        self._layouts: dict[Region, BlockLayout] = {}

    @cached_property
    def counts_references(self) -> bool:
        return any(definition.interface(CountsReferences) for definition in {op.definition for op in self.ops})

    @cached_property
    def may_spin(self) -> bool:
        """Whether a loop may go on until an atomic update sees another's, which makes a flag or a lock of them."""
        has_open_loop = any(op.successors or (op.regions and implements(op, WhileLoop)) for op in self.ops)
        return has_open_loop and any(op.is_used and is_atomic(op) for op in self.ops)

    @cached_property
    def callers(self) -> dict[Operation, dict[Operation, None]]:
        found: dict[Operation, dict[Operation, None]] = {}
        for function in self.functions:
            for callee in filter(None, map(self.callee, function.walk())):
                found.setdefault(callee, {})[function] = None
        return found

    @cached_property
    def far_reaching(self) -> set[Operation]:
        """The functions that may touch more than what they are given or allocate, or print."""
        return self._functions_that_reach(self._reaches_far)

    @cached_property
    def concurrent(self) -> set[Operation]:
        """The functions that start work, wait for some, or have a parallel loop."""
        return self._functions_that_reach(_is_concurrent)

    def _functions_that_reach(self, is_wanted: Callable[[Operation], bool]) -> set[Operation]:
        pending = [function for function in self.functions if any(map(is_wanted, function.walk()))]
        found = set(pending)
        while pending:
            callers = [caller for caller in self.callers.get(pending.pop(), ()) if caller not in found]
            found.update(callers)
            pending += callers
        return found

    def _reaches_far(self, op: Operation) -> bool:
        if implements(op, Call):
            return (callee := self.callee(op)) is None or not has_body(callee)
        is_found = any(is_memref(type) for type in op.result_types) and not op.regions
        is_found = is_found and not implements(op, Views, Allocates, Selects)
        return is_found or writes_output(op) or (not op.has(SYMBOL) and accesses_of(op) is None)

    def statements(self, op: Operation) -> Statements:
        if op not in self._statements:
            views, formulas = op.definition.interface(Views), op.definition.interface(Formulas)
            stated = views.of(op) if views else (), formulas.of(op) if formulas else ()
            self._statements[op] = Statements(accesses_of(op), releases_of(op), allocations_of(op), *stated)
        return self._statements[op]

    def layout(self, region: Region) -> BlockLayout:
        if region not in self._layouts:
            self._layouts[region] = BlockLayout(region)
        return self._layouts[region]

    def symbol(self, op: Operation, attribute: str) -> Operation | None:
        reference = op.attributes.get(attribute)
        return self._symbols.lookup(op, reference) if isinstance(reference, SymbolRefAttr) else None

    def callee(self, op: Operation) -> Operation | None:
        """What `op` calls by name."""
        call = op.definition.interface(Call)
        return None if call is None else self.symbol(op, call.callee)

    def inputs(self, op: Operation) -> list[Value]:
        """The operands of `op` and of the ops inside it, where they might be tokens."""
        if not op.regions:
            return op.operands
        if op not in self._inputs:
            operands = [value for inner in op.walk() for value in inner.operands if isinstance(value.type, DialectType)]
            self._inputs[op] = list(dict.fromkeys(operands))
        return self._inputs[op]

    def captures(self, op: Operation) -> list[Value] | None:
        """What the regions of `op` use from outside. None if they make a value out of nothing, as an id is made."""
        if op not in self._captures:
            is_open = any(inner.results and not (inner.operands or inner.has(CONSTANT)) for inner in op.walk()[1:])
            captured = [value for region in op.regions for value in region.captured_values()]
            self._captures[op] = None if is_open else captured
        return self._captures[op]

    def is_plain(self, op: Operation) -> bool:
        return self.effect(op) is Effect.NONE

    def only_meets(self, op: Operation) -> bool:
        """Whether all that orders threads in `op` is barriers and their own groups of copies."""
        if op not in self._only_meets:
            known = (Collective, StartsCopy, CommitsCopies, AwaitsCopies)
            leaves = [inner for inner in op.walk() if not implements(inner, *known)]
            self._only_meets[op] = all(self._own_effect(inner, 0) is Effect.NONE for inner in leaves)
        return self._only_meets[op]

    def effect(self, op: Operation, call_depth: int = 0) -> Effect:
        """The strongest of `op` and of the ops inside it."""
        if op not in self._effects:
            self._effects[op] = Effect.UNKNOWN  # for a function that calls itself
            effect, pending = Effect.NONE, [(op, False)]
            while pending and effect is not Effect.UNKNOWN:
                inner, is_apart = pending.pop()
                own = self._own_effect(inner, call_depth)
                effect = max(effect, Effect.STARTS if is_apart and own is Effect.WAITS else own)
                if inner.regions:
                    work = inner.definition.interface(Asynchronous)
                    is_apart |= work is not None and is_task(inner) and work.token_of(inner) is not None
                    blocks = [block for region in inner.regions for block in region.blocks]
                    pending += [(child, is_apart) for block in blocks for child in block.ops]
            self._effects[op] = effect
        return self._effects[op]

    def _own_effect(self, op: Operation, call_depth: int) -> Effect:
        definition = op.definition
        launch, work = definition.interface(Launch), definition.interface(Asynchronous)
        if is_opaque(op) or (launch is not None and launch.stream and op.group(launch.stream)):
            return Effect.UNKNOWN
        if work is not None:
            return Effect.WAITS if work.token_of(op) is None else Effect.STARTS
        if definition not in self._stated_effects:
            effects = [effect for interface, effect in _EFFECTS.items() if implements(op, interface)]
            self._stated_effects[definition] = max(effects, default=Effect.NONE)
        effect = self._stated_effects[definition]
        if any(awaitable(value.type) for value in [*op.operands, *op.results]):
            effect = max(effect, Effect.STARTS)
        if self.may_spin and is_atomic(op):
            effect = Effect.WAITS if op.is_used else Effect.STARTS
        if not implements(op, Call):
            return effect
        callee = self.callee(op)
        if callee is not None and has_body(callee) and call_depth < _MOST_CALL_DEPTH:
            return max(effect, self.effect(callee, call_depth + 1))
        return Effect.UNKNOWN if runner_accesses(op, callee) is None else effect
