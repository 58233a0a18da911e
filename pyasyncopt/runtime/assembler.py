"""Prepares a function to run: each value gets a register, and each op becomes closures, once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any, Final, final

from pyasyncopt.ir.operation import Block, Operation, Region, Value
from pyasyncopt.runtime.code import FIRST_FREE_REGISTER, Action, Branch, Code, Fault, Registers, Routine, Step
from pyasyncopt.runtime.machine import Machine

Prepare = Callable[["Assembler", Operation], None]
Leave = Callable[[Operation], None]

# The modules of `runtime.ops` for each dialect, loaded when one of its ops is first met.
_MODULES: Final = {
    "affine": ["affine"],
    "arith": ["arithmetic"],
    "async": ["functions", "tasks", "coroutines"],
    "builtin": ["arithmetic"],
    "cf": ["branches"],
    "func": ["functions"],
    "gpu": ["functions", "gpu_host", "gpu_kernel", "collectives"],
    "index": ["arithmetic"],
    "linalg": ["accesses"],
    "math": ["arithmetic"],
    "memref": ["buffers", "accesses", "views"],
    "scf": ["structured"],
    "ub": ["arithmetic"],
    "vector": ["output"],
}

_preparers: Final[dict[str, Prepare]] = {}


def prepares(*names: str) -> Callable[[Prepare], Prepare]:
    """Registers how to run the named ops. A dialect's name stands for all of its ops that are not named."""

    def register(prepare: Prepare) -> Prepare:
        _preparers.update(dict.fromkeys(names, prepare))
        return prepare

    return register


def _preparer(op: Operation) -> Prepare:
    name = op.name
    if name not in _preparers:
        dialect = name.partition(".")[0]
        for module in _MODULES.get(dialect, []):
            import_module(f"pyasyncopt.runtime.ops.{module}")
        _preparers.setdefault(name, _preparers.get(dialect, refuse))
    return _preparers[name]


def refuse(assembler: Assembler, op: Operation) -> None:
    raise Fault(f"cannot run '{op.name}': the interpreter does not know what it does")


@final
class Assembler:
    """Builds the routine for the body of `owner`. What it is given goes to the end of `code`, as part of `op`.

    Regions are queued instead of entered, so that their depth costs no recursion.
    """

    def __init__(self, machine: Machine, owner: Operation, outer: Assembler | None = None) -> None:
        self.machine = machine
        self.owner = owner
        self.op = owner
        self.code = self._entry = Code(owner)
        self.fail: tuple[Code, int] | None = (
            None  # in a task: the way to its error state, and the register of the cause
        )
        self._template: Registers = [None] * FIRST_FREE_REGISTER
        self._registers: dict[Value, int] = {}
        self._targets: dict[Block, Code] = {}
        self._leaves: dict[Region, Leave] = {}
        self._queue: list[tuple[Assembler, Block]] = [] if outer is None else outer._queue

    def routine(self, parameters: Sequence[Value]) -> Routine:
        """It can run once the outermost assembler has done `assemble`."""
        return Routine(self._entry, self._template, self.registers(parameters))

    def assemble(self) -> None:
        while self._queue:
            assembler, block = self._queue.pop()
            assembler._assemble_block(block)

    def _assemble_block(self, block: Block) -> None:
        self.code = self._targets[block]
        for op in block.ops:
            self.op = op
            self.code.cost += 1
            try:
                _preparer(op)(self, op)
            except Fault as fault:  # An op that cannot run is no error until it is reached.
                self.fault(str(fault))
                return

    # Registers

    def register(self, value: Value) -> int:
        register = self._registers.get(value)
        if register is None:
            register = self._registers[value] = self.temporary()
        return register

    def registers(self, values: Sequence[Value]) -> list[int]:
        return [self.register(value) for value in values]

    def temporary(self, initial: Any = None) -> int:
        self._template.append(initial)
        return len(self._template) - 1

    def define(self, value: Value, constant: Any) -> None:
        self._template[self.register(value)] = constant

    # Steps

    def step(self, step: Step) -> None:
        self.code.steps.append(step)
        self.code.step_ops.append(self.op)

    def compute(self, function: Callable[..., Any], inputs: list[int], output: int) -> None:
        self.step(_computation(function, inputs, output))

    def evaluate(self, function: Callable[..., Any]) -> None:
        """The op is `function` of its operands: its result, a sequence of them if it has several, or None."""
        inputs, outputs = self.registers(self.op.operands), self.registers(self.op.results)
        if len(outputs) <= 1:
            self.compute(function, inputs, outputs[0] if outputs else self.temporary())
            return

        def step(r: Registers) -> None:
            for output, value in zip(outputs, function(*[r[input] for input in inputs]), strict=True):
                r[output] = value

        self.step(step)

    def move(self, sources: list[int], targets: list[int]) -> None:
        """All at once, so that values may swap places."""
        if len(sources) == 1:
            source, target = sources[0], targets[0]

            def move_one(r: Registers) -> None:
                r[target] = r[source]

            self.step(move_one)
        elif sources:

            def move_all(r: Registers) -> None:
                for index, value in enumerate([r[source] for source in sources]):
                    r[targets[index]] = value

            self.step(move_all)

    def assign(self, sources: Sequence[Value], targets: Sequence[Value]) -> None:
        self.move(self.registers(sources), self.registers(targets))

    # Control flow

    def new_code(self) -> Code:
        return Code(self.op)

    def branch(self, branch: Branch) -> None:
        self.code.exit_op = self.op
        self.code.branch = branch

    def jump(self, target: Code) -> None:
        self.branch(lambda r: target)

    def choose(self, condition: int, if_true: Code, if_false: Code) -> None:
        self.branch(lambda r: if_true if r[condition] else if_false)

    def action(self, action: Action) -> None:
        """Ends the current code with `action`, and goes on in the code that follows it."""
        code = self.code
        code.exit_op = self.op
        code.action = action
        code.next = self.code = self.new_code()

    def fault(self, message: str) -> None:
        def fail(strand: object, r: Registers) -> None:
            raise Fault(message)

        self.action(fail)

    def switch_point(self) -> None:
        """Precedes an op whose order among strands shows in the output, so that a random schedule may vary it."""
        if self.machine.random is not None:
            following = self.new_code()
            self.jump(following)
            self.code = following

    def target(self, block: Block) -> Code:
        code = self._targets.get(block)
        if code is None:
            code = self._targets[block] = self.new_code()
            self._queue.append((self, block))
        return code

    def enter(self, region: Region, leave: Leave) -> Code:
        """The code of `region`. `leave` is called later, to emit what each terminator that leaves the region does."""
        self._leaves[region] = leave
        return self.target(region.entry)

    def enter_for_results(self, region: Region, results: list[int], after: Code) -> Code:
        """The code of a region that puts what it yields in `results`, and goes on with `after`."""

        def leave(terminator: Operation) -> None:
            self.move(self.registers(terminator.operands), results)
            self.jump(after)

        return self.enter(region, leave) if not region.is_empty else after

    def run_region(self, region: Region, results: list[int]) -> None:
        after = self.new_code()
        self.jump(self.enter_for_results(region, results, after))
        self.code = after


def leave_region(assembler: Assembler, terminator: Operation) -> None:
    """Prepares a terminator by asking the op around it."""
    assembler._leaves[terminator.block.region](terminator)


def _computation(function: Callable[..., Any], inputs: list[int], output: int) -> Step:
    """One and two inputs are spelt out, being most of what runs."""
    if len(inputs) == 1:
        (a,) = inputs

        def unary(r: Registers) -> None:
            r[output] = function(r[a])

        return unary
    if len(inputs) == 2:
        a, b = inputs

        def binary(r: Registers) -> None:
            r[output] = function(r[a], r[b])

        return binary

    def general(r: Registers) -> None:
        r[output] = function(*[r[input] for input in inputs])

    return general
