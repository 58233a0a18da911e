"""Runs a pipeline on an op, verifying what each pass leaves."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import final

from pyasyncopt.ir.diagnostics import ERROR, Diagnostic, DiagnosticError
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.traits import FOREIGN, ISOLATED
from pyasyncopt.ir.verifier import Verification, verify
from pyasyncopt.passes.context import PassContext, Statistics
from pyasyncopt.passes.pipeline import Pass, Pipeline, nested_as_needed
from pyasyncopt.passes.table import ANY, PASSES


class Observer:
    """Is told of each step of a pipeline, for each op that the step runs on."""

    def before(self, step: Pass | Pipeline, op: Operation) -> None:
        pass

    def after(self, step: Pass | Pipeline, op: Operation, failed: bool) -> None:
        """May raise `DiagnosticError`, which fails the step."""

    def counted(self, step: Pass, statistics: Statistics) -> None:
        pass


@final
class PassManager:
    """Every diagnostic goes to `emit` as it arises, while the IR is still as it describes it."""

    def __init__(
        self, emit: Callable[[Diagnostic], None], verify_each: bool = True, observers: Sequence[Observer] = ()
    ) -> None:
        self.emit = emit
        self.verify_each = verify_each
        self.observers = observers

    def run(self, pipeline: Pipeline, op: Operation) -> bool:
        """Whether it succeeded."""
        if pipeline.anchor not in (ANY, op.name):
            self.emit(Diagnostic(ERROR, op.location, f"can't run '{pipeline.anchor}' pass manager on '{op.name}' op"))
            return False
        for step in pipeline.steps:
            try:
                _check_schedulable(step, op)
                if not (self._run_observed(step, op) if isinstance(step, Pass) else self._run_on_children(step, op)):
                    return False
            except DiagnosticError as error:
                return self._fail(error)
        return True

    def _run_observed(self, step: Pass | Pipeline, op: Operation) -> bool:
        for observer in self.observers:
            observer.before(step, op)
        succeeded = self._run_pass(step, op) if isinstance(step, Pass) else self.run(step, op)
        for observer in reversed(self.observers):
            try:
                observer.after(step, op, not succeeded)
            except DiagnosticError as error:
                succeeded = self._fail(error)
        return succeeded

    def _run_pass(self, step: Pass, op: Operation) -> bool:
        verification = Verification(op) if self.verify_each else None
        context = PassContext(step.options, self.emit, self._run_for_pass, verification)
        try:
            step.definition.load()(op, context)
            if not step.definition.is_built_in:
                _check_attribute_classes(op)
            if verification is not None and context.changed:
                verification.finish()
        except DiagnosticError as error:
            return self._fail(error)
        except BaseException as error:
            from pyasyncopt.ir.plugin_faults import blame_plugin

            blamed = blame_plugin(error, f"in pass '{step.definition.name}'", step.definition.load())
            if blamed is None:
                raise
            return self._fail(blamed)
        if context.statistics:
            for observer in self.observers:
                observer.counted(step, context.statistics)
        return True

    def _run_on_children(self, pipeline: Pipeline, parent: Operation) -> bool:
        """A failure in one child does not keep the others from reporting theirs."""
        succeeded = True
        for child in [op for region in parent.regions for block in region.blocks for op in block.ops]:
            if pipeline.applies_to(child):
                succeeded &= self._run_observed(pipeline, child)
        if succeeded and self.verify_each:
            verify(parent)
        return succeeded

    def _run_for_pass(self, passes: str, op: Operation) -> None:
        if not self._run_observed(_pipeline_for(op.name, passes), op):
            raise DiagnosticError([])  # they have been emitted

    def _fail(self, error: DiagnosticError) -> bool:
        for diagnostic in error.diagnostics:
            self.emit(diagnostic)
        return False


@cache
def _pipeline_for(anchor: str, passes: str) -> Pipeline:
    if passes in PASSES:  # the inliner's default, which should not cost the import of the grammar
        return nested_as_needed(anchor, [Pass(PASSES[passes], [])])
    from pyasyncopt.passes.pipeline_grammar import parse_steps

    return parse_steps(anchor, passes).fused()


def _check_attribute_classes(root: Operation) -> None:
    """A plain Python value that a plugin stored would otherwise fail later, far from its cause."""
    for op in root.walk():
        for name, value in op.attribute_view.items():
            if not isinstance(value, Attribute):
                raise TypeError(f"the attribute '{name}' of '{op.name}' is {value!r}, which is not an Attribute")


def _check_schedulable(step: Pass | Pipeline, op: Operation) -> None:
    if op.has(FOREIGN):
        raise op.error("trying to schedule a pass on an unregistered operation")
    if not op.has(ISOLATED):
        raise op.error("trying to schedule a pass on an operation not marked as 'IsolatedFromAbove'")
    if isinstance(step, Pass) and step.definition.anchor not in (ANY, op.name):
        raise op.error("trying to schedule a pass on an unsupported operation")
