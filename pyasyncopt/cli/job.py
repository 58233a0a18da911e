"""The command's work on one input: for each chunk, parse it, run the passes, and print or run the result."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final, final

from pyasyncopt.api.reading import read_module
from pyasyncopt.cli.arguments import Arguments
from pyasyncopt.cli.console import Console
from pyasyncopt.cli.dumps import Dumps, print_as_asked
from pyasyncopt.cli.files import Output
from pyasyncopt.cli.reporter import Reporter
from pyasyncopt.cli.splitting import split
from pyasyncopt.cli.timing import Timing
from pyasyncopt.ir.diagnostics import DiagnosticError, error_at
from pyasyncopt.ir.locations import UNKNOWN, Source
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.manager import Observer, PassManager
from pyasyncopt.passes.pipeline import Pass, Pipeline, nested_as_needed
from pyasyncopt.passes.settings import parse_pass
from pyasyncopt.passes.table import PassDef
from pyasyncopt.syntax.printing import PrintOptions, print_op

_GARBAGE_LIMIT: Final = 20_000  # objects that earlier chunks may leave before they are collected


@final
class Job:
    def __init__(self, arguments: Arguments, output: Output, console: Console) -> None:
        self._arguments = arguments
        self._output = output
        self._console = console
        self._passes = [_pass_from_flag(definition, options) for definition, options in arguments.passes]
        self._pipeline = _explicit_pipeline(arguments)
        self._pipelines: dict[str, Pipeline] = {}  # ready to run, by the name of the top op
        self._timing = Timing()
        self._progress = _Progress(console)
        self._observers: list[Observer] = [self._progress, self._timing]
        if any(flag.startswith("mlir-print-ir-") for flag in arguments.values):
            self._observers.insert(0, Dumps(arguments, console))

    def process(self, source: Source) -> bool:
        """Whether it succeeded."""
        arguments = self._arguments
        reporter = Reporter(source, arguments, self._console)
        manager = PassManager(reporter.report, arguments.is_on("verify-each"), self._observers)
        chunks = [(0, len(source.text))]
        if arguments.has("split-input-file"):
            chunks, near_misses = split(source.text, arguments.text("split-input-file"))
            for offset in near_misses:
                reporter.warn_at(offset, "near miss with file split marker")
        for index, (start, end) in enumerate(chunks):
            if index:
                self._output.write(arguments.text("output-split-marker") + "\n")
                if gc.get_count()[0] > _GARBAGE_LIMIT:
                    gc.collect(0)
            self._progress.subject = source.name + (f", chunk {index + 1} of {len(chunks)}" if len(chunks) > 1 else "")
            try:
                self._process_chunk(source, start, end, manager)
            except DiagnosticError as error:
                for diagnostic in error.diagnostics:
                    reporter.report(diagnostic)
        succeeded = reporter.finish()
        if arguments.is_on("mlir-timing"):
            self._console.write(self._timing.report())
        return succeeded

    def _process_chunk(self, source: Source, start: int, end: int, manager: PassManager) -> None:
        arguments = self._arguments
        with self._stage("Parser"):
            module = self._read(source, start, end)
        if arguments.is_on("verify-roundtrip"):
            self._verify_round_trip(module)
        if not manager.run(self._pipeline_for(module), module):
            return
        if arguments.is_on("run"):
            with self._stage("Run"):
                self._run(module)
            return
        with self._stage("Output"):
            self._output.write(print_as_asked(module, arguments, is_verified=manager.verify_each))
            self._output.write("\n")

    @contextmanager
    def _stage(self, name: str) -> Iterator[None]:
        self._progress.show(name)
        self._timing.start(name, name)
        try:
            yield
        finally:
            self._timing.stop()

    def _read(self, source: Source, start: int, end: int) -> Operation:
        is_on = self._arguments.is_on
        return read_module(source, start, end, is_on("allow-unregistered-dialect"), not is_on("no-implicit-module"))

    def _verify_round_trip(self, module: Operation) -> None:
        # Each form is compared with itself: the custom one leaves out implicit terminators, and so their locations.
        for form in (PrintOptions(generic=True, debug_info=True), PrintOptions()):
            text = print_op(module, form)
            if print_op(self._read(Source("<round trip>", text), 0, len(text)), form) != text:
                raise error_at(module.location, "the IR differs after printing and parsing it")

    def _pipeline_for(self, module: Operation) -> Pipeline:
        pipeline = self._pipeline or nested_as_needed(module.name, self._passes)
        if self._arguments.is_on("dump-pass-pipeline"):
            self._console.write(f"Pass Manager with {len(pipeline.steps)} passes:\n{pipeline.spell('')}\n\n")
        if module.name not in self._pipelines:
            self._pipelines[module.name] = pipeline.fused()
        return self._pipelines[module.name]

    def _run(self, module: Operation) -> None:
        from pyasyncopt.runtime import RunOptions, execute

        arguments = self._arguments
        options = RunOptions(
            entry=arguments.text("entry"),
            schedules=int(arguments.text("schedules")),
            schedule_seed=arguments.integer("schedule-seed"),
            trace=arguments.text("trace") or None,
            max_steps=arguments.integer("max-steps"),
        )
        gc.enable()  # unlike a pass, a program can make garbage without end
        try:
            execute(module, options, self._output.write)
        finally:
            gc.disable()
            self._output.flush()  # what the program printed comes before its fault


@final
class _Progress(Observer):
    def __init__(self, console: Console) -> None:
        self._console = console
        self.subject = ""

    def show(self, activity: str) -> None:
        self._console.progress(f"{self.subject}: {activity}")

    def before(self, step: Pass | Pipeline, op: Operation) -> None:
        if isinstance(step, Pass):
            self.show(step.definition.title)


def _pass_from_flag(definition: PassDef, options: str) -> Pass:
    if options and definition.bare_option and options.partition("=")[0] not in definition.options:
        return Pass(definition, [(definition.bare_option, options)])
    return parse_pass(definition, options)


def _explicit_pipeline(arguments: Arguments) -> Pipeline | None:
    if not arguments.has("pass-pipeline"):
        return None
    if arguments.passes:
        raise error_at(UNKNOWN, "'-pass-pipeline' option can't be used with individual pass options")
    from pyasyncopt.passes.pipeline_grammar import parse_pipeline

    return parse_pipeline(arguments.text("pass-pipeline"))
