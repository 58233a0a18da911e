"""Turns hot code into one Python function, with a local variable for each register.

Only numbers and the steps' own templates become text. All that comes from the program is passed as an object.
"""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any, Final, final

from pyasyncopt.ir.operation import Operation
from pyasyncopt.numerics.integers import UndefinedResult
from pyasyncopt.runtime.code import Code, Fault, Registers, Step

if TYPE_CHECKING:
    from pyasyncopt.runtime.machine import Machine

_MOST_CODES: Final = 64  # which also keeps the indentation within Python's limit
_MOST_CASES: Final = 16


@final
class LocatedFault(Exception):
    def __init__(self, step: Step, message: str) -> None:
        super().__init__(message)
        self.step = step


def generate(entry: Code, machine: Machine) -> Callable[[Registers, int], tuple[Code, int, bool]]:
    """A function that does what the machine's inner loop does, from `entry` on and as far as the code is hot."""
    return _Writer(entry, machine).function()


def _hot_part(entry: Code) -> list[Code]:
    codes = [entry]
    for code in codes:
        for successor in code.successors if code.action is None else []:
            if successor not in codes and len(codes) < _MOST_CODES and 4 * successor.runs >= entry.runs:
                codes.append(successor)
    return codes


def _feeds_only(step: Step, others: Collection[Operation]) -> bool:
    """Whether the result is used once, by one of the `others`."""
    users = step.op.results[0].users()
    return len(users) == 1 and users[0] in others and users[0].operands.count(step.op.results[0]) == 1


@final
class _Writer:
    """Code that is reached in only one way is written in place. Each other is a loop, entered when `at` names it."""

    def __init__(self, entry: Code, machine: Machine) -> None:
        self._codes = _hot_part(entry)
        arrivals = Counter(target for code in self._codes if code.action is None for target in code.successors)
        self._heads = [code for code in self._codes if code is entry or arrivals[code] > 1]
        self._head = entry
        self._hoisted: set[Step] = set()
        self._lines: list[str] = []
        self._steps: dict[int, Step] = {}  # of each line
        self._names: dict[str, Any] = {"machine": machine, "single": array("f", [0.0]), "nan": float("nan")}

    def function(self) -> Callable[[Registers, int], tuple[Code, int, bool]]:
        steps = [step for code in self._codes for step in code.steps]
        assigned = {register for step in steps for register in step.outputs}
        selectors = {code.selector for code in self._codes if code.selector is not None}
        self._write(0, "def run(r, allowance):")
        for register in sorted(assigned | selectors | {register for step in steps for register in step.inputs}):
            self._write(1, f"r{register} = r[{register}]")
        if all(step.is_pure or step.preamble for step in steps):  # Nothing else can free a buffer or start a task.
            self._hoist([step for step in steps if step.preamble and step.inputs[step.preamble[0]] not in assigned])
        self._write(1, "at = spent = 0\ndue = False\ntry:\n while at >= 0:")
        for number, head in enumerate(self._heads):
            self._head = head
            self._write(3, f"if at == {number}:")
            self._write_loop(head, 4)
        self._write(1, f"except {self._name((Fault, UndefinedResult))} as fault:")
        failed = f"{self._name(self._steps)}[fault.__traceback__.tb_lineno]"
        self._write(2, f"raise {self._name(LocatedFault)}({failed}, str(fault)) from None")
        for register in sorted(assigned):
            self._write(1, f"r[{register}] = r{register}")
        self._write(1, "return end, spent, due")
        exec(compile("\n".join(self._lines), "<hot code>", "exec"), self._names)
        run: Callable[[Registers, int], tuple[Code, int, bool]] = self._names["run"]
        return run

    def _hoist(self, steps: list[Step]) -> None:
        """A poison memref is a fault only where it is used, so with one the code goes back to running step by step."""
        self._write(1, "try:\n pass")
        for step in steps:
            assert step.preamble is not None
            self._write(2, self._filled(step, step.preamble[1]))
            self._hoisted.add(step)
        entry = self._name(self._codes[0])
        self._write(1, f"except {self._name(Fault)}:\n {entry}.generated = None\n return {entry}, 0, False")

    def _name(self, thing: object) -> str:
        name = f"x{len(self._names)}"
        self._names[name] = thing
        return name

    def _write(self, depth: int, text: str) -> None:
        self._lines += [" " * depth + line for line in text.split("\n")]

    def _write_loop(self, head: Code, depth: int) -> None:
        """Where each round has the same cost, a range counts it."""
        is_even = head.action is None and head.cost > 0 and head in head.successors
        if is_even and not any(self._may_come_back(code) for code in head.successors):
            self._write(depth, f"for spent in range(spent + {head.cost}, allowance + {head.cost}, {head.cost}):")
            self._write_steps(head, depth + 1)
            self._write(depth, f" break\nelse:\n end, at = {self._name(head)}, -1")
        else:
            self._write(depth, "while True:")
            self._write_code(head, depth + 1)
            self._write(depth, " break")

    def _may_come_back(self, code: Code) -> bool:
        """Whether it is written in place, and leads on to the current head."""
        if code in self._heads or code not in self._codes or code.action is not None:
            return False
        return self._head in code.successors or any(map(self._may_come_back, code.successors))

    def _write_code(self, code: Code, depth: int) -> None:
        self._write(depth, f"if spent >= allowance:\n end, at = {self._name(code)}, -1\n break")
        if code.cost:
            self._write(depth, f"spent += {code.cost}")
        self._write_steps(code, depth)

    def _write_steps(self, code: Code, depth: int) -> None:
        modular = {step.op for step in code.steps if step.unwrapped}
        for step in code.steps:
            first = len(self._lines) + 1
            if step.unwrapped and _feeds_only(step, modular):
                self._write(depth, self._filled(step, "{r} = " + step.unwrapped))
            else:
                self._write(depth, self._source(step))
            self._steps.update(dict.fromkeys(range(first, len(self._lines) + 1), step))
        if code.action is not None:
            self._write(depth, f"end, at, due = {self._name(code)}, -1, True")
        elif code.selector is None:
            self._write_jump(code.next, depth)
        elif len(code.cases) > _MOST_CASES:
            chosen = f"{self._name(code.cases)}.get(r{code.selector}, {self._name(code.next)})"
            self._write(depth, f"end, at = {chosen}, -1")
        else:
            for index, (case, target) in enumerate(code.cases.items()):
                test = f"r{code.selector} == {self._name(case)}" if case else f"not r{code.selector}"
                self._write(depth, f"{'elif' if index else 'if'} {test}:")
                self._write_jump(target, depth + 1)
            self._write(depth, "else:" if code.cases else "if True:")
            self._write_jump(code.next, depth + 1)

    def _write_jump(self, target: Code, depth: int) -> None:
        if target is self._head:
            self._write(depth, "continue")
        elif target in self._heads:
            self._write(depth, f"at = {self._heads.index(target)}")
        elif target in self._codes:
            self._write_code(target, depth)
        else:
            self._write(depth, f"end, at = {self._name(target)}, -1")

    def _source(self, step: Step) -> str:
        inputs, outputs = [f"r{at}" for at in step.inputs], ", ".join([f"r{at}" for at in step.outputs])
        if step.function is None:
            return f"{outputs} = {', '.join(inputs)}"
        if not step.source:
            return f"{outputs}{' = ' * bool(outputs)}{self._name(step.function)}({', '.join(inputs)})"
        preamble = "" if step.preamble is None or step in self._hoisted else step.preamble[1] + "\n"
        return self._filled(step, preamble + step.source)

    def _filled(self, step: Step, template: str) -> str:
        inputs, outputs = [f"r{at}" for at in step.inputs], ", ".join([f"r{at}" for at in step.outputs])
        names = {key: self._name(thing) for key, thing in step.names.items()}
        return template.format(*inputs, r=outputs, f=self._name(step.function), v=f"v{id(step)}", **names)
