"""The functions of mlir-runner's support libraries that a program may declare and call."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, Final

from pyasyncopt.hazards.reports import HOST, READS
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import MemRefType, element_type, is_memref
from pyasyncopt.ir.types import BF16, F16, F32, F64, I8, I16, I32, I64, INDEX, FloatType
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.memory import View, address_of
from pyasyncopt.runtime.printing import format_float, format_rows, formatter
from pyasyncopt.runtime.races import Site
from pyasyncopt.runtime.values import is_scalar

External = Callable[..., Any]

_PUNCTUATION: Final = {"printNewline": "\n", "printOpen": "( ", "printClose": " )", "printComma": ", "}
_ELEMENTS: Final[dict[str, Type]] = {
    "I8": I8,
    "I16": I16,
    "I32": I32,
    "I64": I64,
    "Ind": INDEX,
    "F16": F16,
    "BF16": BF16,
    "F32": F32,
    "F64": F64,
}
_SCALAR_PRINTERS: Final[dict[str, Type]] = {
    "printI64": I64,
    "printU64": INDEX,
    **{f"print{suffix}": type for suffix, type in _ELEMENTS.items() if isinstance(type, FloatType)},
}
_TOLERANCES: Final[dict[Type, float]] = {F32: 1e-6, F64: 1e-12}
_SECONDS_PER_STEP: Final = 1e-6


def external_function(machine: Machine, name: str, call: Operation, inputs: list[Type]) -> External:
    """What the function `name` does when `call` gives it arguments of the types `inputs`."""
    known = name.removeprefix("_mlir_ciface_")
    found = _memref_function(machine, known, call, inputs) or _scalar_function(machine, known, inputs)
    if found is None:
        raise Fault(
            f"cannot run @{name}: it has no body, and is none of the runner's functions that take these arguments"
        )
    function, result_count = found
    if len(call.results) != result_count or not all(is_scalar(type) for type in call.result_types):
        raise Fault(f"cannot run @{name}: it is not declared with the results that the runner's function has")
    return function


def _scalar_function(machine: Machine, name: str, inputs: list[Type]) -> tuple[External, int] | None:
    write = machine.write
    if name in _SCALAR_PRINTERS and len(inputs) == 1 and is_scalar(inputs[0]):
        type = _SCALAR_PRINTERS[name]
        if isinstance(type, FloatType) != isinstance(inputs[0], FloatType):
            return None
        spell = formatter(type)
        return lambda value: write(spell(value)), 0
    if name == "printFlops" and inputs == [F64]:  # It writes to stderr, and only a timing.
        return lambda flops: None, 0
    if inputs:
        return None
    if name in _PUNCTUATION:
        return lambda: write(_PUNCTUATION[name]), 0
    if name == "mlirAsyncRuntimePrintCurrentThreadId":  # One worker, so that the output is the same in any schedule.
        return lambda: write(f"Current thread id: {0 if machine.current.actor.kind == HOST else 1}\n"), 0
    if name == "rtclock":
        return lambda: machine.current.elapsed * _SECONDS_PER_STEP, 1
    if name == "nanoTime":
        return lambda: round(machine.current.elapsed * _SECONDS_PER_STEP * 1e9), 1
    return None


def _memref_function(machine: Machine, name: str, call: Operation, inputs: list[Type]) -> tuple[External, int] | None:
    if not inputs or not all(is_memref(type) and element_type(type) is element_type(inputs[0]) for type in inputs):
        return None
    element, site = element_type(inputs[0]), Site(machine, call, READS)
    rank = f"{inputs[0].rank}d" if isinstance(inputs[0], MemRefType) else ""
    for suffix, type in _ELEMENTS.items():
        if type is not element and {type, element} != {I64, INDEX}:
            continue
        if name == f"verifyMemRef{suffix}" and len(inputs) == 2:
            return lambda actual, expected: _count_differences(actual, expected, element, site), 1
        if name == f"printMemrefShape{suffix}" and len(inputs) == 1:
            return lambda view: machine.write(f"Unranked Memref {_metadata(machine, view)}\n"), 0
        if name in (f"printMemref{suffix}", f"printMemref{rank}{suffix}") and len(inputs) == 1:
            return _memref_printer(
                machine, "Unranked Memref" if name == f"printMemref{suffix}" else "Memref", type, site
            ), 0
    return None


def _metadata(machine: Machine, view: View) -> str:
    layout = f"offset = {view.offset} sizes = {list(view.sizes)} strides = {list(view.strides)}"
    return f"base@ = {address_of(machine, view):#x} rank = {len(view.sizes)} {layout}"


def _memref_printer(machine: Machine, title: str, element: Type, site: Site) -> External:
    spell = format_float if isinstance(element, FloatType) else _character if element is I8 else formatter(element)

    def print_memref(view: View) -> None:
        rows = format_rows([spell(value) for value in view.read(view.positions(), site)], view.sizes)
        machine.write(f"{title} {_metadata(machine, view)} data = \n{rows}\n")

    return print_memref


def _character(value: int) -> str:
    """C++ streams take an `int8_t` for a character."""
    return bytes([value & 0xFF]).decode(errors="surrogateescape")


def _count_differences(actual: View, expected: View, element: Type, site: Site) -> int:
    if (actual.offset, actual.sizes, actual.strides) != (expected.offset, expected.sizes, expected.strides):
        return -1
    pairs = zip(actual.read(actual.positions(), site), expected.read(expected.positions(), site), strict=True)
    tolerance = _TOLERANCES.get(element)
    if tolerance is None:
        return sum(got != wanted for got, wanted in pairs)
    return sum(not (math.isfinite(wanted) and abs(got - wanted) <= tolerance * abs(wanted)) for got, wanted in pairs)
