"""Prints IR as the `-mlir-print-*` flags ask: the result, and dumps around passes."""

from __future__ import annotations

from typing import final

from pyasyncopt.cli.arguments import Arguments
from pyasyncopt.cli.console import Console
from pyasyncopt.ir.attributes import StringAttr
from pyasyncopt.ir.diagnostics import DiagnosticError, error_at
from pyasyncopt.ir.locations import UNKNOWN
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.verifier import verify
from pyasyncopt.passes.manager import Observer
from pyasyncopt.passes.pipeline import Pass, Pipeline
from pyasyncopt.syntax.printing import PrintOptions, print_op


def print_as_asked(op: Operation, arguments: Arguments, is_verified: bool) -> str:
    """Invalid IR is printed in generic form, since custom forms count on it being valid."""
    options = PrintOptions(
        generic=arguments.is_on("mlir-print-op-generic") or not (is_verified or _is_valid(op)),
        debug_info=arguments.is_on("mlir-print-debuginfo"),
        local_scope=arguments.is_on("mlir-print-local-scope"),
    )
    return print_op(op, options)


def _is_valid(op: Operation) -> bool:
    try:
        verify(op)
    except DiagnosticError:
        return False
    return True


@final
class Dumps(Observer):
    def __init__(self, arguments: Arguments, console: Console) -> None:
        self._arguments = arguments
        self._console = console
        self._fingerprints: list[list[object]] = []  # of the passes under way
        if self._is_on("module-scope") and not arguments.is_on("mlir-disable-threading"):
            raise error_at(
                UNKNOWN,
                "IR print for module scope can't be setup on a pass-manager without disabling multi-threading first.\n",
            )

    def _is_on(self, setting: str) -> bool:
        return self._arguments.is_on(f"mlir-print-ir-{setting}")

    def _is_wanted(self, when: str, step: Pass) -> bool:
        return self._is_on(f"{when}-all") or step.definition.name in self._arguments.names(f"mlir-print-ir-{when}")

    def before(self, step: Pass | Pipeline, op: Operation) -> None:
        if isinstance(step, Pass):
            if self._is_on("after-change"):
                self._fingerprints.append(_fingerprint(op))
            if self._is_wanted("before", step):
                self._dump(f"Before {step.definition.title}", step, op)

    def after(self, step: Pass | Pipeline, op: Operation, failed: bool) -> None:
        if not isinstance(step, Pass):
            return
        is_unchanged = self._is_on("after-change") and self._fingerprints.pop() == _fingerprint(op)
        if failed:
            if self._is_on("after-failure") or self._is_wanted("after", step):
                self._dump(f"After {step.definition.title} Failed", step, op)
        elif self._is_wanted("after", step) and not (is_unchanged or self._is_on("after-failure")):
            self._dump(f"After {step.definition.title}", step, op)

    def _dump(self, title: str, step: Pass, op: Operation) -> None:
        banner = f"IR Dump {title} ({step.definition.name})"
        if self._is_on("module-scope"):
            symbol = op.attributes.get("sym_name")
            banner += f" ('{op.name}' operation{f': @{symbol.value}' if isinstance(symbol, StringAttr) else ''})"
            while op.parent_op is not None:
                op = op.parent_op
        text = print_as_asked(op, self._arguments, is_verified=False)
        self._console.write(f"// -----// {banner} //----- //\n{text}\n\n")


def _fingerprint(root: Operation) -> list[object]:
    """Equal for two states of the IR only if nothing was changed between them."""
    parts: list[object] = []
    for op in root.walk():
        parts += [op, op.parent, op.location, dict(op.attributes), *op.operands, *op.successors, *op.result_types]
        for region in op.regions:
            parts += [(argument, argument.type) for block in region.blocks for argument in block.arguments]
    return parts
