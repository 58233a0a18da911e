"""The command's work on one input: for each chunk, parse it, run the passes, and print or run the result."""

from __future__ import annotations

import gc
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Final, final

from pyasyncopt.api.reading import read_module
from pyasyncopt.cli.arguments import Arguments
from pyasyncopt.cli.console import Console
from pyasyncopt.cli.dumps import print_as_asked
from pyasyncopt.cli.files import FileError, Output
from pyasyncopt.cli.pipelines import PassRunner
from pyasyncopt.cli.reporter import Reporter
from pyasyncopt.cli.splitting import split
from pyasyncopt.cli.timing import Timing
from pyasyncopt.ir.diagnostics import ERROR, Diagnostic, DiagnosticError, error_at
from pyasyncopt.ir.locations import Source
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.verifier import verify
from pyasyncopt.passes.manager import Observer
from pyasyncopt.passes.pipeline import Pass, Pipeline
from pyasyncopt.syntax.printing import PrintOptions, print_op

_GARBAGE_LIMIT: Final = 20_000  # objects that earlier chunks may leave before they are collected
_ACTIVITIES: Final = {"Parser": "to read or verify an op", "Run": "to run an op", "Output": "to print an op"}


@final
class Job:
    def __init__(self, arguments: Arguments, output: Output, console: Console) -> None:
        self._arguments = arguments
        self._output = output
        self._console = console
        self._timing = Timing()
        self._progress = _Progress(console)
        self._passes = PassRunner(arguments, console, [self._progress, self._timing])

    def process(self, source: Source) -> bool:
        """Whether it succeeded."""
        arguments = self._arguments
        reporter = Reporter(source, arguments, self._console)
        chunks = [(0, source.length)]
        if arguments.has("split-input-file") and not source.bytecode:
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
                with self._stage("Parser"):
                    module = self._read(source, start, end)
                if arguments.is_on("reduce"):
                    from pyasyncopt.cli.reducing import reduce

                    self._write(reduce(module, arguments, self._console, _errors_in), is_verified=True)
                else:
                    self._process_module(module, reporter.report)
            except DiagnosticError as error:
                for diagnostic in error.diagnostics:
                    reporter.report(diagnostic)
        succeeded = reporter.finish()
        self._passes.finish()
        if arguments.is_on("mlir-timing"):
            self._console.write(self._timing.report())
        return succeeded

    def errors_in(self, source: Source) -> list[tuple[str, Diagnostic]]:
        """Each with the stage or pass that it came from. Nothing is reported."""
        errors: list[tuple[str, Diagnostic]] = []

        def record(diagnostic: Diagnostic) -> None:
            if diagnostic.severity == ERROR:
                errors.append((self._progress.activity, diagnostic))

        try:
            self._process_module(self._read(source, 0, source.length), record)
        except DiagnosticError as error:
            for diagnostic in error.diagnostics:
                record(diagnostic)
        return errors

    def _process_module(self, module: Operation, emit: Callable[[Diagnostic], None]) -> None:
        arguments = self._arguments
        if arguments.is_on("verify-roundtrip"):
            with self._stage("Parser"):
                self._verify_round_trip(module)
        if not self._passes.run(module, emit):
            return
        if arguments.is_on("run"):
            # A run uses no BLAS, whose threads would each spin for a while as NumPy is imported.
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
            from pyasyncopt.cli.running import run

            with self._stage("Run"):
                run(module, arguments, self._output, emit)
            return
        with self._stage("Output"):
            self._write(module, self._passes.verifies_each)

    def _write(self, module: Operation, is_verified: bool) -> None:
        arguments = self._arguments
        if not arguments.is_on("emit-bytecode"):
            self._output.write(*print_as_asked(module, arguments, is_verified))
            self._output.write("\n")
            return
        from pyasyncopt.bytecode.writer import write_bytecode

        if not is_verified:
            verify(module)
        with_data = not arguments.is_on("elide-resource-data-from-bytecode")
        self._output.write_binary(write_bytecode(module, arguments.integer("emit-bytecode-version"), with_data))

    @contextmanager
    def _stage(self, name: str) -> Iterator[None]:
        self._progress.show(name)
        self._timing.start(name, name)
        try:
            yield
        except (DiagnosticError, FileError, BrokenPipeError):
            raise
        except BaseException as error:
            from pyasyncopt.ir.plugin_faults import blame_plugin

            blamed = blame_plugin(error, _ACTIVITIES[name])
            if blamed is None:
                raise
            raise blamed from error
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


def _errors_in(arguments: Arguments, source: Source) -> list[tuple[str, Diagnostic]]:
    console = Console()
    return Job(arguments, Output(os.devnull, console), console).errors_in(source)


@final
class _Progress(Observer):
    def __init__(self, console: Console) -> None:
        self._console = console
        self.subject = ""
        self.activity = ""

    def show(self, activity: str) -> None:
        self.activity = activity
        self._console.progress(f"{self.subject}: {activity}")

    def before(self, step: Pass | Pipeline, op: Operation) -> None:
        if isinstance(step, Pass):
            self.show(step.definition.title)
