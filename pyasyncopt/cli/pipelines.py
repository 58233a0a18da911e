"""Runs the passes that a command line asks for, watched by the tools that it turns on."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, final

from pyasyncopt.cli.arguments import Arguments
from pyasyncopt.cli.console import Console
from pyasyncopt.cli.dumps import Dumps
from pyasyncopt.ir.diagnostics import Diagnostic, DiagnosticError, error_at
from pyasyncopt.ir.locations import UNKNOWN
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.manager import Observer, PassManager
from pyasyncopt.passes.pipeline import Pass, Pipeline, nested_as_needed
from pyasyncopt.passes.settings import parse_pass
from pyasyncopt.passes.table import PassDef

if TYPE_CHECKING:
    from pyasyncopt.cli.statistics import PassStatistics


@final
class PassRunner:
    def __init__(self, arguments: Arguments, console: Console, observers: list[Observer]) -> None:
        self.verifies_each = arguments.is_on("verify-each")
        self._arguments = arguments
        self._console = console
        self._passes = [_pass_from_flag(definition, options) for definition, options in arguments.passes]
        self._pipeline = _explicit_pipeline(arguments)
        self._pipelines: dict[tuple[str, str], Pipeline] = {}  # ready to run, by top op and stored pipeline
        self._observers = observers
        self._statistics: PassStatistics | None = None
        if any(flag.startswith("mlir-print-ir-") for flag in arguments.values):
            self._observers = [Dumps(arguments, console), *observers]
        if arguments.is_on("mlir-pass-statistics"):
            from pyasyncopt.cli import statistics

            self._statistics = statistics.PassStatistics()
            self._observers = [*self._observers, self._statistics]

    def run(self, module: Operation, emit: Callable[[Diagnostic], None]) -> bool:
        """Whether it succeeded."""
        arguments = self._arguments
        pipeline = self._pipeline_for(module)
        manager = PassManager(emit, self.verifies_each, self._observers)
        if not arguments.is_on("verify-execution"):
            return self._run(manager, pipeline, module)
        from pyasyncopt.cli.comparing import ExecutionVerifier

        verifier = ExecutionVerifier(module, arguments, emit)
        manager.observers = [*manager.observers, verifier]
        if not self._run(manager, pipeline, module):
            return False
        verifier.finish()
        return True

    def _run(self, manager: PassManager, pipeline: Pipeline, module: Operation) -> bool:
        if self._arguments.has("mlir-pass-pipeline-crash-reproducer"):
            return self._run_recorded(manager, pipeline, module)
        return manager.run(pipeline, module)

    def _run_recorded(self, manager: PassManager, pipeline: Pipeline, module: Operation) -> bool:
        from pyasyncopt.cli.reproducers import CrashRecorder

        recorder = CrashRecorder(module, pipeline, self._arguments)
        manager.observers = [recorder, *manager.observers]
        try:
            if manager.run(pipeline, module):
                return True
        except DiagnosticError:
            raise
        except Exception:  # a fault of our own, for which a reproducer is needed most
            self._console.write(f"{recorder.write()}\n")
            raise
        raise recorder.write()

    def finish(self) -> None:
        if self._statistics is not None:
            as_list = self._arguments.text("mlir-pass-statistics-display") == "list"
            self._console.write(self._statistics.report(list(self._pipelines.values()), as_list))

    def _pipeline_for(self, module: Operation) -> Pipeline:
        arguments, stored = self._arguments, ""
        if arguments.is_on("run-reproducer"):
            from pyasyncopt.cli.reproducers import take_reproducer

            stored, verifies = take_reproducer(module)
            self.verifies_each = arguments.is_on("verify-each") if verifies is None else verifies
        pipeline = self._pipeline or nested_as_needed(module.name, self._passes)
        if stored and self._pipeline is None:
            first = _parse(stored)
            pipeline = Pipeline(first.anchor, first.steps + pipeline.steps)
        if arguments.is_on("dump-pass-pipeline"):
            self._console.write(f"Pass Manager with {len(pipeline.steps)} passes:\n{pipeline.spell('')}\n\n")
        if arguments.has("mlir-generate-reproducer"):
            from pyasyncopt.cli.reproducers import write_reproducer

            write_reproducer(arguments.text("mlir-generate-reproducer"), module, pipeline, arguments, module)
        if (module.name, stored) not in self._pipelines:
            self._pipelines[module.name, stored] = pipeline.fused()
        return self._pipelines[module.name, stored]


def _pass_from_flag(definition: PassDef, options: str) -> Pass:
    if options and definition.bare_option and options.partition("=")[0] not in definition.options:
        return Pass(definition, [(definition.bare_option, options)])
    return parse_pass(definition, options)


def _explicit_pipeline(arguments: Arguments) -> Pipeline | None:
    if not arguments.has("pass-pipeline"):
        return None
    if arguments.passes:
        raise error_at(UNKNOWN, "'-pass-pipeline' option can't be used with individual pass options")
    return _parse(arguments.text("pass-pipeline"))


def _parse(text: str) -> Pipeline:
    from pyasyncopt.passes.pipeline_grammar import parse_pipeline

    return parse_pipeline(text)
