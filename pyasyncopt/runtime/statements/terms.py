"""Index terms as steps: the number that this engine evaluates them in is a register."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from operator import eq, lt
from typing import Any, final

import numpy as np

from pyasyncopt.interfaces.terms import Number, Operator, evaluate
from pyasyncopt.ir.operation import Value
from pyasyncopt.ir.shaped import is_memref
from pyasyncopt.ir.types import INDEX
from pyasyncopt.numerics.integers import UndefinedResult
from pyasyncopt.runtime.arithmetic import conversion, method
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.elementwise import Elementwise


def registers_for(assembler: Assembler, numbers: Sequence[Number]) -> list[int]:
    registers = _Registers(assembler)
    return [evaluate(number, registers) for number in numbers]


@final
class _Registers:
    def __init__(self, assembler: Assembler) -> None:
        self._assembler = assembler
        self._known: dict[object, int] = {}

    def constant(self, number: int) -> int:
        if number not in self._known:
            self._known[number] = self._assembler.temporary(number)
        return self._known[number]

    def value(self, value: Value) -> int:
        return self._assembler.register(value)

    def size(self, shaped: Value, axis: int) -> int:
        if is_memref(shaped.type):
            return self._field(shaped, f"sizes[{axis}]", lambda view: view.sizes[axis])
        return self._field(shaped, f"shape[{axis}]", lambda array: array.shape[axis])

    def stride(self, memref: Value, axis: int) -> int:
        return self._field(memref, f"strides[{axis}]", lambda view: view.strides[axis])

    def offset(self, memref: Value) -> int:
        return self._field(memref, "offset", lambda view: view.offset)

    def _field(self, value: Value, field: str, get: Callable[[Any], int]) -> int:
        if (value, field) not in self._known:
            self._known[value, field] = output = self._assembler.temporary()
            self._assembler.compute(get, [self.value(value)], output, pure=True, source="{r} = {0}." + field)
        return self._known[value, field]

    def binary(self, operator: Operator, lhs: int, rhs: int) -> int:
        if (operator, lhs, rhs) not in self._known:
            self._known[operator, lhs, rhs] = output = self._assembler.temporary()
            self._assembler.apply(_function(operator), [self._as_index(lhs), self._as_index(rhs)], [output])
        return self._known[operator, lhs, rhs]

    def _as_index(self, register: int) -> int:
        type = self._assembler.types[register]
        if type is INDEX:
            return register
        output = self._assembler.temporary()
        self._assembler.apply(conversion(type, INDEX), [register], [output])
        return output


def _modulo(a: Any, b: Any) -> Any:
    if not (b.all() if isinstance(b, np.ndarray) else b):
        raise UndefinedResult("division by zero")
    return a % b


@cache
def _function(operator: Operator) -> Elementwise:
    indices = [INDEX, INDEX]
    if operator is Operator.MODULO:
        return Elementwise(indices, [INDEX], _modulo, _modulo, "{r} = {0} % {1} if {1} else {f}({0}, {1})")
    if operator in (Operator.IS_LESS, Operator.IS_EQUAL):
        compare: Callable[[Any, Any], Any] = lt if operator is Operator.IS_LESS else eq
        source = f"{{r}} = 1 if {{0}} {operator.value} {{1}} else 0"
        return Elementwise(
            indices, [INDEX], lambda a, b: int(compare(a, b)), lambda a, b: compare(a, b).astype(np.int64), source
        )
    return method(INDEX, operator.name.lower())
