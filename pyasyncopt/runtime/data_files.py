"""Arguments as the command line spells them, and results as a NumPy file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from io import BytesIO
from typing import Any, Final

import numpy as np

from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import ShapedType
from pyasyncopt.ir.types import F64, I1, I64, ComplexType, FloatType
from pyasyncopt.runtime.arithmetic import conversion
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.entry import argument_error, check_count, data_type
from pyasyncopt.runtime.exchange import Mismatch, checked_array, to_number
from pyasyncopt.runtime.values import (
    OBJECT,
    Array,
    check_size,
    dtype_of,
    element_shape,
    is_number,
    scalar_of,
    to_array,
    to_scalar,
)

_SHAPE: Final = re.compile(r"[0-9]{1,18}(x[0-9]{1,18})*")
_TRUTHS: Final = {"true": 1, "false": 0}
_FILLED_INTEGERS: Final = (1, 8)  # from, and up to: small enough to index with, and safe to divide by


def read_arguments(entry: Operation, texts: Sequence[str]) -> list[Any]:
    """Each of `texts` is a number, a `.npy` file or a shape.

    Those left out at the end are filled, if their type is static. The arrays are new, and the same each time.
    """
    parameters = entry.body.arguments
    if len(texts) > len(parameters):
        check_count(entry, len(texts))
    arguments = []
    for parameter in parameters:
        text = texts[parameter.index] if parameter.index < len(texts) else None
        try:
            arguments.append(_argument(parameter, text))
        except Mismatch as mismatch:
            raise argument_error(entry, parameter, f"is given {mismatch}") from None
        except Fault as fault:
            raise argument_error(entry, parameter, str(fault)) from None
    return arguments


def _argument(parameter: Value, text: str | None) -> Any:
    type = data_type(parameter.type)
    if type is None:
        return None
    if not is_number(scalar_of(type)):
        raise Fault("no such value can be given on the command line")
    if text is not None and text.endswith(".npy"):
        return _loaded(type, text)
    if not isinstance(type, ShapedType):
        return to_scalar(type, _filled(parameter, type, ())) if text is None else _number(text)
    if text is None:
        if not type.has_static_shape:
            raise Fault("has no -arg to give its shape")
        shape = type.shape
    elif _SHAPE.fullmatch(text) and (type.rank or not type.has_rank):
        shape = tuple(map(int, text.split("x")))
    elif type.has_rank and not type.rank:
        return to_array(scalar_of(type), to_number(scalar_of(type), _number(text)))
    else:
        raise Mismatch(f"'{text}', which is neither a shape such as 4x8 nor a .npy file")
    shape += element_shape(type.element)
    check_size(shape)
    checked_array(type, np.broadcast_to(np.zeros((), dtype_of(type)), shape))
    return _filled(parameter, type, shape)


def _number(text: str) -> complex:
    for read in (_TRUTHS.__getitem__, int, lambda text: int(text, 0), float, complex):
        try:
            number: complex = read(text)
        except (KeyError, ValueError):
            continue
        return number
    raise Mismatch(f"'{text}', which is not a number")


def _filled(parameter: Value, type: Any, shape: tuple[int, ...]) -> Array:
    """Floats are between -1 and 1. NumPy promises that a `RandomState` gives the same numbers in every version."""
    random, scalar = np.random.RandomState(parameter.index), scalar_of(type)
    if isinstance(scalar, ComplexType):
        return np.asarray(random.uniform(-1, 1, shape) + 1j * random.uniform(-1, 1, shape)).astype(dtype_of(scalar))
    if isinstance(scalar, FloatType):
        return np.array(conversion(F64, scalar)(np.asarray(random.uniform(-1, 1, shape))))
    integers = random.randint(*((0, 2) if scalar is I1 else _FILLED_INTEGERS), shape, np.int64)
    return np.array(conversion(I64, scalar)(np.asarray(integers)))


def _loaded(type: Any, path: str) -> Array:
    """It is mapped at first, so that one of the wrong shape is refused unread. That also rules out pickles."""
    try:
        array: Array = np.lib.format.open_memmap(path, mode="r")
    except Exception as error:  # NumPy reads the header as Python, and passes on whatever that raises.
        raise Fault(f"cannot be read from '{path}': {getattr(error, 'strerror', None) or error}") from None
    dtype = dtype_of(type)
    if array.dtype.kind == "V" and array.itemsize == dtype.itemsize and dtype.isbuiltin != 1:  # as NumPy saves bf16
        array = array.view(dtype)
    check_size(array.shape)
    return np.array(array, array.dtype.newbyteorder("="), order="C")


def results_file(arguments: Sequence[Any], results: Sequence[Any], types: Sequence[Any]) -> bytes:
    """A `.npz` of `arg0`, ... and `result0`, ..., but for those that are not numbers. `types` are those of both."""
    names = [f"arg{at}" for at in range(len(arguments))] + [f"result{at}" for at in range(len(results))]
    arrays: dict[str, Any] = {}
    for name, value, type in zip(names, [*arguments, *results], types, strict=True):
        if value is not None and type is not None and dtype_of(type) != OBJECT:
            array = to_array(type, to_number(type, value)) if is_number(type) else value
            arrays[name] = array if dtype_of(type).isbuiltin == 1 else array.view(f"V{array.itemsize}")
    file = BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()
