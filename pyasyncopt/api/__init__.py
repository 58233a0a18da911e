"""The functions of the public API, which `pyasyncopt` exports."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike, fspath
from typing import Any, final

from pyasyncopt.api.plugins import load_plugin
from pyasyncopt.api.reading import decode, read_module
from pyasyncopt.ir.diagnostics import ERROR, Diagnostic, DiagnosticError
from pyasyncopt.ir.headroom import DEEP_STACK, PAUSED_COLLECTOR
from pyasyncopt.ir.loading import load
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.verifier import verify
from pyasyncopt.passes.manager import PassManager

__all__ = ["Diagnostic", "DiagnosticError", "RunResult", "load_plugin", "optimize", "parse", "run"]


def parse(text: str | bytes, name: str | PathLike[str] = "<input>", *, allow_unregistered: bool = False) -> Operation:
    """Reads and verifies text or bytecode; `str` prints it again. `name` stands for the file in locations."""
    source = decode(fspath(name), text)
    return read_module(source, 0, source.length, allow_unregistered)


def optimize(module: Operation, pipeline: str) -> list[Diagnostic]:
    """Rewrites `module` in place by a pipeline such as `builtin.module(cse)`, and returns the warnings and remarks.

    A `DiagnosticError` holds those along with the errors; the module may then be partly rewritten.
    """
    from pyasyncopt.passes.pipeline_grammar import parse_pipeline

    emitted: list[Diagnostic] = []
    with DEEP_STACK, PAUSED_COLLECTOR:
        verify(module)  # passes count on valid IR, and the caller may have edited it
        succeeded = PassManager(emitted.append).run(parse_pipeline(pipeline).fused(), module)
    if not succeeded or any(diagnostic.severity == ERROR for diagnostic in emitted):
        raise DiagnosticError(emitted)
    return emitted


@final
class RunResult:
    """`output` is what the program printed, and `results` what its entry function returned."""

    def __init__(self, output: str, results: Sequence[Any] = (), warnings: Sequence[Diagnostic] = ()) -> None:
        self.output = output
        self.results = list(results)
        self.warnings = list(warnings)

    def __repr__(self) -> str:
        return f"RunResult(output={self.output!r}{f', results={self.results!r}' if self.results else ''})"


def run(
    module: Operation,
    entry: str = "main",
    *,
    arguments: Sequence[Any] = (),
    externals: Mapping[str, Callable[..., Any]] | None = None,
    checks: str | Iterable[str] = (),
    keep_going: bool = False,
    schedules: int = 0,
    schedule_seed: int | None = None,
    trace: str | PathLike[str] | None = None,
    max_steps: int | None = None,
) -> RunResult:
    """Runs the function `entry`. A race, a deadlock or any other fault raises `DiagnosticError`, with its `output`.

    `arguments` are numbers and NumPy arrays; a memref shares its array's memory. `externals` are the functions that
    the module only declares, by name. The other options are those of the command's `-run`.
    """
    load("pyasyncopt.runtime.runner")
    from pyasyncopt.runtime.options import RunOptions
    from pyasyncopt.runtime.runner import execute

    chosen = [check for check in (checks.split(",") if isinstance(checks, str) else checks) if check]
    options = RunOptions(
        entry, schedules, schedule_seed, trace, max_steps, list(arguments), externals or {}, chosen, keep_going
    )
    printed: list[str] = []
    warnings: list[Diagnostic] = []
    with DEEP_STACK:
        verify(module)
        try:
            results = execute(module, options, printed.append, warnings.append)
        except DiagnosticError as error:
            error.output = "".join(printed)
            error.diagnostics += warnings
            raise
    return RunResult("".join(printed), results, warnings)
