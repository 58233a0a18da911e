"""Reproducers: a module together with the pipeline to run on it, in the form that mlir-opt reads and writes."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.cli.arguments import Arguments
from pyasyncopt.files import write_file
from pyasyncopt.ir.cloning import clone_op
from pyasyncopt.ir.diagnostics import DiagnosticError, error_at
from pyasyncopt.ir.locations import UNKNOWN
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.quoting import quote, to_bytes
from pyasyncopt.ir.symbols import symbol_name
from pyasyncopt.passes.manager import Observer
from pyasyncopt.passes.pipeline import Pass, Pipeline
from pyasyncopt.syntax.lexer import unquote
from pyasyncopt.syntax.printing import PrintOptions, external_resources, keep_external_resources, print_op

_OWNER: Final = "mlir_reproducer"


def take_reproducer(module: Operation) -> tuple[str, bool | None]:
    """Removes the reproducer from `module`, and gives its pipeline and whether it verifies after each pass."""
    resources = dict(external_resources(module))
    settings = dict(resources.pop(_OWNER, []))
    keep_external_resources(module, resources)
    for key, value in settings.items():
        if key not in ("pipeline", "disable_threading", "verify_each"):
            raise error_at(module.location, f"unknown '{_OWNER}' resource key '{key}'")
        if value.startswith('"') != (key == "pipeline"):
            raise error_at(module.location, f"expected {'string' if key == 'pipeline' else 'boolean'} for key '{key}'")
    verifies = settings["verify_each"] == "true" if "verify_each" in settings else None
    return unquote(settings.get("pipeline", '""')), verifies


def write_reproducer(path: str, module: Operation, pipeline: Pipeline, arguments: Arguments, like: Operation) -> None:
    """The file keeps the other resources of `like`."""
    own = external_resources(module)
    settings = [
        ("pipeline", quote(_on_one_line(pipeline))),
        ("disable_threading", arguments.text("mlir-disable-threading")),
        ("verify_each", arguments.text("verify-each")),
    ]
    keep_external_resources(module, {**external_resources(like), _OWNER: settings})
    options = PrintOptions(
        generic=arguments.is_on("mlir-print-op-generic") or not arguments.is_on("verify-each"),
        debug_info=arguments.is_on("mlir-print-debuginfo"),
    )
    try:
        write_file(path, to_bytes(print_op(module, options)))
    except OSError as error:
        raise error_at(UNKNOWN, f"cannot write the reproducer to '{path}': {error.strerror}") from None
    finally:
        keep_external_resources(module, own)


def _on_one_line(step: Pass | Pipeline) -> str:
    if isinstance(step, Pass):
        return step.spell("")
    return f"{step.anchor}({','.join([_on_one_line(inner) for inner in step.steps])})"


@final
class CrashRecorder(Observer):
    """Keeps a copy of the IR from before the pipeline or, for a local reproducer, from before each pass."""

    def __init__(self, module: Operation, pipeline: Pipeline, arguments: Arguments) -> None:
        self._module = module
        self._pipeline = pipeline
        self._arguments = arguments
        self._is_local = arguments.is_on("mlir-pass-pipeline-local-reproducer")
        self._before = module if self._is_local else clone_op(module, {})
        self._running: list[tuple[Pass, Operation]] = []  # a pass may run others
        self._has_failed = False

    def before(self, step: Pass | Pipeline, op: Operation) -> None:
        if isinstance(step, Pass) and not self._has_failed:
            if self._is_local and not self._running:
                self._before = clone_op(op, {})
            self._running.append((step, op))

    def after(self, step: Pass | Pipeline, op: Operation, failed: bool) -> None:
        if isinstance(step, Pass) and not self._has_failed:
            self._has_failed = failed
            if not failed:
                self._running.pop()

    def write(self) -> DiagnosticError:
        """For a pipeline that failed or crashed. Gives the error that tells of the file."""
        path = self._arguments.text("mlir-pass-pipeline-crash-reproducer")
        module, pipeline = self._before, self._pipeline
        culprit = "the pipeline"
        if self._running:
            step, op = self._running[0]
            name = symbol_name(op)
            culprit = f"`{step.definition.title}` on '{op.name}' operation" + ("" if name is None else f": @{name}")
            if self._is_local:
                pipeline = _path_to(op, step)
                module = self._with_op_restored(op)
        elif self._is_local:
            module = self._module
        write_reproducer(path, module, pipeline, self._arguments, self._module)
        where = self._module.location
        error = error_at(where, "Failures have been detected while processing an MLIR pass pipeline")
        shown = culprit if self._is_local else f"[{culprit}]"
        return error.note(where, f"Pipeline failed while executing {shown}: reproducer generated at `{path}`")

    def _with_op_restored(self, op: Operation) -> Operation:
        if op.parent is None:
            return self._before
        op.parent.insert(self._before, op)
        for result in op.results:
            result.replace_uses(self._before.results[result.index])
        op.detach()
        return self._module


def _path_to(op: Operation, step: Pass) -> Pipeline:
    """The pipeline that runs only `step`, on the ops that are nested as `op` is."""
    pipeline, outer = Pipeline(op.name, [step]), op.parent_op
    while outer is not None:
        pipeline, outer = Pipeline(outer.name, [pipeline]), outer.parent_op
    return pipeline
