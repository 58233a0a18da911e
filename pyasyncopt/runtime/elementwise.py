"""A function on scalars, with its faster forms: on arrays, and as source text."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final, final

import numpy as np

from pyasyncopt.ir.interned import Type
from pyasyncopt.runtime.values import Array, is_array, scalar_of, to_array, to_scalar, to_scalars

Function = Callable[..., Any]

_CHUNK: Final = 1 << 16  # of the elements that are Python objects at one time


@final
class Elementwise:
    """`scalar` says what it computes; several results are a tuple. The other forms give the same bits.

    `array` takes arrays that broadcast together. `source` and `unwrapped` are as `Step` takes them. `ufunc` is given
    where it is the same function, NaNs apart.
    """

    def __init__(
        self,
        inputs: Sequence[Type],
        outputs: Sequence[Type],
        scalar: Function,
        array: Function | None = None,
        source: str = "",
        ufunc: np.ufunc | None = None,
    ) -> None:
        self.inputs = [scalar_of(type) if is_array(type) else type for type in inputs]
        self.outputs = [scalar_of(type) if is_array(type) else type for type in outputs]
        self.scalar = scalar
        self.array = array or self.on_each
        self.source = source
        self.ufunc = ufunc
        self.unwrapped = ""

    def __call__(self, *values: Any) -> Any:
        for value in values:
            if isinstance(value, np.ndarray):
                return self.on_arrays(*values)
        return self.scalar(*[to_scalar(type, value) for type, value in zip(self.inputs, values, strict=True)])

    def on_arrays(self, *values: Any) -> Any:
        arrays = [to_array(type, value) for type, value in zip(self.inputs, values, strict=True)]
        if not any(array.ndim for array in arrays):  # Of these NumPy would make scalars.
            return self.on_each(*arrays)
        return self.array(*arrays)

    def on_each(self, *arrays: Array) -> Any:
        """The array form that every function has."""
        shape = np.broadcast_shapes(*[array.shape for array in arrays])
        flat = [np.broadcast_to(array, shape).ravel() for array in arrays]
        parts: list[list[Array]] = [[] for _ in self.outputs]
        for start in range(0, max(flat[0].size, 1), _CHUNK):
            columns = [
                to_scalars(type, all[start : start + _CHUNK]) for type, all in zip(self.inputs, flat, strict=True)
            ]
            results = list(map(self.scalar, *columns))
            for index, type in enumerate(self.outputs):
                parts[index].append(to_array(type, results if len(parts) == 1 else [row[index] for row in results]))
        joined = [np.concatenate(part).reshape(shape) for part in parts]
        return joined[0] if len(joined) == 1 else joined

    def repaired(self, result: Array, wrong: Array, *arrays: Array) -> Array:
        """`result`, worked out again element by element where it may be `wrong`."""
        if wrong.any():
            result[wrong] = self.on_each(*[np.broadcast_to(array, result.shape)[wrong] for array in arrays])
        return result

    def reduce(self, start: Any, values: Array) -> Array:
        """Combines `start`, unless it is None, with the `values` along their first axis, one after the other."""
        type = self.outputs[0]
        if start is None:
            start, values = values[0, ...], values[1:]
        total = to_array(type, start)
        shape = np.broadcast_shapes(total.shape, values.shape[1:])
        if self.ufunc is not None and len(values) ** 2 > values.size:
            rows = [np.broadcast_to(total, (1, *shape)), np.broadcast_to(values, (len(values), *shape))]
            last: Array = self.ufunc.accumulate(np.concatenate(rows), dtype=values.dtype)[-1, ...].copy()
            if not (last != last).any():
                return last
        if not shape:
            scalar = to_scalar(type, total)
            for value in to_scalars(self.inputs[1], values):
                scalar = self.scalar(scalar, value)
            return to_array(type, scalar)
        for index in range(len(values)):
            total = self.array(total, values[index, ...])
        return np.broadcast_to(total, shape)
