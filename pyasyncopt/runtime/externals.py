"""The functions of mlir-runner's support libraries that a program may declare and call."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import Any, Final

import numpy as np

from pyasyncopt.hazards.reports import HOST, READS, WRITES
from pyasyncopt.ir.families import DialectType
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value, types_of
from pyasyncopt.ir.shaped import ShapedType, VectorType, element_type, is_memref, is_tensor
from pyasyncopt.ir.types import BF16, F16, F32, F64, I8, I16, I32, I64, INDEX, ComplexType, FloatType
from pyasyncopt.numerics.elementary import library_function
from pyasyncopt.runtime.allocation import address_of
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.memory import CONSTANT, Buffer, View, row_major_strides
from pyasyncopt.runtime.printing import c_string, format_float, format_like_printf, format_rows, formatter
from pyasyncopt.runtime.sampling import Generator
from pyasyncopt.runtime.sites import Site
from pyasyncopt.runtime.values import from_bits, is_scalar, to_bits, to_scalars

External = Callable[..., Any]

_PUNCTUATION: Final = {"printNewline": "\n", "printOpen": "( ", "printClose": " )", "printComma": ", "}
_VECTOR_4X4: Final = VectorType.get([4, 4], F32)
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
    "C32": ComplexType.get(F32),
    "C64": ComplexType.get(F64),
    "Vector4x4xf32": _VECTOR_4X4,
}
_SCALAR_PRINTERS: Final[dict[str, Type]] = {
    "printI64": I64,
    "printU64": INDEX,
    **{f"print{suffix}": type for suffix, type in _ELEMENTS.items() if isinstance(type, FloatType)},
}
# Those of C's math library, by their number of arguments.
_LIBRARY_FUNCTIONS: Final = {
    1: "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 fabs floor log log10 log1p log2 "
    "rint round sin sinh sqrt tan tanh trunc",
    2: "atan2 fmax fmin fmod hypot pow",
    3: "fma",
}
_TEXTS: Final = ("printf", "puts", "printString", "printCString")
_FILL: Final = r"fillResource[123]D(Float|Int|Int8)"  # of the Vulkan runner
_TOLERANCES: Final[dict[Type, float]] = {F32: 1e-6, F64: 1e-12}
_SECONDS_PER_STEP: Final = 1e-6


def external_function(machine: Machine, name: str, call: Operation, arguments: list[Value]) -> External:
    """What the function `name` does when `call` gives it `arguments`."""
    known, inputs = name.removeprefix("_mlir_ciface_"), types_of(arguments)
    if known.startswith("mgpuMemGetDeviceMemRef") and call.result_types == inputs and len(inputs) == 1:
        return lambda view: view  # There is one address space.
    if known in _TEXTS and inputs and all(type is I32 for type in call.result_types) and len(call.results) < 2:
        return _text_function(machine, known, inputs)
    if known == "putchar" and inputs == call.result_types == [I32]:
        return partial(_put_character, machine)
    if re.fullmatch(_FILL, known) and inputs and is_memref(inputs[0]) and not call.results:
        return _fill(machine, name, call, inputs)
    if (function := _ordering_function(machine, known, call, inputs)) is not None:
        return function
    found = _memref_function(machine, known, call, inputs) or _scalar_function(machine, known, inputs)
    if found is None:
        raise Fault(
            f"cannot run @{name}: it has no body, and is none of the runner's functions that take these arguments"
        )
    function, result_count = found
    kinds = [isinstance(type, FloatType) for type in call.result_types if is_scalar(type)]
    if len(call.results) != result_count or kinds != [not known.startswith(("verify", "nanoTime"))] * result_count:
        raise Fault(f"cannot run @{name}: it is not declared with the results that the runner's function has")
    return function


def _fill(machine: Machine, name: str, call: Operation, inputs: list[Type]) -> External:
    if inputs[1:] != [element_type(inputs[0])]:
        raise Fault(f"cannot run @{name}: it takes a memref and one of its elements")
    return Site(machine, call, WRITES).write


def _ordering_function(machine: Machine, name: str, call: Operation, inputs: list[Type]) -> External | None:
    """Those that draw random numbers, shuffle or sort."""
    signature = [_c_kind(type) for type in inputs], [_c_kind(type) for type in call.result_types]
    reading, writing = Site(machine, call, READS), Site(machine, call, WRITES)

    def draw(generator: Any, most: int) -> int:
        """Up to and including `most`, as the runner does it, whatever its header says."""
        return int(from_bits(I64, _generator(generator).below(to_bits(I64, most) + 1)))

    def shuffle(view: View, generator: Any) -> None:
        machine.spend(view.sizes[0])
        writing.write(view, np.array(_generator(generator).permutation(view.sizes[0]), np.int64))

    def sort(count: int, view: View) -> None:
        indices = [np.arange(max(min(count, view.sizes[0] + 1), 0))]
        writing.scatter(view, indices, np.sort(reading.gather(view, indices), kind="stable"))

    known: dict[str, tuple[tuple[list[str], list[str]], External]] = {
        "rtsrand": ((["I64"], ["pointer"]), Generator),
        "rtrand": ((["pointer", "I64"], ["I64"]), draw),
        "rtdrand": ((["pointer"], []), lambda generator: None),
        "shuffle": ((["row of I64", "pointer"], []), shuffle),
        **{f"stdSort{suffix}": ((["I64", f"row of {suffix}"], []), sort) for suffix in ("I64", "F32", "F64")},
    }
    return known[name][1] if name in known and known[name][0] == signature else None


def _c_kind(type: Type) -> str:
    """What C takes an argument for."""
    if isinstance(type, ShapedType):
        return f"row of {_c_kind(type.element)}" if is_memref(type) and type.has_rank and type.rank == 1 else ""
    return "pointer" if isinstance(type, DialectType) else "I64" if type is INDEX else str(type).upper()


def _generator(pointer: object) -> Generator:
    if not isinstance(pointer, Generator):
        raise Fault("this pointer is no generator that @rtsrand has given")
    return pointer


def _put_character(machine: Machine, code: int) -> int:
    machine.write(_speller(I8)(code))
    return code & 0xFF


def _text_function(machine: Machine, name: str, inputs: list[Type]) -> External:
    """It gives the number of bytes that it has written."""

    def write(first: Any, *rest: Any) -> int:
        text = c_string(first)
        text = format_like_printf(text, inputs[1:], rest) if name == "printf" else text + "\n" * (name == "puts")
        machine.write(text)
        return len(text.encode(errors="surrogateescape"))

    return write


def _scalar_function(machine: Machine, name: str, inputs: list[Type]) -> tuple[External, int] | None:
    write = machine.write
    if name in _SCALAR_PRINTERS and len(inputs) == 1 and is_scalar(inputs[0]):
        if isinstance(_SCALAR_PRINTERS[name], FloatType) != isinstance(inputs[0], FloatType):
            return None
        spell = formatter(_SCALAR_PRINTERS[name])
        return lambda value: write(spell(value)), 0
    for type, suffix in ((F32, "f"), (F64, "")):
        for known in _LIBRARY_FUNCTIONS.get(len(inputs), "").split():
            if name == known + suffix and set(inputs) == {type}:
                return library_function(known, len(inputs), type.format), 1
    if name == "printFlops" and inputs == [F64]:  # It writes to stderr, and only a timing.
        return lambda flops: None, 0
    if inputs:
        return None
    if name in _PUNCTUATION:
        return lambda: write(_PUNCTUATION[name]), 0
    if name == "mlirAsyncRuntimePrintCurrentThreadId":  # One worker, so that the output is the same in any schedule.
        return lambda: write(f"Current thread id: {0 if machine.current.actor.kind == HOST else 1}\n"), 0
    clock = machine.options.clock or (lambda: machine.current.elapsed * _SECONDS_PER_STEP)
    if name == "rtclock":
        return clock, 1
    if name == "nanoTime":
        return lambda: round(clock() * 1e9), 1
    return None


def _memref_function(machine: Machine, name: str, call: Operation, inputs: list[Type]) -> tuple[External, int] | None:
    """A tensor is taken for the memref that it is bufferized to."""
    if not inputs or not all((is_memref(type) or is_tensor(type)) for type in inputs):
        return None
    first, element, site = inputs[0], element_type(inputs[0]), Site(machine, call, READS)
    rank = f"{first.rank}d" if isinstance(first, ShapedType) and first.has_rank else ""

    def as_view(value: Any) -> View:
        if not isinstance(value, np.ndarray):
            view: View = value
            return view
        buffer = Buffer("a tensor", CONSTANT, value.shape, element, value.ravel())
        return View(buffer, 0, value.shape, row_major_strides(value.shape))

    def print_memref(value: Any) -> None:
        view, is_vector = as_view(value), element is _VECTOR_4X4
        title = "Unranked Memref" if name == f"printMemref{suffix}" and not is_vector else "Memref"
        elements = site.read(view).reshape(-1, 4, 4).tolist() if is_vector else to_scalars(element, site.read(view))
        rows = format_rows(list(map(_speller(type), elements)), view.sizes)
        machine.write(f"{title} {_metadata(machine, view)} data = \n{rows}\n")

    for suffix, type in _ELEMENTS.items():
        if type is not element and {type, element} != {I64, INDEX}:
            continue
        if name == f"verifyMemRef{suffix}" and len(inputs) == 2 and element_type(inputs[1]) is element:
            return lambda actual, expected: _count_differences(as_view(actual), as_view(expected), element, site), 1
        if name == f"printMemrefShape{suffix}" and len(inputs) == 1:
            return lambda value: machine.write(f"Unranked Memref {_metadata(machine, as_view(value))}\n"), 0
        if name in (f"printMemref{suffix}", f"printMemref{rank}{suffix}") and len(inputs) == 1:
            return print_memref, 0
    return None


def _metadata(machine: Machine, view: View) -> str:
    layout = f"offset = {view.offset} sizes = {list(view.sizes)} strides = {list(view.strides)}"
    return f"base@ = {address_of(machine, view):#x} rank = {len(view.sizes)} {layout}"


def _speller(element: Type) -> Callable[[Any], str]:
    """As C++ streams show it, which take an `int8_t` for a character."""
    if isinstance(element, ComplexType):
        return lambda value: f"({format_float(value.real)},{format_float(value.imag)})"
    if element is _VECTOR_4X4:
        return lambda rows: "(({}),   ({}),   ({}),  ({}))".format(*[", ".join(map(format_float, row)) for row in rows])
    if element is I8:
        return lambda value: bytes([value & 0xFF]).decode(errors="surrogateescape")
    return formatter(element)


def _count_differences(actual: View, expected: View, element: Type, site: Site) -> int:
    if (actual.offset, actual.sizes, actual.strides) != (expected.offset, expected.sizes, expected.strides):
        return -1
    got, wanted, tolerance = site.read(actual), site.read(expected), _TOLERANCES.get(element)
    if tolerance is None:
        return int(np.count_nonzero(got != wanted))
    return int(np.count_nonzero(~(np.isfinite(wanted) & (np.abs(got - wanted) <= tolerance * np.abs(wanted)))))
