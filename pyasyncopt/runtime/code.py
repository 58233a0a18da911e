"""The form in which a program runs: blocks of steps that work on a list of registers.

The machine runs it step by step, `generation` turns its hot parts into Python, and `lanes` runs it on arrays.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Final, final

from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation

if TYPE_CHECKING:
    from pyasyncopt.runtime.elementwise import Elementwise
    from pyasyncopt.runtime.strands import Strand

Registers = list[Any]
Function = Callable[..., Any]
Action = Callable[["Strand", Registers], None]

# The first registers of every routine
STACK: Final = 0  # the buffers that it frees when it ends, or None
OUTCOME: Final = 1  # in a task, the token and values that it is to set
FIRST_FREE_REGISTER: Final = 2


class Fault(Exception):
    """Something that the running op cannot do. The machine adds where, and in whose run."""


@final
class Step:
    """The `outputs` are `function` of the `inputs`: its result, or a sequence if there are several.

    Without a function they are the inputs themselves. The rest are faster forms, which a step need not have:

    - `source`: Python statements, in which `{0}` is the first input, `{r}` the output, `{f}` the function, `t` a spare
      variable, and any other field one of `names`. They set the output last.
    - `unwrapped`: an expression with the right low bits, of an op that needs no more of its operands either.
    - `preamble`: an input's position, and source that comes first and sets variables whose names begin with `{v}`. It
      holds for as long as that input is the same, and only steps that are pure or have a preamble run.
    - `array`: takes each scalar input as an array.
    - `lanes`: takes a `lanes.Group`, and each input as the group holds it. It may give `NotImplemented`.

    One that `is_pure` gives the same whenever it gets the same, and does nothing else.
    """

    __slots__ = (
        "array", "call", "elementwise", "function", "inputs", "is_pure", "lanes", "names", "op", "outputs",
        "preamble", "source", "unwrapped",
    )  # fmt: skip

    def __init__(self, op: Operation, function: Function | None, inputs: list[int], outputs: list[int]) -> None:
        self.op = op
        self.call: Operation | None = None  # of the function that `op` is in, if that is inlined
        self.function = function
        self.inputs = inputs
        self.outputs = outputs
        self.is_pure = function is None
        self.source = self.unwrapped = ""
        self.preamble: tuple[int, str] | None = None
        self.names: Mapping[str, object] = {}
        self.array: Function | None = None
        self.elementwise: Elementwise | None = None
        self.lanes: Function | None = None

    def closure(self) -> Callable[[Registers], None]:
        """One output of one or two inputs is spelt out, being most of what runs."""
        function, inputs, outputs = self.function or _same(len(self.outputs)), self.inputs, self.outputs

        def unary(r: Registers) -> None:
            r[output] = function(r[first])

        def binary(r: Registers) -> None:
            r[output] = function(r[first], r[last])

        def general(r: Registers) -> None:
            self.put(r, function(*[r[input] for input in inputs]))

        if len(outputs) != 1 or len(inputs) not in (1, 2):
            return general
        first, last, output = inputs[0], inputs[-1], outputs[0]
        return unary if len(inputs) == 1 else binary

    def put(self, r: Registers, result: Any) -> None:
        if len(self.outputs) == 1:
            r[self.outputs[0]] = result
        elif self.outputs:
            for output, value in zip(self.outputs, result, strict=True):
                r[output] = value


def _same(count: int) -> Function:
    return (lambda value: value) if count == 1 else lambda *values: values


@final
class Code:
    """Straight-line `steps`, then an `action` if there is one, and then `next`.

    An action is anything that concerns the strand itself, like a call or a wait; it may send the strand elsewhere.
    Code with a `selector` goes on with the one of `cases` that this register picks, if any does.
    """

    __slots__ = (
        "action", "call", "cases", "closures", "cost", "exit_op", "generated", "in_lanes", "next", "returns",
        "runs", "selector", "steps",
    )  # fmt: skip

    def __init__(self, op: Operation) -> None:
        self.steps: list[Step] = []
        self.closures: list[Callable[[Registers], None]] = []
        self.cost = 0  # in ops
        self.exit_op = op
        self.call: Operation | None = None
        self.action: Action | None = None
        self.selector: int | None = None
        self.cases: dict[int, Code] = {}
        self.next = self
        self.in_lanes: Step | None = None  # what stands for the action where lanes run together
        self.returns: list[int] | None = None  # set where lanes end: the registers of their results
        self.runs = 0
        self.generated: Callable[[Registers, int], tuple[Code, int, bool]] | None = None

    @property
    def successors(self) -> list[Code]:
        return [self.next, *self.cases.values()]


@final
class Routine:
    """A function or the body of a task, ready to run. `template` is its registers, with the constants filled in."""

    __slots__ = ("entry", "parameters", "template", "types")

    def __init__(self, entry: Code, template: Registers, types: list[Type], parameters: list[int]) -> None:
        self.entry = entry
        self.template = template
        self.types = types
        self.parameters = parameters

    def registers(self, arguments: list[Any]) -> Registers:
        registers = self.template.copy()
        for index, parameter in enumerate(self.parameters):
            registers[parameter] = arguments[index]
        return registers
