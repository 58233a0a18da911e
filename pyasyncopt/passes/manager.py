"""Runs a pipeline on an op, verifying what each pass leaves."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import final

from pyasyncopt.ir.diagnostics import Diagnostic, DiagnosticError, error_at
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.traits import FOREIGN, ISOLATED
from pyasyncopt.ir.verifier import verify
from pyasyncopt.passes.context import PassContext
from pyasyncopt.passes.pipeline import Pass, Pipeline, nested_as_needed
from pyasyncopt.passes.table import ANY, PASSES


class Observer:
    """Is told of each step of a pipeline, for each op that the step runs on."""

    def before(self, step: Pass | Pipeline, op: Operation) -> None:
        pass

    def after(self, step: Pass | Pipeline, op: Operation, failed: bool) -> None:
        pass


@final
class PassManager:
    """Errors are raised; warnings and remarks go to `emit`."""

    def __init__(
        self, emit: Callable[[Diagnostic], None], verify_each: bool = True, observers: Sequence[Observer] = ()
    ) -> None:
        self.emit = emit
        self.verify_each = verify_each
        self.observers = observers

    def run(self, pipeline: Pipeline, op: Operation) -> None:
        if pipeline.anchor not in (ANY, op.name):
            raise error_at(op.location, f"can't run '{pipeline.anchor}' pass manager on '{op.name}' op")
        self._run_steps(pipeline, op)

    def _run_steps(self, pipeline: Pipeline, op: Operation) -> None:
        for step in pipeline.steps:
            _check_schedulable(step, op)
            if isinstance(step, Pass):
                self._observe(step, op)
            else:
                self._run_on_children(step, op)

    def _observe(self, step: Pass | Pipeline, op: Operation) -> None:
        for observer in self.observers:
            observer.before(step, op)
        try:
            if isinstance(step, Pass):
                self._run_pass(step, op)
            else:
                self._run_steps(step, op)
        except DiagnosticError:
            for observer in reversed(self.observers):
                observer.after(step, op, True)
            raise
        for observer in reversed(self.observers):
            observer.after(step, op, False)

    def _run_pass(self, step: Pass, op: Operation) -> None:
        context = PassContext(step.options, self.emit, self._run_for_pass)
        step.definition.load()(op, context)
        if self.verify_each and context.changed:
            verify(op)

    def _run_on_children(self, pipeline: Pipeline, parent: Operation) -> None:
        """A failure in one child does not keep the others from reporting theirs."""
        faults: list[Diagnostic] = []
        for child in [op for region in parent.regions for block in region.blocks for op in block.ops]:
            if child.name == pipeline.anchor or (
                pipeline.anchor == ANY and child.has(ISOLATED) and pipeline.admits(child.name)
            ):
                try:
                    self._observe(pipeline, child)
                except DiagnosticError as error:
                    faults += error.diagnostics
        if faults:
            raise DiagnosticError(faults)
        if self.verify_each:
            verify(parent)

    def _run_for_pass(self, passes: str, op: Operation) -> None:
        self._observe(_pipeline_for(op.name, passes), op)


@cache
def _pipeline_for(anchor: str, passes: str) -> Pipeline:
    if passes in PASSES:  # the inliner's default, which should not cost the import of the grammar
        return nested_as_needed(anchor, [Pass(PASSES[passes], [])])
    from pyasyncopt.passes.pipeline_grammar import parse_steps

    return parse_steps(anchor, passes).fused()


def _check_schedulable(step: Pass | Pipeline, op: Operation) -> None:
    if op.has(FOREIGN):
        raise op.error("trying to schedule a pass on an unregistered operation")
    if not op.has(ISOLATED):
        raise op.error("trying to schedule a pass on an operation not marked as 'IsolatedFromAbove'")
    if isinstance(step, Pass) and step.definition.anchor not in (ANY, op.name):
        raise op.error("trying to schedule a pass on an unsupported operation")
