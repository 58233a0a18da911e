"""`-reduce`: shrinks a module while the rest of the command line fails on it in the same way."""

from __future__ import annotations

import gc
import re
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from traceback import extract_tb
from typing import Final, final

from pyasyncopt.cli.arguments import Arguments
from pyasyncopt.cli.console import Console
from pyasyncopt.debugging.reduction import Reducer
from pyasyncopt.ir.diagnostics import Diagnostic, error_at
from pyasyncopt.ir.locations import Source
from pyasyncopt.ir.operation import Operation
from pyasyncopt.syntax.printing import PrintOptions, external_resources, keep_external_resources, print_op

# Runs the command line on a text, and gives its errors, each with the stage or pass that it came from.
Trial = Callable[[Arguments, Source], list[tuple[str, Diagnostic]]]

_NAME: Final = "<candidate>"
_LEFT_OUT: Final = re.compile(r"reduce|trace|results|dump-.*|emit-.*|mlir-(print-ir-.*|pass-.*|generate-.*|timing)")
_DETAILS: Final = re.compile(r"[:%@]|\b\d")  # what comes before the first of these names the kind of an error
_VALUE_NAME: Final = re.compile(r"%[\w$.-]+")
_FEWEST_STEPS: Final = 20_000
_GARBAGE_LIMIT: Final = 100_000


def reduce(module: Operation, arguments: Arguments, console: Console, trial: Trial) -> Operation:
    resources = external_resources(module)
    options = PrintOptions(debug_info=arguments.is_on("mlir-print-debuginfo"))

    def spell(candidate: Operation) -> str:
        keep_external_resources(candidate, resources)
        return print_op(candidate, options)

    judge = _Judge(arguments, trial)
    console.progress("reducing: running the input")
    wanted = judge.first_failure(spell(module))
    if wanted is None:
        raise error_at(module.location, "-reduce needs a command line that fails, and this one succeeds")
    total = len(module.walk())

    def still_fails(text: str) -> bool:
        console.progress(f"reducing: {len(reducer.best.walk())} of {total} ops left after {judge.count} tries")
        return judge.failure(text) == wanted

    reducer = Reducer(module, spell, still_fails)
    try:
        reducer.reduce()
    except KeyboardInterrupt:
        console.write("interrupted; this is the smallest file so far\n")
    return reducer.best


@final
class _Judge:
    def __init__(self, arguments: Arguments, trial: Trial) -> None:
        self.count = 0
        self._trial = trial
        self._arguments = Arguments()
        self._arguments.passes = arguments.passes
        self._arguments.values = {
            flag: given for flag, given in arguments.values.items() if not _LEFT_OUT.fullmatch(flag)
        }

    def first_failure(self, text: str) -> object:
        """Also limits later runs to a few times the steps of this one, since an edit may make a loop endless."""
        failure, arguments = self.failure(text), self._arguments
        if (
            failure is not None
            and (arguments.is_on("run") or arguments.is_on("verify-execution"))
            and not arguments.has("max-steps")
        ):
            steps = _FEWEST_STEPS
            arguments.values["max-steps"] = [str(steps)]
            while self.failure(text) != failure and steps < 1 << 40:
                steps *= 8
                arguments.values["max-steps"] = [str(steps)]
            arguments.values["max-steps"] = [str(2 * steps)]
        return failure

    def failure(self, text: str) -> object:
        """Equal for two texts that fail in the same way, and None for one that does not fail."""
        self.count += 1
        if gc.get_count()[0] > _GARBAGE_LIMIT:
            gc.collect()
        try:
            with redirect_stdout(sys.stderr):  # what a plugin prints is no part of the result
                found = self._trial(self._arguments, Source(_NAME, text))
        except Exception as crash:  # our own, for which a small input is the best report
            frame = extract_tb(crash.__traceback__)[-1]
            return type(crash), frame.filename, frame.lineno
        if not found:
            return None
        is_summary = found[0][1].message.endswith("makes the program fail")  # the fault itself comes next
        return [_kind_of(stage, error) for stage, error in found[: 2 if is_summary else 1]]


def _kind_of(stage: str, error: Diagnostic) -> object:
    if error.message.startswith("the programs differ"):  # with the other file fixed, almost any edit makes a difference
        return _VALUE_NAME.sub("%", error.message)
    place = error.place
    elsewhere = None if place is None or place.file == _NAME else place  # as in a plugin
    return stage, _DETAILS.split(error.message)[0], elsewhere
