"""`-verify-execution` and `-compare-with`: runs of one program at several stages, or of two programs."""

from __future__ import annotations

import gc
from collections.abc import Callable
from typing import Final, final

from pyasyncopt.api.reading import read_module
from pyasyncopt.cli.arguments import Arguments
from pyasyncopt.cli.dumps import fingerprint
from pyasyncopt.cli.files import read_input
from pyasyncopt.cli.running import run_options
from pyasyncopt.debugging.comparison import Behaviour, Tolerance, first_difference, observe
from pyasyncopt.ir.diagnostics import NOTE, WARNING, Diagnostic, DiagnosticError, error_at
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.symbols import symbol_name
from pyasyncopt.ir.verifier import verify
from pyasyncopt.passes.manager import Observer
from pyasyncopt.passes.pipeline import Pass, Pipeline
from pyasyncopt.runtime.entry import find_entry
from pyasyncopt.runtime.options import RunOptions

# How the interpreter's errors start when the fault is not the program's.
_REFUSALS: Final = ("cannot run", "there is no function")
_MOST_SLOWDOWN: Final = 100
_FEWEST_STEPS: Final = 10_000_000


def _tolerance(arguments: Arguments) -> Tolerance:
    return Tolerance(float(arguments.text("rtol")), float(arguments.text("atol")))


def _observe(module: Operation, options: RunOptions) -> Behaviour:
    gc.enable()  # unlike a pass, a program can make garbage without end
    try:
        return observe(module, options)
    finally:
        gc.disable()


def _caused_by(summary: Diagnostic, fault: DiagnosticError) -> Diagnostic:
    """The fault follows in notes."""
    first = fault.diagnostics[0]
    summary.notes += [Diagnostic(NOTE, first.location, first.message), *first.notes]
    return summary


def compare_with_file(module: Operation, ours: Behaviour, arguments: Arguments) -> None:
    """The other file goes through no pass."""
    source, options = read_input(arguments.text("compare-with")), run_options(arguments, module)
    other = read_module(source, 0, source.length, arguments.is_on("allow-unregistered-dialect"))
    theirs = _observe(other, options)
    difference = first_difference(
        ours,
        theirs,
        _tolerance(arguments),
        lambda what, old, new: f"{what} is {old} here, but {new} in '{source.name}'",
    )
    if difference:
        error = error_at(find_entry(module, options.entry).location, f"the programs differ: {difference}")
        raise error.note(find_entry(other, options.entry).location, "the other one is here")


@final
class ExecutionVerifier(Observer):
    """Runs the program after each pass that changed it. The first version that runs without a fault is the standard."""

    def __init__(self, module: Operation, arguments: Arguments, emit: Callable[[Diagnostic], None]) -> None:
        self._module = module
        self._emit = emit
        self._tolerance = _tolerance(arguments)
        self._options = run_options(arguments, module)
        self._location = find_entry(module, self._options.entry).location
        self._fingerprints: list[list[object]] = []  # of the passes under way
        self._unverified: list[str] = []  # the passes since the program last ran
        self._standard: Behaviour | None = None
        self._first_fault: DiagnosticError | None = None
        try:
            self._standard = self._run()
        except DiagnosticError as fault:
            self._first_fault = fault

    def _run(self) -> Behaviour:
        """The first run that ends sets a limit for the others, since a faulty pass may make a loop endless."""
        steps: list[int] = []
        behaviour = _observe(self._module, self._options._replace(count_steps=steps.append))
        if self._options.max_steps is None:
            self._options = self._options._replace(max_steps=max(_FEWEST_STEPS, _MOST_SLOWDOWN * max(steps)))
        return behaviour

    def before(self, step: Pass | Pipeline, op: Operation) -> None:
        if isinstance(step, Pass):
            self._fingerprints.append([] if self._fingerprints else fingerprint(op))

    def after(self, step: Pass | Pipeline, op: Operation, failed: bool) -> None:
        if not isinstance(step, Pass):
            return
        before = self._fingerprints.pop()
        if failed or self._fingerprints or before == fingerprint(op):  # a pass inside another is judged with that
            return
        name = None if op is self._module else symbol_name(op)
        self._unverified.append(f"'{step.definition.name}'" + ("" if name is None else f" on @{name}"))
        verify(self._module)
        try:
            behaviour = self._run()
        except DiagnosticError as fault:
            self._judge_fault(fault)
        else:
            self._judge(behaviour)

    def _culprit(self) -> str:
        first, last = self._unverified[0], self._unverified[-1]
        return f"pass {last}" if len(self._unverified) == 1 else f"one of the passes from {first} to {last}"

    def _judge_fault(self, fault: DiagnosticError) -> None:
        if self._standard is None:
            return
        first = fault.diagnostics[0]
        if not first.message.startswith(_REFUSALS):
            summary = error_at(self._location, f"{self._culprit()} makes the program fail")
            raise DiagnosticError([*summary.diagnostics, first])
        if len(self._unverified) == 1:
            message = f"the program cannot be run after {self._culprit()}, which is therefore not verified"
            self._emit(_caused_by(Diagnostic(WARNING, self._location, message), fault))

    def _judge(self, behaviour: Behaviour) -> None:
        if self._standard is None:
            assert self._first_fault is not None
            message = f"the input does not run, so passes are verified only after pass {self._unverified[-1]}"
            self._emit(_caused_by(Diagnostic(WARNING, self._location, message), self._first_fault))
            self._standard = behaviour
        difference = first_difference(
            self._standard, behaviour, self._tolerance, lambda what, old, new: f"{what} was {old}, and is now {new}"
        )
        if difference:
            raise error_at(self._location, f"{self._culprit()} changes what the program does: {difference}")
        self._unverified.clear()

    def finish(self) -> None:
        if self._standard is None:
            assert self._first_fault is not None
            summary = error_at(self._location, "no pass can be verified, because the input itself does not run")
            raise DiagnosticError(summary.diagnostics + self._first_fault.diagnostics)
