"""The form in which a program runs: blocks of closures that work on a list of registers."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final, final

from pyasyncopt.ir.operation import Operation

if TYPE_CHECKING:
    from pyasyncopt.runtime.strands import Strand

Registers = list[Any]
Step = Callable[[Registers], None]
Branch = Callable[[Registers], "Code"]
Action = Callable[["Strand", Registers], None]

# The first registers of every routine
STACK: Final = 0  # the buffers that it frees when it ends, or None
OUTCOME: Final = 1  # in a task, the token and values that it is to set
FIRST_FREE_REGISTER: Final = 2


class Fault(Exception):
    """Something that the running op cannot do. The machine adds where, and in whose run."""


@final
class Code:
    """Straight-line `steps`, then a `branch` to more code, or else an `action`.

    An action is anything that concerns the strand itself, like a call or a wait. Unless it says otherwise, the strand
    goes on with `next`.
    """

    __slots__ = ("action", "branch", "cost", "exit_op", "next", "step_ops", "steps")

    action: Action

    def __init__(self, op: Operation) -> None:
        self.steps: list[Step] = []
        self.step_ops: list[Operation] = []
        self.cost = 0  # in ops
        self.exit_op = op
        self.branch: Branch | None = None
        self.next = self


@final
class Routine:
    """A function or the body of a task, ready to run. `template` is its registers, with the constants filled in."""

    __slots__ = ("entry", "parameters", "template")

    def __init__(self, entry: Code, template: Registers, parameters: list[int]) -> None:
        self.entry = entry
        self.template = template
        self.parameters = parameters

    def registers(self, arguments: list[Any]) -> Registers:
        registers = self.template.copy()
        for index, parameter in enumerate(self.parameters):
            registers[parameter] = arguments[index]
        return registers
