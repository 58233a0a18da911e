"""What an unfolding knows of values. It is the kind of number that terms are evaluated in."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, final

from pyasyncopt.analysis.token_graph import Event
from pyasyncopt.analysis.unfolding.scalars import Algebra, Guard, Linear, Parameter, Scalar, chosen, likeness, unknown
from pyasyncopt.analysis.unfolding.trace import OUTSIDE, WORK, Awaitable, Buffer, Known, Phase, Trace, View
from pyasyncopt.analysis.unfolding.trials import Wishes
from pyasyncopt.analysis.unfolding.witnesses import Trial
from pyasyncopt.hazards.reports import name_of
from pyasyncopt.interfaces.order import DEVICE, awaitable
from pyasyncopt.interfaces.terms import Number, Operator, evaluate
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType, TensorType, is_memref
from pyasyncopt.ir.types import INDEX, IntegerType


class Path(NamedTuple):
    """One way of getting somewhere, and the values that it brings."""

    event: Event
    guard: Guard
    phase: Phase
    values: list[Known]


@final
class Frame:
    """One run of a function, task or kernel, which is inside the `calls`."""

    def __init__(self, values: dict[Value, Known], calls: tuple[Operation, ...] = (), is_task: bool = False) -> None:
        self.values = values
        self.calls = calls
        self.stack: list[Buffer] = []
        self.is_task = is_task  # A failure sets its error state, rather than ending the run.
        self.failures: list[Path] = []
        self.may_fail = False
        self.is_async_function = False
        self.detached: Path | None = None  # where an async function first waited, and its caller went on
        self.is_resumed = False  # It is the part of a coroutine after the first suspension.


class Values:
    def __init__(self, trial: Trial) -> None:
        self.trace = Trace()
        self.algebra = Algebra()
        self.frame = Frame({})
        self.trial = trial
        self.wishes = Wishes()
        self._tensor_sizes: dict[Value, list[Scalar]] = {}  # of the function's own arguments

    def get(self, value: Value) -> Known:
        known = self.frame.values.get(value)
        if known is None:
            known = self.frame.values[value] = self._invent(value)
        return known

    def get_all(self, values: list[Value]) -> list[Known]:
        return [self.get(value) for value in values]

    def view(self, value: Value) -> View:
        known = self.get(value)
        return known if isinstance(known, View) else self.new_view(value)

    def ranked(self, memref: Value) -> View:
        """The view, with the rank that its type claims."""
        view, type = self.view(memref), memref.type
        if isinstance(type, MemRefType) and (view.sizes is None or len(view.sizes) != type.rank):
            unknowns: list[Scalar] = [unknown() for _ in range(2 * type.rank)]
            view = view._replace(sizes=unknowns[: type.rank], strides=unknowns[type.rank :])
            self.bind([memref], [view])
        return view

    def awaitable(self, value: Value) -> Awaitable:
        known = self.get(value)
        return known if isinstance(known, Awaitable) else self.trace.awaitable(OUTSIDE, value)

    def bind(self, values: list[Value], knowns: Sequence[Known] = ()) -> None:
        """Of the values beyond the `knowns`, nothing is known."""
        for index, value in enumerate(values):
            self.frame.values[value] = knowns[index] if index < len(knowns) else None

    def _invent(self, value: Value) -> Known:
        """A stand-in for a value that is only known to equal itself."""
        if is_memref(value.type):
            return self.new_view(value)
        return self.trace.awaitable(OUTSIDE, value) if awaitable(value.type) else unknown()

    def parameter(self, parameter: Parameter) -> Scalar:
        return self.trial[parameter] if parameter in self.trial else chosen(parameter)

    def argument(self, value: Value) -> Known:
        """Of the function that is being unfolded."""
        type, name = value.type, value.name or f"argument {value.index}"
        if isinstance(type, (MemRefType, TensorType)):
            sizes = [
                self.parameter(Parameter(f"dim({name}, {axis})")) if size == DYNAMIC else size
                for axis, size in enumerate(type.shape)
            ]
            if isinstance(type, MemRefType):
                return self.new_view(value, sizes)
            self._tensor_sizes[value] = sizes
        if (token := awaitable(type)) is not None and token.on is DEVICE:  # Its work was enqueued before the call.
            return self.trace.awaitable(WORK, value)
        if isinstance(type, IntegerType) and type.width:
            return self.parameter(Parameter(name, min(type.width, 64)))
        return self.parameter(Parameter(name)) if type is INDEX else self._invent(value)

    def new_view(self, value: Value, sizes: list[Scalar] | None = None, name: str = "") -> View:
        """All of a new buffer."""
        type, name = value.type, name or name_of(value)
        if not isinstance(type, MemRefType):
            return View(self.trace.buffer(name, [], False), 0, None, [], True)
        sizes = [unknown() if size == DYNAMIC else size for size in type.shape] if sizes is None else sizes
        return View(self.trace.buffer(name, sizes, type.layout is None), 0, sizes, self.row_major(sizes), True)

    def row_major(self, sizes: list[Scalar]) -> list[Scalar]:
        strides: list[Scalar] = [1]
        for size in sizes[:0:-1]:
            strides.append(self.algebra.multiply(strides[-1], size))
        return strides[::-1] if sizes else []

    # Numbers

    def number(self, number: Number) -> Scalar:
        return evaluate(number, self)

    def numbers(self, numbers: Sequence[Number]) -> list[Scalar]:
        return [evaluate(number, self) for number in numbers]

    def constant(self, number: int) -> Scalar:
        return number

    def value(self, value: Value) -> Scalar:
        known = self.get(value)
        return known if isinstance(known, (int, Linear)) else unknown()

    def likeness(self, value: Value) -> int:
        known = self.get(value)
        return hash((known.buffer, likeness(known.offset))) if isinstance(known, View) else likeness(self.value(value))

    def size(self, shaped: Value, axis: int) -> Scalar:
        if shaped in self._tensor_sizes and not self.frame.calls:
            return self._tensor_sizes[shaped][axis]
        return (self.ranked(shaped).sizes or [])[axis] if isinstance(shaped.type, MemRefType) else unknown()

    def stride(self, memref: Value, axis: int) -> Scalar:
        """It is that in memory only if the buffer is dense, and so is the offset."""
        return self.ranked(memref).strides[axis]

    def offset(self, memref: Value) -> Scalar:
        return self.view(memref).offset

    def binary(self, operator: Operator, lhs: Scalar, rhs: Scalar) -> Scalar:
        if operator in (Operator.FLOOR_DIVIDE, Operator.MODULO) and not (isinstance(lhs, int) and isinstance(rhs, int)):
            self.wishes.step(rhs, lhs)
        return self.algebra.binary(operator, lhs, rhs)
