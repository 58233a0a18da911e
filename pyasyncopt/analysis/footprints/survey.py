"""Goes through a function once, and notes all that each op may touch in any of its executions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Final, final

from pyasyncopt.analysis.footprints import flow
from pyasyncopt.analysis.footprints.extents import READING, WRITING, Cycle, Extent, Origin, Root, Touch
from pyasyncopt.analysis.footprints.polynomials import Polynomial, assume_natural, below, constant, is_natural, unknown
from pyasyncopt.analysis.footprints.windows import Known, Values, Window
from pyasyncopt.analysis.program import Program, has_body, implements, is_parallel, runner_accesses, writes_output
from pyasyncopt.interfaces.control import Call, Selects
from pyasyncopt.interfaces.integers import Arithmetic, is_on_integers
from pyasyncopt.interfaces.kernels import Coordinate, Kernel, Launch, Locates
from pyasyncopt.interfaces.memory import (
    Access,
    Commutes,
    NamesBuffer,
    Storage,
)
from pyasyncopt.interfaces.order import DEVICE, Asynchronous, Waits
from pyasyncopt.ir.attributes import IntegerAttr
from pyasyncopt.ir.declarations import READ, WRITE
from pyasyncopt.ir.families import DialectType
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Block, Operation, Region, Value, types_of
from pyasyncopt.ir.shaped import is_memref
from pyasyncopt.ir.traits import ALLOCATION_SCOPE, CONSTANT, LOOP, NO_EFFECTS
from pyasyncopt.ir.types import INDEX

_MOST_CALL_DEPTH: Final = 8
_MOST_NESTING: Final = 100  # of regions and calls together, beyond which no call is followed
_FUEL_PER_OP: Final = 64
_SPARE_FUEL: Final = 2000

# Who touches: an op, or a terminator for the end of its scope, or a call and then an op of its callee.
Toucher = tuple[Operation, Operation | None]


@final
class Survey:
    """What a kernel touches counts for its launch."""

    def __init__(self, program: Program, function: Operation, globals: dict[object, Root]) -> None:
        self.program = program
        self.function = function
        self.touches: dict[Operation, dict[Operation | None, list[Touch]]] = defaultdict(dict)
        self.cycles: dict[Operation, Cycle] = {}  # of the sequential loops
        self.reached: dict[Region, set[tuple[int, ...]]] = defaultdict(set)  # in which phases
        self.calls: list[tuple[Operation, list[list[Window]]]] = []  # each callee, and its arguments
        self.log: list[tuple[Toucher, Touch]] = []  # becomes `touches`; a wrong guess is taken back from it
        self.phases: tuple[int, ...] = ()
        self.fuel = _FUEL_PER_OP * len(function.walk()) + _SPARE_FUEL
        self.values = Values(globals.setdefault(Origin.UNKNOWN, Root(Origin.UNKNOWN)))
        self.arguments = {argument: Root(Origin.ARGUMENT, argument) for argument in function.body.arguments}
        self._globals = globals
        self._callers: list[Operation] = []  # the calls that are being followed
        self._toucher: Toucher | None = None  # of all that happens in a kernel, or deeper in a call
        self._launch: list[Polynomial] = []  # the ids and sizes
        self._stack: list[Root] = []
        self._nesting = 0
        given = [self._argument(argument, root) for argument, root in self.arguments.items()]
        for result in flow.run_region(self, function.regions[0], given):
            self._escape(result)
        for root in self.values.escaped:
            for buffer in root.buffers():
                buffer.has_escaped = True
        for (op, inner), touch in self.log:
            self.touches[op].setdefault(inner, []).extend(_resolved(touch))

    @property
    def is_in_own_code(self) -> bool:
        """Whether this is the function's own control flow, which tokens can be carried through."""
        return not self._callers and self._toucher is None

    def _argument(self, argument: Value, root: Root) -> Known:
        return self.values.whole(root, argument) if is_memref(argument.type) else unknown(0)

    def run_block(self, block: Block) -> None:
        height, owner = len(self._stack), block.parent_op
        self._nesting += 1
        for op in block.ops:
            self.fuel -= 1
            self._run(op)
        self._nesting -= 1
        if owner is not None and _ends_stack(owner) and block.last is not None and not block.successors:
            for root in self._stack[height if block.is_entry else 0 :]:
                self._touch(block.last, Extent(root, (), True), WRITING)
            del self._stack[height if block.is_entry else len(self._stack) :]

    def _run(self, op: Operation) -> None:
        values, definition = self.values, op.definition
        values.bind(op.results)
        if op.has(CONSTANT):
            number = op.attributes.get("value")
            values.bind(op.results, [constant(number.value)] if isinstance(number, IntegerAttr) else [])
        elif implements(op, Selects):
            condition, *choices = values.of_all(op.operands)
            flag = condition.value if isinstance(condition, Polynomial) else None
            values.bind(op.results, [values.either(choices) if flag is None else choices[not flag]])
        elif (arithmetic := definition.interface(Arithmetic)) is not None:
            values.bind(op.results, [self._computed(op, arithmetic)] if is_on_integers(op) else [])
        elif (launch := definition.interface(Launch)) is not None:
            self._run_launch(op, launch)
        elif (call := definition.interface(Call)) is not None:
            self._run_call(op, op.group(call.arguments))
        elif implements(op, Waits):
            values.bind(op.results, values.of_all(op.operands))  # An async value is known as its payload.
        elif (locates := definition.interface(Locates)) is not None:
            self._locate(op, locates)
        elif not flow.run_control(self, op):
            self._run_plain(op)

    def _computed(self, op: Operation, arithmetic: Arithmetic) -> Polynomial | None:
        operands = list(map(self.values.value, op.operands))
        numbers = [number for operand in operands if (number := operand.value) is not None]
        if len(numbers) == len(operands):
            result = arithmetic.result_of(op, numbers)
            return None if result is None else constant(result)
        formula = arithmetic.formula(op)
        for operand in operands if arithmetic.is_unsigned and op.operands[0].type is INDEX else ():
            assume_natural(operand)
        if formula is not None and (not arithmetic.needs_naturals or all(map(is_natural, operands))):
            return self.values.number(formula)
        return self.values.function_of((op.definition, op.result.type, *op.attributes.values()), operands)

    def _locate(self, op: Operation, locates: Locates) -> None:
        coordinate, axis, _ = locates.of(op)
        if self._launch and coordinate not in (Coordinate.LANE_ID, Coordinate.SUBGROUP_ID):
            block, thread, blocks, threads = self._launch[axis::3]
            place = list(Coordinate).index(coordinate)
            self.values.bind(op.results, [(block, thread, blocks, threads, block * threads + thread)[place]])

    # Memory

    def _touch(self, op: Operation, extent: Extent, mode: object) -> None:
        toucher = self._toucher or ((self._callers[0], op) if self._callers else (op, None))
        self.log.append((toucher, Touch(extent, mode, self.phases)))

    def _access(self, op: Operation, accesses: Sequence[Access]) -> None:
        commutes = op.definition.interface(Commutes)
        for access in accesses:
            mode = READING if access.kind == READ else (commutes and commutes.kind(op)) or WRITING
            for extent in self.values.extents(access):
                self._touch(op, extent, mode)

    def _touch_output(self, op: Operation) -> None:
        self._touch(op, Extent(self._globals.setdefault(Origin.OUTPUT, Root(Origin.OUTPUT))), WRITING)

    def _escape(self, known: Known) -> None:
        for window in known if isinstance(known, list) else ():
            self.values.escaped.append(window.bound.root)

    def _run_opaque(self, op: Operation) -> None:
        """It may write all that it is given, all that has escaped, and the output."""
        for known in self.values.of_all(op.operands):
            self._escape(known)
        self._touch(op, self.values.anywhere[0].bound, WRITING)
        self._touch_output(op)

    def run_own_work(self, op: Operation) -> None:
        """What `op` touches apart from its regions."""
        accesses = self.program.statements(op).accesses
        if accesses is None:
            self._run_opaque(op)
        self._access(op, accesses or ())

    def _run_plain(self, op: Operation) -> None:
        values, (accesses, releases, _, _, formulas) = self.values, self.program.statements(op)
        self.run_own_work(op)
        if writes_output(op):
            self._touch_output(op)
        for release in releases:
            for window in values.windows(release.memref):
                self._touch(op, window.bound._replace(coordinates=()), WRITING)
        used = {access.memref for access in accesses or ()} | {release.memref for release in releases}
        used.update(self._make_memrefs(op))
        for result, formula in zip(op.results, formulas, strict=False):
            if formula is not None:
                values.bind([result], [values.number(formula)])
        if not formulas and (op.results or not (op.has(NO_EFFECTS) or op.next is None or accesses == [])):
            for operand in op.operands:  # It may be stored, or turned into a pointer.
                self._escape(None if operand in used else values.known.get(operand))
        if op.regions:
            self._run_unknown_regions(op)

    def _make_memrefs(self, op: Operation) -> list[Value]:
        """Gives the sources of its views."""
        values, definition, stated = self.values, op.definition, self.program.statements(op)
        for allocation in stated.allocations:
            root = Root(Origin.ALLOCATION, allocation.result, values.depth)
            values.bind([allocation.result], [values.whole(root, allocation.result, allocation.sizes)])
            self._stack += [root] * (allocation.storage is Storage.STACK)
            if implements(op, Asynchronous):
                self._touch(op, Extent(root), WRITING)
        if (names := definition.interface(NamesBuffer)) is not None:
            key = self.program.symbol(op, names.symbol) if names.symbol else None
            root = Root(Origin.ALLOCATION) if key is None else self._globals.setdefault(key, Root(Origin.GLOBAL))
            values.bind(op.results, [values.whole(root, op.result)])
        for view in stated.views:
            values.bind([view.result], [values.view(view)])
        return [view.source for view in stated.views]

    def _run_unknown_regions(self, op: Operation) -> None:
        work, toucher = op.definition.interface(Asynchronous), self._toucher
        if work is not None and work.on is DEVICE:
            self._attribute_to(op)
        flow.run_any_number_of_times(self, op)
        for region in op.regions:
            for last in [block.last for block in region.blocks if block.last is not None]:
                for known in self.values.of_all(last.operands):
                    self._escape(known)
        self._toucher = toucher

    def _attribute_to(self, op: Operation) -> None:
        self._toucher = self._toucher or ((self._callers[0], op) if self._callers else (op, None))

    # Calls

    def _can_follow(self, callee: Operation | None, types: list[Type]) -> bool:
        if callee is None or not has_body(callee) or types_of(callee.body.arguments[: len(types)]) != types:
            return False
        if callee is self.function or any(self.program.callee(call) is callee for call in self._callers):
            return False
        return self.fuel > 0 and len(self._callers) < _MOST_CALL_DEPTH and self._nesting < _MOST_NESTING

    def _run_call(self, op: Operation, operands: list[Value]) -> None:
        callee, values = self.program.callee(op), self.values
        if callee is not None and self.is_in_own_code:
            self.calls.append((callee, list(map(values.windows, operands))))
        if (accesses := runner_accesses(op, callee)) is not None:
            self._access(op, accesses)
            self._touch_output(op)
        elif callee is not None and self._can_follow(callee, types_of(operands)):
            results = self._run_function(op, callee, values.of_all(operands))
            values.bind(op.results[len(op.results) - len(results) :], results)  # An async function's token is first.
        elif callee is not None and has_body(callee) and callee not in self.program.far_reaching:
            for window in [window for value in operands if is_memref(value.type) for window in values.windows(value)]:
                self._touch(op, window.bound._replace(coordinates=()), WRITING)
                self._escape([window])
        else:
            self._run_opaque(op)

    def _run_function(self, call: Operation, callee: Operation, arguments: list[Known]) -> list[Known]:
        toucher, known, stack = self._toucher, self.values.known, self._stack
        if self._callers:
            self._attribute_to(call)
        self._callers.append(call)
        self.values.known, self._stack = {}, []
        results = flow.run_region(self, callee.regions[0], arguments)
        self._callers.pop()
        self._toucher, self.values.known, self._stack = toucher, known, stack
        return results

    def _run_launch(self, op: Operation, launch: Launch) -> None:
        values, toucher, outer = self.values, self._toucher, self._launch
        kernel = self.program.symbol(op, launch.kernel) if launch.kernel else op
        operands = op.group(launch.arguments) if launch.arguments else []
        stated = None if kernel is None else kernel.definition.interface(Kernel)
        if kernel is None or stated is None or not (kernel is op or self._can_follow(kernel, types_of(operands))):
            self._access(op, [Access(WRITE, value) for value in operands if is_memref(value.type)])
            if any(isinstance(value.type, DialectType) for value in operands):  # It may be a pointer.
                self._run_opaque(op)
            return
        self._attribute_to(op)
        sizes = list(map(values.value, launch.sizes(op)))
        with flow.repeating(self):
            self._launch = [below(size, values.depth) for size in sizes] + sizes
            given: list[Known] = list(self._launch) if kernel is op else values.of_all(operands)
            given += [None] * (len(kernel.body.arguments) - len(given))
            for memref in [*stated.shared(kernel), *stated.private(kernel)]:
                given[memref.index] = values.whole(Root(Origin.ALLOCATION, memref, values.depth), memref)
            if kernel is op:
                flow.run_region(self, op.regions[0], given)
            else:
                self._run_function(op, kernel, given)
        self._toucher, self._launch = toucher, outer


def _ends_stack(op: Operation) -> bool:
    """A sequential loop is an allocation scope only in name: its allocas last, as they do once it is lowered."""
    return op.has(ALLOCATION_SCOPE) and (not op.has(LOOP) or is_parallel(op))


def _resolved(touch: Touch) -> list[Touch]:
    root = touch.extent.root
    if root.origin is not Origin.CHOICE:
        return [touch]
    return [touch._replace(extent=Extent(buffer, (), True)) for buffer in root.buffers()]
