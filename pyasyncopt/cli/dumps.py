"""Prints IR as the `-mlir-print-*` flags ask: the result, and dumps around passes."""

from __future__ import annotations

import os
from typing import final

from pyasyncopt.cli.arguments import Arguments
from pyasyncopt.cli.console import Console
from pyasyncopt.files import write_file
from pyasyncopt.ir.attributes import StringAttr
from pyasyncopt.ir.diagnostics import DiagnosticError, error_at
from pyasyncopt.ir.locations import UNKNOWN
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.quoting import to_bytes
from pyasyncopt.ir.symbols import symbol_name
from pyasyncopt.ir.verifier import verify
from pyasyncopt.passes.manager import Observer
from pyasyncopt.passes.pipeline import Pass, Pipeline
from pyasyncopt.syntax.printing import PrintOptions, print_in_pieces


def print_as_asked(op: Operation, arguments: Arguments, is_verified: bool) -> list[str]:
    """Invalid IR is printed in generic form, since custom forms count on it being valid."""
    options = PrintOptions(
        generic=arguments.is_on("mlir-print-op-generic") or not (is_verified or _is_valid(op)),
        debug_info=arguments.is_on("mlir-print-debuginfo"),
        local_scope=arguments.is_on("mlir-print-local-scope"),
    )
    options.most_elements = arguments.integer("mlir-elide-elementsattrs-if-larger")
    options.most_listed = arguments.integer("mlir-print-elementsattrs-with-hex-if-larger")
    options.longest_resource = arguments.integer("mlir-elide-resource-strings-if-larger")
    options.skips_regions = arguments.is_on("mlir-print-skip-regions")
    options.shows_users = arguments.is_on("mlir-print-value-users")
    options.unique_labels = arguments.is_on("mlir-print-unique-ssa-ids")
    options.labels_from_locations = arguments.is_on("mlir-use-nameloc-as-prefix")
    return print_in_pieces(op, options)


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
        self._dump_counts: dict[Operation, int] = {}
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
                self._fingerprints.append(fingerprint(op))
            if self._is_wanted("before", step):
                self._dump(f"Before {step.definition.title}", step, op)

    def after(self, step: Pass | Pipeline, op: Operation, failed: bool) -> None:
        if not isinstance(step, Pass):
            return
        is_unchanged = self._is_on("after-change") and self._fingerprints.pop() == fingerprint(op)
        if failed:
            if self._is_on("after-failure") or self._is_wanted("after", step):
                self._dump(f"After {step.definition.title} Failed", step, op)
        elif self._is_wanted("after", step) and not (is_unchanged or self._is_on("after-failure")):
            self._dump(f"After {step.definition.title}", step, op)

    def _dump(self, title: str, step: Pass, op: Operation) -> None:
        banner = f"IR Dump {title} ({step.definition.name})"
        path = self._path_for(step, op) if self._arguments.has("mlir-print-ir-tree-dir") else None
        if self._is_on("module-scope"):
            symbol = op.attributes.get("sym_name")
            banner += f" ('{op.name}' operation{f': @{symbol.value}' if isinstance(symbol, StringAttr) else ''})"
            while op.parent_op is not None:
                op = op.parent_op
        text = "".join(print_as_asked(op, self._arguments, is_verified=False))
        dump = f"// -----// {banner} //----- //\n{text}\n\n"
        if path is None:
            self._console.write(dump)
            return
        try:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            write_file(path, to_bytes(dump))
        except OSError as error:
            raise error_at(UNKNOWN, f"cannot write the dump '{path}': {error.strerror}") from None

    def _path_for(self, step: Pass, op: Operation) -> str:
        """A folder for each op from the top down. The file's name starts with how many dumps each has had."""
        nest = [op]
        while (outer := nest[0].parent_op) is not None:
            nest.insert(0, outer)
        folders = [f"{each.name.replace('.', '_')}_{symbol_name(each) or 'no-symbol-name'}" for each in nest]
        self._dump_counts[op] = self._dump_counts.get(op, -1) + 1
        name = "".join([f"{self._dump_counts.setdefault(each, 0)}_" for each in nest]) + f"{step.definition.name}.mlir"
        parts = [part.replace("/", "_").replace("\\", "_").replace("\0", "_") for part in [*folders, name]]
        return os.path.join(self._arguments.text("mlir-print-ir-tree-dir"), *parts)


def fingerprint(root: Operation) -> list[object]:
    """Equal for two states of the IR only if nothing was changed between them."""
    parts: list[object] = []
    for op in root.walk():
        parts += [op, op.parent, op.location.resolved(), dict(op.attributes)]
        parts += [*op.operands, *op.successors, *op.result_types]
        for region in op.regions:
            parts += [(argument, argument.type) for block in region.blocks for argument in block.arguments]
    return parts
