"""What a pass is given besides the op that it runs on."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import final

from pyasyncopt.ir.diagnostics import Diagnostic
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.symbols import holds_only_closed_ops
from pyasyncopt.ir.verifier import Verification

Statistics = Mapping[tuple[str, str], int]  # by name and description


@final
class PassContext:
    """Options go by their names on the command line, and have been checked."""

    def __init__(
        self,
        options: dict[str, str],
        emit: Callable[[Diagnostic], None],
        run_pipeline: Callable[[str, Operation], None],
        verification: Verification | None = None,
    ) -> None:
        self._verification = verification
        self.options = options
        self._emit = emit
        self._run_pipeline = run_pipeline
        self.changed = True  # a pass that left the IR as it was may clear this, to spare it the verifier
        self.statistics: dict[tuple[str, str], int] = {}

    def flag(self, name: str) -> bool:
        return self.options[name] == "true"

    def integer(self, name: str) -> int:
        return int(self.options[name])

    def text(self, name: str) -> str:
        return self.options[name]

    def emit(self, diagnostic: Diagnostic) -> None:
        """Reports a warning or a remark. A pass fails by raising `DiagnosticError`."""
        self._emit(diagnostic)

    def count(self, name: str, description: str, amount: int = 1) -> None:
        """Adds to a figure that `-mlir-pass-statistics` reports."""
        self.statistics[name, description] = self.statistics.get((name, description), 0) + amount

    def done_with(self, function: Operation) -> None:
        """Promises not to change `function` again. It is then verified now, which is quicker than later."""
        if self._verification is not None:
            self._verification.advance(function)

    def change_each_function(self, op: Operation, change: Callable[[Operation], bool]) -> None:
        """A whole pass, for a `change` that stays inside the op that it is given and says whether it did anything."""
        self.changed = False
        for part in op.body.ops if holds_only_closed_ops(op) else [op]:
            self.changed |= change(part)
            if self.changed:
                self.done_with(part)

    def run_pipeline(self, passes: str, op: Operation) -> None:
        """Runs `passes`, as in `canonicalize,cse`, on an op inside the one that this pass runs on."""
        self._run_pipeline(passes, op)
