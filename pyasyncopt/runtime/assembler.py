"""Prepares a function to run: each value gets a register, and each op becomes steps, once."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, final

from pyasyncopt.interfaces.terms import Number
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Block, Operation, Region, Value
from pyasyncopt.ir.shaped import VectorType
from pyasyncopt.ir.traits import TERMINATOR
from pyasyncopt.ir.types import INDEX
from pyasyncopt.runtime.code import FIRST_FREE_REGISTER, Action, Code, Fault, Function, Registers, Routine, Step
from pyasyncopt.runtime.elementwise import Elementwise
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.values import is_array, spell_sizes

Leave = Callable[[Operation], None]


@final
class Assembler:
    """Builds the routine for the body of `owner`. What it is given goes to the end of `code`, as part of `op`.

    Regions are queued instead of entered, so that their depth costs no recursion.
    """

    def __init__(self, machine: Machine, owner: Operation, outer: Assembler | None = None) -> None:
        self.machine = machine
        self.owner = owner
        self.op = owner
        self.call: Operation | None = None  # in a function that is inlined, the call
        self.code = self._entry = Code(owner)
        # In a task: the way to its error state, and the register of the cause.
        self.fail: tuple[Code, int] | None = None
        self.skipped: Collection[Operation | None] = ()
        self.leaves: dict[Region, Leave] = {}
        self.types: list[Type] = [INDEX] * FIRST_FREE_REGISTER
        self._template: Registers = [None] * FIRST_FREE_REGISTER
        self._registers: dict[Value, int] = {}
        self._targets: dict[Block, Code] = {}
        self._queue: list[tuple[Assembler, Block]] = [] if outer is None else outer._queue

    def routine(self, parameters: Sequence[Value]) -> Routine:
        """It can run once the outermost assembler has done `assemble`."""
        return Routine(self._entry, self._template, self.types, self.registers(parameters))

    def assemble(self) -> None:
        while self._queue:
            assembler, block = self._queue.pop()
            assembler._assemble_block(block)

    def _assemble_block(self, block: Block) -> None:
        from pyasyncopt.runtime.statements import prepare

        self.code = self._targets[block]
        for op in block.ops:
            self.op = op
            self.code.cost += 1
            try:
                if op not in self.skipped:
                    prepare(self, op)
            except Fault as fault:  # An op that cannot run is no error until it is reached.
                self.fault(str(fault))
                return
        if block.last is None or not block.last.has(TERMINATOR):
            self.op = block.parent_op or self.op
            self.fault(f"cannot run '{self.op.name}': a block of it has no terminator")

    # Registers

    def register(self, value: Value) -> int:
        register = self._registers.get(value)
        if register is None:
            register = self._registers[value] = self.temporary(type=value.type)
        return register

    def registers(self, values: Sequence[Value]) -> list[int]:
        return [self.register(value) for value in values]

    def temporary(self, initial: Any = None, type: Type = INDEX) -> int:
        self._template.append(initial)
        self.types.append(type)
        return len(self._template) - 1

    def define(self, value: Value, constant: Any) -> None:
        self._template[self.register(value)] = constant

    def numbers(self, numbers: Sequence[Number]) -> list[int]:
        """Emits the steps that work out these terms, and gives their registers."""
        from pyasyncopt.runtime.statements.terms import registers_for

        return registers_for(self, numbers)

    # Steps

    def add(
        self,
        function: Function | None,
        inputs: list[int],
        outputs: list[int],
        *,
        pure: bool = False,
        array: Function | None = None,
        lanes: Function | None = None,
        source: str = "",
        names: Mapping[str, object] | None = None,
    ) -> Step:
        """`Step` says what the forms are."""
        step = Step(self.op, function, inputs, outputs)
        step.is_pure |= pure
        step.call = self.call
        step.array, step.lanes, step.source, step.names = array, lanes, source, names or {}
        self.code.steps.append(step)
        self.code.closures.append(step.closure())
        return step

    def compute(self, function: Function, inputs: list[int], output: int, **forms: Any) -> None:
        self.add(function, inputs, [output], **forms)

    def evaluate(self, function: Function, **forms: Any) -> None:
        """The op is `function` of its operands: its result, a sequence of them if it has several, or None."""
        self.add(function, self.registers(self.op.operands), self.registers(self.op.results), **forms)

    def apply(self, function: Elementwise, inputs: list[int], outputs: list[int]) -> Step:
        shaped = [self.types[input] for input in inputs if is_array(self.types[input])]
        if not shaped:
            step = self.add(function.scalar, inputs, outputs, pure=True, array=function.array, source=function.source)
        elif isinstance(shaped[0], VectorType):
            step = self.add(function.on_arrays, inputs, outputs, pure=True)
        else:
            step = self.add(lambda *tensors: function.on_arrays(*_of_one_shape(tensors)), inputs, outputs, pure=True)
        if len(shaped) in (0, len(inputs)):
            step.elementwise = function
        return step

    def print(self, spell: Callable[..., str]) -> None:
        """The op prints `spell` of its operands."""
        write, types = self.machine.write, self.op.operand_types
        self.switch_point()
        self.evaluate(
            lambda *values: write(spell(*values)), lanes=lambda group, *values: group.print(spell, types, values)
        )

    def move(self, sources: list[int], targets: list[int]) -> None:
        """All at once, so that values may swap places."""
        if sources:
            self.add(None, sources, targets)

    def assign(self, sources: Sequence[Value], targets: Sequence[Value]) -> None:
        self.move(self.registers(sources), self.registers(targets))

    # Control flow

    def new_code(self) -> Code:
        return Code(self.op)

    def jump(self, target: Code) -> None:
        self.code.exit_op, self.code.call = self.op, self.call
        self.code.next = target

    def choose(self, condition: int, if_true: Code, if_false: Code) -> None:
        self.jump(if_true)
        self.code.selector, self.code.cases = condition, {0: if_false}

    def begin_code(self) -> Code:
        """Goes on in new code, to which a loop can come back."""
        following = self.new_code()
        self.jump(following)
        self.code = following
        return following

    def action(self, action: Action, in_lanes: Function | None = None) -> None:
        """Ends the current code with `action`, and goes on in the code that follows it.

        `in_lanes` does the same as the `lanes` form of a step from the op's operands to its results.
        """
        self.code.action = action
        if in_lanes is not None:
            step = Step(self.op, in_lanes, self.registers(self.op.operands), self.registers(self.op.results))
            step.lanes, self.code.in_lanes = in_lanes, step
        self.begin_code()

    def fault(self, message: str) -> None:
        def fail(strand: object, r: Registers) -> None:
            raise Fault(message)

        self.action(fail)

    def switch_point(self) -> None:
        """Precedes an op whose order among strands shows in the output, so that a random schedule may vary it."""
        if self.machine.random is not None:
            self.begin_code()

    def yield_point(self) -> None:
        """Follows a step that may find that its strand spins, so that the strand's turn can end there."""
        self.code.in_lanes = Step(self.op, None, [], [])
        self.action(lambda strand, r: None)

    def target(self, block: Block) -> Code:
        code = self._targets.get(block)
        if code is None:
            code = self._targets[block] = self.new_code()
            self._queue.append((self, block))
        return code

    def enter(self, region: Region, leave: Leave) -> Code:
        """The code of `region`. `leave` is called later, to emit what each terminator that leaves the region does."""
        self.leaves[region] = leave
        return self.target(region.entry)

    def enter_for_results(self, region: Region, results: list[int], after: Code) -> Code:
        """The code of a region that puts what it yields in `results`, and goes on with `after`."""

        def leave(terminator: Operation) -> None:
            self.move(self.registers(terminator.operands), results)
            self.jump(after)

        return self.enter(region, leave) if not region.is_empty else after

    def inline(self, function: Operation, arguments: list[int], results: list[int]) -> None:
        """Runs `function` in this routine's own registers."""
        inner, after = Assembler(self.machine, function, self), self.new_code()
        inner.call, inner.code, inner.types, inner._template = self.op, self.code, self.types, self._template
        inner.move(arguments, inner.registers(function.body.arguments))
        self.jump(inner.enter_for_results(function.regions[0], results, after))
        self.code = after

    def run_region(self, region: Region, results: list[int]) -> None:
        after = self.new_code()
        self.jump(self.enter_for_results(region, results, after))
        self.code = after


def _of_one_shape(tensors: Sequence[Any]) -> Sequence[Any]:
    shapes = [tensor.shape for tensor in tensors if hasattr(tensor, "shape")]
    if len(set(shapes)) > 1:
        raise Fault(f"the operands have different sizes: {', '.join(map(spell_sizes, shapes))}")
    return tensors
