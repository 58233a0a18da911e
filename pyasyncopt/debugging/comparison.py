"""What a run can be seen to do, and the first difference between two runs."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from copy import deepcopy
from itertools import count, zip_longest
from typing import Any, Final, NamedTuple

import numpy as np

from pyasyncopt.ir.operation import Operation
from pyasyncopt.runtime.entry import find_entry
from pyasyncopt.runtime.options import RunOptions
from pyasyncopt.runtime.runner import execute

_ADDRESS: Final = re.compile(r"base@ = 0x[0-9a-f]+")  # it depends on what else was allocated
_NUMBER: Final = re.compile(r"(-?\b(?:\d+\.?\d*(?:e[-+]?\d+)?|inf|nan)\b)")
_LONGEST_QUOTE: Final = 200
_SECONDS_PER_READING: Final = 0.125


class Tolerance(NamedTuple):
    """Floats agree if `|new - old| <= absolute + relative * |old|`. Without any tolerance, so must their signs."""

    relative: float = 0.0
    absolute: float = 0.0

    def agree(self, old: Any, new: Any) -> Any:
        """Element by element. All NaNs are alike."""
        if np.iscomplexobj(old):
            return self.agree(old.real, new.real) & self.agree(old.imag, new.imag)
        with np.errstate(all="ignore"):
            close = np.isclose(new, old, self.relative, self.absolute, equal_nan=True)
        return close if any(self) else close & (np.isnan(old) | (np.signbit(old) == np.signbit(new)))


class Behaviour(NamedTuple):
    """`data` has the entry function's arguments as the run left them, and then its results, each with its name."""

    output: str
    data: list[tuple[str, Any]]

    @staticmethod
    def of(entry: Operation, output: str, arguments: Sequence[Any], results: Sequence[Any]) -> Behaviour:
        names = [each.name or f"argument {each.index}" for each in entry.body.arguments]
        names += [f"result {index}" for index in range(len(results))]
        return Behaviour(output, list(zip(names, [*arguments, *results], strict=True)))


def steady_clock() -> Callable[[], float]:
    """One that moves only when it is read, so that a program that prints its timings prints the same when faster."""
    readings = count()
    return lambda: next(readings) * _SECONDS_PER_READING


def observe(module: Operation, options: RunOptions) -> Behaviour:
    """Runs on a copy of the arguments. Raises `DiagnosticError` at a fault."""
    arguments = deepcopy(options.arguments)
    printed: list[str] = []
    options = options._replace(arguments=arguments, trace=None, clock=steady_clock())
    results = execute(module, options, printed.append, lambda warning: None)
    return Behaviour.of(find_entry(module, options.entry), "".join(printed), arguments, results)


def first_difference(old: Behaviour, new: Behaviour, tolerance: Tolerance, word: Callable[[str, str, str], str]) -> str:
    """Nothing if they agree. `word(what, old, new)` makes the sentence."""
    found = _in_output(old.output, new.output, tolerance)
    if found is None and len(old.data) != len(new.data):
        found = "the number of arguments and results", str(len(old.data)), str(len(new.data))
    for (name, before), (_, after) in zip(old.data, new.data, strict=False):
        found = found or _in_data(name, before, after, tolerance)
    return "" if found is None else word(*found)


def _in_output(old: str, new: str, tolerance: Tolerance) -> tuple[str, str, str] | None:
    lines = zip_longest(*[_ADDRESS.sub("base@", text).splitlines() for text in (old, new)])
    for number, (before, after) in enumerate(lines, 1):
        if before is None or after is None:
            return f"line {number} of the output", _quoted(before), _quoted(after)
        if before == after:
            continue
        # The pieces at odd places are numbers.
        olds, news = _NUMBER.split(before), _NUMBER.split(after)
        if olds[::2] != news[::2]:
            return f"line {number} of the output", _quoted(before), _quoted(after)
        for place, (a, b) in enumerate(zip(olds[1::2], news[1::2], strict=True), 1):
            if a != b and not _printed_numbers_agree(a, b, tolerance):
                return f"{f'number {place} on ' if len(olds) > 3 else ''}line {number} of the output", a, b
    return None


def _printed_numbers_agree(old: str, new: str, tolerance: Tolerance) -> bool:
    """Two that look like integers may be integers, for which there is no tolerance."""
    if old.lstrip("-").isdigit() and new.lstrip("-").isdigit():
        return any(tolerance) and old.lstrip("-") == new.lstrip("-") == "0"
    return bool(tolerance.agree(float(old), float(new)))


def _quoted(line: str | None) -> str:
    return "missing" if line is None else f"'{line[:_LONGEST_QUOTE]}{'...' * (len(line) > _LONGEST_QUOTE)}'"


def _in_data(name: str, old: Any, new: Any, tolerance: Tolerance) -> tuple[str, str, str] | None:
    if old is None or new is None:  # a token, or a buffer that has been freed
        return None if old is new else (name, "absent", "there") if old is None else (name, "there", "absent")
    before, after = np.asarray(old), np.asarray(new)
    if before.shape != after.shape:
        return f"the shape of {name}", str(list(before.shape)), str(list(after.shape))
    if before.dtype.kind in "biuO" or after.dtype.kind in "biuO":
        agrees = (before == after) | ((before != before) & (after != after))
    else:
        wide = np.result_type(
            *[each.dtype if each.dtype.isbuiltin == 1 else np.float32 for each in (before, after)], np.float64
        )
        agrees = tolerance.agree(before.astype(wide), after.astype(wide))
    if np.all(agrees):
        return None
    index = tuple([int(each) for each in np.unravel_index(np.argmin(agrees), before.shape)])
    return name + (str(list(index)) if index else ""), str(before[index]), str(after[index])
